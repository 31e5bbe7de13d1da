//! Messaging channels.
//!
//! A [`Connector`] knows one service's wire format. All else is shared: inputs are limited, stored and only then
//! acknowledged, and replies leave through the outbox, in order, split to size and retried.

mod call;
mod connector;
mod courier;
mod inbound;
mod kinds;
mod lane;
mod layout;
mod lineup;
mod polling;
mod press;
mod senders;
mod setup;
mod signature;
mod undelivered;

pub use connector::{
    Act, Attached, Connector, Incoming, Key, Media, Part, Polled, Received, Rejection, SendError,
    Webhook,
};
pub(crate) use inbound::routes;
pub use lane::outbox_policy;
pub(crate) use layout::numbered;
pub use layout::{Layout, utf16_len};
pub(crate) use lineup::Lineup;
pub(crate) use polling::start_polling;
pub(crate) use senders::Senders;
pub use setup::SetupError;

/// Starts the work that no request drives.
pub(crate) fn start(gateway: &crate::Gateway) {
    gateway.0.tasks.spawn(courier::run(gateway.clone()));
    start_polling(gateway);
}
