//! What is particular to a store that replicas share.

use std::time::Duration;

use tokio::{sync::mpsc, time::timeout};
use turnwise_providers::stores::PostgresStore;

use super::*;

async fn connect(url: &str) -> tokio_postgres::Client {
    let (client, connection) = tokio_postgres::connect(url, tokio_postgres::NoTls).await.unwrap();
    tokio::spawn(connection);
    client
}

/// The URL of an empty schema.
pub async fn fresh_url() -> String {
    let server = std::env::var("TURNWISE_TEST_POSTGRES").expect("a URL with no query");
    let schema = format!("test_{}", fastrand::u64(..));
    connect(&server).await.batch_execute(&format!("CREATE SCHEMA {schema}")).await.unwrap();
    format!("{server}?options=-csearch_path%3D{schema}")
}

pub async fn replica(url: &str) -> PostgresStore {
    PostgresStore::connect(url).await.unwrap()
}

/// Two replicas that start on an empty database at the same moment.
async fn pair() -> (PostgresStore, PostgresStore) {
    let url = fresh_url().await;
    tokio::join!(replica(&url), replica(&url))
}

async fn eventually<T>(mut attempt: impl AsyncFnMut() -> Option<T>) -> T {
    let polling = async {
        loop {
            match attempt().await {
                Some(found) => return found,
                None => tokio::time::sleep(Duration::from_millis(50)).await,
            }
        }
    };
    timeout(Duration::from_secs(60), polling).await.expect("it never happened")
}

