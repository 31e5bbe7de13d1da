//! A gateway on SQLite and a socket.

use std::{
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
    time::Duration,
};

use async_trait::async_trait;
use http::Method;
use serde_json::{Value, json};
use tokio::{sync::oneshot, task::JoinHandle};
use turnwise_actors::{Model, Ports, Preview, Settings, SystemClock, Tool};
use turnwise_engine::{
    Project,
    model::{Decision, ModelError, ModelRequest, Offer},
    project::McpServer,
    tool::{ToolError, ToolRequest},
};
use turnwise_gateway::{Gateway, Keys, Options, Secret, StartError};
use turnwise_providers::stores;

use crate::stand_in::StandIn;

pub const KEY: &str = "the-api-key";
pub const TOKEN: &str = "42:the-token";
pub const SECRET: &str = "the-secret";
pub const WEBHOOK_SECRET: &str = "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw";
pub const PROJECT: &str = include_str!("project.yaml");

/// Streams "Hello there." once it is given a permit.
pub struct SlowModel(pub tokio::sync::Semaphore);

#[async_trait]
impl Model for SlowModel {
    async fn decide(&self, _: &ModelRequest, preview: &Preview) -> Result<Decision, ModelError> {
        preview.push("Hello ");
        self.0.acquire().await.unwrap().forget();
        preview.push("there.");
        Ok(Decision { say: "Hello there.".into(), ..Decision::default() })
    }
}

/// Every MCP server lists `search`, and nothing is ever called.
#[derive(Default)]
pub struct NoTools {
    /// How many versions have taken effect.
    pub prepared: AtomicUsize,
}

#[async_trait]
impl Tool for NoTools {
    async fn call(&self, _: &ToolRequest) -> Result<Value, ToolError> {
        unreachable!("no test calls a tool")
    }

    async fn list(&self, _: &Project, _: &McpServer) -> Result<Option<Vec<Offer>>, String> {
        let (name, description) = ("search".into(), "Searches.".into());
        Ok(Some(vec![Offer { name, description, schema: None, examples: Vec::new() }]))
    }

    async fn prepare(&self, _: &Arc<Project>) -> Result<(), String> {
        self.prepared.fetch_add(1, Ordering::SeqCst);
        Ok(())
    }
}

pub struct Setup {
    pub yaml: String,
    pub options: Options,
    pub settings: Settings,
    pub service: StandIn,
    pub model: Arc<SlowModel>,
    pub tools: Arc<NoTools>,
    pub folder: tempfile::TempDir,
}

pub struct Rig {
    pub setup: Setup,
    pub gateway: Gateway,
    pub ports: Ports,
    pub url: String,
    pub client: reqwest::Client,
    stop: oneshot::Sender<()>,
    serving: JoinHandle<Result<(), turnwise_actors::Error>>,
}

impl Setup {
    pub async fn new() -> Setup {
        let keys = Keys::new(Secret::new(KEY).unwrap())
            .with_operators("ana=anas-key, bo=bos-key")
            .unwrap();
        let secrets = [
            ("TOKEN", TOKEN),
            ("SECRET", SECRET),
            ("WEBHOOK_SECRET", WEBHOOK_SECRET),
            ("OTHER", "another-secret"),
            ("BLANK", " \n"),
        ];
        Setup {
            yaml: PROJECT.into(),
            options: Options { environment: secrets.into_iter().collect(), ..Options::new(keys) },
            settings: Settings::default(),
            service: StandIn::start().await,
            model: Arc::new(SlowModel(tokio::sync::Semaphore::new(0))),
            tools: Arc::default(),
            folder: tempfile::tempdir().unwrap(),
        }
    }

    pub fn project(&self, yaml: &str) -> Arc<Project> {
        let project = Project::from_yaml(&yaml.replace("STAND_IN", &self.service.url));
        Arc::new(project.unwrap_or_else(|report| panic!("{report}")))
    }

    pub async fn start(self) -> Rig {
        self.try_start().await.unwrap()
    }

    pub async fn try_start(self) -> Result<Rig, StartError> {
        let ports = Ports {
            model: self.model.clone(),
            tool: self.tools.clone(),
            router: None,
            store: stores::open(self.folder.path().join("store.db").to_str().unwrap())
                .await
                .unwrap(),
            clock: Arc::new(SystemClock),
        };
        let project = self.project(&self.yaml);
        let gateway =
            Gateway::start(project, ports.clone(), self.settings.clone(), self.options.clone())
                .await?;
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let (stop, stopped) = oneshot::channel();
        let served = gateway.clone();
        let serving =
            tokio::spawn(
                async move { served.serve(listener, async { drop(stopped.await) }).await },
            );
        Ok(Rig { setup: self, gateway, ports, url, client: reqwest::Client::new(), stop, serving })
    }
}

impl Rig {
    pub async fn start() -> Rig {
        Setup::new().await.start().await
    }

    pub async fn stop(self) -> Setup {
        self.stop.send(()).unwrap();
        self.serving.await.unwrap().unwrap();
        self.setup
    }

    pub async fn restart(self) -> Rig {
        self.stop().await.start().await
    }

    pub fn service(&self) -> &StandIn {
        &self.setup.service
    }

    /// A request to `/v1/conversations` + `path`, with a key.
    pub fn request(&self, key: &str, method: Method, path: &str) -> reqwest::RequestBuilder {
        self.client.request(method, format!("{}/v1/conversations{path}", self.url)).bearer_auth(key)
    }

    pub async fn get(&self, path: &str) -> (u16, Value) {
        answer(self.request(KEY, Method::GET, path)).await
    }

    pub async fn post(&self, path: &str, body: Value) -> (u16, Value) {
        answer(self.request(KEY, Method::POST, path).json(&body)).await
    }

    /// Writes as the customer, and gives the turn.
    pub async fn say(&self, id: &str, text: &str) -> Value {
        let (status, turn) = self.post(&format!("/{id}/messages"), json!({"text": text})).await;
        assert_eq!(status, 200, "{turn}");
        turn
    }

    pub async fn transcript(&self, id: &str) -> Vec<String> {
        texts(&self.get(&format!("/{id}/transcript?limit=1000")).await.1)
    }
}

pub async fn answer(request: reqwest::RequestBuilder) -> (u16, Value) {
    let response = request.send().await.unwrap();
    (response.status().as_u16(), response.json().await.unwrap_or_default())
}

/// The texts of a turn or a transcript.
pub fn texts(body: &Value) -> Vec<String> {
    let messages = body["messages"].as_array().unwrap_or_else(|| panic!("no messages in {body}"));
    messages.iter().map(|message| message["text"].as_str().unwrap().to_owned()).collect()
}

pub async fn eventually<T>(mut check: impl AsyncFnMut() -> Option<T>) -> T {
    for _ in 0..3000 {
        if let Some(found) = check().await {
            return found;
        }
        tokio::time::sleep(Duration::from_millis(10)).await;
    }
    panic!("it did not happen within 30 seconds");
}
