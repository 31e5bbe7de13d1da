//! Three `turnwise serve` processes on one PostgreSQL, with every request sent to any of them.

use std::{
    collections::HashMap,
    process::Command,
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst},
    },
    time::{Duration, Instant},
};

use axum::{Json, Router, extract::State, routing::post};
use futures::future::join_all;
use parking_lot::Mutex;
use reqwest::{Client, StatusCode};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::watch;

use crate::server::{Server, eventually, folder_with};

/// Every answer is charged, by a tool that must not run twice.
const SHOP: &str = "
name: shop
start: shop
variables:
  item: {type: string}
tools:
  charge:
    description: Charges a card.
    parameters: {item: {type: string}}
    timeout: 5m
    http: {method: POST, url: 'BANK/charge', body: {item: '{{ args.item }}'}}
flows:
  shop:
    start: ask
    nodes:
      ask: {ask: {text: Next?, into: item}, next: charge}
      charge: {call: {tool: charge, args: {item: '{{ item }}'}}, next: paid, on_error: unsure}
      paid: {say: 'Paid {{ item }}', next: ask}
      unsure: {say: 'Unsure {{ item }}', next: ask}
";
/// The bank does not answer for this item until it is told to.
const STUCK: &str = "stuck";
const CUSTOMERS: usize = 12;
const KEY: &str = "the-api-key";

struct Database(tempfile::TempDir);

impl Database {
    fn run(&self, action: &str) -> String {
        let mut script = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/.ci/postgres"));
        let output = script.arg(action).arg(self.0.path()).output().unwrap();
        assert!(output.status.success() || std::thread::panicking(), "{output:?}");
        String::from_utf8(output.stdout).unwrap().trim().into()
    }
}

impl Drop for Database {
    fn drop(&mut self) {
        self.run("crash");
    }
}

#[derive(Default)]
struct Bank {
    charges: Mutex<HashMap<String, u32>>,
    answers_stuck: watch::Sender<bool>,
}

async fn charge(State(bank): State<Arc<Bank>>, Json(body): Json<Value>) -> Json<Value> {
    let item = body["item"].as_str().unwrap();
    *bank.charges.lock().entry(item.into()).or_default() += 1;
    tokio::time::sleep(Duration::from_millis(20)).await;
    bank.answers_stuck.subscribe().wait_for(|answers| *answers || item != STUCK).await.unwrap();
    Json(json!({}))
}

#[derive(Deserialize)]
struct Messages {
    messages: Vec<Line>,
    next: Option<u64>,
}

#[derive(Deserialize)]
struct Line {
    text: String,
}

struct Cluster {
    replicas: Vec<Server>,
    database: Database,
    bank: Arc<Bank>,
    client: Client,
    answered: AtomicUsize,
}

impl Cluster {
    async fn start() -> Cluster {
        let bank = Arc::<Bank>::default();
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let project = SHOP.replace("BANK", &format!("http://{}", listener.local_addr().unwrap()));
        let routes = Router::new().route("/charge", post(charge)).with_state(bank.clone());
        tokio::spawn(axum::serve(listener, routes).into_future());

        // The server's own user must be able to reach the folder.
        let database = Database(tempfile::tempdir_in("/tmp").unwrap());
        let url = database.run("start");
        let replica = |_| Server::start(folder_with(&project), |it| it.env("TURNWISE_STORE", &url));
        let replicas = join_all((0..3).map(replica)).await;
        // As a channel does, it gives up on a slow request and sends it again.
        let client = Client::builder().timeout(Duration::from_secs(2)).build().unwrap();
        Cluster { replicas, database, bank, client, answered: AtomicUsize::new(0) }
    }

    /// Sends a message whose id is its text.
    fn message(&self, replica: usize, customer: &str, text: &str) -> reqwest::RequestBuilder {
        let url = format!("{}/v1/conversations/{customer}/messages", self.replicas[replica].url);
        self.client.post(url).bearer_auth(KEY).json(&json!({"id": text, "text": text}))
    }

    /// Tries replica after replica until one gives the replies.
    async fn send(&self, customer: &str, text: &str) -> Vec<String> {
        let answer: Messages = eventually(async || {
            let response = self.message(fastrand::usize(..3), customer, text).send().await.ok()?;
            assert!(matches!(response.status().as_u16(), 200 | 503), "{response:?}");
            response.error_for_status().ok()?.json().await.ok()
        })
        .await;
        self.answered.fetch_add(1, SeqCst);
        answer.messages.into_iter().map(|line| line.text).collect()
    }

    async fn submit(&self, replica: usize, customer: &str, text: &str) {
        let request = self.message(replica, customer, text).query(&[("wait", false)]);
        let response = request.timeout(Duration::from_secs(30)).send().await.unwrap();
        assert_eq!(response.status(), StatusCode::ACCEPTED);
    }

    /// Read from the last replica, which no test harms.
    async fn transcript(&self, customer: &str) -> Vec<String> {
        let url = format!("{}/v1/conversations/{customer}/transcript", self.replicas[2].url);
        let (mut lines, mut next) = (Vec::new(), Some(0));
        while let Some(after) = next {
            let get = || self.client.get(&url).bearer_auth(KEY).query(&[("after", after)]).send();
            let page: Messages = eventually(async || get().await.ok()?.json().await.ok()).await;
            lines.extend(page.messages.into_iter().map(|line| line.text));
            next = page.next;
        }
        lines
    }

