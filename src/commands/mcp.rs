//! `turnwise mcp`: lets a coding assistant check, test and try a project.

use std::{
    path::PathBuf,
    process::{ExitCode, Stdio},
    sync::Arc,
};

use rmcp::{
    ServerHandler, ServiceExt,
    handler::server::wrapper::Parameters,
    model::{CallToolResult, Implementation, ServerCapabilities, ServerConfig},
    tool, tool_handler, tool_router,
};
use tokio::{process::Command, sync::OnceCell};
use turnwise_actors::Turnwise;
use turnwise_engine::Channel;
use turnwise_gateway::protocols::mcp::{Conversations, GetConversation, SendMessage};

/// The arguments of `turnwise mcp`.
#[derive(clap::Args)]
pub struct Args {
    /// The project: a folder, or one YAML file. It need not be free of errors yet
    project: PathBuf,
}

/// Serves MCP on standard input and output until the input ends.
#[tokio::main]
pub async fn run(args: Args) -> anyhow::Result<ExitCode> {
    let workbench =
        Workbench { project: std::path::absolute(args.project)?, trial: Arc::default() };
    workbench.serve(rmcp::transport::stdio()).await?.waiting().await?;
    Ok(ExitCode::SUCCESS)
}

#[derive(Clone)]
struct Workbench {
    project: PathBuf,
    /// Starts with the first message, and keeps conversations in memory.
    trial: Arc<OnceCell<Turnwise>>,
}

#[tool_router]
impl Workbench {
    /// The JSON Schema of a project's YAML files, with every key explained.
    #[tool(annotations(read_only_hint = true))]
    async fn schema(&self) -> Result<String, String> {
        command(|turnwise| turnwise.arg("schema")).await
    }

    /// Find the mistakes in the project as it is on disk now, each with its place and how to mend it.
    #[tool(annotations(read_only_hint = true))]
    async fn check(&self) -> Result<String, String> {
        command(|turnwise| turnwise.arg("check").arg(&self.project)).await
    }

    /// Run the scenarios in the project's *.test.yaml files, and list the nodes and exits that none of them takes.
    #[tool(annotations(read_only_hint = true))]
    async fn test(&self) -> Result<String, String> {
        command(|turnwise| turnwise.args(["test", "--coverage"]).arg(&self.project)).await
    }

    /// Talk to the project as a customer. This asks the real model and runs the project's real tools.
    #[tool]
    async fn send_message(
        &self,
        Parameters(message): Parameters<SendMessage>,
    ) -> Result<CallToolResult, String> {
        let turnwise = self.up_to_date().await.map_err(|error| format!("{error:#}"))?;
        conversations(turnwise).send(message).await
    }

    /// Read a conversation: its messages, its status, and the outcome and result of its last execution.
    #[tool(annotations(read_only_hint = true))]
    async fn get_conversation(
        &self,
        Parameters(which): Parameters<GetConversation>,
    ) -> Result<CallToolResult, String> {
        conversations(self.trial.get().ok_or("no message has been sent yet")?).read(which).await
    }

    async fn up_to_date(&self) -> anyhow::Result<&Turnwise> {
        let project = Arc::new(turnwise::load(&self.project)?);
        let turnwise = self
            .trial
            .get_or_try_init(|| turnwise::Builder::new(project.clone()).store_at("memory").start())
            .await?;
        if turnwise.project().version() != project.version() {
            turnwise.reload(project).await?;
        }
        Ok(turnwise)
    }
}

#[tool_handler]
impl ServerHandler for Workbench {
    fn get_info(&self) -> ServerConfig {
        let project = self.project.display();
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("turnwise", env!("CARGO_PKG_VERSION")))
            .with_instructions(format!(
                "Edit the Turnwise project at {project}, then call `check` and `test`."
            ))
    }
}

fn conversations(turnwise: &Turnwise) -> Conversations {
    Conversations::new(turnwise.clone(), Channel { name: "mcp".into(), ..Channel::default() })
}

/// Runs another of this program's commands, so that the assistant reads exactly what a person would.
async fn command(arguments: impl FnOnce(&mut Command) -> &mut Command) -> Result<String, String> {
    let run = async {
        let mut turnwise = Command::new(std::env::current_exe()?);
        arguments(&mut turnwise).stdin(Stdio::null()).kill_on_drop(true).output().await
    };
    let output = run.await.map_err(|error| format!("turnwise cannot run itself: {error}"))?;
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    if output.status.success() { Ok(text) } else { Err(text) }
}
