//! Models, tools and stores for Turnwise.

mod environment;
pub mod models;
pub mod stores;
pub mod tools;
mod web;

pub use environment::Environment;

#[cfg(feature = "router")]
pub mod router;
