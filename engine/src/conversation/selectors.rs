//! Exits that need no model.

use super::{
    Stepper,
    state::{Stimulus, Thought, Wait},
};
use crate::{
    Cause,
    project::{Exit, ExitKind, NodeKind, Selector},
};

/// A selector exit that matches.
#[derive(Clone, Copy)]
pub(super) struct Match<'a> {
    pub exit: &'a Exit,
    /// The exit's place in its node's list.
    pub index: usize,
    uses_input: bool,
}

impl NodeKind {
    pub(super) fn exits(&self) -> &[Exit] {
        match self {
            NodeKind::Agent(agent) => &agent.exits,
            NodeKind::Ask(ask) => &ask.exits,
            _ => &[],
        }
    }
}

impl<'a> Stepper<'a> {
    /// The exits of the current node, if there is one.
    pub(super) fn exits(&self) -> &'a [Exit] {
        self.place().map_or(&[], |place| place.node.kind.exits())
    }

    /// The first selector exit of the waiting node that matches.
    pub(super) fn matching_exit(&self) -> Option<Match<'a>> {
        let listening = matches!(self.state.session.wait()?, Wait::Answer { .. } | Wait::Message);
        listening.then(|| self.first_match(self.exits(), true))?
    }

    pub(super) fn first_match(&self, exits: &'a [Exit], may_use_input: bool) -> Option<Match<'a>> {
        exits.iter().enumerate().find_map(|(index, exit)| {
            let ExitKind::Selectors(selectors) = &exit.kind else { return None };
            let uses_input =
                |selector: &Selector| !matches!(selector, Selector::If(_) | Selector::Css(_));
            let mut usable =
                selectors.iter().filter(|selector| may_use_input || !uses_input(selector));
            let selector = usable.find(|selector| self.selects(selector))?;
            Some(Match { exit, index, uses_input: uses_input(selector) })
        })
    }

    fn selects(&self, selector: &Selector) -> bool {
        let session = &self.state.session;
        let fresh = session.input.as_ref().filter(|input| input.fresh).map(|input| &input.what);
        match (selector, fresh) {
            (Selector::Text(pattern), Some(Stimulus::Text(text))) => pattern.is_match(text.trim()),
            (Selector::Button(wanted), Some(Stimulus::Button { id, .. })) => wanted == id,
            (Selector::Event(wanted), Some(Stimulus::Event(event))) => wanted == event,
            (Selector::If(condition), _) => self.allows(Some(condition)),
            (Selector::Css(css), _) => {
                session.page.as_ref().is_some_and(|page| page.matches.contains(css))
            }
            _ => false,
        }
    }

    /// Takes the first selector exit that matches, if one does.
    pub(super) fn try_selectors(&mut self) -> bool {
        self.matching_exit().map(|found| self.take_match(found)).is_some()
    }

    pub(super) fn take_match(&mut self, Match { exit, uses_input, .. }: Match<'a>) {
        self.stop_thinking();
        if uses_input {
            self.consume_input();
        }
        if exit.schema.is_some() {
            return self.think(Thought::Fill(exit.edge.label.clone()));
        }
        if matches!(self.state.session.wait(), Some(Wait::Message)) {
            self.set_output(None);
        }
        self.take(&exit.edge, Cause::Selector);
    }

    pub(super) fn consume_input(&mut self) {
        if let Some(input) = &mut self.state.session.input {
            (input.fresh, input.guesses) = (false, None);
        }
    }
}
