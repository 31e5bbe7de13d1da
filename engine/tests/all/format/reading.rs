//! Project files as people save them.

use serde_json::json;
use turnwise_engine::{
    Project,
    load::{Checked, MAX_FILE_BYTES, Source},
};

use super::{Chat, codes, findings};

const PLAIN: &str = "flows:
  main:
    start: one
    nodes:
      one:
        say: |
          Hello
          there
        next: two
      two: {end: {}}
";

fn version(yaml: &str) -> u64 {
    Project::from_yaml(yaml).unwrap().version().0
}

fn places(yaml: &str) -> Vec<String> {
    let place = |found: turnwise_engine::check::Diagnostic| {
        format!("{} {}", found.location.unwrap(), found.message)
    };
    findings(yaml).into_iter().map(place).collect()
}

#[test]
fn the_way_a_file_is_saved_does_not_change_the_project() {
    let anchored = PLAIN.replace("next: two", "<<: [{next: two}, {next: one}]");
    for yaml in [
        format!("\u{feff}{PLAIN}"),
        PLAIN.replace('\n', "\r\n"),
        format!("# Note\n---\n{PLAIN}\n---\n"),
        PLAIN.replace("{end: {}}", "{end: }"),
        anchored,
    ] {
        assert_eq!(version(&yaml), version(PLAIN), "{yaml}");
    }
    assert_ne!(version(&PLAIN.replace("Hello", "Hi")), version(PLAIN));
    assert_eq!(Chat::from_yaml(PLAIN).send("hi"), ["Hello\nthere"]);
}

#[test]
fn an_unquoted_word_or_number_is_a_text_where_a_text_is_due() {
    let yaml = "constants: {agent: 007, phone: +4930123, norway: no, price: 1.50, id: 123456789012345678901234, tagged: !!str 5}
flows:
  main:
    start: 1
    nodes:
      1: {say: {text: 1.10, buttons: [no, 007, true]}, next: no}
      no: {end: }";
    let project = Project::from_yaml(yaml).unwrap();
    let constants = json!({"agent": "007", "phone": "+4930123", "norway": "no", "price": 1.5, "id": "123456789012345678901234", "tagged": "5"});
    assert_eq!(json!(project.definition().constants), constants);
    assert_eq!(Chat::new(project).send("hi"), ["1.10 [no=no] [007=007] [true=true]"]);
}

#[test]
fn every_mistake_is_reported_in_one_run_with_its_place() {
    let yaml = "\u{feff}variables:\r
  pin: {type: string, sensitve: true}\r
flows:
  main:
    start: ask
    interruption: resum
    nodes:
      ask:
        ask: {text: Ünd?, into: pinn, atempts: 2, timeout: 30}
        nxt: done
        on_give_up: dnoe
      done: {end: {say: {txt: Bye}}}
      done: {end: }
";
    let expected = [
        "project.yaml:2:23 unknown key `sensitve` in a JSON Schema; did you mean `sensitive`?",
        "project.yaml:6:19 expected `stop`, `never` or `resume`, but found `resum`; did you mean `resume`?",
        "project.yaml:9:33 there is no variable `pinn`; did you mean `pin`?",
        "project.yaml:9:39 unknown key `atempts`; did you mean `attempts`?",
        "project.yaml:9:60 `30` is not a duration, such as `30s`, `10m`, `2h` or `1d`",
        "project.yaml:10:9 unknown key `nxt`; did you mean `next`?",
        "project.yaml:11:21 there is no node `dnoe`; did you mean `done`?",
        "project.yaml:12:26 unknown key `txt`; did you mean `text`?",
        "project.yaml:13:7 `done` is already set on line 12",
    ];
    assert_eq!(places(yaml), expected);
    let path = &findings(yaml)[2].path;
    assert_eq!((path.flow().unwrap().as_str(), path.node().unwrap().as_str()), ("main", "ask"));
}

