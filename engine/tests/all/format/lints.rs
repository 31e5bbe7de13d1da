//! Each finding, on the smallest change to a good project that causes it.

use std::{collections::BTreeSet, fmt::Write};

use turnwise_engine::check::{Lint, Severity};

use super::{codes, findings};

const GOOD: &str = "
start: desk
variables: {count: {type: integer}}
agents: {desk: {tools: [go, look]}}
tools:
  go: {route_to_flow: {flow: main, start_message: hi}}
  look: {run_flow: helper}
  save: {native: true, parameters: {id: {type: string}}}
flows:
  helper:
    kind: tool
    start: give
    nodes:
      give: {result: found}
  main:
    start: greet
    nodes:
      greet: {say: Hello, next: talk}
      talk:
        agent: {tools: [save]}
        exits:
          - {outcome: agreed, description: the customer agrees, to: done}
          - {outcome: declined, description: the customer declines, to: back}
        on_error: sorry
      sorry: {say: Sorry, next: back}
      back: {transfer: {to: desk}}
      done: {end: {}}
";

const AGREED: &str = "{outcome: agreed, description: the customer agrees, to: done}";
const DECLINED: &str =
    "          - {outcome: declined, description: the customer declines, to: back}\n";
const PAUSE: &str =
    "  hours: {trigger: opening hours, start: a, nodes: {a: {say: At 9, next: b}, b: {end: }}}
  remind: {trigger: {event: due}, start: a, nodes: {a: {run: pause, next: b}, b: {end: }}}
  pause: {start: a, nodes: {a: {wait: {for: 1d}, next: b}, b: {end: }}}
  helper:";
const HELLO: &str = "say: Hello";

