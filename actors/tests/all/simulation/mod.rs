//! The real actors and a real store, on a paused clock, in a world that a seed decides.
//!
//! Processes crash before and after commits, the store fails, inputs come twice and late, and models and tools are
//! slow, fail and panic. A [`ledger::Ledger`] notes what the outside saw, and checks the promises against it.
//!
//! `TURNWISE_SEEDS=100000` runs more seeds, and `TURNWISE_SEEDS=1234..1235` replays one.

mod customers;
mod ledger;
mod outside;
mod world;

use std::{collections::BTreeMap, ops::Range};

use parking_lot::Mutex;

fn seeds() -> Range<u64> {
    let seeds = std::env::var("TURNWISE_SEEDS").unwrap_or_else(|_| "300".into());
    let (first, end) = seeds.split_once("..").unwrap_or(("0", &seeds));
    let number =
        |text: &str| text.parse().expect("TURNWISE_SEEDS is a count, or a range such as 7..8");
    number(first)..number(end)
}

fn simulate(seed: u64) -> Result<ledger::Ledger, String> {
    // One thread and one generator serve the world and the runtime's own jitter alike, so a seed replays.
    fastrand::seed(seed);
    let tokio = tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .start_paused(true)
        .build()
        .unwrap();
    tokio.block_on(world::run(seed))
}

#[test]
fn the_promises_hold_whatever_fails() {
    let (queue, seen) = (Mutex::new(seeds()), Mutex::new(BTreeMap::<&str, u64>::new()));
    let work = || {
        for seed in std::iter::from_fn(|| queue.lock().next()) {
            match simulate(seed) {
                Ok(ledger) => ledger
                    .happened
                    .into_iter()
                    .for_each(|(what, times)| *seen.lock().entry(what).or_default() += times),
                Err(broken) => {
                    *queue.lock() = 0..0;
                    panic!("{broken}\nReplay it with TURNWISE_SEEDS={seed}..{}", seed + 1);
                }
            }
        }
    };
    std::thread::scope(|threads| {
        for _ in 0..std::thread::available_parallelism().map_or(1, usize::from) {
            threads.spawn(work);
        }
    });
    let seen = seen.into_inner();
    println!("{seen:#?}");
    if seeds().count() >= 300 {
        for what in ledger::MUST_HAPPEN {
            assert!(seen.contains_key(what), "no seed led to: {what}");
        }
    }
}

#[test]
fn a_seed_replays() {
    for seed in 0..12 {
        assert_eq!(simulate(seed), simulate(seed), "seed {seed}");
    }
}

/// In each, a session actor dies in the commit that takes up a turn, and nobody writes again.
#[test]
fn a_turn_ends_though_its_session_dies_while_taking_it_up() {
    for seed in [3536, 3553] {
        simulate(seed).unwrap();
    }
}

/// Two replicas plan the same step in the same millisecond, and the one that lost does not hear that it did.
#[test]
fn a_step_that_another_replica_stored_is_not_acted_on_again() {
    simulate(74_787).unwrap();
}
