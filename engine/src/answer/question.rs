//! What the wording of a question says about its answer.

use std::sync::LazyLock;

use regex::Regex;

use super::{Reader, unit::Units};

#[derive(Default)]
pub(crate) struct Question {
    pub(super) units: Units,
    pub(super) tense: Tense,
}

/// Which day a date with no year, or a weekday, is.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Tense {
    /// The next such day.
    #[default]
    Ahead,
    /// The latest such day.
    Past,
    /// None: it may be any number of years ago.
    Birth,
}

impl Question {
    /// `wordings` are the question in each language, and its variable's description.
    pub fn new<'a>(
        variable: &str,
        reader: &Reader,
        wordings: impl Iterator<Item = &'a str>,
    ) -> Question {
        let wordings: Vec<_> = wordings.map(|text| text.trim().to_lowercase()).collect();
        Question {
            units: if reader.number { Units::of(variable, &wordings) } else { Units::default() },
            tense: if reader.calendar.is_empty() {
                Tense::Ahead
            } else {
                tense(variable, &wordings)
            },
        }
    }
}

fn tense(variable: &str, wordings: &[String]) -> Tense {
    static BIRTH: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"\b(?:(?:date of birth|birth ?date|dob|were you born|was \w+ born)|geburtsdatum|geboortedatum|naissance|nacimiento|nascita|nascimento)\b",
        )
    });
    static PAST: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"\b(?:when|day|date) (?:did|was|were)\b"));
    // "When did you want to come?" is polite, and not about the past.
    static PLANNED: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"\b(?:want\w*|wish\w*|need\w*|plan\w*|hop(?:e|ing)|think\w*|looking|expect\w*|intend\w*|going|mind|due|for)\b",
        )
    });
    let name = variable.to_lowercase().replace('_', " ");
    if wordings.iter().chain([&name]).any(|text| BIRTH.is_match(text)) {
        Tense::Birth
    } else if wordings
        .iter()
        .any(|text| PAST.find(text).is_some_and(|at| !PLANNED.is_match(&text[at.end()..])))
    {
        Tense::Past
    } else {
        Tense::Ahead
    }
}

pub(super) fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is well formed")
}
