//! Points in time, as templates read, compare, move and format them.

use std::{
    cmp::Ordering,
    fmt,
    sync::{Arc, LazyLock},
};

use jiff::{
    Span, Timestamp, ZonedDateTime,
    fmt::temporal::Pieces,
    tz::{TimeZone, TimeZoneDatabase},
};
use minijinja::{
    Environment, Error, ErrorKind, Value,
    value::{Object, ObjectRepr},
};

use crate::Time;

/// Built into the program: the engine reads no files, and every replica must agree.
static ZONES: LazyLock<TimeZoneDatabase> = LazyLock::new(TimeZoneDatabase::bundled);

#[derive(Clone, Debug)]
pub(super) struct Moment {
    at: ZonedDateTime,
    /// It was written without a zone. It counts as UTC until `timezone` gives it one.
    floating: bool,
    /// It was written as a date, and is shown as one while it stays at midnight.
    whole_day: bool,
}

impl From<Time> for Moment {
    fn from(time: Time) -> Moment {
        Moment {
            at: Timestamp::from(time).to_zoned_datetime(TimeZone::UTC),
            floating: false,
            whole_day: false,
        }
    }
}

impl Moment {
    /// A time, or a text that spells one in ISO 8601.
    pub fn of(value: &Value) -> Option<Moment> {
        value.downcast_object_ref::<Moment>().cloned().or_else(|| Moment::parse(value.as_str()?))
    }

    pub fn parse(text: &str) -> Option<Moment> {
        let pieces = Pieces::parse(text.trim()).ok()?;
        let civil = pieces.date().to_datetime(pieces.time().unwrap_or_default());
        let offset = pieces.to_numeric_offset().map(TimeZone::fixed);
        let zone = pieces.to_time_zone_with(&ZONES).ok()?;
        let floating = offset.is_none() && zone.is_none();
        let at = civil.to_zoned_datetime(offset.or(zone.clone()).unwrap_or(TimeZone::UTC)).ok()?;
        let at = zone.map_or(at.clone(), |zone| at.with_time_zone(zone));
        Some(Moment { at, floating, whole_day: pieces.time().is_none() })
    }

    pub fn time(&self) -> Time {
        self.at.timestamp().into()
    }

    /// Their order, if one is a time and the other is one or spells one.
    pub fn order(left: &Value, right: &Value) -> Option<Ordering> {
        left.downcast_object_ref::<Moment>().or(right.downcast_object_ref())?;
        Some(Moment::of(left)?.at.cmp(&Moment::of(right)?.at))
    }

    pub fn plus(self, duration: &Value) -> Option<Value> {
        self.moved(span(duration)?)
    }

    /// An earlier time, or the seconds since another time.
    pub fn minus(self, other: &Value) -> Option<Value> {
        match Moment::of(other) {
            Some(earlier) => Some(self.at.duration_since(&earlier.at).as_secs().into()),
            None => self.moved(span(other)?.negate()),
        }
    }

    fn moved(self, span: Span) -> Option<Value> {
        Some(Value::from_object(Moment { at: self.at.checked_add(span).ok()?, ..self }))
    }

    fn in_zone(self, name: &str) -> Option<Value> {
        let zone = ZONES.get(name).ok()?;
        let at = if self.floating {
            self.at.datetime().to_zoned_datetime(zone).ok()?
        } else {
            self.at.with_time_zone(zone)
        };
        Some(Value::from_object(Moment { at, floating: false, whole_day: false }))
    }

    fn format(&self, format: &str) -> Option<Value> {
        jiff::fmt::strtime::format(format, &self.at).ok().map(Value::from)
    }
}

/// A duration such as `1d`, or a number of seconds.
fn span(value: &Value) -> Option<Span> {
    match value.as_str() {
        Some(text) => text.trim().parse().ok(),
        None => Span::new().try_seconds(value.as_i64()?).ok(),
    }
}

impl Object for Moment {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Plain
    }

    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        match key.as_str()? {
            "year" => Some(self.at.year().into()),
            "month" => Some(self.at.month().into()),
            "day" => Some(self.at.day().into()),
            "hour" => Some(self.at.hour().into()),
            "minute" => Some(self.at.minute().into()),
            "weekday" => Some(self.at.weekday().to_monday_one_offset().into()),
            "timestamp" => Some(self.at.timestamp().as_second().into()),
            "date" => self.format("%F"),
            "time" => self.format("%H:%M"),
            _ => None,
        }
    }

    fn render(self: &Arc<Self>, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let format = match () {
            () if self.whole_day && self.at.time() == jiff::civil::Time::midnight() => "%F",
            () if self.at.offset().is_zero() => "%FT%TZ",
            () => "%FT%T%:z",
        };
        write!(f, "{}", self.at.strftime(format))
    }
}

pub(super) fn add_filters(library: &mut Environment<'static>) {
    fn with(value: &Value, filter: impl FnOnce(Moment) -> Option<Value>) -> Result<Value, Error> {
        Moment::of(value).and_then(filter).ok_or_else(|| ErrorKind::InvalidOperation.into())
    }
    library.add_filter("time", |value: Value| with(&value, |at| Some(Value::from_object(at))));
    library.add_filter("plus", |value: Value, by: Value| with(&value, |at| at.plus(&by)));
    library.add_filter("minus", |value: Value, by: Value| with(&value, |at| at.minus(&by)));
    library
        .add_filter("timezone", |value: Value, zone: String| with(&value, |at| at.in_zone(&zone)));
    library.add_filter("strftime", |value: Value, format: String| {
        with(&value, |at| at.format(&format))
    });
}
