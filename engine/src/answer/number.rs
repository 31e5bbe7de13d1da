//! Numbers, with their separators as each language writes them.

use serde_json::{Number, Value};

use crate::project::{primary, region};

const WORDS: [&str; 21] = [
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
    "twenty",
];

/// Languages that write one and a half as `1,5`, and those that write `1.5`.
const DECIMAL_COMMA: &str = "af az be bg bs ca cs da de el es et eu fi fr gl hr hu hy id is it ka kk lt lv mk nb nl nn no pl pt ro ru sk sl sq sr sv tr uk uz vi";
const DECIMAL_POINT: &str =
    "am bn cy en fil ga gu he hi ja kn ko ml mr ms mt my ne pa si sw ta te th tl ur zh";

/// Regions that write a point although their language has a comma.
const POINT_REGIONS: [(&str, &str); 3] =
    [("es", "419 mx us pe pr do gt hn ni pa sv"), ("de", "ch li"), ("it", "ch")];

pub(super) fn lists(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed.eq_ignore_ascii_case(word))
}

fn decimal_mark(language: &str) -> Option<char> {
    let (primary, region) = (primary(language), region(language));
    let exception = POINT_REGIONS
        .iter()
        .any(|(language, regions)| lists(language, primary) && lists(regions, region));
    let point = (exception || lists(DECIMAL_POINT, primary)).then_some('.');
    point.or(lists(DECIMAL_COMMA, primary).then_some(','))
}

pub(super) fn read(text: &str, language: Option<&str>) -> Option<Value> {
    if let Some(number) = WORDS.iter().position(|word| word.eq_ignore_ascii_case(text)) {
        return Some(number.into());
    }
    let (sign, text) = match text.strip_prefix('-') {
        Some(rest) => ("-", rest.trim_start()),
        None => ("", text.strip_prefix('+').unwrap_or(text)),
    };
    let (whole, fraction) = split(text, language.and_then(decimal_mark))?;
    if !fraction.bytes().all(|byte| byte.is_ascii_digit())
        || whole.is_empty() && fraction.is_empty()
    {
        return None;
    }
    let whole = ungroup(whole)?;
    if fraction.bytes().all(|digit| digit == b'0') {
        return format!("{sign}0{whole}").parse::<i64>().ok().map(Value::from);
    }
    Number::from_f64(format!("{sign}0{whole}.{fraction}").parse().ok()?).map(Value::from)
}

/// The digits before and after the decimal mark.
fn split(text: &str, usual_mark: Option<char>) -> Option<(&str, &str)> {
    if let Some(arabic) = text.split_once('٫') {
        return Some(arabic);
    }
    let Some(at) = text.rfind(['.', ',']) else { return Some((text, "")) };
    let (before, mark, after) = (&text[..at], char::from(text.as_bytes()[at]), &text[at + 1..]);
    if before.contains(mark) {
        return Some((text, ""));
    }
    let could_group = after.len() == 3
        && (1..=3).contains(&before.len())
        && !before.starts_with('0')
        && before.bytes().all(|byte| byte.is_ascii_digit());
    // With no language, `1,200` is twelve hundred, as the engine's own English has it. `1.200` could be either.
    let is_decimal = !could_group || mark == usual_mark.or((mark == ',').then_some('.'))?;
    Some(if is_decimal { (before, after) } else { (text, "") })
}

/// The digits without their grouping marks, if the groups are of three, or of two as in `12,34,567`.
fn ungroup(whole: &str) -> Option<String> {
    let Some(mark) = whole.chars().find(|c| !c.is_ascii_digit()) else { return Some(whole.into()) };
    let groups: Vec<_> = whole.split(mark).collect();
    let [first, middle @ .., last] = &groups[..] else { return None };
    let all_of =
        |size| middle.iter().all(|group| group.len() == size) && (1..=size).contains(&first.len());
    let digits = groups.concat();
    let grouped =
        ".,' ٬".contains(mark) && last.len() == 3 && (all_of(3) || mark == ',' && all_of(2));
    (grouped && !first.starts_with('0') && digits.bytes().all(|byte| byte.is_ascii_digit()))
        .then_some(digits)
}
