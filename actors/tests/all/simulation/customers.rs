//! Customers, and channels that send again until they get an acknowledgement, and sometimes after.

use futures::{StreamExt, stream::FuturesUnordered};
use serde_json::json;
use tokio::sync::mpsc;
use turnwise_engine::Input;

use super::{
    ledger::{ONCE, OUTAGE, POISON, STORED_FIRST},
    world::{World, chance, pause},
};

pub const NAMES: [&str; 3] = ["ada", "bo", "mallory"];

pub async fn talk(world: &World, name: &'static str) {
    let (redeliver, mut redeliveries) = mpsc::unbounded_channel();
    let first_deliveries = async move {
        for number in 0..fastrand::usize(4..14) {
            let is_poison = name == "mallory" && chance(15);
            let text = format!("{name}-{number}{}", if is_poison { POISON } else { "" });
            let input = Input::text(&text).with_id(&text);
            let input = if is_poison { input.with_data(json!({})) } else { input };
            world.ledger.lock().of(name).sent.push(text);
            // A second copy may be under way before the first is acknowledged.
            if chance(30) {
                let _ = redeliver.send(input.clone());
            }
            while !attempt(world, name, &input, chance(50)).await {
                pause(1_500).await;
            }
            pause(if chance(50) { 50 } else { 4_000 }).await;
        }
    };
    let late_deliveries = futures::stream::poll_fn(|context| redeliveries.poll_recv(context))
        .for_each_concurrent(None, |input| async move {
            let copies = (0..2).map(|_| async {
                pause(if chance(50) { 20 } else { 15_000 }).await;
                while !attempt(world, name, &input, true).await {
                    pause(1_500).await;
                }
                world.note("a redelivery");
            });
            copies.collect::<FuturesUnordered<_>>().count().await;
        });
    futures::join!(first_deliveries, late_deliveries);
}

/// Says whether it was acknowledged.
async fn attempt(world: &World, name: &'static str, input: &Input, wants_answer: bool) -> bool {
    let Some((turnwise, _)) = world.any_process() else { return false };
    let id = input.id.as_deref().unwrap_or_default();
    let outage = *world.outages.lock();
    let outcome = if wants_answer {
        turnwise.send(name, input.clone()).await.map(Some)
    } else {
        turnwise.submit(name, input.clone()).await.map(|_| None)
    };
    let stored = world.head(name).await.map_or(0, |head| head.last_seq.0);

    let mut ledger = world.ledger.lock();
    let answer = match outcome {
        Ok(answer) => answer,
        Err(error) => {
            ledger.require(error.is_temporary(), ONCE, || {
                format!("{id} was refused for good: {error}")
            });
            return false;
        }
    };
    let was_away_throughout = outage % 2 == 1 && *world.outages.lock() == outage;
    ledger.require(!was_away_throughout, OUTAGE, || {
        format!("{id} was acknowledged during an outage")
    });
    if let Some(answer) = answer {
        let is_stored = answer.messages.iter().all(|message| message.seq.0 <= stored);
        ledger.require(is_stored, STORED_FIRST, || format!("{id} was answered ahead of the store"));
        ledger.of(name).answers.push((id.into(), answer));
    }
    true
}
