//! Where each value of a YAML text is written.
//!
//! The parser gives the structure and the ends of scalars. The punctuation between them is found here.

use std::ops::Range;

use serde_saphyr::granit_parser::{Event, Parser, ScalarStyle, StrInput, StructureStyle};
use turnwise_engine::load::MAX_NESTING;

use super::{Step, lines::line_end};

pub struct Node {
    pub span: Range<usize>,
    pub form: Form,
    pub children: Vec<Child>,
}

/// How a value is written.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    /// An unquoted scalar, an alias, or something else that is only ever replaced whole.
    Plain,
    SingleQuoted,
    DoubleQuoted,
    Literal,
    Folded,
    /// A map or a list by indentation.
    Block,
    /// A map or a list in brackets.
    Flow,
}

/// An entry of a map, or an item of a list.
pub struct Child {
    pub step: Step,
    /// Its key or its dash.
    pub head: Range<usize>,
    /// Just after its colon or its dash.
    pub lead: usize,
    pub value: Node,
}

impl Child {
    pub fn span(&self) -> Range<usize> {
        self.head.start..self.value.span.end
    }
}

impl Node {
    /// Follows `path` as far as it is written out here. Gives each child on the way, with its parent.
    pub fn trail(&self, path: &[Step]) -> Vec<(&Node, &Child)> {
        let mut node = self;
        let follow = |step: &Step| {
            let child = node.children.iter().find(|child| child.step == *step)?;
            Some((std::mem::replace(&mut node, &child.value), child))
        };
        path.iter().map_while(follow).collect()
    }
}

/// The documents of a text, up to the first that does not parse.
pub fn documents(text: &str) -> Vec<Node> {
    let mut reader = Reader { text, events: Parser::new_from_str(text), cursor: 0 };
    std::iter::from_fn(|| {
        let event = reader.event()?;
        reader.node(event, 0)
    })
    .collect()
}

struct Reader<'a> {
    text: &'a str,
    events: Parser<'a, StrInput<'a>>,
    /// The end of all that has been read.
    cursor: usize,
}

impl<'a> Reader<'a> {
    /// The next event that begins or ends a value, and where it ends.
    fn event(&mut self) -> Option<(Event<'a>, usize)> {
        loop {
            let (event, span) = self.events.next()?.ok()?;
            let span = span.byte_range().unwrap_or_default();
            match event {
                Event::DocumentStart { explicit: true, .. } => self.cursor = span.end,
                Event::Scalar { .. }
                | Event::Alias { .. }
                | Event::MappingStart { .. }
                | Event::MappingEnd { .. }
                | Event::SequenceStart { .. }
                | Event::SequenceEnd { .. } => return Some((event, span.end)),
                _ => {}
            }
        }
    }

    /// Where the next token begins, past space, commas, comments, anchors and tags.
    fn token(&self) -> usize {
        let mut at = self.cursor;
        loop {
            let rest = self.text[at..].trim_start_matches([' ', '\t', '\r', '\n', ',']);
            at = self.text.len() - rest.len();
            match rest.chars().next() {
                Some('#') => at = line_end(self.text, at),
                Some('&' | '!') => at += rest.find([' ', '\t', '\r', '\n']).unwrap_or(rest.len()),
                _ => return at,
            }
        }
    }

    /// Steps over the next token if it is one of these marks.
    fn take(&mut self, marks: &[char]) -> bool {
        let at = self.token();
        let is_there = self.text[at..].starts_with(marks);
        if is_there {
            self.cursor = at + 1;
        }
        is_there
    }

    fn node(&mut self, (event, end): (Event<'a>, usize), depth: usize) -> Option<Node> {
        let form = match event {
            Event::MappingStart { style, .. } => return self.collection(true, style, depth),
            Event::SequenceStart { style, .. } => return self.collection(false, style, depth),
            Event::Scalar { style, .. } => match style {
                ScalarStyle::Plain { implicit: true, .. } => {
                    let span = self.cursor..self.cursor;
                    return Some(Node { span, form: Form::Plain, children: Vec::new() });
                }
                ScalarStyle::SingleQuoted { .. } => Form::SingleQuoted,
                ScalarStyle::DoubleQuoted { .. } => Form::DoubleQuoted,
                ScalarStyle::Literal { .. } => Form::Literal,
                ScalarStyle::Folded { .. } => Form::Folded,
                _ => Form::Plain,
            },
            _ => Form::Plain,
        };
        let start = self.token();
        let written = self.text.get(start..end)?.trim_end_matches([' ', '\t', '\r', '\n']);
        self.cursor = start + written.len();
        Some(Node { span: start..self.cursor, form, children: Vec::new() })
    }

    fn collection(&mut self, is_map: bool, style: StructureStyle, depth: usize) -> Option<Node> {
        if depth > MAX_NESTING {
            return None;
        }
        let start = self.token();
        let form = match style {
            StructureStyle::Block => Form::Block,
            StructureStyle::Flow if self.take(if is_map { &['{'] } else { &['['] }) => Form::Flow,
            // The pair in `[key: value]`.
            _ => Form::Plain,
        };
        let mut children = Vec::new();
        loop {
            let mut event = self.event()?;
            let at = self.token();
            let (step, head) = match &event.0 {
                Event::MappingEnd { .. } | Event::SequenceEnd { .. } => break,
                Event::Scalar { value, .. } if is_map => {
                    let step = Step::Key(value.to_string());
                    let key = self.node(event, depth)?;
                    self.take(&[':']);
                    event = self.event()?;
                    (step, key.span)
                }
                _ if is_map => return None,
                _ => {
                    self.cursor = at;
                    if form == Form::Block {
                        self.take(&['-']);
                    }
                    (Step::Index(children.len()), at..self.cursor)
                }
            };
            let lead = self.cursor;
            children.push(Child { step, head, lead, value: self.node(event, depth + 1)? });
        }
        match form {
            Form::Flow => _ = self.take(&['}', ']']),
            Form::Plain => children.clear(),
            _ => {}
        }
        Some(Node { span: start..self.cursor, form, children })
    }
}
