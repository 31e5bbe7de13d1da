//! Turns a stored conversation into a scenario.

use std::time::Duration;

use serde_json::Value;
use turnwise_actors::{Error, Recorded, Turnwise, store::Position};
use turnwise_engine::{
    Decided, Fact, Message, Name, Object, Project, Role, Text, Time, format::Period,
    model::Purpose, project::ToolKind,
};
use turnwise_providers::models::{ScriptEntry, ScriptedFailure};

use super::{Called, Moment, OneOrList, OperatorStep, Runner, Scenario, Step, Typed};

/// In a conversation in which no timer fired, shorter pauses are left out.
const NOTABLE_PAUSE: Duration = Duration::from_secs(600);

impl Runner {
    /// Writes a conversation down, with the model's answers as scripts, the tools' as stand-ins and what happened as
    /// expectations. `heading` gives what the log does not hold: the name, `start`, `variables` and `channel`.
    ///
    /// Sensitive answers become test values. Reported pages are not stored, and messages that overlapped are put one
    /// after another, so [run](Runner::run) the scenario to learn whether it passes.
    pub async fn record(
        &self,
        turnwise: &Turnwise,
        conversation: &str,
        heading: Scenario,
    ) -> Result<Scenario, Error> {
        let log = read_log(turnwise, conversation, 0).await?;
        // Rounding every moment up keeps each timer due by the time that it fired.
        let second = |time: Time| (time.0 + 999).div_euclid(1000);
        let first = second(log.first().ok_or(Error::NotFound)?.at);
        let mut recorder = Recorder::new(&self.project);
        for Recorded { at, facts, .. } in &log {
            recorder
                .read(Duration::from_secs((second(*at) - first).try_into().unwrap_or(0)), facts);
        }
        let began = Time(first * 1000);
        let mut scenario =
            Scenario { now: Some(Moment::Exact(began)), steps: recorder.finish(), ..heading };
        self.unmask(&mut scenario).await?;
        Ok(scenario)
    }
}

/// Every stored step after `after`.
pub(super) async fn read_log(
    turnwise: &Turnwise,
    conversation: &str,
    after: Position,
) -> Result<Vec<Recorded>, Error> {
    let (mut log, mut next) = (Vec::new(), Some(after));
    while let Some(after) = next {
        let page = turnwise.steps(conversation, after, 500).await?;
        log.extend(page.items);
        next = page.next;
    }
    Ok(log)
}

struct Recorder<'a> {
    project: &'a Project,
    /// Each with the time since the conversation began. A step that a timer began has `advance`.
    steps: Vec<(Duration, Step)>,
    in_turn: bool,
    purpose: Option<Purpose>,
    /// The outside tools that have started, and not ended.
    running: Vec<Name>,
    labels_shown: Vec<Text>,
    gates_open: usize,
}

