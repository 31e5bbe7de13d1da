//! `ask`: a question, and its answer as a variable.

use serde_json::Value;

use crate::{
    Button, Cause, Seq, Text,
    answer::Setting,
    conversation::{
        Stepper,
        execution::Place,
        state::{Stimulus, Wait, Work},
    },
    project::{AskNode, MessageTemplate, NodeKind},
    tool::{FailureKind, ToolError},
    values::is_blank,
};

/// The button whose label or number was typed. Numbers pick nothing among labels that are numbers themselves.
pub(in crate::conversation) fn typed_button<'b>(
    buttons: &'b [Button],
    text: &str,
) -> Option<&'b Button> {
    if buttons.is_empty() {
        return None;
    }
    let plain = |text: &str| text.trim().trim_end_matches(['.', '!', ')']).to_lowercase();
    let typed = plain(text);
    buttons.iter().find(|button| plain(&button.label) == typed).or_else(|| {
        buttons.get(
            typed
                .parse::<usize>()
                .ok()
                .filter(|_| Button::are_numbered(buttons))?
                .checked_sub(1)?,
        )
    })
}

impl<'a> Stepper<'a> {
    /// The question that waits for its answer.
    pub(in crate::conversation) fn waiting_ask(&self) -> Option<(Place<'a>, &'a AskNode)> {
        let Some(Wait::Answer { .. }) = self.state.session.wait() else { return None };
        let place = self.place()?;
        match &place.node.kind {
            NodeKind::Ask(ask) => Some((place, ask)),
            _ => None,
        }
    }

    pub(super) fn enter_ask(
        &mut self,
        place: Place<'a>,
        ask: &'a AskNode,
    ) -> Result<(), ToolError> {
        let name = &place.project[ask.into].name;
        let frame = &mut self.execution().frame;
        let was_ahead = frame
            .ahead
            .iter()
            .position(|ahead| ahead == name)
            .map(|index| frame.ahead.remove(index));
        if was_ahead.is_some() && self.state.variables.get(name).is_some() {
            self.execution().frame.note_answer(&place.node.name);
            self.take(&ask.next, Cause::Fixed);
            return Ok(());
        }
        self.execution().wait = Wait::Answer { failed: 0, buttons: Vec::new() };
        match self.first_match(&ask.exits, false) {
            Some(found) => self.take_match(found),
            None => self.put_question(ask, &ask.question)?,
        }
        Ok(())
    }

    /// Sends the question, or a `retry` in its place, which keeps the question's buttons unless it has its own.
    fn put_question(&mut self, ask: &AskNode, wording: &MessageTemplate) -> Result<(), ToolError> {
        let mut message = self.names().message(wording)?;
        let deadline = self.timeout(ask.timeout.as_ref())?;
        let execution = self.execution();
        execution.deadline = deadline;
        match &mut execution.wait {
            Wait::Answer { buttons, .. } if !message.buttons.is_empty() => {
                buttons.clone_from(&message.buttons)
            }
            Wait::Answer { buttons, .. } if !buttons.is_empty() => {
                message.buttons = buttons.clone()
            }
            _ => {}
        }
        self.send(message);
        Ok(())
    }

    pub(in crate::conversation) fn repeat_question(&mut self) {
        self.consume_input();
        if let Some(Err(error)) =
            self.waiting_ask().map(|(_, ask)| self.put_question(ask, &ask.question))
        {
            self.fail(error);
        }
    }

    pub(in crate::conversation) fn ask_buttons(&self) -> &[Button] {
        match self.state.session.wait() {
            Some(Wait::Answer { buttons, .. }) => buttons,
            _ => &[],
        }
    }

