//! Customers who go off script at a question: they ask for it again, stop, answer ahead or correct themselves.

use serde_json::Value;

use super::{Stepper, execution::Place};
use crate::{
    Cause, Name, Object, Status, Text,
    model::Fill,
    project::{AskNode, Edge, Flow, Interruption, NodeId, NodeKind, Phrase, Variable},
};

/// How many of a flow's other questions a model is shown.
const MAX_QUESTIONS: usize = 32;

fn ask_at<'a>(flow: &'a Flow, node: &str) -> Option<&'a AskNode> {
    match &flow.nodes.get(node)?.kind {
        NodeKind::Ask(ask) => Some(ask),
        _ => None,
    }
}

fn way_for(flow: &Flow, phrase: Phrase) -> Option<&Edge> {
    if phrase == Phrase::Cancel { flow.on_cancel.as_ref() } else { flow.on_human.as_ref() }
}

/// What a model's proposals came to.
#[derive(Default)]
struct Repaired {
    answer: Option<Value>,
    answered_ahead: bool,
    /// The earliest corrected answer's place among those given.
    corrected: Option<usize>,
    too_late: bool,
}

impl<'a> Stepper<'a> {
    /// Acts on a whole message that is one of the fixed phrases. False when it is none that applies here.
    pub(super) fn obey_phrase(&mut self, place: Place<'_>, text: &str) -> bool {
        let phrase =
            place.project.lines.phrase(text, self.language()).filter(|phrase| self.heeds(*phrase));
        phrase.map(|phrase| self.heed(phrase, Cause::Customer)).is_some()
    }

    pub(super) fn heeds(&self, phrase: Phrase) -> bool {
        match phrase {
            Phrase::Yes | Phrase::No => false,
            Phrase::Repeat => true,
            _ if self.interruption() == Interruption::Never => false,
            Phrase::Cancel => true,
            Phrase::Human => self.flows().any(|flow| flow.on_human.is_some()),
        }
    }

    pub(super) fn heed(&mut self, phrase: Phrase, by: Cause) {
        if let Some(input) = &mut self.state.session.input {
            input.secret = false;
        }
        if phrase == Phrase::Repeat {
            return self.repeat_question();
        }
        self.consume_input();
        let way = self
            .flows()
            .enumerate()
            .find_map(|(depth, flow)| Some((depth, way_for(flow, phrase)?)));
        if let Some((depth, edge)) = way {
            for _ in 0..depth {
                self.leave_frame();
            }
            return self.take(edge, by);
        }
        let before = self.owner();
        self.say_line(|lines| &lines.cancelled);
        self.close_execution(Status::Cancelled, None, None);
        if self.state.session.suspended.is_empty() {
            self.state.session.owner = None;
            self.note_owner(before, by, None);
        }
    }

    /// A tool is about to act on the answers given so far, so they can no longer be corrected.
    pub(super) fn seal_answers(&mut self) {
        let session = &mut self.state.session;
        let frames = session
            .execution
            .iter_mut()
            .chain(&mut session.suspended)
            .flat_map(|it| it.frames_mut());
        frames.for_each(|frame| frame.sealed = frame.answered.len());
    }

    /// The flow's questions that a model may answer, the waiting one first, one for each variable.
    fn repairable(&self) -> Vec<(&'a Variable, &'a AskNode)> {
        let Some((place, waiting)) = self.waiting_ask() else { return Vec::new() };
        let others = place.flow.nodes.keys().filter_map(|node| ask_at(place.flow, node));
        let mut questions: Vec<(&Variable, &AskNode)> = Vec::new();
        for ask in [waiting].into_iter().chain(others) {
            let variable = &place.project[ask.into];
            if !variable.sensitive
                && questions.len() <= MAX_QUESTIONS
                && questions.iter().all(|(_, it)| it.into != ask.into)
            {
                questions.push((variable, ask));
            }
        }
        questions
    }

