//! The flow turn on graph-flow.

use std::{sync::Arc, time::Duration};

use anyhow::{Context as _, Result, ensure};
use async_trait::async_trait;
use graph_flow::{
    Context, Graph, GraphBuilder, InMemorySessionStorage, NextAction, PostgresSessionStorage,
    Session, SessionStorage, Task, TaskResult,
};

use crate::drive::{self, Customer, FLOW_CONVERSATIONS, QUESTION, Run, WINDOW};

/// Takes the answer if one has come, and otherwise asks and waits.
struct Ask;

#[async_trait]
impl Task for Ask {
    fn id(&self) -> &str {
        "ask"
    }

    async fn run(&self, context: Context) -> graph_flow::Result<TaskResult> {
        let Some(answer) = context.remove("input") else {
            context.add_assistant_message(QUESTION.into());
            return Ok(TaskResult::new(Some(QUESTION.into()), NextAction::WaitForInput));
        };
        context.set("answer", answer)?;
        Ok(TaskResult::move_to_next_direct())
    }
}

/// Says a line, and goes on.
struct Say(&'static str, fn(&Context) -> String);

#[async_trait]
impl Task for Say {
    fn id(&self) -> &str {
        self.0
    }

    async fn run(&self, context: Context) -> graph_flow::Result<TaskResult> {
        context.add_assistant_message(self.1(&context));
        Ok(TaskResult::move_to_next_direct())
    }
}

fn answer(context: &Context) -> String {
    context.get("answer").unwrap_or_default()
}

fn graph() -> Result<Graph> {
    Ok(GraphBuilder::new("loop")
        .add_task(Arc::new(Ask))
        .add_task(Arc::new(Say("noted", |context| format!("Noted: {}", answer(context)))))
        .add_task(Arc::new(Say("too_short", |_| "Too short".into())))
        .add_conditional_edge("ask", |it| answer(it).chars().count() > 3, "noted", "too_short")
        .add_edge("noted", "ask")
        .add_edge("too_short", "ask")
        .build()?)
}

struct FlowCustomer {
    id: String,
    graph: Arc<Graph>,
    storage: Arc<dyn SessionStorage>,
}

impl FlowCustomer {
    async fn session(&self) -> Result<Session> {
        self.storage.get(&self.id).await?.context("the session is gone")
    }
}

impl Customer for FlowCustomer {
    // Load, execute and save by hand. `FlowRunner` takes no input, so it would cost a second load and save.
    async fn turn(&mut self, turn: u64) -> Result<()> {
        let mut session = self.session().await?;
        let text = drive::exchange(turn).0;
        session.context.set("input", text)?;
        session.context.add_user_message(text.into());
        self.graph.execute_session(&mut session).await?;
        let replies = session.context.get_last_messages(2);
        self.storage.save(session).await?;
        // In memory nothing above waits, and one conversation would have the thread to itself.
        tokio::task::yield_now().await;
        drive::check_replies(turn, replies.iter().map(|message| message.content.as_str()))
    }

    async fn audit(&mut self, turns: u64) -> Result<()> {
        let session = self.session().await?;
        ensure!(session.version == turns + 1, "a turn was not saved");
        ensure!(session.context.chat_history_len() == WINDOW, "the window is not full");
        Ok(())
    }
}

async fn run(storage: Arc<dyn SessionStorage>, time: Duration) -> Result<Run> {
    let graph = Arc::new(graph()?);
    let customers = drive::each(0..FLOW_CONVERSATIONS, |number| {
        let (graph, storage) = (graph.clone(), storage.clone());
        async move {
            let id = format!("customer-{number}");
            let mut session = Session::new_from_task(id.clone(), "ask");
            session.context = Context::with_max_chat_messages(WINDOW);
            for turn in 0..WINDOW.div_ceil(3) {
                let (text, line) = drive::exchange(turn as u64);
                session.context.add_user_message(text.into());
                session.context.add_assistant_message(line.into());
                session.context.add_assistant_message(QUESTION.into());
            }
            storage.save(session).await?;
            Ok(FlowCustomer { id, graph, storage })
        }
    });
    drive::drive(customers.await?, 1, time).await
}

pub async fn in_memory(time: Duration) -> Result<Run> {
    run(Arc::new(InMemorySessionStorage::new()), time).await
}

pub async fn on_postgres(url: &str, time: Duration) -> Result<Run> {
    run(Arc::new(PostgresSessionStorage::connect(url).await?), time).await
}
