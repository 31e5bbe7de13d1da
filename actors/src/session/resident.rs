//! A conversation in memory, and how it gets there.

use turnwise_engine::{Conversation, Message, Seq, Text, Time};

use super::{Failure, Session};
use crate::{
    Error,
    log::{self, Briefings, InputIds, Recorded},
    store::{IdBlock, Listing, Loaded},
};

/// How long a session may stay in memory at a stretch. Loading it again forgets the input ids that are too old.
const LONGEST_STAY_MS: i64 = 24 * 60 * 60 * 1000;

pub(super) struct Resident {
    pub conversation: Conversation,
    pub incarnation: i64,
    pub last_seq: Seq,
    /// What the store's indexes say.
    pub listing: Option<Listing>,
    pub wake_at: Option<Time>,
    /// False when the stored wake-up may not be `wake_at`: after a load or a claim.
    pub knows_wake: bool,
    pub ids: InputIds,
    pub briefings: Briefings,
    /// The running turn's replies: all of those after `replies_after`.
    pub replies: Vec<Message>,
    pub replies_after: Seq,
    /// Another replica is at work on it, so this copy may only be read.
    pub held_elsewhere: bool,
    pub inbox: Inbox,
    loaded_at: Time,
}

/// What a session knows of the inputs that other replicas took for it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Inbox {
    Empty,
    /// The conversation has been working since it last looked.
    Unknown,
    /// Some are waiting.
    Waiting,
}

impl Resident {
    fn new(id: &Text, now: Time) -> Resident {
        Resident {
            conversation: Conversation::new(id.clone(), now),
            incarnation: fastrand::i64(..),
            last_seq: Seq(0),
            listing: None,
            wake_at: None,
            knows_wake: false,
            ids: InputIds::default(),
            briefings: Briefings::default(),
            replies: Vec::new(),
            replies_after: Seq(0),
            held_elsewhere: false,
            inbox: Inbox::Empty,
            loaded_at: now,
        }
    }

    pub fn is_due(&self, now: Time) -> bool {
        self.conversation.wake_at().is_some_and(|at| at <= now)
    }

    pub fn has_overstayed(&self, now: Time) -> bool {
        now.0 - self.loaded_at.0 > LONGEST_STAY_MS
    }
}

impl Session {
    /// The conversation, once it is loaded.
    pub(super) fn resident(&mut self) -> Result<&mut Resident, Failure> {
        self.resident.as_mut().ok_or(Failure::Stale)
    }

    /// Reads the snapshot, and as much of the log as the history window and the input ids need. Nothing is replayed.
    pub(super) async fn load(&mut self) -> Result<(), Error> {
        let (store, now) = (self.runtime.store(), self.runtime.now());
        let mut resident = Resident::new(&self.id, now);
        let mut position = 0;
        let loaded =
            store.load(&self.id, IdBlock::RECORDS as usize, InputIds::horizon(now)).await?;
        if let Some(Loaded { head, records, id_blocks, held_elsewhere, has_inbox }) = loaded {
            let newest = records.iter().map(Recorded::decode).collect::<Result<Vec<_>, _>>()?;
            let ids = InputIds::restore(&id_blocks, &newest);
            let mut conversation = Conversation::from_snapshot(self.id.clone(), &head.snapshot)?;
            conversation.restore_history(
                log::history(store, &self.id, newest, conversation.history_len()).await?,
            );
            self.runtime.versions.fetch_for(&conversation, store).await?;
            position = head.position;
            resident = Resident {
                incarnation: head.incarnation,
                last_seq: head.last_seq,
                listing: Some(head.listing),
                ids,
                replies_after: head.last_seq,
                held_elsewhere,
                inbox: match (has_inbox, self.runtime.shared && conversation.is_working()) {
                    (true, _) => Inbox::Waiting,
                    (false, true) => Inbox::Unknown,
                    (false, false) => Inbox::Empty,
                },
                conversation,
                ..resident
            };
        }
        if position != self.position || resident.held_elsewhere {
            self.let_go();
        }
        self.position = position;
        self.resident = Some(resident);
        Ok(())
    }
}
