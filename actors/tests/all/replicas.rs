//! Several runtimes on one database.

use turnwise_actors::{Error, Settings, Update};
use turnwise_engine::{Input, OperatorAction, Owner};

use crate::{
    redelivery::ECHO,
    support::{database::Database, *},
};

async fn two(yaml: &str) -> (Rig, Rig) {
    let first = Rig::on(Database::in_memory(true), yaml, Settings::default()).await;
    let second = first.another().await;
    (first, second)
}

#[tokio::test(start_paused = true)]
async fn replicas_take_turns_at_a_conversation_at_rest_without_waiting_for_a_lease() {
    let (first, second) = two(ECHO).await;
    let began = tokio::time::Instant::now();
    for number in 0..6 {
        let input = Input::text(number.to_string()).with_id(number.to_string());
        let (one, other) = if number % 2 == 0 { (&first, &second) } else { (&second, &first) };
        assert_eq!(one.answer(input.clone()).await, other.answer(input).await);
    }
    assert_eq!((first.transcript().await.len(), began.elapsed().as_millis()), (12, 0));
}

#[tokio::test(start_paused = true)]
async fn a_refusal_never_rests_on_a_stale_copy() {
    let (first, second) = two(ECHO).await;
    first.send("Hi").await;
    second.send(Input::operator(OperatorAction::TakeOver)).await;
    assert_ne!(first.answer(Input::operator(OperatorAction::Release)).await.owner, Owner::Human);
}

#[tokio::test(start_paused = true)]
async fn a_takeover_and_a_refusal_reach_across_replicas_during_a_turn() {
    let (first, second) = two(SHOP).await;
    first.slow_model(100);
    first.submit("Hi").await;
    let began = tokio::time::Instant::now();
    let approve = Input::operator(OperatorAction::Approve(None));
    assert!(matches!(second.turnwise.send(ADA, approve).await, Err(Error::Conflict(_))));
    assert!(matches!(
        second.turnwise.submit(ADA, "x".repeat(70_000)).await,
        Err(Error::TooLarge(_))
    ));
    assert_eq!(second.answer(Input::operator(OperatorAction::TakeOver)).await.owner, Owner::Human);
    assert_eq!(began.elapsed().as_secs(), 0);
}

#[tokio::test(start_paused = true)]
async fn a_dead_replicas_turn_and_inbox_are_taken_over_once_its_lease_has_run_out() {
    let (first, second) = two(SHOP).await;
    first.slow_tools(20);
    first.script([
        call("charge", "tea"),
        say("I cannot tell.").sees("unknown"),
        say("Still here."),
    ]);
    first.submit("Charge me").await;
    seconds(1).await;
    first.crash().await;
    let began = tokio::time::Instant::now();
    assert_eq!(second.send("Hello?").await.last().unwrap(), "Still here.");
    assert!((5..=7).contains(&began.elapsed().as_secs()));
    assert_eq!(second.runs(), ["charge"]);
}

#[tokio::test(start_paused = true)]
async fn a_replica_that_wakes_past_its_lease_writes_nothing_and_still_answers_its_caller() {
    let (first, _second) = two(SHOP).await;
    first.slow_tools(20);
    first.script([call("charge", "tea"), say("I cannot tell.")]);
    let turn = first.begin("Charge me");
    seconds(1).await;
    first.connection.set_lapsed(true);
    assert_eq!(turn.await.unwrap().unwrap().texts(), ["I cannot tell."]);
    assert_eq!(first.transcript().await, ["Charge me", "I cannot tell."]);
    assert_eq!(first.runs(), ["charge"]);
}

#[tokio::test(start_paused = true)]
async fn a_subscriber_follows_another_replicas_work_even_without_hints() {
    let (first, second) = two(ECHO).await;
    first.database.state().loses_hints = true;
    let mut subscription = second.turnwise.subscribe(ADA, None).await.unwrap();
    let (update, _) = tokio::join!(subscription.next(), first.send("Hi"));
    assert!(matches!(update, Ok(Update::Step(step)) if step.position == 1));
    first.turnwise.erase(ADA).await.unwrap();
    assert_eq!(subscription.next().await, Err(Error::NotFound));
}

#[tokio::test(start_paused = true)]
async fn a_stale_copy_cannot_bring_an_erased_conversation_back() {
    let (first, second) = two(SHOP).await;
    first.script([say("Hello."), say("Hello."), say("No idea.").never_sees("I am Ada")]);
    first.send("I am Ada").await;
    second.turnwise.erase(ADA).await.unwrap();
    second.send("Hi").await;
    assert_eq!(first.send("Who am I?").await, ["No idea."]);
    first.assert_script_played();
}
