//! Fits the tree to a type's shape. It reports every misfit and mends it, so that later checks can still run.

use serde_json::Value;

use super::{
    shape::{Choice, MapShape, Shape, Shapes},
    tree::{Content, Entries, Tree},
};
use crate::{
    Name, Object,
    check::{
        Findings, Path, Segment,
        codes::{INVALID_VALUE, MISSING_KEY, UNKNOWN_KEY},
        nearest, one_of,
    },
    format::{Kind, Period},
};

pub(super) struct Conformer<'a> {
    pub shapes: &'a Shapes,
    pub findings: &'a mut Findings,
    pub path: Path,
}

impl<'a> Conformer<'a> {
    pub fn new(shapes: &'a Shapes, findings: &'a mut Findings) -> Conformer<'a> {
        Conformer { shapes, findings, path: Path::default() }
    }

    /// The value, or a stand-in that has the right type.
    pub fn value(&mut self, tree: &Tree, choice: Choice) -> Value {
        let shapes = self.shapes.get(choice);
        let fitted = match (&tree.content, shapes) {
            (_, [Shape::Any, ..]) => Some(tree.to_json()),
            _ if tree.is_null() => empty(shapes),
            (Content::Map(entries), _) => {
                best_map(shapes, entries).map(|map| self.map(entries, map))
            }
            (Content::List(items), _) => shapes.iter().find_map(|shape| match shape {
                Shape::List(item) => Some(self.list(items, *item)),
                _ => None,
            }),
            _ => scalar(tree, shapes),
        };
        fitted.unwrap_or_else(|| {
            self.misfit(tree, choice);
            self.stand_in(choice)
        })
    }

    fn list(&mut self, items: &[Tree], choice: Choice) -> Value {
        let item = |(index, item)| self.within(Segment::Index(index), item, choice);
        items.iter().enumerate().map(item).collect()
    }

    fn within(&mut self, segment: Segment, tree: &Tree, choice: Choice) -> Value {
        self.path.0.push(segment);
        let value = self.value(tree, choice);
        self.path.0.pop();
        value
    }

    fn map(&mut self, entries: &Entries, shape: &MapShape) -> Value {
        let moved = self.indented_rightly(entries, shape);
        let entries = moved.as_ref().unwrap_or(entries);
        let mut object = Object::with_capacity(entries.len());
        for (written, (_, tree)) in entries {
            let known = shape
                .keys
                .get(written)
                .or(shape.others.as_ref().filter(|_| admits(shape, written)));
            let entry = known.map(|choice| (written, *choice));
            let Some((key, choice)) = entry.or_else(|| self.unknown(written, entries, shape))
            else {
                continue;
            };
            let optional = shape.keys.contains_key(key) && !shape.required.contains(key);
            if optional && tree.is_null() && is_left_out(self.shapes.get(choice)) {
                continue;
            }
            object
                .insert(key.to_string(), self.within(Segment::Key(written.clone()), tree, choice));
        }
        for key in &shape.required {
            if !object.contains_key(key.as_str()) {
                let choice = shape.keys[key];
                self.findings
                    .add(&MISSING_KEY, self.path.key(key), format!("`{key}` is missing"))
                    .help(format!("Add `{key}`, which takes {}.", self.shapes.describe(choice)));
                object.insert(key.to_string(), self.stand_in(choice));
            }
        }
        object.into()
    }

    /// Reports a key, and gives the one that it is taken for.
    fn unknown<'s>(
        &mut self,
        key: &Name,
        entries: &Entries,
        shape: &'s MapShape,
    ) -> Option<(&'s Name, Choice)> {
        let keys = || shape.keys.keys().map(Name::as_str);
        let near = nearest(key, keys());
        let message = match near {
            Some(near) => format!("unknown key `{key}`; did you mean `{near}`?"),
            None => format!("unknown key `{key}`"),
        };
        let expected =
            shape.names.as_ref().map_or_else(|| one_of(keys()), |(_, title)| title.clone());
        let help = match self.short_form_with(key, entries, shape) {
            Some(holder) => format!("Write `{holder}` as a map, with `{key}` among its keys."),
            None => format!("A key here is {expected}."),
        };
        self.findings.add(&UNKNOWN_KEY, self.path.key(key), message).help(help).on_key();
        let meant = near.filter(|near| !entries.contains_key(*near))?;
        shape.keys.get_key_value(meant).map(|(key, choice)| (key, *choice))
    }

    fn misfit(&mut self, tree: &Tree, choice: Choice) {
        let found = match &tree.content {
            _ if tree.is_null() => "nothing".into(),
            Content::Plain(text) => format!("`{text:.60}`"),
            Content::Quoted(text) => format!("the text \"{text:.60}\""),
            Content::List(_) => "a list".into(),
            Content::Map(_) => "a map".into(),
        };
        let expected = self.shapes.describe(choice).replace("`true`, `false`", "`true` or `false`");
        let shapes = self.shapes.get(choice);
        let words = shapes.iter().filter_map(|shape| match shape {
            Shape::Word(word) => Some(word.as_str()),
            _ => None,
        });
        let message = format!("expected {expected}, but found {found}");
        let text = tree.text().map_or("", |text| text);
        let finding =
            self.findings.unknown(&INVALID_VALUE, self.path.clone(), message, text, words);
        if let [.., Segment::Key(nodes), Segment::Key(key)] = &self.path.0[..]
            && nodes == "nodes"
            && Kind::is_way_out(key)
        {
            finding.help(format!(
                "Indent `{key}` as far as the other keys of the node that it belongs to."
            ));
        } else if tree.text().is_none() && shapes.iter().any(|shape| matches!(shape, Shape::Text)) {
            finding.help("If it is meant as a text, put it in quotes.");
        } else if !text.is_empty() && matches!(shapes.first(), Some(Shape::List(_))) {
            finding.help(format!("Write a list of one as `[{text:.60}]`."));
        }
    }

    fn stand_in(&self, choice: Choice) -> Value {
        let shapes = self.shapes.get(choice);
        match shapes.iter().find(|shape| matches!(shape, Shape::Text)).or(shapes.first()) {
            None | Some(Shape::Any | Shape::Null) => Value::Null,
            Some(Shape::Boolean) => false.into(),
            Some(Shape::Number { .. }) => 1.into(),
            Some(Shape::Text) => "".into(),
            Some(Shape::Period) => "1s".into(),
            Some(Shape::Word(word)) => word.as_str().into(),
            Some(Shape::List(_)) => Value::Array(Vec::new()),
            Some(Shape::Map(map)) => map
                .required
                .iter()
                .map(|key| (key.as_str(), self.stand_in(map.keys[key])))
                .collect(),
        }
    }
}

