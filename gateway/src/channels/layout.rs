//! Fits a message to what a channel can show.

use turnwise_engine::Button;
use unicode_segmentation::UnicodeSegmentation;

/// How a channel shows one message.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    /// The longest text of one part.
    pub text: usize,
    /// The longest text of the part that carries buttons. With `None` they become a numbered list.
    pub text_with_buttons: Option<usize>,
    /// What a text counts for. Services leave "character" undefined, and [`utf16_len`] is never too low.
    pub measure: fn(&str) -> usize,
}

/// A text's length in UTF-16 code units.
pub fn utf16_len(text: &str) -> usize {
    text.encode_utf16().count()
}

/// The text, with the buttons as a numbered list under it.
pub fn numbered(text: &str, buttons: &[Button]) -> String {
    let list = String::from_iter(Button::listed(buttons).map(|line| format!("\n{line}")));
    if list.is_empty() { text.to_owned() } else { format!("{text}\n{list}") }
}

impl Layout {
    /// The texts to send, in order. Buttons of the channel's own go under the last.
    pub fn parts(&self, text: &str, buttons: &[Button]) -> Vec<String> {
        let (text, last_limit) = match self.text_with_buttons {
            Some(limit) if !buttons.is_empty() => (text.to_owned(), limit),
            _ => (numbered(text, buttons), self.text),
        };
        let mut pieces = self.split(&text, self.text);
        if let Some(last) = pieces.pop() {
            pieces.extend(self.split(last, last_limit));
        }
        pieces.into_iter().map(str::to_owned).collect()
    }

    fn split<'a>(&self, text: &'a str, limit: usize) -> Vec<&'a str> {
        let mut pieces = Vec::new();
        let mut rest = text.trim();
        while !rest.is_empty() {
            let (piece, after) = rest.split_at(self.cut(rest, limit));
            pieces.push(piece.trim_end());
            rest = after.trim_start();
        }
        pieces
    }

    /// Where the first piece ends: at the largest natural break in its second half, or else between two characters as
    /// a reader sees them.
    fn cut(&self, text: &str, limit: usize) -> usize {
        let mut used = 0;
        let overflow = text.char_indices().find(|&(at, character)| {
            used += (self.measure)(&text[at..at + character.len_utf8()]);
            used > limit && at > 0
        });
        let Some((end, next)) = overflow else { return text.len() };
        let window = &text[..end + next.len_utf8()];
        let natural = ["\n\n", "\n", ". ", "。", " "].into_iter().find_map(|mark| {
            let at = window.rfind(mark)? + mark.trim_end().len();
            (end / 2 < at && at <= end).then_some(at)
        });
        let last_character = window.grapheme_indices(true).next_back().map(|(at, _)| at);
        natural.or(last_character.filter(|&at| at > 0)).unwrap_or(end)
    }
}
