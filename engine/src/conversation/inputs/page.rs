//! The page that a customer is on. Only its text and the selectors that match it are kept.

use std::collections::HashMap;

use scraper::{Html, Node};

use super::admission::within;
use crate::{
    Project, Refusal,
    conversation::{Stepper, state::Page},
    project::NodeKind,
};

const MAX_BYTES: usize = 1 << 20;
/// The HTML parser's work grows with tags times depth.
const MAX_TAGS: usize = 40_000;
const MAX_DEPTH: usize = 512;
/// How much of the text a model sees.
const MAX_TEXT_BYTES: usize = 8_192;

/// Elements that need no end tag, and so say nothing of depth.
const SELF_ENDING: [&str; 23] = [
    "area", "base", "br", "col", "dd", "dt", "embed", "hr", "img", "input", "li", "link", "meta",
    "option", "p", "rt", "source", "td", "th", "tr", "track", "wbr", "path",
];
const UNSEEN: [&str; 5] = ["script", "style", "template", "noscript", "textarea"];

pub(super) fn admit(html: &str) -> Result<(), Refusal> {
    within("page", html.len(), MAX_BYTES)?;
    let (mut open, mut depth) = (HashMap::<String, usize>::new(), 0);
    for (count, tag) in html.split('<').skip(1).enumerate() {
        let (ends, tag) = tag.strip_prefix('/').map_or((false, tag), |rest| (true, rest));
        let name = tag
            .split(|c: char| !c.is_ascii_alphanumeric())
            .next()
            .unwrap_or_default()
            .to_ascii_lowercase();
        let ends_itself = tag.split_once('>').is_some_and(|(inside, _)| inside.ends_with('/'));
        if name.starts_with(char::is_alphabetic)
            && !ends_itself
            && !SELF_ENDING.contains(&name.as_str())
        {
            let same_name = open.entry(name).or_default();
            if !ends {
                (*same_name, depth) = (*same_name + 1, depth + 1);
            } else if *same_name > 0 {
                (*same_name, depth) = (*same_name - 1, depth - 1);
            }
        }
        if count >= MAX_TAGS || depth > MAX_DEPTH {
            return Err(Refusal::Invalid(format!(
                "a page may have {MAX_TAGS} tags, nested {MAX_DEPTH} deep"
            )));
        }
    }
    Ok(())
}

fn visible_text(page: &Html) -> String {
    let mut text = String::new();
    let mut pending = vec![page.tree.root()];
    while let Some(node) = pending.pop().filter(|_| text.len() < MAX_TEXT_BYTES) {
        match node.value() {
            Node::Text(words) => text.extend(words.split_whitespace().flat_map(|word| [word, " "])),
            Node::Element(element) if UNSEEN.contains(&element.name()) => {}
            _ => pending.extend(node.children().rev()),
        }
    }
    text.truncate(text.floor_char_boundary(MAX_TEXT_BYTES));
    text
}

fn shows_pages_to_models(project: &Project) -> bool {
    let nodes = project.flows.values().flat_map(|flow| flow.nodes.values());
    let node_brains = nodes.filter_map(|node| match &node.kind {
        NodeKind::Agent(agent) => Some(&agent.brain),
        _ => None,
    });
    node_brains
        .chain(project.agents.values().map(|agent| &agent.brain))
        .any(|brain| brain.sees_page)
}

impl Stepper<'_> {
    pub(super) fn see_page(&mut self, html: &str) {
        self.open_session();
        let (page, versions) =
            (Html::parse_document(html), [self.project(), self.catalog.current()]);
        let selectors = versions.iter().flat_map(|project| &project.css);
        let mut matches: Vec<_> = selectors
            .filter(|(_, selector)| page.select(selector).next().is_some())
            .map(|(css, _)| css.clone())
            .collect();
        matches.sort();
        matches.dedup();
        let text = if versions.iter().any(|it| shows_pages_to_models(it)) {
            visible_text(&page)
        } else {
            String::new()
        };
        self.state.session.page = Some(Box::new(Page { text: text.trim_end().into(), matches }));
        let session = &self.state.session;
        if session.handover.is_none() && (session.work.is_none() || self.is_interruptible()) {
            self.try_selectors();
        }
    }
}
