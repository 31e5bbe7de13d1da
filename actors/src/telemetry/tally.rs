//! Counts the exits that are taken and the places where executions end.
//!
//! Every turn takes a few exits, so they are counted in memory, apart for each thread, and passed on now and then.

use std::{
    collections::BTreeMap,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

use foldhash::HashMap;
use metrics::counter;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use turnwise_engine::{Fact, Name};

use crate::{Error, store::Store};

const SHARDS: usize = 8;

/// How flows are used. A crash loses the last few seconds of it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Figures {
    /// How often each (flow, node, exit) was taken.
    pub exits: BTreeMap<(Name, Name, Name), u64>,
    /// How many executions ended with each (flow, node, status).
    pub endings: BTreeMap<(Name, Name, Name), u64>,
}

/// In a store, a counter's name is this as JSON.
#[derive(PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Counted {
    Exit(Name, Name, Name),
    Ending(Name, Name, Name),
}

#[derive(Default)]
#[repr(align(64))]
struct Shard(Mutex<HashMap<Counted, u64>>);

#[derive(Default)]
pub(crate) struct Tally {
    reports: bool,
    fresh: [Shard; SHARDS],
    /// In the metrics, and not yet in the store.
    unsaved: Shard,
}

impl Tally {
    pub fn new(reports: bool) -> Tally {
        Tally { reports, ..Tally::default() }
    }

    pub fn add(&self, facts: &[Fact]) {
        static THREADS: AtomicUsize = AtomicUsize::new(0);
        thread_local!(static SHARD: usize = THREADS.fetch_add(1, Relaxed) % SHARDS);

        let mut counts = self.fresh[SHARD.with(|shard| *shard)].0.lock();
        for fact in facts {
            let counted = match fact {
                Fact::Took { flow, node, exit, .. } => {
                    Counted::Exit(flow.clone(), node.clone(), exit.clone())
                }
                Fact::Ended(end) => {
                    Counted::Ending(end.flow.clone(), end.node.clone(), end.status.as_str().into())
                }
                _ => continue,
            };
            *counts.entry(counted).or_default() += 1;
        }
    }

    pub fn publish(&self) {
        let mut unsaved = self.unsaved.0.lock();
        for shard in &self.fresh {
            let fresh = std::mem::take(&mut *shard.0.lock());
            for (counted, count) in fresh {
                let (metric, label, flow, node, value) = match &counted {
                    Counted::Exit(flow, node, exit) => {
                        ("turnwise_exits_total", "exit", flow, node, exit)
                    }
                    Counted::Ending(flow, node, status) => {
                        ("turnwise_executions_total", "status", flow, node, status)
                    }
                };
                if self.reports {
                    counter!(metric, "flow" => flow.to_string(), "node" => node.to_string(), label => value.to_string())
                    .increment(count);
                }
                *unsaved.entry(counted).or_default() += count;
            }
        }
    }

    pub async fn save(&self, store: &dyn Store) -> Result<(), Error> {
        self.publish();
        let unsaved = std::mem::take(&mut *self.unsaved.0.lock());
        let named = |(counted, count): (&Counted, &u64)| {
            Some((serde_json::to_string(counted).ok()?, *count))
        };
        let counts: Vec<_> = unsaved.iter().filter_map(named).collect();
        if !counts.is_empty()
            && let Err(error) = store.add_counts(&counts).await
        {
            let mut kept = self.unsaved.0.lock();
            unsaved
                .into_iter()
                .for_each(|(counted, count)| *kept.entry(counted).or_default() += count);
            return Err(error.into());
        }
        Ok(())
    }

    pub async fn figures(&self, store: &dyn Store) -> Result<Figures, Error> {
        self.save(store).await?;
        let mut figures = Figures::default();
        for (name, count) in store.counts().await? {
            match serde_json::from_str(&name) {
                Ok(Counted::Exit(flow, node, exit)) => {
                    figures.exits.insert((flow, node, exit), count)
                }
                Ok(Counted::Ending(flow, node, status)) => {
                    figures.endings.insert((flow, node, status), count)
                }
                Err(_) => continue,
            };
        }
        Ok(figures)
    }
}
