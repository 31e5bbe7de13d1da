//! The example gateway as a real process on SQLite, killed with SIGKILL at random moments under load.
//!
//! `TURNWISE_KILLS=500` kills it more often than the usual 20 times.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
    process::Stdio,
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering::SeqCst},
    },
    time::Duration,
};

use axum::{Router, extract::State, http::HeaderMap, routing::post};
use serde_json::json;
use tokio::{
    io::{AsyncBufReadExt, BufReader},
    process::{Child, Command},
    task::JoinHandle,
    time::sleep,
};
use turnwise::{Builder, Role, Seq, Settings};

const PROJECT: &str = r#"
name: till
start: till
messages: {error: Gave up.}
tools:
  price:
    description: Prices an item.
    parameters: {item: {type: string}}
    idempotent: true
    http: {method: POST, url: "http://BACKEND/price", body: {item: "{{ args.item }}"}, headers: {x-key: "{{ idempotency_key }}"}}
  charge:
    description: Charges for an item.
    parameters: {item: {type: string}}
    http: {method: POST, url: "http://BACKEND/charge", body: {item: "{{ args.item }}"}, headers: {x-key: "{{ idempotency_key }}"}}
flows:
  till:
    start: price
    nodes:
      price: {call: {tool: price, args: {item: "{{ input.text }}"}}, next: charge, on_error: unpriced}
      charge: {call: {tool: charge, args: {item: "{{ input.text }}"}}, next: paid, on_error: unsure}
      paid: {end: {say: "{{ input.text }} paid"}}
      unsure: {end: {say: "{{ input.text }} {{ output.kind }}"}}
      unpriced: {end: {say: "{{ input.text }} unpriced"}}
"#;

/// What the backend and the channel saw.
#[derive(Default)]
struct Outside {
    /// The idempotency key of each request, by path and item.
    calls: Mutex<BTreeMap<(String, String), Vec<String>>>,
    /// The lines that the gateway printed for each customer.
    delivered: Mutex<BTreeMap<String, Vec<String>>>,
    address: Mutex<String>,
    is_over: AtomicBool,
}

async fn backend(
    State(outside): State<Arc<Outside>>,
    uri: axum::http::Uri,
    headers: HeaderMap,
    body: String,
) -> &'static str {
    let item = serde_json::from_str::<serde_json::Value>(&body).unwrap()["item"]
        .as_str()
        .unwrap()
        .to_owned();
    let key = headers["x-key"].to_str().unwrap().to_owned();
    outside.calls.lock().unwrap().entry((uri.path().into(), item)).or_default().push(key);
    sleep(Duration::from_millis(fastrand::u64(..20))).await;
    "done"
}

/// Starts the gateway, and notes what it delivers until its output ends.
async fn start(folder: &Path, outside: &Arc<Outside>) -> (Child, JoinHandle<()>) {
    let example =
        Path::new(env!("CARGO_BIN_EXE_turnwise")).with_file_name("examples").join("gateway");
    let mut child = Command::new(example)
        .args(["till.yaml", "till.db", "127.0.0.1:0"])
        .current_dir(folder)
        .stdout(Stdio::piped())
        .kill_on_drop(true)
        .spawn()
        .expect("`cargo test` builds the example, unless it is told which targets to build; add `--examples`");
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    let first = lines.next_line().await.unwrap().expect("the gateway did not start");
    *outside.address.lock().unwrap() = first.strip_prefix("listening on ").unwrap().into();
    let outside = outside.clone();
    let listening = tokio::spawn(async move {
        while let Some(line) = lines.next_line().await.unwrap() {
            let (customer, reply) = line.split_once(" #").unwrap();
            outside
                .delivered
                .lock()
                .unwrap()
                .entry(customer.into())
                .or_default()
                .push(reply.into());
        }
    });
    (child, listening)
}

/// Sends each message until it is acknowledged, and earlier ones again. Gives the messages.
async fn customer(name: String, outside: Arc<Outside>) -> Vec<String> {
    let (client, mut sent) = (reqwest::Client::builder().no_proxy().build().unwrap(), Vec::new());
    while !outside.is_over.load(SeqCst) {
        let is_new = sent.is_empty() || fastrand::u8(..4) > 0;
        if is_new {
            sent.push(format!("{name}-{}", sent.len()));
        }
        let text = &sent[if is_new { sent.len() - 1 } else { fastrand::usize(..sent.len()) }];
        loop {
            // Once the gateway is killed its port may become anyone's, so nothing is sent until it is back.
            let address = outside.address.lock().unwrap().clone();
            let webhook = client
                .post(format!("http://{address}/webhook"))
                .json(&json!({"id": text, "from": name, "text": text}));
            if !address.is_empty()
                && webhook.send().await.is_ok_and(|response| response.status() == 200)
            {
                break;
            }
            sleep(Duration::from_millis(10)).await;
        }
        sleep(Duration::from_millis(fastrand::u64(..60))).await;
    }
    sent
}

