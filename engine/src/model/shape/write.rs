//! A [`Shape`] as a schema for the server, and as words for the model.

use std::fmt;

use serde::{Serialize, Serializer, ser::SerializeMap};

use super::{Field, Kind, Shape, type_of};

impl Serialize for Shape {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut schema = serializer.serialize_map(None)?;
        match &self.kind {
            Kind::Scalar(name) => schema.serialize_entry("type", name)?,
            Kind::Encoded => schema.serialize_entry("type", "string")?,
            Kind::Enum(values) => {
                schema.serialize_entry("type", values.first().map_or("string", type_of))?;
                schema.serialize_entry("enum", values)?;
            }
            Kind::Array(items) => {
                schema.serialize_entry("type", "array")?;
                schema.serialize_entry("items", items)?;
            }
            Kind::Object(fields) => {
                let names: Vec<_> = fields.iter().map(|field| &field.name).collect();
                schema.serialize_entry("type", "object")?;
                schema.serialize_entry("properties", &Properties(fields))?;
                schema.serialize_entry("required", &names)?;
                schema.serialize_entry("additionalProperties", &false)?;
            }
            Kind::AnyOf(shapes) => schema.serialize_entry("anyOf", shapes)?,
        }
        if !self.description.is_empty() {
            schema.serialize_entry("description", &self.description)?;
        }
        schema.end()
    }
}

struct Properties<'a>(&'a [Field]);

impl Serialize for Properties<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|field| (&field.name, &field.shape)))
    }
}

/// A short notation for prompts, since some servers enforce a schema without showing it to the model.
impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.kind {
            Kind::Scalar(name) => f.write_str(name)?,
            Kind::Encoded => f.write_str("string")?,
            Kind::Enum(values) => f.write_str(&joined(values, " or "))?,
            Kind::Array(item) => write!(f, "[{item}]")?,
            Kind::Object(fields) => write!(f, "{{{}}}", joined(fields, ", "))?,
            Kind::AnyOf(shapes) => f.write_str(&joined(shapes, " or "))?,
        }
        if self.description.is_empty() { Ok(()) } else { write!(f, " ({})", self.description) }
    }
}

impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\"{}\": {}", self.name, self.shape)
    }
}

fn joined(items: &[impl ToString], separator: &str) -> String {
    items.iter().map(ToString::to_string).collect::<Vec<_>>().join(separator)
}
