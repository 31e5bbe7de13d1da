//! Following a conversation as it goes on.

use std::{collections::VecDeque, sync::Arc, time::Duration};

use tokio::sync::broadcast::{
    self,
    error::{RecvError, TryRecvError},
};
use turnwise_engine::{Text, Time};

use super::Turnwise;
use crate::{
    Error, Recorded,
    hub::Signal,
    log,
    runtime::Runtime,
    store::{Position, Start},
};

/// How often the store is looked at without a hint, which another replica's news may come without.
const POLL: Duration = Duration::from_secs(2);

/// What a subscriber hears.
#[derive(Clone, Debug, PartialEq)]
pub enum Update {
    /// A step was stored. Each comes once, in order.
    Step(Arc<Recorded>),
    /// A fragment of a reply that is being written. It is not stored, may be dropped, and reaches only subscribers in
    /// the process that asked the model.
    Preview(Text),
    /// The fragments since the last step are void.
    PreviewReset,
}

/// Follows one conversation. A subscriber that is slow misses previews, never steps, and holds nobody up.
pub struct Subscription {
    runtime: Arc<Runtime>,
    conversation: Text,
    signals: broadcast::Receiver<Signal>,
    /// The last step that was handed out or is in `read`.
    position: Position,
    read: VecDeque<Recorded>,
    /// Whether the store may have steps that no signal will bring.
    is_behind: bool,
    is_erased: bool,
}

impl Turnwise {
    /// Follows a conversation, which need not exist yet, from the step after `after`, or else from now.
    pub async fn subscribe(
        &self,
        conversation: &str,
        after: Option<Position>,
    ) -> Result<Subscription, Error> {
        let head = match self.head(conversation).await {
            Err(Error::NotFound) => 0,
            head => head?.position,
        };
        // A place beyond the head belongs to a conversation that was erased since, so all of this one is news.
        let after = after.map_or(head, |after| if after > head { 0 } else { after });
        Ok(Subscription::new(self.runtime(), conversation, after))
    }
}

impl Subscription {
    pub(super) fn new(runtime: &Arc<Runtime>, conversation: &str, after: Position) -> Subscription {
        let conversation = Text::from(conversation);
        Subscription {
            runtime: runtime.clone(),
            signals: runtime.hub.join(&conversation),
            conversation,
            position: after,
            read: VecDeque::new(),
            is_behind: true,
            is_erased: false,
        }
    }

    /// Waits for the next update. It is cancel safe, and may be called again after [`Error::Unavailable`]. It fails
    /// with [`Error::NotFound`] once the conversation is erased, and with [`Error::Stopped`] once the runtime is.
    pub async fn next(&mut self) -> Result<Update, Error> {
        loop {
            if self.is_erased {
                return Err(Error::NotFound);
            }
            if let Some(step) = self.read.pop_front() {
                return Ok(Update::Step(Arc::new(step)));
            }
            if self.is_behind {
                self.catch_up().await?;
                continue;
            }
            let signal = tokio::select! {
                biased;
                signal = self.signals.recv() => Some(signal),
                () = self.runtime.halted.cancelled() => return Err(Error::Stopped),
                () = tokio::time::sleep(POLL), if self.runtime.shared => None,
            };
            match signal {
                Some(Ok(signal)) => {
                    if let Some(update) = self.hear(signal) {
                        return Ok(update);
                    }
                }
                Some(Err(RecvError::Lagged(_))) => {
                    self.is_behind = true;
                    return Ok(Update::PreviewReset);
                }
                Some(Err(RecvError::Closed)) => return Err(Error::Stopped),
                None => self.poll().await?,
            }
        }
    }

    fn hear(&mut self, signal: Signal) -> Option<Update> {
        match signal {
            Signal::Update(Update::Step(step)) if step.position == self.position + 1 => {
                self.position += 1;
                return Some(Update::Step(step));
            }
            Signal::Update(Update::Step(step)) => self.is_behind |= step.position > self.position,
            Signal::Update(preview) => return Some(preview),
            Signal::Changed => self.is_behind = true,
            Signal::Erased => self.is_erased = true,
        }
        None
    }

    async fn catch_up(&mut self) -> Result<(), Error> {
        let steps = log::read(
            self.runtime.store(),
            &self.conversation,
            Start::At(self.position + 1),
            log::PAGE,
        )
        .await?;
        self.is_behind = steps.len() == log::PAGE;
        let Some(last) = steps.last() else { return Ok(()) };
        self.position = last.position;
        self.read.extend(steps);
        // The previews that are waiting may be of replies that were just read.
        loop {
            match self.signals.try_recv() {
                Ok(Signal::Update(Update::Step(step))) => {
                    self.is_behind |= step.position > self.position
                }
                Ok(signal) => drop(self.hear(signal)),
                Err(TryRecvError::Lagged(_)) => self.is_behind = true,
                Err(TryRecvError::Empty | TryRecvError::Closed) => return Ok(()),
            }
        }
    }

    async fn poll(&mut self) -> Result<(), Error> {
        let loaded = self.runtime.store().load(&self.conversation, 0, Time(i64::MAX)).await?;
        let head = loaded.map_or(0, |loaded| loaded.head.position);
        self.is_behind = head > self.position;
        self.is_erased = head < self.position;
        Ok(())
    }
}

impl Drop for Subscription {
    fn drop(&mut self) {
        self.runtime.hub.leave(&self.conversation);
    }
}
