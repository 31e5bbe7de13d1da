//! Unknown keys within JSON Schemas. JSON Schema ignores them, so `sensitve: true` would silently mask nothing.

use serde_json::Value;

use super::{
    Findings, Path,
    codes::{INVALID_SCHEMA, UNKNOWN_KEY},
    subject::Subject,
};
use crate::Object;

/// The keywords that hold a schema or a list of them, those that hold a map of them, and the rest.
const NESTING: &str = "items prefixItems additionalItems unevaluatedItems contains additionalProperties \
    unevaluatedProperties propertyNames allOf anyOf oneOf not if then else contentSchema";
const NAMING: &str = "properties patternProperties dependentSchemas $defs definitions";
const PLAIN: &str = "type enum const title description default examples format pattern minLength maxLength minimum maximum \
    exclusiveMinimum exclusiveMaximum multipleOf minItems maxItems uniqueItems minContains maxContains required \
    dependentRequired dependencies minProperties maxProperties deprecated readOnly writeOnly contentEncoding \
    contentMediaType $schema $id $ref $anchor $dynamicRef $dynamicAnchor $comment";

pub(super) fn check(project: &Subject, findings: &mut Findings) {
    for (name, variable) in &project.definition.variables {
        keywords(&variable.schema, &Path::of("variables", name), &["sensitive", "keep"], findings);
    }
    for (name, tool) in &project.definition.tools {
        for (parameter, schema) in &tool.parameters {
            nested(schema, &Path::of("tools", name).key("parameters").key(parameter), findings);
        }
    }
    for at in project.nodes() {
        for (wire, schema) in
            at.exits().filter_map(|(wire, exit)| Some((wire, exit.schema.as_ref()?)))
        {
            nested(schema, &at.path_of(wire).key("schema"), findings);
        }
        if let Some(schema) = at.node.end.as_ref().and_then(|end| end.schema.as_ref()) {
            nested(schema, &at.path().key("end").key("schema"), findings);
        }
    }
}

fn nested(schema: &Value, path: &Path, findings: &mut Findings) {
    match schema {
        Value::Object(schema) => keywords(schema, path, &[], findings),
        Value::Array(schemas) => schemas
            .iter()
            .enumerate()
            .for_each(|(index, schema)| nested(schema, &path.index(index), findings)),
        _ => {}
    }
}

fn keywords(schema: &Object, path: &Path, also: &[&str], findings: &mut Findings) {
    for (key, value) in schema {
        let is_in = |list: &str| list.split(' ').any(|keyword| keyword == key);
        if is_in(NESTING) {
            nested(value, &path.key(key), findings);
        } else if is_in(NAMING) {
            for (name, schema) in value.as_object().into_iter().flatten() {
                nested(schema, &path.key(key).key(name), findings);
            }
        } else if !is_in(PLAIN) && !key.starts_with("x-") {
            let known = [PLAIN, NAMING, NESTING]
                .into_iter()
                .flat_map(|list| list.split(' '))
                .chain(also.iter().copied());
            findings
                .unknown(&UNKNOWN_KEY, path.key(key), format!("unknown key `{key}` in a JSON Schema"), key, known)
                .help("An object's fields go under `properties`, and a text with a comma needs quotes inside `{ }`.")
                .on_key();
        }
    }
    let is_text = schema.get("type").is_some_and(|name| name == "string");
    let choices = schema.get("enum").and_then(Value::as_array).into_iter().flatten();
    for (index, choice) in choices
        .enumerate()
        .filter(|(_, choice)| is_text && (choice.is_number() || choice.is_boolean()))
    {
        findings
            .add(
                &INVALID_SCHEMA,
                path.key("enum").index(index),
                format!("`{choice}` is not a text, so it can never be chosen"),
            )
            .help("Put it in quotes, or change `type`.");
    }
}
