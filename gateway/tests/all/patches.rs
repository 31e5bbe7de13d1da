//! Changes to YAML text. A second reader, serde-saphyr's, judges what they mean.

use std::ops::Range;

use fastrand::Rng;
use serde_json::{Value, json};
use turnwise_engine::{
    check::Path,
    load::{Document, Source},
};
use turnwise_gateway::editor::{Patch, PatchError, Step};

const COMMENTED: &str = include_str!("patches.yaml");

fn path(dotted: &str) -> Vec<Step> {
    dotted.split('.').map(|step| step.parse().map_or(step.into(), Step::Index)).collect()
}

fn set(text: &str, at: &str, value: Value) -> Result<String, PatchError> {
    Patch::Set(value).apply(text, &path(at))
}

#[test]
fn a_new_value_keeps_the_quotes_and_the_comment_of_the_old() {
    for (old, value, new) in [
        ("a:   'x'  # c\n", json!("it's"), "a:   'it''s'  # c\n"),
        ("a: \"x\" # c\n", json!("y"), "a: \"y\" # c\n"),
        ("a: \"\" # c\n", json!("y z"), "a: y z # c\n"),
        ("a: x # c\n", json!("no"), "a: \"no\" # c\n"),
        ("a: >- # c\n  x\n  y\n", json!("z"), "a: >- # c\n  z\n"),
        ("a: x # c\r\n", json!("1\n2"), "a: |- # c\r\n  1\r\n  2\r\n"),
        ("a: x # c\r", json!("1\n2"), "a: |- # c\r  1\r  2\r"),
        ("a: {} # c\n", json!({"b": ["c", "d"]}), "a: # c\n  b: [c, d]\n"),
        ("\u{feff}# c", json!([{"b": 1, "c": 2}]), "\u{feff}# c\na:\n  - b: 1\n    c: 2\n"),
        ("---\n# c\n", json!(1), "---\n# c\na: 1\n"),
        ("b: 1\n---\na: 2\n", json!(3), "b: 1\n---\na: 3\n"),
    ] {
        assert_eq!(set(old, "a", value).unwrap(), new);
    }
}

#[test]
fn a_shared_value_is_changed_where_it_is_used_and_never_for_all() {
    let text = "a: &shared {x: 1}\nb: *shared\nc:\n  <<: *shared\n";
    let changed = |from, to| Ok(text.replace(from, to));
    assert_eq!(set(text, "b.x", json!(2)), changed("b: *shared", "b:\n  x: 2"));
    assert_eq!(set(text, "c.x", json!(2)), changed("<<: *shared", "<<: *shared\n  x: 2"));
    assert_eq!(set(text, "a.x", json!(2)), Err(PatchError::Entangled));
    assert_eq!(Patch::Remove.apply(text, &path("c.x")), Err(PatchError::Entangled));
}

#[test]
fn an_item_moves_with_its_comments() {
    let moved = Patch::Raise.apply("a:\n  - x # 1\n  # 2\n  - y: 1\n    z: 2\n", &path("a.1"));
    assert_eq!(moved.unwrap(), "a:\n  # 2\n  - y: 1\n    z: 2\n  - x # 1\n");
}

#[test]
fn a_change_that_makes_no_sense_is_refused() {
    assert_eq!(set("a: [", "a", json!(1)), Err(PatchError::Unreadable));
    assert_eq!(set("a: []", "a.1", json!(1)), Err(PatchError::NoSuchPlace));
    let renamed = Patch::Rename("b".into()).apply("a: 1\nb: 2", &path("a"));
    assert_eq!(renamed, Err(PatchError::Taken("b".into())));
}

#[rustfmt::skip]
const TEXTS: [&str; 24] = [
    "plain", "two words", "", " padded ", "no", "null", "007", "1e3", "10m", "a: b", "a #b", "- a", "it's", "\"q\"",
    "{{ size }}", "[a], b", "*a", "a\\b", "one\ntwo", "one\n\n  two\n", "ends\n\n", "a\tb\r", "größe 👟", "\u{85}\u{2028}",
];

fn any_value(rng: &mut Rng, depth: u8) -> Value {
    match rng.u8(..if depth == 0 { 5 } else { 8 }) {
        0 => rng.choice([json!(null), json!(true), json!(-3), json!(2.5)]).unwrap(),
        1..5 => json!(rng.choice(TEXTS)),
        5 => (0..rng.u8(..3)).map(|_| any_value(rng, depth - 1)).collect(),
        _ => (0..rng.u8(..3)).map(|_| (any_key(rng), any_value(rng, depth - 1))).collect(),
    }
}

fn any_key(rng: &mut Rng) -> String {
    format!("{}{}", rng.choice(["key", "a key: ", "ü, ", "'"]).unwrap(), rng.u32(..))
}

