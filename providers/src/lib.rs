//! Models, tools and stores for Turnwise.

pub mod models;

pub mod stores;
