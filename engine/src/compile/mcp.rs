//! Compiles an `mcp` entry of `tools` into one tool for each of the server's.

use std::sync::Arc;

use serde_json::{Value, json};

use super::Compiler;
use crate::{
    Name,
    check::{
        Path,
        codes::{CONFLICTING_KEYS, INVALID_VALUE, MISSING_KEY, UNKNOWN_TOOL},
    },
    format::{self, CommandLine, Http, Mcp},
    model::Offer,
    project::{McpRoute, McpServer, Tool},
    template::Template,
};

impl<'a> Compiler<'a> {
    pub(super) fn served_tools(
        &mut self,
        server: &McpServer,
        written: &'a format::Tool,
        path: &Path,
    ) -> Vec<Tool> {
        let listings = self.listings;
        let listed = listings.get(&server.name);
        let all = listed.into_iter().flatten().map(|offer| &offer.name);
        let names: Vec<&Name> = if server.only.is_empty() {
            all.clone().collect()
        } else {
            server.only.iter().collect()
        };
        let mut tools = Vec::new();
        for name in names {
            let offer = listed.and_then(|listed| listed.iter().find(|offer| offer.name == *name));
            if listed.is_some() && offer.is_none() {
                let message = format!("the MCP server `{}` has no tool `{name}`", server.name);
                self.findings
                    .unknown(
                        &UNKNOWN_TOOL,
                        path.key("mcp").key("only"),
                        message,
                        name,
                        all.clone().map(Name::as_str),
                    )
                    .help("Name only tools that the server lists.");
            }
            // What is wrong with the entry itself has been reported once already.
            let reported = self.findings.all.len();
            let tool = self.tool(&server.name, written, path);
            self.findings.all.truncate(reported);

            let schema = offer
                .and_then(|offer| offer.schema.clone())
                .unwrap_or_else(|| json!({"type": "object"}));
            let parameters = self.schema(schema, &path.key("mcp").key(name));
            let description = offer.map(|offer| &offer.description).filter(|text| !text.is_empty());
            let offer = Offer {
                name: name.clone(),
                description: description.unwrap_or(&tool.offer.description).clone(),
                schema: Some(Value::clone(&parameters.json)),
                examples: Vec::new(),
            };
            tools.push(Tool { name: name.clone(), offer: Arc::new(offer), parameters, ..tool });
        }
        tools
    }

    pub(super) fn mcp(
        &mut self,
        name: &Name,
        tool: &format::Tool,
        mcp: &Mcp,
        path: &Path,
    ) -> McpServer {
        let conflict = match mcp {
            _ if !tool.parameters.is_empty() => {
                Some("an MCP server states the `parameters` of its tools itself")
            }
            Mcp { command: Some(_), url: Some(_), .. } => {
                Some("an MCP server has a `command` or a `url`, not both")
            }
            Mcp { command: Some(_), .. } if !mcp.headers.is_empty() => {
                Some("`headers` go with a `url`")
            }
            Mcp { url: Some(_), .. } if !mcp.env.is_empty() => Some("`env` goes with a `command`"),
            _ => None,
        };
        if let Some(message) = conflict {
            self.findings.add(&CONFLICTING_KEYS, path.clone(), message).on_key();
        }
        let route = match &mcp.url {
            Some(url) => {
                let http =
                    self.http(&Http { headers: mcp.headers.clone(), ..Http::new(url) }, path);
                self.require_fixed(&http.url, path.key("url"));
                for (name, value) in &http.headers {
                    self.require_fixed(value, path.key("headers").key(name));
                }
                McpRoute::Url(http)
            }
            None => self.command(mcp, path),
        };
        McpServer { name: name.clone(), only: mcp.only.clone(), route }
    }

    fn command(&mut self, mcp: &Mcp, path: &Path) -> McpRoute {
        let words = match &mcp.command {
            Some(CommandLine::Line(line)) => shlex::split(line).unwrap_or_default(),
            Some(CommandLine::Words(words)) => words.clone(),
            None => Vec::new(),
        };
        if mcp.command.is_none() {
            self.findings
                .add(&MISSING_KEY, path.clone(), "an MCP server needs a `command` or a `url`")
                .on_key();
        } else if words.is_empty() || words.iter().any(|word| word.contains("{{")) {
            self.findings
                .add(
                    &INVALID_VALUE,
                    path.key("command"),
                    "the command is empty, has an open quote or is a template",
                )
                .help("Write the program and its arguments as a list, and pass values in `env`.");
        }
        if let Some(tool) = &mut self.tool {
            tool.env = Some(Vec::new());
        }
        let mut env = Vec::new();
        for (name, source) in &mcp.env {
            let value = self.template(source, &path.key("env").key(name));
            self.require_fixed(&value, path.key("env").key(name));
            env.push((name.clone(), value));
        }
        let reads = self.tool.as_mut().and_then(|tool| tool.env.take()).unwrap_or_default();
        McpRoute::Command { words, env, reads }
    }

    fn require_fixed(&mut self, template: &Template, path: Path) {
        if !template.is_fixed() && !self.findings.failed_at(&path) {
            self.findings
                .add(&INVALID_VALUE, path, "this may read only `env` and constants")
                .help("All conversations share one connection to an MCP server.");
        }
    }
}
