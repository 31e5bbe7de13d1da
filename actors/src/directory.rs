//! Finds a conversation's session, starts one when there is none, and bounds what may wait for it.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

use dashmap::DashMap;
use ractor::ActorRef;
use turnwise_engine::Text;

use crate::{
    Error, Settings,
    runtime::Runtime,
    session::{self, Message},
};

/// The most bytes in a conversation's or an input's id.
const ID_BYTES: usize = 512;

/// Refuses an id that a store, a URL or a log could not hold.
pub(crate) fn check_id(of: &str, id: &str) -> Result<(), Error> {
    if id.is_empty() || id.len() > ID_BYTES || id.bytes().any(|byte| byte.is_ascii_control()) {
        return Err(Error::Invalid(format!(
            "the {of}'s id must have 1 to {ID_BYTES} bytes, and no control character"
        )));
    }
    Ok(())
}

#[derive(Default)]
pub(crate) struct Directory {
    entries: DashMap<Text, Entry, foldhash::fast::RandomState>,
    load: Arc<Load>,
}

struct Entry {
    session: ActorRef<Message>,
    slot: Arc<Slot>,
}

/// What is under way in the whole process.
#[derive(Default)]
pub(crate) struct Load {
    pub inputs: Count,
    pub chores: Count,
    pub sessions: Count,
}

/// A counter on a cache line of its own.
#[derive(Default)]
#[repr(align(64))]
pub(crate) struct Count(AtomicUsize);

impl Count {
    pub fn get(&self) -> usize {
        self.0.load(Relaxed)
    }
}

/// One session's place in the directory.
pub(crate) struct Slot {
    permits: AtomicUsize,
    load: Arc<Load>,
}

/// Why a session is wanted.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Errand {
    /// For an input, which is refused past the limits.
    Input,
    /// For the runtime's own ends, which it paces itself.
    Chore,
}

/// Travels with a message, since mailboxes are unbounded. A session stays in the directory while it has one out.
pub(crate) struct Permit {
    slot: Arc<Slot>,
    errand: Errand,
}

impl Permit {
    fn new(slot: &Arc<Slot>, errand: Errand, settings: &Settings) -> Result<Permit, Error> {
        let permit = Permit { slot: slot.clone(), errand };
        let here = slot.permits.fetch_add(1, Relaxed);
        let overall = permit.overall().0.fetch_add(1, Relaxed);
        match errand {
            Errand::Input if here >= settings.max_inputs_per_conversation => Err(Error::Busy),
            Errand::Input if overall >= settings.max_inputs => Err(Error::Overloaded),
            _ => Ok(permit),
        }
    }

    fn overall(&self) -> &Count {
        match self.errand {
            Errand::Input => &self.slot.load.inputs,
            Errand::Chore => &self.slot.load.chores,
        }
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        self.slot.permits.fetch_sub(1, Relaxed);
        self.overall().0.fetch_sub(1, Relaxed);
    }
}

impl Directory {
    pub fn load(&self) -> &Load {
        &self.load
    }

    pub fn sessions(&self) -> Vec<ActorRef<Message>> {
        self.entries.iter().map(|entry| entry.session.clone()).collect()
    }

    /// Sends a message to a session only if it is in memory.
    pub fn send_if_live(&self, conversation: &str, message: Message) {
        if let Some(entry) = self.entries.get(conversation) {
            let _ = entry.session.cast(message);
        }
    }

    /// Takes a session out unless a message is on its way to it. Permits are issued under the same lock.
    pub fn retire(&self, conversation: &str, slot: &Arc<Slot>) -> bool {
        self.remove_if(conversation, slot, || slot.permits.load(Relaxed) == 0)
    }

    /// Takes out a session that has ended, and says whether it was still there.
    pub fn remove(&self, conversation: &str, slot: &Arc<Slot>) -> bool {
        self.remove_if(conversation, slot, || true)
    }

    fn remove_if(&self, conversation: &str, slot: &Arc<Slot>, may: impl FnOnce() -> bool) -> bool {
        let removed = self
            .entries
            .remove_if(conversation, |_, entry| Arc::ptr_eq(&entry.slot, slot) && may());
        if removed.is_some() {
            self.load.sessions.0.fetch_sub(1, Relaxed);
        }
        removed.is_some()
    }
}

impl Runtime {
    /// Sends a message to a conversation's session, starting one if need be.
    pub(crate) fn deliver(
        self: &Arc<Self>,
        conversation: &str,
        errand: Errand,
        message: impl FnOnce(Permit) -> Message,
    ) -> Result<(), Error> {
        let Directory { entries, load } = &self.directory;
        let send = |entry: &Entry| {
            let permit = Permit::new(&entry.slot, errand, &self.settings)?;
            entry.session.cast(message(permit)).map_err(|_| self.lost_session())
        };
        if let Some(entry) = entries.get(conversation) {
            return send(&entry);
        }

        check_id("conversation", conversation)?;
        if errand == Errand::Input && load.inputs.get() >= self.settings.max_inputs {
            return Err(Error::Overloaded);
        }
        let id = Text::from(conversation);
        let entry = entries.entry(id.clone()).or_try_insert_with(|| {
            // Checked under the lock, so that a halt either sees this session or prevents it.
            if self.is_halted() {
                return Err(Error::Stopped);
            }
            let slot = Arc::new(Slot { permits: AtomicUsize::new(0), load: load.clone() });
            let session = session::spawn(self.clone(), id, slot.clone())?;
            load.sessions.0.fetch_add(1, Relaxed);
            Ok(Entry { session, slot })
        })?;
        send(&entry)
    }

    /// What a caller is told when a session ended without answering.
    pub(crate) fn lost_session(&self) -> Error {
        self.check_running().err().unwrap_or_else(|| {
            Error::Unavailable(
                "the conversation was interrupted; send the input again with the same id".into(),
            )
        })
    }
}
