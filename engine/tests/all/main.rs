//! The engine, through its public interface.

mod prompts;
mod properties;
