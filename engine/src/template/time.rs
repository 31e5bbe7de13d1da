//! Points in time, as templates read, compare, move and format them.

use std::{cmp::Ordering, fmt, sync::Arc};

use jiff::{Span, ZonedDateTime, fmt::temporal::Pieces, tz::TimeZone};
use minijinja::{
    Environment, Error, ErrorKind, State, Value,
    value::{Object, ObjectRepr},
};

use crate::{
    Time,
    project::{ZONES, Zone, rfc3339},
};

#[derive(Clone, Debug)]
pub(super) struct Moment {
    at: ZonedDateTime,
    /// It was written without a zone. It is in the project's, until the filter `timezone` gives it another.
    floating: bool,
    /// It was written as a date, and is shown as one while it stays at midnight.
    whole_day: bool,
}

impl Moment {
    pub fn new(time: Time, zone: &Zone) -> Moment {
        Moment { at: zone.at(time), floating: false, whole_day: false }
    }

    /// A time, or a text that spells one in ISO 8601.
    pub fn of(value: &Value, zone: &Zone) -> Option<Moment> {
        let moment = value.downcast_object_ref::<Moment>().cloned();
        moment.or_else(|| Moment::parse(value.as_str()?, zone))
    }

    pub fn parse(text: &str, Zone(home): &Zone) -> Option<Moment> {
        let pieces = Pieces::parse(text.trim()).ok()?;
        let civil = pieces.date().to_datetime(pieces.time().unwrap_or_default());
        let (offset, named) = (pieces.to_numeric_offset(), pieces.to_time_zone_with(&ZONES).ok()?);
        let floating = offset.is_none() && named.is_none();
        let at = match offset {
            None => civil.to_zoned_datetime(named.unwrap_or_else(|| home.clone())).ok()?,
            Some(offset) => {
                let at = civil.to_zoned_datetime(TimeZone::fixed(offset)).ok()?;
                // Backends write UTC whatever the place. Any other foreign offset is meant, as that of a flight is.
                let is_home = offset.is_zero() || offset == home.to_offset(at.timestamp());
                match named.or_else(|| is_home.then(|| home.clone())) {
                    Some(zone) => at.with_time_zone(zone),
                    None => at,
                }
            }
        };
        Some(Moment { at, floating, whole_day: pieces.time().is_none() })
    }

    pub fn time(&self) -> Time {
        self.at.timestamp().into()
    }

    /// Their order, if one is a time and the other is one or spells one.
    pub fn order(left: &Value, right: &Value, zone: &Zone) -> Option<Ordering> {
        left.downcast_object_ref::<Moment>().or(right.downcast_object_ref())?;
        Some(Moment::of(left, zone)?.at.cmp(&Moment::of(right, zone)?.at))
    }

    pub fn plus(self, duration: &Value) -> Option<Value> {
        self.moved(span(duration)?)
    }

    /// An earlier time, or the seconds since another time.
    pub fn minus(self, other: &Value, zone: &Zone) -> Option<Value> {
        match Moment::of(other, zone) {
            Some(earlier) => Some(self.at.duration_since(&earlier.at).as_secs().into()),
            None => self.moved(span(other)?.negate()),
        }
    }

    fn moved(self, span: Span) -> Option<Value> {
        Some(Value::from_object(Moment { at: self.at.checked_add(span).ok()?, ..self }))
    }

    fn in_zone(self, name: &str) -> Option<Value> {
        let Zone(zone) = Zone::named(name)?;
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
        match self.whole_day && self.at.time() == jiff::civil::Time::midnight() {
            true => write!(f, "{}", self.at.date()),
            false => f.write_str(&rfc3339(&self.at)),
        }
    }
}

/// They find the project's [`Zone`] in the state.
pub(super) fn add_filters(library: &mut Environment<'static>) {
    fn with(
        state: &State,
        value: &Value,
        filter: impl FnOnce(Moment, &Zone) -> Option<Value>,
    ) -> Result<Value, Error> {
        let filtered =
            state.get_extension().and_then(|zone| filter(Moment::of(value, zone)?, zone));
        filtered.ok_or_else(|| ErrorKind::InvalidOperation.into())
    }
    library.add_filter("time", |state: &State, value: Value| {
        with(state, &value, |at, _| Some(Value::from_object(at)))
    });
    library.add_filter("plus", |state: &State, value: Value, by: Value| {
        with(state, &value, |at, _| at.plus(&by))
    });
    library.add_filter("minus", |state: &State, value: Value, by: Value| {
        with(state, &value, |at, zone| at.minus(&by, zone))
    });
    library.add_filter("timezone", |state: &State, value: Value, name: String| {
        with(state, &value, |at, _| at.in_zone(&name))
    });
    library.add_filter("strftime", |state: &State, value: Value, format: String| {
        with(state, &value, |at, _| at.format(&format))
    });
}
