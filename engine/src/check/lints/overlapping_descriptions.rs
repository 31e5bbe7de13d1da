use super::*;
use foldhash::{HashMap, HashSet};
use std::{collections::BTreeSet, sync::LazyLock};

pub(super) const LINT: Lint = Lint {
    code: "overlapping-descriptions",
    severity: Severity::Warning,
    finds: "Two outcomes of a node where one description covers the other.",
    why: "A message that fits one fits both, so the model's choice is a matter of chance.",
    help: "Say what tells them apart, or merge them.",
};

pub(super) fn check(project: &Subject, findings: &mut Findings) {
    for at in project.agent_nodes() {
        // A longer list is an error of its own, and would take quadratic time here.
        let meanings: Vec<_> = at
            .outcomes()
            .take(10)
            .map(|(wire, exit)| (wire, Meaning::alternatives(description(exit))))
            .collect();
        for (index, (wire, meaning)) in meanings.iter().enumerate() {
            if let Some((earlier, _)) =
                meanings[..index].iter().find(|(_, earlier)| overlap(earlier, meaning))
            {
                let message =
                    format!("the descriptions of `{}` and `{}` overlap", earlier.label, wire.label);
                findings.add(&LINT, at.path_of(wire).key("description"), message);
            }
        }
    }
}

/// Words that do not tell one outcome from another.
const FILLER: &str = "a an the this that their his her its our my your they them he she it s customer customers user caller client \
    is are was be been being has have had do does did would will like likes want wants wanted wish wishes need needs \
    ask asks asked asking request requests requested requesting say says said get gets getting to of for about with on \
    in regarding concerning related and or when if some any clearly please help question questions inquiry query";

/// Words that turn a description into the opposite of one that lacks them, or except it.
const CONTRAST: &str = "no not t never neither nor none cannot without unable other another different else except but instead \
    only nicht kein keine pas non niet geen não refuse decline reject cancel stop fail wrong invalid change already still more less";

/// The first word of each group stands for all of it.
const SYNONYMS: [&str; 12] = [
    "refund reimburse reimbursement repay",
    "problem issue trouble fault",
    "agree accept confirm approve consent yes",
    "decline refuse reject",
    "cancel terminate cancellation",
    "person human somebody someone operator representative agent staff",
    "talk speak",
    "buy purchase",
    "broken damage defective faulty",
    "bill invoice",
    "parcel package shipment",
    "change modify update alter",
];

/// The words that carry a description's meaning, as stems.
struct Meaning(BTreeSet<String>);

/// Whether one description covers the other, or both list the same alternative.
fn overlap(one: &[Meaning], other: &[Meaning]) -> bool {
    let shared =
        |one: &Meaning| !one.0.is_empty() && other[1..].iter().any(|other| one.0 == other.0);
    one[0].overlaps(&other[0])
        || one[0].contrasts().eq(other[0].contrasts()) && one[1..].iter().any(shared)
}

impl Meaning {
    /// The whole description, and then each part of it between `or`s.
    fn alternatives(description: &str) -> Vec<Meaning> {
        std::iter::once(description)
            .chain(description.split(" or ").take(10))
            .map(Meaning::of)
            .collect()
    }

    fn contrasts(&self) -> impl Iterator<Item = &String> {
        static CONTRASTS: LazyLock<Meaning> = LazyLock::new(|| Meaning::of(CONTRAST));
        self.0.intersection(&CONTRASTS.0)
    }

    fn of(description: &str) -> Meaning {
        static USUAL: LazyLock<HashMap<String, String>> = LazyLock::new(|| {
            let group = |group: &'static str| {
                let usual = stem(group.split(' ').next().unwrap_or(group));
                group.split(' ').map(move |word| (stem(word), usual.clone()))
            };
            SYNONYMS.into_iter().flat_map(group).collect()
        });
        static FILLERS: LazyLock<HashSet<&str>> = LazyLock::new(|| FILLER.split(' ').collect());
        let text = description.to_lowercase().replace("money back", "refund");
        let stems = wording::words(&text).filter(|word| !FILLERS.contains(word)).map(stem);
        Meaning(stems.map(|stem| USUAL.get(&stem).cloned().unwrap_or(stem)).collect())
    }

    fn overlaps(&self, other: &Meaning) -> bool {
        let covers =
            |wide: &Meaning, narrow: &Meaning| !wide.0.is_empty() && wide.0.is_subset(&narrow.0);
        (covers(self, other) || covers(other, self)) && self.contrasts().eq(other.contrasts())
    }
}

fn stem(word: &str) -> String {
    let shorter = |suffix: &str| word.strip_suffix(suffix).filter(|stem| stem.len() > 3);
    let stem = ["ing", "ed", "es", "s", "e"].into_iter().find_map(shorter).unwrap_or(word);
    let mut letters: Vec<char> = stem.chars().collect();
    // "cancelled" and "cancel" differ by a doubled letter.
    letters.dedup_by(|a, b| a == b && a.is_alphabetic());
    letters.into_iter().collect()
}
