//! Deciding by tool calls: the functions that are offered, and what a call of each means.

use std::borrow::Cow;

use serde_json::Value;

use super::{Call, Decision, ModelRequest, Offer, Shape, form, names, shape::Field, wording};
use crate::Name;

/// A function that a model may call.
#[derive(Clone, Debug)]
pub struct Function<'a> {
    /// Well formed, and unique within the prompt.
    pub name: Name,
    /// When to call it.
    pub description: Cow<'a, str>,
    /// Its arguments.
    pub parameters: Shape,
    pub(super) meaning: Meaning<'a>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Meaning<'a> {
    Tool(&'a Name),
    Exit(&'a Name),
    Remember,
    Handoff,
}

/// The steadiest come first: exits and routes come and go within a conversation.
pub(super) fn offer(request: &ModelRequest) -> Vec<Function<'_>> {
    let authors = request.tools.iter().chain(&request.exits).map(|offer| &offer.name);
    let mut functions: Vec<_> =
        request.tools.iter().map(|tool| offered(tool, Meaning::Tool(&tool.name))).collect();
    if !request.fills.is_empty() {
        functions.push(Function {
            name: names::unused("remember", authors.clone()),
            description: wording::REMEMBER.into(),
            parameters: form::variables(request),
            meaning: Meaning::Remember,
        });
    }
    functions.extend(request.exits.iter().map(|exit| offered(exit, Meaning::Exit(&exit.name))));
    if !request.routes.is_empty() {
        let route = || Shape::one_of(request.routes.iter().map(|route| route.name.as_str()));
        let mut fields = vec![Field::required("to", route())];
        if request.routes.len() > 1 {
            fields.push(Field::optional("or", route().described(wording::SECOND_ROUTE)));
        }
        functions.push(Function {
            name: names::unused("handoff", authors),
            description: wording::handoff(request).into(),
            parameters: Shape::object(fields),
            meaning: Meaning::Handoff,
        });
    }
    functions
}

fn offered<'a>(offer: &'a Offer, meaning: Meaning<'a>) -> Function<'a> {
    Function {
        name: names::function_name(&offer.name),
        description: wording::offer(offer),
        parameters: Shape::of_arguments(offer.schema.as_ref()),
        meaning,
    }
}

/// Adds one call to a decision. One that names no function stays a call, so that the model hears of its mistake.
pub(super) fn read(
    functions: &[Function<'_>],
    request: &ModelRequest,
    call: Call,
    decision: &mut Decision,
) {
    let Some(function) = functions.iter().find(|function| function.name == call.name) else {
        return decision.calls.push(call);
    };
    let args = call.args.map(|args| function.parameters.restore_arguments(args));
    match (function.meaning, args) {
        (Meaning::Tool(name), args) => {
            decision.calls.push(Call { name: name.clone(), args, ..call })
        }
        (Meaning::Exit(name), args) => {
            decision.exits.push(Call { name: name.clone(), args, ..call })
        }
        (Meaning::Remember, Ok(Value::Object(values))) => form::read_variables(values, decision),
        (Meaning::Handoff, Ok(args)) => {
            form::read_routes(request, [&args["to"], &args["or"]], decision)
        }
        (Meaning::Remember | Meaning::Handoff, args) => decision.calls.push(Call { args, ..call }),
    }
}
