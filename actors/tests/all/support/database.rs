//! A real store behind connections that fail on demand, and that can be shared the way PostgreSQL is.

use std::{
    collections::{BTreeMap, VecDeque},
    path::Path,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::SeqCst},
    },
    time::Duration,
};

use async_trait::async_trait;
use parking_lot::{Mutex, MutexGuard};
use tempfile::TempDir;
use tokio::{
    sync::{Notify, oneshot},
    time::Instant,
};
use turnwise_actors::store::*;
use turnwise_engine::{Text, Time, VersionId};
use turnwise_providers::stores;

pub const LEASE: Duration = Duration::from_secs(5);

/// What becomes of one commit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fate {
    /// It is written, and acknowledged after this long.
    Stored(Duration),
    /// It is not written, and fails.
    Refused,
    /// It is written, and fails.
    AckLost,
    /// The process dies just before it is written.
    CrashBefore,
    /// The process dies just after.
    CrashAfter,
    /// The store's own code panics.
    Panic,
}

pub struct Database {
    store: Arc<dyn Store>,
    shared: bool,
    state: Mutex<State>,
    _folder: Option<TempDir>,
}

#[derive(Default)]
pub struct State {
    /// Every call fails.
    pub away: bool,
    /// Every commit fails.
    pub full: bool,
    pub loses_hints: bool,
    /// The fates of the next commits, and then of all others.
    pub fates: VecDeque<Fate>,
    pub fate: Option<Box<dyn FnMut() -> Fate + Send>>,
    pub commits: usize,
    pub reads: usize,
    /// For each connection, when its lease ran out or will, and where its hints go.
    replicas: Vec<(Option<Instant>, Option<Hints>)>,
    holders: BTreeMap<Text, usize>,
    inboxes: BTreeMap<Text, Vec<InboxEntry>>,
    /// Until when a conversation without a holder is claimed.
    claims: BTreeMap<Text, Time>,
    pushed: u64,
    unanswered: Vec<oneshot::Sender<Result<()>>>,
}

impl State {
    fn live_holder(&self, id: &str) -> Option<usize> {
        let is_live =
            |replica: &usize| self.replicas[*replica].0.is_none_or(|end| end > Instant::now());
        self.holders.get(id).copied().filter(is_live)
    }

    fn hint(&self, from: usize, hint: &Hint) {
        let others = self
            .replicas
            .iter()
            .enumerate()
            .filter(|(replica, _)| *replica != from && !self.loses_hints);
        others.filter_map(|(_, (_, hints))| hints.as_ref()).for_each(|hints| hints(hint.clone()));
    }
}

/// A paused clock runs on while tasks wait for another thread, so the real store is waited for in place.
fn now<T>(call: impl Future<Output = T>) -> T {
    futures::executor::block_on(tokio::task::unconstrained(call))
}

fn unavailable() -> StoreError {
    StoreError::Unavailable("the test took it away".into())
}

impl Database {
    pub fn in_memory(shared: bool) -> Arc<Database> {
        let store = Arc::new(stores::MemoryStore::new());
        Arc::new(Database { store, shared, state: Mutex::default(), _folder: None })
    }

    pub fn on_sqlite() -> Arc<Database> {
        let folder = tempfile::tempdir().unwrap();
        let store = now(stores::open(folder.path().join("store.db").to_str().unwrap())).unwrap();
        Arc::new(Database { store, shared: false, state: Mutex::default(), _folder: Some(folder) })
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock()
    }

    /// The store itself, which no fault touches.
    pub fn bare(&self) -> Arc<dyn Store> {
        self.store.clone()
    }

    pub fn connect(self: &Arc<Database>) -> Arc<Connection> {
        self.connection(false)
    }

    /// A connection that reads on through an outage.
    pub fn connect_witness(self: &Arc<Database>) -> Arc<Connection> {
        self.connection(true)
    }

