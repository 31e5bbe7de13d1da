//! The local router's part. When it is sure, no model is called.

use serde_json::Value;

use crate::{
    Cause, Effect, Fact, Token,
    conversation::{Stepper, state::Work},
    model::{Call, Offer},
    project::{Phrase, Target, ToolKind, VariableId},
    routing::{Guess, Intent, RouterRequest},
};

/// Whether the router can choose it: it has examples, and needs no data that only a model could give.
fn is_decidable(offer: &Offer) -> bool {
    let required = offer.schema.as_ref().and_then(|schema| schema.get("required")?.as_array());
    !offer.examples.is_empty() && required.is_none_or(Vec::is_empty)
}

impl Stepper<'_> {
    /// Asks the router about a message that it has not seen yet, if there is anything for it to decide.
    pub(super) fn ask_router(&mut self) -> bool {
        let project = self.catalog.current();
        let unseen = self
            .state
            .session
            .input
            .as_ref()
            .filter(|it| project.has_router && it.guesses.is_none() && !it.secret);
        let Some(text) =
            unseen.and_then(|input| input.fresh_text()).filter(|text| !text.trim().is_empty())
        else {
            return false;
        };
        let (text, candidates) = (text.clone(), self.candidates());
        if candidates.is_empty() {
            return false;
        }
        let token = self.state.next_token();
        self.state.session.work = Some(Work::Classifying(token));
        let request = RouterRequest { project: project.clone(), text, candidates };
        self.step.effects.push(Effect::AskRouter(token, Box::new(request)));
        true
    }

    /// What the current message can mean here.
    pub(super) fn candidates(&self) -> Vec<Intent> {
        let mut candidates: Vec<Intent> =
            self.routes().map(|(_, it)| Intent::Target(it.name.clone())).collect();
        if self.waiting_ask().is_some() {
            let phrases = [
                (Phrase::Repeat, Intent::Repeat),
                (Phrase::Cancel, Intent::Cancel),
                (Phrase::Human, Intent::Human),
            ];
            candidates.extend(
                phrases
                    .into_iter()
                    .filter(|(phrase, _)| self.heeds(*phrase))
                    .map(|(_, intent)| intent),
            );
        }
        let Some(brain) = self.brain() else { return candidates };
        let tools = self
            .tools_of(brain)
            .filter(|it| matches!(it.kind, ToolKind::RouteToFlow(_)) && is_decidable(&it.offer));
        candidates.extend(tools.map(|tool| Intent::Tool(tool.name.clone())));
        // Leaving the node would skip the model's chance to fill what is still unset.
        let is_filled =
            |id: &VariableId| self.state.variables.get(&self.project()[*id].name).is_some();
        if let Some(place) = self.place().filter(|_| brain.fills.iter().all(is_filled)) {
            let (flow, node) = (&place.flow.entrance.name, &place.node.name);
            let outcomes = self
                .outcomes()
                .map(|(_, exit)| exit)
                .filter(|it| it.schema.is_none() && is_decidable(&it.offer));
            let intent = |name| Intent::Outcome { flow: flow.clone(), node: node.clone(), name };
            candidates.extend(outcomes.map(|exit| intent(exit.edge.label.clone())));
        }
        candidates
    }

    pub(in crate::conversation) fn router_answered(&mut self, token: Token, guess: Option<Guess>) {
        if self
            .state
            .session
            .work
            .take_if(|work| matches!(work, Work::Classifying(awaited) if *awaited == token))
            .is_none()
        {
            return;
        }
        let Guess { ranked, sure } = guess.unwrap_or_default();
        let best = ranked.first().map(|(intent, _)| intent.clone());
        self.record(Fact::RouterAnswered {
            best: best.as_ref().map(|intent| intent.name().into()),
            sure,
        });
        if let Some(input) = &mut self.state.session.input {
            input.guesses = Some(ranked);
        }
        if !best.is_some_and(|best| sure && self.follow_intent(&best, Cause::Router)) {
            self.state.session.work = Some(Work::Due);
        }
    }

    /// False when the intent means nothing here.
    pub(super) fn follow_intent(&mut self, intent: &Intent, by: Cause) -> bool {
        if !self.candidates().contains(intent) {
            return false;
        }
        match intent {
            Intent::Target(name) => {
                let target: Option<Target> = self.catalog.current().target(name);
                target.into_iter().for_each(|target| self.route(target, by));
            }
            Intent::Tool(name) => {
                let call = self.prepare_call(
                    Call::new(name.clone(), Value::Null),
                    self.project().tools.get(name),
                );
                self.start_batch(
                    self.brain().map(|brain| brain.name.clone()),
                    vec![call],
                    None,
                    None,
                );
            }
            Intent::Outcome { name, .. } => {
                let exit = self.outcomes().find(|(_, exit)| exit.edge.label == *name);
                exit.into_iter().for_each(|(_, exit)| self.take_exit(exit, None, by));
            }
            Intent::Repeat => self.heed(Phrase::Repeat, by),
            Intent::Cancel => self.heed(Phrase::Cancel, by),
            Intent::Human => self.heed(Phrase::Human, by),
        }
        true
    }
}
