//! Turns and history.

use serde_json::json;
use turnwise_engine::{Content, Input, OperatorAction, Owner, model::Entry};
use turnwise_providers::models::ScriptEntry;

use crate::support::*;

#[tokio::test(start_paused = true)]
async fn parallel_calls_and_their_results_stay_together_at_every_window_size() {
    for window in 1..=8 {
        let mut rig = Rig::new(&format!("{SHOP}limits: {{history: {window}}}")).await;
        rig.script([
            call("look_up", "tea").call("look_up", json!({"item": "jam"})),
            say("Both are in."),
        ]);
        rig.send("Tea and jam?").await;
        for _ in 0..4 {
            rig.restart().await;
            rig.script([say("Yes.")]);
            assert_eq!(rig.send("Sure?").await, ["Yes."]);
        }
        let requests = rig.outside.requests.lock();
        assert!(requests[1].visible_text().contains("look_up done for jam"), "window {window}");
        for shown in requests.iter().map(|request| request.visible_text()) {
            assert_eq!(
                shown.contains("done for tea"),
                shown.contains("done for jam"),
                "window {window}"
            );
        }
    }
}

const SHARING: &str = r#"
name: sharing
start: desk
messages: {error: Sorry.}
agents:
  desk: {instructions: Help., tools: [look_up, move]}
tools:
  look_up: {description: Looks an item up., parameters: {item: {type: string}}, native: true}
  move:
    description: Moves on.
    route_to_flow: {flow: echo, start_message: go}
flows:
  echo:
    start: echo
    nodes:
      echo: {say: "{{ input.data.handoffContext.messages | tojson }}", next: done}
      done: {end: {outcome: echoed}}
"#;

#[tokio::test(start_paused = true)]
async fn a_transfer_of_any_size_shares_whole_messages_within_the_limit() {
    let mut shared = std::collections::BTreeSet::new();
    for limit in (100..320).step_by(7) {
        let yaml = format!("{SHARING}limits: {{transfer_bytes: {limit}}}");
        let rig = Rig::on(database::Database::in_memory(false), &yaml, Default::default()).await;
        rig.script([
            call("look_up", "tea").call("look_up", json!({"item": "jam"})),
            say("Größe 😀😀😀"),
        ]);
        rig.send("😀😀😀😀😀").await;
        rig.script([ScriptEntry::default().call("move", json!({})), say("[]")]);
        let echoed = rig.send("日本語で").await.remove(0);
        let messages: Vec<serde_json::Value> = serde_json::from_str(&echoed).unwrap();
        assert!(json!(messages).to_string().len() <= limit);
        let texts: Vec<_> =
            messages.iter().map(|message| message["text"].as_str().unwrap()).collect();
        assert!(["😀😀😀😀😀", "Größe 😀😀😀", "日本語で"].ends_with(&texts), "{texts:?}");
        shared.insert(texts.len());
    }
    assert!(shared.len() >= 3, "the limits cut the history at {shared:?} only");
}

