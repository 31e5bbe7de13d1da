//! The engine, through its public interface.

mod format;
mod prompts;
mod properties;
