//! The engine, through its public interface.

mod properties;
