//! Processes, their database, and what goes wrong with them.

use std::{
    sync::{Arc, LazyLock},
    time::Duration,
};

use parking_lot::Mutex;
use tokio::{task::JoinSet, time::sleep};
use turnwise_actors::{
    Ports, Settings, Turnwise,
    store::{Head, Lane, Store},
};
use turnwise_engine::{Fact, Project, Time};

use super::{
    customers,
    ledger::{Ledger, NO_SILENCE},
    outside::Outside,
};
use crate::support::{
    SHOP, TokioClock,
    database::{Connection, Database, Fate},
    project,
};

/// Each version of the shop signs its flow's messages, and its timers are short.
static VERSIONS: LazyLock<[Arc<Project>; 3]> = LazyLock::new(|| {
    let yaml = SHOP.replace("60s", "3s").replace("30s", "2s") + "limits: {history: 12}";
    ["v1", "v2", "v3"].map(|version| project(&yaml.replace("v1", version)))
});

type Process = (Turnwise, Arc<Connection>);

pub struct World {
    pub database: Arc<Database>,
    /// Reads the store as it is, whatever the processes can reach.
    pub witness: Turnwise,
    witness_store: Arc<Connection>,
    pub ledger: Mutex<Ledger>,
    /// Counts up when an outage begins and when it ends.
    pub outages: Mutex<u32>,
    processes: Mutex<Vec<Option<Process>>>,
    version: Mutex<usize>,
    clock: Arc<TokioClock>,
    settings: Settings,
}

pub fn chance(percent: u8) -> bool {
    fastrand::u8(..100) < percent
}

pub async fn pause(most_ms: u64) {
    sleep(Duration::from_millis(fastrand::u64(..=most_ms))).await;
}

pub async fn run(seed: u64) -> Result<Ledger, String> {
    let (database, processes) = match seed % 10 {
        // SQLite waits for the disk, so long runs take it less often.
        0 if seed < 1_000 || seed.is_multiple_of(100) => (Database::on_sqlite(), 1),
        0..=5 => (Database::in_memory(false), 1),
        _ => (Database::in_memory(true), fastrand::usize(2..=3)),
    };
    let world = World::new(database, processes).await;
    let mut running = JoinSet::new();
    for process in 0..processes {
        running.spawn(world.clone().keep_running(process));
    }
    world.database.state().fate = Some(world.fates());
    let trouble = tokio::spawn(world.clone().make_trouble());

    let talk =
        futures::future::join_all(customers::NAMES.map(|name| customers::talk(&world, name)));
    let in_time = tokio::time::timeout(Duration::from_secs(3_600), talk).await.is_ok();
    trouble.abort();
    world.calm_down();
    // Nobody writes any more, so whatever is unfinished must finish by itself.
    let mut verdict = Err(format!(
        "Broken: {NO_SILENCE}. A customer never got an answer.\n{:?}",
        world.ledger.lock().clone().verdict().err()
    ));
    for _ in 0..if in_time { 12 } else { 0 } {
        sleep(Duration::from_secs(20)).await;
        let mut ledger = world.ledger.lock().clone();
        ledger.audit(&world.witness).await;
        verdict = ledger.verdict();
        if verdict.is_ok() {
            break;
        }
    }
    running.shutdown().await;
    world.processes.lock().clear();
    verdict
}

impl World {
    async fn new(database: Arc<Database>, processes: usize) -> Arc<World> {
        let clock = TokioClock::start();
        let nobody = Arc::new(crate::support::Outside::default());
        let witness_store = database.connect_witness();
        let ports = Ports {
            model: nobody.clone(),
            tool: nobody,
            router: None,
            store: witness_store.clone(),
            clock: clock.clone(),
        };
        let witness =
            Turnwise::start(VERSIONS[0].clone(), ports, Settings::default()).await.unwrap();
        witness.halt().await;

        let policy = |_: &_, _: &_, fact: &Fact| match fact {
            Fact::Data(_) => std::panic::resume_unwind(Box::new("a poisoned input")),
            Fact::Message(_) => Some(Lane::Customer),
            _ => None,
        };
        let settings = Settings {
            idle: Duration::from_secs(if chance(50) { 1 } else { 120 }),
            max_sessions: if chance(20) { 1 } else { 100 },
            outbox: Some(Arc::new(policy)),
            ..Settings::default()
        };
        let processes = Mutex::new(vec![None; processes]);
        let (ledger, outages, version) = Default::default();
        Arc::new(World {
            database,
            witness,
            witness_store,
            ledger,
            outages,
            processes,
            version,
            clock,
            settings,
        })
    }

