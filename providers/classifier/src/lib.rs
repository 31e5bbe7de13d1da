//! The arithmetic of Turnwise's local router: an [`Encoder`] turns texts into embeddings, and a [`Classifier`] learns
//! from a few examples of each class which one a message belongs to, and when that is sure.
//!
//! It is a crate of its own so that a debug build can optimise it and nothing else.

mod classifier;
mod encoder;
mod matrix;

pub use classifier::{Choice, Class, Classifier, Verdict};
pub use encoder::{Embedding, Encoder, LoadError};
