//! A definition as lints look at it: each node with its place and its ways out.

use foldhash::HashMap;

use super::Path;
use crate::{
    Name, Project,
    format::{Definition, Exit, Flow, Kind, Node},
    outline::{Sort, Wire},
};

pub(super) struct Subject<'a> {
    pub definition: &'a Definition,
    /// Unless compiling has found an error.
    pub compiled: Option<&'a Project>,
    pub flows: Vec<FlowAt<'a>>,
}

pub(super) struct FlowAt<'a> {
    pub name: &'a Name,
    pub flow: &'a Flow,
    pub nodes: Vec<NodeAt<'a>>,
}

pub(super) struct NodeAt<'a> {
    pub flow_name: &'a Name,
    pub flow: &'a Flow,
    pub name: &'a Name,
    pub node: &'a Node,
    /// Its arms, its exits, its other ways, and then the ways of declined confirmations.
    pub wires: Vec<Wire<'a>>,
}

impl<'a> Subject<'a> {
    pub fn new(definition: &'a Definition, compiled: Option<&'a Project>) -> Subject<'a> {
        let flows = definition.flows.iter().map(|(flow_name, flow)| {
            let nodes = flow.nodes.iter().map(|(name, node)| {
                let mut wires = node.wires();
                wires.extend(wires.iter().filter_map(Wire::declined).collect::<Vec<_>>());
                NodeAt { flow_name, flow, name, node, wires }
            });
            FlowAt { name: flow_name, flow, nodes: nodes.collect() }
        });
        Subject { definition, compiled, flows: flows.collect() }
    }

    pub fn nodes(&self) -> impl Iterator<Item = &NodeAt<'a>> {
        self.flows.iter().flat_map(|flow| &flow.nodes)
    }

    pub fn agent_nodes(&self) -> impl Iterator<Item = &NodeAt<'a>> {
        self.flows.iter().flat_map(FlowAt::agent_nodes)
    }

    /// Whether a variable or a tool has this name.
    pub fn declares(&self, name: &str) -> bool {
        self.definition.variables.contains_key(name) || self.definition.tools.contains_key(name)
    }
}

impl<'a> FlowAt<'a> {
    pub fn path(&self) -> Path {
        Path::of("flows", self.name)
    }

    pub fn agent_nodes(&self) -> impl Iterator<Item = &NodeAt<'a>> {
        self.nodes.iter().filter(|at| at.node.kind() == Some(Kind::Agent))
    }

    pub fn index(&self, name: &str) -> Option<usize> {
        self.flow.nodes.get_index_of(name)
    }

    pub fn node(&self, name: &str) -> Option<&NodeAt<'a>> {
        self.nodes.get(self.index(name)?)
    }

    pub fn target(&self, wire: &Wire) -> Option<usize> {
        self.index(wire.target()?)
    }

    /// The node after this one, if this one neither waits nor chooses.
    pub fn straight_on(&self, index: usize) -> Option<usize> {
        let at = &self.nodes[index];
        let next = at.wires.iter().find(|wire| wire.label == "next" && wire.gate().is_none());
        self.target(next.filter(|_| matches!(at.node.kind(), Some(Kind::Say | Kind::Set)))?)
    }
}

impl<'a> NodeAt<'a> {
    pub fn path(&self) -> Path {
        Path::of("flows", self.flow_name).key("nodes").key(self.name)
    }

    pub fn path_of(&self, wire: &Wire) -> Path {
        self.path().join(&wire.path)
    }

    pub fn exits(&self) -> impl Iterator<Item = (&Wire<'a>, &'a Exit)> {
        self.wires.iter().skip(self.node.branch.as_ref().map_or(0, Vec::len)).zip(&self.node.exits)
    }

    /// The outcomes that a model is offered: of two with one name, the first.
    pub fn outcomes(&self) -> impl Iterator<Item = (&Wire<'a>, &'a Exit)> {
        let mut labels = foldhash::HashSet::default();
        self.exits().filter(move |(wire, _)| wire.sort == Sort::Ai && labels.insert(&wire.label))
    }

    /// Each exit whose name an earlier one has, after that earlier one.
    pub fn repeated_exits(&self) -> impl Iterator<Item = (&'a Exit, &Wire<'a>, &'a Exit)> {
        let mut seen = HashMap::default();
        self.exits()
            .filter_map(move |(wire, exit)| Some((seen.insert(&wire.label, exit)?, wire, exit)))
    }

    /// The tools that its agent may call.
    pub fn tools(&self) -> impl Iterator<Item = &'a Name> + use<'a> {
        self.node.agent.iter().flat_map(|agent| &agent.tools)
    }

    /// What its agent is told, by key.
    pub fn briefs(&self) -> impl Iterator<Item = (&'static str, &'a str)> {
        let briefs = self
            .node
            .agent
            .iter()
            .flat_map(|agent| [("goal", &agent.goal), ("instructions", &agent.instructions)]);
        briefs.filter_map(|(key, text)| Some((key, text.as_deref()?)))
    }

    /// Where a failure goes: its own way, or else its flow's.
    pub fn on_error(&self) -> Option<&'a Name> {
        self.node.on_error.as_ref().or(self.flow.on_error.as_ref())?.target()
    }
}

/// Which of `count` nodes can be reached from the `pending` ones.
pub(super) fn reach<I: Iterator<Item = usize>>(
    count: usize,
    mut pending: Vec<usize>,
    next: impl Fn(usize) -> I,
) -> Vec<bool> {
    let mut reached = vec![false; count];
    while let Some(index) = pending.pop() {
        if !std::mem::replace(&mut reached[index], true) {
            pending.extend(next(index));
        }
    }
    reached
}