    /// The customer wrote or pressed something while the question waits.
    pub(in crate::conversation) fn ask_hears(
        &mut self,
        place: Place<'a>,
        ask: &'a AskNode,
        what: &Stimulus,
        seq: Seq,
    ) {
        let (variable, after) = (&place.project[ask.into], self.execution().after);
        let pressed = match what {
            Stimulus::Button { id, .. } => {
                self.ask_buttons().iter().find(|button| button.id == *id)
            }
            Stimulus::Text(text) => typed_button(self.ask_buttons(), text),
            _ => None,
        };
        let pressed = pressed.map(|button| button.id.clone());
        let from_older_menu = matches!(what, Stimulus::Button { of: Some(of), .. } if *of <= after);
        if pressed.is_some() && from_older_menu {
            return self.refuse_stale_button();
        }
        if !ask.exits.is_empty()
            && (self.try_selectors() || self.try_selectors_as_press(pressed.as_ref(), seq > after))
        {
            return;
        }
        match (what, pressed) {
            // It was written before the question, so it is neither the answer nor a failed attempt.
            _ if seq <= after => self.consume_input(),
            (_, Some(id)) => {
                let value = Value::from(id.as_str());
                let value = if variable.check(&value).is_ok() {
                    Some(value)
                } else {
                    self.read(place, ask, &id)
                };
                self.answer_or_retry(place, ask, value);
            }
            (Stimulus::Text(text), None) if self.obey_phrase(place, text) => {}
            (Stimulus::Text(text), None) if variable.sensitive || is_blank(text) => {
                let value = self.read(place, ask, text);
                self.answer_or_retry(place, ask, value);
            }
            (Stimulus::Text(text), None) => {
                match self.read(place, ask, text).filter(|_| !ask.understand) {
                    Some(value) => self.answer(place, ask, value),
                    None => self.state.session.work = Some(Work::Due),
                }
            }
            _ => self.refuse_stale_button(),
        }
    }

    /// A typed label or number does all that pressing its button does.
    fn try_selectors_as_press(&mut self, id: Option<&Text>, in_time: bool) -> bool {
        let (Some(id), Some(input), true) = (id, &mut self.state.session.input, in_time) else {
            return false;
        };
        let label = input.what.text().cloned().unwrap_or_default();
        input.what = Stimulus::Button { id: id.clone(), label, of: None };
        self.try_selectors()
    }

    fn refuse_stale_button(&mut self) {
        self.say_line(|lines| &lines.stale_button);
        self.repeat_question();
    }

    pub(in crate::conversation) fn read(
        &self,
        place: Place<'_>,
        ask: &AskNode,
        text: &str,
    ) -> Option<Value> {
        let (project, question) = (&**place.project, &ask.meaning);
        project[ask.into]
            .read(text, &Setting { language: self.language(), now: self.now, project, question })
    }

    pub(in crate::conversation) fn answer_or_retry(
        &mut self,
        place: Place<'_>,
        ask: &AskNode,
        value: Option<Value>,
    ) {
        match value {
            Some(value) => self.answer(place, ask, value),
            None => {
                if let Err(error) = self.retry(ask) {
                    self.fail(error);
                }
            }
        }
    }

    fn answer(&mut self, place: Place<'_>, ask: &AskNode, value: Value) {
        self.consume_input();
        self.store(&place.project[ask.into], value);
        self.execution().frame.note_answer(&place.node.name);
        if ask.exits.is_empty() || !self.try_selectors() {
            self.take(&ask.next, Cause::Fixed);
        }
    }

    fn retry(&mut self, ask: &AskNode) -> Result<(), ToolError> {
        self.consume_input();
        let Wait::Answer { failed, .. } = &mut self.execution().wait else { return Ok(()) };
        *failed += 1;
        match (*failed >= ask.attempts, &ask.on_give_up, &ask.retry) {
            (true, Some(edge), _) => self.take(edge, Cause::Fixed),
            (true, None, _) => {
                let why = format!(
                    "no valid answer came in {} attempts, and there is no `on_give_up`",
                    ask.attempts
                );
                return Err(ToolError::new(FailureKind::Error, why));
            }
            (false, _, Some(retry)) => self.put_question(ask, retry)?,
            (false, _, None) => {
                self.say_line(|lines| &lines.invalid_answer);
                self.put_question(ask, &ask.question)?;
            }
        }
        Ok(())
    }
}
