//! Sends the messages, and times them.

use std::{sync::Arc, time::Duration};

use indicatif::{ProgressBar, ProgressStyle};
use parking_lot::Mutex;
use tokio::{task::JoinSet, time::Instant};

use super::{
    Args,
    report::{Report, Tally},
    target::Target,
};

struct Traffic {
    target: Target,
    conversations: u64,
    turns: u64,
    senders: u64,
    rate: Option<u32>,
    messages: Vec<String>,
    /// Keeps this run's message ids apart from an earlier run's, which the store would take for redeliveries.
    run: i128,
    began: Instant,
    tally: Mutex<Tally>,
    progress: ProgressBar,
}

/// Runs until every message is answered or has failed, or until Ctrl-C.
pub async fn run(target: &Target, args: &Args) -> Report {
    let (conversations, turns) = (u64::from(args.conversations), u64::from(args.turns));
    let style =
        ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} turns, {eta} left");
    let traffic = Arc::new(Traffic {
        target: target.clone(),
        conversations,
        turns,
        senders: conversations.min(args.concurrency.into()),
        rate: args.rate,
        messages: args.messages.clone(),
        run: jiff::Timestamp::now().as_nanosecond(),
        began: Instant::now(),
        tally: Mutex::default(),
        progress: ProgressBar::new(conversations * turns).with_style(style.expect("it is valid")),
    });
    let senders: JoinSet<()> = (0..traffic.senders).map(|it| traffic.clone().send(it)).collect();
    tokio::select! {
        _ = senders.join_all() => {}
        Ok(()) = tokio::signal::ctrl_c() => {}
    }
    traffic.progress.finish_and_clear();
    traffic.tally.lock().report(traffic.began.elapsed())
}

impl Traffic {
    /// Speaks for every `senders`th conversation, one message at a time.
    async fn send(self: Arc<Self>, first: u64) {
        for (turn, text) in (0..self.turns).zip(self.messages.iter().cycle()) {
            let id = format!("{:x}-{turn}", self.run);
            for conversation in (first..self.conversations).step_by(self.senders as usize) {
                let due = self.wait_for(turn * self.conversations + conversation).await;
                let outcome = self.target.send(&format!("load-{conversation}"), &id, text).await;
                let outcome = outcome.map(|()| due.elapsed());
                self.tally.lock().add(outcome);
                self.progress.inc(1);
            }
        }
    }

    /// Waits until the run's `number`th message is due. Timing it from then counts the wait behind a slow answer.
    async fn wait_for(&self, number: u64) -> Instant {
        let Some(rate) = self.rate else { return Instant::now() };
        let due = self.began + Duration::from_secs(number) / rate;
        if due <= Instant::now() {
            return due;
        }
        // The timer's own lateness, of up to a millisecond, is not the target's. Anything beyond that is.
        tokio::time::sleep_until(due).await;
        Instant::now().min(due + Duration::from_millis(1))
    }
}
