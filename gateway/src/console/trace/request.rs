//! What a model was shown.

use std::sync::Arc;

use axum::{Json, extract::State};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use turnwise_actors::ShownRequest;
use turnwise_engine::{
    Decided, Name, Role,
    model::{self as engine, Entry, Offer},
};
use utoipa::{IntoParams, ToSchema};

use super::Traced;
use crate::{
    Gateway,
    api::{extract::Query, shapes::mirror},
    auth::Business,
    error::{ApiError, Code},
};

mirror! {
    /// What a model is asked for.
    Purpose { Agent, Fill, Opening, Route, Repair, Summary }
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Asked {
    step: u64,
    index: usize,
}

#[derive(Serialize, ToSchema)]
pub struct ModelRequest {
    /// The entry of `models` that was asked, unless it was the default.
    model: Option<String>,
    goal: Option<String>,
    instructions: String,
    summary: Option<String>,
    page: Option<String>,
    history: Vec<HistoryLine>,
    tools: Vec<Offered>,
    exits: Vec<Offered>,
    fills: Vec<Offered>,
    routes: Vec<Offered>,
}

/// A tool, an outcome, a variable or a route that the model could choose.
#[derive(Default, Serialize, ToSchema)]
struct Offered {
    name: String,
    description: String,
    schema: Option<Value>,
    examples: Vec<String>,
    /// What a variable held.
    value: Option<Value>,
}

/// One line of the history that models see.
#[derive(Serialize, ToSchema)]
pub struct HistoryLine {
    /// Who said it, or else what it is.
    source: &'static str,
    text: String,
}

impl HistoryLine {
    /// A model's answer, in the form of the history that it follows.
    pub fn of_answer(answer: &Decided) -> Vec<HistoryLine> {
        let with_data = |(name, data): &(Name, Value)| format!("{name} {data}");
        let reply = (!answer.say.is_empty()).then(|| ("reply", answer.say.to_string()));
        (reply.into_iter())
            .chain(answer.set.iter().map(|(name, value)| ("set", format!("{name} = {value}"))))
            .chain(answer.calls.iter().map(|call| ("call", with_data(call))))
            .chain(answer.exits.iter().map(|exit| ("exit", with_data(exit))))
            .chain(answer.routes.iter().map(|name| ("route", name.to_string())))
            .map(|(source, text)| HistoryLine { source, text })
            .collect()
    }

    pub fn all(history: Vec<Entry>) -> Vec<HistoryLine> {
        let line = |entry| match entry {
            Entry::Said(Role::Customer, text) => ("customer", text.into()),
            Entry::Said(Role::Assistant, text) => ("assistant", text.into()),
            Entry::Said(Role::Operator, text) => ("operator", text.into()),
            Entry::Start(text) => ("start", text.into()),
            Entry::Note(note) => ("note", note.text.to_string()),
            Entry::Tools(exchange) => {
                let calls = exchange
                    .calls
                    .iter()
                    .map(|it| format!("{} {} → {}", it.name, it.args, it.result));
                ("tool", calls.collect::<Vec<_>>().join("\n"))
            }
        };
        history.into_iter().map(line).map(|(source, text)| HistoryLine { source, text }).collect()
    }
}

impl From<ShownRequest> for ModelRequest {
    fn from(ShownRequest { briefing, history }: ShownRequest) -> ModelRequest {
        let offered = |offer: &Arc<Offer>| Offered {
            name: offer.name.to_string(),
            description: offer.description.to_string(),
            schema: offer.schema.clone(),
            examples: offer.examples.iter().map(ToString::to_string).collect(),
            value: None,
        };
        let fill = |fill: engine::Fill| Offered {
            name: fill.name.into(),
            description: fill.question.unwrap_or_default().into(),
            schema: Some(Value::clone(&fill.schema)),
            value: fill.value,
            ..Offered::default()
        };
        let route = |route: engine::Route| Offered {
            name: route.name.into(),
            description: route.description.into(),
            ..Offered::default()
        };
        ModelRequest {
            model: briefing.model.map(String::from),
            goal: briefing.goal.map(String::from),
            instructions: briefing.instructions.into(),
            summary: briefing.summary.map(String::from),
            page: briefing.page.map(String::from),
            history: HistoryLine::all(history),
            tools: briefing.tools.iter().map(offered).collect(),
            exits: briefing.exits.iter().map(offered).collect(),
            fills: briefing.fills.into_iter().map(fill).collect(),
            routes: briefing.routes.into_iter().map(route).collect(),
        }
    }
}

#[utoipa::path(get, path = "/console/api/request", params(Traced, Asked), responses((status = 200, body = ModelRequest)))]
pub async fn get_model_request(
    _: Business,
    State(gateway): State<Gateway>,
    Query(traced): Query<Traced>,
    Query(Asked { step, index }): Query<Asked>,
) -> Result<Json<ModelRequest>, ApiError> {
    let requests = traced.runtime(&gateway)?.model_requests(&traced.id, step).await?;
    let request = requests.into_iter().nth(index);
    Ok(Json(
        request.ok_or_else(|| ApiError::new(Code::NotFound, "that request was not kept"))?.into(),
    ))
}
