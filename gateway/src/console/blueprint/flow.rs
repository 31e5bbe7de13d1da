//! One flow as a graph.

use serde::Serialize;
use serde_json::{Value, json};
use turnwise_engine::{
    format::{self, Kind},
    outline::{FlowOutline, NodeOutline, WayOutline},
};
use utoipa::ToSchema;

use super::{Finding, Findings, NodeKind, Sort, Subject, Way, wording};

#[derive(Serialize, ToSchema)]
pub struct Flow {
    name: String,
    start: String,
    is_tool_flow: bool,
    nodes: Vec<FlowNode>,
    /// Its own `on_error`, `on_cancel` and `on_human`.
    ways: Vec<Way>,
    /// The findings that are about none of its nodes.
    findings: Vec<Finding>,
}

#[derive(Serialize, ToSchema)]
struct FlowNode {
    name: String,
    /// Only a draft's node can lack one.
    kind: Option<NodeKind>,
    summary: String,
    ways: Vec<Way>,
    findings: Vec<Finding>,
    /// The node as it is written.
    settings: Value,
}

impl Flow {
    pub(super) fn new(outline: FlowOutline, flow: &format::Flow, findings: &mut Findings) -> Flow {
        let nodes = (outline.nodes.into_iter().zip(flow.nodes.values()))
            .map(|(NodeOutline { name, kind, ways }, node)| FlowNode {
                kind: kind.map(NodeKind::from),
                summary: wording::node(node),
                ways: ways_out(ways, node, flow),
                findings: findings.take(Subject::Node(outline.name.clone(), name.clone())),
                settings: json!(node),
                name: name.into(),
            })
            .collect();
        Flow {
            name: outline.name.to_string(),
            start: outline.start.into(),
            is_tool_flow: outline.is_tool_flow,
            nodes,
            ways: outline.ways.into_iter().map(Way::from).collect(),
            findings: findings.take(Subject::Flow(outline.name)),
        }
    }
}

impl From<WayOutline> for Way {
    fn from(WayOutline { label, to, sort, confirmed }: WayOutline) -> Way {
        Way { confirmed, ..Way::new(&label, sort.into(), to.as_deref()) }
    }
}

/// The ways that are written, then those that the node must have and does not name.
fn ways_out(written: Vec<WayOutline>, node: &format::Node, flow: &format::Flow) -> Vec<Way> {
    let mut ways: Vec<Way> = written.into_iter().map(Way::from).collect();
    ways.iter_mut().for_each(|way| wording::explain(way, node));

    let lacks = |label: &str| !ways.iter().any(|way| way.label == label);
    let allowed = node.kind().map(Kind::ways_out).unwrap_or_default();
    if let Some(onward) = allowed.iter().find(|key| matches!(**key, "next" | "else") && lacks(key))
    {
        ways.push(Way::new(onward, Sort::Fixed, None));
    } else if node.agent.is_some() && lacks("on_error") {
        let to = flow.on_error.as_ref().and_then(format::Way::target);
        let way = Way::new("on_error", Sort::Error, to.map(|node| node.as_str()));
        ways.push(Way { inherited: to.is_some(), ..way });
    }
    ways
}