#[tokio::test]
async fn no_acknowledged_input_is_lost_and_no_charge_runs_twice_across_kills() {
    let kills: usize = std::env::var("TURNWISE_KILLS").map_or(20, |kills| kills.parse().unwrap());
    let (folder, outside) = (tempfile::tempdir().unwrap(), Arc::new(Outside::default()));
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let project = PROJECT.replace("BACKEND", &listener.local_addr().unwrap().to_string());
    std::fs::write(folder.path().join("till.yaml"), &project).unwrap();
    let routes = Router::new().route("/{tool}", post(backend)).with_state(outside.clone());
    tokio::spawn(axum::serve(listener, routes).into_future());

    let names: Vec<_> = (0..12).map(|number| format!("c{number}")).collect();
    let customers: Vec<_> =
        names.iter().map(|name| tokio::spawn(customer(name.clone(), outside.clone()))).collect();
    let calls = || outside.calls.lock().unwrap().len();
    for _ in 0..kills {
        let (mut gateway, listening) = start(folder.path(), &outside).await;
        // Counted in calls, so that a slow machine gets as far as a fast one.
        let until = calls() + fastrand::usize(1..60);
        wait_until("the backend is called", || calls() >= until).await;
        sleep(Duration::from_millis(fastrand::u64(..10))).await;
        outside.address.lock().unwrap().clear();
        gateway.kill().await.unwrap();
        listening.await.unwrap();
    }

    let (mut gateway, _) = start(folder.path(), &outside).await;
    outside.is_over.store(true, SeqCst);
    let sent = futures::future::try_join_all(customers).await.unwrap();
    let replies = |name| {
        outside.delivered.lock().unwrap().get(name).map_or(0, |it| BTreeSet::from_iter(it).len())
    };
    wait_until("every message is answered", || {
        names.iter().zip(&sent).all(|(name, sent)| replies(name) >= sent.len())
    })
    .await;

    // The check runs on a backup that is taken while the gateway runs.
    let mut backup = Command::new(env!("CARGO_BIN_EXE_turnwise"));
    let backup = backup
        .args(["backup", "till.db", "copy.db"])
        .current_dir(folder.path())
        .output()
        .await
        .unwrap();
    assert!(backup.status.success(), "{backup:?}");
    gateway.kill().await.unwrap();
    let copy = Builder::new(turnwise::Project::from_yaml(&project).unwrap())
        .store_at(folder.path().join("copy.db").to_str().unwrap())
        .settings(Settings { wake_ups: false, ..Settings::default() });
    let copy = copy.start().await.unwrap();

    let calls = outside.calls.lock().unwrap().clone();
    let mut unknown = 0;
    for (name, sent) in names.iter().zip(&sent) {
        let (mut transcript, mut after) = (Vec::new(), Some(Seq(0)));
        while let Some(from) = after {
            let page = copy.transcript(name, from, 1_000).await.unwrap();
            transcript.extend(page.items.into_iter().map(|(_, message)| message));
            after = page.next;
        }
        let (written, replies): (Vec<_>, Vec<_>) =
            transcript.iter().partition(|it| it.role == Role::Customer);
        assert_eq!(written.iter().map(|it| it.text.as_str()).collect::<Vec<_>>(), *sent);
        assert_eq!(replies.len(), sent.len());

        let mut delivered = outside.delivered.lock().unwrap()[name].clone();
        delivered.dedup();
        assert_eq!(
            delivered,
            replies.iter().map(|it| format!("{}: {}", it.seq, it.text)).collect::<Vec<_>>()
        );

        for (item, reply) in sent.iter().zip(replies) {
            let keys =
                |path: &str| calls.get(&(path.into(), item.clone())).cloned().unwrap_or_default();
            assert!(
                BTreeSet::from_iter(keys("/price")).len() <= 1,
                "{item} was priced under two keys"
            );
            match (reply.text.strip_prefix(item.as_str()), keys("/charge").len()) {
                (Some(" paid"), 1) | (Some(" unpriced"), 0) => {}
                (Some(" unknown"), 0 | 1) => unknown += 1,
                (_, charges) => {
                    panic!("{item} was charged {charges} times, and the reply was {:?}", reply.text)
                }
            }
        }
    }
    let repeated = calls.values().filter(|keys| keys.len() > 1).count();
    let inputs: usize = sent.iter().map(Vec::len).sum();
    println!(
        "{kills} kills, {inputs} inputs, {unknown} charges of unknown outcome, {repeated} idempotent repeats"
    );
    assert!(unknown > 0 && repeated > 0, "no kill fell inside a call");
}

async fn wait_until(what: &str, holds: impl Fn() -> bool) {
    let wait = async {
        while !holds() {
            sleep(Duration::from_millis(2)).await;
        }
    };
    tokio::time::timeout(Duration::from_secs(120), wait)
        .await
        .unwrap_or_else(|_| panic!("never: {what}"));
}
