//! What a type expects of YAML, taken from its JSON Schema.

use foldhash::HashMap;
use regex::Regex;
use serde_json::Value;

use crate::{
    Name,
    check::{either, one_of},
    format::Period,
    project::Named,
};

/// One thing that a value may be.
pub(super) enum Shape {
    Any,
    Null,
    Boolean,
    Number { whole: bool, min: Option<f64>, max: Option<f64> },
    Text,
    Period,
    Word(Name),
    List(Choice),
    Map(MapShape),
}

pub(super) struct MapShape {
    pub keys: Named<Choice>,
    pub required: Vec<Name>,
    /// What other keys hold, if there may be any.
    pub others: Option<Choice>,
    /// What other keys must look like, and how to say so.
    pub names: Option<(Regex, String)>,
    pub may_be_empty: bool,
}

/// All that the value at one place may be.
#[derive(Clone, Copy)]
pub(super) struct Choice(usize);

pub(super) struct Shapes {
    choices: Vec<Vec<Shape>>,
}

impl Shapes {
    pub const ROOT: Choice = Choice(0);

    pub fn of(schema: &Value) -> Shapes {
        let mut builder = Builder { root: schema, choices: Vec::new(), seen: HashMap::default() };
        builder.choice(schema);
        Shapes { choices: builder.choices }
    }

    pub fn get(&self, choice: Choice) -> &[Shape] {
        &self.choices[choice.0]
    }

    /// What is expected, in words.
    pub fn describe(&self, choice: Choice) -> String {
        let mut words: Vec<_> = self.get(choice).iter().filter_map(Shape::describe).collect();
        words.dedup();
        either(words)
    }
}

impl Shape {
    fn describe(&self) -> Option<String> {
        Some(match self {
            Shape::Null => return None,
            Shape::Any => "a value".into(),
            Shape::Boolean => "`true`, `false`".into(),
            Shape::Number { whole, min, max } => {
                let kind = if *whole { "a whole number" } else { "a number" };
                let from = min.map(|min| format!(" from {min}")).unwrap_or_default();
                let to = max.map(|max| format!(" to {max}")).unwrap_or_default();
                format!("{kind}{from}{to}")
            }
            Shape::Text => "a text".into(),
            Shape::Period => "a duration with its unit, such as `30s`, `10m`, `2h` or `1d`".into(),
            Shape::Word(word) => format!("`{word}`"),
            Shape::List(_) => "a list".into(),
            Shape::Map(map) if map.required.is_empty() => "a map".into(),
            Shape::Map(map) => format!("a map with {}", one_of([map.required[0].as_str()])),
        })
    }
}

struct Builder<'a> {
    root: &'a Value,
    choices: Vec<Vec<Shape>>,
    /// By the schema's address, so that a recursive type ends.
    seen: HashMap<*const Value, Choice>,
}

impl<'a> Builder<'a> {
    fn choice(&mut self, schema: &'a Value) -> Choice {
        if let Some(choice) = self.seen.get(&std::ptr::from_ref(schema)) {
            return *choice;
        }
        let choice = Choice(self.choices.len());
        self.seen.insert(schema, choice);
        self.choices.push(Vec::new());
        self.choices[choice.0] = self.shapes(schema);
        choice
    }

    fn shapes(&mut self, schema: &'a Value) -> Vec<Shape> {
        let list = |key| schema[key].as_array();
        if let Some(target) = schema["$ref"].as_str().and_then(|to| self.root.pointer(&to[1..])) {
            return self.shapes(target);
        }
        if let Some(variants) = list("anyOf").or(list("oneOf")) {
            return variants.iter().flat_map(|variant| self.shapes(variant)).collect();
        }
        let constant = schema.get("const").map(std::slice::from_ref);
        if let Some(words) = constant.or(list("enum").map(Vec::as_slice)) {
            let word =
                |word: &Value| word.as_str().map_or(Shape::Null, |word| Shape::Word(word.into()));
            return words.iter().map(word).collect();
        }
        let types = list("type").map_or(std::slice::from_ref(&schema["type"]), Vec::as_slice);
        types.iter().map(|name| self.shape(name.as_str(), schema)).collect()
    }

    fn shape(&mut self, type_name: Option<&str>, schema: &'a Value) -> Shape {
        match type_name {
            Some("null") => Shape::Null,
            Some("boolean") => Shape::Boolean,
            Some(name @ ("integer" | "number")) => Shape::Number {
                whole: name == "integer",
                min: schema["minimum"].as_f64(),
                max: (schema["maximum"].as_f64())
                    .or((schema["format"] == "uint32").then_some(u32::MAX.into())),
            },
            Some("string") if schema["format"] == Period::FORMAT => Shape::Period,
            Some("string") => Shape::Text,
            Some("array") => Shape::List(self.choice(&schema["items"])),
            Some("object") => Shape::Map(self.map(schema)),
            _ => Shape::Any,
        }
    }

    fn map(&mut self, schema: &'a Value) -> MapShape {
        let keys = schema["properties"].as_object().into_iter().flatten();
        let required = schema["required"].as_array().into_iter().flatten();
        let (others, names) = (&schema["additionalProperties"], &schema["propertyNames"]);
        let pattern = names["pattern"].as_str().and_then(|pattern| Regex::new(pattern).ok());
        MapShape {
            keys: keys.map(|(key, schema)| (key.into(), self.choice(schema))).collect(),
            required: required.filter_map(Value::as_str).map(Name::from).collect(),
            others: (*others != false).then(|| self.choice(others)),
            names: pattern.zip(names["title"].as_str().map(String::from)),
            may_be_empty: schema.get("minProperties").is_none(),
        }
    }
}
