//! Compiles the exits of agent nodes and questions.

use std::sync::Arc;

use foldhash::HashSet;
use serde_json::Value;

use super::{Compiler, flow::Site};
use crate::{
    Text,
    check::{
        Path,
        codes::{CONFLICTING_KEYS, INVALID_PATTERN, INVALID_VALUE},
    },
    format,
    model::Offer,
    outline::Wire,
    project::{Exit, ExitKind, MAX_PATTERN_BYTES, Selector},
};

impl<'a> Compiler<'a> {
    /// Of two exits with one name, the first is kept.
    pub(super) fn exits(&mut self, node: &'a format::Node, site: &Site) -> Vec<Exit> {
        let mut exits = Vec::with_capacity(node.exits.len());
        let mut labels = HashSet::default();
        for (index, written) in node.exits.iter().enumerate() {
            let wire = Wire::exit(index, written);
            let path = site.path.join(&wire.path);
            self.check_exit_kind(written, node.ask.is_some(), &path);
            let schema =
                written.schema.as_ref().map(|json| self.object_schema(json, &path.key("schema")));
            let exit = Exit {
                kind: self.exit_kind(written, &path),
                offer: Arc::new(Offer {
                    name: wire.label.clone(),
                    description: written.description.as_deref().unwrap_or_default().trim().into(),
                    schema: schema.as_ref().map(|schema| Value::clone(&schema.json)),
                    examples: written.examples.iter().map(Text::from).collect(),
                }),
                schema,
                edge: self.edge(&wire, site),
            };
            exits.extend(labels.insert(wire.label).then_some(exit));
        }
        exits
    }

    fn check_exit_kind(&mut self, exit: &format::Exit, on_ask: bool, path: &Path) {
        let keys = [
            ("outcome", exit.outcome.is_some()),
            ("tool", exit.tool.is_some()),
            ("response", exit.response),
            ("selectors", exit.selectors.is_some()),
        ];
        let mut kinds = keys.into_iter().filter_map(|(key, present)| present.then_some(key));
        if let (Some(first), Some(second)) = (kinds.next(), kinds.next()) {
            self.findings
                .add(
                    &CONFLICTING_KEYS,
                    path.key(second),
                    format!("this exit has both `{first}` and `{second}`"),
                )
                .help("Write two exits. They may lead to the same node.")
                .on_key();
        } else if on_ask && exit.selectors.is_none() {
            self.findings
                .add(&CONFLICTING_KEYS, path.clone(), "the exits of an `ask` must have `selectors`")
                .help("Add `selectors`, or use an `agent` node, where a model chooses.");
        }
    }

    fn exit_kind(&mut self, exit: &'a format::Exit, path: &Path) -> ExitKind {
        match exit {
            format::Exit { selectors: Some(selectors), .. } => {
                let path = path.key("selectors");
                if selectors.is_empty() {
                    self.findings.add(
                        &INVALID_VALUE,
                        path.clone(),
                        "an empty list of selectors never matches",
                    );
                }
                let selectors = selectors.iter().enumerate();
                ExitKind::Selectors(
                    selectors.filter_map(|(at, one)| self.selector(one, &path.index(at))).collect(),
                )
            }
            format::Exit { tool: Some(tool), .. } => {
                ExitKind::Tool(self.tool_id(tool, path.key("tool")))
            }
            format::Exit { response: true, .. } => ExitKind::Response,
            _ => ExitKind::Outcome,
        }
    }

    fn selector(&mut self, selector: &'a format::Selector, path: &Path) -> Option<Selector> {
        match selector {
            format::Selector::Text(pattern) => self.pattern(pattern, path).map(Selector::Text),
            format::Selector::Button(id) => Some(Selector::Button(id.clone())),
            format::Selector::Event(name) => Some(Selector::Event(name.clone())),
            format::Selector::If(source) => Some(Selector::If(self.condition(source, path))),
            format::Selector::Css(source) => {
                // The parser recurses into brackets.
                let shallow = source.matches('(').count() <= crate::load::MAX_NESTING;
                match shallow.then(|| scraper::Selector::parse(source).ok()).flatten() {
                    Some(parsed) => _ = self.css.insert(source.clone(), parsed),
                    None => {
                        let message = format!("`{source:.60}` is not a CSS selector");
                        self.findings.add(&INVALID_PATTERN, path.key("css"), message);
                    }
                }
                Some(Selector::Css(source.clone()))
            }
        }
    }

    fn pattern(&mut self, source: &'a str, path: &Path) -> Option<regex::Regex> {
        if let Some(pattern) = self.patterns.get(source) {
            return Some(pattern.clone());
        }
        let message = match regex::RegexBuilder::new(source).size_limit(MAX_PATTERN_BYTES).build() {
            Ok(pattern) => return Some(self.patterns.entry(source).or_insert(pattern).clone()),
            Err(regex::Error::Syntax(drawing)) => {
                let reason = drawing.rsplit("error: ").next().unwrap_or_default();
                format!("this is not a regular expression: {reason}")
            }
            Err(_) => format!("this pattern compiles to more than {} MiB", MAX_PATTERN_BYTES >> 20),
        };
        self.findings.add(&INVALID_PATTERN, path.key("text"), message);
        None
    }
}
