//! `turnwise test`, as an author uses it.

use std::{fs, path::Path};

use crate::support::{Finished, finish, scratch_copy, turnwise};

fn test(project: &Path, flags: &[&str]) -> Finished {
    finish(turnwise(&["test"]).arg(project).args(flags), "")
}

/// Runs these scenarios in place of the project's own.
fn test_with(subject: &str, scenarios: &str, flags: &[&str]) -> Finished {
    let project = tempfile::tempdir().unwrap();
    fs::copy(format!("tests/rules/{subject}/project.yaml"), project.path().join("project.yaml"))
        .unwrap();
    fs::write(project.path().join("mine.test.yaml"), scenarios).unwrap();
    test(project.path(), flags)
}

fn one(scenario: &str) -> String {
    format!("scenarios:\n  - {{name: mine, {scenario}}}\n")
}

#[track_caller]
fn assert_fails_with(finished: &Finished, text: &str) {
    let output = format!("{}{}", finished.stdout, finished.stderr);
    assert!(finished.status == Some(1) && output.contains(text), "wanted {text:?} in:\n{output}");
}

#[test]
fn a_changed_expectation_fails_with_the_conversation_and_the_difference() {
    let project = scratch_copy("tests/rules/bikeshop");
    assert_eq!(test(project.path(), &[]).status, Some(0));

    let file = project.path().join("bikeshop.test.yaml");
    fs::write(
        &file,
        fs::read_to_string(&file).unwrap().replace("we come Friday", "we come Monday"),
    )
    .unwrap();
    let finished = test(project.path(), &[]);
    for text in [
        "FAILED  a drop-off goes to the flow and comes back",
        "bikeshop.test.yaml:23:9",
        "customer: Could you bring R204 to my place?",
        "customer: [redacted]",
        "step 3: `says` differs",
        r#"expected: ["Shall we come Monday 13-17?"]"#,
        r#"actual:   ["Shall we come Friday 13-17?"]"#,
        "1 passed, 1 failed",
    ] {
        assert_fails_with(&finished, text);
    }
    assert!(!finished.stdout.contains("4417"));
}

#[test]
fn every_key_of_expect_can_fail() {
    let wrong = [
        ("says", "[]"),
        ("says_containing", "[Quoted, Refused]"),
        ("buttons", "[Again]"),
        ("owner", "human"),
        ("node", "ask_price"),
        ("status", "null"),
        ("transfers", "1"),
        ("outcome", "null"),
        ("result", "{price: 40}"),
        ("call_control", "hang_up"),
        ("called", "[pay]"),
        ("refused", "true"),
    ];
    let expect: Vec<_> = wrong.iter().map(|(key, value)| format!("{key}: {value}")).collect();
    let step =
        format!("{{user: '40', expect: {{variables: {{price: 41}}, {}}}}}", expect.join(", "));
    let finished = test_with("endings", &one(&format!("steps: [user: Hello, {step}]")), &[]);
    for key in wrong.map(|(key, _)| key).into_iter().chain(["variables.price"]) {
        assert_fails_with(&finished, &format!("`{key}` differs"));
    }
}

#[test]
fn a_step_fails_when_the_model_or_the_tools_are_not_used_as_written() {
    let tool = "{user: Hi, model: [call: {raise_ticket: {topic: a}}]";
    for (steps, text) in [
        ("user: Hi", "a model call too many"),
        ("{user: Hi, model: [say: One., say: Two.]}", "left over"),
        ("{user: Hi, model: [{sees: Goodnight, say: Hi.}]}", "did not see \"Goodnight\""),
        ("{user: Hi, model: [{never_sees: Hi, say: Hi.}]}", "must never see"),
        (&format!("{tool}}}"), "`raise_ticket` was called, and has no stand-in"),
        (
            &format!(
                "{tool}, tools: {{raise_ticket: {{result: {{id: 1}}}}}}, expect: {{called: [raise_ticket: {{topic: b}}]}}}}"
            ),
            "`called` differs",
        ),
        ("operator: approve", "the input was refused"),
        ("{advance: 1m, expect: {variables: {amont: null}}}", "no variable `amont`"),
    ] {
        assert_fails_with(&test_with("agent_nodes", &one(&format!("steps: [{steps}]")), &[]), text);
    }
}

