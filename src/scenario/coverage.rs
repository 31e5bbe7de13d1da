//! Which nodes and ways out the scenarios have reached.

use std::{collections::HashSet, fmt};

use serde::Serialize;
use turnwise_engine::{Fact, Name, Project};

use super::Run;

/// Starts with every node and way out of a project, and strikes off those that a run reaches.
#[derive(Clone, Debug)]
pub struct Coverage {
    all: Vec<Gap>,
    open: HashSet<Gap>,
    /// Tells a node's own `on_error` from its flow's.
    known: HashSet<Gap>,
}

/// A node or a way out that no scenario reached.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Gap {
    /// Its flow.
    pub flow: Name,
    /// Its node, unless it is one of the flow's own ways out.
    pub node: Option<Name>,
    /// The way out's label, unless it is the node itself.
    pub exit: Option<Name>,
}

impl Gap {
    fn new(flow: &Name, node: Option<&Name>, exit: Option<&Name>) -> Gap {
        Gap { flow: flow.clone(), node: node.cloned(), exit: exit.cloned() }
    }
}

impl Coverage {
    /// Nothing of this project is reached yet.
    pub fn new(project: &Project) -> Coverage {
        let mut all = Vec::new();
        for flow in project.definition().outline() {
            for node in &flow.nodes {
                let exits = [None].into_iter().chain(node.ways.iter().map(|way| Some(&way.label)));
                all.extend(exits.map(|exit| Gap::new(&flow.name, Some(&node.name), exit)));
            }
            all.extend(flow.ways.iter().map(|way| Gap::new(&flow.name, None, Some(&way.label))));
        }
        let known: HashSet<_> = all.iter().cloned().collect();
        Coverage { all, open: known.clone(), known }
    }

    /// Counts what this run reached.
    pub fn add(&mut self, run: &Run) {
        for fact in &run.facts {
            match fact {
                Fact::Began { flow, node } => {
                    self.open.remove(&Gap::new(flow, Some(node), None));
                }
                Fact::Took { flow, node, exit, to, .. } => {
                    let own = Gap::new(flow, Some(node), Some(exit));
                    let way =
                        if self.known.contains(&own) { own } else { Gap { node: None, ..own } };
                    self.open.remove(&way);
                    self.open.remove(&Gap::new(flow, Some(to), None));
                }
                _ => {}
            }
        }
    }

    /// How many nodes and ways out there are.
    pub fn total(&self) -> usize {
        self.all.len()
    }

    /// What no run reached, in the project's order.
    pub fn gaps(&self) -> impl Iterator<Item = &Gap> {
        self.all.iter().filter(|gap| self.open.contains(gap))
    }
}

impl fmt::Display for Gap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place =
            self.node.iter().fold(self.flow.to_string(), |flow, node| format!("{flow}.{node}"));
        match &self.exit {
            Some(exit) => write!(f, "exit {exit} of {place}"),
            None => write!(f, "node {place}"),
        }
    }
}
