//! What the engine asks of a model, and what it hears back, in terms that suit every provider.
//!
//! The engine makes a [`ModelRequest`]. A provider lowers it to a [`Prompt`], sends that in its own wire format, and
//! has the prompt read the [`Completion`] into a [`Decision`].

mod completion;
mod decision;
mod form;
mod functions;
mod messages;
mod names;
mod preview;
mod prompt;
mod prose;
mod repair;
mod request;
mod shape;
mod visible;
mod window;
mod wording;

pub use completion::{Completion, Finish, RawCall, Unusable};
pub use decision::{Call, Decision, ModelError, Opaque, Usage};
pub use functions::Function;
pub use messages::{PastCall, PromptMessage};
pub use preview::Previewer;
pub use prompt::{Decide, Prompt};
pub use request::{Entry, Exchange, Fill, ModelRequest, Note, Offer, Purpose, Returned, Route};
pub use shape::Shape;
