//! Compiles templates and messages, and checks the names that they read.

use serde_json::Value;

use super::Compiler;
use crate::{
    Name,
    check::{
        Path,
        codes::{INVALID_TEMPLATE, INVALID_VALUE, UNKNOWN_VARIABLE},
        one_of,
    },
    format::{self, Button, Buttons, Localized, Message},
    project::{ButtonTemplate, ButtonsTemplate, ByLanguage, MessageTemplate},
    template::{Condition, Deadline, Parser, Read, Template, ValueTemplate, has_tags},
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

    fn check_read(&mut self, (name, key): Read, path: &Path) {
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

    pub(super) fn template(&mut self, source: &str, path: &Path) -> Template {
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

    pub(super) fn message(&mut self, message: &Message, path: &Path) -> MessageTemplate {
        match message {
            Message::Text(text) => MessageTemplate {
                text: self.localized(text, path),
                buttons: ButtonsTemplate::List(Vec::new()),
                channel: None,
            },
            Message::Full(full) => {
                self.full_message(full.text.as_ref(), &full.buttons, &full.channel, path)
            }
        }
    }

    pub(super) fn optional_message(
        &mut self,
        message: &Option<Message>,
        parent: &Path,
        key: &str,
    ) -> Option<MessageTemplate> {
        Some(self.message(message.as_ref()?, &parent.key(key)))
    }

    pub(super) fn full_message(
        &mut self,
        text: Option<&Localized>,
        buttons: &Option<Buttons>,
        channel: &Option<Value>,
        path: &Path,
    ) -> MessageTemplate {
        let text = text.map(|text| self.localized(text, &path.key("text")));
        let buttons = buttons.as_ref().map(|buttons| self.buttons(buttons, &path.key("buttons")));
        MessageTemplate {
            text: text.unwrap_or_else(|| ByLanguage::one(Template::default())),
            buttons: buttons.unwrap_or(ButtonsTemplate::List(Vec::new())),
            channel: channel.as_ref().map(|form| Box::new(self.value(form, &path.key("channel")))),
        }
    }

    fn localized(&mut self, text: &Localized, path: &Path) -> ByLanguage<Template> {
        match text {
            Localized::One(source) => ByLanguage::one(self.template(source, path)),
            Localized::ByLanguage(texts) => ByLanguage::of(
                (texts.iter())
                    .map(|(language, source)| {
                        (language.clone(), self.template(source, &path.key(language)))
                    })
                    .collect(),
            ),
        }
    }

    fn buttons(&mut self, buttons: &Buttons, path: &Path) -> ButtonsTemplate {
        match buttons {
            Buttons::List(buttons) => ButtonsTemplate::List(
                buttons
                    .iter()
                    .enumerate()
                    .map(|(index, button)| self.button(button, &path.index(index)))
                    .collect(),
            ),
            Buttons::Expression(source) => {
                let list = self.value(&source.as_str().into(), path);
                if list.as_text().is_some() {
                    self.findings
                        .add(
                            &INVALID_VALUE,
                            path.clone(),
                            "expected a list of buttons, or one `{{ expression }}`",
                        )
                        .help("Write labels as a list: `[Yes, No]`.");
                }
                ButtonsTemplate::Expression(Box::new(list))
            }
        }
    }

    fn button(&mut self, button: &Button, path: &Path) -> ButtonTemplate {
        match button {
            Button::Label(label) => ButtonTemplate { id: None, label: self.localized(label, path) },
            Button::Named(button) => ButtonTemplate {
                id: Some(self.template(&button.id, &path.key("id"))),
                label: self.localized(&button.label, &path.key("label")),
            },
        }
    }
}
