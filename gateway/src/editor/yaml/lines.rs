//! The lines around a position in a text.

/// The line break that new lines get. YAML has three.
pub fn line_break(text: &str) -> &'static str {
    ["\r\n", "\n", "\r"].into_iter().find(|kind| text.contains(kind)).unwrap_or("\n")
}

/// The last byte of each line break.
pub fn line_ends(text: &str) -> impl Iterator<Item = usize> {
    let breaks = text.match_indices(['\r', '\n']).map(|(at, _)| at);
    breaks.filter(|at| !text[*at..].starts_with("\r\n"))
}

pub fn line_start(text: &str, at: usize) -> usize {
    text[..at].rfind(['\r', '\n']).map_or(0, |end| end + 1)
}

/// Where the line's break begins.
pub fn line_end(text: &str, at: usize) -> usize {
    text[at..].find(['\r', '\n']).map_or(text.len(), |length| at + length)
}

pub fn column(text: &str, at: usize) -> usize {
    at - line_start(text, at)
}

pub fn begins_line(text: &str, at: usize) -> bool {
    text[line_start(text, at)..at].trim().is_empty()
}

/// The line before this one, without its break.
pub fn line_above(text: &str, at: usize) -> Option<std::ops::Range<usize>> {
    let before = &text[..line_start(text, at)];
    let end = before.strip_suffix("\r\n").or(before.strip_suffix(['\r', '\n']))?.len();
    Some(line_start(text, end)..end)
}

/// Where what stands at `at` begins, with the comment lines directly above it that are indented as it is.
pub fn with_comments(text: &str, mut at: usize) -> usize {
    let opening = format!("{}#", &text[line_start(text, at)..at]);
    while let Some(line) =
        line_above(text, at).filter(|line| text[line.clone()].starts_with(&opening))
    {
        at = line.start + opening.len() - 1;
    }
    at
}

pub fn follows_blank_line(text: &str, at: usize) -> bool {
    line_above(text, at).is_some_and(|line| text[line].trim().is_empty())
}
