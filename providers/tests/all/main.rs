//! The providers, on real parts.

mod stores;
