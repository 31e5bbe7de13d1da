//! The load that Turnwise and the Rust peers are put under. Both sides compile this one file.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::{Duration, Instant},
};

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use tokio::task::JoinSet;

/// Live conversations in the flow workloads.
pub const FLOW_CONVERSATIONS: usize = 1_000;
/// Live conversations in the agent workload.
pub const AGENT_CONVERSATIONS: usize = 32;
/// Messages in a full history window.
pub const WINDOW: usize = 50;
/// Turns that fill an agent's history with 48 messages: a question, a call, its result and a reply each.
pub const AGENT_WARM_UP: u64 = 12;

pub const QUESTION: &str = "What next?";
pub const INSTRUCTIONS: &str = "You help customers with their deliveries. Look an order up first.";
pub const TOOL_DESCRIPTION: &str = "Where an order is.";
pub const AGENT_QUESTION: &str = "Where is my order A-1042? It was due yesterday.";
pub const AGENT_REPLY: &str = "Your order A-1042 is out for delivery, and arrives before noon.";

/// What the customer writes on this turn of the flow, and the line that must come back. One in four is too short.
pub fn exchange(turn: u64) -> (&'static str, &'static str) {
    match turn % 4 {
        0 => ("a new chain", "Noted: a new chain"),
        1 => ("check the brakes, please", "Noted: check the brakes, please"),
        2 => ("no", "Too short"),
        _ => ("pump up both tyres", "Noted: pump up both tyres"),
    }
}

/// Fails unless these are the flow's replies on this turn.
pub fn check_replies<'a>(turn: u64, replies: impl IntoIterator<Item = &'a str>) -> Result<()> {
    ensure!(replies.into_iter().eq([exchange(turn).1, QUESTION]), "wrong replies on turn {turn}");
    Ok(())
}

/// One customer of the system under test.
pub trait Customer: Send + 'static {
    /// Sends one message, waits for the replies and checks them.
    fn turn(&mut self, turn: u64) -> impl Future<Output = Result<()>> + Send;

    /// Checks what the system kept of all these turns.
    fn audit(&mut self, turns: u64) -> impl Future<Output = Result<()>> + Send;
}

/// What one run did.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Run {
    pub turns: u64,
    pub seconds: f64,
}

/// Gives each customer a task with one message in flight, for `time` after `warm_up` turns each.
pub async fn drive<C: Customer>(customers: Vec<C>, warm_up: u64, time: Duration) -> Result<Run> {
    let customers = each(customers, move |mut customer| async move {
        for turn in 0..warm_up {
            customer.turn(turn).await?;
        }
        Ok(customer)
    })
    .await?;

    let over = Arc::new(AtomicBool::new(false));
    let began = Instant::now();
    // A thread keeps the time, because a busy runtime would fire a timer late.
    std::thread::spawn({
        let over = over.clone();
        move || {
            std::thread::sleep(time);
            over.store(true, Ordering::Relaxed);
        }
    });
    let customers = each(customers, move |mut customer| {
        let over = over.clone();
        async move {
            let mut turn = warm_up;
            while !over.load(Ordering::Relaxed) {
                customer.turn(turn).await?;
                turn += 1;
            }
            Ok((customer, turn))
        }
    })
    .await?;
    let seconds = began.elapsed().as_secs_f64();

    let turns = customers.iter().map(|(_, turns)| turns - warm_up).sum();
    each(customers, |(mut customer, turns)| async move { customer.audit(turns).await }).await?;
    Ok(Run { turns, seconds })
}

/// Runs `work` on every item at once, each in a task.
pub async fn each<T, U: Send + 'static, F: Future<Output = Result<U>> + Send + 'static>(
    items: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> F,
) -> Result<Vec<U>> {
    items.into_iter().map(work).collect::<JoinSet<_>>().join_all().await.into_iter().collect()
}
