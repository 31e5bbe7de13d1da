//! Comparisons and arithmetic.

use std::cmp::Ordering;

use minijinja::{Value, value::ValueKind};

use super::{
    MAX_OUTPUT_BYTES, TemplateError, json,
    time::Moment,
    tree::{Comparison, Operator},
    unset_if_null,
};
use crate::project::Zone;

/// An unset value equals only `none`, and is neither less nor more than anything. `!=` and `not in` are the opposites
/// of `==` and `in`.
pub(super) fn compare(
    comparison: Comparison,
    left: &Value,
    right: &Value,
    zone: &Zone,
) -> Result<bool, TemplateError> {
    let unset = left.is_undefined() || right.is_undefined();
    Ok(match comparison {
        Comparison::NotEqual => !compare(Comparison::Equal, left, right, zone)?,
        Comparison::NotIn => !compare(Comparison::In, left, right, zone)?,
        Comparison::Equal if unset => left.is_none() || right.is_none(),
        _ if unset => false,
        Comparison::Equal => {
            Moment::order(left, right, zone).map_or_else(|| left == right, Ordering::is_eq)
        }
        Comparison::In => contains(right, left)?,
        Comparison::Less => order(left, right, zone)?.is_lt(),
        Comparison::AtMost => order(left, right, zone)?.is_le(),
        Comparison::Greater => order(left, right, zone)?.is_gt(),
        Comparison::AtLeast => order(left, right, zone)?.is_ge(),
    })
}

/// Values of different kinds have no order: `"5" > 100` is a mistake, and must not pass for true.
fn order(left: &Value, right: &Value, zone: &Zone) -> Result<Ordering, TemplateError> {
    let alike = || (left.kind() == right.kind()).then(|| left.cmp(right));
    Moment::order(left, right, zone)
        .or_else(alike)
        .ok_or_else(|| mismatch("compared with", left, right))
}

fn contains(container: &Value, item: &Value) -> Result<bool, TemplateError> {
    match container.kind() {
        ValueKind::String => Ok(container
            .as_str()
            .zip(json::to_text(item))
            .is_some_and(|(text, part)| text.contains(&*part))),
        ValueKind::Map => Ok(!entry(container, item).is_undefined()),
        _ => match container.try_iter() {
            Ok(mut items) => Ok(items.any(|candidate| candidate == *item)),
            Err(_) => Err(TemplateError(format!("`in` cannot look inside a {}", container.kind()))),
        },
    }
}

pub(super) fn item(container: &Value, key: &Value) -> Value {
    unset_if_null(entry(container, key))
}

/// The keys of JSON are texts, so a number finds the key that spells it.
fn entry(container: &Value, key: &Value) -> Value {
    match container.get_item(key).unwrap_or_default() {
        found if found.is_undefined() && key.is_number() => {
            container.get_attr(&key.to_string()).unwrap_or_default()
        }
        found => found,
    }
}

pub(super) fn apply(
    operator: Operator,
    left: &Value,
    right: &Value,
    zone: &Zone,
) -> Result<Value, TemplateError> {
    if left.is_number() && right.is_number() && operator != Operator::Concatenate {
        let no_result = || TemplateError("a calculation divides by zero or overflows".into());
        return calculate(operator, left, right).ok_or_else(no_result);
    }
    let join = || Some(Value::from([json::to_text(left)?, json::to_text(right)?].concat()));
    let is_list = |value: &Value| matches!(value.kind(), ValueKind::Seq | ValueKind::Iterable);
    let value = match operator {
        Operator::Concatenate => join(),
        Operator::Add if left.as_str().is_some() && right.as_str().is_some() => {
            Moment::of(left, zone).and_then(|moment| moment.plus(right)).or_else(join)
        }
        Operator::Add if is_list(left) && is_list(right) => {
            Some([left, right].into_iter().flat_map(Value::try_iter).flatten().collect())
        }
        Operator::Add => Moment::of(left, zone).and_then(|moment| moment.plus(right)),
        Operator::Subtract => Moment::of(left, zone).and_then(|moment| moment.minus(right, zone)),
        Operator::Multiply => match left.as_str().zip(right.as_usize()) {
            Some((text, times)) if text.len().saturating_mul(times) > MAX_OUTPUT_BYTES => {
                return Err(TemplateError::too_long());
            }
            repeated => repeated.map(|(text, times)| text.repeat(times).into()),
        },
        _ => None,
    };
    value.ok_or_else(|| mismatch("calculated with", left, right))
}

fn calculate(operator: Operator, left: &Value, right: &Value) -> Option<Value> {
    let whole = |value: &Value| value.as_i64().filter(|_| value.is_integer());
    if let Some((a, b)) = whole(left).zip(whole(right)) {
        let floor = || Some(a.checked_div(b)? - i64::from(a % b != 0 && (a < 0) != (b < 0)));
        let exact = match operator {
            Operator::Add => a.checked_add(b),
            Operator::Subtract => a.checked_sub(b),
            Operator::Multiply => a.checked_mul(b),
            Operator::FloorDivide => floor(),
            Operator::Remainder => {
                floor().and_then(|quotient| a.checked_sub(quotient.checked_mul(b)?))
            }
            Operator::Power => u32::try_from(b).ok().and_then(|b| a.checked_pow(b)),
            Operator::Divide | Operator::Concatenate => None,
        };
        if let Some(exact) = exact {
            return Some(exact.into());
        }
    }
    let (a, b) = (f64::try_from(left.clone()).ok()?, f64::try_from(right.clone()).ok()?);
    let result = match operator {
        Operator::Add => a + b,
        Operator::Subtract => a - b,
        Operator::Multiply => a * b,
        Operator::Divide => a / b,
        Operator::FloorDivide => (a / b).floor(),
        Operator::Remainder => a - b * (a / b).floor(),
        Operator::Power => a.powf(b),
        Operator::Concatenate => return None,
    };
    result.is_finite().then(|| result.into())
}

fn mismatch(verb: &str, left: &Value, right: &Value) -> TemplateError {
    let (left, right) = (left.kind(), right.kind());
    TemplateError(format!(
        "a {left} cannot be {verb} a {right}; convert one with `| int`, `| float` or `| time`"
    ))
}
