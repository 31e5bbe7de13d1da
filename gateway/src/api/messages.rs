//! Sending a message, a press, an event or a page.

use axum::{
    Json,
    body::Body,
    extract::State,
    response::{IntoResponse, Response},
};
use http::StatusCode;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use turnwise_engine::{Content, Input, Name, Seq, Text};
use utoipa::{IntoParams, ToSchema};

use super::{
    extract::{Named, Query, Whole},
    shapes::Turn,
};
use crate::{Gateway, auth::Business, error::ApiError};

/// Has exactly one of `text`, `button`, `event` and `page`.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewMessage {
    /// Your id for it, of at most 512 bytes. The same id again runs nothing, and gets the same answer.
    #[schema(value_type = Option<String>, max_length = 512, pattern = r"^[^\x00-\x1f\x7f]+$")]
    id: Option<Text>,
    /// What the customer wrote.
    #[schema(value_type = Option<String>)]
    text: Option<Text>,
    /// The id of the button that the customer pressed.
    #[schema(value_type = Option<String>)]
    button: Option<Text>,
    /// With `button`, the `seq` of the message that showed it. A press on an earlier menu then answers nothing.
    #[schema(value_type = Option<u64>, maximum = 9007199254740991_u64)]
    of: Option<Whole>,
    /// The name of an event. Never take it from a customer.
    #[schema(value_type = Option<String>)]
    event: Option<Name>,
    /// The HTML of the page that the customer is on.
    page: Option<String>,
    /// What templates read as `input.data`.
    data: Option<Value>,
}

impl NewMessage {
    fn into_input(self) -> Result<Input, ApiError> {
        let content = match (self.text, self.button, self.event, self.page) {
            (Some(text), None, None, None) => Content::Text(text),
            (None, Some(id), None, None) => {
                Content::Button { id, of: self.of.map(|seq| Seq(seq.0)) }
            }
            (None, None, Some(name), None) => Content::Event(name),
            (None, None, None, Some(html)) => Content::Page(html),
            _ => {
                return Err(ApiError::invalid(
                    "send exactly one of `text`, `button`, `event` and `page`",
                ));
            }
        };
        Ok(Input { id: self.id, data: self.data.map(Box::new), ..content.into() })
    }
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Patience {
    /// With `false`, answers 202 as soon as the input is stored.
    #[param(default = true)]
    wait: Option<bool>,
}

/// An input is stored.
#[derive(Serialize, ToSchema)]
pub struct Receipt {
    /// Its id had been seen before, so it took no effect.
    duplicate: bool,
}

/// Send a message, a press, an event or a page
///
/// The first one makes the conversation. Answers when the turn ends.
#[utoipa::path(post, path = "/v1/conversations/{id}/messages", tag = "conversations",
    params(Named, Patience), request_body = NewMessage,
    responses(
        (status = 200, description = "The turn has ended.", body = Turn),
        (status = 202, description = "With `wait=false`: the input is stored.", body = Receipt),
    ),
)]
pub async fn send_message(
    _: Business,
    State(gateway): State<Gateway>,
    Named { id }: Named,
    Query(patience): Query<Patience>,
    body: Body,
) -> Result<Response, ApiError> {
    let body = gateway.0.api_bodies.read(body).await?;
    let input = body
        .json::<NewMessage>()?
        .into_input()?
        .with_channel(gateway.0.channels.load().customer(&id));
    if patience.wait == Some(false) {
        let duplicate = gateway.turnwise().submit(&id, input).await?.duplicate;
        return Ok((StatusCode::ACCEPTED, Json(Receipt { duplicate })).into_response());
    }
    Ok(Json(Turn::from(gateway.turnwise().send(&id, input).await?)).into_response())
}
