//! The rules of Turnwise: synchronous and pure.
