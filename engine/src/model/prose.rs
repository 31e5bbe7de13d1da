//! Tells words for a customer from what a model meant for the machine: tool calls and JSON written as text.

use super::Prompt;

/// How the chat templates of open models mark calls, results and turns, and how we mark notes.
const MARKERS: [&str; 10] = [
    "<tool_",
    "</tool_",
    "<tools>",
    "<function",
    "<invoke",
    "<note>",
    "<think>",
    "<|",
    "<｜",
    "[TOOL_CALLS]",
];
/// Keys that give away a call or a decision in the middle of a text. Other JSON may be part of an honest answer.
const KEYS: [&str; 7] =
    ["arguments", "parameters", "tool_calls", "exit", "reply", "action", "route"];

#[derive(Clone, Copy, PartialEq)]
enum Verdict {
    Prose,
    /// What is still to come decides.
    Open,
    Machine,
}

pub(super) struct Sieve<'a> {
    names: Vec<&'a str>,
}

impl<'a> Sieve<'a> {
    pub fn new(prompt: &'a Prompt<'_>) -> Sieve<'a> {
        let offers =
            prompt.request.tools.iter().chain(&prompt.request.exits).map(|offer| &offer.name);
        let names = offers.chain(prompt.functions.iter().map(|function| &function.name));
        Sieve { names: names.map(|name| name.as_str()).collect() }
    }

    /// Parts a whole text where its prose ends.
    pub fn split<'t>(&self, text: &'t str) -> (&'t str, &'t str) {
        text.split_at(self.find(text, 0, |verdict| verdict == Verdict::Machine))
    }

    /// How far a text that is still growing is certain to be prose, given that it is up to `from`.
    pub fn certain(&self, text: &str, from: usize) -> usize {
        self.find(text, from, |verdict| verdict != Verdict::Prose)
    }

    fn find(&self, text: &str, from: usize, stops: impl Fn(Verdict) -> bool) -> usize {
        let mut places = text[from..].char_indices().map(|(at, _)| from + at);
        places.find(|&at| stops(self.judge(&text[..at], &text[at..]))).unwrap_or(text.len())
    }

    fn judge(&self, before: &str, rest: &str) -> Verdict {
        let names = self.names.iter();
        match rest.as_bytes()[0] {
            b'<' => {
                let tags = names.map(|name| begins(&rest[1..], name, &['>', '{']));
                strongest(MARKERS.iter().map(|marker| begins(rest, marker, &[])).chain(tags))
            }
            b'[' => {
                let markers = MARKERS.iter().map(|marker| begins(rest, marker, &[]));
                let calls = names.map(|name| begins(&rest[1..], name, &['(']));
                strongest(markers.chain(calls).chain([self.json(before, &rest[1..])]))
            }
            b'{' => self.json(before, rest),
            b'`' => match rest.strip_prefix("```") {
                Some(fenced) => {
                    let code = fenced.trim_start_matches(|c: char| c.is_ascii_alphabetic());
                    self.json(before, code.trim_start().trim_start_matches('['))
                }
                None => begins(rest, "```", &[]),
            },
            _ if before.ends_with(|c: char| c.is_alphanumeric() || c == '_') => Verdict::Prose,
            // "ticket(s)" is prose, even beside a tool of that name.
            _ => strongest(names.map(|name| match rest.strip_prefix(name) {
                Some(after) if after.starts_with("(s)") => Verdict::Prose,
                Some("(" | "(s") => Verdict::Open,
                _ => begins(rest, name, &['(', '{']),
            })),
        }
    }

    fn json(&self, before: &str, rest: &str) -> Verdict {
        let rest = rest.trim_start();
        let Some(inside) = rest.strip_prefix('{').map(str::trim_start) else {
            return if rest.is_empty() { Verdict::Open } else { Verdict::Prose };
        };
        let quoted = |word: &&str| inside.split(['"', '\'']).any(|part| part == *word);
        if before.trim_start().is_empty() {
            Verdict::Machine
        } else if !inside.is_empty() && !inside.starts_with(['"', '\'']) {
            Verdict::Prose
        } else if KEYS.iter().any(quoted) || self.names.iter().any(quoted) {
            Verdict::Machine
        } else {
            Verdict::Open
        }
    }
}

/// Whether `text` begins with `marker`, followed by one of `then` if there are any.
fn begins(text: &str, marker: &str, then: &[char]) -> Verdict {
    match text.strip_prefix(marker) {
        Some(after) if then.is_empty() || after.starts_with(then) => Verdict::Machine,
        _ if marker.starts_with(text) => Verdict::Open,
        _ => Verdict::Prose,
    }
}

fn strongest(verdicts: impl Iterator<Item = Verdict>) -> Verdict {
    verdicts.max_by_key(|verdict| *verdict as u8).unwrap_or(Verdict::Prose)
}

/// The text after the reasoning that some servers leave at its start. It is empty until the reasoning ends.
pub(super) fn after_thinking(text: &str) -> &str {
    match text.trim_start().strip_prefix("<think>") {
        Some(thinking) => thinking.split_once("</think>").map_or("", |(_, answer)| answer),
        None => text,
    }
    .trim_start()
}
