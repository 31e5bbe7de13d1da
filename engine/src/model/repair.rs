//! A repair as one JSON object: a list of quotations from the message, each with the value or the route that it gives.
//!
//! A weak model answers every question that it is shown, whatever the message says, and takes any route that it is
//! asked about. Quoting first keeps it to the message, and lets what has no words there be dropped.

use serde_json::Value;

use super::{
    Decision, Entry, Fill, ModelRequest, PromptMessage, Shape, form, names, shape::Field,
    window::Window, wording,
};
use crate::{Name, Role, Text};

pub(super) fn schema(request: &ModelRequest) -> Shape {
    Shape::object(vec![Field::required("variables", quotations(request))])
}

fn quotations(request: &ModelRequest) -> Shape {
    let arm = |name, shape| Shape::object(vec![Field::required(name, shape)]);
    let value = |fill: &Fill| arm(fill.name.clone(), Shape::inner(&fill.schema));
    let route = (!request.routes.is_empty()).then(|| {
        arm(topic(request), Shape::one_of(request.routes.iter().map(|route| route.name.as_str())))
    });
    Shape::list_of(Shape::object(vec![
        Field::required("words", Shape::text()),
        Field::required(
            "give",
            Shape::any_of(request.fills.iter().map(value).chain(route).collect()),
        ),
    ]))
}

/// The key under which a route is given.
pub(super) fn topic(request: &ModelRequest) -> Name {
    names::unused("topic", request.fills.iter().map(|fill| &fill.name))
}

/// Reads the list, and passes over whatever the message does not bear out.
pub(super) fn read(request: &ModelRequest, listed: Value) -> Decision {
    let mut decision = Decision::default();
    let Value::Array(items) = quotations(request).restore(listed) else { return decision };
    let message = Latest::of(&request.history).message.join("\n").to_lowercase();
    let topic = topic(request);
    for mut item in items {
        let words = item["words"].as_str().unwrap_or_default().trim().to_lowercase();
        if !words.is_empty()
            && message.contains(&words)
            && let Value::Object(mut given) = item["give"].take()
        {
            let route = given.remove(topic.as_str());
            form::read_routes(request, &route, &mut decision);
            form::read_variables(given, &mut decision);
        }
    }
    decision
}

/// Worked examples, then the form with the message. Earlier answers are shown as values: given the messages that held
/// them, a weak model takes them down again.
pub(super) fn messages(request: &ModelRequest, window: Window) -> Vec<PromptMessage<'static>> {
    let mut messages = Vec::new();
    for (asked, answer) in wording::repair::examples() {
        messages.push(PromptMessage::User(asked.into()));
        messages.push(PromptMessage::Assistant {
            text: answer.into(),
            calls: Vec::new(),
            opaque: None,
        });
    }
    let Latest { said, message } = Latest::of(&request.history);
    let question = if said.is_empty() { request.goal.iter().cloned().collect() } else { said };
    let (question, message) = (question.join(" "), message.join("\n"));
    let task = wording::repair::task(request, &window.clip(&question), &window.clip(&message));
    messages.push(PromptMessage::User(task.into()));
    messages
}

/// The end of a history: what the business last said, and what the customer has written since.
struct Latest {
    said: Vec<Text>,
    message: Vec<Text>,
}

impl Latest {
    fn of(history: &[Entry]) -> Latest {
        let messages: Vec<_> = (history.iter())
            .filter_map(|entry| match entry {
                Entry::Said(role, text) => Some((*role == Role::Customer, text.clone())),
                _ => None,
            })
            .collect();
        let mut runs = messages.chunk_by(|one, next| one.0 == next.0).rev();
        let texts = |run: Option<&[(bool, Text)]>| -> Vec<Text> {
            run.unwrap_or_default().iter().map(|(_, text)| text.clone()).collect()
        };
        let message = texts(runs.find(|run| run[0].0));
        Latest { said: texts(runs.next()), message }
    }
}
