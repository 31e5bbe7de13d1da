//! A panic harms no more than it must.

use std::sync::Arc;

use serde_json::json;
use turnwise_actors::Settings;
use turnwise_engine::{Fact, Input};

use crate::support::{database::Fate, *};

/// The outbox policy runs inside the step, which lets a test make a step panic.
fn panicking_at(poison: &'static str) -> Settings {
    let policy = move |_: &_, _: &_, fact: &Fact| {
        assert!(!json!(fact).to_string().contains(poison));
        None
    };
    Settings { outbox: Some(Arc::new(policy)), ..Settings::default() }
}

#[tokio::test(start_paused = true)]
async fn an_input_that_crashes_its_step_is_set_aside_and_harms_nobody_else() {
    let rig = Rig::with(SHOP, panicking_at("poison")).await;
    rig.slow_model(10);
    rig.script([say("Hello, Bo."), say("Hello again.")]);
    let other = tokio::spawn({
        let turnwise = rig.turnwise.clone();
        async move { turnwise.send("bo", "Hi").await }
    });
    seconds(1).await;

    let poison = || Input::text("Hi").with_data(json!("poison")).with_id("1");
    assert_eq!(rig.send(poison()).await, [SORRY]);
    assert!(rig.turnwise.submit(ADA, poison()).await.unwrap().duplicate);
    assert_eq!(other.await.unwrap().unwrap().texts(), ["Hello, Bo."]);
    assert_eq!(rig.send("Hi").await, ["Hello again."]);
}

#[tokio::test(start_paused = true)]
async fn a_result_that_crashes_its_step_ends_the_turn_with_the_error_message() {
    let rig = Rig::with(SHOP, panicking_at("charge done")).await;
    rig.script([call("charge", "tea"), say("Hello again.")]);
    assert_eq!(rig.send("Charge me").await, [SORRY]);
    assert_eq!(rig.send("Hi").await, ["Hello again."]);
    assert_eq!(rig.runs(), ["charge"]);
}

#[tokio::test(start_paused = true)]
async fn a_panic_in_a_model_or_a_tool_is_that_calls_error() {
    let rig = Rig::new(SHOP).await;
    rig.script([say(PANIC), call("charge", PANIC), say("I cannot tell.").sees("unknown")]);
    assert_eq!(rig.send("Hi").await, [SORRY]);
    assert_eq!(rig.send("Charge me").await, ["I cannot tell."]);
    rig.assert_script_played();
}

#[tokio::test(start_paused = true)]
async fn a_turn_whose_session_actor_dies_is_finished_by_a_new_one() {
    let rig = Rig::new(SHOP).await;
    rig.database.state().fates.extend([Fate::Stored(Default::default()), Fate::Panic]);
    rig.script([say("Never stored."), say("Hello.")]);
    assert_eq!(rig.send("Hi").await, ["Hello."]);
}
