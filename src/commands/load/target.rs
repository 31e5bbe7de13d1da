//! What is put under load.

use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use reqwest::{Client, Method, RequestBuilder, StatusCode, Url};
use serde::Serialize;
use turnwise::{Builder, Input, Project, Settings, Turnwise};

use super::{
    Args,
    stand_ins::{StandInModel, StandInTools},
};
use crate::commands::WrongUsage;

#[derive(Clone)]
pub enum Target {
    InProcess(Turnwise),
    Remote(Server),
}

#[derive(Clone)]
pub struct Server {
    client: Client,
    base: String,
    key: String,
}

#[derive(Serialize)]
struct Message<'a> {
    id: &'a str,
    text: &'a str,
}

impl Server {
    fn request(&self, method: Method, path: &str) -> RequestBuilder {
        let url = format!("{}/v1/conversations/{path}", self.base);
        self.client.request(method, url).bearer_auth(&self.key)
    }
}

impl Target {
    pub async fn in_process(project: Project, args: &Args) -> Result<Target> {
        let defaults = Settings::default();
        let settings = Settings {
            max_inputs: defaults.max_inputs.max(args.concurrency as usize),
            // The store may hold real conversations, whose timers are not for stand-ins to answer.
            wake_ups: false,
            ..defaults
        };
        let mut builder = Builder::new(project).store_at(&args.store).settings(settings);
        if !args.live {
            builder = builder.model(StandInModel(args.model_delay)).tools(StandInTools);
        }
        Ok(Target::InProcess(builder.start().await?))
    }

    /// Makes sure that the server is there and takes the key.
    pub async fn remote(url: &Url) -> Result<Target> {
        if !matches!(url.scheme(), "http" | "https") {
            bail!(WrongUsage("--url begins with http:// or https://".into()));
        }
        let key = std::env::var("TURNWISE_API_KEY")
            .map_err(|_| WrongUsage("set TURNWISE_API_KEY to the server's key".into()))?;
        let client = Client::builder().timeout(Duration::from_secs(120)).build()?;
        let server = Server { client, base: url.as_str().trim_end_matches('/').into(), key };
        let probe = server.request(Method::GET, "load-0").send().await;
        let status = probe.with_context(|| format!("cannot reach {url}"))?.status();
        ensure!(
            status != StatusCode::UNAUTHORIZED,
            "{url} does not take the key in TURNWISE_API_KEY"
        );
        Ok(Target::Remote(server))
    }

    /// Sends one message, and waits for the end of its turn.
    pub async fn send(&self, conversation: &str, id: &str, text: &str) -> Result<()> {
        match self {
            Target::InProcess(turnwise) => {
                turnwise.send(conversation, Input::text(text).with_id(id)).await?;
            }
            Target::Remote(server) => {
                let request = server.request(Method::POST, &format!("{conversation}/messages"));
                let response = request.json(&Message { id, text }).send().await?;
                let (status, body) = (response.status(), response.bytes().await?);
                ensure!(
                    status == StatusCode::OK,
                    "{status}: {:.300}",
                    String::from_utf8_lossy(&body)
                );
            }
        }
        Ok(())
    }

    pub async fn close(self) -> Result<()> {
        if let Target::InProcess(turnwise) = self {
            turnwise.shutdown().await?;
        }
        Ok(())
    }
}