    pub fn note(&self, what: &'static str) {
        *self.ledger.lock().happened.entry(what).or_default() += 1;
    }

    /// The process that a load balancer picks. It may be down.
    pub fn any_process(&self) -> Option<Process> {
        let processes = self.processes.lock();
        processes[fastrand::usize(..processes.len())].clone()
    }

    fn fates(self: &Arc<World>) -> Box<dyn FnMut() -> Fate + Send> {
        let (world, percent, most_ms) =
            (self.clone(), [0, 3, 10, 25][fastrand::usize(..4)], fastrand::u64(..200));
        Box::new(move || {
            if !chance(percent) {
                return Fate::Stored(Duration::from_millis(fastrand::u64(..=most_ms)));
            }
            let (fate, what) = [
                (Fate::Refused, "a commit fails"),
                (Fate::AckLost, "a commit's acknowledgement is lost"),
                (Fate::CrashBefore, "a crash before a commit"),
                (Fate::CrashAfter, "a crash after a commit"),
                (Fate::Panic, "a session actor dies"),
            ][fastrand::usize(..5)];
            world.note(what);
            fate
        })
    }

    /// Starts a process, and again each time it dies.
    async fn keep_running(self: Arc<World>, process: usize) {
        loop {
            let (connection, outside) = (self.database.connect(), Arc::new(Outside(self.clone())));
            let (store, clock) = (connection.clone(), self.clock.clone());
            let ports = Ports { model: outside.clone(), tool: outside, router: None, store, clock };
            let project = VERSIONS[*self.version.lock()].clone();
            if let Ok(turnwise) = Turnwise::start(project, ports, self.settings.clone()).await {
                self.processes.lock()[process] = Some((turnwise.clone(), connection.clone()));
                tokio::select! {
                    biased;
                    () = connection.died.notified() => {}
                    () = self.deliver(&turnwise) => {}
                }
                turnwise.halt().await;
                self.processes.lock()[process] = None;
            }
            connection.cut();
            pause(2_000).await;
        }
    }

    /// A channel that is slow, and turns some messages away.
    async fn deliver(&self, turnwise: &Turnwise) {
        let outbox = turnwise.outbox();
        while let Ok(deliveries) = outbox.claim(4, Duration::from_secs(3)).await {
            for delivery in deliveries {
                pause(50).await;
                if chance(10) {
                    let _ = outbox.retry(&delivery, Duration::from_millis(300)).await;
                    continue;
                }
                let Fact::Message(message) = &delivery.fact else {
                    unreachable!("the policy picks messages")
                };
                self.ledger.lock().of(&delivery.conversation).delivered.push(message.clone());
                pause(50).await;
                let _ = outbox.finish(&delivery).await;
            }
        }
    }

    async fn make_trouble(self: Arc<World>) {
        loop {
            pause(8_000).await;
            let Some((turnwise, connection)) = self.any_process() else { continue };
            match fastrand::u8(..6) {
                0 => {
                    self.note("a crash between commits");
                    connection.cut();
                }
                1 => {
                    self.note("an outage");
                    self.set_away(true);
                    pause(6_000).await;
                    self.set_away(false);
                }
                2 | 3 => {
                    let version = fastrand::usize(..VERSIONS.len());
                    if turnwise.reload(VERSIONS[version].clone()).await.is_ok() {
                        self.note("a reload");
                        *self.version.lock() = version;
                    }
                }
                4 => self.database.state().loses_hints = chance(50),
                _ if connection.is_shared() => {
                    self.note("a replica outlives its lease");
                    connection.set_lapsed(true);
                    pause(4_000).await;
                    connection.set_lapsed(false);
                }
                _ => {}
            }
        }
    }

    fn set_away(&self, away: bool) {
        self.database.state().away = away;
        *self.outages.lock() += 1;
    }

    fn calm_down(&self) {
        self.set_away(false);
        self.database.state().fate = None;
        self.processes
            .lock()
            .iter()
            .flatten()
            .for_each(|(_, connection)| connection.set_lapsed(false));
    }

    /// The stored head of a conversation.
    pub async fn head(&self, conversation: &str) -> Option<Head> {
        self.witness_store
            .load(conversation, 0, Time(i64::MAX))
            .await
            .unwrap()
            .map(|loaded| loaded.head)
    }
}