/// Picks a change, and makes it to the data.
fn any_change(rng: &mut Rng, mut value: &mut Value) -> (Vec<Step>, Patch) {
    let mut path = Vec::new();
    loop {
        let keys: Vec<String> =
            value.as_object().into_iter().flat_map(|map| map.keys().cloned()).collect();
        let length = value.as_array().map_or(keys.len(), Vec::len);
        let (index, new, name) = (rng.usize(..=length), any_value(rng, 2), any_key(rng));
        let step = match value {
            Value::Array(_) => Step::Index(index),
            _ => Step::Key(keys.get(index).unwrap_or(&name).clone()),
        };
        path.push(step.clone());
        let child = match &step {
            Step::Index(index) => &value[index],
            Step::Key(key) => &value[key],
        };
        if (child.is_array() || child.is_object()) && (path.len() == 1 || rng.u8(..5) > 0) {
            value = match step {
                Step::Index(index) => &mut value[index],
                Step::Key(key) => &mut value[key],
            };
            continue;
        }
        let patch = match (value, step, if index == length { 0 } else { rng.u8(..3) }) {
            (Value::Array(items), _, 1) => {
                items.remove(index);
                Patch::Remove
            }
            (Value::Array(items), _, 2) if index > 0 => {
                items.swap(index - 1, index);
                Patch::Raise
            }
            (Value::Array(items), ..) => {
                items.splice(index..length.min(index + 1), [new.clone()]);
                Patch::Set(new)
            }
            (Value::Object(map), Step::Key(key), 1) => {
                map.shift_remove(&key);
                Patch::Remove
            }
            (Value::Object(map), Step::Key(key), 2) => {
                let moved = map.shift_remove(&key).unwrap();
                map.shift_insert(index, name.clone(), moved);
                Patch::Rename(name)
            }
            (Value::Object(map), Step::Key(key), _) => {
                map.insert(key, new.clone());
                Patch::Set(new)
            }
            _ => unreachable!("only maps and lists are entered"),
        };
        return (path, patch);
    }
}

fn read(text: &str) -> Value {
    let options = serde_saphyr::options! { strict_booleans: true };
    serde_saphyr::from_str_with_options(text, options)
        .unwrap_or_else(|error| panic!("{error}\n{text}"))
}

/// The numbers of the lines of `before`, from the first that differs to the last.
fn touched(before: &str, after: &str) -> Range<usize> {
    let (old, new): (Vec<_>, Vec<_>) = (before.lines().collect(), after.lines().collect());
    let head = old.iter().zip(&new).take_while(|(old, new)| old == new).count();
    let tails = old[head..].iter().rev().zip(new[head..].iter().rev());
    head + 1..old.len() + 1 - tails.take_while(|(old, new)| old == new).count()
}

/// Every value with its path, in the order of the file.
fn walk<'a>(value: &'a Value, path: &Path, all: &mut Vec<(Path, &'a Value)>) {
    all.push((path.clone(), value));
    for (key, child) in value.as_object().into_iter().flatten() {
        walk(child, &path.key(key), all);
    }
    for (index, child) in value.as_array().into_iter().flatten().enumerate() {
        walk(child, &path.index(index), all);
    }
}

/// Checks that a change stayed between the values on either side of it, and what it did to comments.
fn assert_local(before: &str, after: &str, path: &[Step], patch: &Patch) {
    let path = path.iter().fold(Path::default(), |path, step| match step {
        Step::Key(key) => path.key(key),
        Step::Index(index) => path.index(*index),
    });
    let (data, mut all) = (read(before), Vec::new());
    walk(&data, &Path::default(), &mut all);
    let touched = touched(before, after);
    let comments = before.lines().filter_map(|line| line.find("# ").map(|mark| &line[mark..]));
    let lost: Vec<_> = comments.filter(|comment| !after.contains(comment)).collect();
    let case = format!("{patch:?} at {path} touched {touched:?}, lost {lost:?}\n{before}\n{after}");

    let position = all.iter().position(|(other, _)| *other == path);
    let (Patch::Set(_) | Patch::Remove, Some(position)) = (patch, position) else {
        let is_move = matches!(patch, Patch::Raise) && before.len() == after.len();
        return assert!(lost.is_empty() && (is_move || touched.len() <= 1), "{case}");
    };
    let document = Document::parse(vec![Source::new("", before)]);
    let line = |(path, _): &(Path, _)| document.locate(path).unwrap().line;
    let next = all[position..].iter().find(|(other, _)| !other.0.starts_with(&path.0));
    let room = line(&all[position - 1])..=next.map_or(usize::MAX, line);
    assert!(touched.clone().all(|line| room.contains(&line)), "{case}");

    let old = all[position].1;
    let is_scalar = !old.is_array() && !old.is_object();
    let may_go = |comment: &&str| match patch {
        _ if old.as_str().is_some_and(|text| text.contains(comment) || text.contains(' ')) => true,
        Patch::Remove if is_scalar => !before.lines().any(|line| line.trim() == *comment),
        _ => !is_scalar,
    };
    assert!(lost.iter().all(may_go), "{case}");
}

/// `TURNWISE_PATCH_SEEDS` sets how many files are edited, 20 times each.
#[test]
fn random_edits_to_commented_files_change_nothing_else() {
    let seeds = std::env::var("TURNWISE_PATCH_SEEDS").map_or(45, |seeds| seeds.parse().unwrap());
    let windows = format!("\u{feff}{}", COMMENTED.replace('\n', "\r\n"));
    let files = [COMMENTED, &windows, COMMENTED.trim_end()];
    for seed in 0..seeds {
        let mut rng = Rng::with_seed(seed);
        let mut text = files[seed as usize % files.len()].to_owned();
        for _ in 0..20 {
            let mut data = read(&text);
            let (path, patch) = any_change(&mut rng, &mut data);
            let case = format!("seed {seed}: {patch:?} at {path:?} in\n{text}");
            let changed =
                patch.apply(&text, &path).unwrap_or_else(|error| panic!("{error}; {case}"));
            // As texts, so that the order of keys counts.
            assert_eq!(read(&changed).to_string(), data.to_string(), "{case}");
            assert_local(&text, &changed, &path, &patch);
            if text.starts_with('\u{feff}') {
                assert!(
                    changed.starts_with('\u{feff}') && !changed.replace("\r\n", "").contains('\n')
                );
            }
            text = changed;
        }
    }
}
