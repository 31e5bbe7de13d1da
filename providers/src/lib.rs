//! Models, tools and stores for Turnwise.

pub mod models;
#[cfg(feature = "router")]
pub mod router;
pub mod stores;
pub mod tools;
mod web;

pub use turnwise_actors::Environment;
