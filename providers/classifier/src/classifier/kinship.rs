//! Which classes share examples, as a flow and the tool that routes to it often do.

use std::collections::{HashMap, HashSet};

use super::{Class, normalise};

pub(super) struct Kinship {
    owners: HashMap<String, Vec<usize>>,
    twins: HashSet<(usize, usize)>,
}

impl Kinship {
    pub fn of(classes: &[Class]) -> Self {
        let mut owners = HashMap::<_, Vec<_>>::new();
        for (index, class) in classes.iter().enumerate() {
            for example in &class.examples {
                let owners = owners.entry(normalise(example)).or_default();
                if owners.last() != Some(&index) {
                    owners.push(index);
                }
            }
        }
        let mut shared = HashMap::<_, usize>::new();
        for owners in owners.values().filter(|owners| owners.len() > 1) {
            for pair in owners.iter().flat_map(|&a| owners.iter().map(move |&b| (a, b))) {
                *shared.entry(pair).or_default() += 1;
            }
        }
        let size = |class: usize| classes[class].examples.len();
        shared.retain(|&(a, b), count| a != b && 2 * *count >= size(a).min(size(b)));
        Self { owners, twins: shared.into_keys().collect() }
    }

    /// The classes that have this very text as an example.
    pub fn owners(&self, text: &str) -> &[usize] {
        self.owners.get(&normalise(text)).map_or(&[], Vec::as_slice)
    }

    /// Whether at least half of one's examples are also the other's.
    pub fn twins(&self, a: usize, b: usize) -> bool {
        self.twins.contains(&(a, b))
    }
}
