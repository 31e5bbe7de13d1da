//! Things that happen at once.

use std::time::Duration;

use tokio::time::Instant;
use turnwise_actors::{Settings, store::Filter};
use turnwise_engine::{Content, Input, OperatorAction, Owner, Role, Seq, Status};

use crate::support::{database::Database, *};

#[tokio::test(start_paused = true)]
async fn messages_that_arrive_during_a_slow_answer_are_kept_in_order_and_answered_together() {
    let rig = Rig::new(SHOP).await;
    rig.slow_model(10);
    rig.script([say("To one."), say("To the rest.").sees("two").sees("three").sees("four")]);
    let began = Instant::now();
    let mut turns = Vec::new();
    for text in ["one", "two", "three", "four"] {
        turns.push(rig.begin(text));
        seconds(1).await;
    }
    assert_eq!(rig.transcript().await, ["one", "two", "three", "four"], "they are stored at once");

    assert_eq!(turns.remove(0).await.unwrap().unwrap().texts(), ["To one."]);
    assert_eq!(began.elapsed(), Duration::from_secs(10), "a lone message waits for nothing");
    for turn in turns {
        assert_eq!(turn.await.unwrap().unwrap().texts(), ["To the rest."]);
    }
    rig.assert_script_played();
}

const BOOKING: &str = r#"
name: booking
start: booking
messages: {error: Sorry., stale_button: That button is old.}
variables: {size: {type: string}, colour: {type: string}}
tools:
  look_up: {description: Looks up., parameters: {item: {type: string}}, native: true}
  charge: {description: Charges., parameters: {item: {type: string}}, native: true}
flows:
  booking:
    start: size
    nodes:
      size: {ask: {text: "Size?", into: size, buttons: [small, large]}, next: stock}
      stock: {call: {tool: look_up, args: {item: "{{ size }}"}}, next: colour}
      colour: {ask: {text: "Colour?", into: colour, attempts: 1}, next: price}
      price:
        call: {tool: look_up, args: {item: "{{ colour }}"}}
        next: {to: pay, require_confirmation: {text: "Pay?"}}
      pay: {call: {tool: charge, args: {item: "{{ colour }}"}}, next: done}
      done: {end: {say: Booked.}}
"#;

#[tokio::test(start_paused = true)]
async fn a_nudge_during_the_move_to_the_next_question_is_not_its_answer() {
    let rig = Rig::new(BOOKING).await;
    rig.slow_tools(5);
    rig.send("Hi").await;
    rig.submit("small").await;
    seconds(1).await;
    rig.send("hello?").await;
    assert_eq!(rig.transcript().await, ["Hi", "Size?", "small", "hello?", "Colour?"]);
    assert_eq!(rig.send("red").await, ["Pay?"]);
    assert_eq!(rig.turnwise.variable(ADA, "colour").await, Ok(Some("red".into())));
}

#[tokio::test(start_paused = true)]
async fn a_yes_that_was_typed_before_the_confirmation_approves_nothing() {
    let rig = Rig::new(BOOKING).await;
    rig.slow_tools(5);
    rig.send("Hi").await;
    rig.send("small").await;
    rig.submit("red").await;
    seconds(1).await;
    let typed = rig.turnwise.now();
    assert_eq!(rig.answer("yes").await.status, Some(Status::AwaitingConfirmation));

    // Nor does one that the channel held back until the question was out.
    seconds(1).await;
    let late = Input { written_at: Some(typed), ..Input::text("yes") };
    assert_eq!(rig.answer(late).await.status, Some(Status::AwaitingConfirmation));
    assert_eq!(rig.runs(), ["look_up", "look_up"]);
    assert_eq!(rig.send("yes").await, ["Booked."]);
}

