//! Deciding by one JSON object: its schema, and how to read it.
//!
//! Models write fields in the schema's order, and choose better before they have written a reply than after.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    Call, Decision, ModelRequest, Offer, Purpose, Returned, Shape, names, repair, shape::Field,
};
use crate::{Name, Object};

/// The `exit` that takes none.
pub(super) const IN_PROGRESS: &str = "in_progress";

pub(super) fn schema(request: &ModelRequest) -> Shape {
    if request.purpose == Purpose::Repair {
        return repair::schema(request);
    }
    let mut fields = Vec::new();
    let chosen = request.purpose == Purpose::Fill;
    if !request.exits.is_empty() {
        let exits = request.exits.iter().map(|exit| exit.name.as_str());
        fields.push(Field::required(
            "exit",
            Shape::one_of(exits.chain((!chosen).then_some(IN_PROGRESS))),
        ));
    }
    match &with_data(request)[..] {
        [] => {}
        [exit] if chosen => fields.push(Field::required("data", arguments(exit))),
        [exit] => fields.push(Field::optional("data", arguments(exit))),
        exits => fields.push(Field::optional(
            "data",
            Shape::any_of(exits.iter().map(|exit| keyed(exit)).collect()),
        )),
    }
    if !request.routes.is_empty() {
        let none = no_route(request);
        let routes = request.routes.iter().map(|route| route.name.as_str());
        let route = Shape::one_of([none.as_str()].into_iter().chain(routes));
        fields.push(Field::required("route", route.clone()));
        if request.routes.len() > 1 {
            fields.push(Field::required("or_route", route));
        }
    }
    if !request.fills.is_empty() {
        fields.push(Field::required("variables", variables(request)));
    }
    if !request.tools.is_empty() {
        // One or the other: a weak model that must fill in a reply beside a call makes the result up.
        let reply = action(&reply_name(request), Field::required("reply", Shape::text()));
        let call =
            |tool: &Arc<Offer>| action(&tool.name, Field::required("arguments", arguments(tool)));
        let actions = request.tools.iter().map(call).chain([reply]);
        fields.push(Field::required("action", Shape::any_of(actions.collect())));
    } else if request.purpose == Purpose::Agent {
        fields.push(Field::required("reply", Shape::text()));
    }
    Shape::object(fields)
}

pub(super) fn with_data(request: &ModelRequest) -> Vec<&Arc<Offer>> {
    request.exits.iter().filter(|exit| exit.schema.is_some()).collect()
}

pub(super) fn arguments(offer: &Offer) -> Shape {
    Shape::of_arguments(offer.schema.as_ref())
}

/// `{name: arguments}`, as an arm of a union. OpenAI refuses a union whose arms begin with the same key.
pub(super) fn keyed(offer: &Offer) -> Shape {
    Shape::object(vec![Field::required(offer.name.clone(), arguments(offer))])
}

/// A weak model chooses far better among the values of a `name` than among keys.
fn action(name: &str, content: Field) -> Shape {
    Shape::object(vec![Field::required("name", Shape::one_of([name])), content])
}

/// The action that calls no tool.
pub(super) fn reply_name(request: &ModelRequest) -> Name {
    names::unused("reply", request.tools.iter().map(|tool| &tool.name))
}

pub(super) fn variables(request: &ModelRequest) -> Shape {
    let fields = request
        .fills
        .iter()
        .map(|fill| Field::optional(fill.name.clone(), Shape::of(&fill.schema)));
    Shape::object(fields.collect())
}

/// The `route` that takes none.
pub(super) fn no_route(request: &ModelRequest) -> Name {
    names::unused("none", request.routes.iter().map(|route| &route.name))
}

/// A call in the history, as the model would have written it.
pub(super) fn past_call(call: &Returned) -> String {
    format!(r#"{{"action": {{"name": {}, "arguments": {}}}}}"#, json!(call.name), call.args)
}

/// A reply in the history, likewise. A weak model that had seen only calls in this form would only make calls.
pub(super) fn past_reply(request: &ModelRequest, text: &str) -> String {
    format!(r#"{{"action": {{"name": "{}", "reply": {}}}}}"#, reply_name(request), json!(text))
}

/// Any field may be missing, since not every server enforces the schema.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Form {
    exit: Option<Name>,
    data: Option<Value>,
    route: Value,
    or_route: Value,
    variables: Value,
    action: Option<Action>,
    reply: Option<String>,
}

#[derive(Deserialize)]
struct Action {
    name: Name,
    arguments: Option<Value>,
    reply: Option<String>,
}

/// `None` when the object is no such form.
pub(super) fn read(request: &ModelRequest, object: Object) -> Option<Decision> {
    ["exit", "route", "variables", "action", "reply"]
        .iter()
        .find(|key| object.contains_key(**key))?;
    let form: Form = serde_json::from_value(object.into()).ok()?;
    if request.purpose == Purpose::Repair {
        return Some(repair::read(request, form.variables));
    }
    let mut decision = Decision { say: form.reply.unwrap_or_default(), ..Decision::default() };
    if let Some(exit) = form.exit.filter(|exit| exit != IN_PROGRESS) {
        let with_data = with_data(request);
        let mut data = form.data.filter(|_| with_data.iter().any(|offer| offer.name == exit));
        if with_data.len() > 1 {
            data =
                data.map(|mut data| data.get_mut(exit.as_str()).map(Value::take).unwrap_or(data));
        }
        decision.exits.push(call(&request.exits, exit, data.unwrap_or_else(|| json!({}))));
    }
    match form.action {
        Some(Action { name, reply, .. }) if name == reply_name(request) => {
            decision.say = reply.unwrap_or_default()
        }
        Some(Action { name, arguments, .. }) => {
            decision.calls.push(call(&request.tools, name, arguments.unwrap_or_else(|| json!({}))));
        }
        None => {}
    }
    if let Value::Object(values) = variables(request).restore(form.variables) {
        read_variables(values, &mut decision);
    }
    read_routes(request, [&form.route, &form.or_route], &mut decision);
    Some(decision)
}

fn call(offers: &[Arc<Offer>], name: Name, args: Value) -> Call {
    match offers.iter().find(|offer| offer.name == name) {
        Some(offer) => Call::new(name, arguments(offer).restore_arguments(args)),
        None => Call::new(name, args),
    }
}

/// A blank is a weak model's "unknown".
pub(super) fn read_variables(values: Object, decision: &mut Decision) {
    let blank = |value: &Value| value.as_str().is_some_and(|text| text.trim().is_empty());
    decision.set.extend(values.into_iter().filter(|(_, value)| !blank(value)));
}

/// The second choice counts only beside a first.
pub(super) fn read_routes<'a>(
    request: &ModelRequest,
    choices: impl IntoIterator<Item = &'a Value>,
    decision: &mut Decision,
) {
    let offered =
        |choice: &Value| request.routes.iter().find(|route| choice == route.name.as_str());
    for route in choices.into_iter().map_while(offered) {
        if !decision.routes.contains(&route.name) {
            decision.routes.push(route.name.clone());
        }
    }
}
