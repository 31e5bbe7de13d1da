//! A project as the canvas draws it.

mod flow;
mod map;
mod wording;

use std::{collections::HashMap, sync::Arc};

use axum::{Json, extract::State};
use serde::{Deserialize, Serialize};
use tokio::sync::Mutex;
use turnwise_engine::{
    Name, VersionId,
    check::{Diagnostic, Segment},
    format::{Definition, Node},
    load::Checked,
};
use utoipa::ToSchema;

use crate::{
    Gateway,
    api::shapes::mirror,
    auth::Business,
    error::{ApiError, Code},
};

mod engine {
    pub use turnwise_engine::{check::Severity, format::Kind as NodeKind, outline::Sort};
}

mirror! {
    /// What makes a conversation take a way.
    Sort { Ai, Selector, Fixed, Tool, Response, Error }
}
mirror! {
    /// What a node does.
    NodeKind { Say, Ask, Set, Branch, Call, Agent, Run, Wait, Handover, Transfer, Result, End }
}
mirror! {
    /// Whether a finding keeps the project from running.
    Severity { Error, Warning }
}

/// Every flow as a graph, and the map of how agents and flows hand over to each other.
#[derive(Serialize, ToSchema)]
pub struct Blueprint {
    flows: Vec<flow::Flow>,
    parties: Vec<map::Party>,
    /// The findings that are about no flow, node or agent.
    findings: Vec<Finding>,
}

/// A way out of a node, or from one party of the map to another.
#[derive(Serialize, ToSchema)]
struct Way {
    /// Its name within its node, as traces and figures have it.
    label: String,
    /// What stands beside its handle.
    caption: String,
    /// When it is taken.
    detail: Option<String>,
    /// Where it leads, if it is wired.
    to: Option<String>,
    sort: Sort,
    confirmed: bool,
    /// It is the flow's `on_error`, which serves a node that has none.
    inherited: bool,
}

#[derive(Serialize, ToSchema)]
pub struct Finding {
    pub code: &'static str,
    pub severity: Severity,
    pub message: String,
    pub help: String,
    /// The file and line, or else the keys that lead there.
    pub place: String,
}

impl From<&Diagnostic> for Finding {
    fn from(found: &Diagnostic) -> Finding {
        let Diagnostic { code, severity, message, location, path, help, .. } = found;
        Finding {
            code,
            severity: (*severity).into(),
            message: message.clone(),
            help: help.clone(),
            place: location.as_ref().map_or_else(|| path.to_string(), ToString::to_string),
        }
    }
}

impl Blueprint {
    /// Draws a project, which may be a draft with errors.
    pub fn new(definition: &Definition, diagnostics: &[Diagnostic]) -> Blueprint {
        let mut findings = Findings::new(diagnostics);
        let flows = (definition.outline().into_iter().zip(definition.flows.values()))
            .map(|(outline, written)| flow::Flow::new(outline, written, &mut findings))
            .collect();
        let parties = map::parties(definition, &mut findings);
        let mut findings: Vec<_> = findings.0.into_values().flatten().collect();
        findings.sort_by(|one, other| one.place.cmp(&other.place));
        Blueprint { flows, parties, findings }
    }
}

impl Way {
    fn new(label: &str, sort: Sort, to: Option<&str>) -> Way {
        Way {
            label: label.into(),
            caption: label.into(),
            detail: None,
            to: to.map(String::from),
            sort,
            confirmed: false,
            inherited: false,
        }
    }
}

/// Which arm of the node's `branch` has this label.
pub fn arm_index(node: &Node, label: &str) -> Option<usize> {
    let index = label.strip_prefix("if_")?.parse::<usize>().ok()?.checked_sub(1)?;
    (index < node.branch.as_ref()?.len()).then_some(index)
}

/// What a finding is shown on.
#[derive(PartialEq, Eq, Hash)]
enum Subject {
    Flow(Name),
    Node(Name, Name),
    Agent(Name),
    Project,
}

/// The findings that have no card yet.
struct Findings(HashMap<Subject, Vec<Finding>>);

impl Findings {
    fn new(diagnostics: &[Diagnostic]) -> Findings {
        let mut by_subject = HashMap::<_, Vec<_>>::new();
        for found @ Diagnostic { path, .. } in diagnostics {
            let subject = match (path.flow(), path.node(), &path.0[..]) {
                (Some(flow), Some(node), _) => Subject::Node(flow.clone(), node.clone()),
                (Some(flow), None, _) => Subject::Flow(flow.clone()),
                (.., [Segment::Key(section), Segment::Key(agent), ..]) if section == "agents" => {
                    Subject::Agent(agent.clone())
                }
                _ => Subject::Project,
            };
            by_subject.entry(subject).or_default().push(found.into());
        }
        Findings(by_subject)
    }

    fn take(&mut self, subject: Subject) -> Vec<Finding> {
        self.0.remove(&subject).unwrap_or_default()
    }
}

/// The blueprint of the version that was last asked for. Making one checks the whole project.
#[derive(Default)]
pub struct Latest(Mutex<Option<(VersionId, Arc<Blueprint>)>>);

#[utoipa::path(get, path = "/console/api/blueprint", responses((status = 200, body = Blueprint)))]
pub async fn get_blueprint(
    _: Business,
    State(gateway): State<Gateway>,
) -> Result<Json<Arc<Blueprint>>, ApiError> {
    let project = gateway.turnwise().project();
    let version = project.version();
    let mut latest = gateway.0.console.blueprint.0.lock().await;
    if let Some((_, blueprint)) = latest.as_ref().filter(|(known, _)| *known == version) {
        return Ok(Json(blueprint.clone()));
    }
    let draw = tokio::task::spawn_blocking(move || {
        let report = Checked::definition(project.definition().clone()).report;
        Arc::new(Blueprint::new(project.definition(), &report.diagnostics))
    });
    let blueprint = draw.await.map_err(|error| ApiError::new(Code::Internal, error))?;
    *latest = Some((version, blueprint.clone()));
    Ok(Json(blueprint))
}