    /// Leaves the first replica in the middle of a charge.
    async fn get_stuck(&self) {
        self.send("held", "hello").await;
        self.submit(0, "held", STUCK).await;
        eventually(async || self.bank.charges.lock().get(STUCK).copied()).await;
    }

    /// Nobody writes to the stuck conversation, and another replica ends its turn.
    async fn sees_a_takeover(&self) {
        let began = Instant::now();
        eventually(async || (self.transcript("held").await.len() > 3).then_some(())).await;
        eprintln!("taken over after {:.1?}", began.elapsed());
        assert!(began.elapsed() < Duration::from_secs(10));
    }

    async fn charged_the_stuck_item_once(&self, outcome: &str) {
        assert_eq!(self.transcript("held").await, ["hello", "Next?", STUCK, outcome, "Next?"]);
        assert_eq!(self.bank.charges.lock()[STUCK], 1);
    }

    async fn makes_progress(&self) {
        let goal = self.answered.load(SeqCst) + 4 * CUSTOMERS;
        eventually(async || (self.answered.load(SeqCst) >= goal).then_some(())).await;
    }

    /// Lets customers shop before, during and after `fault`. Then holds what each was told against the store and the bank.
    async fn under_load(&self, fault: impl Future<Output = ()>) {
        let over = AtomicBool::new(false);
        let shop = async |number| {
            let customer = format!("customer-{number}");
            let mut seen = [vec!["hello".into()], self.send(&customer, "hello").await].concat();
            while !over.load(SeqCst) {
                let item = format!("item-{number}-{}", seen.len());
                let replies = self.send(&customer, &item).await;
                seen.extend([vec![item], replies].concat());
            }
            (customer, seen)
        };
        let harm = async {
            self.makes_progress().await;
            fault.await;
            self.makes_progress().await;
            over.store(true, SeqCst);
        };
        for (customer, seen) in tokio::join!(join_all((0..CUSTOMERS).map(shop)), harm).0 {
            assert_eq!(self.transcript(&customer).await, seen);
            for turn in seen[2..].chunks(3) {
                let item = &turn[0];
                let charges = self.bank.charges.lock().get(item).copied().unwrap_or(0);
                let paid = turn[1] == format!("Paid {item}") && charges == 1;
                let unsure = turn[1] == format!("Unsure {item}") && charges <= 1;
                assert!((paid || unsure) && turn[2] == "Next?", "{turn:?}: {charges} charges");
            }
        }
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL installed"]
async fn a_killed_replicas_turns_end_elsewhere() {
    let cluster = Cluster::start().await;
    let fault = async {
        cluster.get_stuck().await;
        cluster.replicas[0].signal("KILL");
        cluster.sees_a_takeover().await;
    };
    cluster.under_load(fault).await;
    cluster.charged_the_stuck_item_once("Unsure stuck").await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL installed"]
async fn a_replica_that_wakes_after_its_lease_writes_nothing_stale_and_serves_again() {
    let cluster = Cluster::start().await;
    let fault = async {
        cluster.get_stuck().await;
        cluster.replicas[0].signal("STOP");
        cluster.sees_a_takeover().await;
        cluster.bank.answers_stuck.send_replace(true);
        cluster.replicas[0].signal("CONT");
    };
    cluster.under_load(fault).await;
    cluster.charged_the_stuck_item_once("Unsure stuck").await;

    cluster.submit(0, "held", "later").await;
    assert_eq!(cluster.send("held", "later").await, ["Paid later", "Next?"]);
}

#[tokio::test]
#[ignore = "needs PostgreSQL installed"]
async fn while_the_database_is_down_inputs_are_refused_and_afterwards_work_goes_on() {
    let cluster = Cluster::start().await;
    let fault = async {
        cluster.database.run("crash");
        let refused = cluster.message(1, "early", "hello").timeout(Duration::from_secs(30));
        assert_eq!(refused.send().await.unwrap().status(), StatusCode::SERVICE_UNAVAILABLE);
        let ready = format!("{}/readyz", cluster.replicas[1].url);
        let is =
            async |status| (reqwest::get(&ready).await.unwrap().status() == status).then_some(());
        eventually(async || is(StatusCode::SERVICE_UNAVAILABLE).await).await;
        cluster.database.run("start");
        eventually(async || is(StatusCode::OK).await).await;
    };
    cluster.under_load(fault).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL installed"]
async fn one_customers_messages_to_several_replicas_are_each_kept_once_and_in_order() {
    let cluster = Cluster::start().await;
    let texts: Vec<String> = (0..20).map(|number| format!("text-{number:02}")).collect();
    let kept = async |customer| {
        let mut lines = cluster.transcript(customer).await;
        lines.retain(|line| line.starts_with("text-"));
        lines
    };

    // One after another, each as soon as the last is acknowledged, while turns are running.
    for customer in ["first", "second", "third"] {
        for text in &texts {
            cluster.submit(fastrand::usize(..3), customer, text).await;
        }
        cluster.send(customer, "last").await;
        assert_eq!(kept(customer).await, texts);
    }

    // A new customer's all at once, and each of them twice.
    let twice = async |text| tokio::join!(cluster.send("burst", text), cluster.send("burst", text));
    for (answer, again) in join_all(texts.iter().map(String::as_str).map(twice)).await {
        assert_eq!(answer, again);
    }
    let mut lines = kept("burst").await;
    lines.sort();
    assert_eq!(lines, texts);
}