#[tokio::test]
#[ignore = "needs PostgreSQL: set TURNWISE_TEST_POSTGRES"]
async fn of_two_replicas_that_write_the_same_step_exactly_one_succeeds() {
    let (one, two) = pair().await;
    let mut authors: Vec<_> = (0..200).map(|it| Author::new(&it.to_string())).collect();
    for _ in 0..5 {
        let ones: Vec<_> = authors.iter().map(|author| author.clone().queue(&one)).collect();
        let twos: Vec<_> = authors.iter_mut().rev().map(|author| author.queue(&two)).collect();
        for (a, b) in ones.into_iter().zip(twos.into_iter().rev()) {
            let outcomes = [a.outcome().await, b.outcome().await];
            assert!(outcomes.contains(&Ok(())) && outcomes.contains(&Err(StoreError::Conflict)));
        }
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL: set TURNWISE_TEST_POSTGRES"]
async fn a_silent_replicas_work_passes_on_only_when_its_lease_has_run_out() {
    let (one, two) = pair().await;
    begin(&one, "a", |it| {
        (it.working, it.wake_at) = (true, Some(Time(5)));
        it.outbox = vec![(Lane::Customer, vec![1])];
    })
    .await;
    assert_eq!(one.claim_outbox(Time(10), Time(i64::MAX), 9).await.unwrap().len(), 1);
    assert!(load(&two, "a").await.unwrap().held_elsewhere);
    assert!(!load(&one, "a").await.unwrap().held_elsewhere);
    assert_eq!(two.claim_due(Time(10), Time(20), 9).await, Ok(Due::default()));
    assert_eq!(two.claim_outbox(Time(10), Time(20), 9).await, Ok(vec![]));

    drop(one);
    assert_eq!(eventually(async || due(&two, 0).await.pop()).await, "a");
    assert!(!load(&two, "a").await.unwrap().held_elsewhere);
    assert_eq!(two.claim_outbox(Time(10), Time(20), 9).await.unwrap().len(), 1);
}

#[tokio::test]
#[ignore = "needs PostgreSQL: set TURNWISE_TEST_POSTGRES"]
async fn the_inbox_takes_inputs_only_during_work_and_gives_each_once() {
    let (one, two) = pair().await;
    let mut author = begin(&one, "a", |_| {}).await;
    assert_eq!(two.push_inbox("a", b"early").await, Ok(false));
    author.working = true;
    author.commit(&one).await;
    for input in ["first", "second"] {
        assert_eq!(two.push_inbox("a", input.as_bytes()).await, Ok(true));
    }
    let [first, second] = &one.inbox("a").await.unwrap()[..] else { panic!("two wait") };
    assert_eq!((&first.input[..], &second.input[..]), (&b"first"[..], &b"second"[..]));
    assert_eq!(due(&two, 0).await.len(), 0);

    (author.working, author.inbox_entry) = (false, Some(first.id));
    author.commit(&one).await;
    author.inbox_entry = Some(first.id);
    assert_eq!(author.try_commit(&two).await, Err(StoreError::Conflict));
    assert!(load(&two, "a").await.unwrap().has_inbox);
    assert_eq!(due(&two, 0).await, ["a"], "nobody is left to take the second");
    assert_eq!(two.erase_older(Time(i64::MAX), 9).await, Ok(vec![]));

    two.erase("a").await.unwrap();
    assert_eq!(one.inbox("a").await, Ok(vec![]));
}

#[tokio::test]
#[ignore = "needs PostgreSQL: set TURNWISE_TEST_POSTGRES"]
async fn the_outbox_loses_nothing_while_one_replica_fills_it_and_another_empties_it() {
    let (one, two) = pair().await;
    let fill = async {
        let mut author = Author::new("a");
        for number in 0..200 {
            author.outbox = vec![(Lane::Customer, vec![number])];
            author.commit(&one).await;
        }
    };
    let empty = async {
        for number in 0..200 {
            let claim = async || two.claim_outbox(Time(1), Time(9), 9).await.unwrap().pop();
            let entry = eventually(claim).await;
            assert_eq!(entry.bytes, [number]);
            two.finish_outbox(entry.id).await.unwrap();
        }
    };
    tokio::join!(fill, empty);
}

#[tokio::test]
#[ignore = "needs PostgreSQL: set TURNWISE_TEST_POSTGRES"]
async fn replicas_hear_of_each_others_commits_and_inputs() {
    let (one, two) = pair().await;
    let (sender, mut heard) = mpsc::unbounded_channel();
    two.start(Arc::new(move |hint| drop(sender.send(hint)))).await.unwrap();
    let mut author = Author { working: true, ..Author::new("a") };
    let mut hints = Vec::new();
    // A hint is lost while the listener is still connecting.
    eventually(async || {
        author.commit(&one).await;
        one.push_inbox("a", b"hello").await.unwrap();
        hints.extend(std::iter::from_fn(|| heard.try_recv().ok()));
        [Hint::Changed("a".into()), Hint::Inbox("a".into())]
            .iter()
            .all(|it| hints.contains(it))
            .then_some(())
    })
    .await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL: set TURNWISE_TEST_POSTGRES"]
async fn a_database_of_the_first_format_is_migrated_with_its_conversations() {
    let url = fresh_url().await;
    let old = replica(&url).await;
    begin(&old, "a", |_| {}).await;
    let before = load(&old, "a").await.unwrap();
    old.close().await.unwrap();
    let database = connect(&url).await;
    database.batch_execute("UPDATE turnwise_store SET format = 1").await.unwrap();

    assert_eq!(load(&replica(&url).await, "a").await.unwrap(), before);
    let format = database.query_one("SELECT format FROM turnwise_store", &[]).await.unwrap();
    assert_eq!(format.get::<_, i32>(0), 2);
}

#[tokio::test]
#[ignore = "needs PostgreSQL: set TURNWISE_TEST_POSTGRES"]
async fn a_database_from_a_newer_version_is_refused() {
    let url = fresh_url().await;
    replica(&url).await.close().await.unwrap();
    connect(&url).await.batch_execute("UPDATE turnwise_store SET format = 99").await.unwrap();
    assert!(message(PostgresStore::connect(&url).await).contains("newer version"));
}

#[tokio::test]
#[ignore = "needs PostgreSQL with TLS: set TURNWISE_TEST_POSTGRES and TURNWISE_TEST_POSTGRES_CA"]
async fn tls_takes_only_a_certificate_that_is_vouched_for_and_names_the_host() {
    let authority = std::env::var("TURNWISE_TEST_POSTGRES_CA").unwrap();
    let by_address = fresh_url().await + "&application_name=over_tls";
    let by_name = by_address.replace("127.0.0.1", "localhost");
    for url in
        [format!("{by_name}&sslmode=require"), format!("{by_address}&sslrootcert={authority}")]
    {
        let refusal = message(PostgresStore::connect(&url).await);
        assert!(
            refusal.contains("certificate") && refusal.contains("sslrootcert=FILE"),
            "{refusal}"
        );
    }

    let store = replica(&format!("{by_name}&sslmode=verify-full&sslrootcert={authority}")).await;
    begin(&store, "a", |_| {}).await;
    let encrypted = "SELECT bool_and(ssl) FROM pg_stat_ssl JOIN pg_stat_activity USING (pid)
                     WHERE application_name = 'over_tls' AND pid <> pg_backend_pid()";
    assert!(connect(&by_address).await.query_one(encrypted, &[]).await.unwrap().get::<_, bool>(0));
}

#[tokio::test]
async fn a_server_that_is_away_or_a_wrong_url_is_named_without_the_password() {
    let port = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let url = format!("postgres://app:hunter2@127.0.0.1:{port}/shop");
    for (query, reason) in [
        ("", "cannot be reached"),
        ("?sslmode=yes", "`sslmode` is"),
        ("?colour=blue", "colour"),
        ("?sslrootcert=missing.pem", "missing.pem"),
    ] {
        let refusal = message(PostgresStore::connect(&format!("{url}{query}")).await);
        assert!(refusal.contains(reason) && !refusal.contains("hunter2"), "{refusal}");
    }
}
