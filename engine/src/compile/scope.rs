//! Checks the names that templates read, and those that they were meant to read.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use super::Compiler;
use crate::{
    Name,
    check::{
        Path,
        codes::{INVALID_TEMPLATE, NOT_A_TEMPLATE, UNKNOWN_VARIABLE},
        one_of,
    },
    format,
    template::Read,
};

/// The names that every template may read, with their keys where those are fixed.
const BUILT_IN: [(&str, &[&str]); 5] = [
    ("input", &["text", "event", "data"]),
    ("output", &[]),
    ("customer", &["channel", "id"]),
    ("node", &["turns"]),
    ("now", &["year", "month", "day", "hour", "minute", "weekday", "date", "time", "timestamp"]),
];

/// What a tool's templates may read besides.
pub(super) struct ToolScope<'a> {
    pub parameters: &'a format::Map<Value>,
    /// The environment variables that were read, while `env` is in scope.
    pub env: Option<Vec<Name>>,
}

impl Compiler<'_> {
    pub(super) fn check_read(&mut self, (name, key): Read, path: &Path) {
        let format::Definition { variables, constants, .. } = self.definition;
        let keys: Vec<&str> = match (name.as_str(), &mut self.tool) {
            _ if variables.contains_key(&name) => return,
            ("idempotency_key", Some(_)) => return,
            ("args", Some(tool)) => tool.parameters.keys().map(Name::as_str).collect(),
            ("env", Some(ToolScope { env: Some(read), .. })) => {
                match key {
                    Some(key) if read.contains(&key) => {}
                    Some(key) => read.push(key),
                    None => {
                        _ = self.findings.add(
                            &INVALID_TEMPLATE,
                            path.clone(),
                            "`env` is read as `env.NAME`",
                        )
                    }
                }
                return;
            }
            ("env" | "args" | "idempotency_key", _) => {
                let place = if name == "env" { "a tool's `http`" } else { "a tool" };
                let message = format!("`{name}` can be read only within {place}");
                self.findings.add(&UNKNOWN_VARIABLE, path.clone(), message).help(
                    "A flow finds the arguments that it was started with in `input.data.toolArgs`.",
                );
                return;
            }
            _ if let Some((_, keys)) = BUILT_IN.iter().find(|(known, _)| *known == name) => {
                keys.to_vec()
            }
            _ => {
                let declared = variables.keys().chain(constants.keys()).map(Name::as_str);
                let known = declared.chain(BUILT_IN.map(|(name, _)| name));
                self.findings.unknown(
                    &UNKNOWN_VARIABLE,
                    path.clone(),
                    format!("nothing declares `{name}`"),
                    &name,
                    known,
                );
                return;
            }
        };
        if let Some(key) = key.filter(|key| !keys.is_empty() && !keys.contains(&key.as_str())) {
            self.findings
                .unknown(
                    &UNKNOWN_VARIABLE,
                    path.clone(),
                    format!("`{name}` has no `{key}`"),
                    &key,
                    keys.clone(),
                )
                .help(format!("A key of `{name}` is {}.", one_of(keys)));
        }
    }

    /// Finds the placeholders of other languages, which are plain text here.
    pub(super) fn check_placeholders(&mut self, source: &str, path: &Path) {
        // Jinja's own tags come first, so that nothing is found inside them.
        static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| {
            let tags = r"\{\{.*?\}\}|\{% *raw *%\}.*?endraw|\{%.*?%\}|\{#.*?#\}";
            let source = format!(r"(?s){tags}|\$?\{{([0-9A-Za-z_.]+)\}}|\$([A-Z][0-9A-Z_]{{3,}})");
            Regex::new(&source).expect("the pattern is well formed")
        });
        if !source.contains(['{', '$']) {
            return;
        }
        for found in PLACEHOLDER.captures_iter(source) {
            let Some(name) = found.get(1).or(found.get(2)) else { continue };
            if let Some(meant) = self.expression_for(name.as_str()) {
                let message =
                    format!("`{}` is plain text; did you mean `{{{{ {meant} }}}}`?", &found[0]);
                self.findings.add(&NOT_A_TEMPLATE, path.clone(), message);
            }
        }
    }

    /// The expression that reads this name or path here, if it names anything.
    fn expression_for(&self, written: &str) -> Option<String> {
        let name = written.split('.').next()?;
        let format::Definition { variables, constants, .. } = self.definition;
        let is_built_in = BUILT_IN.iter().any(|(known, _)| *known == name) && name != written;
        let is_in_capitals =
            name.starts_with(char::is_uppercase) && !name.contains(char::is_lowercase);
        match (&self.tool, name) {
            (Some(tool), _) if tool.parameters.contains_key(name) => {
                Some(format!("args.{written}"))
            }
            _ if variables.contains_key(name) || constants.contains_key(name) || is_built_in => {
                Some(written.into())
            }
            (Some(_), "args" | "env" | "idempotency_key") => Some(written.into()),
            (Some(ToolScope { env: Some(_), .. }), _) if is_in_capitals => {
                Some(format!("env.{written}"))
            }
            _ => None,
        }
    }
}