    fn connection(self: &Arc<Database>, is_witness: bool) -> Arc<Connection> {
        let mut state = self.state();
        state.replicas.push((None, None));
        let replica = state.replicas.len() - 1;
        Arc::new(Connection {
            database: self.clone(),
            replica,
            is_witness,
            dead: AtomicBool::new(false),
            died: Notify::new(),
        })
    }
}

/// One process's way to the database.
pub struct Connection {
    database: Arc<Database>,
    replica: usize,
    is_witness: bool,
    dead: AtomicBool,
    pub died: Notify,
}

impl Connection {
    /// Nothing gets through any more, and the lease runs out.
    pub fn cut(&self) {
        if !self.dead.swap(true, SeqCst) {
            self.database.state().replicas[self.replica] = (Some(Instant::now() + LEASE), None);
            self.died.notify_one();
        }
    }

    /// Others take a process whose lease has lapsed for dead, though it runs on.
    pub fn set_lapsed(&self, lapsed: bool) {
        if !self.dead.load(SeqCst) {
            self.database.state().replicas[self.replica].0 = lapsed.then(Instant::now);
        }
    }

    fn store(&self) -> Result<&dyn Store> {
        if self.dead.load(SeqCst) || (self.database.state().away && !self.is_witness) {
            Err(unavailable())
        } else {
            Ok(&*self.database.store)
        }
    }

    fn write(&self, commit: Commit<'_>) -> Result<()> {
        now(self.store()?.commit(commit).outcome())?;
        let (mut state, id) = (self.database.state(), commit.conversation);
        state.commits += 1;
        if self.database.shared {
            if commit.working {
                state.holders.insert(id.clone(), self.replica)
            } else {
                state.holders.remove(id)
            };
            if let Some(inbox) = state.inboxes.get_mut(id) {
                inbox.retain(|entry| Some(entry.id) != commit.inbox_entry);
            }
            state.hint(self.replica, &Hint::Changed(id.clone()));
        }
        Ok(())
    }
}

#[async_trait]
impl Store for Connection {
    async fn start(&self, hints: Hints) -> Result<()> {
        let store = self.store()?;
        self.database.state().replicas[self.replica].1 = Some(hints.clone());
        if self.database.shared { Ok(()) } else { now(store.start(hints)) }
    }

    fn commit(&self, commit: Commit<'_>) -> Committing {
        let fate = {
            let mut state = self.database.state();
            let fate = if state.full { Some(Fate::Refused) } else { state.fates.pop_front() };
            fate.or_else(|| state.fate.as_mut().map(|fate| fate()))
        };
        let (acknowledge, acknowledged) = oneshot::channel();
        match fate {
            None => return Committing::Done(self.write(commit)),
            Some(Fate::Refused) => return Committing::Done(Err(unavailable())),
            Some(Fate::AckLost) => {
                return Committing::Done(self.write(commit).and(Err(unavailable())));
            }
            Some(Fate::Panic) => std::panic::resume_unwind(Box::new("the store panics")),
            Some(Fate::Stored(latency)) => {
                let outcome = self.write(commit);
                tokio::spawn(async move {
                    tokio::time::sleep(latency).await;
                    acknowledge.send(outcome)
                });
            }
            Some(crash @ (Fate::CrashBefore | Fate::CrashAfter)) => {
                if crash == Fate::CrashAfter {
                    let _ = self.write(commit);
                }
                self.cut();
                self.database.state().unanswered.push(acknowledge);
            }
        }
        Committing::Queued(acknowledged)
    }

    async fn load(&self, id: &str, records: usize, ids_since: Time) -> Result<Option<Loaded>> {
        let loaded = now(self.store()?.load(id, records, ids_since))?;
        let mut state = self.database.state();
        state.reads += 1;
        Ok(loaded.map(|loaded| Loaded {
            held_elsewhere: state.live_holder(id).is_some_and(|holder| holder != self.replica),
            has_inbox: state.inboxes.get(id).is_some_and(|inbox| !inbox.is_empty()),
            ..loaded
        }))
    }