/// The code, the text to replace, and its replacement. `+` adds exits.
const CASES: &[(&str, &str, &str)] = &[
    ("agent-only-tool", HELLO, "call: {tool: look}"),
    ("button-does-not-fit", HELLO, "ask: {text: Well, into: count, buttons: [1, 2, More]}"),
    (
        "button-does-not-fit",
        HELLO,
        "ask: {text: Well, into: count, retry: {buttons: [{id: few, label: 1}]}}",
    ),
    ("conflicting-keys", HELLO, "say: Hello, set: {count: 1}"),
    ("conflicting-keys", "native: true", "native: true, call_control: hang_up"),
    ("description-names-destination", "the customer agrees", "go to the last step"),
    ("duplicate-key", "start: desk", "start: desk\nstart: desk"),
    ("duplicate-name", "agents: {", "agents: {main: , "),
    ("duplicate-outcome", "+", "{outcome: AGREED, description: the customer pays, to: done}"),
    ("duplicate-response-exit", "+", "{response: true, to: done}; {response: true, to: back}"),
    (
        "duplicate-transition",
        "+",
        "{description: it rains, to: done}; {description: it snows, to: done}",
    ),
    (
        "duplicate-transition",
        "+",
        "{selectors: [{button: a}], to: done}; {selectors: [{event: b}], to: done}",
    ),
    ("endless-loop", "done: {end: {}}", "done: {say: Again, next: done}"),
    (
        "exits-as-values",
        "declines, to: back}",
        "declines, to: done}\n          - {outcome: sun, description: it is sunny, to: done}",
    ),
    (
        "failure-looks-like-success",
        "on_error: sorry\n      sorry: {say: Sorry, next: back}",
        "on_error: done",
    ),
    (
        "incomplete-channel",
        "start: desk",
        "start: desk\nchannels: {chat: {kind: slack, token_env: TOKEN}}",
    ),
    ("invalid-pattern", "+", "{selectors: [{text: '('}], to: done}"),
    ("invalid-pattern", "+", "{selectors: [{text: '(a{1000}){1000}'}], to: done}"),
    ("invalid-pattern", "+", "{selectors: [{css: '..a'}], to: done}"),
    ("invalid-request", "native: true", "http: {url: nowhere}"),
    ("invalid-schema", "type: integer", "type: int"),
    ("invalid-schema", "type: integer", "type: string, enum: [1]"),
    ("invalid-schema", "type: integer", "type: string, pattern: '('"),
    ("invalid-template", HELLO, "say: '{% if %}'"),
    ("invalid-value", "type: integer", "type: integer, default: many"),
    ("invalid-value", HELLO, "say: Hello, allow: [unknown-node]"),
    ("invalid-value", "start: desk", "start: desk\ntimezone: Europe/Berln"),
    ("invalid-value", "start: desk", "start: desk\ntimezone: '+02:00'"),
    ("invalid-yaml", "start: desk", "start: 'desk"),
    ("misplaced-way-out", HELLO, "say: Hello, on_timeout: done"),
    ("missing-description", "description: the customer agrees, ", ""),
    ("missing-key", HELLO, "ask: {text: Hello}"),
    ("missing-key", "start: desk", ""),
    (
        "missing-result",
        "give: {result: found}",
        "give: {say: Wait, next: stop}\n      stop: {end: }",
    ),
    ("next-on-agent", "on_error: sorry", "on_error: sorry\n        next: done"),
    ("no-exits", "sorry: {say: Sorry, next: back}", "sorry: {agent: {}, on_error: back}"),
    (
        "no-failure-path",
        "sorry: {say: Sorry, next: back}",
        "sorry: {ask: {text: Well, into: count}, next: sorry}",
    ),
    ("no-start-message", ", start_message: hi", ""),
    (
        "no-unhappy-path",
        "declined, description: the customer declines",
        "paid, description: the customer has paid",
    ),
    ("not-a-template", HELLO, "say: 'You have {count}, or {{ count }}'"),
    ("not-a-template", HELLO, "say: {text: Well, buttons: ['${input.text}']}"),
    ("not-a-template", HELLO, "call: {tool: save, args: {id: '{count}'}}"),
    ("not-a-template", "native: true", "http: {url: 'https://shop.example/{id}'}"),
    (
        "not-a-template",
        "native: true",
        "http: {url: 'https://shop.example', headers: {Key: '${KEY}'}}",
    ),
    (
        "not-a-template",
        "native: true",
        "http: {url: 'https://shop.example', headers: {Key: $SHOP_KEY}}",
    ),
    (
        "not-in-tool-flow",
        "give: {result: found}",
        "give: {ask: {text: Well, into: count}, next: it}\n      it: {result: found}",
    ),
    (
        "not-in-tool-flow",
        "give: {result: found}",
        "give: {say: Hi, next: {to: it, require_confirmation: true}}\n      it: {result: found}",
    ),
    (
        "not-in-tool-flow",
        "give: {result: found}",
        "give: {agent: {tools: [go]}, exits: [{response: true, to: it}], on_error: it}\n      it: {result: found}",
    ),
    (
        "outcome-not-in-instructions",
        "+",
        "{outcome: max_retry, description: it goes on too long, to: back}",
    ),
    (
        "overlapping-descriptions",
        "+",
        "{outcome: accepted, description: the customer has accepted, to: back}",
    ),
    ("reserved-name", "outcome: agreed", "outcome: In Progress"),
    ("reserved-name", "outcome: agreed", "outcome: save"),
    ("reserved-name", "variables: {", "variables: {input: , "),
    ("result-outside-tool-flow", "end: {}", "result: 1"),
    ("retry-loops-back", "Sorry, next: back", "Sorry, next: talk"),
    ("routing-in-instructions", "agent: {", "agent: {instructions: Go to the sorry node., "),
    ("secret-in-project", "start: desk", "start: desk\nmodels: {default: {api_key_env: sk-123}}"),
    ("single-outcome", DECLINED, ""),
    ("start-is-end", "  helper:", "  idle: {start: stop, nodes: {stop: {end: }}}\n  helper:"),
    (
        "too-many-outcomes",
        "+",
        "{outcome: a, description: rain, to: done}; {outcome: b, description: snow, to: done}; {outcome: c, description: fog, to: done}; {outcome: d, description: sun, to: done}",
    ),
    ("tool-not-attached", "+", "{tool: look, to: done}"),
    ("transfer-not-last", "{to: desk}}", "{to: desk}, next: done}"),
    ("unknown-agent", "{to: desk}", "{to: main}"),
    ("unknown-flow", "run_flow: helper", "run_flow: other"),
    ("unknown-key", HELLO, "say: Hello, colour: red"),
    ("unknown-model", "agent: {", "agent: {model: big, "),
    ("unknown-node", "start: greet", "start: nowhere"),
    ("unknown-tool", "[save]", "[safe]"),
    ("unknown-variable", HELLO, "say: '{{ cuont }}'"),
    ("unknown-variable", HELLO, "say: '{{ input.txt }}'"),
    ("unknown-variable", HELLO, "say: '{{ env.KEY }}'"),
    ("unreachable-node", "done: {end: {}}", "done: {end: {}}\n      spare: {end: {}}"),
    ("unwired-exit", "Sorry, next: back", "Sorry"),
    ("unwired-exit", "on_error: sorry\n      sorry: {say: Sorry, next: back}", ""),
    ("unwired-exit", "+", "{response: true}"),
    ("value-does-not-fit", HELLO, "set: {count: many}"),
    ("wait-can-be-lost", "  helper:", PAUSE),
    ("wrong-arguments", HELLO, "call: {tool: save}"),
    ("wrong-flow-kind", "flow: main", "flow: helper"),
    ("wrong-flow-kind", "run_flow: helper", "run_flow: main"),
];

fn changed(from: &str, to: &str) -> String {
    match from {
        "+" => GOOD.replace(
            AGREED,
            &format!("{AGREED}\n          - {}", to.replace("; ", "\n          - ")),
        ),
        _ => GOOD.replace(from, to),
    }
}

