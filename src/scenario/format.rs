//! A scenario as it is written.

use jiff::{Timestamp, civil::DateTime};
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;
use turnwise_engine::{Channel, Name, Object, Project, Time};

use super::{StandIns, Step, test_values::as_typed};

/// One conversation, and what is expected of it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Scenario {
    /// The behaviour that it shows.
    pub name: String,
    /// The agent or flow that stands in for the project's `start`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub start: Option<Name>,
    /// Variables that are set before the first step.
    #[serde(default, skip_serializing_if = "is_default")]
    pub variables: Object,
    /// When it begins. Without it, every run begins on Monday, 4 January 2027, at 9:00 UTC.
    #[serde(default, skip_serializing_if = "is_default")]
    pub now: Option<Moment>,
    /// What the customer's channel can do.
    #[serde(default, skip_serializing_if = "is_default")]
    pub channel: ChannelFlags,
    /// What outside tools answer, in every step.
    #[serde(default, skip_serializing_if = "is_default")]
    pub tools: StandIns,
    /// The steps, in order.
    pub steps: Vec<Step>,
}

/// What the customer's channel can do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ChannelFlags {
    /// It takes one reply a request.
    #[serde(skip_serializing_if = "is_default")]
    pub deferred: bool,
    /// The messages of tool flows are not sent.
    #[serde(skip_serializing_if = "is_default")]
    pub mute_tool_flows: bool,
    /// Buttons are a numbered list, so a typed number presses one.
    #[serde(skip_serializing_if = "is_default")]
    pub numbered_buttons: bool,
}

impl From<ChannelFlags> for Channel {
    fn from(flags: ChannelFlags) -> Channel {
        let ChannelFlags { deferred, mute_tool_flows, numbered_buttons } = flags;
        Channel { deferred, mute_tool_flows, numbered_buttons, ..Channel::default() }
    }
}

/// A point in time, such as `2027-03-01T09:00:00Z`. One without an offset is in the project's `timezone`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String", into = "String")]
pub enum Moment {
    /// The same everywhere.
    Exact(Time),
    /// What calendars and clocks show in the project's zone.
    Local(DateTime),
}

impl Moment {
    pub(super) fn time(self, project: &Project) -> Result<Time, jiff::Error> {
        match self {
            Moment::Exact(time) => Ok(time),
            Moment::Local(civil) => project.timezone().to_timestamp(civil).map(Time::from),
        }
    }
}

impl Default for Moment {
    fn default() -> Moment {
        Moment::Exact(Time(1_799_053_200_000))
    }
}

impl TryFrom<String> for Moment {
    type Error = String;

    fn try_from(text: String) -> Result<Moment, String> {
        (text.parse::<Timestamp>().map(|timestamp| Moment::Exact(timestamp.into())))
            .or_else(|_| text.parse().map(Moment::Local))
            .map_err(|_| format!("`now: {text}` is not a time, such as `2027-03-01T09:00:00Z`"))
    }
}

impl From<Moment> for String {
    fn from(moment: Moment) -> String {
        match moment {
            Moment::Exact(time) => Timestamp::from(time).to_string(),
            Moment::Local(civil) => civil.to_string(),
        }
    }
}

/// A list, which may be written as its only item.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum OneOrList<T> {
    /// Any number of items.
    List(Vec<T>),
    /// One item.
    One(T),
}

impl<T> OneOrList<T> {
    /// The items.
    pub fn as_slice(&self) -> &[T] {
        match self {
            OneOrList::List(items) => items,
            OneOrList::One(item) => std::slice::from_ref(item),
        }
    }
}

pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Tells a key whose value is null from a key that is left out.
pub(super) fn present<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Value>, D::Error> {
    Value::deserialize(from).map(Some)
}

/// Such a field's schema must take any value: where it asks for a text, the YAML reader drops a null.
pub(super) fn name_or_null<'de, D: Deserializer<'de>>(
    from: D,
) -> Result<Option<Option<Name>>, D::Error> {
    Ok(present(from)?.map(|value| (!value.is_null()).then(|| as_typed(&value).into())))
}
