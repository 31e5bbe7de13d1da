//! The session actor: one for each conversation in memory.
//!
//! It owns the conversation, and with it the hop counter, the history window and the owner. It steps, commits, and
//! only then acts. It waits for the store and for nothing else, so it can always take a hang-up or a takeover.

mod act;
mod catch_up;
mod commit;
mod inbox;
mod input;
mod plan;
mod resident;
mod work;

use std::{collections::VecDeque, sync::Arc};

use ractor::{Actor, ActorProcessingErr, ActorRef, ActorRuntime};
use tokio::sync::oneshot;
use turnwise_engine::{Input, Text};

use self::{act::Waiter, plan::Planned, resident::Resident, work::Work};
pub(crate) use self::{
    input::{Awaited, Caller, Reply},
    work::{JobId, Outcome},
};
use crate::{
    Error,
    directory::{Errand, Permit, Slot},
    hub::Signal,
    runtime::Runtime,
    store::{Position, StoreError},
    telemetry::Turn,
};

pub(crate) enum Message {
    Input(Input, Caller),
    /// From a node actor or a tool-flow actor.
    Outcome(Outcome),
    /// The store says that it is due. The sender is dropped once it has stepped.
    Wake(Permit, oneshot::Sender<()>),
    /// Another replica put an input into the inbox.
    Inbox,
    /// Try the store again.
    Retry,
    /// The sender is dropped once no turn is running.
    Settle(oneshot::Sender<()>),
    Erase(Permit, oneshot::Sender<Result<bool, Error>>),
    /// It was erased for its age.
    Forget,
    /// Leave memory, if nothing has happened since the last sweep.
    Sweep,
}

/// Why a session could not do what it set out to.
enum Failure {
    /// The store holds steps that this session has not seen. Loading again mends that.
    Stale,
    /// The engine turned an input down.
    Refused(Error),
    Error(Error),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        Failure::Error(error)
    }
}

impl From<StoreError> for Failure {
    fn from(error: StoreError) -> Failure {
        Failure::Error(error.into())
    }
}

struct Session {
    runtime: Arc<Runtime>,
    id: Text,
    slot: Arc<Slot>,
    myself: ActorRef<Message>,
    /// `None` until it is loaded, and whenever it may differ from what is stored.
    resident: Option<Resident>,
    /// The last record that this session wrote or loaded.
    position: Position,
    /// Whether the stored state waits for work that this session has started.
    driving: bool,
    work: Work,
    /// What has come back from that work and is not yet stepped. It piles up only while the store is away.
    outcomes: VecDeque<Outcome>,
    /// A step whose commit failed, and may have gone through.
    doubtful: Option<Box<Planned>>,
    waiters: Vec<Waiter>,
    turn: Option<Turn>,
    /// Let go of when no turn is running.
    until_settled: Vec<(Option<Permit>, Option<oneshot::Sender<()>>)>,
    /// How often the store has failed in a row, and whether a retry is on its way.
    failures: u8,
    retrying: bool,
    /// Sweeps since the last input, or `None` if there has been no input.
    sweeps: Option<u8>,
}

struct SessionActor;

pub(crate) fn spawn(
    runtime: Arc<Runtime>,
    id: Text,
    slot: Arc<Slot>,
) -> Result<ActorRef<Message>, Error> {
    let spawned = ActorRuntime::spawn_instant(None, SessionActor, (runtime, id, slot));
    spawned.map(|(session, _)| session).map_err(|error| Error::Internal(error.to_string()))
}

impl Actor for SessionActor {
    type Msg = Message;
    type State = Box<Session>;
    type Arguments = (Arc<Runtime>, Text, Arc<Slot>);

    async fn pre_start(
        &self,
        myself: ActorRef<Message>,
        (runtime, id, slot): Self::Arguments,
    ) -> Result<Box<Session>, ActorProcessingErr> {
        Ok(Box::new(Session {
            runtime,
            id,
            slot,
            myself,
            resident: None,
            position: 0,
            driving: false,
            work: Work::default(),
            outcomes: VecDeque::new(),
            doubtful: None,
            waiters: Vec::new(),
            turn: None,
            until_settled: Vec::new(),
            failures: 0,
            retrying: false,
            sweeps: None,
        }))
    }