    pub(super) fn repairable_fills(&self) -> Vec<Fill> {
        let wording = |ask: &AskNode| {
            let question = self.names().message(&ask.question).ok()?;
            let options: Vec<_> =
                question.buttons.iter().map(|it| format!("{:?} for {}", it.id, it.label)).collect();
            Some(if options.is_empty() {
                question.text
            } else {
                Text::from(format!("{} ({})", question.text, options.join(", ")))
            })
        };
        // A model is shown only what the customer said here, and no value that came from elsewhere.
        let fill = |(variable, ask): (&Variable, &AskNode)| {
            let mut fill = self.fill(variable, wording(ask));
            fill.value = fill.value.filter(|_| self.given_at(&variable.name).is_some());
            fill
        };
        self.repairable().into_iter().map(fill).collect()
    }

    /// The place of a variable's latest answer among those given in this flow.
    fn given_at(&self, variable: &str) -> Option<usize> {
        let (place, frame) = (self.place()?, &self.state.session.execution.as_ref()?.frame);
        let answers = |node: &Name| {
            ask_at(place.flow, node).is_some_and(|ask| place.project[ask.into].name == variable)
        };
        frame.answered.iter().rposition(answers)
    }

    /// Validates what a model proposed, and lets the flow decide what follows.
    pub(super) fn repair(&mut self, proposed: Object) {
        let Some((place, ask)) = self.waiting_ask() else { return };
        let Repaired { answer, answered_ahead, corrected, too_late } =
            self.apply_proposals(place, ask, proposed);
        if too_late {
            self.say_line(|lines| &lines.correction_refused);
        }
        match (corrected, answer) {
            (Some(index), answer) => {
                if let Some(value) = answer {
                    self.store(&place.project[ask.into], value);
                    self.execution().frame.note_ahead(&place.project[ask.into].name);
                }
                self.go_on_from_correction(place, index);
            }
            (None, None) if answered_ahead || too_late => self.repeat_question(),
            (None, answer) => self.answer_or_retry(place, ask, answer),
        }
    }

    fn apply_proposals(
        &mut self,
        place: Place<'_>,
        waiting: &AskNode,
        proposed: Object,
    ) -> Repaired {
        let mut repaired = Repaired::default();
        for (variable, ask) in self.repairable() {
            let value = match proposed.get(variable.name.as_str()).filter(|value| !value.is_null())
            {
                Some(Value::String(text)) if text.trim().is_empty() || text == "null" => None,
                Some(value) if variable.check(value).is_ok() => Some(value.clone()),
                Some(Value::String(text)) => self.read(place, ask, text),
                _ => None,
            };
            let Some(value) = value else { continue };
            let sealed = self.execution().frame.sealed;
            match self.given_at(&variable.name) {
                _ if ask.into == waiting.into => repaired.answer = Some(value),
                Some(_) if self.state.variables.get(&variable.name) == Some(&value) => {}
                Some(index) if index < sealed => repaired.too_late = true,
                Some(index) => {
                    self.store(variable, value);
                    repaired.corrected =
                        Some(repaired.corrected.map_or(index, |earliest| earliest.min(index)));
                }
                None => {
                    self.store(variable, value);
                    self.execution().frame.note_ahead(&variable.name);
                    repaired.answered_ahead = true;
                }
            }
        }
        repaired
    }

    /// Goes back to the corrected question. It and those answered since are skipped, so only the logic runs again.
    fn go_on_from_correction(&mut self, place: Place<'_>, index: usize) {
        self.consume_input();
        self.say_line(|lines| &lines.corrected);
        let frame = &mut self.execution().frame;
        let again = frame.answered.split_off(index);
        for ask in again.iter().filter_map(|node| ask_at(place.flow, node)) {
            frame.note_ahead(&place.project[ask.into].name);
        }
        if let Some(node) = again.first().and_then(|node| place.flow.nodes.get_index_of(node)) {
            self.move_to(&Name::new_static("correction"), NodeId(node), Cause::Model);
        }
    }
}
