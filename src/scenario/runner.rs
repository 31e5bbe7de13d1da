//! Plays a scenario through the runtime.

use std::sync::Arc;

use turnwise_actors::{
    Error, ManualClock, Model, Ports, Router, Settings, Turnwise, store::Position,
};
use turnwise_engine::{Content, Fact, Input, MASK, Object, Project, Role, model::Purpose};
use turnwise_providers::{models::ScriptedModel, stores::MemoryStore};

use super::{
    Failure, Fault, Run, Scenario, Step, expect::Observed, record::read_log, secrets::Secrets,
    stand_in::StandInTools, step::Action,
};

const CONVERSATION: &str = "scenario";

/// Runs scenarios on one project, each in a runtime of its own.
#[derive(Clone)]
pub struct Runner {
    pub(super) project: Arc<Project>,
    live: Option<Arc<dyn Model>>,
    router: Option<Arc<dyn Router>>,
}

impl Runner {
    /// Runs scenarios with their scripted model, and with the local router if the project has one.
    pub fn new(project: impl Into<Arc<Project>>) -> Runner {
        Runner { project: project.into(), live: None, router: crate::builder::default_router() }
    }

    /// Asks this model in place of the scripts. The wording of a turn in which an agent runs is then not checked.
    pub fn live(self, model: impl Model) -> Runner {
        Runner { live: Some(Arc::new(model)), ..self }
    }

    /// Runs the steps until one goes wrong. An error is the runtime's, and says nothing of the scenario.
    pub async fn run(&self, scenario: &Scenario) -> Result<Run, Error> {
        let script = ScriptedModel::default();
        let tools = StandInTools::new(scenario);
        let now = scenario.now.unwrap_or_default().time(&self.project);
        let clock = Arc::new(ManualClock::new(
            now.map_err(|error| Error::Invalid(format!("`now`: {error}")))?,
        ));
        let ports = Ports {
            model: self.live.clone().unwrap_or_else(|| Arc::new(script.clone())),
            tool: Arc::new(tools.clone()),
            router: self.router.clone(),
            store: Arc::new(MemoryStore::new()),
            clock: clock.clone(),
        };
        let mut play = Play {
            turnwise: Turnwise::start(
                self.project.clone(),
                ports,
                Settings { metrics: false, ..Settings::default() },
            )
            .await?,
            script: self.live.is_none().then_some(script),
            tools,
            clock,
            position: 0,
            secrets: Secrets::default(),
            run: Run::default(),
        };
        let failure = play.scenario(scenario).await;
        play.turnwise.halt().await;
        Ok(Run { failure: failure?, ..play.run })
    }
}

/// A scenario under way.
struct Play {
    turnwise: Turnwise,
    script: Option<ScriptedModel>,
    tools: StandInTools,
    clock: Arc<ManualClock>,
    /// How far the log has been read into `run`.
    position: Position,
    secrets: Secrets,
    run: Run,
}

impl Play {
    async fn scenario(&mut self, scenario: &Scenario) -> Result<Option<Failure>, Error> {
        let variables = Box::new(scenario.variables.clone());
        let prepare = Input::from(Content::Prepare { start: scenario.start.clone(), variables });
        if let Some(refusal) = self.send(prepare.with_channel(scenario.channel.into())).await? {
            let fault = Fault::Unrunnable(format!("`start` or `variables` is wrong: {refusal}"));
            return Ok(Some(Failure { step: 0, faults: vec![fault] }));
        }
        self.read_sensitive().await?;
        for (index, step) in scenario.steps.iter().enumerate() {
            let faults = self.step(step).await?;
            if !faults.is_empty() {
                // The log masks a value in earlier steps too, once it has turned out to be sensitive.
                let log = read_log(&self.turnwise, CONVERSATION, 0).await?;
                self.run.facts = log.into_iter().flat_map(|recorded| recorded.facts).collect();
                return Ok(Some(Failure { step: index, faults }));
            }
        }
        Ok(None)
    }

    async fn step(&mut self, step: &Step) -> Result<Vec<Fault>, Error> {
        let project = self.turnwise.project();
        let action = match step.action(&project, &self.run.facts) {
            Ok(action) => action,
            Err(mistake) => return Ok(vec![Fault::Unrunnable(mistake)]),
        };
        let typed = match &action {
            Action::Send(Input { content: Content::Text(text), .. }) => Some(text.clone()),
            _ => None,
        };
        self.tools.begin_step(step.tools.clone());
        if let Some(script) = &self.script {
            script.extend(step.model.iter().cloned());
        }
        let refusal = self.act(action).await?;

        let begin = self.run.facts.len();
        self.run.steps.push(begin);
        for recorded in read_log(&self.turnwise, CONVERSATION, self.position).await? {
            self.position = recorded.position;
            self.run.facts.extend(recorded.facts);
        }
        let sensitive = self.read_sensitive().await?;
        let facts = &self.run.facts[begin..];
        if let Some(typed) = typed.filter(|_| facts.iter().any(is_sensitive_answer)) {
            self.secrets.add(&typed.as_str().into());
        }
        let agent_ran =
            |fact: &Fact| matches!(fact, Fact::ModelAsked { purpose: Purpose::Agent, .. });
        let observed = Observed {
            project: &project,
            facts,
            view: self.turnwise.view(CONVERSATION).await?,
            sensitive,
            refusal,
            scripted: self.script.is_some() || !facts.iter().any(agent_ran),
            secrets: &self.secrets,
        };

        let off_script = self.script.iter().flat_map(ScriptedModel::take_faults);
        Ok((self.tools.take_missing().into_iter().map(Fault::NoStandIn))
            .chain(
                off_script.map(|fault| Fault::Script(self.secrets.mask_text(&fault.to_string()))),
            )
            .chain(observed.faults(&step.expect))
            .collect())
    }

    /// Gives the refusal, if the input was turned down.
    async fn act(&mut self, action: Action) -> Result<Option<Error>, Error> {
        let mut refusal = None;
        match action {
            Action::Send(input) => refusal = self.send(input).await?,
            Action::Advance(duration) => self.clock.advance(&self.turnwise, duration).await?,
            Action::Restart => self.turnwise = self.turnwise.restart().await?,
        }
        // A timer that is due at once belongs to this step.
        self.turnwise.settle().await?;
        Ok(refusal)
    }

    async fn send(&self, input: Input) -> Result<Option<Error>, Error> {
        match self.turnwise.send(CONVERSATION, input).await {
            Ok(_) => Ok(None),
            Err(
                refusal @ (Error::Invalid(_)
                | Error::Conflict(_)
                | Error::TooLarge(_)
                | Error::Busy),
            ) => Ok(Some(refusal)),
            Err(error) => Err(error),
        }
    }

    /// The real values of the sensitive variables, which from now on are kept out of the report.
    async fn read_sensitive(&mut self) -> Result<Object, Error> {
        let project = self.turnwise.project();
        let mut values = Object::new();
        for (name, _) in project.definition().variables.iter().filter(|(_, it)| it.sensitive) {
            if let Some(value) = self.turnwise.variable(CONVERSATION, name).await? {
                self.secrets.add(&value);
                values.insert(name.to_string(), value);
            }
        }
        Ok(values)
    }
}

fn is_sensitive_answer(fact: &Fact) -> bool {
    matches!(fact, Fact::Message(message) if message.role == Role::Customer && message.text == MASK)
}
