//! A project as its author writes it, in YAML or in Rust.
//!
//! Every section has a `new` that takes its required keys, and a setter for each other key:
//!
//! ```
//! use serde_json::json;
//! use turnwise_engine::{Project, format::{Ask, Definition, End, Flow, Node, Variable}};
//!
//! let greet = Flow::new("ask_name").nodes([
//!     ("ask_name", Node::new().ask(Ask::new("Who is this?", "name").attempts(2)).next("bye")),
//!     ("bye", Node::new().end(End::new().say("Hello, {{ name }}."))),
//! ]);
//! let definition = Definition::new()
//!     .start("greet")
//!     .variables([("name", Variable::new(json!({"type": "string"})))])
//!     .flows([("greet", greet)]);
//! let project = Project::compile(definition)?;
//! # Ok::<(), turnwise_engine::check::Report>(())
//! ```

mod agent;
mod channel;
mod flow;
mod mcp;
mod message;
mod node;
mod period;
mod section;
mod settings;
mod tool;
mod variable;
mod way;

pub use agent::{Agent, AgentStep, EventTrigger, Trigger};
pub use channel::{Channel, ChannelKind};
pub use flow::{Flow, FlowKind, Interruption};
pub use mcp::{CommandLine, Mcp};
pub use message::{Button, Buttons, FullMessage, Localized, Message, Messages, NamedButton, Words};
pub use node::{Arm, Ask, Call, End, Handover, Kind, Node, Transfer, Wait};
pub use period::Period;
pub use section::Accepts;
use section::section;
use serde_json::Value;
pub use settings::{Api, Editor, Limits, Model, Router};
pub use tool::{CallControl, Http, RouteToFlow, RunFlow, RunFlowWith, Tool};
pub use variable::Variable;
pub use way::{Confirmation, Exit, FullWay, Gate, Selector, Way};

use crate::Name;
pub use crate::model::Decide;

/// Named things, in the order in which they were written.
pub type Map<T> = indexmap::IndexMap<Name, T>;

section! {
    /// A Turnwise project. The files of a folder are merged into one.
    pub struct Definition {
        optional {
            /// The project's name.
            name: Option<Name>,
            /// The agent or flow that owns a new session. It may be left out when there is only one.
            start: Option<Name>,
            /// Where "today" and times of day are: an IANA name, such as `Europe/Berlin`. The default is `UTC`.
            timezone: Option<String>,
            /// What a session remembers. Each is a JSON Schema, which every write must fit.
            variables: Map<Variable>,
            /// Read-only data for templates.
            constants: Map<Value>,
            /// Agents, which hold open conversation.
            agents: Map<Agent>,
            /// Flows, which are fixed procedures.
            flows: Map<Flow>,
            /// What agents and `call` nodes can run.
            tools: Map<Tool>,
            /// Language models. `default` serves unless an agent names another.
            models: Map<Model>,
            /// Where customers write from.
            channels: Map<Channel>,
            /// Lets a model make sense of answers that do not fit their question, in every flow.
            repair: Option<bool>,
            /// Turns on the local router, which learns from `examples`.
            router: Option<Router>,
            /// What the editor's menus offer.
            editor: Option<Editor>,
            /// The engine's own lines and words, reworded or translated.
            messages: Option<Messages>,
            /// What keeps a conversation from running away.
            limits: Option<Limits>,
        }
    }
}

impl Definition {
    /// The JSON Schema of a project file, for editors.
    pub fn json_schema() -> Value {
        let settings = schemars::generate::SchemaSettings::draft07();
        settings.into_generator().into_root_schema_for::<Definition>().to_value()
    }
}
