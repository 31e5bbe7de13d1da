//! Times of day, alone or with a date.

use std::sync::LazyLock;

use jiff::civil::Time;
use regex::Regex;
use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

use super::{
    Setting,
    date::{date, words},
    question::pattern,
};
use crate::project::rfc3339;

/// The `format`s of JSON Schema that people type in their own way.
#[derive(Clone, Copy)]
pub(super) enum Format {
    Date,
    Time,
    DateTime,
}

impl Format {
    pub fn named(name: &str) -> Option<Format> {
        match name {
            "date" => Some(Format::Date),
            "time" => Some(Format::Time),
            "date-time" => Some(Format::DateTime),
            _ => None,
        }
    }

    /// The answer in ISO 8601. A time of day is in the project's zone.
    pub fn read(self, text: &str, setting: &Setting) -> Option<String> {
        let text: String = text.to_lowercase().nfd().filter(|c| !is_combining_mark(*c)).collect();
        let now = setting.project.zone.at(setting.now);
        let date = |text: &str| date(text, now.date(), setting);
        match self {
            Format::Date => date(&text).map(|date| date.to_string()),
            Format::Time => {
                let (rest, time) = split_time(&text)?;
                let offset = match now.offset().is_zero() {
                    true => "Z".to_owned(),
                    false => now.strftime("%:z").to_string(),
                };
                words(&rest).next().is_none().then(|| format!("{time}{offset}"))
            }
            Format::DateTime => {
                let (rest, time) = split_time(&text)?;
                // When the clocks change, some times of day come twice and some never.
                let civil = date(&rest)?.to_datetime(time);
                let at = now.time_zone().to_ambiguous_timestamp(civil).unambiguous().ok()?;
                Some(rfc3339(&setting.project.zone.at(at.into())))
            }
        }
    }
}

/// The time of day in a text, and the rest of the text.
fn split_time(text: &str) -> Option<(String, Time)> {
    static TIME: LazyLock<Regex> = LazyLock::new(|| {
        let twelve_hour = r"(?<hour>[0-9]{1,2})(?:[:.](?<minute>[0-9]{2}))?\s*(?<half>[ap])\.?m\b";
        let full_day =
            r"(?<h>[0-9]{1,2})(?:[:h](?<m>[0-9]{2})(?::(?<s>[0-9]{2}))?(?:\s*uhr)?|\s*(?:h|uhr))\b";
        pattern(&format!(r"(?:\b|t)(?:{twelve_hour}|{full_day})"))
    });
    let found = TIME.captures(text)?;
    let number = |name| found.name(name).and_then(|digits| digits.as_str().parse::<i8>().ok());
    let time = match found.name("half") {
        Some(half) => {
            let hour = number("hour").filter(|hour| (1..=12).contains(hour))? % 12;
            Time::new(
                hour + if half.as_str() == "p" { 12 } else { 0 },
                number("minute").unwrap_or(0),
                0,
                0,
            )
        }
        None => Time::new(number("h")?, number("m").unwrap_or(0), number("s").unwrap_or(0), 0),
    };
    Some((TIME.replace(text, " ").into_owned(), time.ok()?))
}
