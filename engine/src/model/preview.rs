//! The part of an unfinished answer that a customer may already see.

use std::borrow::Cow;

use super::{
    Prompt, Purpose, form,
    prompt::Mode,
    prose::{self, Sieve},
};
use crate::Object;

/// Follows one streamed answer, and passes on only what is certain to be words for the customer.
pub struct Previewer<'a> {
    prompt: &'a Prompt<'a>,
    sieve: Sieve<'a>,
    shown: usize,
}

impl Prompt<'_> {
    /// A previewer for one answer, unless the answer is not for the customer.
    pub fn previewer(&self) -> Option<Previewer<'_>> {
        let speaks = self.request.purpose == Purpose::Agent;
        speaks.then(|| Previewer { prompt: self, sieve: Sieve::new(self), shown: 0 })
    }
}

impl Previewer<'_> {
    /// Takes the answer's whole text so far, and gives the words that are new.
    pub fn advance(&mut self, text: &str) -> Option<String> {
        let text = prose::after_thinking(text);
        let reply = match self.prompt.mode {
            Mode::Json => Cow::Owned(self.reply(text)?),
            Mode::Text | Mode::Tools => Cow::Borrowed(text),
        };
        let reply = reply.trim();
        let from = Some(self.shown).filter(|shown| reply.is_char_boundary(*shown))?;
        let words = reply[from..self.sieve.certain(reply, from)].trim_end();
        self.shown += words.len();
        (!words.is_empty()).then(|| words.to_owned())
    }

    /// The `reply` of an unfinished form, unless the form gives the message away, so that the reply is not sent.
    fn reply(&self, text: &str) -> Option<String> {
        let text = &text[text.find('{')?..];
        let request = self.prompt.request;
        let key = "\"reply\"";
        // The key is the form's own if the form can be closed right after it.
        let closing = if request.tools.is_empty() { ":null}" } else { ":null}}" };
        let (fields, rest) = text.match_indices(key).find_map(|(at, _)| {
            let (head, rest) = text.split_at(at + key.len());
            let ends_action =
                |fields: &Object| request.tools.is_empty() || fields.contains_key("action");
            Some((
                serde_json::from_str(&format!("{head}{closing}")).ok().filter(ends_action)?,
                rest,
            ))
        })?;
        form::read(request, fields).filter(|decision| decision.routes.is_empty())?;
        // A text that breaks off inside an escape does not parse, and waits for the next piece.
        let closed = format!("{}\"", rest.trim_start().strip_prefix(':')?);
        serde_json::Deserializer::from_str(&closed).into_iter().next()?.ok()
    }
}
