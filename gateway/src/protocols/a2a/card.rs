//! The agent card, which anybody may read.

use a2a::{
    AgentCapabilities, AgentCard, AgentInterface, AgentSkill, HttpAuthSecurityScheme,
    SecurityScheme,
};
use axum::{Json, extract::State};
use http::{HeaderMap, header::HOST};
use turnwise_engine::format::ChannelKind;

use crate::{Gateway, error::ApiError, protocols::Door};

/// It tells the project's name and the channel's `description`, and nothing of the flows.
pub async fn card(
    State(gateway): State<Gateway>,
    headers: HeaderMap,
) -> Result<Json<AgentCard>, ApiError> {
    let Door { description, public_url, .. } = Door::first(&gateway, ChannelKind::A2a)?;
    let host = headers.get(HOST).and_then(|host| host.to_str().ok()).unwrap_or("localhost");
    let url = public_url.map_or_else(|| format!("http://{host}/a2a"), String::from);
    let project = gateway.turnwise().project();
    let modes = vec!["text/plain".to_owned(), "application/json".to_owned()];
    let bearer =
        HttpAuthSecurityScheme { scheme: "Bearer".into(), description: None, bearer_format: None };
    Ok(Json(AgentCard {
        name: project.name().into(),
        description: description.clone(),
        version: project.version().to_string(),
        supported_interfaces: vec![AgentInterface::new(url, a2a::TRANSPORT_PROTOCOL_JSONRPC)],
        capabilities: AgentCapabilities {
            streaming: Some(false),
            push_notifications: Some(false),
            ..Default::default()
        },
        default_input_modes: modes.clone(),
        default_output_modes: modes,
        skills: vec![AgentSkill {
            id: "conversation".into(),
            name: project.name().into(),
            description,
            tags: vec!["conversation".into()],
            examples: None,
            input_modes: None,
            output_modes: None,
            security_requirements: None,
        }],
        provider: None,
        documentation_url: None,
        icon_url: None,
        security_schemes: Some([("secret".into(), SecurityScheme::HttpAuth(bearer))].into()),
        security_requirements: Some(vec![[("secret".into(), Vec::new())].into()]),
        signatures: None,
    }))
}
