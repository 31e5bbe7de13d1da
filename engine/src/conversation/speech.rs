//! Writing to the transcript and the history.

use std::sync::Arc;

use super::{Stepper, state::Menu};
use crate::{
    Fact, Message, Name, Role, Seq, Text,
    model::{Entry, Note},
    project::{Lines, MessageTemplate, Rendered},
    template::TemplateError,
    values::is_blank,
};

/// Stands in for a `messages.error` that cannot be rendered itself.
const LAST_RESORT: &str = "Sorry, something went wrong.";

/// Picks one of the engine's own lines.
pub(super) type Line = fn(&Lines) -> &MessageTemplate;

impl Stepper<'_> {
    /// Numbers the transcript's next message.
    pub(super) fn next_seq(&mut self) -> Seq {
        self.state.seq.0 += 1;
        self.state.seq
    }

    /// Sends a message to the customer, unless it is blank or a human has the conversation.
    #[inline(always)]
    pub(super) fn send(&mut self, Rendered { text, buttons, channel }: Rendered) {
        let blank = is_blank(&text) && buttons.is_empty() && channel.is_none();
        if blank || self.state.session.handover.is_some() {
            return;
        }
        self.state.turn().spoke = true;
        match &mut self.state.session.menu {
            menu if !buttons.is_empty() => {
                *menu = Some(Box::new(Menu { buttons: buttons.clone(), is_last: true }))
            }
            Some(menu) => menu.is_last = false,
            None => {}
        }
        let (seq, role) = (self.next_seq(), Role::Assistant);
        let message = Message { seq, role, text, buttons, channel, operator: None, held: false };
        self.record(Fact::Message(message));
    }

    pub(super) fn send_text(&mut self, text: Text) {
        self.send(Rendered { text, ..Rendered::default() });
    }

    pub(super) fn say(&mut self, message: &MessageTemplate) -> Result<(), TemplateError> {
        let message = self.names().message(message)?;
        self.send(message);
        Ok(())
    }

    pub(super) fn say_line(&mut self, line: Line) {
        if let Err(error) = self.say(line(&self.project().lines)) {
            self.report(&error.to_string());
            self.send_text(Text::new_static(LAST_RESORT));
        }
    }

    /// Keeps a turn from ending in silence.
    pub(super) fn say_line_if_silent(&mut self, line: Line) {
        if !self.state.turn().spoke {
            self.say_line(line);
        }
    }

    /// Tells one agent, or all of them, something that the customer does not see.
    pub(super) fn note(&mut self, agent: Option<Name>, text: &str) {
        let note = Note { agent, text: self.state.mask(text.into()) };
        self.record(Fact::Remembered(Entry::Note(Arc::new(note))));
    }
}
