//! Reading and following conversations, and the outbox.

use std::{sync::Arc, time::Duration};

use turnwise_actors::{
    Delivery, Error, Settings, Subscription, Update,
    store::{Filter, Lane},
};
use turnwise_engine::{Fact, Input, OperatorAction, Seq};

use crate::{redelivery::ECHO, support::*};

async fn next_position(subscription: &mut Subscription) -> u64 {
    loop {
        if let Update::Step(step) = subscription.next().await.unwrap() {
            return step.position;
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_subscriber_hears_previews_and_then_the_stored_reply() {
    let rig = Rig::new(SHOP).await;
    let mut subscription = rig.turnwise.subscribe(ADA, None).await.unwrap();
    rig.slow_model(1);
    rig.script([say("Hello there.")]);
    rig.submit("Hi").await;
    assert_eq!(next_position(&mut subscription).await, 1);
    assert_eq!(subscription.next().await, Ok(Update::Preview("Hello ".into())));
    assert_eq!(subscription.next().await, Ok(Update::Preview("there.".into())));
    assert_eq!(next_position(&mut subscription).await, 2);
    rig.turnwise.erase(ADA).await.unwrap();
    assert_eq!(subscription.next().await, Err(Error::NotFound));
}

#[tokio::test(start_paused = true)]
async fn a_subscriber_who_resumes_or_falls_behind_gets_every_step_once() {
    let rig = Rig::new(ECHO).await;
    for _ in 0..100 {
        rig.send("Hi").await;
    }
    let mut subscription = rig.turnwise.subscribe(ADA, Some(10)).await.unwrap();
    for position in 11..=100 {
        assert_eq!(next_position(&mut subscription).await, position);
    }
    for _ in 0..300 {
        rig.send("Hi").await;
    }
    for position in 101..=400 {
        assert_eq!(next_position(&mut subscription).await, position);
    }
    rig.crash().await;
    assert_eq!(subscription.next().await, Err(Error::Stopped));
}

#[tokio::test(start_paused = true)]
async fn a_transcript_is_paged_without_gaps_at_any_page_size() {
    let rig = Rig::new(ECHO).await;
    for _ in 0..75 {
        rig.send("Hi").await;
    }
    for limit in [1, 7, 149, 150, 151] {
        let (mut after, mut seqs) = (Some(Seq(0)), Vec::new());
        while let Some(from) = after {
            let page = rig.turnwise.transcript(ADA, from, limit).await.unwrap();
            assert!((1..=limit).contains(&page.items.len()));
            seqs.extend(page.items.iter().map(|(_, message)| message.seq.0));
            after = page.next;
        }
        assert_eq!(seqs, Vec::from_iter(1..=150));
    }
    assert_eq!(rig.turnwise.transcript(ADA, Seq(u64::MAX), usize::MAX).await.unwrap().items, []);
    assert_eq!(rig.turnwise.steps(ADA, u64::MAX, usize::MAX).await.unwrap().items, []);
}

#[tokio::test(start_paused = true)]
async fn what_each_model_call_saw_can_be_read_back_and_is_not_stored_again_and_again() {
    let mut rig = Rig::new(&format!("{SHOP}limits: {{history: 6}}")).await;
    for turn in 0..8 {
        rig.script([call("look_up", "tea"), say("Yes.")]);
        rig.send(format!("Question {}", turn % 2)).await;
        if turn == 4 {
            rig.restart().await;
        }
    }
    let mut shown = Vec::new();
    for step in rig.turnwise.steps(ADA, 0, 1_000).await.unwrap().items {
        shown.extend(rig.turnwise.model_requests(ADA, step.position).await.unwrap());
    }
    let records =
        rig.database.bare().read(ADA, turnwise_actors::store::Start::At(1), 100).await.unwrap();
    let copies = records
        .iter()
        .filter(|record| String::from_utf8_lossy(&record.bytes).contains("You run a shop."));
    assert_eq!(copies.count(), 2, "once for each stay in memory");
    let requests = rig.outside.requests.lock();
    assert_eq!(shown.len(), requests.len());
    for (shown, request) in shown.iter().zip(requests.iter()) {
        assert_eq!((&shown.history, &shown.briefing.tools), (&request.history, &request.tools));
    }
}

#[tokio::test(start_paused = true)]
async fn the_inbox_lists_who_needs_a_person_oldest_first_and_says_when_it_changes() {
    let rig = Rig::new(SHOP).await;
    let mut changes = rig.turnwise.inbox_changes();
    rig.script([say("Hello."), call("refund", "tea")]);
    rig.turnwise.send("bo", "Hi").await.unwrap();
    assert!(!changes.has_changed().unwrap());
    rig.turnwise.send("cy", Input::operator(OperatorAction::TakeOver)).await.unwrap();
    seconds(1).await;
    changes.mark_unchanged();
    rig.send("Refund").await;
    assert!(changes.has_changed().unwrap());

    let filter = Filter { needs_person: true, ..Filter::default() };
    let first = rig.turnwise.list(&filter, None, 1).await.unwrap();
    let cursor = first.next.unwrap().to_string().parse().unwrap();
    let second = rig.turnwise.list(&filter, Some(&cursor), 1).await.unwrap();
    assert_eq!(
        (first.items[0].id.as_str(), second.items[0].id.as_str(), second.next),
        ("cy", ADA, None)
    );
    assert_eq!(second.items[0].view.gates[0].text, "Refund tea?");
}

#[tokio::test(start_paused = true)]
async fn the_outbox_offers_a_conversations_replies_in_order_until_each_is_finished() {
    let policy = |_: &_, id: &str, fact: &Fact| {
        (id == ADA && matches!(fact, Fact::Message(_))).then_some(Lane::Customer)
    };
    let mut rig =
        Rig::with(ECHO, Settings { outbox: Some(Arc::new(policy)), ..Settings::default() }).await;
    rig.turnwise.send("bo", "not queued").await.unwrap();
    rig.send("one").await;
    rig.send("two").await;
    let claim = async |rig: &Rig| -> (Delivery, String) {
        let [delivery] = rig
            .turnwise
            .outbox()
            .claim(10, Duration::from_secs(60))
            .await
            .unwrap()
            .try_into()
            .unwrap();
        let Fact::Message(message) = &delivery.fact else { panic!() };
        (delivery.clone(), message.text.to_string())
    };

    let (mut first, text) = claim(&rig).await;
    assert_eq!(text, "You said one");
    first.progress = 2;
    rig.turnwise.outbox().retry(&first, Duration::from_secs(5)).await.unwrap();
    let (again, _) = claim(&rig).await;
    assert_eq!((&again.key, again.attempts, again.progress), (&first.key, 1, 2));
    rig.restart().await;
    let (again, _) = claim(&rig).await;
    rig.turnwise.outbox().finish(&again).await.unwrap();
    assert_eq!(claim(&rig).await.1, "You said two");
}