/// Whether a key with no value counts as absent. A bare `end:` does not, and nor does a null that is data.
fn is_left_out(shapes: &[Shape]) -> bool {
    !matches!(shapes, [Shape::Any | Shape::Map(_), ..]) || shapes.len() > 2
}

/// What a missing value stands for.
fn empty(shapes: &[Shape]) -> Option<Value> {
    match shapes {
        [Shape::Map(map), ..] if map.required.is_empty() && shapes.len() <= 2 => {
            Some(Object::new().into())
        }
        _ => shapes.iter().any(|shape| matches!(shape, Shape::Null)).then_some(Value::Null),
    }
}

fn scalar(tree: &Tree, shapes: &[Shape]) -> Option<Value> {
    let text = tree.text()?;
    let typed = || {
        let value = tree.to_json();
        let fits = |shape: &Shape| match (shape, &value) {
            (Shape::Boolean, Value::Bool(_)) => true,
            (Shape::Number { whole, min, max }, Value::Number(number)) => {
                let range = min.unwrap_or(f64::MIN)..=max.unwrap_or(f64::MAX);
                !(*whole && number.is_f64())
                    && number.as_f64().is_some_and(|number| range.contains(&number))
            }
            _ => false,
        };
        shapes.iter().any(fits).then_some(value)
    };
    let may_be_typed =
        shapes.iter().any(|shape| matches!(shape, Shape::Boolean | Shape::Number { .. }));
    may_be_typed.then(typed).flatten().or_else(|| {
        shapes.iter().find_map(|shape| match shape {
            Shape::Text | Shape::Any => Some(text.as_str().into()),
            Shape::Period => text.parse::<Period>().is_ok().then(|| text.as_str().into()),
            Shape::Word(word) => word.eq_ignore_ascii_case(text).then(|| word.as_str().into()),
            _ => None,
        })
    })
}

pub(super) fn admits(shape: &MapShape, key: &str) -> bool {
    shape.others.is_some() && shape.names.as_ref().is_none_or(|(pattern, _)| pattern.is_match(key))
}

/// Of the maps that may stand here, the one that the entries come closest to. The first wins a tie.
pub(super) fn best_map<'s>(shapes: &'s [Shape], entries: &Entries) -> Option<&'s MapShape> {
    let maps = shapes.iter().filter_map(|shape| match shape {
        Shape::Map(map) if map.may_be_empty || !entries.is_empty() => Some(map),
        _ => None,
    });
    // A known key fits best, then a slip for a known key, then a key that is merely allowed.
    let distance = |map: &MapShape, key: &Name| match () {
        () if map.keys.contains_key(key) => 0,
        () if key.len() > 2 && nearest(key, map.keys.keys().map(Name::as_str)).is_some() => 1,
        () if admits(map, key) => 2,
        () => 5,
    };
    if maps.clone().nth(1).is_none() {
        return maps.clone().next();
    }
    maps.min_by_key(|map| {
        let missing = map.required.iter().filter(|key| !entries.contains_key(*key)).count();
        missing + entries.keys().map(|key| distance(map, key)).sum::<usize>()
    })
}
