//! An input id takes effect once, and always gets the same answer.

use std::{sync::Arc, time::Duration};

use turnwise_actors::{Clock, ManualClock, Ports, Settings, Turnwise};
use turnwise_engine::{Input, Time};

use crate::support::{database::Database, *};

pub const ECHO: &str = r#"
name: echo
start: echo
flows:
  echo:
    start: echo
    nodes:
      echo: {say: "You said {{ input.text }}", next: done}
      done: {end: {outcome: echoed}}
"#;

fn numbered(number: usize) -> Input {
    Input::text(number.to_string()).with_id(format!("id-{number}"))
}

#[tokio::test(start_paused = true)]
async fn every_earlier_id_is_known_wherever_in_the_log_a_restart_falls() {
    let mut rig = Rig::new(ECHO).await;
    let mut answers = Vec::new();
    for number in 0..100 {
        answers.push(rig.answer(numbered(number)).await);
        if [0, 30, 31, 32, 63, 70, 99].contains(&number) {
            rig.restart().await;
        }
    }
    for (number, answer) in answers.iter().enumerate() {
        assert_eq!(rig.answer(numbered(number)).await, *answer);
    }
    assert_eq!(rig.transcript().await.len(), 200);
}

#[tokio::test(start_paused = true)]
async fn two_ids_with_one_fingerprint_are_told_apart() {
    let mut seen = std::collections::HashMap::new();
    let print = |id: &String| {
        // Fingerprints are stored, so they stay FNV-1a, folded.
        let hash = id.bytes().fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| {
            (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
        });
        (hash >> 32) as u32 ^ hash as u32
    };
    let ids = (0u64..).map(|number| format!("{:x}", number.wrapping_mul(0x9e37_79b9_7f4a_7c15)));
    let (first, second) =
        ids.into_iter().find_map(|id| Some((seen.insert(print(&id), id.clone())?, id))).unwrap();

    let rig = Rig::new(ECHO).await;
    rig.send(Input::text("first").with_id(&first)).await;
    let reads = rig.database.state().reads;
    assert_eq!(rig.send(Input::text("second").with_id(&second)).await, ["You said second"]);
    assert!(rig.database.state().reads > reads, "the ids did not collide");
    assert_eq!(rig.send(Input::text("again").with_id(&first)).await, ["You said first"]);
    assert_eq!(rig.send(Input::text("again").with_id(&second)).await, ["You said second"]);
}

#[tokio::test]
async fn an_id_is_known_after_seven_days_and_in_a_new_session() {
    let (clock, outside) =
        (Arc::new(ManualClock::new(Time(1_800_000_000_000))), Arc::new(Outside::default()));
    let store = Database::on_sqlite().connect();
    let ports =
        Ports { model: outside.clone(), tool: outside, router: None, store, clock: clock.clone() };
    let turnwise = Turnwise::start(project(ECHO), ports, Settings::default()).await.unwrap();
    for number in 0..100 {
        turnwise.send(ADA, numbered(number)).await.unwrap();
    }
    clock.set(clock.now() + Duration::from_secs(7 * 24 * 60 * 60 + 60));
    let turnwise = turnwise.restart().await.unwrap();
    assert!(!turnwise.submit(ADA, numbered(100)).await.unwrap().duplicate);
    assert!(turnwise.submit(ADA, numbered(0)).await.unwrap().duplicate);
}

#[tokio::test(start_paused = true)]
async fn each_message_of_a_burst_gets_its_own_answer_again() {
    let mut rig = Rig::new(SHOP).await;
    rig.slow_model(10);
    rig.script([
        call("look_up", "tea").say("One moment."),
        say("To the first."),
        say("To the rest."),
    ]);
    let turns: Vec<_> = (0..3).map(|number| rig.begin(numbered(number))).collect();
    let answers = futures::future::try_join_all(turns).await.unwrap();
    assert_eq!(answers[0].as_ref().unwrap().texts(), ["One moment.", "To the first."]);
    rig.restart().await;
    for (number, answer) in answers.into_iter().enumerate() {
        assert_eq!(Ok(rig.answer(numbered(number)).await), answer);
    }
}

#[tokio::test(start_paused = true)]
async fn a_caller_who_asks_again_after_a_crash_gets_the_whole_answer() {
    let mut rig = Rig::new(SHOP).await;
    rig.slow_tools(10);
    rig.script([call("look_up", "tea").say("One moment."), say("In stock.")]);
    let cut_off = rig.begin(numbered(1));
    seconds(1).await;
    rig.restart().await;
    assert!(cut_off.await.unwrap().unwrap_err().is_temporary());
    assert_eq!(rig.send(numbered(1)).await, ["One moment.", "In stock."]);
}
