//! The Responses API, used without state on the server.

mod reply;
mod request;

pub(super) use reply::Reply;
pub(super) use request::Request;
