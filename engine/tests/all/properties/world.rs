//! A careless outside world: it answers late, out of order, with nonsense, and crashes.

use std::sync::Arc;

use fastrand::Rng;
use serde_json::{Value, json};
use turnwise_engine::{
    Catalog, Channel, Content, Conversation, Effect, Event, Input, OperatorAction, Project, Time,
    Token, ToolFlow, ToolFlowStep,
    model::{Call, Decision, Entry, ModelError},
    routing::Guess,
    tool::{FailureKind, ToolError},
};

use super::{
    checks::{Checks, PIN},
    projects::{AGENTS, FLOWS, TOOLS, pick},
};

pub struct World {
    rng: Rng,
    catalog: Catalog,
    conversation: Conversation,
    now: Time,
    /// The history entries of the log.
    log: Vec<Entry>,
    /// Work that has started, with the tool flow that started it.
    pending: Vec<(Option<Token>, Effect)>,
    flows: Vec<ToolFlow>,
    checks: Checks,
}

impl World {
    pub fn new(project: Project, rng: Rng) -> World {
        let (checks, now) = (Checks::new(project.limits().clone()), Time(1_800_000_000_000));
        let (catalog, conversation) =
            (Catalog::new(Arc::new(project)), Conversation::new("c", now));
        World {
            rng,
            catalog,
            conversation,
            now,
            log: Vec::new(),
            pending: Vec::new(),
            flows: Vec::new(),
            checks,
        }
    }

    /// Gives back how many model calls it checked.
    pub fn run(mut self, moves: usize) -> usize {
        for _ in 0..moves {
            match self.rng.u8(..20) {
                0 => self.crash(),
                1 => {
                    self.now.0 += pick(&mut self.rng, &[6, 61, 200]) * 60_000;
                    self.step(Event::Tick);
                }
                2..=15 if !self.pending.is_empty() => self.answer_one(),
                _ => {
                    let input = self.input();
                    self.step(Event::Input(input));
                }
            }
        }
        for _ in 0..10_000 {
            if self.pending.is_empty() {
                assert!(!self.conversation.is_working(), "it waits for work that nobody is doing");
                return self.checks.finish();
            }
            self.answer_one();
        }
        panic!("the turn never ended");
    }

    fn snapshot(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.conversation.write_snapshot(&mut bytes);
        bytes
    }

    fn step(&mut self, event: Event) {
        let before = self.snapshot();
        let Ok(step) = self.conversation.step(&self.catalog, event, self.now) else {
            return assert_eq!(before, self.snapshot(), "a refused input changed the conversation");
        };
        assert!(step.changed || before == self.snapshot(), "a change would not have been stored");
        self.log.extend(step.facts.iter().filter_map(|fact| fact.history_entry()));
        self.checks.step(&step, &self.conversation.view(&self.catalog, self.now), &self.snapshot());
        self.start(None, step.effects);
    }

    fn start(&mut self, flow: Option<Token>, effects: Vec<Effect>) {
        for effect in effects {
            self.checks.effect(&effect);
            self.pending.push((flow, effect));
        }
    }

    fn crash(&mut self) {
        let mut loaded = Conversation::from_snapshot("c", &self.snapshot()).unwrap();
        loaded.restore_history(self.log.clone());
        assert!(loaded.history().eq(self.conversation.history()), "the history came back changed");
        assert_eq!(
            loaded.view(&self.catalog, self.now),
            self.conversation.view(&self.catalog, self.now)
        );
        (self.conversation, self.pending, self.flows) = (loaded, Vec::new(), Vec::new());
        self.checks.crashed();
        if self.conversation.is_working() {
            self.step(Event::Resume);
        }
    }

    fn answer_one(&mut self) {
        let (mut flow, effect) = self.pending.swap_remove(self.rng.usize(..self.pending.len()));
        let event = match effect {
            Effect::CancelModel(_) => return,
            Effect::AskModel(token, _) => Event::Model(token, self.decision()),
            Effect::CallTool(token, _) => Event::Tool(token, self.tool_result()),
            Effect::AskRouter(token, request) => {
                let ranked = vec![(pick(&mut self.rng, &request.candidates), self.rng.f32())];
                Event::Router(token, Some(Guess { ranked, sure: self.rng.u8(..3) == 0 }))
            }
            Effect::RunToolFlow(started) => {
                flow = Some(started.token());
                self.flows.push(*started);
                Event::Resume
            }
        };
        let Some(token) = flow else { return self.step(event) };
        match self
            .flows
            .iter_mut()
            .find(|flow| flow.token() == token)
            .unwrap()
            .step(event, self.now)
        {
            ToolFlowStep::Ignored => {}
            ToolFlowStep::Finished(result) => self.step(Event::ToolResult(result)),
            ToolFlowStep::Acting(checkpoint, effects) => {
                self.step(Event::Checkpoint(checkpoint));
                if self.conversation.awaits(token) {
                    self.start(flow, effects);
                }
            }
        }
    }

