//! Dates.

use std::sync::LazyLock;

use jiff::{ToSpan, civil::Date};
use regex::Regex;
use unicode_normalization::UnicodeNormalization;

use super::{
    Setting,
    number::lists,
    question::{Tense, pattern},
};
use crate::project::{primary, region};

// English, German, Spanish, French, Italian, Dutch, Portuguese and Russian, without accents.
const MONTHS: [&str; 12] = [
    "january januar janner enero janvier gennaio januari janeiro января январь",
    "february februar febrero fevrier febbraio februari fevereiro февраля февраль",
    "march marz maerz marzo mars maart marco mrt марта",
    "april abril avril aprile апреля апрель",
    "may mai mayo maggio mei maio мая маи",
    "june juni junio juin giugno junho июня июнь",
    "july juli julio juillet luglio julho июля июль",
    "august agosto aout augustus августа",
    "september septiembre septembre settembre setembro сентября сентябрь",
    "october oktober octubre octobre ottobre outubro октября октябрь",
    "november noviembre novembre novembro ноября ноябрь",
    "december dezember diciembre decembre dicembre dezembro декабря декабрь",
];
const WEEKDAYS: [&str; 7] = [
    "monday mon montag lunes lundi lunedi maandag segunda",
    "tuesday tue tues dienstag martes mardi martedi dinsdag terca",
    "wednesday wed mittwoch miercoles mercredi mercoledi woensdag quarta",
    "thursday thu thur thurs donnerstag jueves jeudi giovedi donderdag quinta",
    "friday fri freitag viernes vendredi venerdi vrijdag sexta",
    "saturday sat samstag sabado samedi sabato zaterdag",
    "sunday sun sonntag domingo dimanche domenica zondag",
];
const DAYS_FROM_TODAY: [(i8, &str); 4] = [
    (-1, "yesterday gestern ayer hier ieri gisteren ontem вчера"),
    (0, "today heute hoy aujourd'hui oggi vandaag hoje сегодня"),
    (1, "tomorrow morgen manana demain domani amanha завтра"),
    (2, "ubermorgen dopodomani overmorgen послезавтра"),
];
const FILLERS: &str = "on the of this st nd rd th am den der el de del le er il op em dia o feira at um a las alle om as г года";

/// Languages that put the day before the month, and those that put the month first.
const DAY_FIRST: &str = "ar bg bn ca cs da de el es et fi fr he hi hr id it ms nb nl nn no pl pt ro ru sk sl sr sv sw ta th tr uk ur vi";
const MONTH_FIRST: &str = "ja ko zh hu";
const DAY_FIRST_ENGLISH: &str = "gb uk ie au nz in sg ng ke pk hk";

/// Runs of digits and runs of letters, without the words that mean nothing.
pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    static WORD: LazyLock<Regex> = LazyLock::new(|| pattern(r"[0-9]+|[^0-9\s.,/!-]+"));
    WORD.find_iter(text).map(|word| word.as_str()).filter(|word| !lists(FILLERS, word))
}

#[derive(Default)]
struct Parts<'a> {
    numbers: Vec<&'a str>,
    month: Option<i16>,
    numbers_before_month: usize,
    weekday: Option<i8>,
    relative: Option<i8>,
    /// The numbers carry their units, as in `3月4日`.
    largest_first: bool,
}

fn parts(text: &str) -> Option<Parts<'_>> {
    let mut parts = Parts::default();
    for word in words(text) {
        let abbreviates = |names: &&str| {
            word.chars().count() >= 3 && names.split(' ').any(|name| name.starts_with(word))
        };
        let months: Vec<_> = (1..).zip(&MONTHS).filter(|(_, names)| abbreviates(names)).collect();
        let repeated = if word.starts_with(|c: char| c.is_ascii_digit()) {
            parts.numbers.push(word);
            false
        } else if let Some(weekday) = WEEKDAYS.iter().position(|names| lists(names, word)) {
            parts.weekday.replace(weekday as i8).is_some()
        } else if let Some((days, _)) = DAYS_FROM_TODAY.iter().find(|(_, names)| lists(names, word))
        {
            parts.relative.replace(*days).is_some()
        } else if let [(month, _)] = months[..] {
            parts.numbers_before_month = parts.numbers.len();
            parts.month.replace(month).is_some()
        } else if ["年", "月", "日", "号", "년", "월", "일"]
            .iter()
            .any(|unit| unit.nfd().eq(word.chars()))
        {
            parts.largest_first = true;
            false
        } else {
            true
        };
        if repeated {
            return None;
        }
    }
    Some(parts)
}

