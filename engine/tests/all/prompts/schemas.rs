use serde_json::{Value, json};
use turnwise_engine::model::{Decide, ModelRequest, Prompt};

use super::{called, offer, request};

/// Checks that the strict schema allows `written`, and that this is read as `meant`, which the author's schema allows.
fn round_trip(schema: Value, written: Value, meant: Value) -> Value {
    assert!(jsonschema::is_valid(&schema, &meant));
    let request = ModelRequest { tools: vec![offer("tool", Some(schema))], ..request() };
    let prompt = Prompt::new(&request, Decide::Tools);
    let strict = json!(prompt.functions[0].parameters);
    assert!(jsonschema::is_valid(&strict, &written), "{strict:#}");
    assert_eq!(prompt.read(called(&[("tool", written)])).unwrap().calls[0].args, Ok(meant));
    strict
}

#[test]
fn nulls_for_optional_fields_are_removed_at_every_depth() {
    let line = json!({"properties": {"sku": {"type": "string"}, "size": {"enum": ["S", "M"]}}, "required": ["sku"]});
    let schema = json!({
        "properties": {"lines": {"items": {"$ref": "#/$defs/line"}}, "gift": line, "note": {"type": ["string", "null"]}},
        "required": ["lines", "note"],
        "$defs": {"line": line},
    });
    let written = json!({"lines": [{"sku": "a", "size": null}], "gift": {"sku": "b", "size": null}, "note": null});
    round_trip(
        schema,
        written,
        json!({"lines": [{"sku": "a"}], "gift": {"sku": "b"}, "note": null}),
    );
}

#[test]
fn each_arm_of_a_union_is_restored_by_its_own_fields() {
    let arm = |kind, required| json!({"properties": {"kind": {"const": kind}, "ref": {"type": ["string", "null"]}}, "required": required});
    let schema = json!({"properties": {"pay": {"items": {"oneOf": [arm("card", json!(["kind", "ref"])), arm("cash", json!(["kind"]))]}}}});
    let written = json!({"pay": [{"kind": "card", "ref": null}, {"kind": "cash", "ref": null}]});
    round_trip(schema, written, json!({"pay": [{"kind": "card", "ref": null}, {"kind": "cash"}]}));
}

#[test]
fn what_no_strict_schema_can_express_travels_as_json_in_a_string() {
    let counts = json!({"type": "object", "additionalProperties": {"type": "integer"}});
    let schema = json!({"properties": {"counts": counts, "any": {}}});
    round_trip(
        schema,
        json!({"counts": "{\"a\": 1}", "any": "plain"}),
        json!({"counts": {"a": 1}, "any": "plain"}),
    );
    round_trip(counts, json!({"arguments_json": "{\"a\": 1}"}), json!({"a": 1}));
}

#[test]
fn a_limit_is_described_so_that_a_value_past_it_can_be_reported() {
    let schema = json!({"properties": {"amount": {"type": "integer", "maximum": 3000, "description": "euros"}}, "required": ["amount"]});
    let strict = round_trip(schema, json!({"amount": 5}), json!({"amount": 5}));
    assert_eq!(
        strict["properties"]["amount"],
        json!({"type": "integer", "description": "euros; maximum 3000"})
    );
}

#[test]
fn a_schema_that_refers_to_itself_stays_small() {
    let properties: serde_json::Map<_, _> =
        (0..20).map(|number| (format!("p{number}"), json!({"$ref": "#"}))).collect();
    let request = ModelRequest {
        tools: vec![offer("tool", Some(json!({"properties": properties})))],
        ..request()
    };
    assert!(
        json!(Prompt::new(&request, Decide::Tools).functions[0].parameters).to_string().len()
            < 400_000
    );
}
