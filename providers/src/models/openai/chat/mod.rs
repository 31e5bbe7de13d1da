//! The chat completions API.

mod reply;
mod request;

pub(super) use reply::Reply;
pub(super) use request::Request;

/// The key under which the opaque fields keep those of the first call. Gemini signs no other.
const FIRST_CALL: &str = "first_call";
