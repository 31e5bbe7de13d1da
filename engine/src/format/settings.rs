//! The settings of a project: models, the router, the editor and limits.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    Period,
    section::{optional, section},
};
use crate::{Name, model::Decide};

section! {
    /// A language model behind an OpenAI-compatible API.
    pub struct Model {
        optional {
            /// The model's name at the server.
            name: Option<String>,
            /// The server's address, such as `https://api.openai.com/v1`.
            base_url: Option<String>,
            /// The environment variable with the key.
            api_key_env: Option<String>,
            /// The endpoint to use.
            api: Option<Api>,
            /// How the model states its choices.
            decide: Option<Decide>,
            /// How long one call may take.
            timeout: Option<Period>,
            /// The entry of `models` to ask when this one fails.
            fallback: Option<Name>,
            /// How many calls may be under way at once.
            #[schemars(range(min = 1))]
            max_in_flight: Option<u32>,
            /// How often a call that failed is tried again.
            retries: Option<u32>,
            /// How hard a reasoning model thinks, in the server's own words.
            reasoning_effort: Option<String>,
            /// Sent to the server as it is.
            #[schemars(range(min = 0, max = 2))]
            temperature: Option<f64>,
            /// The longest reply, for servers that take `max_tokens`.
            #[schemars(range(min = 1))]
            max_tokens: Option<u32>,
            /// The longest reply, for servers that take `max_completion_tokens`.
            #[schemars(range(min = 1))]
            max_completion_tokens: Option<u32>,
        }
    }
}

/// The endpoints of an OpenAI-compatible server.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Api {
    /// `/chat/completions`.
    #[default]
    Chat,
    /// `/responses`.
    Responses,
}

optional!(Api, Decide);

section! {
    /// The local router: a classifier that runs in the process.
    pub struct Router {
        optional {
            /// A sentence-embedding model: its name on Hugging Face, or a folder.
            embeddings: Option<String>,
            /// The share of its decisions that must be right. The default is 0.97.
            #[schemars(range(min = 0, max = 1))]
            precision: Option<f64>,
        }
    }
}

section! {
    /// What the editor's menus offer. Whatever a project already has keeps working.
    pub struct Editor {
        optional {
            /// Offers the `transfer` node. The default is true.
            transfer_node: Option<bool>,
            /// Offers the `route_to_flow` tool. The default is true.
            route_to_flow_tool: Option<bool>,
        }
    }
}

section! {
    /// What keeps a conversation from running away.
    pub struct Limits {
        optional {
            /// Moves between flows and agents in a session. The default is 20.
            transfers: Option<u32>,
            /// Tool flow runs for one customer message. The default is 4.
            tool_flow_calls: Option<u32>,
            /// One agent's model calls in a turn. The default is 10.
            #[schemars(range(min = 1))]
            max_steps: Option<u32>,
            /// All model calls in a turn. The default is 30.
            model_calls: Option<u32>,
            /// Nodes entered in a turn. The default is 1,000.
            #[schemars(range(min = 1))]
            node_steps: Option<u32>,
            /// Messages in the history window. The default is 50.
            #[schemars(range(min = 1))]
            history: Option<u32>,
            /// Bytes of history and arguments in a transfer, and of a tool's result. The default is 32,768.
            #[schemars(range(min = 1))]
            transfer_bytes: Option<u32>,
            /// Messages shared in a transfer. The default is 50.
            transfer_messages: Option<u32>,
            /// Bytes of one message. The default is 65,536.
            #[schemars(range(min = 1))]
            message_bytes: Option<u32>,
            /// The silence that ends a session. The default is `24h`.
            session_timeout: Option<Period>,
        }
    }
}
