//! News between replicas, over `NOTIFY`. It has a connection of its own and no part in any step's transaction, where
//! it would make all commits of the server take turns.

use std::{future::poll_fn, sync::Arc, time::Duration};

use parking_lot::Mutex;
use tokio::{sync::mpsc, time::timeout};
use tokio_postgres::{AsyncMessage, Client, Config};
use tokio_postgres_rustls::MakeRustlsConnect;
use turnwise_actors::store::{Hint, Hints};

/// Hints beyond this are dropped, and the other replicas' polls make up for them.
const MOST_WAITING: usize = 16_384;
/// PostgreSQL takes a payload of under 8,000 bytes.
const PAYLOAD_BYTES: usize = 7_900;
const PATIENCE: Duration = Duration::from_secs(10);

type Failure = Box<dyn std::error::Error + Send + Sync>;

/// Sends and hears hints. Cloning it is cheap.
#[derive(Clone)]
pub(super) struct Herald {
    outgoing: mpsc::Sender<Hint>,
    listener: Arc<Mutex<Option<Hints>>>,
}

impl Herald {
    /// The herald, and the work that keeps it going.
    pub fn new(
        config: Config,
        tls: MakeRustlsConnect,
        channel: String,
    ) -> (Herald, impl Future<Output = ()>) {
        let (outgoing, mut waiting) = mpsc::channel(MOST_WAITING);
        let herald = Herald { outgoing, listener: Arc::default() };
        let working = herald.clone();
        (herald, async move {
            loop {
                if let Err(error) = working.connect(&config, &tls, &channel, &mut waiting).await {
                    tracing::debug!(%error, "hints between replicas are interrupted");
                }
                tokio::time::sleep(Duration::from_millis(500)).await;
            }
        })
    }

    pub fn listen(&self, hints: Hints) {
        *self.listener.lock() = Some(hints);
    }

    pub fn send(&self, hint: Hint) {
        let _ = self.outgoing.try_send(hint);
    }

    async fn connect(
        &self,
        config: &Config,
        tls: &MakeRustlsConnect,
        channel: &str,
        waiting: &mut mpsc::Receiver<Hint>,
    ) -> Result<(), Failure> {
        let (client, mut connection) = timeout(PATIENCE, config.connect(tls.clone())).await??;
        // Tells this connection's own notifications, which come back to it, from the others'.
        let sender = format!("{:x}\n", fastrand::u64(..));
        let hearing = async {
            while let Some(message) = poll_fn(|context| connection.poll_message(context)).await {
                if let AsyncMessage::Notification(news) = message?
                    && !news.payload().starts_with(&sender)
                    && let Some(hints) = self.listener.lock().clone()
                {
                    news.payload().lines().skip(1).filter_map(decode).for_each(|hint| hints(hint));
                }
            }
            Ok(())
        };
        tokio::select! {
            outcome = hearing => outcome,
            outcome = announce(&client, channel, &sender, waiting) => outcome,
        }
    }
}

async fn announce(
    client: &Client,
    channel: &str,
    sender: &str,
    waiting: &mut mpsc::Receiver<Hint>,
) -> Result<(), Failure> {
    let listen = format!("SET synchronous_commit = off; LISTEN \"{}\"", channel.replace('"', ""));
    timeout(PATIENCE, client.batch_execute(&listen)).await??;
    let notify = client.prepare("SELECT pg_notify($1, payload) FROM unnest($2::text[]) payload");
    let notify = timeout(PATIENCE, notify).await??;
    loop {
        // With nothing to say, an empty statement finds out whether the connection still stands.
        let mut hints = Vec::new();
        let _ = timeout(PATIENCE, waiting.recv_many(&mut hints, MOST_WAITING)).await;
        timeout(PATIENCE, client.execute(&notify, &[&channel, &encode(sender, &hints)])).await??;
    }
}

/// A line for the sender, then one for each hint. Ids hold no control characters.
fn encode(sender: &str, hints: &[Hint]) -> Vec<String> {
    let mut payloads: Vec<String> = Vec::new();
    for hint in hints {
        let line = match hint {
            Hint::Changed(id) => ["c", id, "\n"],
            Hint::Inbox(id) => ["i", id, "\n"],
        };
        match payloads.last_mut().filter(|last| last.len() + line[1].len() < PAYLOAD_BYTES) {
            Some(last) => last.extend(line),
            None => payloads.push(sender.to_owned() + &line.concat()),
        }
    }
    payloads
}

fn decode(line: &str) -> Option<Hint> {
    match line.split_at_checked(1)? {
        ("c", id) => Some(Hint::Changed(id.into())),
        ("i", id) => Some(Hint::Inbox(id.into())),
        _ => None,
    }
}
