//! Completes the OpenAPI document with what all routes share, and with what the derives cannot say.

use serde_json::{Value, json};
use utoipa::openapi::{Info, OpenApi};

/// What any route under `/v1` may answer.
const FAILURES: [(&str, &str); 8] = [
    ("400", "The request is malformed."),
    ("401", "The key is missing or wrong."),
    ("403", "An operator's key does not reach this."),
    ("408", "The body arrived too slowly."),
    ("413", "The body or the message is past its limit."),
    ("429", "Too many inputs wait in this conversation. Send it again after `Retry-After`."),
    ("500", "Stored data is damaged, or Turnwise has a bug."),
    (
        "503",
        "The gateway is overloaded or stopping, or the store is away. Send it again after `Retry-After`.",
    ),
];

pub fn complete(mut generated: OpenApi) -> Value {
    generated.info = Info::new("Turnwise", env!("CARGO_PKG_VERSION"));
    let mut document = json!(generated);
    document["components"]["securitySchemes"] =
        json!({"key": {"type": "http", "scheme": "bearer"}});

    let paths = document["paths"].as_object_mut().into_iter().flatten();
    let keyed = paths
        .filter(|(path, _)| path.starts_with("/v1/"))
        .filter_map(|(_, item)| item.as_object_mut());
    for operation in keyed.flat_map(|item| item.values_mut()) {
        operation["security"] = json!([{"key": []}]);
        for (status, description) in FAILURES {
            let content =
                json!({"application/json": {"schema": {"$ref": "#/components/schemas/Error"}}});
            operation["responses"][status] =
                json!({"description": description, "content": content});
        }
    }

    let schemas = &mut document["components"]["schemas"];
    let has = |field: &str| json!({"required": [field], "properties": {field: {"type": "string"}}});
    schemas["NewMessage"]["oneOf"] = ["text", "button", "event", "page"].map(has).into();
    let mut says = has("text");
    says["properties"]["text"]["pattern"] = r"[^\s\x85]".into();
    schemas["OperatorRequest"]["anyOf"] =
        json!([says, {"properties": {"action": {"not": {"const": "say"}}}}]);
    document
}
