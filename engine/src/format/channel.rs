//! The channels that customers write from.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::section::section;

section! {
    /// A channel. Its secrets come from the environment, never from the file.
    pub struct Channel {
        required {
            /// The service or protocol.
            kind: ChannelKind,
        }
        optional {
            /// The environment variable with the token that replies are sent with.
            token_env: Option<String>,
            /// The environment variable with the secret that incoming requests are checked against.
            secret_env: Option<String>,
            /// The address of the service's API, if not the usual one.
            base_url: Option<String>,
            /// The channel takes one reply a request, so flows that an agent starts wait for the next message.
            deferred: bool,
            /// The messages of tool flows are not sent.
            mute_tool_flows: bool,
            /// Telegram: fetch updates by long polling, which needs no public address.
            polling: bool,
            /// WhatsApp: the environment variable with the token of the webhook's handshake.
            verify_token_env: Option<String>,
            /// WhatsApp: the id of the business's phone number.
            phone_number_id: Option<String>,
            /// Twilio: the account's SID.
            account_sid: Option<String>,
            /// Twilio: the number that replies come from.
            from: Option<String>,
            /// The address at which the service reaches this channel, when a proxy stands in between.
            public_url: Option<String>,
            /// Webhook: where replies are posted.
            url: Option<String>,
            /// Webhook: handovers and requests for an operator's approval are posted there too.
            announce: bool,
            /// Web: the origins whose pages may use the channel.
            origins: Vec<String>,
            /// Web: the header in which a public proxy gives the visitor's IP address, which limits are counted by.
            visitor_header: Option<String>,
            /// Web: the chat reports the page that the customer is on.
            report_page: bool,
            /// MCP and A2A: what other agents are told about this one.
            description: Option<String>,
        }
    }
}

/// The kinds of channel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ChannelKind {
    /// A Telegram bot.
    Telegram,
    /// The WhatsApp Cloud API.
    Whatsapp,
    /// Twilio Messaging.
    Twilio,
    /// A Slack app.
    Slack,
    /// Signed JSON in both directions, as Standard Webhooks.
    Webhook,
    /// A chat on a web page.
    Web,
    /// The Model Context Protocol.
    Mcp,
    /// The Agent2Agent protocol.
    A2a,
}