pub(super) fn date(text: &str, today: Date, setting: &Setting) -> Option<Date> {
    let tense = setting.question.tense;
    let parts = parts(text)?;
    let number = |digits: &str| digits.parse::<i16>().ok();
    let on = |year: Option<&str>, month: i16, day: &str| {
        let on = |year| Date::new(year, month.try_into().ok()?, number(day)?.try_into().ok()?).ok();
        match year {
            Some(year) if year.len() == 4 => on(number(year)?),
            // Two digits mean the year that is at most twenty years ahead, or else the latest such year.
            Some(year) if year.len() == 2 => {
                let latest = today.year() + if tense == Tense::Ahead { 20 } else { 0 };
                on(latest - (latest - number(year)?).rem_euclid(100))
            }
            Some(_) => None,
            // A leap day can be eight years away.
            None => match tense {
                Tense::Ahead => {
                    (today.year()..=today.year() + 8).filter_map(on).find(|date| *date >= today)
                }
                Tense::Past => {
                    (today.year() - 8..=today.year()).filter_map(on).rfind(|date| *date <= today)
                }
                Tense::Birth => None,
            },
        }
    };
    let date =
        match (&parts.numbers[..], parts.month, parts.relative) {
            ([], None, Some(days)) => today.checked_add(days.days()).ok()?,
            // On a Friday, "Friday" may be today or in a week.
            ([], None, None) => {
                let days = (parts.weekday? - today.weekday().to_monday_zero_offset()).rem_euclid(7);
                let days = match tense {
                    _ if days == 0 => return None,
                    Tense::Ahead => days,
                    Tense::Past => days - 7,
                    Tense::Birth => return None,
                };
                today.checked_add(days.days()).ok()?
            }
            (_, _, Some(_)) => return None,
            ([day], Some(month), _) => on(None, month, day)?,
            ([year, day], Some(month), _) if year.len() == 4 => on(Some(year), month, day)?,
            // Two short numbers are a day and a year only with the month between them: "3-14 March" is a range.
            ([day, year], Some(month), _) if year.len() == 4 || parts.numbers_before_month == 1 => {
                on(Some(year), month, day)?
            }
            ([year, month, day], None, _) if year.len() == 4 => {
                on(Some(year), number(month)?, day)?
            }
            ([first, second, year @ ..], None, _) if year.len() <= 1 => {
                let year = year.first().copied();
                let (day_first, month_first) =
                    (on(year, number(second)?, first), on(year, number(first)?, second));
                match (day_first, month_first) {
                    _ if parts.largest_first => month_first.filter(|_| year.is_none())?,
                    (Some(one), Some(other)) if one != other => {
                        if puts_day_first(setting.language?)? { one } else { other }
                    }
                    _ => day_first.or(month_first)?,
                }
            }
            _ => return None,
        };
    parts
        .weekday
        .is_none_or(|weekday| weekday == date.weekday().to_monday_zero_offset())
        .then_some(date)
}

/// `None` where the language does not settle it, as with English that names no country.
fn puts_day_first(language: &str) -> Option<bool> {
    match (primary(language), region(language)) {
        (primary, region) if lists("en", primary) && lists(DAY_FIRST_ENGLISH, region) => Some(true),
        (primary, region) if lists("en", primary) => lists("us ph", region).then_some(false),
        (primary, _) if lists(MONTH_FIRST, primary) => Some(false),
        (primary, _) => lists(DAY_FIRST, primary).then_some(true),
    }
}
