//! How agents, flows and people hand a conversation to each other.

use serde::Serialize;
use serde_json::{Value, json};
use turnwise_engine::{
    Name,
    format::{Confirmation, Definition, Flow, Trigger},
};
use utoipa::ToSchema;

use super::{Finding, Findings, Sort, Subject, Way};

// A space keeps these apart from the names of agents and flows.
const ENTRY: &str = " entry";
const PEOPLE: &str = " people";

/// One box of the map.
#[derive(Serialize, ToSchema)]
pub struct Party {
    /// What a way's `to` names: for an agent or a flow, its name.
    id: String,
    name: String,
    kind: PartyKind,
    summary: String,
    ways: Vec<Way>,
    findings: Vec<Finding>,
    /// An agent as it is written.
    settings: Option<Value>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum PartyKind {
    Entry,
    Agent,
    Flow,
    ToolFlow,
    Human,
}

impl Party {
    fn new(id: &str, name: &str, kind: PartyKind, ways: Vec<Way>) -> Party {
        let (summary, findings, settings) = Default::default();
        Party { id: id.into(), name: name.into(), kind, summary, ways, findings, settings }
    }
}

pub(super) fn parties(project: &Definition, findings: &mut Findings) -> Vec<Party> {
    let mut parties = vec![Party::new(ENTRY, "Start", PartyKind::Entry, entries(project))];
    for (name, agent) in &project.agents {
        let ways = agent.tools.iter().filter_map(|tool| by_tool(project, tool)).collect();
        parties.push(Party {
            summary: agent.instructions.clone().unwrap_or_default(),
            findings: findings.take(Subject::Agent(name.clone())),
            settings: Some(json!(agent)),
            ..Party::new(name, name, PartyKind::Agent, ways)
        });
    }
    for (name, flow) in &project.flows {
        let kind = if flow.is_tool_flow() { PartyKind::ToolFlow } else { PartyKind::Flow };
        let count = flow.nodes.len();
        parties.push(Party {
            summary: format!("{count} node{}", if count == 1 { "" } else { "s" }),
            ..Party::new(name, name, kind, from_flow(project, flow))
        });
    }
    if parties.iter().flat_map(|party| &party.ways).any(|way| way.to.as_deref() == Some(PEOPLE)) {
        parties.push(Party::new(PEOPLE, "Operators", PartyKind::Human, Vec::new()));
    }
    parties
}

/// The project's `start`, and the triggers that can take a conversation from wherever it is.
fn entries(project: &Definition) -> Vec<Way> {
    let agents = project.agents.iter().map(|(name, agent)| (name, &agent.trigger));
    let flows = project.flows.iter().filter(|(_, flow)| !flow.is_tool_flow());
    let owners = agents.chain(flows.map(|(name, flow)| (name, &flow.trigger)));
    let start = project.start.as_ref().or(owners.clone().next().map(|(name, _)| name));

    let triggered = owners.filter_map(|(name, trigger)| {
        let (sort, caption) = match trigger.as_ref()? {
            Trigger::Text(text) => (Sort::Ai, text.clone()),
            Trigger::Event(trigger) => (Sort::Selector, format!("event {}", trigger.event)),
        };
        Some(Way { caption, ..Way::new(&format!("trigger {name}"), sort, Some(name)) })
    });
    [Way::new("start", Sort::Fixed, start.map(Name::as_str))].into_iter().chain(triggered).collect()
}

fn by_tool(project: &Definition, name: &Name) -> Option<Way> {
    let tool = project.tools.get(name)?;
    let (sort, flow) = match (&tool.route_to_flow, &tool.run_flow) {
        (Some(route), _) => (Sort::Ai, &route.flow),
        (None, run) => (Sort::Tool, run.as_ref()?.flow()),
    };
    Some(Way {
        detail: tool.description.clone(),
        confirmed: tool.require_confirmation.as_ref().and_then(Confirmation::gate).is_some(),
        ..Way::new(name, sort, Some(flow))
    })
}

fn from_flow(project: &Definition, flow: &Flow) -> Vec<Way> {
    let mut ways = Vec::new();
    for (name, node) in &flow.nodes {
        let to = (node.transfer.as_ref().map(|transfer| transfer.to.as_str()))
            .or(node.run.as_deref())
            .or(node.handover.as_ref().map(|_| PEOPLE));
        ways.extend(to.map(|to| Way::new(name, Sort::Fixed, Some(to))));
        let tools = node.agent.iter().flat_map(|agent| &agent.tools);
        let by_tools = tools.filter_map(|tool| by_tool(project, tool));
        ways.extend(by_tools.map(|way| Way { label: format!("{name} {}", way.label), ..way }));
    }
    ways
}
