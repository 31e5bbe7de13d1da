//! From the outbox to a channel. The outbox offers one entry of a conversation at a time, which keeps the order.

use std::{pin::pin, sync::Arc, time::Duration};

use tokio::{sync::Semaphore, time::timeout};
use turnwise_actors::{Delivery, Error, Outbox, store::Lane};
use turnwise_engine::{Fact, Message};

use super::{Part, SendError, lineup::Line, press, undelivered};
use crate::Gateway;

const AT_ONCE: usize = 512;
/// Short, so that another replica soon takes over from one that died. A slow send renews it.
const LEASE: Duration = Duration::from_secs(8);

pub async fn run(gateway: Gateway) {
    let outbox = gateway.turnwise().outbox();
    let places = Arc::new(Semaphore::new(AT_ONCE));
    let claim = async {
        while places.acquire().await.is_ok()
            && let Ok(claimed) = outbox.claim(places.available_permits().max(1), LEASE).await
        {
            for delivery in claimed {
                let place = places.clone().acquire_owned().await;
                let errand = Errand { gateway: gateway.clone(), outbox: outbox.clone(), delivery };
                gateway.0.tasks.spawn(async move {
                    if errand.run().await.is_err() {
                        tracing::warn!(
                            "a delivery's outcome could not be stored, so it will be made again"
                        );
                    }
                    drop(place);
                });
            }
        }
    };
    gateway.0.stopping.run_until_cancelled(claim).await;
}

/// Half a second, doubling up to five minutes, with jitter. What the service asks for is never undercut.
pub fn backoff(attempts: u32, asked: Option<Duration>) -> Duration {
    let own = (Duration::from_millis(500) * (1 << attempts.min(10))).min(Duration::from_secs(300));
    let asked = asked.unwrap_or_default().min(Duration::from_hours(24));
    own.mul_f64(0.75 + fastrand::f64() / 4.0).max(asked)
}

/// One attempt at one delivery.
struct Errand {
    gateway: Gateway,
    outbox: Outbox,
    delivery: Delivery,
}

impl Errand {
    async fn run(mut self) -> Result<(), Error> {
        let lineup = self.gateway.0.channels.load_full();
        let (conversation, fact) = (self.delivery.conversation.clone(), self.delivery.fact.clone());
        let line = match self.delivery.lane {
            Lane::Customer => lineup.of(&conversation),
            Lane::Business => lineup.announcer().map(|(line, _)| (line, "")),
        };
        // Another replica may have the channel, or the next reload bring it back.
        let Some((line, to)) = line else {
            return self
                .settle("", Err(SendError::Unavailable("the project has no such channel".into())))
                .await;
        };
        // A service that hangs fills its own places, and leaves the rest to the others.
        let Ok(_place) = line.places.try_acquire() else {
            return self.outbox.extend(&self.delivery, Duration::from_secs(1)).await;
        };
        let outcome = match (&fact, lineup.announcer()) {
            (Fact::Message(message), _) => self.send(line, to, message).await,
            (_, Some((_, webhook))) => self.holding(webhook.announce(&self.delivery)).await,
            (_, None) => Ok(()),
        };
        self.settle(&line.channel.name, outcome).await
    }

    /// Sends the parts that no earlier attempt has.
    async fn send(&mut self, line: &Line, to: &str, message: &Message) -> Result<(), SendError> {
        let layout = line.connector.layout(&message.buttons);
        let keys =
            if layout.text_with_buttons.is_some() { press::keys(message) } else { Vec::new() };
        let own_form = line.own_form(message);
        let mut texts = layout.parts(&message.text, &message.buttons);
        if texts.is_empty() && (own_form.is_some() || !keys.is_empty()) {
            texts.push(String::new());
        }
        for (index, text) in texts.iter().enumerate().skip(self.delivery.progress as usize) {
            let is_last = index + 1 == texts.len();
            let part = Part {
                id: format!("{}/{index}", self.delivery.key),
                conversation: &self.delivery.conversation,
                to,
                message,
                text,
                keys: if is_last { &keys } else { &[] },
                own_form: own_form.filter(|_| is_last),
            };
            self.holding(line.connector.send(&part)).await?;
            self.delivery.progress += 1;
            if !is_last {
                let _ = self.outbox.extend(&self.delivery, LEASE).await;
            }
        }
        Ok(())
    }

    /// Keeps the claim while `sending` lasts.
    async fn holding<T>(&self, sending: impl Future<Output = T>) -> T {
        let mut sending = pin!(sending);
        loop {
            match timeout(LEASE / 3, &mut sending).await {
                Ok(outcome) => return outcome,
                Err(_) => drop(self.outbox.extend(&self.delivery, LEASE).await),
            }
        }
    }

    async fn settle(&self, channel: &str, outcome: Result<(), SendError>) -> Result<(), Error> {
        let Errand { gateway, outbox, delivery } = self;
        let count = |outcome: &'static str| {
            metrics::counter!("turnwise_deliveries_total", "channel" => channel.to_owned(), "outcome" => outcome)
                .increment(1);
        };
        let Err(error) = outcome else {
            count("sent");
            return outbox.finish(delivery).await;
        };
        let attempts = delivery.attempts + 1;
        let is_fresh = gateway.turnwise().now() < delivery.at + gateway.0.options.give_up_after;
        if is_fresh && !matches!(error, SendError::Refused(_)) {
            count(if matches!(error, SendError::Throttled(_)) { "throttled" } else { "retried" });
            tracing::warn!(channel, attempts, %error, "a delivery failed, and will be tried again");
            return outbox.retry(delivery, backoff(delivery.attempts, error.retry_after())).await;
        }
        count("failed");
        tracing::error!(channel, attempts, %error, "a delivery was given up");
        if delivery.lane == Lane::Customer {
            let raised = undelivered::raise(
                gateway.turnwise(),
                &delivery.conversation,
                &delivery.key,
                &error.to_string(),
            )
            .await;
            // An event that can never be taken must not block the conversation's later messages.
            raised.or_else(|error| if error.is_temporary() { Err(error) } else { Ok(()) })?;
        }
        outbox.finish(delivery).await
    }
}
