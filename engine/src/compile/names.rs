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
        ToolId(self.entries.get_index_of(name).unwrap_or_else(|| {
            let message = format!("there is no tool `{name}`");
            let known = self.entries.keys().map(Name::as_str);
            let finding = self.findings.unknown(&UNKNOWN_TOOL, path, message, name, known);
            if self.definition.tools.values().any(|tool| tool.mcp.is_some()) {
                finding.help(
                    "Name an entry of `tools`, or one tool from the `only` of an MCP server.",
                );
            }
            0
        }))
    }

    /// What an agent gets by listing this name: one tool, or all those of an MCP server.
    pub(super) fn tool_ids(&mut self, name: &str, path: Path) -> Vec<ToolId> {
        if self.definition.tools.get(name).is_none_or(|tool| tool.mcp.is_none()) {
            return vec![self.tool_id(name, path)];
        }
        let served = self.entries.values().enumerate().filter(|(_, entry)| *entry == name);
        served.map(|(index, _)| ToolId(index)).collect()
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
