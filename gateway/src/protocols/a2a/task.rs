//! A conversation's log, read as tasks.
//!
//! A context is a conversation. A task is its turns up to the first that leaves nothing waiting, and its id is
//! `CONTEXT.POSITION`, with the place of the step before it. So tasks need no storage of their own.

use std::mem::take;

use a2a::{A2AError, Artifact, Message, Part, Task, TaskState, TaskStatus};
use serde_json::Value;
use turnwise_actors::{Error, Recorded, Turnwise, store::Position};
use turnwise_engine::{self as engine, Channel, Ending, Fact, Owner, Role, Status, TurnEnd};

use super::Failure;
use crate::{channels::numbered, ids::conversation_id, log::find_last};

pub struct Context<'a> {
    turnwise: &'a Turnwise,
    pub id: String,
    pub conversation: String,
}

impl<'a> Context<'a> {
    pub fn new(turnwise: &'a Turnwise, channel: &Channel, id: String) -> Context<'a> {
        Context { turnwise, conversation: conversation_id(channel, &id), id }
    }

    pub async fn of_task(
        turnwise: &'a Turnwise,
        channel: &Channel,
        id: &str,
    ) -> Result<(Context<'a>, Task), Failure> {
        let not_found = || A2AError::task_not_found(id);
        let (context, after) = id.rsplit_once('.').ok_or_else(not_found)?;
        let context = Context::new(turnwise, channel, context.into());
        match context.task_after(after.parse::<u32>().map_err(|_| not_found())?.into()).await {
            Err(Error::NotFound | Error::Invalid(_)) => Err(not_found().into()),
            task => Ok((context, task?)),
        }
    }

    /// The task that the log's last step belongs to.
    pub async fn latest_task(&self) -> Result<Task, Error> {
        let last = self.turnwise.summary(&self.conversation).await?.position;
        let ending = |step: &Recorded| ends_a_task(step).then_some(step.position);
        self.task_after(
            find_last(self.turnwise, &self.conversation, last - 1, ending).await?.unwrap_or(0),
        )
        .await
    }

    async fn task_after(&self, after: Position) -> Result<Task, Error> {
        let mut reading = Reading::default();
        let mut next = Some(after.saturating_sub(1));
        while let Some(from) = next.filter(|_| !reading.is_over) {
            let page = self.turnwise.steps(&self.conversation, from, 64).await?;
            for step in &page.items {
                if step.position == after && !ends_a_task(step) {
                    return Err(Error::NotFound);
                }
                if step.position > after && !reading.is_over {
                    reading.add(step);
                }
            }
            next = page.next;
        }
        reading.into_task(format!("{}.{after}", self.id), &self.id).ok_or(Error::NotFound)
    }
}

fn is_open(end: &TurnEnd) -> bool {
    end.owner == Owner::Human
        || matches!(end.status, Some(Status::Waiting | Status::AwaitingConfirmation))
}

fn ends_a_task(step: &Recorded) -> bool {
    let last_turn = step.facts.iter().rev().find_map(|fact| match fact {
        Fact::TurnEnded(end) => Some(!is_open(end)),
        _ => None,
    });
    last_turn == Some(true)
}

/// What a task's steps have shown so far.
#[derive(Default)]
struct Reading {
    state: Option<TaskState>,
    messages: Vec<engine::Message>,
    /// Of the turn that is under way.
    ending: Option<Ending>,
    /// Of the last turn that ended.
    ended: Option<Ending>,
    is_over: bool,
}

impl Reading {
    fn add(&mut self, step: &Recorded) {
        for fact in &step.facts {
            match fact {
                Fact::Message(message) => {
                    self.messages.push(message.clone());
                    self.state = Some(TaskState::Working);
                }
                Fact::Ended(ending) => self.ending = Some((**ending).clone()),
                Fact::TurnEnded(end) => {
                    self.ended = take(&mut self.ending);
                    let hung_up = step.facts.contains(&Fact::SessionEnded);
                    self.state = Some(match self.ended.as_ref().map(|ending| ending.status) {
                        _ if is_open(end) => TaskState::InputRequired,
                        Some(Status::Failed | Status::TimedOut) => TaskState::Failed,
                        Some(Status::Completed) => TaskState::Completed,
                        Some(Status::Cancelled) => TaskState::Canceled,
                        _ if hung_up => TaskState::Canceled,
                        _ => TaskState::Completed,
                    });
                }
                _ => {}
            }
        }
        self.is_over = ends_a_task(step);
    }

    fn into_task(self, id: String, context: &str) -> Option<Task> {
        // The messages are all the customer's, or all ours.
        let joined = |messages: &[engine::Message]| {
            let role =
                if messages[0].role == Role::Customer { a2a::Role::User } else { a2a::Role::Agent };
            let parts = messages
                .iter()
                .map(|message| Part::text(numbered(&message.text, &message.buttons)));
            Message {
                message_id: format!("{context}.m{}", messages[messages.len() - 1].seq),
                context_id: Some(context.into()),
                task_id: Some(id.clone()),
                ..Message::new(role, parts.collect())
            }
        };
        let sides =
            self.messages.chunk_by(|a, b| (a.role == Role::Customer) == (b.role == Role::Customer));
        let history = Vec::from_iter(sides.map(joined));
        let message = history.last().filter(|last| last.role == a2a::Role::Agent).cloned();

        let (outcome, result) = self
            .ended
            .filter(|_| self.is_over)
            .map_or((None, None), |end| (end.outcome, end.result));
        let artifact = result.map(|result| Artifact {
            artifact_id: "result".into(),
            name: outcome.clone().map(String::from),
            description: None,
            parts: vec![if let Value::String(text) = result {
                Part::text(text)
            } else {
                Part::data(result)
            }],
            metadata: None,
            extensions: None,
        });
        Some(Task {
            status: TaskStatus { state: self.state?, message, timestamp: None },
            artifacts: artifact.map(|artifact| vec![artifact]),
            history: Some(history),
            metadata: outcome.map(|outcome| [("outcome".into(), outcome.as_str().into())].into()),
            context_id: context.into(),
            id,
        })
    }
}
