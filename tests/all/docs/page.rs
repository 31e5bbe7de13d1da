//! A page of the manual, as its code blocks and links.

use std::path::Path;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag};
use walkdir::WalkDir;

pub struct Page {
    /// Its path from the repository's root.
    pub name: String,
    pub blocks: Vec<Block>,
    pub links: Vec<String>,
    /// Its headings, as a link names them.
    pub anchors: Vec<String>,
}

pub struct Block {
    /// The page and the line.
    pub place: String,
    pub language: String,
    marks: Vec<String>,
    pub text: String,
}

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

impl Page {
    pub fn all() -> Vec<Page> {
        let only = std::env::var("DOCS_PAGE").unwrap_or_default();
        (["README.md", "docs"].into_iter())
            .flat_map(|top| {
                WalkDir::new(root().join(top)).sort_by_file_name().into_iter().flatten()
            })
            .map(|entry| entry.path().strip_prefix(root()).unwrap().display().to_string())
            .filter(|name| name.ends_with(".md") && name.contains(&only))
            .map(Page::read)
            .collect()
    }

    pub fn read(name: String) -> Page {
        let markdown = std::fs::read_to_string(root().join(&name)).unwrap();
        let (mut blocks, mut links, mut anchors) = (Vec::new(), Vec::new(), Vec::new());
        let mut events = Parser::new_ext(&markdown, Options::ENABLE_TABLES).into_offset_iter();
        while let Some((event, range)) = events.next() {
            match event {
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    links.push(dest_url.into_string());
                }
                Event::Start(Tag::Heading { .. }) => {
                    let title = markdown[range].trim_start_matches('#').trim().to_lowercase();
                    let is_dropped = |c: char| !c.is_alphanumeric() && !" -_".contains(c);
                    anchors.push(title.replace(is_dropped, "").replace(' ', "-"));
                }
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => {
                    let mut words = info.split([' ', ',']).map(str::to_owned);
                    let text = events.by_ref().map_while(|(event, _)| match event {
                        Event::Text(text) => Some(text.into_string()),
                        _ => None,
                    });
                    blocks.push(Block {
                        place: format!("{name}:{}", markdown[..=range.start].lines().count()),
                        language: words.next().unwrap_or_default(),
                        marks: words.collect(),
                        text: text.collect(),
                    });
                }
                _ => {}
            }
        }
        Page { name, blocks, links, anchors }
    }
}

impl Block {
    pub fn is(&self, mark: &str) -> bool {
        self.marks.iter().any(|it| it == mark)
    }

    /// The value of a `key=value` or `key:value` mark.
    pub fn value(&self, key: &str) -> Option<&str> {
        self.marks.iter().find_map(|mark| mark.strip_prefix(key)?.strip_prefix(['=', ':']))
    }

    pub fn needed_variable(&self) -> Option<&str> {
        self.value("needs").filter(|need| !need.contains(char::is_lowercase))
    }
}