    async fn handle(
        &self,
        _: ActorRef<Message>,
        message: Message,
        session: &mut Box<Session>,
    ) -> Result<(), ActorProcessingErr> {
        // An idle actor keeps room for this future, several times over, so what it awaits is boxed.
        match message {
            Message::Input(input, caller) => Box::pin(session.take_input(input, caller)).await,
            other => Box::pin(session.take_other(other)).await,
        }
        session.rest();
        Ok(())
    }
}

impl Session {
    async fn take_other(&mut self, message: Message) {
        match message {
            Message::Input(input, caller) => self.take_input(input, caller).await,
            Message::Outcome(outcome) => {
                self.outcomes.push_back(outcome);
                self.go_on(false).await;
            }
            Message::Wake(permit, _done) => {
                self.until_settled.push((Some(permit), None));
                self.wake().await;
            }
            Message::Inbox if self.resident.is_some() || self.driving => self.go_on(true).await,
            Message::Inbox => {}
            Message::Retry => {
                self.retrying = false;
                self.go_on(true).await;
            }
            Message::Settle(done) => self.until_settled.push((None, Some(done))),
            Message::Erase(_permit, reply) => drop(reply.send(self.erase().await)),
            Message::Forget if self.is_busy() => {}
            Message::Forget => {
                self.resident = None;
                self.sweeps = None;
            }
            Message::Sweep => self.sweeps = self.sweeps.filter(|sweeps| *sweeps == 0).map(|_| 1),
        }
    }

    async fn erase(&mut self) -> Result<bool, Error> {
        let erased = self.runtime.store().erase(&self.id).await;
        if erased.is_ok() {
            self.waiters.drain(..).for_each(|waiter| waiter.caller.fail(Error::NotFound));
            self.doubtful = None;
            self.sweeps = None;
            self.let_go();
            self.runtime.hub.publish(&self.id, || Signal::Erased);
            self.runtime.inbox_changes.send_replace(());
        } else if self.doubtful.is_none() {
            self.resident = None;
        }
        Ok(erased?)
    }

    /// Gives up what is in memory, and the work under way. Callers get their answers from the store instead.
    fn let_go(&mut self) {
        self.resident = None;
        self.driving = false;
        self.work.clear();
        self.outcomes.clear();
        self.turn = None;
        self.waiters.drain(..).for_each(Waiter::refer_to_store);
    }

    fn is_busy(&self) -> bool {
        self.driving || self.retrying || !self.work.is_empty()
    }

    /// Between turns: tells those who wait for that, and leaves memory unless there is reason to stay.
    fn rest(&mut self) {
        if self.is_busy() {
            return;
        }
        self.until_settled = Vec::new();
        let Runtime { directory, settings, .. } = &*self.runtime;
        let stays =
            self.sweeps.is_some() && directory.load().sessions.get() <= settings.max_sessions;
        if !stays && directory.retire(&self.id, &self.slot) {
            self.myself.stop(None);
        }
    }
}

/// However the actor ends, a panic in the store included, it leaves the directory, and a successor takes up its turn.
impl Drop for Session {
    fn drop(&mut self) {
        // It may have died in the very commit that begins or resumes a turn, before it was driving that turn.
        let was_busy = self.is_busy()
            || !self.until_settled.is_empty()
            || self.resident.as_ref().is_some_and(|it| it.conversation.is_working());
        self.let_go();
        if self.runtime.directory.remove(&self.id, &self.slot) && !self.runtime.is_halted() {
            self.runtime.metrics.panics.increment(1);
            if was_busy && let Ok(tokio) = tokio::runtime::Handle::try_current() {
                let (runtime, id) = (self.runtime.clone(), self.id.clone());
                tokio.spawn(async move {
                    tokio::time::sleep(catch_up::LONGEST_PAUSE).await;
                    runtime.deliver(&id, Errand::Chore, |permit| {
                        Message::Wake(permit, oneshot::channel().0)
                    })
                });
            }
        }
    }
}
