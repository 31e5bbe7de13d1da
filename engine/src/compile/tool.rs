//! Compiles tools.

use std::{sync::Arc, time::Duration};

use serde_json::Value;

use super::{Compiler, scope::ToolScope};
use crate::{
    Name, Text,
    check::{
        Path,
        codes::{CONFLICTING_KEYS, DUPLICATE_NAME, MISSING_KEY},
    },
    format::{self, CallControl},
    model::Offer,
    project::{CallControlTool, McpServer, Named, RouteToFlow, RunFlow, Sharing, Tool, ToolKind},
};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);

impl<'a> Compiler<'a> {
    /// Every tool by the name that it is called by, and the MCP servers.
    pub(super) fn tools(&mut self) -> (Named<Tool>, Vec<Arc<McpServer>>) {
        let (mut tools, mut servers) = (Named::default(), Vec::new());
        let definition = self.definition;
        for (entry, written) in &definition.tools {
            let path = Path::of("tools", entry);
            let tool = self.tool(entry, written, &path);
            let members = match &tool.kind {
                ToolKind::Mcp(server) => {
                    servers.push(server.clone());
                    self.served_tools(server, written, &path)
                }
                _ => vec![tool],
            };
            for tool in members {
                let name = tool.name.clone();
                let shadows = name != *entry && definition.tools.contains_key(&name);
                if self.entries.insert(name.clone(), entry.clone()).is_some() || shadows {
                    self.findings
                        .add(
                            &DUPLICATE_NAME,
                            path.clone(),
                            format!("two tools are called `{name}`"),
                        )
                        .help("Rename one, or leave the MCP server's out with `only`.")
                        .on_key();
                }
                tools.insert(name, tool);
            }
        }
        (tools, servers)
    }

    pub(super) fn tool(&mut self, name: &Name, tool: &'a format::Tool, path: &Path) -> Tool {
        // It decides whether the tool is offered, so there are no `args` yet.
        let condition = tool.condition.as_ref().map(|source| self.condition(source, path));
        self.tool = Some(ToolScope { parameters: &tool.parameters, env: None });
        let kind = self.tool_kind(name, tool, path);
        let gate = tool.require_confirmation.as_ref().and_then(format::Confirmation::gate);
        if gate.is_some_and(|gate| gate.on_decline.is_some()) {
            let path = path.key("require_confirmation").key("on_decline");
            self.findings
                .add(&CONFLICTING_KEYS, path, "a tool's confirmation has no `on_decline`")
                .help("A declined call is a tool error: wire the `on_error` of the node that calls it.")
                .on_key();
        }
        let confirmation = gate.map(|gate| self.confirmation(gate, path));
        self.tool = None;

        let (parameters, defaults) = self.parameters(&tool.parameters, &path.key("parameters"));
        let only_reads =
            matches!(&kind, ToolKind::Http(http) if matches!(&*http.method, "GET" | "HEAD"));
        Tool {
            name: name.clone(),
            kind,
            idempotent: tool.idempotent.unwrap_or(only_reads),
            timeout: tool.timeout.map_or(DEFAULT_TIMEOUT, |period| period.0),
            offer: Arc::new(Offer {
                name: name.clone(),
                description: tool.description.as_deref().unwrap_or_default().trim().into(),
                schema: (!tool.parameters.is_empty()).then(|| Value::clone(&parameters.json)),
                examples: tool.examples.iter().map(Text::from).collect(),
            }),
            parameters,
            defaults,
            condition,
            confirmation,
        }
    }

    fn tool_kind(&mut self, name: &Name, tool: &format::Tool, path: &Path) -> ToolKind {
        let mut kinds = tool.kinds();
        let Some(key) = kinds.next() else {
            self.findings
                .add(&MISSING_KEY, path.clone(), format!("the tool `{name}` does nothing"))
                .help("Give it one of `http`, `native: true`, `mcp`, `route_to_flow`, `run_flow` and `call_control`.")
                .on_key();
            return ToolKind::Native;
        };
        if let Some(second) = kinds.next() {
            self.findings
                .add(
                    &CONFLICTING_KEYS,
                    path.key(second),
                    format!("`{name}` has both `{key}` and `{second}`"),
                )
                .help("Make two tools of it.")
                .on_key();
        }
        let path = &path.key(key);
        match tool {
            format::Tool { http: Some(http), .. } => ToolKind::Http(self.http(http, path)),
            format::Tool { mcp: Some(mcp), .. } => {
                ToolKind::Mcp(self.mcp(name, tool, mcp, path).into())
            }
            format::Tool { route_to_flow: Some(route), .. } => ToolKind::RouteToFlow(RouteToFlow {
                flow: self.flow_id(&route.flow, path.key("flow")),
                handoff_message: self.optional_message(
                    &route.handoff_message,
                    path,
                    "handoff_message",
                ),
                start_message: self.optional_template(&route.start_message, path, "start_message"),
                history: route.history.unwrap_or(Sharing::Full),
            }),
            format::Tool { run_flow: Some(run), .. } => ToolKind::RunFlow(RunFlow {
                flow: self.flow_id(run.flow(), path.key("flow")),
                history: run.history(),
            }),
            format::Tool { call_control: Some(control), .. } => {
                ToolKind::CallControl(match control {
                    CallControl::HangUp => CallControlTool::HangUp,
                    CallControl::Transfer(number) => {
                        CallControlTool::Transfer(self.template(number, &path.key("transfer")))
                    }
                })
            }
            _ => ToolKind::Native,
        }
    }
}
