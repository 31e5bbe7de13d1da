//! Restarts and side effects.

use std::time::Duration;

use serde_json::json;
use turnwise_actors::Error;
use turnwise_engine::{Input, OperatorAction};

use crate::support::{database::Fate, *};

const STORED: Fate = Fate::Stored(Duration::ZERO);

#[tokio::test(start_paused = true)]
async fn a_redelivery_during_the_tool_after_it_and_after_a_restart_runs_nothing() {
    let mut rig = Rig::new(SHOP).await;
    let webhook = || Input::text("Charge me").with_id("hook-1");
    rig.slow_tools(10);
    rig.script([call("charge", "tea"), say("Charged.")]);
    let began = tokio::time::Instant::now();
    assert!(!rig.turnwise.submit(ADA, webhook()).await.unwrap().duplicate);
    seconds(1).await;
    assert!(rig.turnwise.submit(ADA, webhook()).await.unwrap().duplicate);
    assert_eq!(
        began.elapsed(),
        Duration::from_secs(1),
        "an acknowledgement does not wait for the turn"
    );

    let during = rig.answer(webhook()).await;
    assert_eq!(during.texts(), ["Charged."]);
    assert_eq!(rig.answer(webhook()).await, during);
    rig.restart().await;
    assert_eq!(rig.answer(webhook()).await, during);
    assert_eq!(rig.runs(), ["charge"]);
    assert_eq!(rig.transcript().await, ["Charge me", "Charged."]);
}

const NESTED: &str = r#"
name: nested
start: checkout
variables: {email: {type: string}}
tools:
  charge: {description: Charges., parameters: {item: {type: string}}, native: true}
flows:
  checkout:
    start: pay
    nodes:
      pay: {run: payment, next: done}
      done: {end: {say: "Sent to {{ email }}."}}
  payment:
    start: charge
    nodes:
      charge: {call: {tool: charge, args: {item: tea}}, next: ask}
      ask: {ask: {text: "Where to send the receipt?", into: email}, next: done}
      done: {end: {outcome: paid}}
"#;

#[tokio::test(start_paused = true)]
async fn a_nested_flow_that_charged_and_asks_charges_once_across_a_restart() {
    let mut rig = Rig::new(NESTED).await;
    assert_eq!(rig.send("Pay").await, ["Where to send the receipt?"]);
    rig.restart().await;
    assert_eq!(rig.send("ada@example.com").await, ["Sent to ada@example.com."]);
    assert_eq!(rig.runs(), ["charge"]);
}

/// Crashes when the result of the turn's first tool is about to be stored.
async fn crash_before_the_record(tool: &str, commits_before: usize, then: &str) -> Rig {
    let mut rig = Rig::new(SHOP).await;
    rig.script([call(tool, "tea"), say("Over.").sees(then)]);
    rig.database.state().fates =
        [vec![STORED; commits_before], vec![Fate::CrashBefore]].concat().into();
    rig.submit("Go").await;
    rig.connection.died.notified().await;
    assert_eq!(rig.runs().len(), 1);
    rig.restart().await;
    seconds(5).await;
    assert_eq!(
        rig.transcript().await.last().unwrap(),
        "Over.",
        "the turn ends with nobody writing again"
    );
    rig.assert_script_played();
    rig
}

#[tokio::test(start_paused = true)]
async fn a_crash_between_a_charge_and_its_record_ends_as_outcome_unknown() {
    assert_eq!(crash_before_the_record("charge", 2, "outcome unknown").await.runs(), ["charge"]);
    assert_eq!(crash_before_the_record("reserve", 3, "The flow failed").await.runs(), ["charge"]);
}

#[tokio::test(start_paused = true)]
async fn a_crash_between_an_idempotent_call_and_its_record_repeats_it_under_the_same_key() {
    let rig = crash_before_the_record("look_up", 2, "look_up done").await;
    let runs = rig.outside.runs.lock();
    assert_eq!((runs.len(), &runs[0]), (2, &runs[1]));
}

#[tokio::test(start_paused = true)]
async fn a_tool_flow_goes_on_from_its_checkpoint() {
    let mut rig = Rig::new(SHOP).await;
    rig.slow_tools(10);
    rig.script([call("reserve", "tea"), say("Reserved.").sees("reserved")]);
    rig.submit("Reserve tea").await;
    seconds(15).await;
    rig.restart().await;
    seconds(15).await;
    assert_eq!(rig.runs(), ["charge", "look_up", "look_up"]);
    assert_eq!(rig.transcript().await, ["Reserve tea", "Deposit taken.", "Reserved."]);
    rig.assert_script_played();
}

