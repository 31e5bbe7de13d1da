//! How much of a request a prompt shows. It shrinks when a server says that the prompt is too long.

use std::borrow::Cow;

use super::{Entry, ModelRequest};
use crate::Role;

/// Below this a text says too little to be worth asking with.
const SHORTEST_CLIP: usize = 256;

#[derive(Clone, Copy, Debug)]
pub(super) struct Window {
    /// The first entry of the history that is shown.
    pub start: usize,
    /// The most bytes of any one message, tool result or page.
    clip: usize,
}

impl Window {
    pub const WHOLE: Window = Window { start: 0, clip: usize::MAX };

    /// Halves whichever weighs more: the longest text, or the history before this turn. The turn's own entries stay,
    /// since a model that no longer saw its tool calls would make them again.
    pub fn halved(self, request: &ModelRequest) -> Option<Window> {
        let history = &request.history[self.start..];
        let opens_turn =
            |entry: &Entry| matches!(entry, Entry::Said(Role::Customer, _) | Entry::Start(_));
        let earlier = history.iter().rposition(opens_turn).unwrap_or(0);
        let earlier_bytes: usize =
            history[..earlier].iter().flat_map(|entry| self.sizes(entry)).sum();
        let extras =
            request.page.iter().chain(&request.summary).map(|text| text.len().min(self.clip));
        let longest = history.iter().flat_map(|entry| self.sizes(entry)).chain(extras).max()?;
        if longest > earlier_bytes && longest / 2 >= SHORTEST_CLIP {
            Some(Window { clip: longest / 2, ..self })
        } else {
            (earlier > 0).then(|| Window { start: self.start + earlier.div_ceil(2), ..self })
        }
    }

    pub fn clip(self, text: &str) -> Cow<'_, str> {
        if text.len() <= self.clip {
            return text.into();
        }
        format!("{}[truncated]", &text[..text.floor_char_boundary(self.clip)]).into()
    }

    fn sizes(self, entry: &Entry) -> impl Iterator<Item = usize> {
        let (text, calls) = match entry {
            Entry::Said(_, text) | Entry::Start(text) => (Some(text), &[][..]),
            Entry::Note(note) => (Some(&note.text), &[][..]),
            Entry::Tools(exchange) => (None, &exchange.calls[..]),
        };
        let texts = text.into_iter().chain(calls.iter().map(|call| &call.result));
        texts.map(move |text| text.len().min(self.clip))
    }
}