#[test]
fn a_finding_shows_its_line_why_it_matters_and_how_to_mend_it() {
    let report = Project::from_yaml(&PLAIN.replace("next: two", "next: tow")).unwrap_err();
    let expected = "error[unknown-node]: there is no node `tow`; did you mean `two`?
 --> project.yaml:9:15
  |
9 |         next: tow
  |               ^^^
  |
  = note: A conversation that came this way would be stuck.
  = help: Name a node of the same flow, or add the node.";
    assert_eq!(report.to_string(), expected);
}

#[test]
fn a_value_of_the_wrong_type_is_reported_once() {
    for (from, to) in
        [("start: one", "start: [one]"), ("next: two", "next: [two]"), ("{end: {}}", "the end")]
    {
        assert_eq!(codes(&PLAIN.replace(from, to)), ["invalid-value"], "{to}");
    }
}

#[test]
fn broken_yaml_names_its_line_and_cause() {
    assert!(
        places("agents:\n  desk:\n    instructions: {{ name }}\n")[0]
            .starts_with("project.yaml:3:19 a key must be a text; if this is a `{{ template }}`")
    );
    for yaml in [
        "agents:\n\tdesk: {}",
        "agents: {desk: ",
        "name: a: b",
        "name: *nowhere",
        "name: !shout a",
        "constants: &a [*a]",
    ] {
        assert_eq!(codes(yaml), ["invalid-yaml"], "{yaml}");
    }
    assert!(places("name:\u{a0}shop\nstart: desk")[0].contains("line 1 has a no-break space"));
    assert_eq!(
        places(""),
        ["project.yaml:1:1 the project has no agent and no conversational flow"]
    );
}

#[test]
fn files_are_merged_by_section() {
    let files = |last: &str| {
        let texts = [
            ("a.yaml", "start: desk\nagents: {desk: }"),
            ("empty.yaml", "# nothing\n"),
            ("b.yaml", PLAIN),
            ("c.yaml", last),
        ];
        Checked::sources(texts.map(|(name, text)| Source::new(name, text)).into())
    };
    let project = files("agents: {other: }\nflows:").into_project().unwrap();
    assert_eq!((project.definition().agents.len(), project.definition().flows.len()), (2, 1));
    let twice = files("\nagents: {desk: }").report.diagnostics.remove(0);
    assert_eq!(
        format!("{} {}", twice.location.unwrap(), twice.message),
        "c.yaml:2:10 `desk` is already set at a.yaml:2:10"
    );
}

#[test]
fn a_file_past_a_limit_is_refused() {
    let laughs = (1..30).fold("constants:\n  a0: &a0 [x, x]\n".to_string(), |yaml, level| {
        format!("{yaml}  a{level}: &a{level} [*a{0}, *a{0}, *a{0}]\n", level - 1)
    });
    let tower = (1..100).fold("constants:\n  a0: &a0 []\n".to_string(), |yaml, level| {
        format!("{yaml}  a{level}: &a{level} [*a{}]\n", level - 1)
    });
    let deep = format!("constants:\n  deep:\n    {}x", "- ".repeat(100_000));
    let brackets = format!("constants: {{deep: {}}}", "[".repeat(100_000));
    for yaml in [laughs, tower, deep, brackets, " ".repeat(MAX_FILE_BYTES + 1)] {
        assert_eq!(codes(&yaml), ["too-large"], "{yaml:.40}");
    }
}

#[test]
fn no_damage_to_a_file_makes_checking_panic() {
    let original: Vec<char> =
        include_str!("../../../../examples/returns/project.yaml").chars().collect();
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..300 {
        let mut text = original.clone();
        for _ in 0..3 {
            let at = random.usize(..text.len() - 40);
            text.splice(
                at..at + random.usize(..40),
                random.choice(Vec::from_iter("{}[]:-'\"\n#é&*|".chars())),
            );
        }
        let checked = Checked::sources(vec![Source::new("project.yaml", String::from_iter(text))]);
        assert_eq!(checked.project.is_none(), checked.report.to_string().contains("error["));
    }
}
