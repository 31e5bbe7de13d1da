//! Strict schemas: the small part of JSON Schema that every server can hold a model to.

mod lower;
mod write;

use serde_json::Value;

use crate::Name;

/// A schema that serialises to a strict one: every field required, no others allowed, and null for the optional.
///
/// Bounds, patterns and formats are only described. A server that enforced them would turn a customer's "4000" into a
/// valid 400, where the engine should refuse the value and say why.
#[derive(Clone, Debug, PartialEq)]
pub struct Shape {
    kind: Kind,
    description: String,
}

#[derive(Clone, Debug, PartialEq)]
enum Kind {
    Scalar(&'static str),
    Enum(Vec<Value>),
    Array(Box<Shape>),
    Object(Vec<Field>),
    AnyOf(Vec<Shape>),
    /// What no strict schema can express, such as a map or a tree, travels as JSON in a string.
    Encoded,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Field {
    name: Name,
    shape: Shape,
    optional: bool,
}

/// The field that holds arguments whose schema is no plain object.
const WRAPPER: &str = "arguments_json";

impl Field {
    pub(super) fn required(name: impl Into<Name>, shape: Shape) -> Field {
        Field { name: name.into(), shape, optional: false }
    }

    pub(super) fn optional(name: impl Into<Name>, shape: Shape) -> Field {
        Field { name: name.into(), shape: shape.or_null(), optional: true }
    }
}

impl From<Kind> for Shape {
    fn from(kind: Kind) -> Shape {
        Shape { kind, description: String::new() }
    }
}

impl Shape {
    pub(super) fn text() -> Shape {
        Kind::Scalar("string").into()
    }

    pub(super) fn one_of<'a>(names: impl IntoIterator<Item = &'a str>) -> Shape {
        Kind::Enum(names.into_iter().map(Value::from).collect()).into()
    }

    pub(super) fn object(fields: Vec<Field>) -> Shape {
        Kind::Object(fields).into()
    }

    pub(super) fn list_of(item: Shape) -> Shape {
        Kind::Array(Box::new(item)).into()
    }

    pub(super) fn any_of(mut shapes: Vec<Shape>) -> Shape {
        if shapes.len() == 1 { shapes.remove(0) } else { Kind::AnyOf(shapes).into() }
    }

    /// The shape of a tool's arguments or an exit's data, which is always an object.
    pub(super) fn of_arguments(schema: Option<&Value>) -> Shape {
        match schema.map(|schema| (schema, Shape::of(schema))) {
            None => Shape::object(Vec::new()),
            Some((_, shape @ Shape { kind: Kind::Object(_), .. })) => shape,
            Some((schema, _)) => {
                Shape::object(vec![Field::required(WRAPPER, Shape::encoded(schema))])
            }
        }
    }

    pub(super) fn described(self, description: impl Into<String>) -> Shape {
        Shape { description: description.into(), ..self }
    }

    fn or_null(self) -> Shape {
        let mut shapes = match self.kind {
            Kind::AnyOf(shapes) => shapes,
            kind => vec![kind.into()],
        };
        if !shapes.iter().any(|shape| shape.fits(&Value::Null)) {
            shapes.push(Kind::Scalar("null").into());
        }
        Shape::any_of(shapes).described(self.description)
    }

    /// Turns what a model wrote for [`Shape::of_arguments`] into what the author's schema expects.
    pub(super) fn restore_arguments(&self, value: Value) -> Value {
        let mut value = self.restore(value);
        value.get_mut(WRAPPER).map(Value::take).unwrap_or(value)
    }

    /// Undoes what strictness added. What does not fit stays as it is, for the engine to refuse.
    pub(super) fn restore(&self, value: Value) -> Value {
        match (&self.kind, value) {
            (Kind::Object(fields), Value::Object(object)) => {
                let restore = |(name, value): (String, Value)| match fields
                    .iter()
                    .find(|field| field.name == name)
                {
                    Some(field) if field.optional && is_absent(&value) => None,
                    Some(field) => Some((name, field.shape.restore(value))),
                    None => Some((name, value)),
                };
                Value::Object(object.into_iter().filter_map(restore).collect())
            }
            (Kind::Array(item), Value::Array(items)) => {
                items.into_iter().map(|value| item.restore(value)).collect()
            }
            (Kind::AnyOf(shapes), value) => match shapes.iter().find(|shape| shape.fits(&value)) {
                Some(shape) => shape.restore(value),
                None => value,
            },
            (Kind::Encoded, Value::String(text)) => {
                serde_json::from_str(&text).unwrap_or(Value::String(text))
            }
            (_, value) => value,
        }
    }

    /// Close enough to tell the arms of a union apart.
    fn fits(&self, value: &Value) -> bool {
        match (&self.kind, value) {
            (Kind::Enum(values), value) => values.contains(value),
            (Kind::AnyOf(shapes), value) => shapes.iter().any(|shape| shape.fits(value)),
            (Kind::Array(item), Value::Array(items)) => items.iter().all(|value| item.fits(value)),
            (Kind::Object(fields), Value::Object(object)) => object.iter().all(|(name, value)| {
                fields.iter().any(|field| field.name == name && field.shape.fits(value))
            }),
            (Kind::Encoded, value) => value.is_string(),
            (Kind::Scalar("number"), value) => value.is_number(),
            (Kind::Scalar(name), value) => *name == type_of(value),
            _ => false,
        }
    }
}

/// Weak models write the word where they mean the value.
fn is_absent(value: &Value) -> bool {
    value.is_null() || value == "null"
}

fn type_of(value: &Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(number) if number.is_f64() => "number",
        Value::Number(_) => "integer",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    }
}