#[tokio::test(start_paused = true)]
async fn a_result_that_is_cut_inside_a_character_stays_valid_and_within_the_limit() {
    for limit in 60..64 {
        let rig = Rig::new(&format!("{SHOP}limits: {{transfer_bytes: {limit}}}")).await;
        rig.script([call("look_up", &"😀".repeat(40)), say("Done.")]);
        rig.send("Look it up").await;
        let Some(Entry::Tools(exchange)) = rig.outside.requests.lock()[1].history.last().cloned()
        else {
            panic!()
        };
        let result = &exchange.calls[0].result;
        assert!(result.len() <= limit && result.ends_with("😀[truncated]"), "{result}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_call_that_a_cancel_cut_short_is_closed_and_the_next_turn_succeeds() {
    let rig = Rig::new(SHOP).await;
    rig.slow_tools(10);
    rig.script([call("charge", "tea")]);
    rig.submit("Charge me").await;
    seconds(1).await;
    rig.answer(Input::operator(OperatorAction::Cancel)).await;

    rig.script([say("Here I am.").sees("charge")]);
    assert_eq!(rig.send("Hello?").await, ["Here I am."]);
    rig.assert_script_played();
    let closes_the_call =
        |entry: &Entry| matches!(entry, Entry::Tools(it) if !it.calls[0].result.is_empty());
    assert!(rig.outside.requests.lock()[1].history.iter().any(closes_the_call));
}

#[tokio::test(start_paused = true)]
async fn a_call_that_a_crash_cut_short_is_closed_and_the_next_turn_succeeds() {
    let mut rig = Rig::new(SHOP).await;
    rig.slow_tools(10);
    rig.script([call("charge", "tea")]);
    rig.submit("Charge me").await;
    seconds(1).await;
    rig.script([say("I cannot tell.").sees("unknown"), say("Here I am.")]);
    rig.restart().await;
    seconds(1).await;
    assert_eq!(rig.send("Hello?").await, ["Here I am."]);
    assert_eq!(rig.runs(), ["charge"]);
    rig.assert_script_played();
}

#[tokio::test(start_paused = true)]
async fn the_result_of_a_tool_is_recorded_though_the_customer_has_hung_up() {
    for tool in ["charge", "reserve"] {
        let rig = Rig::new(SHOP).await;
        rig.slow_tools(10);
        rig.script([call(tool, "tea")]);
        rig.submit("Go").await;
        seconds(1).await;
        rig.answer(Content::HangUp).await;
        rig.turnwise.settle().await.unwrap();

        assert!(json!(rig.facts().await).to_string().contains("charge done for tea"), "{tool}");
        assert_eq!(
            (rig.runs(), rig.transcript().await),
            (vec!["charge".into()], vec!["Go".into()])
        );
    }
}

const PING_PONG: &str = r#"
name: ping_pong
start: desk
messages: {error: Sorry.}
agents:
  desk: {instructions: Help., tools: [away]}
tools:
  away:
    description: Moves on.
    route_to_flow: {flow: bounce, start_message: go}
flows:
  bounce:
    start: back
    nodes:
      back:
        transfer: {to: desk}
"#;

#[tokio::test(start_paused = true)]
async fn two_owners_that_hand_over_for_ever_are_stopped_and_the_customer_gets_a_reply() {
    let rig = Rig::new(PING_PONG).await;
    rig.script(vec![ScriptEntry::default().call("away", json!({})); 100]);
    assert_eq!(rig.send("Hello").await, [SORRY]);
    assert_eq!(rig.turnwise.view(ADA).await.unwrap().transfers, 20);
    assert!(rig.outside.requests.lock().len() <= 30);
}

const TRIAGE: &str = r#"
name: triage
start: triage
messages: {error: Sorry.}
flows:
  triage:
    start: talk
    on_error: failed
    nodes:
      talk:
        agent: {goal: Find the right team.}
        exits:
          - {outcome: billing, description: it is about a bill, to: billing}
          - selectors: [{if: node.turns >= 3}]
            to: gave_up
      billing: {end: {say: Billing here.}}
      gave_up: {end: {say: Please call us.}}
      failed: {end: {say: That failed.}}
"#;

#[tokio::test(start_paused = true)]
async fn a_model_that_only_says_it_transfers_stays_the_owner_until_a_selector_ends_it() {
    let rig = Rig::new(TRIAGE).await;
    for _ in 0..3 {
        rig.script([say("Transferring you.")]);
        let answer = rig.answer("My bill").await;
        assert_eq!(
            (answer.owner, answer.node),
            (Owner::Flow("triage".into()), Some("talk".into()))
        );
    }
    assert_eq!(rig.send("My bill").await, ["Please call us."]);
    rig.assert_script_played();
}

#[tokio::test(start_paused = true)]
async fn blank_text_is_never_sent_and_stalls_nothing() {
    let rig = Rig::new(TRIAGE).await;
    rig.script([say(" \n").exit("billing")]);
    assert_eq!(rig.send("My bill").await, ["Billing here."]);
    rig.script(vec![say("  "); 10]);
    assert_eq!(rig.send("My bill").await, ["That failed."]);
}

const LOOP: &str = r#"
name: loop
start: loop
variables: {name: {type: string}, answer: {type: string}}
flows:
  loop:
    start: name
    nodes:
      name: {ask: {text: "Name?", into: name}, next: ask}
      ask: {ask: {text: "What next, {{ name }}?", into: answer}, next: ask}
"#;

#[tokio::test(start_paused = true)]
async fn a_variable_outlasts_thousands_of_turns_and_a_turn_stays_the_same_size() {
    let mut rig = Rig::on(database::Database::in_memory(false), LOOP, Default::default()).await;
    rig.send("Hi").await;
    rig.send("Ada").await;
    let (mut sizes, reads) = (Vec::new(), rig.database.state().reads);
    for turn in 0..5_000 {
        rig.send(Input::text("more").with_id(format!("id-{turn:04}"))).await;
        let stored = rig
            .database
            .bare()
            .load(ADA, 1, turnwise_engine::Time(i64::MAX))
            .await
            .unwrap()
            .unwrap();
        sizes.push(stored.head.snapshot.len() + stored.records[0].bytes.len());
    }
    assert!(sizes[4_999] * 10 <= sizes[0] * 12, "from {} to {} bytes", sizes[0], sizes[4_999]);
    assert_eq!(rig.database.state().reads, reads, "a fresh id costs no read");

    rig.restart().await;
    assert_eq!(rig.send("more").await, ["What next, Ada?"]);
    assert!(rig.database.state().reads <= reads + 2, "loading does not walk the log");
}

const LOAN: &str = r#"
name: loan
start: desk
repair: true
messages: {error: Sorry.}
variables:
  amount: {type: integer, maximum: 3000}
  months: {type: integer}
agents:
  desk: {instructions: Help., tools: [top_up, apply]}
tools:
  top_up:
    description: Tops up.
    parameters: {amount: {type: integer}}
    route_to_flow: {flow: top_up_loan, start_message: go}
  apply:
    description: Applies.
    route_to_flow: {flow: application, start_message: go}
flows:
  top_up_loan:
    start: keep
    on_error: refused
    nodes:
      keep: {set: {amount: "{{ input.data.toolArgs.amount }}"}, next: done}
      done: {end: {say: Done.}}
      refused: {end: {say: Too much.}}
  application:
    start: amount
    nodes:
      amount: {ask: {text: "How much?", into: amount}, next: months}
      months: {ask: {text: "For how many months?", into: months}, next: done}
      done: {end: {say: "{{ amount }} over {{ months }} months."}}
"#;

#[tokio::test(start_paused = true)]
async fn a_value_from_transfer_arguments_is_validated_like_any_other() {
    let rig = Rig::new(LOAN).await;
    rig.script([ScriptEntry::default().call("top_up", json!({"amount": 4000}))]);
    assert_eq!(rig.send("4000 more").await, ["Too much."]);
    assert_eq!(rig.turnwise.variable(ADA, "amount").await, Ok(None));
}

#[tokio::test(start_paused = true)]
async fn an_invalid_correction_leaves_the_earlier_value() {
    let rig = Rig::new(LOAN).await;
    rig.script([
        ScriptEntry::default().call("apply", json!({})),
        ScriptEntry::default().set("amount", 4000),
    ]);
    rig.send("A loan").await;
    rig.send("2000").await;
    rig.send("make it 4000").await;
    assert_eq!(rig.send("12").await, ["2000 over 12 months."]);
    rig.assert_script_played();
}
