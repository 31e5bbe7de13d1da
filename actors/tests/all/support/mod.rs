//! A runtime on SQLite and a paused clock, with a scripted model and tools that keep count.

pub mod database;

use std::{sync::Arc, time::Duration};

use async_trait::async_trait;
use database::{Connection, Database};
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::{task::JoinHandle, time::Instant};
use turnwise_actors::{Answer, Clock, Error, Model, Ports, Preview, Settings, Tool, Turnwise};
use turnwise_engine::{
    Fact, Input, Project, Seq, Time,
    model::{Decision, ModelError, ModelRequest},
    tool::{ToolError, ToolRequest},
};
use turnwise_providers::models::{ScriptEntry, ScriptedModel};

/// The conversation that most tests hold.
pub const ADA: &str = "ada";
/// The `messages.error` of the tests' projects.
pub const SORRY: &str = "Sorry.";

/// An agent with a tool of each kind.
pub const SHOP: &str = include_str!("shop.yaml");

pub fn project(yaml: &str) -> Arc<Project> {
    Arc::new(Project::from_yaml(yaml).unwrap_or_else(|report| panic!("{report}")))
}

pub fn say(text: &str) -> ScriptEntry {
    ScriptEntry::default().say(text)
}

pub fn call(tool: &str, item: &str) -> ScriptEntry {
    ScriptEntry::default().call(tool, json!({"item": item}))
}

pub async fn seconds(seconds: u64) {
    tokio::time::sleep(Duration::from_secs(seconds)).await;
}

/// Runs with tokio's clock, paused or not.
pub struct TokioClock(Instant);

impl TokioClock {
    pub fn start() -> Arc<TokioClock> {
        Arc::new(TokioClock(Instant::now()))
    }
}

impl Clock for TokioClock {
    fn now(&self) -> Time {
        Time(1_800_000_000_000) + self.0.elapsed()
    }
}

/// The model and the backend.
#[derive(Default)]
pub struct Outside {
    script: ScriptedModel,
    pub model_seconds: Mutex<u64>,
    pub tool_seconds: Mutex<u64>,
    pub requests: Mutex<Vec<ModelRequest>>,
    /// Each run's tool and idempotency key.
    pub runs: Mutex<Vec<(String, String)>>,
}

/// What a model says, or a tool is given, to make it panic.
pub const PANIC: &str = "panic";

#[async_trait]
impl Model for Outside {
    async fn decide(
        &self,
        request: &ModelRequest,
        preview: &Preview,
    ) -> Result<Decision, ModelError> {
        self.requests.lock().push(request.clone());
        let delay = *self.model_seconds.lock();
        if delay > 0 {
            seconds(delay).await;
        }
        let decision = self.script.decide(request, preview).await?;
        assert_ne!(decision.say, PANIC);
        Ok(decision)
    }
}

#[async_trait]
impl Tool for Outside {
    async fn call(&self, request: &ToolRequest) -> Result<Value, ToolError> {
        let name = request.tool().name.to_string();
        self.runs.lock().push((name.clone(), request.idempotency_key.to_string()));
        assert_ne!(request.args["item"], PANIC);
        let delay = *self.tool_seconds.lock();
        seconds(delay).await;
        Ok(json!(format!("{name} done for {}", request.args["item"].as_str().unwrap_or_default())))
    }

    async fn prepare(&self, project: &Arc<Project>) -> Result<(), String> {
        project
            .tools()
            .find(|tool| tool.name == "unknown")
            .map_or(Ok(()), |_| Err("`unknown` is not registered".into()))
    }
}

pub struct Rig {
    pub turnwise: Turnwise,
    pub outside: Arc<Outside>,
    pub database: Arc<Database>,
    pub connection: Arc<Connection>,
    clock: Arc<TokioClock>,
    settings: Settings,
}

impl Rig {
    pub async fn new(yaml: &str) -> Rig {
        Rig::with(yaml, Settings::default()).await
    }

    pub async fn with(yaml: &str, settings: Settings) -> Rig {
        Rig::on(Database::on_sqlite(), yaml, settings).await
    }

    pub async fn on(database: Arc<Database>, yaml: &str, settings: Settings) -> Rig {
        Rig::start(project(yaml), database, Arc::default(), TokioClock::start(), settings).await
    }

    async fn start(
        project: Arc<Project>,
        database: Arc<Database>,
        outside: Arc<Outside>,
        clock: Arc<TokioClock>,
        settings: Settings,
    ) -> Rig {
        let connection = database.connect();
        let ports = Ports {
            model: outside.clone(),
            tool: outside.clone(),
            router: None,
            store: connection.clone(),
            clock: clock.clone(),
        };
        let turnwise = Turnwise::start(project, ports, settings.clone()).await.unwrap();
        Rig { turnwise, outside, database, connection, clock, settings }
    }

    /// Another process on the same database, model and backend.
    pub async fn another(&self) -> Rig {
        let Rig { turnwise, database, outside, clock, settings, .. } = self;
        Rig::start(
            turnwise.project(),
            database.clone(),
            outside.clone(),
            clock.clone(),
            settings.clone(),
        )
        .await
    }

    pub async fn crash(&self) {
        self.connection.cut();
        self.turnwise.halt().await;
    }

    pub async fn restart(&mut self) {
        self.crash().await;
        *self = self.another().await;
    }

    pub fn script(&self, entries: impl IntoIterator<Item = ScriptEntry>) {
        self.outside.script.extend(entries);
    }

    /// The model was asked exactly what the script foresaw.
    #[track_caller]
    pub fn assert_script_played(&self) {
        assert_eq!(self.outside.script.take_faults(), []);
    }

    pub fn slow_model(&self, seconds: u64) {
        *self.outside.model_seconds.lock() = seconds;
    }

    pub fn slow_tools(&self, seconds: u64) {
        *self.outside.tool_seconds.lock() = seconds;
    }

    /// The tools that have run, in order.
    pub fn runs(&self) -> Vec<String> {
        self.outside.runs.lock().iter().map(|(tool, _)| tool.clone()).collect()
    }

    pub async fn answer(&self, input: impl Into<Input>) -> Answer {
        self.begin(input).await.unwrap().unwrap()
    }

    /// The texts of the replies.
    pub async fn send(&self, input: impl Into<Input>) -> Vec<String> {
        self.answer(input).await.texts().into_iter().map(String::from).collect()
    }

    /// Sends in the background. An answer that never comes fails the test, at once on a paused clock.
    pub fn begin(&self, input: impl Into<Input>) -> JoinHandle<Result<Answer, Error>> {
        let (turnwise, input) = (self.turnwise.clone(), input.into());
        tokio::spawn(async move {
            tokio::time::timeout(Duration::from_secs(600), turnwise.send(ADA, input))
                .await
                .expect("no answer came")
        })
    }

    pub async fn submit(&self, input: impl Into<Input>) {
        self.turnwise.submit(ADA, input).await.unwrap();
    }

    pub async fn transcript(&self) -> Vec<String> {
        let page = self.turnwise.transcript(ADA, Seq(0), 1_000).await.unwrap();
        page.items.iter().map(|(_, message)| message.text.to_string()).collect()
    }

    pub async fn facts(&self) -> Vec<Fact> {
        self.turnwise
            .steps(ADA, 0, 1_000)
            .await
            .unwrap()
            .items
            .into_iter()
            .flat_map(|step| step.facts)
            .collect()
    }
}
