//! The time zone that a project's days and times of day are in.

use std::sync::LazyLock;

use jiff::{
    Timestamp, ZonedDateTime,
    tz::{TimeZone, TimeZoneDatabase},
};

use crate::Time;

/// Built into the program: the engine reads no files, and every replica must agree.
pub(crate) static ZONES: LazyLock<TimeZoneDatabase> = LazyLock::new(TimeZoneDatabase::bundled);

#[derive(Clone, Debug)]
pub(crate) struct Zone(pub TimeZone);

impl Default for Zone {
    fn default() -> Zone {
        Zone(TimeZone::UTC)
    }
}

impl Zone {
    pub fn named(name: &str) -> Option<Zone> {
        ZONES.get(name.trim()).ok().map(Zone)
    }

    /// What calendars and clocks show there.
    pub fn at(&self, time: Time) -> ZonedDateTime {
        Timestamp::from(time).to_zoned_datetime(self.0.clone())
    }

    /// What a model needs to turn "tomorrow at nine" into a date and a time.
    pub fn describe_today(&self, now: Time) -> String {
        self.at(now).strftime("Today is %A, %F, and local times have the offset %:z.").to_string()
    }
}

/// A time in RFC 3339, to the second.
pub(crate) fn rfc3339(at: &ZonedDateTime) -> String {
    at.strftime(if at.offset().is_zero() { "%FT%TZ" } else { "%FT%T%:z" }).to_string()
}
