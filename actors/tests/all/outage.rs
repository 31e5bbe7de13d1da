//! A store that is full or away.

use turnwise_actors::Error;
use turnwise_engine::Input;

use crate::{
    redelivery::ECHO,
    support::{database::Fate, *},
};

#[tokio::test(start_paused = true)]
async fn an_input_is_refused_and_leaves_no_trace_while_the_store_is_full_or_away() {
    for (full, away) in [(true, false), (false, true)] {
        let rig = Rig::new(SHOP).await;
        rig.script([say("One."), say("Three.").never_sees("two")]);
        rig.send("one").await;
        rig.database.state().full = full;
        rig.database.state().away = away;
        for _ in 0..2 {
            assert!(matches!(rig.turnwise.submit(ADA, "two").await, Err(Error::Unavailable(_))));
        }
        assert!(matches!(rig.turnwise.ready().await, Err(Error::Unavailable(_))));

        rig.database.state().full = false;
        rig.database.state().away = false;
        seconds(10).await;
        assert_eq!(rig.turnwise.ready().await, Ok(()));
        rig.send("three").await;
        assert_eq!(rig.transcript().await, ["one", "One.", "three", "Three."]);
        rig.assert_script_played();
    }
}

#[tokio::test(start_paused = true)]
async fn a_tools_result_is_kept_until_the_store_is_back_and_nothing_leaves_before() {
    let rig = Rig::new(SHOP).await;
    rig.slow_tools(10);
    rig.script([call("charge", "tea"), say("Charged.").sees("charge done")]);
    let turn = rig.begin("Charge me");
    seconds(1).await;
    rig.database.state().away = true;
    assert!(rig.turnwise.submit(ADA, "Hello?").await.is_err());
    seconds(120).await;
    assert!(!turn.is_finished());
    assert_eq!(rig.outside.requests.lock().len(), 1);

    rig.database.state().away = false;
    assert_eq!(turn.await.unwrap().unwrap().texts(), ["Charged."]);
    assert_eq!(rig.runs(), ["charge"]);
    rig.assert_script_played();
}

#[tokio::test(start_paused = true)]
async fn a_timer_that_falls_due_during_an_outage_fires_after_it() {
    let rig = Rig::new(SHOP).await;
    rig.script([call("order", "tea"), say("Anything else?")]);
    rig.send("Order").await;
    rig.send("tea").await;
    rig.database.state().full = true;
    seconds(120).await;
    rig.database.state().full = false;
    seconds(10).await;
    assert!(
        rig.transcript()
            .await
            .ends_with(&["v1: Paid.", "v1: Shipped.", "Anything else?"].map(String::from))
    );
}

#[tokio::test(start_paused = true)]
async fn a_commit_whose_acknowledgement_is_lost_counts_once() {
    let rig = Rig::new(ECHO).await;
    rig.database.state().fates.push_back(Fate::AckLost);
    let input = || Input::text("hello").with_id("1");
    assert!(matches!(rig.turnwise.send(ADA, input()).await, Err(Error::Unavailable(_))));
    assert_eq!(rig.send(input()).await, ["You said hello"]);
    assert_eq!(rig.transcript().await, ["hello", "You said hello"]);
}

#[tokio::test(start_paused = true)]
async fn a_turn_goes_on_unharmed_when_every_acknowledgement_is_lost() {
    let rig = Rig::new(SHOP).await;
    rig.database.state().fate = Some(Box::new(|| Fate::AckLost));
    rig.script([call("reserve", "tea"), say("Reserved.").sees("reserved")]);
    assert!(rig.turnwise.submit(ADA, "Reserve tea").await.is_err());
    seconds(60).await;
    assert_eq!(rig.transcript().await, ["Reserve tea", "Deposit taken.", "Reserved."]);
    assert_eq!(rig.runs(), ["charge", "look_up"]);
}
