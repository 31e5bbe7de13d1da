//! A project as a value: built in Rust, stored, and listed.

use serde_json::json;
use turnwise_engine::{
    Project,
    format::{Ask, Definition, End, Flow, Node, Variable},
    outline::Sort,
    routing::Intent,
};

use super::Chat;

fn greeter(ask: Ask, next: &str) -> Definition {
    let flow = Flow::new("ask").nodes([
        ("ask", Node::new().ask(ask).next(next)),
        ("bye", Node::new().end(End::new().say("Hello, {{ name }}."))),
    ]);
    Definition::new()
        .variables([("name", Variable::new(json!({"type": "string"})))])
        .flows([("greet", flow)])
}

const RICH: &str = "
start: desk
router:
models: {default: {timeout: 90s, temperature: 0.1}}
agents: {desk: {trigger: a general question, tools: [go]}}
tools:
  go: {examples: [let me in], route_to_flow: {flow: main, start_message: hi}}
  look: {native: true}
flows:
  quiet: {kind: tool, start: done, nodes: {done: {result: null}}}
  main:
    start: talk
    on_error: done
    nodes:
      talk:
        agent: {tools: [look]}
        exits:
          - {outcome: Said No, description: the customer refuses, examples: [no way], to: done, require_confirmation: {on_decline: talk}}
          - {tool: look, to: done}
          - {response: true, to: done}
          - {selectors: [{button: stop}], to: done}
      done: {end: }";

#[test]
fn a_project_built_in_rust_is_the_same_as_in_yaml() {
    let built =
        Project::compile(greeter(Ask::new("Who?", "name").buttons(["Ann"]), "bye")).unwrap();
    let yaml = "variables: {name: {type: string}}
flows:
  greet:
    start: ask
    nodes:
      ask: {ask: {text: Who?, into: name, buttons: [Ann]}, next: bye}
      bye: {end: {say: 'Hello, {{ name }}.'}}";
    assert_eq!(built.version(), Project::from_yaml(yaml).unwrap().version());
    let mut chat = Chat::new(built);
    chat.send("hi");
    assert_eq!(chat.send("Bo"), ["Hello, Bo."]);
}

#[test]
fn a_project_built_in_rust_goes_through_the_same_checks() {
    let report = Project::compile(greeter(Ask::new("Who?", "name").attempts(0), "by")).unwrap_err();
    let found: Vec<_> =
        report.diagnostics.iter().map(|found| format!("{} {}", found.code, found.path)).collect();
    assert_eq!(
        found,
        [
            "unknown-node flows.greet.nodes.ask.next.to",
            "invalid-value flows.greet.nodes.ask.ask.attempts"
        ]
    );
}

#[test]
fn a_stored_project_comes_back_at_the_same_version() {
    let project = Project::from_yaml(RICH).unwrap();
    let restored = Project::from_stored(&project.to_stored()).unwrap();
    assert_eq!(
        (restored.version(), restored.definition()),
        (project.version(), project.definition())
    );
    assert!(restored.definition().router.is_some());
    assert!(Project::from_stored(b"{\"start\": \"nobody\"}").is_err());
}

#[test]
fn the_outline_has_every_way_out() {
    let flow = Project::from_yaml(RICH).unwrap().definition().outline().remove(1);
    let ways = flow.nodes[0].ways.iter().chain(&flow.ways);
    let expected = [
        ("said_no", Sort::Ai, true),
        ("said_no.on_decline", Sort::Fixed, false),
        ("look", Sort::Tool, false),
        ("response", Sort::Response, false),
        ("to_done_via_selector", Sort::Selector, false),
        ("on_error", Sort::Error, false),
    ];
    assert_eq!(
        Vec::from_iter(ways.map(|way| (way.label.as_str(), way.sort, way.confirmed))),
        expected
    );
}

#[test]
fn the_router_learns_from_triggers_examples_and_built_in_phrases() {
    let intents = Project::from_yaml(RICH).unwrap().intents();
    assert_eq!(
        Vec::from_iter(intents.iter().map(|(intent, _)| intent.name())),
        ["desk", "go", "said_no", "repeat", "cancel", "human"]
    );
    assert_eq!(intents[0], (Intent::Target("desk".into()), vec!["a general question".into()]));
}

#[test]
fn the_json_schema_accepts_a_project_and_refuses_an_unknown_key() {
    let schema = jsonschema::validator_for(&Definition::json_schema()).unwrap();
    assert!(schema.is_valid(&json!(Project::from_yaml(RICH).unwrap().definition())));
    assert!(!schema.is_valid(&json!({"agents": {"desk": {"instruction": "Help."}}})));
}
