//! The small values that everything else is made of.

use std::{fmt, ops::Add, time::Duration};

use serde::{Deserialize, Serialize};

/// The name of something in a project. Cloning one is cheap.
pub type Name = smol_str::SmolStr;

/// What somebody wrote. Cloning one is cheap.
pub type Text = smol_str::SmolStr;

/// A JSON object of the user's own data.
pub type Object = serde_json::Map<String, serde_json::Value>;

/// What stands in for a sensitive value.
pub const MASK: &str = "[redacted]";

macro_rules! number {
    ($(#[$doc:meta])* $name:ident($inner:ty)) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(transparent)]
        pub struct $name(pub $inner);

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }
    };
}

number! {
    /// A message's place in its transcript, from 1.
    Seq(u64)
}
number! {
    /// An input's place among those of its conversation, from 1. The turn that answers the input names it.
    Ticket(u64)
}
number! {
    /// Names one attempt at outside work, so that a late result is told from the awaited one.
    Token(u64)
}
number! {
    /// Names one confirmation within its conversation.
    GateId(u64)
}
number! {
    /// The first 64 bits of the SHA-256 of a project's definition.
    VersionId(u64)
}
number! {
    /// Milliseconds since the Unix epoch.
    Time(i64)
}

impl Add<Duration> for Time {
    type Output = Time;

    fn add(self, duration: Duration) -> Time {
        Time(self.0.saturating_add(i64::try_from(duration.as_millis()).unwrap_or(i64::MAX)))
    }
}

impl From<jiff::Timestamp> for Time {
    fn from(timestamp: jiff::Timestamp) -> Time {
        Time(timestamp.as_millisecond())
    }
}

impl From<Time> for jiff::Timestamp {
    fn from(time: Time) -> jiff::Timestamp {
        let limit = if time.0 < 0 { jiff::Timestamp::MIN } else { jiff::Timestamp::MAX };
        jiff::Timestamp::from_millisecond(time.0).unwrap_or(limit)
    }
}

/// For `skip_serializing_if`: what is at its default takes no room in the store.
pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Whether a text is empty, or nothing but white space.
pub(crate) fn is_blank(text: &str) -> bool {
    text.chars().all(char::is_whitespace)
}

/// The size of a value as compact UTF-8 JSON.
pub(crate) fn json_len(value: &impl Serialize) -> usize {
    serde_json::to_vec(value).map_or(usize::MAX, |bytes| bytes.len())
}
