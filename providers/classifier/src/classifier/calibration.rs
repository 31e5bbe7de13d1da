//! Finds the lead from which a guess is sure, from the examples alone.
//!
//! Each example is tried twice: left out, as a new message that fits, and with its whole class left
//! out, as a message that fits nothing but comes from the same business.

use super::{
    Class, Kinship,
    ridge::Fit,
    shard::{Scores, Shard},
};

/// More trials would not move the threshold.
const MAX_TRIALS: usize = 2000;

/// What became of one example.
pub(super) struct Trial {
    lead: f32,
    right: bool,
    /// The lead of the wrong guess that is made without its class.
    stranger_lead: f32,
}

/// Tries the examples of the project's own classes in one shard.
pub(super) fn trials(
    classes: &[Class],
    kinship: &Kinship,
    shards: &[Shard],
    shard: &Shard,
    fit: &Fit,
) -> Vec<Trial> {
    let total: usize = classes.iter().map(|class| class.examples.len()).sum();
    let own = shard.classes.clone().zip(&shard.rows).filter(|(class, _)| !classes[*class].built_in);
    let mut trials = Vec::new();
    for (class, rows) in own.step_by(total.div_ceil(MAX_TRIALS)) {
        let mut distinct = rows.clone();
        distinct.sort_unstable();
        distinct.dedup();
        let without_class = shard.ridge.predict_without(fit, &distinct);
        let examples = &rows[..classes[class].learned().len()];
        let elsewhere = match shards {
            [_] => {
                vec![Scores { classes: vec![0.0; classes.len()], background: 0.0 }; examples.len()]
            }
            _ => Scores::of(shards, &shard.ridge.points().select(examples)),
        };
        for (&row, elsewhere) in examples.iter().zip(elsewhere) {
            let guess = |outputs: &[f32]| {
                let mut scores = elsewhere.clone();
                scores.take(shard, outputs);
                let best = scores.best();
                (scores.lead(best, |other| kinship.twins(best, other)), best)
            };
            let (lead, best) = guess(shard.ridge.predict_without(fit, &[row]).row(0));
            let (other_lead, other) =
                guess(without_class.row(distinct.partition_point(|r| *r < row)));
            let right = best == class || kinship.twins(best, class);
            // Without a class for cancelling orders, "cancel it" does mean the built-in one.
            let stands_in = classes[other].built_in || kinship.twins(other, class);
            let stranger_lead = if stands_in { f32::NEG_INFINITY } else { other_lead };
            trials.push(Trial { lead, right, stranger_lead });
        }
    }
    trials
}

/// The smallest lead at which `precision` of the guesses are right.
pub(super) fn threshold(trials: &[Trial], classes: usize, precision: f32) -> f32 {
    // The fewer subjects a project covers, the more of its messages fit nothing: four for each one
    // that fits with up to nine classes, one with fifteen, one in twenty with forty.
    let strangers = (15.0 / classes as f32).powi(3).min(4.0);

    // A few examples cannot measure a rare mistake: one trial more or less would have the router
    // sure of too much, or of nothing. So they choose between two bounds. Mistakes thin out
    // exponentially with the lead, from a low level where subjects lie far apart and from a high
    // one where they crowd together.
    let bound = |level: f32| 0.13 * (level / (1.0 - precision)).max(1.0).ln();
    let (lowest, highest) = (bound(0.16 + 0.08 * strangers), bound(3.6));

    // Each trial also stands for messages with a similar lead, the more so the fewer there are.
    let blur = 0.45 / (trials.len().max(1) as f32).sqrt();
    let holds = |threshold: &f32| {
        let passes = |lead: f32| 1.0 / (1.0 + ((threshold - lead) / blur).exp());
        let right: f32 = trials.iter().filter(|t| t.right).map(|t| passes(t.lead)).sum();
        let all: f32 =
            trials.iter().map(|t| passes(t.lead) + strangers * passes(t.stranger_lead)).sum();
        right >= precision * all
    };
    let steps = (0..200).map(|step| lowest + 0.005 * step as f32);
    steps.take_while(|threshold| *threshold < highest).find(holds).unwrap_or(highest)
}
