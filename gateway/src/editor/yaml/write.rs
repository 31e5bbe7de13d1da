//! New values as YAML, in the manner of what they replace.

use serde_json::Value;

use super::{Step, syntax::Form};

/// Folded texts are wrapped near this column.
const WIDTH: usize = 100;
/// A list of texts stays on one line up to this length.
const SHORT_LIST: usize = 60;

/// A value on one line.
pub fn inline(value: &Value, like: Form, in_brackets: bool) -> String {
    let nested = |value| inline(value, Form::Plain, true);
    match value {
        Value::String(text) => scalar(text, like, in_brackets),
        Value::Array(items) => {
            format!("[{}]", items.iter().map(nested).collect::<Vec<_>>().join(", "))
        }
        Value::Object(entries) => {
            let entries = entries.iter().map(|(key, value)| {
                format!("{}: {}", scalar(key, Form::Plain, true), nested(value))
            });
            format!("{{{}}}", entries.collect::<Vec<_>>().join(", "))
        }
        other => other.to_string(),
    }
}

pub fn scalar(text: &str, like: Form, in_brackets: bool) -> String {
    match like {
        Form::SingleQuoted if !text.contains(needs_escape) => {
            format!("'{}'", text.replace('\'', "''"))
        }
        Form::SingleQuoted | Form::DoubleQuoted => quoted(text),
        _ if can_be_plain(text, in_brackets) => text.into(),
        _ => quoted(text),
    }
}

/// Writes values by indentation. Lines end in `\n`.
#[derive(Clone, Copy)]
pub struct Writer {
    /// Whether a text may be a `|` or `>` block.
    pub text_blocks: bool,
}

impl Writer {
    /// An entry or an item whose key or dash stands in `column`.
    pub fn child(self, step: &Step, value: &Value, column: usize) -> String {
        let head = match step {
            Step::Key(key) => scalar(key, Form::Plain, false) + ":",
            Step::Index(_) => "-".into(),
        };
        head + &self.value(step, value, Form::Plain, column)
    }

    /// All that follows the colon or the dash.
    pub fn value(self, step: &Step, value: &Value, like: Form, column: usize) -> String {
        let indent = format!("\n{}", " ".repeat(column + 2));
        let one_line = inline(value, like, false);
        let children: Vec<(Step, &Value)> = match value {
            _ if like == Form::Flow => Vec::new(),
            Value::Object(entries) => {
                entries.iter().map(|(key, value)| (key.as_str().into(), value)).collect()
            }
            Value::Array(items)
                if one_line.len() > SHORT_LIST || !items.iter().all(Value::is_string) =>
            {
                (0..).map(Step::Index).zip(items).collect()
            }
            Value::String(text) if self.text_blocks => {
                return text_block(text, like, &indent).unwrap_or(format!(" {one_line}"));
            }
            _ => Vec::new(),
        };
        let lines: Vec<_> =
            children.iter().map(|(step, value)| self.child(step, value, column + 2)).collect();
        match step {
            _ if lines.is_empty() => format!(" {one_line}"),
            Step::Key(_) => format!("{indent}{}", lines.join(&indent)),
            Step::Index(_) => format!(" {}", lines.join(&indent)),
        }
    }
}

fn text_block(text: &str, like: Form, indent: &str) -> Option<String> {
    let (body, chomp) = text.strip_suffix('\n').map_or((text, "-"), |body| (body, ""));
    let is_tidy = |line: &str| line == line.trim_end() && !line.contains(needs_escape);
    if body.is_empty() || body != body.trim() || !body.split('\n').all(is_tidy) {
        return None;
    }
    let (mark, lines) = match like {
        Form::Folded if !body.contains('\n') && !body.contains("  ") => {
            ('>', wrap(body, WIDTH.saturating_sub(indent.len())))
        }
        Form::SingleQuoted | Form::DoubleQuoted => return None,
        _ if like == Form::Literal || text.contains('\n') => ('|', body.split('\n').collect()),
        _ => return None,
    };
    let line = |line: &str| if line.is_empty() { "\n".into() } else { format!("{indent}{line}") };
    Some(format!(" {mark}{chomp}{}", lines.into_iter().map(line).collect::<String>()))
}

fn wrap(text: &str, width: usize) -> Vec<&str> {
    let (mut lines, mut start) = (Vec::new(), 0);
    for (space, _) in text.match_indices(' ') {
        if space - start >= width {
            lines.push(&text[start..space]);
            start = space + 1;
        }
    }
    lines.push(&text[start..]);
    lines
}

fn needs_escape(letter: char) -> bool {
    letter.is_control()
        || matches!(letter, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// JSON's quoting is YAML's too, but YAML allows fewer characters as they are.
fn quoted(text: &str) -> String {
    let escape = |letter: char| match needs_escape(letter) {
        true => format!("\\u{:04x}", letter as u32),
        false => letter.to_string(),
    };
    Value::from(text).to_string().chars().map(escape).collect()
}

/// Whether every YAML reader, of version 1.1 too, takes it unquoted for this text.
fn can_be_plain(text: &str, in_brackets: bool) -> bool {
    const WORDS: [&str; 9] = ["true", "false", "null", "yes", "no", "on", "off", "y", "n"];
    let unit = text.trim_start_matches(|letter: char| letter.is_ascii_digit());
    (text.starts_with(char::is_alphabetic) || matches!(unit, "ms" | "s" | "m" | "h" | "d"))
        && !WORDS.iter().any(|word| word.eq_ignore_ascii_case(text))
        && !text.ends_with([' ', ':'])
        && !text.contains(needs_escape)
        && !text.contains(": ")
        && !text.contains(" #")
        && !(in_brackets && text.contains([',', '[', ']', '{', '}', ':', '?']))
}
