//! The stretches of text that each kind of change rewrites.

use std::ops::Range;

use serde_json::Value;

use super::{
    Step,
    lines::{begins_line, column, follows_blank_line, line_above, line_end, with_comments},
    syntax::{Child, Form, Node},
    write::{Writer, inline, scalar},
};

/// Stretches of a text, in order, each with what takes its place.
pub type Splices = Vec<(Range<usize>, String)>;

pub struct Splicer<'a> {
    pub text: &'a str,
    pub writer: Writer,
}

impl Splicer<'_> {
    /// Gives a child another value. The comment on its first line stays.
    pub fn replace(&self, parent: &Node, child: &Child, value: &Value) -> Splices {
        let (text, Node { span, form, .. }) = (self.text, &child.value);
        // These have no other way to be written, so they set no style for what fills them.
        let is_empty = matches!(&text[span.clone()], "{}" | "[]" | "\"\"");
        let like = if is_empty { Form::Plain } else { *form };
        if parent.form == Form::Flow {
            let space = if span.is_empty() { " " } else { "" };
            return vec![(span.clone(), format!("{space}{}", inline(value, like, true)))];
        }

        let written = self.writer.value(&child.step, value, like, column(text, child.head.start));
        let (first, rest) = written.split_at(written.find('\n').unwrap_or(written.len()));
        let is_indented = matches!(form, Form::Block | Form::Literal | Form::Folded);
        if !is_indented && !span.is_empty() && rest.is_empty() {
            return vec![(span.clone(), first.trim_start().into())];
        }
        let (opening, end) = (child.lead..line_end(text, child.lead), line_end(text, span.end));
        let comment = if matches!(form, Form::Literal | Form::Folded) || span.start > opening.end {
            let opening = &text[opening];
            opening.find('#').map_or("", |mark| &opening[opening[..mark].trim_end().len()..])
        } else {
            &text[span.end..end]
        };
        vec![(child.lead..end, format!("{first}{comment}{rest}"))]
    }

    /// Adds a child after `last`, which is the last of its parent.
    pub fn append(&self, parent: &Node, last: &Child, step: &Step, value: &Value) -> Splices {
        let (text, Range { start, end }) = (self.text, last.span());
        if parent.form == Form::Flow {
            let key = match step {
                Step::Key(key) => scalar(key, Form::Plain, true) + ": ",
                Step::Index(_) => String::new(),
            };
            return vec![(end..end, format!(", {key}{}", inline(value, Form::Plain, true)))];
        }
        let (column, end) = (column(text, start), line_end(text, end));
        let is_spaced = match column {
            0 => value.is_object(),
            _ => parent.children.len() > 1 && follows_blank_line(text, with_comments(text, start)),
        };
        let gap = if is_spaced { "\n\n" } else { "\n" };
        let child = self.writer.child(step, value, column);
        vec![(end..end, format!("{gap}{}{child}", " ".repeat(column)))]
    }

    /// Adds a key to a file that has none.
    pub fn begin(&self, step: &Step, value: &Value) -> Splices {
        let end = self.text.len();
        let gap = if self.text.is_empty() || self.text.ends_with(['\r', '\n']) { "" } else { "\n" };
        vec![(end..end, format!("{gap}{}\n", self.writer.child(step, value, 0)))]
    }

    pub fn rename(&self, parent: &Node, child: &Child, key: &str) -> Splices {
        let like = match self.text[child.head.clone()].chars().next() {
            Some('\'') => Form::SingleQuoted,
            Some('"') => Form::DoubleQuoted,
            _ => Form::Plain,
        };
        vec![(child.head.clone(), scalar(key, like, parent.form == Form::Flow))]
    }

    /// Exchanges two neighbouring items of a list, each with its comments.
    pub fn swap(&self, parent: &Node, first: &Child, second: &Child) -> Splices {
        let text = self.text;
        let whole = |child: &Child| match parent.form {
            Form::Flow => child.span(),
            _ => with_comments(text, child.head.start)..line_end(text, child.value.span.end),
        };
        let moved = |child| text[whole(child)].replace("\r\n", "\n");
        vec![(whole(first), moved(second)), (whole(second), moved(first))]
    }

    /// Takes a child out. `holder` is the child whose value its parent is.
    pub fn remove(&self, holder: Option<&Child>, parent: &Node, child: &Child) -> Splices {
        let (text, Range { start, end }) = (self.text, child.span());
        let next = parent.children.iter().find(|other| other.head.start > start);
        let previous = parent.children.iter().rfind(|other| other.head.start < start);
        let is_bare = |gap: Range<usize>| !text[gap].contains('#');
        let up_to_next = next.map(|next| next.head.start).filter(|next| is_bare(end..*next));
        let cut = |range| (range, String::new());

        if parent.form == Form::Flow {
            let from_previous = previous.map(|previous| previous.value.span.end);
            let rest = text[end..].trim_start().strip_prefix(',').unwrap_or(&text[end..]);
            return vec![cut(match (up_to_next, from_previous) {
                (Some(next), _) => start..next,
                (_, Some(previous)) if is_bare(previous..start) => previous..end,
                _ => start..text.len() - rest.len(),
            })];
        }
        let empty = if matches!(child.step, Step::Key(_)) { "{}" } else { "[]" };
        if !begins_line(text, start) {
            // It shares its line with the dash of the item that holds it.
            return vec![match (next, up_to_next) {
                (None, _) => (start..end, empty.into()),
                (_, Some(next)) => cut(start..next),
                _ => cut(text[..start].trim_end().len()..line_end(text, end)),
            }];
        }
        let lines = cut(self.lines(start..line_end(text, end)));
        match holder.filter(|_| parent.children.len() == 1) {
            Some(holder) => vec![(holder.lead..holder.lead, format!(" {empty}")), lines],
            None => vec![lines],
        }
    }

    /// These lines with one line break, and with the blank line above them if another would follow it.
    fn lines(&self, Range { start, end }: Range<usize>) -> Range<usize> {
        let text = self.text;
        let rest = &text[end..];
        let below = rest.strip_prefix("\r\n").or(rest.strip_prefix(['\r', '\n'])).unwrap_or(rest);
        let Some(above) = line_above(text, start) else { return 0..text.len() - below.len() };
        let is_doubled = above.is_empty() && line_end(below, 0) == 0;
        line_above(text, above.start).filter(|_| is_doubled).unwrap_or(above).end..end
    }
}
