//! What is particular to a store in a file.

use std::{collections::BTreeMap, fs, path::PathBuf};

use rusqlite::Connection;
use tempfile::TempDir;
use turnwise_providers::stores::SqliteStore;

use super::*;

struct Folder(TempDir);

impl Folder {
    fn new() -> Folder {
        Folder(tempfile::tempdir().unwrap())
    }

    fn path(&self) -> PathBuf {
        self.0.path().join("store.db")
    }

    async fn open(&self) -> Result<SqliteStore> {
        SqliteStore::open(self.path()).await
    }

    /// The files that hold anything.
    fn files(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        let paths = self.0.path().read_dir().unwrap().map(|entry| entry.unwrap().path());
        let files = paths.map(|path| (path.clone(), fs::read(path).unwrap()));
        files.filter(|(_, bytes)| !bytes.is_empty()).collect()
    }

    fn holds(&self, text: &str) -> bool {
        self.files().values().any(|bytes| String::from_utf8_lossy(bytes).contains(text))
    }

    async fn refuses_untouched(&self, reason: &str) {
        let before = self.files();
        let refusal = message(self.open().await);
        assert!(refusal.contains(reason) && refusal.contains("store.db"), "{refusal}");
        assert!(self.files() == before, "the files were changed");
    }
}

#[tokio::test]
async fn what_was_acknowledged_is_there_after_a_stop_clean_or_not() {
    let folder = Folder::new();
    let store = folder.open().await.unwrap();
    let mut author = begin(&store, "a", |_| {}).await;
    drop(store);

    let store = folder.open().await.unwrap();
    let waiting = author.queue(&store);
    store.close().await.unwrap();
    assert_eq!(waiting.outcome().await, Ok(()));
    assert!(message(author.try_commit(&store).await).contains("closed"));
    assert_eq!(load(&folder.open().await.unwrap(), "a").await.unwrap().records.len(), 2);
}

#[tokio::test]
async fn a_second_runtime_on_one_file_is_refused() {
    let folder = Folder::new();
    let first = folder.open().await.unwrap();
    assert!(message(folder.open().await).contains("in use by another Turnwise process"));
    begin(&first, "a", |_| {}).await;
    first.close().await.unwrap();
    folder.open().await.unwrap();
}

#[cfg(unix)]
#[tokio::test]
async fn only_the_owner_can_read_the_files() {
    use std::os::unix::fs::PermissionsExt;

    let (new, touched) = (Folder::new(), Folder::new());
    fs::write(touched.path(), "").unwrap();
    for folder in [new, touched] {
        let store = folder.open().await.unwrap();
        begin(&store, "a", |_| {}).await;
        store.backup(&folder.0.path().join("copy.db")).await.unwrap();
        for entry in folder.0.path().read_dir().unwrap().map(|entry| entry.unwrap()) {
            assert_eq!(entry.metadata().unwrap().permissions().mode() & 0o777, 0o600, "{entry:?}");
        }
    }
}

#[tokio::test]
async fn a_file_that_is_not_ours_is_refused_untouched() {
    let (text, database) = (Folder::new(), Folder::new());
    fs::write(text.path(), "name,phone\n").unwrap();
    let theirs = "PRAGMA journal_mode = WAL; CREATE TABLE orders (id)";
    Connection::open(database.path()).unwrap().execute_batch(theirs).unwrap();
    for folder in [text, database] {
        folder.refuses_untouched("is not a Turnwise store").await;
        assert_eq!(folder.0.path().read_dir().unwrap().count(), 1);
        assert!(message(SqliteStore::open(folder.0.path()).await).contains("is a folder"));
    }
}

#[tokio::test]
async fn a_store_from_a_newer_version_is_refused_untouched() {
    let folder = Folder::new();
    folder.open().await.unwrap().close().await.unwrap();
    let newer = Connection::open(folder.path()).unwrap();
    newer.execute_batch("PRAGMA user_version = 99").unwrap();
    let refusal = message(folder.open().await);
    assert!(refusal.contains("newer version"), "still in the write-ahead log: {refusal}");
    drop(newer);
    folder.refuses_untouched("newer version of Turnwise (format 99").await;
}

