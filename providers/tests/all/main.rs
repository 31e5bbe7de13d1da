//! The providers, on real parts.

mod models;
mod stores;
mod tools;
