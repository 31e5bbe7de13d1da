//! Takes an input once, however often it is sent.

use tokio::sync::oneshot;
use turnwise_engine::{Event, Input, Text, Ticket};

use super::{Failure, Session, act::Waiter, plan::Origin};
use crate::{
    Answer, Error,
    directory::Permit,
    log::{self, Taken},
    store::{Position, Start},
};

/// How often an input is tried while other replicas keep getting in first.
pub(super) const ATTEMPTS: u32 = 50;

/// Whoever sent an input.
pub(crate) struct Caller {
    pub reply: oneshot::Sender<Result<Reply, Error>>,
    /// False when it is enough for them that the input is stored.
    pub wants_answer: bool,
    pub permit: Permit,
}

pub(crate) enum Reply {
    Answer(Answer),
    Stored,
    /// It is stored, and its answer is to be read from the log.
    Elsewhere(Box<Awaited>),
}

/// Where in the log an input's answer will be.
pub(crate) struct Awaited {
    /// Its step comes after this one.
    pub after: Position,
    /// Its ticket, or its id while it is in the inbox.
    pub ticket: Result<Ticket, Text>,
    pub duplicate: bool,
    pub _permit: Permit,
}

impl Caller {
    pub(super) fn fail(self, error: Error) {
        drop(self.permit);
        let _ = self.reply.send(Err(error));
    }

    pub(super) fn refer(self, after: Position, ticket: Result<Ticket, Text>, duplicate: bool) {
        let awaited = Awaited { after, ticket, duplicate, _permit: self.permit };
        let _ = self.reply.send(Ok(Reply::Elsewhere(Box::new(awaited))));
    }
}

/// What became of an input that this session did not step.
pub(super) enum Referred {
    Duplicate(Position, Ticket),
    Forwarded(Position, Text),
}

impl Session {
    pub(super) async fn take_input(&mut self, mut input: Input, caller: Caller) {
        self.sweeps = Some(0);
        let mut attempt = 0;
        let error = loop {
            let now = self.runtime.now();
            let is_cached = self.resident.is_some() && !self.driving;
            let print = input.id.as_deref().map_or(0, log::fingerprint);
            let mut failure = None;
            if !self.is_ready_for(print, now) {
                match Box::pin(self.make_ready_for(&mut input)).await {
                    Ok(None) => {}
                    Ok(Some(Referred::Duplicate(at, ticket))) => {
                        return caller.refer(at - 1, Ok(ticket), true);
                    }
                    Ok(Some(Referred::Forwarded(after, id))) => {
                        return caller.refer(after, Err(id), false);
                    }
                    Err(failed) => failure = Some(failed),
                }
            }
            let failure = match failure {
                Some(failure) => failure,
                None => {
                    // Only a shared store makes a second attempt likely enough to be worth a copy.
                    let again = self.runtime.shared.then(|| Box::new(input.clone()));
                    let origin = Origin::Input { id: input.id.clone(), inbox_entry: None };
                    let failure = match self.step(Event::Input(input), origin, now).await {
                        Ok(Some(planned)) => {
                            self.waiters.extend(Waiter::new(caller, &planned));
                            return self.act(planned);
                        }
                        Ok(None) => Failure::Error(Error::Internal(
                            "the engine passed an input over".into(),
                        )),
                        Err(failure) => failure,
                    };
                    let Some(again) = again else { break self.give_up(failure) };
                    input = *again;
                    failure
                }
            };
            attempt += 1;
            match failure {
                // The refusal may rest on a state that another replica has moved on from.
                Failure::Refused(Error::Conflict(_) | Error::Invalid(_))
                    if self.runtime.shared && is_cached =>
                {
                    self.resident = None;
                }
                Failure::Stale if attempt < ATTEMPTS => Box::pin(self.stand_back(attempt)).await,
                failure => break self.give_up(failure),
            }
        };
        caller.fail(error);
    }

    /// The usual case: nothing must come before the input, and its id is new.
    fn is_ready_for(&self, print: u32, now: turnwise_engine::Time) -> bool {
        self.is_caught_up(now)
            && self
                .resident
                .as_ref()
                .is_some_and(|resident| print == 0 || resident.ids.suspects(print).next().is_none())
    }

    async fn make_ready_for(&mut self, input: &mut Input) -> Result<Option<Referred>, Failure> {
        self.catch_up(true).await?;
        if let Some((position, Taken(_, outcome))) = self.find_earlier(input).await? {
            self.runtime.metrics.duplicates.increment(1);
            return Ok(Some(Referred::Duplicate(position, outcome.map_err(|refusal| *refusal)?)));
        }
        let resident = self.resident()?;
        if resident.held_elsewhere {
            return self.forward(input).await.map(Some);
        }
        if resident.inbox == super::resident::Inbox::Waiting {
            return Err(Error::Busy.into());
        }
        Ok(None)
    }

    /// The record that took an input with the same id.
    pub(super) async fn find_earlier(
        &mut self,
        input: &Input,
    ) -> Result<Option<(Position, Taken)>, Failure> {
        let Some(id) = &input.id else { return Ok(None) };
        let suspects: Vec<_> = self.resident()?.ids.suspects(log::fingerprint(id)).collect();
        for position in suspects {
            let step =
                log::read(self.runtime.store(), &self.id, Start::At(position), 1).await?.pop();
            if let Some(taken) =
                step.and_then(|step| step.input).filter(|Taken(earlier, _)| earlier == id)
            {
                return Ok(Some((position, taken)));
            }
        }
        Ok(None)
    }
}