#[tokio::test]
async fn a_locked_file_refuses_writes_and_takes_them_again_when_it_is_free() {
    let folder = Folder::new();
    let store = folder.open().await.unwrap();
    let mut author = begin(&store, "a", |_| {}).await;
    let other = Connection::open(folder.path()).unwrap();
    other.execute_batch("BEGIN EXCLUSIVE").unwrap();
    let refusal = author.try_commit(&store).await.unwrap_err();
    assert!(
        matches!(&refusal, StoreError::Unavailable(why) if why.contains("locked")),
        "{refusal}"
    );

    drop(other);
    author.commit(&store).await;
    assert_eq!(load(&store, "a").await.unwrap().records.len(), 2);
}

#[tokio::test]
async fn a_backup_under_load_is_whole_and_overwrites_nothing() {
    let (folder, copy) = (Folder::new(), Folder::new());
    let store = folder.open().await.unwrap();
    let mut author = begin(&store, "a", |_| {}).await;
    let commits = (0..3_000).map(|_| author.queue(&store)).collect();
    SqliteStore::copy(&folder.path(), &copy.path()).await.unwrap();
    all_commit(commits).await;
    assert!(message(store.backup(&copy.path()).await).contains("exists already"));

    let restored = copy.open().await.unwrap();
    let head = load(&restored, "a").await.unwrap().head;
    let log = restored.read("a", Start::At(1), usize::MAX).await.unwrap();
    assert!(
        log.into_iter().map(|it| it.bytes).eq((1..=head.position).map(|it| author.record_at(it)))
    );
    Author { position: head.position, ..author }.commit(&restored).await;
}

#[tokio::test]
async fn a_rewritten_record_leaves_no_old_bytes_after_a_clean_stop() {
    let folder = Folder::new();
    let store = folder.open().await.unwrap();
    let mut random = fastrand::Rng::with_seed(3);
    let mut text = |word: &str| word.repeat(random.usize(1..90)).into_bytes();
    let mut author = Author::new("a");
    let mut commits = Vec::new();
    for _ in 0..2_000 {
        author.record = Some(text("4111-1111"));
        commits.push(author.queue(&store));
    }
    author.rewrites = (0..2_000).map(|it| (it * 7 % 2_000 + 1, text("masked"))).collect();
    commits.push(author.queue(&store));
    all_commit(commits).await;
    store.close().await.unwrap();
    assert!(!folder.holds("4111") && folder.holds("masked"));
}

/// Rows of changing sizes make SQLite split and merge pages, which in its older versions left copies behind.
#[tokio::test]
async fn erased_conversations_and_old_snapshots_leave_no_bytes_after_a_clean_stop() {
    let folder = Folder::new();
    let mut random = fastrand::Rng::with_seed(2);
    let mut text = |word: &str| word.repeat(random.usize(1..60)).into_bytes();
    let store = folder.open().await.unwrap();
    let name = |number: usize| if number.is_multiple_of(4) { "staying" } else { "leaving" };
    let mut authors: Vec<_> =
        (0..600).map(|it| Author::new(&format!("{}{it}", name(it)))).collect();
    for snapshot in ["4111-1111", "4111-1111", "4111-1111", "4111-1111", "plain"] {
        let commits = authors.iter_mut().map(|author| {
            (author.snapshot, author.record) = (text(snapshot), Some(text(&author.id)));
            author.outbox = vec![(Lane::Customer, text(&author.id))];
            author.queue(&store)
        });
        all_commit(commits.collect()).await;
    }
    store.close().await.unwrap();
    assert!(!folder.holds("4111") && folder.holds("leaving"));

    let store = folder.open().await.unwrap();
    random.shuffle(&mut authors);
    let leaving = authors.iter().filter(|author| author.id.starts_with("leaving"));
    futures::future::try_join_all(leaving.map(|author| store.erase(&author.id))).await.unwrap();
    store.close().await.unwrap();
    assert!(!folder.holds("leaving") && folder.holds("staying"));
    assert_eq!(load(&folder.open().await.unwrap(), "staying0").await.unwrap().records.len(), 5);
}
