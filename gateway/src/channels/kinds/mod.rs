//! The built-in kinds of channel, one a file.

mod slack;
mod telegram;
mod twilio;
mod webhook;
mod whatsapp;

pub use slack::Slack;
pub use telegram::Telegram;
pub use twilio::Twilio;
pub use webhook::StandardWebhook;
pub use whatsapp::WhatsApp;