#[test]
fn a_list_of_stand_ins_answers_one_call_after_another() {
    let scenario = "tools: {look_up: [error: it is down, result: it has shipped]}, steps: [{user: Hi, model: [
      call: {look_up: {}}, {sees: it is down, never_sees: shipped, call: {look_up: {}}}, {sees: shipped, say: Yes.}]}]";
    let finished = test_with("agent_nodes", &one(scenario), &[]);
    assert_eq!(finished.status, Some(0), "{finished:?}");
}

#[test]
fn a_failure_never_prints_a_sensitive_value() {
    let step = "{user: '1234', expect: {variables: {pin: '5678'}, says: [Your PIN is 1234]}}";
    let finished = test_with("sensitive", &one(&format!("steps: [user: Hello, {step}]")), &[]);
    assert_fails_with(&finished, "`variables.pin` differs");
    let report = finished.stdout.split_once("step 1").unwrap().1;
    assert!(!report.contains("1234") && !report.contains("5678"), "{report}");
}

#[test]
fn a_mistake_in_a_scenario_file_names_its_place_and_cause() {
    for (scenario, text) in [
        ("steps: [{user: Hi, expect: {sais: []}}]", "`says`"),
        ("steps: [{user: Hi, model: [sya: Hi]}]", "`say`"),
        ("steps: [{user: Hi, advance: 1m}]", "exactly one of"),
        ("steps: [expect: {says: []}]", "exactly one of"),
        ("steps: [advance: soon]", "expected a duration"),
        ("steps: [operator: aprove]", "`approve`"),
        ("steps: []", "needs a step"),
        ("now: noon, steps: [user: Hi]", "not a time"),
        ("start: nowhere, steps: [user: Hi]", "nowhere"),
        ("variables: {price: cheap}, steps: [user: Hi]", "price"),
    ] {
        let finished = test_with("endings", &one(scenario), &[]);
        assert_fails_with(&finished, text);
        assert_fails_with(&finished, "mine.test.yaml:");
    }
}

#[test]
fn a_file_as_windows_saves_it_with_unquoted_answers_runs_alike() {
    let file = "\u{feff}scenarios:\r\n  - name: mine\r\n    steps:\r\n      - user: no\r\n      - user: 040\r\n        \
                expect: {says: Quoted 40.}\r\n";
    let finished = test_with("endings", file, &[]);
    assert_eq!(finished.status, Some(0), "{finished:?}");
}

#[test]
fn finding_no_scenario_is_a_failure() {
    assert_fails_with(&test_with("endings", "", &[]), "found no scenario");
    assert_fails_with(
        &test(Path::new("examples/refund"), &["--filter", "zebra"]),
        "found no scenario",
    );
}

#[test]
fn coverage_lists_what_no_scenario_took() {
    let finished = test_with("endings", &one("steps: [user: Hello]"), &["--coverage"]);
    assert_eq!(finished.status, Some(0));
    for gap in
        ["exit next of quote.ask_price", "node quote.quoted", "exit on_error of caller.get_quote"]
    {
        assert!(finished.stdout.contains(&format!("not taken: {gap}\n")), "{finished:?}");
    }
    assert!(!finished.stdout.contains("node quote.ask_price"));
}

#[tokio::test]
async fn a_live_run_asks_the_given_model_and_checks_all_but_an_agents_wording() {
    use turnwise::scenario::{Runner, Suite};
    use turnwise_providers::models::{ScriptEntry, ScriptedModel};

    let suite = Suite::load("tests/rules/bikeshop/bikeshop.test.yaml").unwrap();
    let live = async |first: ScriptEntry| {
        let model = ScriptedModel::new([first, ScriptEntry::default().say("Come and get it.")]);
        let runner = Runner::new(turnwise::load("tests/rules/bikeshop").unwrap()).live(model);
        runner.run(&suite.scenarios()[0]).await.unwrap()
    };
    let call = |tool| ScriptEntry::default().call(tool, serde_json::json!({"ticket": "R204"}));
    let run = live(call("repair_status")).await;
    assert!(run.passed() && run.to_string().contains("Come and get it."), "{run}");
    let run = live(call("book_drop_off")).await;
    assert!(run.to_string().contains("`owner` differs"), "{run}");
}
