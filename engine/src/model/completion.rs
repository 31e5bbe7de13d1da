//! What a model wrote, and how it becomes a [`Decision`].

use serde_json::Value;

use super::{
    Call, Decision, Opaque, Prompt, Purpose, Usage, form, functions,
    prompt::Mode,
    prose::{self, Sieve},
};
use crate::{Name, Object, Text};

/// A model's whole answer to a [`Prompt`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Completion {
    /// Its text.
    pub text: String,
    /// Its tool calls. They count whatever reason the server gives for a regular end.
    pub calls: Vec<RawCall>,
    /// How it ended.
    pub finish: Finish,
    /// What the server wants echoed with the calls.
    pub opaque: Option<Opaque>,
    /// What it cost.
    pub usage: Usage,
}

/// A tool call as a server sends it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RawCall {
    /// Its id, which may be empty.
    pub id: Text,
    /// The function's name.
    pub name: Name,
    /// The arguments, which should be JSON.
    pub arguments: String,
}

/// How a completion ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Finish {
    /// The model had finished.
    #[default]
    Complete,
    /// It reached a limit of tokens.
    Length,
    /// The model or a content filter declined.
    Refused,
}

/// Why nothing of a completion may be acted on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unusable {
    /// It may hold half-written arguments, or half a sentence.
    #[error(
        "the answer was cut off at a token limit; raise `max_tokens` or the server's context size"
    )]
    CutOff,
    /// The model or a content filter declined.
    #[error("the model or its content filter declined to answer")]
    Refused,
    /// It is neither words for a customer nor a decision. Asking again may help.
    #[error("the answer was malformed JSON, or a tool call written as text")]
    Garbled,
}

impl Prompt<'_> {
    /// Reads the answer to this prompt.
    pub fn read(&self, completion: Completion) -> Result<Decision, Unusable> {
        match completion.finish {
            Finish::Complete => {}
            Finish::Length => return Err(Unusable::CutOff),
            Finish::Refused => return Err(Unusable::Refused),
        }
        let text = prose::after_thinking(&completion.text);
        let mut calls: Vec<Call> = completion.calls.into_iter().map(parse).collect();
        let form = || form::read(self.request, first_object(text)?);
        let mut decision = match (self.mode == Mode::Json).then(form).flatten() {
            Some(decision) => decision,
            None => Decision { say: text.to_owned(), ..Decision::default() },
        };

        let (words, machine) = Sieve::new(self).split(&decision.say);
        let acts = !(calls.is_empty() && decision.calls.is_empty() && decision.exits.is_empty());
        if !machine.is_empty() && !acts {
            // After words, it may be an illustration and no call: only a text that is nothing else is taken as one.
            let written = words.trim().is_empty().then(|| self.written_call(machine)).flatten();
            calls.push(written.ok_or(Unusable::Garbled)?);
        }
        let speaks = matches!(self.request.purpose, Purpose::Agent | Purpose::Summary);
        decision.say = if speaks { words.trim().to_owned() } else { String::new() };

        for call in calls {
            functions::read(&self.functions, self.request, call, &mut decision);
        }
        Ok(Decision { opaque: completion.opaque, usage: completion.usage, ..decision })
    }

    /// The call of an offered function that a weak model wrote as `{"name": …, "arguments": …}`.
    fn written_call(&self, text: &str) -> Option<Call> {
        let mut object = first_object(text)?;
        let args = object.remove("arguments").filter(Value::is_object)?;
        let name = object.get("name")?.as_str()?;
        self.functions.iter().any(|function| function.name == name).then(|| Call::new(name, args))
    }
}

fn parse(call: RawCall) -> Call {
    let args = match call.arguments.trim() {
        "" | "null" => Ok(Object::new()),
        // Serde's own message could quote the customer.
        text => {
            serde_json::from_str(text).map_err(|_| "the arguments are not a JSON object".to_owned())
        }
    };
    Call { id: call.id, name: call.name, args: args.map(Value::Object) }
}

/// The first JSON object of a text, whatever fence or tag is around it.
fn first_object(text: &str) -> Option<Object> {
    serde_json::Deserializer::from_str(&text[text.find('{')?..]).into_iter().next()?.ok()
}
