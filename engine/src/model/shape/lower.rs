//! From any JSON Schema to a [`Shape`].

use std::borrow::Cow;

use serde_json::Value;

use super::{Field, Kind, Shape, type_of};
use crate::Object;

/// OpenAI allows ten levels, and a JSON answer puts up to four of its own around a schema.
const MAX_DEPTH: usize = 5;
/// References that branch could otherwise expand without practical end.
const MAX_PARTS: usize = 1000;

const SCALARS: [&str; 5] = ["string", "integer", "number", "boolean", "null"];
const DESCRIBED: [&str; 13] = [
    "format",
    "pattern",
    "minimum",
    "maximum",
    "exclusiveMinimum",
    "exclusiveMaximum",
    "multipleOf",
    "minLength",
    "maxLength",
    "minItems",
    "maxItems",
    "uniqueItems",
    "default",
];

impl Shape {
    pub(in crate::model) fn of(schema: &Value) -> Shape {
        Lowering { root: schema, parts: 0 }.shape(schema, 0)
    }

    /// The same for a schema that lies a level deeper in the answer than any other.
    pub(in crate::model) fn inner(schema: &Value) -> Shape {
        Lowering { root: schema, parts: 0 }.shape(schema, 1)
    }

    pub(super) fn encoded(schema: &Value) -> Shape {
        Shape::from(Kind::Encoded)
            .described(format!("JSON in a string, fitting this schema: {schema}"))
    }
}

struct Lowering<'a> {
    root: &'a Value,
    parts: usize,
}

impl Lowering<'_> {
    fn shape(&mut self, schema: &Value, depth: usize) -> Shape {
        let Some(keywords) = self.resolve(schema, 0) else { return Shape::encoded(schema) };
        match self.kind(&keywords, depth) {
            Some(kind) => Shape { kind, description: describe(&keywords) },
            None => Shape::encoded(&Value::Object(keywords.into_owned())),
        }
    }

    /// The schema's keywords, together with those that `$ref` and `allOf` bring in.
    fn resolve<'s>(&mut self, schema: &'s Value, hops: usize) -> Option<Cow<'s, Object>> {
        self.parts += 1;
        let own = schema.as_object().filter(|_| hops < MAX_DEPTH && self.parts < MAX_PARTS)?;
        let mut sources: Vec<&Value> = list(own, "allOf").iter().collect();
        if let Some(reference) = own.get("$ref") {
            sources.push(self.root.pointer(reference.as_str()?.strip_prefix('#')?)?);
        }
        let mut keywords = Cow::Borrowed(own);
        for source in sources {
            merge(keywords.to_mut(), self.resolve(source, hops + 1)?.into_owned());
        }
        Some(keywords)
    }

    fn kind(&mut self, keywords: &Object, depth: usize) -> Option<Kind> {
        if depth > MAX_DEPTH {
            return None;
        }
        let values = keywords.get("const").map_or(list(keywords, "enum"), std::slice::from_ref);
        if !values.is_empty() {
            return enumeration(values);
        }
        let arms: Vec<_> = list(keywords, "anyOf").iter().chain(list(keywords, "oneOf")).collect();
        let adds_structure = |arm: &&Value| arm.get("properties").or(arm.get("$ref")).is_some();
        let types: Vec<&str> = match keywords.get("type") {
            Some(Value::String(name)) => vec![name],
            Some(Value::Array(names)) => names.iter().filter_map(Value::as_str).collect(),
            _ if keywords.contains_key("properties") => vec!["object"],
            _ if keywords.contains_key("items") => vec!["array"],
            _ => Vec::new(),
        };
        let shapes = if types.is_empty() {
            arms.into_iter().map(|arm| self.shape(arm, depth + 1)).collect()
        } else if arms.iter().any(adds_structure) {
            return None;
        } else {
            let typed = |name| self.typed(name, keywords, depth).map(Shape::from);
            types.into_iter().map(typed).collect::<Option<Vec<_>>>()?
        };
        // Beside an arm that is a string, encoded JSON could not be told from plain text.
        let encoded = shapes.iter().any(|shape: &Shape| shape.kind == Kind::Encoded);
        (!shapes.is_empty() && !encoded).then(|| Shape::any_of(shapes).kind)
    }

    fn typed(&mut self, name: &str, keywords: &Object, depth: usize) -> Option<Kind> {
        match name {
            "object" => self.object(keywords, depth),
            "array" if keywords.contains_key("prefixItems") => None,
            "array" => {
                let items = keywords.get("items").filter(|items| items.is_object())?;
                Some(Kind::Array(Box::new(self.shape(items, depth + 1))))
            }
            _ => SCALARS.into_iter().find(|scalar| *scalar == name).map(Kind::Scalar),
        }
    }

    fn object(&mut self, keywords: &Object, depth: usize) -> Option<Kind> {
        let others = keywords.get("additionalProperties");
        if others.is_some_and(Value::is_object) || keywords.contains_key("patternProperties") {
            return None;
        }
        let Some(properties) = keywords.get("properties").and_then(Value::as_object) else {
            return (others == Some(&Value::Bool(false))).then(|| Kind::Object(Vec::new()));
        };
        let required = list(keywords, "required");
        if required.iter().filter_map(Value::as_str).any(|name| !properties.contains_key(name)) {
            return None;
        }
        let field = |(name, schema): (&String, &Value)| {
            let shape = self.shape(schema, depth + 1);
            if required.iter().any(|required| required == name) {
                Field::required(name, shape)
            } else {
                Field::optional(name, shape)
            }
        };
        Some(Kind::Object(properties.iter().map(field).collect()))
    }
}

fn list<'a>(keywords: &'a Object, key: &str) -> &'a [Value] {
    keywords.get(key).and_then(Value::as_array).map_or(&[], Vec::as_slice)
}

/// One enum for each type among the values, since servers want a `type` beside every `enum`.
fn enumeration(values: &[Value]) -> Option<Kind> {
    if values.iter().any(|value| value.is_array() || value.is_object()) {
        return None;
    }
    let of_type = |name: &'static str| {
        let values: Vec<_> =
            values.iter().filter(|value| type_of(value) == name).cloned().collect();
        match name {
            _ if values.is_empty() => None,
            "null" => Some(Kind::Scalar(name).into()),
            _ => Some(Kind::Enum(values).into()),
        }
    };
    Some(Shape::any_of(SCALARS.into_iter().filter_map(of_type).collect()).kind)
}

fn merge(keywords: &mut Object, more: Object) {
    for (key, value) in more {
        match (keywords.get_mut(&key), value) {
            (Some(Value::Object(ours)), Value::Object(theirs)) => merge(ours, theirs),
            (Some(Value::Array(ours)), Value::Array(theirs)) if key == "required" => {
                ours.extend(theirs)
            }
            (Some(_), _) => {}
            (None, value) => drop(keywords.insert(key, value)),
        }
    }
}

fn describe(keywords: &Object) -> String {
    let description = keywords.get("description").and_then(Value::as_str).map(str::to_owned);
    let limits = keywords.iter().filter(|(key, _)| DESCRIBED.contains(&key.as_str()));
    let limits = limits.map(|(key, value)| match value {
        Value::String(text) if key != "default" => format!("{key} {text}"),
        value => format!("{key} {value}"),
    });
    description.into_iter().chain(limits).collect::<Vec<_>>().join("; ")
}
