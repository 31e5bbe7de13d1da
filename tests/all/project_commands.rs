//! `check`, `init`, `graph` and `schema`, and how a project's files are found.

use std::{fs, path::Path};

use serde_json::{Value, json};
use turnwise::ProjectFiles;

use crate::support::{Finished, finish, turnwise};

fn run_in(folder: &Path, args: &[&str]) -> Finished {
    finish(turnwise(args).current_dir(folder), "")
}

fn folder_with(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

const FLOW: &str = "flows:
  main:
    start: 'say \"hi\"'
    nodes:
      'say \"hi\"': {say: Hi, next: end}
      end: {end: }
";

#[test]
fn a_warning_passes_and_an_error_fails() {
    let spare = format!("{FLOW}      spare: {{end: }}\n");
    let folder = folder_with(&[
        ("warned.yaml", &spare),
        ("broken.yaml", &FLOW.replace("next: end", "next: edn")),
    ]);
    let warned = run_in(folder.path(), &["check", "warned.yaml"]);
    assert_eq!(warned.status, Some(0));
    assert!(
        warned.stdout.starts_with("warning[unreachable-node]")
            && warned.stdout.ends_with("0 errors, 1 warning.\n")
    );

    let broken = run_in(folder.path(), &["check", "broken.yaml", "--format", "json"]);
    assert_eq!(broken.status, Some(1));
    let found = &broken.stdout.parse::<Value>().unwrap()[0];
    assert_eq!(
        json!(["code", "severity", "file", "line", "column"].map(|key| &found[key])),
        json!(["unknown-node", "error", "broken.yaml", 5, 35])
    );
}

#[test]
fn a_folder_is_all_of_its_visible_yaml_files() {
    let files = [
        ("Flows/MAIN.YAML", FLOW),
        ("name.yml", "name: shop"),
        ("empty.yaml", ""),
        ("main.Test.yml", "scenarios: []"),
        (".github/ci.yaml", "on: push"),
        ("._name.yml", "\0"),
        ("notes.txt", "name: other"),
    ];
    let folder = folder_with(&files);
    assert_eq!(turnwise::load(folder.path()).unwrap().name(), "shop");
    assert_eq!(
        ProjectFiles::find(folder.path()).unwrap().scenarios,
        [folder.path().join("main.Test.yml")]
    );
}

#[test]
fn a_file_that_cannot_be_read_is_named_with_the_cause() {
    let folder = folder_with(&[("tests/a.test.yaml", "")]);
    fs::write(folder.path().join("latin.yaml"), b"start: a\nname: caf\xe9").unwrap();
    for (path, cause) in [
        ("latin.yaml", "latin.yaml:2: this is not UTF-8"),
        ("gone.yaml", "cannot read gone.yaml"),
        ("tests", "no project in tests"),
    ] {
        let failed = run_in(folder.path(), &["check", path]);
        assert!(failed.status == Some(1) && failed.stderr.contains(cause), "{}", failed.stderr);
        let found = run_in(folder.path(), &["check", path, "--format", "json"])
            .stdout
            .parse::<Value>()
            .unwrap();
        assert!(found[0]["message"].as_str().unwrap().contains(cause), "{found}");
    }
}

#[test]
fn the_starter_passes_its_checks_and_covers_itself() {
    let folder = folder_with(&[]);
    assert_eq!(run_in(folder.path(), &["init", "shop"]).status, Some(0));
    assert_eq!(run_in(folder.path(), &["check", "shop"]).stdout, "No findings.\n");
    let tested = run_in(folder.path(), &["test", "shop", "--coverage"]);
    assert!(
        tested.status == Some(0) && tested.stdout.contains("8 of 8 nodes and exits"),
        "{}",
        tested.stdout
    );
    let schema = fs::read_to_string(folder.path().join("shop/turnwise.schema.json")).unwrap();
    assert_eq!(schema, run_in(folder.path(), &["schema"]).stdout);
    let schema = fs::read_to_string(folder.path().join("shop/turnwise.test.schema.json")).unwrap();
    assert_eq!(schema, run_in(folder.path(), &["schema", "--scenarios"]).stdout);
    assert_eq!(schema.parse::<Value>().unwrap()["properties"]["scenarios"]["type"], "array");
}

#[test]
fn init_writes_nothing_beside_an_existing_project() {
    for name in ["project.test.yaml", "other.yml"] {
        let folder = folder_with(&[(name, "mine")]);
        assert_eq!(run_in(folder.path(), &["init"]).status, Some(1));
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
        assert_eq!(fs::read_to_string(folder.path().join(name)).unwrap(), "mine");
    }
}

#[test]
fn a_graph_keeps_names_as_text() {
    let folder = folder_with(&[("project.yaml", FLOW)]);
    let expected = r#"flowchart TD
  subgraph f0["main"]
    f0n0["say #34;hi#34;<br>(say)"]
    f0n1(["end<br>(end)"])
    f0start((start)) --> f0n0
    f0n0 --> f0n1
  end
"#;
    assert_eq!(run_in(folder.path(), &["graph", ".", "main"]).stdout, expected);
    let unknown = run_in(folder.path(), &["graph", ".", "mian"]);
    assert!(unknown.status == Some(2) && unknown.stderr.contains("did you mean `main`"));
}