impl<'a> Recorder<'a> {
    fn new(project: &'a Project) -> Recorder<'a> {
        let (steps, running, labels_shown) = Default::default();
        Recorder {
            project,
            steps,
            in_turn: false,
            purpose: None,
            running,
            labels_shown,
            gates_open: 0,
        }
    }

    fn read(&mut self, elapsed: Duration, facts: &[Fact]) {
        let turn_end = facts.iter().find_map(|fact| match fact {
            Fact::TurnEnded(end) => Some(end),
            _ => None,
        });
        let by_timer = !self.in_turn && turn_end.is_none_or(|end| end.tickets.is_empty());
        let timer = || Step { advance: Some(Period(Duration::ZERO)), ..Step::default() };
        let input = facts.iter().find_map(|fact| self.input(fact));
        if let Some(mut step) = input.or_else(|| by_timer.then(timer)) {
            step.expect.says = Some(OneOrList::List(Vec::new()));
            self.steps.push((elapsed, step));
        }
        // A session expires outside any turn.
        self.in_turn = turn_end.is_none() && !facts.contains(&Fact::SessionEnded);
        facts.iter().for_each(|fact| self.note(fact));
    }

    fn input(&self, fact: &Fact) -> Option<Step> {
        let mut step = Step::default();
        match fact {
            Fact::Message(Message { role: Role::Customer, text, .. }) => {
                if self.labels_shown.contains(text) {
                    step.button = Some(text.clone());
                } else {
                    step.user = Some(Typed::Text(text.clone()));
                }
            }
            Fact::Message(Message { role: Role::Operator, text, .. }) => {
                step.operator = Some(OperatorStep::Say(text.clone()));
            }
            Fact::Operator { action, .. } => {
                step.operator = Some(serde_json::from_value(action.as_str().into()).ok()?);
            }
            Fact::Event(name) => step.event = Some(name.clone()),
            _ => return None,
        }
        Some(step)
    }

    fn note(&mut self, fact: &Fact) {
        let Some((_, step)) = self.steps.last_mut() else { return };
        match fact {
            Fact::Message(message) if message.role != Role::Customer => {
                if let Some(OneOrList::List(says)) = &mut step.expect.says {
                    says.push(message.text.clone());
                }
                self.labels_shown = message.buttons.iter().map(|it| it.label.clone()).collect();
            }
            Fact::Data(data) => step.data = Some(Value::clone(data)),
            Fact::GateOpened(_) => self.gates_open += 1,
            Fact::GateSettled { gate, .. } => {
                use OperatorStep::{Approve, Reject};
                if self.gates_open > 1 && matches!(step.operator, Some(Approve | Reject)) {
                    step.gate.get_or_insert(gate.0);
                }
                self.gates_open = self.gates_open.saturating_sub(1);
            }
            Fact::ModelAsked { purpose, .. } => self.purpose = Some(*purpose),
            // A script says nothing of an opening message that stays where it is.
            Fact::Decided(it)
                if self.purpose != Some(Purpose::Opening) || !it.routes.is_empty() =>
            {
                step.model.push(script_entry(it));
            }
            Fact::ToolStarted { tool, .. } => {
                step.expect.called.get_or_insert_default().push(Called::Name(tool.clone()));
                if is_outside(self.project, tool) {
                    self.running.push(tool.clone());
                }
            }
            Fact::ToolFinished { tool, result } => {
                let Some(at) = self.running.iter().position(|name| name == tool) else { return };
                let answers = step.tools.entry(self.running.remove(at));
                if let OneOrList::List(answers) = answers.or_insert(OneOrList::List(Vec::new())) {
                    answers.push(Result::clone(result).into());
                }
            }
            Fact::Ended(ending) => step.expect.outcome = ending.outcome.clone().map(Some),
            Fact::Began { .. } => step.expect.outcome = None,
            Fact::TurnEnded(end) => {
                step.expect.owner = Some(end.owner.name().into());
                step.expect.node = end.node.clone().map(Some);
                if end.node.is_some() {
                    step.expect.outcome = None;
                }
            }
            _ => {}
        }
    }

    fn finish(self) -> Vec<Step> {
        let timers_fired = self.steps.iter().any(|(_, step)| step.advance.is_some());
        let shortest = if timers_fired { Duration::from_secs(1) } else { NOTABLE_PAUSE };
        let (mut steps, mut clock) = (Vec::new(), Duration::ZERO);
        for (elapsed, mut step) in self.steps {
            let pause = elapsed.saturating_sub(clock);
            clock = clock.max(elapsed);
            if step.advance.is_some() {
                step.advance = Some(Period(pause));
            } else if pause >= shortest {
                steps.push(Step { advance: Some(Period(pause)), ..Step::default() });
            }
            steps.push(step);
        }
        steps
    }
}

fn is_outside(project: &Project, name: &str) -> bool {
    use ToolKind::{CallControl, RouteToFlow, RunFlow};
    let mut tools = project.tools().filter(|tool| tool.name == name);
    !tools.any(|tool| matches!(tool.kind, RouteToFlow(_) | RunFlow(_) | CallControl(_)))
}

fn script_entry(decided: &Decided) -> ScriptEntry {
    let call = |(tool, args): &(Name, Value)| Object::from_iter([(tool.to_string(), args.clone())]);
    let is_empty = |data: &&Value| data.as_object().is_none_or(Object::is_empty);
    ScriptEntry {
        say: decided.say.to_string(),
        exit: decided.exits.iter().map(|(name, _)| name.clone()).collect(),
        data: decided.exits.iter().map(|(_, data)| data).find(|data| !is_empty(data)).cloned(),
        set: decided.set.clone(),
        call: decided.calls.iter().map(call).collect(),
        route: decided.routes.clone(),
        fail: decided.failed.then_some(ScriptedFailure::Error),
        ..ScriptEntry::default()
    }
}
