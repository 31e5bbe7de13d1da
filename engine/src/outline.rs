//! Every node and way out of a project, for drawing, coverage and checks.

use foldhash::HashSet;
use serde::Serialize;

use crate::{
    Name,
    check::Path,
    format::{Confirmation, Definition, Exit, Flow, Gate, Kind, Node, Way},
};

/// A flow as a graph.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct FlowOutline {
    /// Its name.
    pub name: Name,
    /// The node that runs first.
    pub start: Name,
    /// Whether it is a tool flow.
    pub is_tool_flow: bool,
    /// Its nodes.
    pub nodes: Vec<NodeOutline>,
    /// The flow's own `on_error`, `on_cancel` and `on_human`.
    pub ways: Vec<WayOutline>,
}

/// A node and its ways out.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct NodeOutline {
    /// Its name.
    pub name: Name,
    /// Its kind. Only a draft can lack one.
    pub kind: Option<Kind>,
    /// The ways out that it names itself.
    pub ways: Vec<WayOutline>,
}

/// A way out.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct WayOutline {
    /// Its name within the node, as in [`Edge::label`](crate::project::Edge::label).
    pub label: Name,
    /// The node that it leads to. Only a draft can lack one.
    pub to: Option<Name>,
    /// What makes the flow take it.
    pub sort: Sort,
    /// Whether it needs approval.
    pub confirmed: bool,
}

/// What makes a flow take a way out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Sort {
    /// The model's choice of an outcome.
    Ai,
    /// A selector, or the condition of a `branch` arm.
    Selector,
    /// The wiring alone.
    Fixed,
    /// A tool's success.
    Tool,
    /// The agent's reply.
    Response,
    /// A failure, a timeout, or attempts used up.
    Error,
}

impl Definition {
    /// Every flow as a graph. It works on a draft with errors too.
    pub fn outline(&self) -> Vec<FlowOutline> {
        let outline = |(name, flow): (&Name, &Flow)| FlowOutline {
            name: name.clone(),
            start: flow.start.clone(),
            is_tool_flow: flow.is_tool_flow(),
            nodes: (flow.nodes.iter())
                .map(|(name, node)| NodeOutline {
                    name: name.clone(),
                    kind: node.kind(),
                    ways: outline_ways(node.wires()),
                })
                .collect(),
            ways: outline_ways(flow.wires().collect()),
        };
        self.flows.iter().map(outline).collect()
    }
}

fn outline_ways(wires: Vec<Wire<'_>>) -> Vec<WayOutline> {
    let mut labels = HashSet::default();
    (wires.into_iter())
        .filter(|wire| labels.insert(wire.label.clone()))
        .flat_map(Wire::and_declined)
        .map(|wire| WayOutline {
            to: wire.target().cloned(),
            confirmed: wire.gate().is_some(),
            label: wire.label,
            sort: wire.sort,
        })
        .collect()
}

/// A way out, however it was written.
pub(crate) struct Wire<'a> {
    pub label: Name,
    pub sort: Sort,
    /// Where it stands within its node or flow.
    pub path: Path,
    way: Option<&'a Way>,
    /// An exit or an arm has its confirmation beside its `to`.
    beside: Option<&'a Confirmation>,
}

impl<'a> Wire<'a> {
    /// The way under a key such as `next`.
    pub fn keyed(key: &'static str, way: Option<&'a Way>) -> Wire<'a> {
        let failure = matches!(key, "on_error" | "on_timeout" | "on_give_up");
        let sort = if failure { Sort::Error } else { Sort::Fixed };
        Wire { label: key.into(), sort, path: Path::default().key(key), way, beside: None }
    }

    pub fn exit(index: usize, exit: &'a Exit) -> Wire<'a> {
        let sort = match exit {
            Exit { selectors: Some(_), .. } => Sort::Selector,
            Exit { tool: Some(_), .. } => Sort::Tool,
            Exit { response: true, .. } => Sort::Response,
            _ => Sort::Ai,
        };
        Wire {
            label: exit.label(),
            sort,
            path: Path::default().key("exits").index(index),
            way: exit.to.as_ref(),
            beside: exit.require_confirmation.as_ref(),
        }
    }

    pub fn arm(index: usize, arm: &'a crate::format::Arm) -> Wire<'a> {
        Wire {
            label: smol_str::format_smolstr!("if_{}", index + 1),
            sort: Sort::Selector,
            path: Path::default().key("branch").index(index),
            way: arm.to.as_ref(),
            beside: arm.require_confirmation.as_ref(),
        }
    }

    pub fn target(&self) -> Option<&'a Name> {
        self.way?.target()
    }

    pub fn gate(&self) -> Option<&'a Gate> {
        let within = match self.way {
            Some(Way::Full(way)) => way.require_confirmation.as_ref(),
            _ => None,
        };
        self.beside.and_then(Confirmation::gate).or_else(|| within?.gate())
    }

    /// The way that a declined confirmation takes.
    pub fn declined(&self) -> Option<Wire<'a>> {
        let way = self.gate()?.on_decline.as_ref()?;
        Some(Wire {
            label: smol_str::format_smolstr!("{}.on_decline", self.label),
            sort: Sort::Fixed,
            path: self.path.key("require_confirmation").key("on_decline"),
            way: Some(way),
            beside: None,
        })
    }

    pub fn and_declined(self) -> impl Iterator<Item = Wire<'a>> {
        let declined = self.declined();
        std::iter::once(self).chain(declined)
    }
}

fn keyed<'a, const N: usize>(
    ways: [(&'static str, &'a Option<Way>); N],
) -> impl Iterator<Item = Wire<'a>> {
    ways.into_iter().filter_map(|(key, way)| Some(Wire::keyed(key, Some(way.as_ref()?))))
}

impl Node {
    /// The ways out that are written in it.
    pub(crate) fn wires(&self) -> Vec<Wire<'_>> {
        let arms =
            self.branch.iter().flatten().enumerate().map(|(index, arm)| Wire::arm(index, arm));
        let exits = self.exits.iter().enumerate().map(|(index, exit)| Wire::exit(index, exit));
        let others = keyed([
            ("next", &self.next),
            ("else", &self.otherwise),
            ("on_give_up", &self.on_give_up),
            ("on_timeout", &self.on_timeout),
            ("on_error", &self.on_error),
        ]);
        arms.chain(exits).chain(others).collect()
    }
}

impl Flow {
    /// The ways that serve all of its nodes.
    pub(crate) fn wires(&self) -> impl Iterator<Item = Wire<'_>> {
        keyed([
            ("on_error", &self.on_error),
            ("on_cancel", &self.on_cancel),
            ("on_human", &self.on_human),
        ])
    }
}
