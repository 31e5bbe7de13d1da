//! The word or sign beside a number, as in `2 tickets` or `€20`.
//!
//! It may be left out only when it changes nothing. To "How many days?", `2 days` is 2 and `2 weeks` is not.

use std::sync::LazyLock;

use heck::ToSnakeCase;
use regex::Regex;

use super::{number::lists, question::pattern};

/// The signs, codes and names of each currency, in the singular.
const CURRENCIES: [&str; 11] = [
    "€ eur euro евро",
    "$ usd dollar dólar dolar dollari dollaro buck",
    "£ gbp pound quid",
    "¥ jpy cny yen yuan",
    "₹ inr rupee",
    "₩ krw",
    "₽ rub ruble rouble руб рублей",
    "₺ lira",
    "₪ ils shekel",
    "₦ ngn naira",
    "chf franc franken",
];

/// Words in a variable's name that say only that it is a number.
const COUNTING: &str = "n no nr num number of count total qty quantity amount";

/// What a question asks for a number of.
#[derive(Default)]
pub(super) struct Units {
    /// In lower case.
    nouns: Vec<String>,
    /// The currencies that an answer may name.
    currencies: Vec<&'static str>,
}

impl Units {
    /// `wordings` are in lower case.
    pub fn of(variable: &str, wordings: &[String]) -> Units {
        static COUNTED: LazyLock<Regex> = LazyLock::new(|| {
            pattern(
                r"\b(?:how many|number of|wie ?viele|cu[aá]nt[oa]s|quant[ieoa]s?|combien d[e'’]|hoeveel)\b ?(\w*)",
            )
        });
        static MEASURED: LazyLock<Regex> =
            LazyLock::new(|| pattern(r"(?:\b(?:in|en|em) |\()(\w+|%)[)?.: ]*$"));
        static NOT_MONEY: LazyLock<Regex> = LazyLock::new(|| {
            pattern(
                r"\b(?:how (?:many|old|long|far|tall|heavy)|number of|weigh\w*|wie ?viele|cu[aá]nt[oa]s|quant(?:[ie]|[oa]s)|combien d[e'’])\b",
            )
        });

        let name = variable.to_snake_case();
        let named: Vec<_> = name.split('_').filter(|word| !lists(COUNTING, word)).collect();
        let asked = wordings.iter().filter_map(|text| {
            // A question that counts two things has no one unit.
            let mut counted = COUNTED.captures_iter(text);
            let found = counted.next().or_else(|| MEASURED.captures(text));
            Some(found.filter(|_| counted.next().is_none())?[1].to_owned())
        });
        let mut nouns: Vec<_> = asked.filter(|noun| !noun.is_empty()).collect();
        let asked_for: Vec<_> = nouns.iter().filter_map(|noun| currency(noun)).collect();
        if let [noun] = named[..] {
            nouns.push(noun.to_owned());
        }

        let words = wordings
            .iter()
            .flat_map(|text| text.split(|c: char| !c.is_alphabetic()).chain(text.matches(is_sign)));
        let mut mentioned: Vec<_> = words.chain(named).filter_map(currency).collect();
        mentioned.sort_unstable();
        mentioned.dedup();
        let is_money = !wordings.iter().any(|text| NOT_MONEY.is_match(text));
        let currencies = match mentioned.len() {
            _ if !asked_for.is_empty() || !is_money => asked_for,
            0 => CURRENCIES.into(),
            1 => mentioned,
            _ => Vec::new(),
        };
        Units { nouns, currencies }
    }

    /// The answer without its unit, if it has one, and that is the one that was asked for.
    pub fn strip(&self, answer: &str) -> Option<String> {
        let answer = answer.to_lowercase();
        let (minus, answer) = answer.strip_prefix('-').map_or(("", &*answer), |rest| ("-", rest));
        let is_unit = |c: char| c.is_alphabetic() || is_sign(c) || c == '%';
        let (before, after) =
            (answer.trim_end_matches(is_unit), answer.trim_start_matches(is_unit));
        let (last, first) = (&answer[before.len()..], &answer[..answer.len() - after.len()]);
        let is_money = |unit| currency(unit).is_some_and(|it| self.currencies.contains(&it));
        let is_noun = |unit| self.nouns.iter().any(|noun| is_same_noun(noun, unit));
        let amount = if is_money(last) || is_noun(last) {
            before
        } else {
            is_money(first).then_some(after)?
        };
        Some(format!("{minus}{}", amount.trim()))
    }
}

fn is_sign(c: char) -> bool {
    !c.is_alphabetic() && CURRENCIES.iter().any(|names| names.starts_with(c))
}

fn currency(word: &str) -> Option<&'static str> {
    CURRENCIES.into_iter().find(|names| names.split(' ').any(|name| is_same_noun(name, word)))
}

/// Whether the two differ at most in number. A letter or two may be anything, as `m` is beside `ms`.
fn is_same_noun(one: &str, other: &str) -> bool {
    const PEOPLE: &str = "person persons people";
    const CHILDREN: &str = "child children";
    let is_plural_of = |plural: &str, singular: &str| {
        let ending = plural.strip_prefix(singular).filter(|_| singular.len() > 2);
        matches!(ending, Some("s" | "es" | "en"))
    };
    one == other
        || is_plural_of(one, other)
        || is_plural_of(other, one)
        || [PEOPLE, CHILDREN].iter().any(|forms| lists(forms, one) && lists(forms, other))
}
