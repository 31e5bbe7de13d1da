//! Leaving memory, shutting down, erasing and keeping.

use std::time::Duration;

use turnwise_actors::{Error, Settings};
use turnwise_engine::{Input, OperatorAction, Seq};

use crate::{redelivery::ECHO, support::*};

#[tokio::test(start_paused = true)]
async fn an_idle_session_leaves_memory_and_comes_back_with_its_history() {
    let rig =
        Rig::with(SHOP, Settings { idle: Duration::from_secs(10), ..Settings::default() }).await;
    let tasks = || tokio::runtime::Handle::current().metrics().num_alive_tasks();
    let before = tasks();
    rig.script([say("Hello, Ada."), say("Ada.").sees("I am Ada").sees("Hello, Ada.")]);
    rig.send("I am Ada").await;
    seconds(5).await;
    assert_eq!(tasks(), before + 2, "a session actor and a node actor");
    seconds(30).await;
    assert_eq!(tasks(), before);
    assert_eq!(rig.send("Who am I?").await, ["Ada."]);
    rig.assert_script_played();
}

#[tokio::test(start_paused = true)]
async fn a_session_at_work_stays_and_a_parked_one_is_woken_on_time() {
    let rig =
        Rig::with(SHOP, Settings { idle: Duration::from_secs(1), ..Settings::default() }).await;
    rig.slow_tools(20);
    rig.script([call("order", "tea"), say("Anything else?")]);
    rig.send("Order").await;
    assert_eq!(rig.send("tea").await, ["v1: Paid."]);
    seconds(100).await;
    let transcript = rig.turnwise.transcript(ADA, Seq(3), 2).await.unwrap().items;
    assert_eq!(transcript[1].0, transcript[0].0 + Duration::from_secs(60));
}

#[tokio::test(start_paused = true)]
async fn a_shutdown_refuses_new_inputs_and_lets_running_turns_end() {
    let rig = Rig::new(SHOP).await;
    rig.slow_model(10);
    rig.script([say("Hello.")]);
    let turn = rig.begin("Hi");
    seconds(1).await;
    let (stopped, late) = tokio::join!(rig.turnwise.shutdown(), rig.turnwise.send("bo", "Hi"));
    assert_eq!(
        (stopped, late, rig.turnwise.ready().await),
        (Ok(()), Err(Error::Stopped), Err(Error::Stopped))
    );
    assert_eq!(turn.await.unwrap().unwrap().texts(), ["Hello."]);
}

#[tokio::test(start_paused = true)]
async fn a_turn_that_outlasts_the_grace_goes_on_after_the_next_start() {
    let rig = Rig::new(SHOP).await;
    rig.slow_model(100);
    rig.script([say("Hello.")]);
    rig.submit("Hi").await;
    rig.turnwise.shutdown().await.unwrap();
    let rig = rig.another().await;
    seconds(101).await;
    assert_eq!(rig.transcript().await, ["Hi", "Hello."]);
}

#[tokio::test(start_paused = true)]
async fn a_conversation_that_is_erased_during_a_turn_stays_erased() {
    let rig = Rig::new(SHOP).await;
    rig.slow_tools(10);
    rig.script([call("charge", "tea"), say("Who are you?").never_sees("I am Ada")]);
    let turn = rig.begin(Input::text("I am Ada").with_id("1"));
    seconds(1).await;
    assert_eq!(rig.turnwise.erase(ADA).await, Ok(true));
    assert_eq!(turn.await.unwrap(), Err(Error::NotFound));
    seconds(60).await;
    assert_eq!(rig.turnwise.view(ADA).await, Err(Error::NotFound));
    assert_eq!(rig.turnwise.erase(ADA).await, Ok(false));
    assert_eq!(rig.send(Input::text("Hello").with_id("1")).await, ["Who are you?"]);
    rig.assert_script_played();
}

#[tokio::test(start_paused = true)]
async fn retention_erases_still_conversations_and_spares_those_that_need_a_person() {
    let rig = Rig::with(
        ECHO,
        Settings { retention: Some(Duration::from_secs(30)), ..Settings::default() },
    )
    .await;
    rig.send("old").await;
    rig.turnwise.send("bo", Input::operator(OperatorAction::TakeOver)).await.unwrap();
    seconds(29).await;
    assert!(rig.turnwise.view(ADA).await.is_ok());
    seconds(40).await;
    assert_eq!(rig.turnwise.view(ADA).await, Err(Error::NotFound));
    assert!(rig.turnwise.view("bo").await.is_ok());
    rig.send("new").await;
    assert_eq!(rig.transcript().await, ["new", "You said new"]);
}

#[tokio::test(start_paused = true)]
async fn a_secret_that_was_typed_unasked_is_taken_out_of_the_log() {
    let rig = Rig::new(SHOP).await;
    rig.script([say("Hello."), say("Thanks.").set("pin", "904417")]);
    rig.send("My PIN is 904417").await;
    rig.send("Got it?").await;
    assert_eq!(rig.turnwise.variable(ADA, "pin").await, Ok(Some("904417".into())));
    assert_eq!(rig.transcript().await[0], "My PIN is [redacted]");
    let records =
        rig.database.bare().read(ADA, turnwise_actors::store::Start::At(1), 100).await.unwrap();
    assert!(
        records.iter().all(|record| !String::from_utf8_lossy(&record.bytes).contains("904417"))
    );
}