    fn input(&mut self) -> Input {
        use OperatorAction::{Approve, Cancel, Reject, Release, Reset, Say, TakeOver};
        let asks_for_pin = self.checks.asks_for_pin() && !self.conversation.is_working();
        let rng = &mut self.rng;
        let gate = self.conversation.gates().next().map_or(0, |gate| gate.id.0);
        let input = match rng.u8(..24) {
            0..=15 if asks_for_pin && self.conversation.handover().is_none() => Input::text(PIN),
            0 | 1 => Input::button(pick(
                rng,
                &["a".into(), "b".into(), "meant:order".into(), format!("confirm:{gate}:yes")],
            )),
            2 | 3 => Input::event(pick(rng, &["due", "paid", "other"])).with_data(json!({"n": 1})),
            4 => Input::page(pick(rng, &["<p class=done>Done", "<p>Cart"])),
            5 => Input::operator(pick(rng, &[TakeOver, Say("Hi".into()), Cancel, Reset])),
            6..=8 => Input::operator(pick(rng, &[Release, Release, Approve(None), Reject(None)])),
            9 if rng.u8(..4) == 0 => Content::HangUp.into(),
            _ => Input::text(pick(
                rng,
                &[
                    "yes",
                    "yes",
                    "no",
                    "3",
                    "1",
                    "99",
                    "stop",
                    "cancel",
                    "repeat",
                    "human",
                    "",
                    "{{ 1 }} é",
                ],
            )),
        };
        let (deferred, mute_tool_flows, numbered_buttons) =
            (rng.u8(..4) == 0, rng.bool(), rng.bool());
        let channel = Channel { deferred, mute_tool_flows, numbered_buttons, ..Channel::default() };
        if rng.u8(..8) == 0 { input.with_channel(channel) } else { input }
    }

    fn decision(&mut self) -> Result<Box<Decision>, ModelError> {
        let rng = &mut self.rng;
        if rng.u8(..12) == 0 {
            return Err(pick(
                rng,
                &[ModelError::Timeout, ModelError::NotConfigured("set a model".into())],
            ));
        }
        let some = |rng: &mut Rng, one_in: u8, names: &[&str]| -> Vec<Call> {
            let count = if rng.u8(..one_in) == 0 { rng.usize(1..4) } else { 0 };
            let args = [
                Ok(json!({"n": 2})),
                Ok(json!({})),
                Ok(json!({"n": "x"})),
                Ok(json!([1])),
                Err("cut off".into()),
            ];
            let call = |_| Call {
                id: pick(rng, &["", "same"]).into(),
                name: pick(rng, names).into(),
                args: pick(rng, &args),
            };
            (0..count).map(call).collect()
        };
        let value =
            |rng: &mut Rng| pick(rng, &[json!(2), json!(5), json!(50), json!("text"), Value::Null]);
        Ok(Box::new(Decision {
            say: pick(rng, &["", " ", "Sure.", "Sure."]).into(),
            exits: some(rng, 3, &["agreed", "counted", "invented"]),
            calls: some(rng, 3, &[&TOOLS[..], &["agreed", "no such tool!"]].concat()),
            set: some(rng, 4, &["count", "word", "pin"])
                .into_iter()
                .map(|it| (it.name.into(), value(rng)))
                .collect(),
            routes: some(rng, 8, &[&FLOWS[..], &AGENTS].concat())
                .into_iter()
                .map(|it| it.name)
                .collect(),
            ..Decision::default()
        }))
    }

    fn tool_result(&mut self) -> Result<Value, ToolError> {
        match self.rng.u8(..6) {
            0 => Err(ToolError::refused("no")),
            1 => Err(ToolError::new(FailureKind::Timeout, "slow")),
            2 => Ok("ü".repeat(500).into()),
            _ => Ok(json!({"ok": true})),
        }
    }
}
