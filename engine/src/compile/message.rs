//! Compiles messages and their buttons.

use serde_json::Value;

use super::Compiler;
use crate::{
    check::{Path, codes::INVALID_VALUE},
    format::{Button, Buttons, Localized, Message},
    project::{ButtonTemplate, ButtonsTemplate, ByLanguage, MessageTemplate},
    template::Template,
};

impl Compiler<'_> {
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
