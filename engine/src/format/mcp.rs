//! MCP servers.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    Map,
    section::{from_text, section},
};
use crate::Name;

section! {
    /// The tools of an MCP server. It has either `command` or `url`. Its templates read only `env` and constants.
    pub struct Mcp {
        optional {
            /// Starts the server in the project's folder, to be spoken to over stdio. No shell is involved.
            command: Option<CommandLine>,
            /// The whole environment of `command`: a template for each variable.
            env: Map<String>,
            /// The server's streamable HTTP endpoint. A template.
            url: Option<String>,
            /// A template for each header that is sent to `url`.
            headers: Map<String>,
            /// The tools to use. Without it, all that the server lists.
            only: Vec<Name>,
        }
    }
}

/// A program and its arguments.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum CommandLine {
    /// Parted at spaces, with quotes as in a shell.
    Line(String),
    /// One word each.
    Words(Vec<String>),
}

from_text!(CommandLine => CommandLine::Line);
