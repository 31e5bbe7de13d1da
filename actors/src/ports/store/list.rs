//! Finding conversations by where they stand.

use std::{fmt, str::FromStr};

use turnwise_engine::{Name, Owner, Status, Text, Time};

use super::Head;

/// The columns that lists search by.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Listing {
    /// Who answers the next message.
    pub owner: Owner,
    /// The state of the current execution, or else of the session's last.
    pub status: Option<Status>,
    /// The handover's queue.
    pub queue: Option<Name>,
    /// Whether a confirmation waits for an operator.
    pub awaits_approval: bool,
    /// When any of the above last changed.
    pub since: Time,
}

impl Listing {
    /// Whether it belongs in the operators' inbox: a human is the owner, or must approve something.
    pub fn needs_person(&self) -> bool {
        self.owner == Owner::Human || self.awaits_approval
    }
}

/// Which conversations to list. All that is set must hold.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Filter {
    /// The owner's [name](Owner::name): an agent's, a flow's, or `human`.
    pub owner: Option<Name>,
    /// The execution's state.
    pub status: Option<Status>,
    /// The handover's queue.
    pub queue: Option<Name>,
    /// Only those in which a confirmation waits for an operator.
    pub awaits_approval: bool,
    /// Only those that [need a person](Listing::needs_person).
    pub needs_person: bool,
    /// Reverses the order, which is otherwise oldest first.
    pub newest_first: bool,
}

impl Filter {
    /// Whether a conversation passes.
    pub fn admits(&self, listing: &Listing) -> bool {
        self.owner.as_ref().is_none_or(|owner| owner == listing.owner.name())
            && (self.status.is_none() || self.status == listing.status)
            && (self.queue.is_none() || self.queue == listing.queue)
            && (!self.awaits_approval || listing.awaits_approval)
            && (!self.needs_person || listing.needs_person())
    }
}

/// A place in a list. It can be written as text and parsed again.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cursor {
    /// The last row's [`Listing::since`].
    pub since: Time,
    /// The last row's id.
    pub conversation: Text,
}

impl fmt::Display for Cursor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.since, self.conversation)
    }
}

impl FromStr for Cursor {
    type Err = crate::Error;

    fn from_str(text: &str) -> Result<Cursor, crate::Error> {
        text.split_once('.')
            .filter(|(_, id)| !id.contains(char::is_control))
            .and_then(|(since, id)| {
                Some(Cursor { since: Time(since.parse().ok()?), conversation: id.into() })
            })
            .ok_or_else(|| {
                crate::Error::Invalid("the cursor is not one that a list gave as `next`".into())
            })
    }
}

/// One row of a list.
#[derive(Clone, Debug, PartialEq)]
pub struct Listed {
    /// The conversation's id.
    pub conversation: Text,
    /// Its head.
    pub head: Head,
}
