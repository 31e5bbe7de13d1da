//! From a definition to a project: names become indices, and templates, patterns and schemas are built once.
//!
//! Compiling goes on after a mistake, with a stand-in, so that one run finds them all. A project that holds a
//! stand-in is never handed out.

mod agent;
mod exit;
mod flow;
mod http;
mod lines;
mod mcp;
mod message;
mod names;
mod node;
mod schema;
mod scope;
mod template;
mod tool;

use std::sync::Arc;

use foldhash::HashMap;
use sha2::{Digest, Sha256};

use crate::{
    Name, Project, VersionId,
    check::{
        Findings, Path,
        codes::{INVALID_VALUE, MISSING_KEY, UNKNOWN_FLOW},
    },
    format::{self, Definition},
    project::{AgentId, FlowId, Limits, Listings, Named, Schema, Target, Variable, ZONES, Zone},
    template::from_json,
};

/// The project, unless compiling has found an error. `stored` is the definition and the listings as JSON.
pub(crate) fn compile(
    definition: &Arc<Definition>,
    listings: &Listings,
    stored: Vec<u8>,
    findings: &mut Findings,
) -> Option<Project> {
    let mut compiler = Compiler {
        zone: zone(definition, findings),
        has_dates: false,
        variables: Named::default(),
        definition,
        listings,
        entries: Default::default(),
        findings,
        constants: definition
            .constants
            .iter()
            .map(|(name, value)| (name.clone(), from_json(value)))
            .collect(),
        limits: limits(&definition.limits.clone().unwrap_or_default()),
        css: Named::default(),
        schemas: HashMap::default(),
        patterns: HashMap::default(),
        tool: None,
    };
    compiler.check_names();
    let start = compiler.start();
    compiler.variables = compiler.each("variables", &definition.variables, Compiler::variable);
    let (tools, mcp_servers) = compiler.tools();
    let agents = compiler.each("agents", &definition.agents, Compiler::agent);
    let flows = compiler.each("flows", &definition.flows, Compiler::flow);
    let lines = compiler.lines();
    let digest = Sha256::digest(&stored);
    let mut project = Project {
        name: definition.name.clone().unwrap_or_else(|| "project".into()),
        version: VersionId(
            digest.iter().take(8).fold(0, |version, byte| version << 8 | u64::from(*byte)),
        ),
        start,
        variables: compiler.variables,
        agents,
        flows,
        tools,
        mcp_servers,
        routable: Vec::new(),
        css: compiler.css,
        folder: None,
        has_router: definition.router.is_some(),
        zone: compiler.zone,
        has_dates: compiler.has_dates,
        lines,
        limits: compiler.limits,
        definition: definition.clone(),
        stored,
    };
    project.routable = routable(&project);
    (!findings.has_errors()).then_some(project)
}

struct Compiler<'a> {
    definition: &'a Definition,
    listings: &'a Listings,
    /// For each compiled tool, the entry of `tools` that it comes from.
    entries: format::Map<Name>,
    findings: &'a mut Findings,
    constants: Named<minijinja::Value>,
    zone: Zone,
    has_dates: bool,
    variables: Named<Variable>,
    limits: Limits,
    css: Named<scraper::Selector>,
    /// By their source: a large project repeats them, and each is slow to build.
    schemas: HashMap<String, Schema>,
    patterns: HashMap<&'a str, regex::Regex>,
    /// The tool that is being compiled, whose templates may read more.
    tool: Option<scope::ToolScope<'a>>,
}

impl<'a> Compiler<'a> {
    fn each<D, C>(
        &mut self,
        section: &str,
        entries: &'a format::Map<D>,
        compile: impl Fn(&mut Self, &Name, &'a D, &Path) -> C,
    ) -> Named<C> {
        let entry = |(name, entry): (&Name, _)| {
            (name.clone(), compile(self, name, entry, &Path::of(section, name)))
        };
        entries.iter().map(entry).collect()
    }

    fn start(&mut self) -> Target {
        let Definition { start, agents, flows, .. } = self.definition;
        let path = Path::default().key("start");
        let conversational =
            flows.iter().filter(|(_, flow)| !flow.is_tool_flow()).map(|(name, _)| name);
        let owners = agents.keys().chain(conversational);
        let only = owners.clone().next().filter(|_| owners.clone().count() == 1);
        let Some(name) = start.as_ref().or(only) else {
            let (message, help) = match owners.count() {
                0 => (
                    "the project has no agent and no conversational flow",
                    "Add one under `agents` or `flows`.",
                ),
                _ => (
                    "`start` is missing",
                    "Add `start`, with the agent or flow that owns a new session.",
                ),
            };
            self.findings.add(&MISSING_KEY, path, message).help(help);
            return Target::Agent(AgentId(0));
        };
        let agent = agents.get_index_of(name).map(|index| Target::Agent(AgentId(index)));
        agent
            .or_else(|| flows.get_index_of(name).map(|index| Target::Flow(FlowId(index))))
            .unwrap_or_else(|| {
                let message = format!("there is no agent or flow `{name}`");
                self.findings
                    .unknown(&UNKNOWN_FLOW, path, message, name, owners.map(Name::as_str))
                    .help("Name an entry of `agents` or `flows`.");
                Target::Agent(AgentId(0))
            })
    }
}

fn zone(definition: &Definition, findings: &mut Findings) -> Zone {
    let Some(name) = &definition.timezone else { return Zone::default() };
    Zone::named(name).unwrap_or_else(|| {
        let known: Vec<_> = ZONES.available().collect();
        let known = known.iter().map(|known| known.as_str());
        let (path, message) = (Path::default().key("timezone"), format!("there is no time zone `{name:.60}`"));
        findings
            .unknown(&INVALID_VALUE, path, message, name, known)
            .help("Write its IANA name, such as `America/New_York`. An offset would miss daylight saving time.");
        Zone::default()
    })
}

fn routable(project: &Project) -> Vec<Target> {
    let agents = (0..project.agents.len()).map(|index| Target::Agent(AgentId(index)));
    let flows = (0..project.flows.len()).map(FlowId).filter(|flow| !project[*flow].is_tool_flow);
    let is_described = |target: &Target| {
        let entrance = project.entrance(*target);
        entrance.trigger.is_some() || !entrance.examples.is_empty()
    };
    agents.chain(flows.map(Target::Flow)).filter(is_described).collect()
}

fn limits(set: &format::Limits) -> Limits {
    let default = Limits::default();
    let size = |set: Option<u32>, default| set.map_or(default, |size| size as usize);
    Limits {
        transfers: set.transfers.unwrap_or(default.transfers),
        tool_flow_calls: set.tool_flow_calls.unwrap_or(default.tool_flow_calls),
        max_steps: set.max_steps.unwrap_or(default.max_steps),
        model_calls: set.model_calls.unwrap_or(default.model_calls),
        node_steps: set.node_steps.unwrap_or(default.node_steps),
        history: size(set.history, default.history),
        transfer_bytes: size(set.transfer_bytes, default.transfer_bytes),
        transfer_messages: size(set.transfer_messages, default.transfer_messages),
        message_bytes: size(set.message_bytes, default.message_bytes),
        session_timeout: set.session_timeout.map_or(default.session_timeout, |period| period.0),
    }
}