    async fn read(&self, id: &str, start: Start, limit: usize) -> Result<Vec<Record>> {
        self.database.state().reads += 1;
        now(self.store()?.read(id, start, limit))
    }

    async fn claim_due(&self, at: Time, again: Time, limit: usize) -> Result<Due> {
        let mut due = now(self.store()?.claim_due(at, again, limit))?;
        let mut state = self.database.state();
        let with_inbox =
            state.inboxes.iter().filter(|(_, inbox)| !inbox.is_empty()).map(|(id, _)| id);
        for id in state.holders.keys().chain(with_inbox).cloned().collect::<Vec<_>>() {
            if state.live_holder(&id).is_none()
                && state.claims.get(&id).is_none_or(|until| *until <= at)
            {
                state.claims.insert(id.clone(), again);
                due.conversations.push(id);
            }
        }
        Ok(due)
    }

    async fn set_wake(&self, id: &str, position: Position, wake_at: Option<Time>) -> Result<()> {
        now(self.store()?.set_wake(id, position, wake_at))
    }

    async fn list(
        &self,
        filter: &Filter,
        after: Option<&Cursor>,
        limit: usize,
    ) -> Result<Vec<Listed>> {
        now(self.store()?.list(filter, after, limit))
    }

    async fn claim_outbox(&self, at: Time, again: Time, limit: usize) -> Result<Vec<OutboxEntry>> {
        now(self.store()?.claim_outbox(at, again, limit))
    }

    async fn postpone_outbox(
        &self,
        id: OutboxId,
        until: Time,
        attempts: u32,
        progress: u32,
    ) -> Result<()> {
        now(self.store()?.postpone_outbox(id, until, attempts, progress))
    }

    async fn finish_outbox(&self, id: OutboxId) -> Result<()> {
        now(self.store()?.finish_outbox(id))
    }

    async fn outbox_len(&self) -> Result<u64> {
        now(self.store()?.outbox_len())
    }

    async fn put_version(&self, version: VersionId, project: &[u8]) -> Result<()> {
        now(self.store()?.put_version(version, project))
    }

    async fn version(&self, version: VersionId) -> Result<Option<Vec<u8>>> {
        now(self.store()?.version(version))
    }

    async fn add_counts(&self, counts: &[(String, u64)]) -> Result<()> {
        now(self.store()?.add_counts(counts))
    }

    async fn counts(&self) -> Result<Vec<(String, u64)>> {
        now(self.store()?.counts())
    }

    async fn erase(&self, id: &str) -> Result<bool> {
        let erased = now(self.store()?.erase(id))?;
        let mut state = self.database.state();
        state.holders.remove(id);
        state.inboxes.remove(id);
        Ok(erased)
    }

    async fn erase_older(&self, before: Time, limit: usize) -> Result<Vec<Text>> {
        now(self.store()?.erase_older(before, limit))
    }

    async fn backup(&self, to: &Path) -> Result<()> {
        now(self.store()?.backup(to))
    }

    async fn health(&self) -> Result<()> {
        if self.database.state().full { Err(unavailable()) } else { now(self.store()?.health()) }
    }

    /// The database outlives each process.
    async fn close(&self) -> Result<()> {
        self.cut();
        Ok(())
    }

    fn is_shared(&self) -> bool {
        self.database.shared
    }

    async fn push_inbox(&self, id: &str, input: &[u8]) -> Result<bool> {
        self.store()?;
        let mut state = self.database.state();
        if !state.holders.contains_key(id) {
            return Ok(false);
        }
        state.pushed += 1;
        let entry = InboxEntry { id: state.pushed, input: input.into() };
        state.inboxes.entry(id.into()).or_default().push(entry);
        state.hint(self.replica, &Hint::Inbox(id.into()));
        Ok(true)
    }

    async fn inbox(&self, id: &str) -> Result<Vec<InboxEntry>> {
        self.store()?;
        Ok(self.database.state().inboxes.get(id).cloned().unwrap_or_default())
    }
}