#[test]
fn each_mistake_gives_its_own_finding_and_no_other() {
    assert_eq!(codes(GOOD), [""; 0]);
    let found = CASES.iter().map(|(code, from, to)| (code, to, codes(&changed(from, to))));
    let wrong: Vec<_> = found.filter(|(code, _, found)| found != &[**code]).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn what_only_looks_like_a_mistake_gives_no_finding() {
    let exit = "exits: [{selectors: [{button: More}], to: done}]";
    for (from, to) in [
        (
            HELLO,
            "ask: {text: 'How many tickets?', into: count, buttons: [1, two, 3 tickets, {id: 4, label: More}]}",
        ),
        (HELLO, &format!("ask: {{text: Well, into: count, buttons: [1, More]}}, {exit}")),
        (HELLO, "say: '{other} ${PRICE} $5 {{count}} {% raw %}{count}{% endraw %}'"),
        (
            "native: true",
            "http: {url: 'https://shop.example', body: {query: 'query($id: ID) { id }'}}",
        ),
        (
            "start: desk",
            "start: desk\nchannels: {chat: {kind: telegram, token_env: TOKEN, polling: true}}",
        ),
        ("  helper:", &PAUSE.replace("{event: due},", "{event: due}, interruption: stop,")),
        ("  helper:", &PAUSE.replace("pause: {", "pause: {interruption: never, ")),
        ("  helper:", &PAUSE.replace("trigger: opening hours, ", "")),
    ] {
        assert_eq!(codes(&changed(from, to)), [""; 0], "{to}");
    }
}

#[test]
fn a_key_that_is_indented_wrongly_is_told_where_it_belongs() {
    const GREET: &str = "greet: {say: Hello, next: talk}";
    for (to, hint) in [
        ("greet: {ask: {text: Well, into: count, next: talk}}", "`next` belongs beside `ask`"),
        ("greet: {say: {text: Hello, next: talk}}", "`next` belongs beside `say`"),
        ("greet: {wait: {for: 1h, next: talk}}", "`next` belongs beside `wait`"),
        ("greet: {ask: {text: Well}, into: count, next: talk}", "`into` belongs inside `ask`"),
    ] {
        let found = findings(&changed(GREET, to));
        assert_eq!(found.iter().map(|it| &it.message).collect::<Vec<_>>(), [hint]);
    }
    for (to, hint) in [
        ("greet: {say: Hello, buttons: [Hi], next: talk}", "Write `say` as a map, with `buttons`"),
        ("greet: {set: {count: 1, next: talk}}", "Indent `next` as far as `set`"),
        ("greet:\n        say: Hello\n          next: talk", "is `next` indented as far as"),
        ("greet:\n        say: Hello\n      next: talk", "Indent `next` as far as the other keys"),
    ] {
        let found = findings(&changed(GREET, to));
        assert!(
            found.iter().any(|it| it.message.contains(hint) || it.help.contains(hint)),
            "{found:#?}"
        );
    }
}

#[test]
fn every_code_has_a_case() {
    let tested: BTreeSet<_> =
        CASES.iter().map(|(code, ..)| *code).chain(["too-large", "unreadable-file"]).collect();
    assert_eq!(tested, Lint::all().map(|lint| lint.code).collect());
}

#[test]
fn a_node_a_flow_or_a_tool_can_allow_a_warning() {
    let single = changed(DECLINED, "");
    assert_eq!(
        codes(&single.replace("on_error:", "allow: [single-outcome]\n        on_error:")),
        [""; 0]
    );
    assert_eq!(
        codes(&single.replace("start: greet", "start: greet\n    allow: [single-outcome]")),
        [""; 0]
    );
    assert_eq!(
        codes(&single.replace(HELLO, "say: Hello, allow: [single-outcome]")),
        ["single-outcome"]
    );
    assert_eq!(codes(&changed(", start_message: hi}", "}, allow: [no-start-message]")), [""; 0]);
}

#[test]
fn a_failure_may_go_where_a_good_outcome_gives_the_conversation_away() {
    let shared =
        changed("on_error: sorry\n      sorry: {say: Sorry, next: back}", "on_error: done");
    assert_eq!(
        codes(&shared.replace("done: {end: {}}", "done: {handover: {}, next: back}")),
        [""; 0]
    );
}

#[test]
fn the_page_of_lints_is_up_to_date() {
    let mut page = String::from(
        "# Lints

`turnwise check` reports these. An error keeps a project from running. A warning does not, and a node, a flow or a tool
can silence one with `allow: [CODE]`. The lints on wording read English.

<!-- Generated from engine/src/check. To update: UPDATE_DOCS=1 cargo test -p turnwise-engine page_of_lints -->
",
    );
    for (severity, title) in [(Severity::Error, "Errors"), (Severity::Warning, "Warnings")] {
        writeln!(page, "\n## {title}").unwrap();
        let mut lints: Vec<_> = Lint::all().filter(|lint| lint.severity == severity).collect();
        lints.sort_by_key(|lint| lint.code);
        for Lint { code, finds, why, help, .. } in lints {
            writeln!(page, "\n### {code}\n\n{finds} {why}\n\n{help}").unwrap();
        }
    }
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/lints.md");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(path, &page).unwrap();
    }
    assert!(
        std::fs::read_to_string(path).unwrap() == page,
        "docs/lints.md is stale: run this test with UPDATE_DOCS=1"
    );
}
