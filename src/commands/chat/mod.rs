//! `turnwise chat`: a conversation in the terminal, or through a pipe.

mod keyboard;
mod line;
mod save;
mod screen;

use std::{path::PathBuf, process::ExitCode};

use turnwise::{
    Builder, ProjectFiles,
    scenario::{ChannelFlags, Scenario},
};
use turnwise_actors::{Error, Settings, Subscription, Turnwise, Update, store::Position};
use turnwise_engine::{Channel, Content, Input, Role, Seq};

use self::{keyboard::Keyboard, line::Line, screen::Screen};
use super::WrongUsage;

const CHANNEL: ChannelFlags =
    ChannelFlags { numbered_buttons: true, deferred: false, mute_tool_flows: false };

/// The arguments of `turnwise chat`.
#[derive(clap::Args)]
#[command(after_help = line::HELP)]
pub struct Args {
    /// The project: a folder, or one YAML file
    #[arg(default_value = ".")]
    project: PathBuf,
    /// Keep the conversation under this id, and go on with it next time
    #[arg(long, value_name = "ID")]
    conversation: Option<String>,
    /// A SQLite path, a postgres:// URL or `memory` [default: `memory`, or with --conversation a file in .turnwise/]
    #[arg(long)]
    store: Option<String>,
    /// Begin with this agent or flow in place of the project's `start`
    #[arg(long, value_name = "NAME")]
    start: Option<String>,
    /// Show each exit, tool call and change of owner, on stderr
    #[arg(long)]
    trace: bool,
}

/// Talks until the input ends.
#[tokio::main]
pub async fn run(args: Args) -> anyhow::Result<ExitCode> {
    let files = ProjectFiles::find(&args.project)?;
    let project = turnwise::load(&args.project)?;
    let store = match (args.store, &args.conversation) {
        (Some(store), _) => store,
        // Not the file of `serve`, which one process at a time can open.
        (None, Some(_)) => super::default_store(&files.folder, "chat.db")?,
        (None, None) => "memory".into(),
    };
    // In a store that a gateway shares, what is said to a channel's customer must still reach its outbox.
    let settings = Settings {
        #[cfg(feature = "gateway")]
        outbox: Some(turnwise::gateway::channels::outbox_policy(Vec::new())),
        ..Settings::default()
    };
    let turnwise = Builder::new(project).store_at(store).settings(settings).start().await?;
    let id = args.conversation.unwrap_or_else(|| format!("chat-{}", turnwise.now()));
    let heading =
        Scenario { start: args.start.map(Into::into), channel: CHANNEL, ..Scenario::default() };
    let (keyboard, mut screen) = keyboard::open(args.trace)?;
    for notice in super::notices(&turnwise.project()) {
        screen.warn(&format!("warning: {notice}"));
    }
    let ended = async {
        Chat::open(turnwise.clone(), id, screen, heading, files.folder).await?.talk(keyboard).await
    };
    let ended = ended.await;
    turnwise.shutdown().await?;
    ended
}

struct Chat {
    turnwise: Turnwise,
    id: String,
    updates: Subscription,
    /// The last step that the screen has shown.
    shown: Position,
    screen: Screen,
    /// What a saved scenario begins with.
    heading: Scenario,
    folder: PathBuf,
}

impl Chat {
    async fn open(
        turnwise: Turnwise,
        id: String,
        mut screen: Screen,
        heading: Scenario,
        folder: PathBuf,
    ) -> anyhow::Result<Chat> {
        if let Some(start) = &heading.start {
            let prepare =
                Content::Prepare { start: Some(start.clone()), variables: Box::default() };
            turnwise.send(&id, prepare).await.map_err(|error| match error {
                Error::Invalid(why) => anyhow::Error::from(WrongUsage(format!("--start: {why}"))),
                error => error.into(),
            })?;
        }
        let (shown, last) = match turnwise.summary(&id).await {
            Ok(summary) => (summary.position, summary.view.last_seq),
            Err(Error::NotFound) => Default::default(),
            Err(error) => return Err(error.into()),
        };
        if last.0 > 0 {
            let newest = turnwise.transcript(&id, Seq(last.0 - 1), 1).await?.items;
            screen.note(&format!("Going on with conversation {id}."));
            for (_, message) in newest.iter().filter(|(_, it)| it.role != Role::Customer) {
                screen.recall(message)?;
            }
        }
        let updates = turnwise.subscribe(&id, Some(shown)).await?;
        Ok(Chat { turnwise, id, updates, shown, screen, heading, folder })
    }

    /// Through a pipe, a line that could not be acted on makes the status 1.
    async fn talk(mut self, mut keyboard: Keyboard) -> anyhow::Result<ExitCode> {
        let turnwise = self.turnwise.clone();
        let mut status = ExitCode::SUCCESS;
        self.watch(turnwise.settle()).await??;
        loop {
            self.catch_up().await?;
            self.screen.prompting(true);
            let typed = self.watch(keyboard.next()).await??;
            self.screen.prompting(false);
            let Some(typed) = typed else { break };
            let done = match line::parse(&typed) {
                Ok(Line::Quit) => break,
                Ok(line) => self.act(line).await?,
                Err(mistake) => Err(mistake),
            };
            if let Err(error) = done {
                self.screen.warn(&format!("error: {error:#}"));
                status = if self.screen.is_terminal() { status } else { ExitCode::FAILURE };
            }
        }
        self.catch_up().await?;
        Ok(status)
    }

    /// The outer error ends the chat, and the inner one concerns only this line.
    async fn act(&mut self, line: Line) -> anyhow::Result<anyhow::Result<()>> {
        let (turnwise, id) = (self.turnwise.clone(), self.id.clone());
        let note = match line {
            Line::Send(input) => {
                let channel = Channel { name: "chat".into(), ..CHANNEL.into() };
                let sent =
                    self.watch(turnwise.send(&id, Input::with_channel(input, channel))).await?;
                return Ok(sent.map(drop).map_err(Into::into));
            }
            Line::Wait(duration) => {
                self.watch(tokio::time::sleep(duration)).await?;
                return Ok(self.watch(turnwise.settle()).await?.map(drop).map_err(Into::into));
            }
            Line::Save(name) => {
                let heading = Scenario { name, ..self.heading.clone() };
                save::save(&turnwise, &id, heading, &self.folder).await
            }
            Line::State => match turnwise.view(&id).await {
                Ok(view) => serde_json::to_string_pretty(&view).map_err(Into::into),
                Err(error) => Err(error.into()),
            },
            Line::Help => Ok(line::HELP.into()),
            Line::Blank | Line::Quit => return Ok(Ok(())),
        };
        Ok(note.map(|note| self.screen.note(&note)))
    }

    /// Shows what happens in the conversation until `work` is done.
    async fn watch<T>(&mut self, work: impl Future<Output = T>) -> anyhow::Result<T> {
        let mut work = std::pin::pin!(work);
        loop {
            tokio::select! {
                biased;
                done = &mut work => return Ok(done),
                update = self.updates.next() => self.show(update?)?,
            }
        }
    }

    /// Shows the steps that are stored, and have not been heard of yet.
    async fn catch_up(&mut self) -> anyhow::Result<()> {
        let stored = self.turnwise.summary(&self.id).await.map_or(0, |summary| summary.position);
        while self.shown < stored {
            let update = self.updates.next().await?;
            self.show(update)?;
        }
        Ok(())
    }

    fn show(&mut self, update: Update) -> anyhow::Result<()> {
        if let Update::Step(step) = &update {
            self.shown = step.position;
        }
        self.screen.show(&update)
    }
}