#[tokio::test(start_paused = true)]
async fn a_charge_that_times_out_is_not_repeated() {
    let rig = Rig::new(SHOP).await;
    rig.slow_tools(300);
    rig.script([call("order", "tea"), say("Anything else?")]);
    rig.send("Order").await;
    assert_eq!(rig.send("tea").await, ["v1: Not paid (unknown).", "Anything else?"]);
    assert_eq!(rig.runs(), ["charge"]);
}

#[tokio::test(start_paused = true)]
async fn a_gated_call_runs_once_after_a_restart_and_stays_in_the_history() {
    let mut rig = Rig::new(SHOP).await;
    rig.script([call("refund", "tea"), say("Refunded."), say("Yes.").sees("refund done for tea")]);
    rig.send("Refund my tea").await;
    rig.restart().await;
    assert_eq!(rig.runs(), [""; 0]);
    assert_eq!(rig.send(Input::operator(OperatorAction::Approve(None))).await, ["Refunded."]);
    rig.restart().await;
    assert_eq!(rig.send("Is it done?").await, ["Yes."]);
    assert_eq!(rig.runs(), ["refund"]);
    rig.assert_script_played();
}

#[tokio::test(start_paused = true)]
async fn each_answer_to_two_gated_calls_binds_to_its_own_call_once() {
    let rig = Rig::new(SHOP).await;
    let outcome =
        say("Jam only.").sees("refund done for jam").sees("declined").never_sees("done for tea");
    rig.script([call("refund", "tea").call("refund", json!({"item": "jam"})), outcome]);
    rig.send("Refund both").await;
    let gates = rig.turnwise.view(ADA).await.unwrap().gates;
    assert_eq!(
        gates.iter().map(|gate| gate.text.as_str()).collect::<Vec<_>>(),
        ["Refund tea?", "Refund jam?"]
    );
    let act = async |action| rig.turnwise.send(ADA, Input::operator(action)).await;

    assert!(matches!(act(OperatorAction::Approve(None)).await, Err(Error::Invalid(_))));
    act(OperatorAction::Approve(Some(gates[1].id))).await.unwrap();
    assert!(matches!(
        act(OperatorAction::Approve(Some(gates[1].id))).await,
        Err(Error::Conflict(_))
    ));
    assert_eq!(
        act(OperatorAction::Reject(Some(gates[0].id))).await.unwrap().texts(),
        ["Jam only."]
    );
    assert_eq!(rig.runs(), ["refund"]);
    rig.assert_script_played();
}

#[tokio::test(start_paused = true)]
async fn an_execution_finishes_on_its_own_version_and_new_ones_use_the_new_one() {
    let mut rig = Rig::new(NESTED).await;
    rig.send("Pay").await;
    let without_the_node = "{name: nested, start: checkout, flows: {checkout: {start: a, nodes: {a: {say: Closed., next: b}, b: {end: {outcome: closed}}}}}}";
    rig.turnwise.reload(project(without_the_node)).await.unwrap();
    rig.restart().await;
    assert_eq!(rig.turnwise.view(ADA).await.unwrap().node.as_deref(), Some("ask"));
    assert_eq!(rig.send("ada@example.com").await, ["Sent to ada@example.com."]);
    assert_eq!(rig.send("Pay").await, ["Closed."]);
}

#[tokio::test(start_paused = true)]
async fn a_version_that_a_port_turns_down_changes_nothing() {
    let rig = Rig::new(NESTED).await;
    let broken = project(
        &NESTED.replace("tools:", "tools:\n  unknown: {description: Nothing., native: true}"),
    );
    assert_eq!(
        rig.turnwise.reload(broken).await,
        Err(Error::Setup("`unknown` is not registered".into()))
    );
    assert_eq!(rig.turnwise.project().version(), project(NESTED).version());
}

#[tokio::test(start_paused = true)]
async fn a_timer_that_fell_due_while_the_process_was_stopped_fires_once_unless_it_was_reset() {
    for is_reset in [false, true] {
        let mut rig = Rig::new(SHOP).await;
        rig.script([call("order", "tea"), say("Anything else?")]);
        rig.send("Order").await;
        assert_eq!(rig.send("tea").await, ["v1: Paid."]);
        if is_reset {
            rig.send(Input::operator(OperatorAction::Reset)).await;
        }
        seconds(30).await;
        rig.crash().await;
        seconds(60).await;
        for _ in 0..2 {
            rig.restart().await;
            seconds(20).await;
            let shipped =
                rig.transcript().await.iter().filter(|text| *text == "v1: Shipped.").count();
            assert_eq!(shipped, usize::from(!is_reset));
        }
    }
}
