//! Compiles templates, conditions and deadlines.

use serde_json::Value;

use super::Compiler;
use crate::{
    check::{
        Path,
        codes::{INVALID_TEMPLATE, INVALID_VALUE},
    },
    template::{Condition, Deadline, Parser, Template, ValueTemplate, has_tags},
};

impl Compiler<'_> {
    fn parse<T: Default>(
        &mut self,
        path: &Path,
        parse: impl FnOnce(&mut Parser) -> Result<T, String>,
    ) -> T {
        let mut parser = Parser::new(&self.constants, &self.zone);
        let parsed = parse(&mut parser);
        let mut reads = parser.reads;
        reads.sort_unstable();
        reads.dedup();
        for read in reads {
            self.check_read(read, path);
        }
        parsed.unwrap_or_else(|reason| {
            self.findings.add(&INVALID_TEMPLATE, path.clone(), reason);
            T::default()
        })
    }

    pub(super) fn template(&mut self, source: &str, path: &Path) -> Template {
        self.check_placeholders(source, path);
        self.parse(path, |parser| Template::parse(source, parser))
    }

    pub(super) fn optional_template(
        &mut self,
        source: &Option<String>,
        parent: &Path,
        key: &str,
    ) -> Option<Template> {
        Some(self.template(source.as_ref()?, &parent.key(key)))
    }

    pub(super) fn value(&mut self, value: &Value, path: &Path) -> ValueTemplate {
        texts_of(value, &mut |source| self.check_placeholders(source, path));
        self.parse(path, |parser| ValueTemplate::parse(value, parser))
    }

    /// The `if` of what is at `parent`.
    pub(super) fn condition(&mut self, source: &str, parent: &Path) -> Condition {
        self.parse(&parent.key("if"), |parser| Condition::parse(source, parser))
    }

    pub(super) fn deadline(
        &mut self,
        source: &Option<String>,
        parent: &Path,
        key: &str,
    ) -> Option<Deadline> {
        let (source, path) = (source.as_ref()?, parent.key(key));
        if has_tags(source) {
            return Some(self.parse(&path, |parser| Deadline::parse(source, parser)));
        }
        Some(Deadline::parse(source, &mut Parser::new(&self.constants, &self.zone)).unwrap_or_else(|reason| {
            self.findings
                .add(&INVALID_VALUE, path, reason)
                .help("Write a number with its unit, a time such as `2030-01-31T09:00:00Z`, or a `{{ template }}`.");
            Deadline::default()
        }))
    }
}

fn texts_of(value: &Value, visit: &mut impl FnMut(&str)) {
    match value {
        Value::String(text) => visit(text),
        Value::Array(items) => items.iter().for_each(|item| texts_of(item, visit)),
        Value::Object(entries) => entries.values().for_each(|value| texts_of(value, visit)),
        _ => {}
    }
}
