//! Turnwise inside a small messaging gateway of your own:
//!
//! ```text
//! cargo run --example gateway -- examples/lunch_order gateway.db 127.0.0.1:8080
//! curl 127.0.0.1:8080/webhook --json '{"id": "1", "from": "ada", "text": "Hello"}'
//! ```
//!
//! A webhook is acknowledged once its message is stored, and the replies leave through the outbox, here to standard
//! output. Kill the process whenever you like, start it again, and send any message twice: nothing is lost, and
//! nothing runs twice. It checks no signature, as a real gateway must. `turnwise serve` is a complete one.

use std::{sync::Arc, time::Duration};

use axum::{Json, Router, extract::State, http::StatusCode, routing::post};
use turnwise::{Builder, Error, Fact, Input, Outbox, Settings, Turnwise, store::Lane};

#[derive(serde::Deserialize)]
struct Webhook {
    id: String,
    from: String,
    text: String,
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut args = std::env::args().skip(1);
    let mut arg = |default: &str| args.next().unwrap_or_else(|| default.into());
    let (project, store, address) =
        (arg("examples/lunch_order"), arg("memory"), arg("127.0.0.1:8080"));

    let replies =
        |_: &_, _: &_, fact: &Fact| matches!(fact, Fact::Message(_)).then_some(Lane::Customer);
    let turnwise = Builder::new(turnwise::load(&project)?)
        .store_at(store)
        .settings(Settings { outbox: Some(Arc::new(replies)), ..Settings::default() })
        .start()
        .await?;

    let listener = tokio::net::TcpListener::bind(address).await?;
    println!("listening on {}", listener.local_addr()?);
    tokio::spawn(deliver(turnwise.outbox()));
    let routes = Router::new().route("/webhook", post(webhook)).with_state(turnwise.clone());
    axum::serve(listener, routes)
        .with_graceful_shutdown(async { drop(tokio::signal::ctrl_c().await) })
        .await?;
    Ok(turnwise.shutdown().await?)
}

async fn webhook(
    State(turnwise): State<Turnwise>,
    Json(hook): Json<Webhook>,
) -> (StatusCode, String) {
    match turnwise.submit(&hook.from, Input::text(hook.text).with_id(hook.id)).await {
        Ok(_) => (StatusCode::OK, String::new()),
        // The channel sends it again later, and its id makes that safe.
        Err(error) if error.is_temporary() => (StatusCode::SERVICE_UNAVAILABLE, error.to_string()),
        Err(error) => (StatusCode::BAD_REQUEST, error.to_string()),
    }
}

async fn deliver(outbox: Outbox) -> Result<(), Error> {
    loop {
        // A claim has at most one reply of each conversation, so they can all go at once.
        let deliveries = outbox.claim(100, Duration::from_secs(30)).await?;
        let sends = deliveries.iter().map(|delivery| {
            if let Fact::Message(message) = &delivery.fact {
                // Call your channel here. If that fails, call `outbox.retry` in place of `finish`.
                println!("{} #{}: {}", delivery.conversation, message.seq, message.text);
            }
            outbox.finish(delivery)
        });
        // What could not be finished is offered again when its claim ends.
        futures::future::join_all(sends).await;
    }
}
