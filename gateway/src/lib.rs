//! The HTTP API, the messaging channels and the console of Turnwise, on axum.
//!
//! [`Gateway::start`] starts the runtime and the channels. [`Gateway::serve`] then answers on a socket, or
//! [`Gateway::router`] goes into a server of your own. A new kind of channel implements [`channels::Connector`].

mod api;
mod auth;
mod body;
pub mod channels;
mod console;
pub mod editor;
mod error;
mod gateway;
mod ids;
mod log;
mod options;
pub mod protocols;
mod secret;
mod server;
pub mod telemetry;
mod web;

pub use auth::Keys;
pub use console::{SavedScenario, Workshop};
pub use error::StartError;
pub use gateway::Gateway;
pub use options::Options;
pub use secret::Secret;
