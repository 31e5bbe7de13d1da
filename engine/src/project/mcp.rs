//! MCP servers, and the tools that they list.

use std::sync::Arc;

use serde_json::Value;
use url::Url;

use super::{HttpTool, Project};
use crate::{
    Name,
    check::{Findings, Report},
    compile::compile,
    format::Map,
    model::Offer,
    template::{Scope, Template, TemplateError, from_json},
};

/// The tools that MCP servers list, by the name of each server's entry in `tools`.
pub type Listings = Map<Vec<Offer>>;

/// An `mcp` entry of a project's `tools`.
pub struct McpServer {
    /// The entry's name.
    pub name: Name,
    /// The tools that the project uses. When it is empty, the project uses all.
    pub only: Vec<Name>,
    pub(crate) route: McpRoute,
}

pub(crate) enum McpRoute {
    Command { words: Vec<String>, env: Vec<(Name, Template)>, reads: Vec<Name> },
    Url(HttpTool),
}

/// How to reach a server. It holds secrets, so it has no `Debug`.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum McpAddress {
    /// A child process, over stdio.
    Command {
        /// The program.
        program: String,
        /// Its arguments.
        args: Vec<String>,
        /// Its whole environment.
        env: Vec<(Name, String)>,
    },
    /// Streamable HTTP.
    Url {
        /// The endpoint.
        url: Url,
        /// What goes with each request.
        headers: Vec<(Name, String)>,
    },
}

struct OnlyEnv<'a>(&'a Value);

impl Scope for OnlyEnv<'_> {
    fn lookup(&self, name: &str) -> Option<minijinja::Value> {
        (name == "env").then(|| from_json(self.0))
    }
}

impl McpServer {
    /// The environment variables that it reads.
    pub fn env_names(&self) -> &[Name] {
        match &self.route {
            McpRoute::Command { reads, .. } => reads,
            McpRoute::Url(http) => http.env_names(),
        }
    }

    /// `env` is an object of those of [`McpServer::env_names`] that are set.
    pub fn address(&self, env: &Value) -> Result<McpAddress, TemplateError> {
        let scope = OnlyEnv(env);
        match &self.route {
            McpRoute::Command { words, env, .. } => {
                let variable = |(name, value): &(Name, Template)| {
                    value.render(&scope).map(|value| (name.clone(), value.to_string()))
                };
                let mut words = words.iter().cloned();
                Ok(McpAddress::Command {
                    program: words.next().unwrap_or_default(),
                    args: words.collect(),
                    env: env.iter().map(variable).collect::<Result<_, _>>()?,
                })
            }
            McpRoute::Url(http) => {
                let request = http.render(&scope)?;
                Ok(McpAddress::Url { url: request.url, headers: request.headers })
            }
        }
    }
}

impl Project {
    /// Its MCP servers.
    pub fn mcp_servers(&self) -> &[Arc<McpServer>] {
        &self.mcp_servers
    }

    /// The project with the tools that its MCP servers list. They are part of its version, so that a running execution
    /// keeps the tools that it began with. A server that is left out has only the tools of its `only`, with any arguments.
    pub fn with_listings(&self, listings: &Listings) -> Result<Project, Report> {
        let mut stored =
            serde_json::to_vec(&self.definition).expect("a definition has only texts as keys");
        serde_json::to_writer(&mut stored, listings).expect("listings have only texts as keys");
        let mut findings = Findings::default();
        match compile(&self.definition, listings, stored, &mut findings) {
            Some(project) => Ok(Project { folder: self.folder.clone(), ..project }),
            None => Err(Report { diagnostics: findings.all }),
        }
    }
}
