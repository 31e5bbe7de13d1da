//! Fetches input from services that cannot reach the gateway.

use std::{sync::Arc, time::Duration};

use tokio::time::sleep;

use super::{courier::backoff, inbound::take, lineup::Line};
use crate::Gateway;

/// Polls each channel that polls, until the project is reloaded or the gateway closes.
pub fn start_polling(gateway: &Gateway) {
    let lineup = gateway.0.channels.load_full();
    for line in lineup.lines() {
        let (closing, retired) = (gateway.0.closing.clone(), lineup.retired());
        let polling = retired.run_until_cancelled_owned(poll(gateway.clone(), line.clone()));
        gateway.0.tasks.spawn(closing.run_until_cancelled_owned(polling));
    }
}

/// The cursor confirms what is before it, so it moves only past what is stored.
async fn poll(gateway: Gateway, line: Arc<Line>) {
    let channel = line.channel.name.as_str();
    let (mut cursor, mut failures) = (None, 0);
    while let Some(polled) = line.connector.poll(cursor).await {
        let polled = match polled {
            Ok(polled) => polled,
            Err(error) => {
                tracing::warn!(channel, %error, "polling failed; check the token, and that no webhook is set");
                sleep(backoff(failures.min(6), error.retry_after())).await;
                failures += 1;
                continue;
            }
        };
        for incoming in &polled.incoming {
            while let Err(error) = take(&gateway, &line, incoming).await {
                if !error.is_temporary() {
                    tracing::warn!(channel, "an input was refused as malformed or too large");
                    break;
                }
                sleep(Duration::from_secs(1)).await;
            }
        }
        (cursor, failures) = (polled.cursor, 0);
        if cursor.is_none() {
            // Keeps a service that answers at once, with nothing, from being asked in a tight loop.
            sleep(Duration::from_millis(200)).await;
        }
    }
}
