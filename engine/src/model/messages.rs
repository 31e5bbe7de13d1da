//! From a history to messages in an order that every chat template accepts.

use std::{borrow::Cow, sync::LazyLock};

use regex::Regex;
use serde_json::Value;

use super::{
    Entry, Exchange, ModelRequest, Opaque, Purpose, form, names, prompt::Mode, repair,
    window::Window, wording,
};
use crate::{Name, Role, Text};

/// One message after the system message.
#[derive(Clone, Debug, PartialEq)]
pub enum PromptMessage<'a> {
    /// What the customer wrote, and the engine's notes.
    User(Cow<'a, str>),
    /// What the business wrote or did.
    Assistant {
        /// Its text. It is empty only beside calls.
        text: Cow<'a, str>,
        /// Its tool calls. A [`PromptMessage::Tool`] for each comes next.
        calls: Vec<PastCall<'a>>,
        /// What a server wants echoed with the calls. Send it only to its origin.
        opaque: Option<&'a Opaque>,
    },
    /// The result of a call.
    Tool {
        /// The call's id.
        id: Text,
        /// The result.
        text: Cow<'a, str>,
    },
}

/// A tool call in the history.
#[derive(Clone, Debug, PartialEq)]
pub struct PastCall<'a> {
    /// Well formed, and unique within the prompt.
    pub id: Text,
    /// Well formed.
    pub name: Name,
    /// An object.
    pub args: &'a Value,
}

pub(super) fn lower(request: &ModelRequest, mode: Mode, window: Window) -> Vec<PromptMessage<'_>> {
    if (request.purpose, mode) == (Purpose::Repair, Mode::Json) {
        return repair::messages(request, window);
    }
    let history = &request.history[window.start..];
    let mut out =
        Messages { list: Vec::with_capacity(history.len() + 2), ids: Default::default(), window };
    if let Some(summary) = &request.summary {
        out.note(&wording::summary(&window.clip(summary)));
    }
    for (place, entry) in history.iter().enumerate() {
        match entry {
            Entry::Said(_, text) | Entry::Start(text) if text.trim().is_empty() => {}
            Entry::Said(Role::Customer, text) | Entry::Start(text) => {
                out.user(defused(window.clip(text)))
            }
            Entry::Said(Role::Assistant, text)
                if mode == Mode::Json && !request.tools.is_empty() =>
            {
                out.assistant(form::past_reply(request, &window.clip(text)).into());
            }
            Entry::Said(Role::Assistant, text) => out.assistant(window.clip(text)),
            Entry::Said(Role::Operator, text) => out.note(&wording::operator(&window.clip(text))),
            Entry::Note(note) => out.note(&window.clip(&note.text)),
            Entry::Tools(exchange) if mode == Mode::Tools => out.calls(exchange),
            // Some servers refuse tool messages in a request that offers no tools.
            Entry::Tools(exchange) if request.tools.is_empty() => out.results(exchange),
            Entry::Tools(exchange) => out.actions(exchange, place + 1 == history.len()),
        }
    }
    let unprompted = matches!(out.list.last(), None | Some(PromptMessage::Assistant { .. }));
    // What changes from call to call comes last, so that a server's cache serves all that is before it.
    if let Some(page) = &request.page {
        out.note(&wording::page(&window.clip(page)));
    }
    if let Some(closing) = wording::closing(request, unprompted) {
        out.note(&closing);
    }
    out.list
}

struct Messages<'a> {
    list: Vec<PromptMessage<'a>>,
    ids: foldhash::HashSet<Text>,
    window: Window,
}

impl<'a> Messages<'a> {
    fn user(&mut self, text: Cow<'a, str>) {
        match self.list.last_mut() {
            Some(PromptMessage::User(last)) => append(last, &text),
            _ => self.list.push(PromptMessage::User(text)),
        }
    }

    fn note(&mut self, text: &str) {
        let note = format!("<note>{}</note>", defused(text.into()));
        match self.list.last_mut() {
            // Mistral's templates refuse a user message straight after a tool's.
            Some(PromptMessage::Tool { text, .. }) => append(text, &note),
            _ => self.user(note.into()),
        }
    }

    fn assistant(&mut self, text: Cow<'a, str>) {
        if self.list.is_empty() {
            self.note(wording::BEGINNING);
        }
        match self.list.last_mut() {
            Some(PromptMessage::Assistant { text: last, .. }) => append(last, &text),
            _ => self.list.push(PromptMessage::Assistant { text, calls: Vec::new(), opaque: None }),
        }
    }

    fn calls(&mut self, exchange: &'a Exchange) {
        self.assistant("".into());
        let mut results = Vec::with_capacity(exchange.calls.len());
        if let Some(PromptMessage::Assistant { calls, opaque, .. }) = self.list.last_mut() {
            *opaque = exchange.opaque.as_ref();
            for call in &exchange.calls {
                let id = names::call_id(&call.id, |id| self.ids.contains(id));
                self.ids.insert(id.clone());
                let text = defused(self.window.clip(&call.result));
                results.push(PromptMessage::Tool { id: id.clone(), text });
                calls.push(PastCall {
                    id,
                    name: names::function_name(&call.name),
                    args: &call.args,
                });
            }
        }
        self.list.append(&mut results);
    }

    fn results(&mut self, exchange: &Exchange) {
        for call in &exchange.calls {
            self.note(&wording::lone_result(call, &self.window.clip(&call.result)));
        }
    }

    fn actions(&mut self, exchange: &Exchange, is_newest: bool) {
        for (place, call) in exchange.calls.iter().enumerate() {
            let is_newest = is_newest && place + 1 == exchange.calls.len();
            self.assistant(form::past_call(call).into());
            self.note(&wording::result(&self.window.clip(&call.result), is_newest));
        }
    }
}

fn append(text: &mut Cow<'_, str>, more: &str) {
    if !more.is_empty() {
        text.to_mut().extend(["\n\n", more]);
    }
}

/// Only the engine writes notes: nobody else's text may open or close one.
fn defused(text: Cow<'_, str>) -> Cow<'_, str> {
    static TAG: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?i)<(\s*/?\s*note)").expect("a valid pattern"));
    if text.contains('<') { TAG.replace_all(&text, "&lt;$1").into_owned().into() } else { text }
}
