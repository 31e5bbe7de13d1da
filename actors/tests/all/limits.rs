//! What is past a limit is refused at once, and harms nothing else.

use turnwise_actors::{Error, Settings};
use turnwise_engine::Input;

use crate::{redelivery::ECHO, support::*};

#[tokio::test(start_paused = true)]
async fn a_flood_in_one_conversation_leaves_room_for_others_up_to_the_overall_limit() {
    let rig = Rig::with(
        SHOP,
        Settings { max_inputs: 5, max_inputs_per_conversation: 3, ..Settings::default() },
    )
    .await;
    rig.slow_model(10);
    rig.script(vec![say("Hello."); 10]);
    let mut outcomes = Vec::new();
    for conversation in [ADA, ADA, ADA, ADA, "bo", "cy", "di", "bo"] {
        outcomes.push(rig.turnwise.submit(conversation, "Hi").await.err());
    }
    let (busy, overloaded) = (Some(Error::Busy), Some(Error::Overloaded));
    assert_eq!(outcomes, [None, None, None, busy, None, None, overloaded.clone(), overloaded]);

    rig.turnwise.settle().await.unwrap();
    assert_eq!(rig.turnwise.view("di").await, Err(Error::NotFound));
    assert_eq!(rig.send("Hi").await, ["Hello."]);
}

#[tokio::test(start_paused = true)]
async fn bad_ids_and_oversized_messages_are_refused_and_store_nothing() {
    let rig = Rig::new(ECHO).await;
    for id in ["", "a\0b", "a\nb", &"x".repeat(513)] {
        assert!(matches!(rig.turnwise.send(id, "Hi").await, Err(Error::Invalid(_))));
        assert!(matches!(rig.turnwise.view(id).await, Err(Error::Invalid(_))));
        assert!(matches!(
            rig.turnwise.send(ADA, Input::text("Hi").with_id(id)).await,
            Err(Error::Invalid(_))
        ));
    }
    assert!(matches!(rig.turnwise.send(ADA, "x".repeat(70_000)).await, Err(Error::TooLarge(_))));
    assert_eq!(rig.database.state().commits, 0);
}

#[tokio::test(start_paused = true)]
async fn a_flow_turn_is_one_commit_and_a_caller_who_leaves_stops_nothing() {
    let rig = Rig::new(ECHO).await;
    rig.send("one").await;
    assert_eq!(rig.database.state().commits, 1);
    assert!(futures::poll!(Box::pin(rig.turnwise.send(ADA, "two"))).is_pending());
    seconds(1).await;
    assert_eq!(rig.transcript().await, ["one", "You said one", "two", "You said two"]);
}
