//! Generated projects meet generated inputs, model replies and crashes.
//!
//! `TURNWISE_SEEDS` says how many seeds to run, and `TURNWISE_SEED` replays one.

mod checks;
mod projects;
mod world;

use world::World;

fn number(name: &str) -> Option<u64> {
    std::env::var(name).ok().map(|value| value.parse().expect("a number"))
}

#[test]
fn any_project_survives_any_conversation() {
    let seeds = number("TURNWISE_SEED")
        .map_or(0..number("TURNWISE_SEEDS").unwrap_or(250), |seed| seed..seed + 1);
    let (mut ran, mut model_calls) = (0, 0);
    for seed in seeds.clone() {
        let mut rng = fastrand::Rng::with_seed(seed);
        let Some(project) = projects::generate(&mut rng) else { continue };
        let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
            World::new(project, rng).run(60)
        }));
        model_calls += outcome.unwrap_or_else(|_| panic!("replay with TURNWISE_SEED={seed}"));
        ran += 1;
    }
    assert!(ran * 2 > seeds.count(), "only {ran} of the generated projects passed their checks");
    assert!(model_calls > 0);
}
