//! Sending inputs.

use tokio::sync::oneshot;
use turnwise_engine::{CallControl, Fact, Input, Message, Name, Owner, Role, Status, TurnEnd};

use super::{Subscription, Turnwise, Update};
use crate::{
    Error,
    directory::{Errand, check_id},
    log::{self, Taken},
    session::{self, Awaited, Caller, Reply},
    store::{Position, Start},
};

/// How a turn ended.
#[derive(Clone, Debug, PartialEq)]
pub struct Answer {
    /// The replies, in order.
    pub messages: Vec<Message>,
    /// Who answers the next message.
    pub owner: Owner,
    /// The node that waits.
    pub node: Option<Name>,
    /// The state of the current execution, or else of the session's last.
    pub status: Option<Status>,
    /// What the gateway is to do with the call.
    pub call_control: Option<CallControl>,
}

impl Answer {
    pub(crate) fn new(messages: Vec<Message>, end: &TurnEnd) -> Answer {
        Answer {
            messages,
            owner: end.owner.clone(),
            node: end.node.clone(),
            status: end.status,
            call_control: end.call_control.as_deref().cloned(),
        }
    }

    /// The text of each reply.
    pub fn texts(&self) -> Vec<&str> {
        self.messages.iter().map(|message| message.text.as_str()).collect()
    }
}

/// An input is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Receipt {
    /// Its id was known already, so it took no effect.
    pub duplicate: bool,
}

impl Turnwise {
    /// Sends an input, and waits for the end of its turn. An input whose id is known takes no effect, and gets the
    /// answer that the first one got. Dropping the future does not stop the turn.
    pub async fn send(&self, conversation: &str, input: impl Into<Input>) -> Result<Answer, Error> {
        match self.admit(conversation, input.into(), true).await? {
            Reply::Answer(answer) => Ok(answer),
            Reply::Elsewhere(awaited) => {
                Box::pin(self.answer_from_log(conversation, *awaited)).await
            }
            Reply::Stored => {
                unreachable!("only those who want no answer are told that an input is stored")
            }
        }
    }

    /// Sends an input, and returns once it is stored. Its replies reach subscribers and the outbox.
    pub async fn submit(
        &self,
        conversation: &str,
        input: impl Into<Input>,
    ) -> Result<Receipt, Error> {
        let reply = self.admit(conversation, input.into(), false).await?;
        Ok(Receipt { duplicate: matches!(reply, Reply::Elsewhere(awaited) if awaited.duplicate) })
    }

    async fn admit(
        &self,
        conversation: &str,
        mut input: Input,
        wants_answer: bool,
    ) -> Result<Reply, Error> {
        let runtime = self.runtime();
        let (reply, replied) = oneshot::channel();
        let deliver = || {
            runtime.check_running()?;
            input.id.as_deref().map_or(Ok(()), |id| check_id("input", id))?;
            let now = runtime.now();
            input.written_at = Some(input.written_at.map_or(now, |at| at.min(now)));
            let message =
                |permit| session::Message::Input(input, Caller { reply, wants_answer, permit });
            runtime.deliver(conversation, Errand::Input, message)
        };
        let reply = match deliver() {
            Ok(()) => replied.await.unwrap_or_else(|_| Err(runtime.lost_session())),
            Err(error) => Err(error),
        };
        reply.inspect_err(|error| runtime.metrics.refused(error))
    }

    /// Follows the log until the turn that answers an input has ended. That works on any replica, at any later time.
    async fn answer_from_log(
        &self,
        conversation: &str,
        mut awaited: Awaited,
    ) -> Result<Answer, Error> {
        let mut subscription = Subscription::new(self.runtime(), conversation, awaited.after);
        // An erasure from before the subscription began would go unnoticed.
        self.head(conversation).await?;
        loop {
            let Update::Step(step) = subscription.next().await? else { continue };
            if let (Err(id), Some(Taken(taken, outcome))) = (&awaited.ticket, &step.input)
                && id == taken
            {
                awaited.ticket = Ok(outcome.clone().map_err(|refusal| *refusal)?);
            }
            for (index, fact) in step.facts.iter().enumerate() {
                if let (Fact::TurnEnded(end), Ok(ticket)) = (fact, &awaited.ticket)
                    && end.tickets.contains(ticket)
                {
                    return Ok(Answer::new(
                        self.replies(conversation, end, (step.position, index)).await?,
                        end,
                    ));
                }
            }
        }
    }

    /// The replies of the turn whose end is the fact at `ends_at`.
    async fn replies(
        &self,
        conversation: &str,
        end: &TurnEnd,
        ends_at: (Position, usize),
    ) -> Result<Vec<Message>, Error> {
        let mut replies = Vec::new();
        let (mut start, mut limit) = (Start::AfterMessage(end.after), 4);
        loop {
            let steps = log::read(self.runtime().store(), conversation, start, limit).await?;
            let Some(last) = steps.last().map(|step| step.position) else { return Ok(replies) };
            for step in steps {
                for (index, fact) in step.facts.into_iter().enumerate() {
                    match fact {
                        _ if (step.position, index) >= ends_at => return Ok(replies),
                        Fact::Message(message)
                            if message.seq > end.after && message.role != Role::Customer =>
                        {
                            replies.push(message);
                        }
                        _ => {}
                    }
                }
            }
            (start, limit) = (Start::At(last + 1), log::PAGE);
        }
    }
}
