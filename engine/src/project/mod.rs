//! A compiled project. Names are resolved to indices, so it cannot hold a dangling edge.

mod agent;
mod flow;
mod http;
mod intents;
mod language;
mod limits;
mod lines;
mod mcp;
mod schema;
mod tool;
mod zone;

use std::{ops::Index, sync::Arc};

pub(crate) use agent::{Agent, Brain, Entrance};
pub use flow::Edge;
pub(crate) use flow::{
    AgentNode, AskNode, CallNode, Confirmation, EndNode, Exit, ExitKind, Flow, HandoverNode,
    Interruption, Node, NodeId, NodeKind, Selector, WaitNode,
};
pub use http::{HttpRequest, HttpTool};
pub(crate) use http::{URL_VALUE, UrlPart};
pub(crate) use language::{ByLanguage, primary, region};
pub use limits::Limits;
pub(crate) use lines::{
    ButtonTemplate, ButtonsTemplate, Lines, MessageTemplate, Phrase, Rendered, WordList, opening,
};
pub(crate) use mcp::McpRoute;
pub use mcp::{Listings, McpAddress, McpServer};
pub(crate) use schema::{MAX_PATTERN_BYTES, Schema, Variable};
pub use tool::{CallControlTool, RouteToFlow, RunFlow, Sharing, Tool, ToolKind};
pub(crate) use zone::{ZONES, Zone, rfc3339};

use crate::{
    Name, SnapshotError, VersionId,
    check::{Findings, Report},
    compile::compile,
    format::Definition,
};

pub(crate) type Named<T> = indexmap::IndexMap<Name, T, foldhash::fast::FixedState>;

/// A project that has passed its checks, ready to run.
pub struct Project {
    pub(crate) name: Name,
    pub(crate) version: VersionId,
    pub(crate) start: Target,
    pub(crate) variables: Named<Variable>,
    pub(crate) agents: Named<Agent>,
    pub(crate) flows: Named<Flow>,
    pub(crate) tools: Named<Tool>,
    pub(crate) mcp_servers: Vec<Arc<McpServer>>,
    /// The agents and flows that a customer's message can be routed to: those with a trigger text or examples.
    pub(crate) routable: Vec<Target>,
    /// Every `css` selector of the project, by its source.
    pub(crate) css: Named<scraper::Selector>,
    pub(crate) has_router: bool,
    pub(crate) zone: Zone,
    /// Whether one of its schemas has a date or a time in it.
    pub(crate) has_dates: bool,
    pub(crate) lines: Lines,
    pub(crate) limits: Limits,
    pub(crate) definition: Arc<Definition>,
    /// The definition as JSON, and after it any [`Listings`], which the version is the hash of.
    pub(crate) stored: Vec<u8>,
    pub(crate) folder: Option<std::path::PathBuf>,
}

/// An agent or a flow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Target {
    Agent(AgentId),
    Flow(FlowId),
}

macro_rules! id {
    ($(#[$doc:meta])* $visibility:vis $id:ident => $field:ident: $item:ty) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        $visibility struct $id(pub(crate) usize);

        impl Index<$id> for Project {
            type Output = $item;

            fn index(&self, id: $id) -> &$item {
                &self.$field[id.0]
            }
        }
    };
}

id!(pub(crate) AgentId => agents: Agent);
id!(pub(crate) FlowId => flows: Flow);
id!(pub(crate) VariableId => variables: Variable);
id!(
    /// A tool's place in its project.
    pub ToolId => tools: Tool
);

impl Project {
    /// The project's `name`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Identifies this version of the project. Comments and layout do not change it.
    pub fn version(&self) -> VersionId {
        self.version
    }

    /// The limits in force.
    pub fn limits(&self) -> &Limits {
        &self.limits
    }

    /// The project's `timezone`, or else UTC.
    pub fn timezone(&self) -> &jiff::tz::TimeZone {
        &self.zone.0
    }

    /// Whether customers or models give it dates or times of day.
    pub fn has_dates(&self) -> bool {
        self.has_dates
    }

    /// Every tool.
    pub fn tools(&self) -> impl Iterator<Item = &Tool> {
        self.tools.values()
    }

    /// The project as its author wrote it.
    pub fn definition(&self) -> &Definition {
        &self.definition
    }

    /// The folder that it was loaded from, which its relative paths start at. It is no part of the version.
    pub fn folder(&self) -> Option<&std::path::Path> {
        self.folder.as_deref()
    }

    /// Sets [`Project::folder`].
    pub fn in_folder(self, folder: std::path::PathBuf) -> Project {
        Project { folder: Some(folder), ..self }
    }

    /// The project as a store keeps it. It holds no secret.
    pub fn to_stored(&self) -> Vec<u8> {
        self.stored.clone()
    }

    /// Compiles a stored project again, to the same version, without the lints that a later release may have added.
    pub fn from_stored(bytes: &[u8]) -> Result<Project, SnapshotError> {
        let invalid = |error: serde_json::Error| SnapshotError(error.to_string());
        let mut json = serde_json::Deserializer::from_slice(bytes);
        let definition = serde::Deserialize::deserialize(&mut json).map_err(invalid)?;
        let listings =
            json.into_iter::<Listings>().next().transpose().map_err(invalid)?.unwrap_or_default();
        let mut findings = Findings::default();
        compile(&definition, &listings, bytes.into(), &mut findings)
            .ok_or_else(|| SnapshotError(Report { diagnostics: findings.all }.to_string()))
    }

    pub(crate) fn target(&self, name: &str) -> Option<Target> {
        let agent = self.agents.get_index_of(name).map(|index| Target::Agent(AgentId(index)));
        agent.or_else(|| self.flows.get_index_of(name).map(|index| Target::Flow(FlowId(index))))
    }

    pub(crate) fn entrance(&self, target: Target) -> &Entrance {
        match target {
            Target::Agent(agent) => &self[agent].entrance,
            Target::Flow(flow) => &self[flow].entrance,
        }
    }
}

impl std::fmt::Debug for Project {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Project")
            .field("name", &self.name)
            .field("version", &self.version)
            .finish_non_exhaustive()
    }
}