#[tokio::test(start_paused = true)]
async fn a_button_of_an_earlier_menu_never_answers_a_later_question() {
    let rig = Rig::new(BOOKING).await;
    let menu = rig.answer("Hi").await.messages.remove(0);
    rig.send(Input::button("small")).await;
    for of in [None, Some(menu.seq)] {
        let answer = rig.answer(Content::Button { id: "large".into(), of }).await;
        assert_eq!(
            (answer.texts()[0], answer.node.as_deref()),
            ("That button is old.", Some("colour"))
        );
    }
    assert_eq!(rig.turnwise.variable(ADA, "colour").await, Ok(None));
}

#[tokio::test(start_paused = true)]
async fn a_takeover_drops_the_late_reply_and_the_agent_goes_on_after_release() {
    let rig = Rig::new(SHOP).await;
    rig.slow_model(10);
    rig.script([say("Nine to five.").sees("Sorted.")]);
    let turn = rig.begin("Help");
    seconds(1).await;
    assert_eq!(rig.answer(Input::operator(OperatorAction::TakeOver)).await.owner, Owner::Human);
    assert_eq!(turn.await.unwrap().unwrap().messages, []);
    assert_eq!(rig.send("Anyone?").await, [""; 0]);
    rig.send(Input::operator(OperatorAction::Say("Sorted.".into()))).await;
    seconds(60).await;
    assert_eq!(rig.transcript().await, ["Help", "Anyone?", "Sorted."]);

    rig.send(Input::operator(OperatorAction::Release)).await;
    assert_eq!(rig.send("When are you open?").await, ["Nine to five."]);
    rig.assert_script_played();
}

#[tokio::test(start_paused = true)]
async fn the_agent_is_told_that_a_handover_is_over() {
    let rig = Rig::new(SHOP).await;
    rig.script([say("Hello."), say("Nine to five.")]);
    rig.send("I want a person").await;
    rig.send(Input::operator(OperatorAction::Say("A person here.".into()))).await;
    rig.send(Input::operator(OperatorAction::Release)).await;
    assert_eq!(rig.send("When are you open?").await, ["Nine to five."]);

    use turnwise_engine::model::Entry::{Note, Said};
    let history = rig.outside.requests.lock()[1].history.clone();
    assert!(
        matches!(history[..], [.., Said(Role::Operator, _), Note(_), Said(Role::Customer, _)]),
        "{history:?}"
    );
}

#[tokio::test(flavor = "multi_thread", worker_threads = 4)]
async fn a_new_customers_first_messages_make_one_conversation() {
    let rig = Rig::with(SHOP, Settings { max_sessions: 0, ..Settings::default() }).await;
    rig.script(vec![say("Hello."); 40]);
    let turns: Vec<_> = (0..40).map(|number| rig.begin(format!("message {number}"))).collect();
    for turn in turns {
        assert_eq!(turn.await.unwrap().unwrap().texts(), ["Hello."]);
    }
    let transcript = rig.turnwise.transcript(ADA, Seq(0), 1_000).await.unwrap().items;
    assert_eq!(transcript.iter().filter(|(_, message)| message.role == Role::Customer).count(), 40);
    assert!(transcript.iter().zip(1..).all(|((_, message), seq)| message.seq == Seq(seq)));
    assert_eq!(rig.turnwise.list(&Filter::default(), None, 10).await.unwrap().items.len(), 1);
}

#[tokio::test(start_paused = true)]
async fn two_replicas_that_get_one_customers_messages_lose_none_and_keep_their_order() {
    let first = Rig::on(Database::in_memory(true), SHOP, Settings::default()).await;
    let second = first.another().await;
    first.slow_model(10);
    first.script(vec![say("To the rest."); 5]);
    first.database.state().loses_hints = true;
    for (replica, text) in [(&first, "one"), (&second, "two"), (&first, "three"), (&second, "four")]
    {
        replica.submit(text).await;
    }
    assert_eq!(second.send("five").await, ["To the rest."]);
    let transcript = first.transcript().await;
    let written: Vec<_> = transcript.iter().filter(|text| !text.starts_with("To ")).collect();
    assert_eq!(written, ["one", "two", "three", "four", "five"]);
}
