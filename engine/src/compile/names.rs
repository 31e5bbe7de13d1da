//! Resolves names.

use super::Compiler;
use crate::{
    Name,
    check::{
        Lint, Path,
        codes::{
            DUPLICATE_NAME, UNKNOWN_AGENT, UNKNOWN_FLOW, UNKNOWN_MODEL, UNKNOWN_NODE, UNKNOWN_TOOL,
            UNKNOWN_VARIABLE,
        },
    },
    format::{self, Map},
    project::{AgentId, FlowId, NodeId, ToolId, VariableId},
};

impl Compiler<'_> {
    pub(super) fn check_names(&mut self) {
        let format::Definition { agents, flows, variables, constants, models, .. } =
            self.definition;
        for name in flows.keys().filter(|name| agents.contains_key(*name)) {
            let message = format!("`{name}` is both an agent and a flow");
            self.findings.add(&DUPLICATE_NAME, Path::of("flows", name), message).on_key();
        }
        for name in constants.keys().filter(|name| variables.contains_key(*name)) {
            let message = format!("`{name}` is both a variable and a constant");
            self.findings.add(&DUPLICATE_NAME, Path::of("constants", name), message).on_key();
        }
        for (name, model) in models {
            self.model(model.fallback.as_ref(), Path::of("models", name).key("fallback"));
        }
    }

    fn index<T>(
        &mut self,
        lint: &Lint,
        noun: &str,
        among: &Map<T>,
        name: &str,
        path: Path,
    ) -> usize {
        among.get_index_of(name).unwrap_or_else(|| {
            let message = format!("there is no {noun} `{name}`");
            self.findings.unknown(lint, path, message, name, among.keys().map(Name::as_str));
            0
        })
    }

    pub(super) fn agent_id(&mut self, name: &str, path: Path) -> AgentId {
        AgentId(self.index(&UNKNOWN_AGENT, "agent", &self.definition.agents, name, path))
    }

    pub(super) fn flow_id(&mut self, name: &str, path: Path) -> FlowId {
        FlowId(self.index(&UNKNOWN_FLOW, "flow", &self.definition.flows, name, path))
    }

    pub(super) fn tool_id(&mut self, name: &str, path: Path) -> ToolId {
        ToolId(self.index(&UNKNOWN_TOOL, "tool", &self.definition.tools, name, path))
    }

    pub(super) fn node_id(&mut self, flow: &format::Flow, name: &str, path: Path) -> NodeId {
        NodeId(self.index(&UNKNOWN_NODE, "node", &flow.nodes, name, path))
    }

    pub(super) fn variable_id(&mut self, name: &str, path: Path) -> VariableId {
        if self.constants.contains_key(name) {
            let message = format!("`{name}` is a constant, and cannot be written");
            self.findings
                .add(&UNKNOWN_VARIABLE, path, message)
                .help("Declare it under `variables` instead.");
            return VariableId(0);
        }
        VariableId(self.index(
            &UNKNOWN_VARIABLE,
            "variable",
            &self.definition.variables,
            name,
            path,
        ))
    }

    /// `None` is the default model, which needs no entry.
    pub(super) fn model(&mut self, name: Option<&Name>, path: Path) -> Option<Name> {
        let name = name.filter(|name| *name != "default")?;
        self.index(&UNKNOWN_MODEL, "model", &self.definition.models, name, path);
        Some(name.clone())
    }
}
