//! Conversations as tools of the Model Context Protocol.

use std::sync::Arc;

use axum::{
    body::Body,
    extract::{Request, State},
    response::{IntoResponse, Response},
};
use rmcp::{
    ServerHandler,
    handler::server::wrapper::Parameters,
    model::{CallToolResult, Implementation, ServerCapabilities, ServerConfig},
    tool, tool_handler, tool_router,
    transport::streamable_http_server::{
        StreamableHttpServerConfig, StreamableHttpService, session::never::NeverSessionManager,
    },
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use turnwise_actors::{Error, Turnwise};
use turnwise_engine::{Channel, Content, Input, Seq, Status, Text, format::ChannelKind};

use super::Door;
use crate::{
    Gateway,
    api::shapes::{Execution, Message},
    error::ApiError,
    ids::{conversation_id, customer_at, input_id, random_id},
};

const PAGE: usize = 100;

pub(super) async fn answer(
    State(gateway): State<Gateway>,
    request: Request,
) -> Result<Response, ApiError> {
    let Door { channel, description, .. } =
        Door::opened(&gateway, ChannelKind::Mcp, request.headers())?;
    let (head, body) = request.into_parts();
    let mut body = gateway.0.webhook_bodies.read(body).await?;
    // Without sessions, any replica can take any request. The token does what checking `Host` would.
    let config = StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        .with_json_response(true);
    let server = Server {
        conversations: Conversations::new(gateway.turnwise().clone(), channel),
        description,
    };
    let sessions = Arc::new(NeverSessionManager::default());
    let service = StreamableHttpService::new(
        move || Ok(server.clone()),
        sessions,
        config.disable_allowed_hosts(),
    );
    let request = Request::from_parts(head, Body::from(std::mem::take(&mut body.bytes)));
    Ok(service.handle(request).await.into_response())
}

#[derive(Clone)]
struct Server {
    conversations: Conversations,
    description: String,
}

#[tool_router]
impl Server {
    /// Write to the assistant, or press one of its buttons, and get its replies.
    #[tool]
    async fn send_message(
        &self,
        Parameters(message): Parameters<SendMessage>,
    ) -> Result<CallToolResult, String> {
        self.conversations.send(message).await
    }

    /// Read a conversation: its messages, its status, and the outcome and result of its last procedure.
    #[tool(annotations(read_only_hint = true))]
    async fn get_conversation(
        &self,
        Parameters(which): Parameters<GetConversation>,
    ) -> Result<CallToolResult, String> {
        self.conversations.read(which).await
    }
}

#[tool_handler]
impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("turnwise", env!("CARGO_PKG_VERSION")))
            .with_instructions(&self.description)
    }
}

/// The arguments of `send_message`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SendMessage {
    /// The `conversation` of an earlier answer. Leave it out to begin a new one.
    conversation: Option<String>,
    /// What to say. Give this or `button`.
    text: Option<Text>,
    /// The `id` of a button to press.
    button: Option<Text>,
    /// Your id for the message. Within a conversation, the same id again runs nothing and gets the same replies.
    id: Option<Text>,
}

/// The arguments of `get_conversation`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GetConversation {
    /// The `conversation` of an earlier answer.
    conversation: String,
    /// Gives up to 100 messages after the one with this `seq`. The default is the last 100.
    after: Option<u64>,
}

/// What a customer may know. Variables and notes for operators are not among it.
#[derive(Serialize)]
struct Seen {
    conversation: String,
    messages: Vec<Message>,
    status: Option<Status>,
    execution: Execution,
}

/// One channel's conversations, as the two tools reach them.
#[derive(Clone)]
pub struct Conversations {
    turnwise: Turnwise,
    channel: Channel,
}

impl Conversations {
    /// Those whose ids begin with this channel's name.
    pub fn new(turnwise: Turnwise, channel: Channel) -> Conversations {
        Conversations { turnwise, channel }
    }

    /// Runs `send_message`. An error is for the calling model to read.
    pub async fn send(&self, message: SendMessage) -> Result<CallToolResult, String> {
        let content = match (message.text, message.button) {
            (Some(text), None) => Content::Text(text),
            (None, Some(id)) => Content::Button { id, of: None },
            _ => return Err("give exactly one of `text` and `button`".into()),
        };
        let address = message.conversation.unwrap_or_else(random_id);
        let channel = customer_at(&self.channel, &address);
        let id = message.id.filter(|id| !id.is_empty()).map(|id| input_id("customer", &id));
        let input = Input { id, ..Input::from(content).with_channel(channel) };
        let seen = async {
            let replies = self.turnwise.send(&self.id(&address), input).await?.messages;
            self.seen(address, replies.into_iter().map(|reply| Message::new(reply, None)).collect())
                .await
        };
        seen.await.map_err(|error| error.to_string())
    }

    /// Runs `get_conversation`. An error is for the calling model to read.
    pub async fn read(&self, which: GetConversation) -> Result<CallToolResult, String> {
        let id = self.id(&which.conversation);
        let seen = async {
            let last = self.turnwise.view(&id).await?.last_seq;
            let after = Seq(which.after.unwrap_or(last.0.saturating_sub(PAGE as u64)));
            let page = self.turnwise.transcript(&id, after, PAGE).await?.items.into_iter();
            self.seen(
                which.conversation,
                page.map(|(at, message)| Message::new(message, Some(at))).collect(),
            )
            .await
        };
        seen.await.map_err(|error| error.to_string())
    }

    fn id(&self, address: &str) -> String {
        conversation_id(&self.channel, address)
    }

    async fn seen(
        &self,
        conversation: String,
        messages: Vec<Message>,
    ) -> Result<CallToolResult, Error> {
        let view = self.turnwise.view(&self.id(&conversation)).await?;
        let seen =
            Seen { conversation, messages, status: view.status, execution: view.execution.into() };
        Ok(CallToolResult::structured(serde_json::json!(seen)))
    }
}
