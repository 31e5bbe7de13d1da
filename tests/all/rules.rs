//! The engine's rules. Most are scenarios in tests/rules/, and the rest need more than a scenario can see.

use std::{
    fs,
    path::{Path, PathBuf},
};

use serde_json::json;
use turnwise::{
    Builder, ProjectFiles,
    scenario::{Coverage, Run, Runner, Suite},
};
use turnwise_actors::Turnwise;
use turnwise_engine::{Content, Fact, Input, MASK, Owner, Project, Seq, load::Source};
use turnwise_providers::models::{ScriptEntry, ScriptedModel};

/// The folders in `parent` that have scenarios.
pub fn projects_in(parent: &str) -> Vec<PathBuf> {
    let folders = fs::read_dir(parent).unwrap().map(|entry| entry.unwrap().path());
    let has_scenarios = |files: ProjectFiles| !files.scenarios.is_empty();
    folders.filter(|it| it.is_dir() && ProjectFiles::find(it).is_ok_and(has_scenarios)).collect()
}

/// Runs a project's scenarios, and gives the reports of those that fail.
pub async fn failures(folder: &Path, project: Project) -> (Vec<String>, Coverage) {
    let (mut failures, mut coverage) = (Vec::new(), Coverage::new(&project));
    let runner = Runner::new(project);
    for file in ProjectFiles::find(folder).unwrap().scenarios {
        let suite = Suite::load(&file).unwrap_or_else(|error| panic!("{error}"));
        for scenario in suite.scenarios() {
            let run = runner.run(scenario).await.unwrap();
            coverage.add(&run);
            if !run.passed() {
                failures.push(format!("{}: {}\n{run}", file.display(), scenario.name));
            }
        }
    }
    (failures, coverage)
}

#[tokio::test]
async fn every_rule_scenario_passes() {
    let folders = projects_in("tests/rules");
    assert_eq!(folders.len(), fs::read_dir("tests/rules").unwrap().count());
    let mut all = Vec::new();
    for folder in folders {
        all.extend(failures(&folder, turnwise::load(&folder).unwrap()).await.0);
    }
    assert!(all.is_empty(), "{} failed\n\n{}", all.len(), all.join("\n"));
}

fn rules(subject: &str) -> Project {
    turnwise::load(format!("tests/rules/{subject}")).unwrap()
}

/// Runs one scenario, given in YAML without its name, which must pass.
async fn play(subject: &str, scenario: &str) -> Run {
    let text = format!("scenarios: [{{name: test, {scenario}}}]");
    let suite = Suite::parse(Source::new("inline.test.yaml", text.as_str())).unwrap();
    let run = Runner::new(rules(subject)).run(&suite.scenarios()[0]).await.unwrap();
    assert!(run.passed(), "{run}");
    run
}

async fn said(turnwise: &Turnwise, input: impl Into<Input>) -> Vec<String> {
    let answer = turnwise.send("c", input).await.unwrap();
    answer.messages.iter().map(|message| message.text.to_string()).collect()
}

#[tokio::test]
async fn the_trace_names_the_exit_that_was_taken() {
    let run =
        play("agent_nodes", "steps: [{user: Money back, model: [exit: refund_wanted]}]").await;
    assert!(run.to_string().contains("triage.decide takes refund_wanted → refund"), "{run}");
}

#[tokio::test]
async fn a_tool_flow_on_its_own_shows_an_error_at_its_result() {
    let run = play("tool_flows", "start: counter, steps: [user: Go]").await;
    let is_there = |fact: &Fact| matches!(fact, Fact::Problem { at, .. } if at == "counter.answer");
    assert!(run.facts.iter().any(is_there), "{run}");
}

#[tokio::test]
async fn a_page_is_shown_to_a_model_only_up_to_a_limit() {
    let page = format!("<p>the top {} the bottom</p>", "filler ".repeat(8_000));
    let question = "{user: Help, model: [{sees: the top, never_sees: the bottom, say: Hi.}]}";
    play("selectors", &format!("start: reads_page, steps: [page: {page}, {question}]")).await;
}

#[tokio::test]
async fn a_selector_that_matches_during_a_model_call_cancels_it() {
    struct NeverAnswers;

    #[async_trait::async_trait]
    impl turnwise_actors::Model for NeverAnswers {
        async fn decide(
            &self,
            _: &turnwise_engine::model::ModelRequest,
            _: &turnwise_actors::Preview,
        ) -> Result<turnwise_engine::model::Decision, turnwise_engine::model::ModelError> {
            std::future::pending().await
        }
    }

    for (input, outcome) in
        [(Input::text("stop"), "stopped"), (Input::event("payment_failed"), "second")]
    {
        let turnwise = Builder::new(rules("selectors"))
            .store_at("memory")
            .model(NeverAnswers)
            .tool("check_stock", |_: serde_json::Value| async { Ok(0) })
            .start()
            .await
            .unwrap();
        turnwise.submit("c", "Hello").await.unwrap();
        turnwise.send("c", input).await.unwrap();
        let ending = turnwise.view("c").await.unwrap().execution.unwrap();
        assert_eq!(ending.outcome.unwrap(), outcome);
    }
}

#[tokio::test]
async fn sensitive_answers_are_masked_in_the_transcript_the_log_and_the_view() {
    let turnwise = Builder::new(rules("sensitive"))
        .store_at("memory")
        .model(ScriptedModel::new([ScriptEntry::default().say("Unlocked.")]))
        .tool("unlock", |args: serde_json::Value| async move { Ok(json!({"accepted": args})) })
        .start()
        .await
        .unwrap();
    for text in ["Hello", "98765", "4417"] {
        said(&turnwise, text).await;
    }
    let transcript = turnwise.transcript("c", Seq(0), 100).await.unwrap().items;
    assert_eq!(transcript.iter().filter(|(_, message)| message.text == MASK).count(), 2);
    let log = turnwise.steps("c", 0, 100).await.unwrap().items;
    let facts: Vec<_> = log.iter().map(|step| &step.facts).collect();
    let view = turnwise.view("c").await.unwrap();
    let shown = json!([facts, view]).to_string();
    assert!(!shown.contains("4417") && !shown.contains("98765"), "{shown}");
    assert_eq!(view.variables["pin"], MASK);

    assert_eq!(turnwise.variable("c", "pin").await.unwrap(), Some(json!("4417")));
    said(&turnwise, Content::HangUp).await;
    assert_eq!(turnwise.variable("c", "pin").await.unwrap(), None);
}

#[tokio::test]
async fn a_handover_gives_operators_its_queue() {
    let turnwise = Builder::new(rules("handover")).store_at("memory").start().await.unwrap();
    assert_eq!(said(&turnwise, "Help").await, ["A person will help."]);
    let view = turnwise.view("c").await.unwrap();
    assert_eq!(view.owner, Owner::Human);
    assert_eq!(view.handover.unwrap().queue.unwrap(), "support");
}
