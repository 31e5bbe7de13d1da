//! Compiles JSON Schemas, and the variables that they guard.

use serde_json::{Value, json};

use super::Compiler;
use crate::{
    Name, Object,
    answer::Reader,
    check::{
        Path,
        codes::{INVALID_SCHEMA, INVALID_VALUE},
    },
    format,
    project::{Schema, Variable},
};

impl Compiler<'_> {
    pub(super) fn schema(&mut self, json: Value, path: &Path) -> Schema {
        let source = json.to_string();
        if let Some(schema) = self.schemas.get(&source) {
            return schema.clone();
        }
        self.has_dates |=
            ["date", "time"].iter().any(|kind| source.contains(&format!("\"format\":\"{kind}")));
        match Schema::new(json) {
            Ok(schema) => self.schemas.entry(source).or_insert(schema).clone(),
            Err((pointer, reason)) => {
                let path = pointer.split('/').skip(1).fold(path.clone(), |path, key| path.key(key));
                let message = match pointer.ends_with("/type") {
                    true => "`type` must be `string`, `number`, `integer`, `boolean`, `array`, `object` or `null`".into(),
                    false => format!("this is not a valid JSON Schema: {reason}"),
                };
                self.findings.add(&INVALID_SCHEMA, path, message);
                self.schema(json!({}), &Path::default())
            }
        }
    }

    /// The schema of what a model supplies, which is always an object.
    pub(super) fn object_schema(&mut self, json: &Value, path: &Path) -> Schema {
        let mut schema = Object::from_iter([("type".into(), "object".into())]);
        schema.extend(json.as_object().cloned().unwrap_or_default());
        if !json.is_object() || schema["type"] != "object" {
            self.findings
                .add(&INVALID_SCHEMA, path.clone(), "an exit's `schema` must be that of an object")
                .help("Write `{type: object, properties: {NAME: SCHEMA}, required: [NAME]}`.");
        }
        self.schema(schema.into(), path)
    }

    pub(super) fn variable(
        &mut self,
        name: &Name,
        variable: &format::Variable,
        path: &Path,
    ) -> Variable {
        let schema = self.schema(variable.schema.clone().into(), path);
        self.check_default(&schema, variable.default.as_ref(), path);
        Variable {
            name: name.clone(),
            reader: Reader::for_schema(&schema.json),
            schema,
            sensitive: variable.sensitive,
            keep: variable.keep,
            default: variable.default.clone().filter(|default| !default.is_null()),
        }
    }

    /// The schema of all of a tool's arguments, and the defaults.
    pub(super) fn parameters(
        &mut self,
        parameters: &format::Map<Value>,
        path: &Path,
    ) -> (Schema, Object) {
        let (mut properties, mut required, mut defaults) =
            (Object::new(), Vec::new(), Object::new());
        for (name, json) in parameters {
            let schema = self.schema(json.clone(), &path.key(name));
            self.check_default(&schema, json.get("default"), &path.key(name));
            match json.get("default") {
                None => required.push(name),
                Some(Value::Null) => {}
                Some(default) => _ = defaults.insert(name.to_string(), default.clone()),
            }
            properties.insert(name.to_string(), Value::clone(&schema.json));
        }
        let mut all = json!({"type": "object", "properties": properties, "required": required});
        if !parameters.is_empty() {
            // Otherwise a model could slip a field of its own into `body: "{{ args }}"`.
            all["additionalProperties"] = false.into();
        }
        (self.schema(all, path), defaults)
    }

    fn check_default(&mut self, schema: &Schema, default: Option<&Value>, parent: &Path) {
        if let Some(Err(reason)) =
            default.filter(|value| !value.is_null()).map(|value| schema.check(value))
        {
            self.findings
                .add(&INVALID_VALUE, parent.key("default"), format!("the default does not fit: {reason}"))
                .help("Change the default or the schema. Digits that are meant as a text need quotes.");
        }
    }
}
