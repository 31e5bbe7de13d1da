//! The filters, tests and functions: minijinja's, and ours for times.

use std::sync::LazyLock;

use minijinja::{Environment, Error, ErrorKind, Expression, Value, context};

use super::{MAX_OUTPUT_BYTES, TemplateError, time, tree::Applied};

static LIBRARY: LazyLock<Environment<'static>> = LazyLock::new(|| {
    let mut library = Environment::new();
    for unwanted in ["debug", "namespace"] {
        library.remove_global(unwanted);
    }
    time::add_filters(&mut library);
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
) -> Result<Value, TemplateError> {
    if grows_too_much(name, arguments) {
        return Err(TemplateError::too_long());
    }
    let state = &mut LIBRARY.empty_state();
    let value = match kind {
        Applied::Filter => state.apply_filter(name, arguments),
        Applied::Test => state.perform_test(name, arguments).map(Value::from),
        Applied::Function => state.lookup(name).unwrap_or_default().call(state, arguments),
    };
    // The library's own messages may quote the value.
    value.map_err(|error| match (error.kind(), arguments.first()) {
        (ErrorKind::InvalidOperation, Some(subject)) => misuse(name, subject),
        (kind, _) => TemplateError(format!("`{name}` failed: {kind}")),
    })
}

/// Some filters multiply their input, and must be stopped before they allocate.
fn grows_too_much(name: &str, arguments: &[Value]) -> bool {
    let size = |index: usize| {
        arguments.get(index).and_then(|value| value.len().or(value.as_usize())).unwrap_or(0)
    };
    let text = |index: usize| arguments.get(index).and_then(Value::as_str).unwrap_or_default();
    let growth = match name {
        "replace" => text(0).matches(text(1)).count().saturating_mul(size(2)),
        "join" => size(0).saturating_mul(size(1)),
        "indent" => text(0).lines().count().saturating_mul(size(1)),
        "batch" | "slice" => size(1),
        "format" => (text(0).split('%').skip(1))
            .filter_map(|spec| spec.split(char::is_alphabetic).next())
            .flat_map(|spec| {
                spec.split(|c: char| !c.is_ascii_digit()).filter_map(|width| width.parse().ok())
            })
            .fold(0, usize::saturating_add),
        _ => 0,
    };
    growth > MAX_OUTPUT_BYTES
}

pub(super) fn misuse(name: &str, subject: &Value) -> TemplateError {
    TemplateError(format!("`{name}` cannot be applied to this {}", subject.kind()))
}

/// `value[start:stop:step]`.
pub(super) fn slice(parts: &[Value]) -> Result<Value, TemplateError> {
    static SLICE: LazyLock<Expression<'static, 'static>> = LazyLock::new(|| {
        LIBRARY.compile_expression("p[0][p[1]:p[2]:p[3]]").expect("the expression is well formed")
    });
    SLICE.eval(context! { p => Value::from(parts.to_vec()) }).map_err(|_| misuse("[:]", &parts[0]))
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
