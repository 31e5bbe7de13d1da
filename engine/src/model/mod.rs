//! What the engine asks of a model, and what it hears back, in terms that suit every provider.

mod decision;
mod request;

pub use decision::{Call, Decision, ModelError, Opaque, Usage};
pub use request::{Entry, Exchange, Fill, ModelRequest, Note, Offer, Purpose, Returned, Route};
