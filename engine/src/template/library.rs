//! The filters, tests and functions: minijinja's, and ours for times.

use std::sync::LazyLock;

use minijinja::{
    Environment, Error, ErrorKind, Expression, State, Value, context, filters,
    value::{Kwargs, Rest, ValueKind, ValueOrKwargs},
};

use super::{MAX_WORK, TemplateError, budget::Budget, time, tree::Applied};
use crate::project::Zone;

/// minijinja counts what its filters visit and allocate as fuel, and stops them before they pass it.
const FUEL_PER_STEP: u64 = 4;

/// Fuel pays for `tojson` only afterwards.
const MAX_JSON_INDENT: usize = 16;

static LIBRARY: LazyLock<Environment<'static>> = LazyLock::new(|| {
    let mut library = Environment::new();
    for unwanted in ["debug", "namespace"] {
        library.remove_global(unwanted);
    }
    library.set_fuel(Some(MAX_WORK as u64 * FUEL_PER_STEP));
    time::add_filters(&mut library);
    // These give views of several arguments. Views of views could multiply without end, and no size would show it.
    for (name, filter) in [
        ("chain", Value::from_function(filters::chain)),
        ("zip", Value::from_function(filters::zip)),
        ("sum", Value::from_function(filters::sum)),
    ] {
        library.add_filter(name, move |state: &mut State, arguments: Rest<ValueOrKwargs>| {
            filter.call(state, &arguments.into_values()).map(computed)
        });
    }
    library.add_filter("tojson", |value: &Value, indent: Option<Value>, named: Kwargs| {
        let width = indent.clone().or_else(|| named.peek("indent").ok());
        match width.and_then(|width| width.as_usize()) {
            Some(width) if width > MAX_JSON_INDENT => Err(ErrorKind::OutOfFuel.into()),
            _ => filters::tojson(value, indent, named),
        }
    });
    library.add_filter("urlencode", |text: String| {
        percent_encoding::utf8_percent_encode(&text, crate::project::URL_VALUE).to_string()
    });
    library
});

pub(super) fn check_known(kind: Applied, name: &str) -> Result<(), String> {
    let state = &mut LIBRARY.empty_state();
    let is = |error: Option<Error>, kind| error.is_some_and(|error| error.kind() == kind);
    let (unknown, noun) = match kind {
        Applied::Filter => {
            (is(state.apply_filter(name, &[]).err(), ErrorKind::UnknownFilter), "filter")
        }
        Applied::Test => (is(state.perform_test(name, &[]).err(), ErrorKind::UnknownTest), "test"),
        Applied::Function => (state.lookup(name).is_none(), "function"),
    };
    if unknown { Err(format!("there is no {noun} `{name}`")) } else { Ok(()) }
}

pub(super) fn apply(
    kind: Applied,
    name: &str,
    arguments: &[Value],
    zone: &Zone,
    budget: &mut Budget,
) -> Result<Value, TemplateError> {
    let state = &mut LIBRARY.empty_state();
    state.get_or_insert_extension(zone.clone());
    let value = match kind {
        Applied::Filter => state.apply_filter(name, arguments),
        Applied::Test => state.perform_test(name, arguments).map(Value::from),
        Applied::Function => state.lookup(name).unwrap_or_default().call(state, arguments),
    };
    budget.spend(state.fuel_levels().map_or(0, |(used, _)| used / FUEL_PER_STEP) as usize)?;
    // The library's own messages may quote the value.
    value
        .map(|value| if value.kind() == ValueKind::Iterable { computed(value) } else { value })
        .map_err(|error| match (error.kind(), arguments.first()) {
            (ErrorKind::OutOfFuel, _) => TemplateError::too_much_work(),
            (ErrorKind::InvalidOperation, Some(subject)) => misuse(name, subject),
            (kind, _) => TemplateError(format!("`{name}` failed: {kind}")),
        })
}

/// A plain list or map in place of a view of others.
fn computed(value: Value) -> Value {
    let items = || value.try_iter().into_iter().flatten();
    match value.kind() {
        ValueKind::Map => Value::from_pairs(
            items().map(|key| (key.clone(), value.get_item(&key).unwrap_or_default())),
        ),
        ValueKind::Seq | ValueKind::Iterable => items().collect(),
        _ => value,
    }
}

pub(super) fn misuse(name: &str, subject: &Value) -> TemplateError {
    TemplateError(format!("`{name}` cannot be applied to this {}", subject.kind()))
}

/// `value[start:stop:step]`.
pub(super) fn slice(parts: &[Value]) -> Result<Value, TemplateError> {
    static SLICE: LazyLock<Expression<'static, 'static>> = LazyLock::new(|| {
        LIBRARY.compile_expression("p[0][p[1]:p[2]:p[3]]").expect("the expression is well formed")
    });
    SLICE
        .eval(context! { p => Value::from(parts.to_vec()) })
        .map(computed)
        .map_err(|_| misuse("[:]", &parts[0]))
}

/// What `loop` holds.
pub(super) fn loop_state(index: usize, length: usize) -> Value {
    Value::from_pairs([
        ("index", Value::from(index + 1)),
        ("index0", index.into()),
        ("revindex", (length - index).into()),
        ("revindex0", (length - index - 1).into()),
        ("first", (index == 0).into()),
        ("last", (index + 1 == length).into()),
        ("length", length.into()),
    ])
}
