//! Learns classes from a few examples each, and knows when it is sure.

mod calibration;
mod kinship;
mod negation;
mod ridge;
mod shard;

use std::collections::{HashMap, HashSet};

use self::{
    kinship::Kinship,
    negation::Stance,
    ridge::Scale,
    shard::{Scores, Shard},
};
use crate::{Embedding, matrix::Matrix};

/// Model-written messages on everyday subjects. They teach what fitting no class looks like.
const BACKGROUND: &str = include_str!("background.txt");
/// A longer message tends to say several things, and the encoder may not have read its end.
const MAX_SURE_CHARS: usize = 400;

type Embeddings = HashMap<String, Embedding>;

/// Something that a message can mean.
pub struct Class {
    /// Its name in plain words, which counts as one more example.
    pub name: String,
    /// Messages that mean it.
    pub examples: Vec<String>,
    /// Whether it comes with every project, and so tells nothing about this one's messages.
    pub built_in: bool,
}

impl Class {
    fn learned(&self) -> &[String] {
        &self.examples[..self.examples.len().min(shard::CAPACITY)]
    }

    fn texts(&self) -> impl Iterator<Item = &str> {
        self.learned().iter().chain([&self.name]).map(String::as_str)
    }
}

/// A class on offer, by its index.
#[derive(Clone, Copy, Debug)]
pub struct Choice {
    /// The class.
    pub class: usize,
    /// The chance that the message means it. What is missing to 1 belongs to other meanings.
    pub probability: f32,
}

/// What the classifier makes of a message.
#[derive(Debug)]
pub struct Verdict {
    /// The candidates, best first.
    pub ranked: Vec<Choice>,
    /// Whether the first is right with the precision that was asked for.
    pub sure: bool,
}

/// A trained and calibrated classifier.
pub struct Classifier {
    shards: Vec<Shard>,
    scale: Scale,
    kinship: Kinship,
    stances: Vec<Vec<Stance>>,
    threshold: f32,
}

impl Classifier {
    /// The texts whose embeddings [`Classifier::train`] needs.
    pub fn texts(classes: &[Class]) -> HashSet<&str> {
        classes.iter().flat_map(Class::texts).chain(BACKGROUND.lines()).collect()
    }

    /// Trains on the classes, so that `precision` of the sure verdicts are right.
    ///
    /// # Panics
    /// If `embeddings` lacks one of [`Classifier::texts`].
    pub fn train(
        classes: &[Class],
        embeddings: &HashMap<String, Embedding>,
        precision: f32,
    ) -> Self {
        let background = Matrix::from_rows(BACKGROUND.lines().map(|text| &embeddings[text].0));
        let scale = Scale::of(&background);
        let kinship = Kinship::of(classes);
        let (shards, fits): (Vec<_>, Vec<_>) = Shard::split(classes)
            .into_iter()
            .map(|run| Shard::train(classes, run, embeddings, &background, scale))
            .unzip();
        let trials: Vec<_> = (shards.iter().zip(fits))
            .flat_map(|(shard, fit)| calibration::trials(classes, &kinship, &shards, shard, &fit))
            .collect();
        let subjects = (0..classes.len())
            .filter(|&class| !classes[class].built_in)
            .filter(|&class| !(0..class).any(|earlier| kinship.twins(class, earlier)));
        let threshold = calibration::threshold(&trials, subjects.count(), precision);
        let stances = |class: &Class| class.learned().iter().map(|text| Stance::of(text)).collect();
        Self { shards, scale, kinship, stances: classes.iter().map(stances).collect(), threshold }
    }

    /// Ranks the `candidates` for a message. A class that is not among them still competes, unless
    /// it has much the same examples as the winner. Candidates that have are rivals, unless
    /// `interchangeable` says that either will do.
    pub fn classify(
        &self,
        text: &str,
        embedding: &Embedding,
        candidates: &[usize],
        interchangeable: &dyn Fn(usize, usize) -> bool,
    ) -> Verdict {
        let query = Matrix::from_rows([&embedding.0]);
        let mut scores = Scores::of(&self.shards, &query).remove(0);
        let owners = self.kinship.owners(text);
        if !owners.is_empty() {
            // The author has said what this very message means.
            scores.classes.iter_mut().for_each(|score| *score = score.min(0.5));
            owners.iter().for_each(|&owner| scores.classes[owner] = 1.0);
        }
        let mut order = candidates.to_vec();
        order.sort_by(|&a, &b| scores.classes[b].total_cmp(&scores.classes[a]));
        let Some(&best) = order.first() else { return Verdict { ranked: Vec::new(), sure: false } };

        let rival = |other| candidates.contains(&other) && !interchangeable(best, other);
        let excused = |other| self.kinship.twins(best, other) && !rival(other);
        let sure = if owners.is_empty() {
            scores.lead(best, excused) >= self.threshold
                && text.chars().count() <= MAX_SURE_CHARS
                && !self.may_oppose(best, text, &query)
        } else {
            owners.contains(&best) && !owners.iter().any(|&other| other != best && rival(other))
        };

        // Squares keep the faint scores of many unrelated classes from adding up.
        let weight = |score: f32| score.max(0.0).powi(2);
        let counted = (0..scores.classes.len()).filter(|&class| !excused(class));
        let total: f32 = counted.map(|class| weight(scores.classes[class])).sum();
        let total = (total + weight(scores.background)).max(f32::EPSILON);
        let choice = |class| Choice { class, probability: weight(scores.classes[class]) / total };
        Verdict { ranked: order.into_iter().map(choice).collect(), sure }
    }

    fn may_oppose(&self, class: usize, text: &str, query: &Matrix) -> bool {
        let shard = &self.shards[self.shards.partition_point(|shard| shard.classes.end <= class)];
        let examples = &self.stances[class];
        let points = shard.ridge.points().select(&shard.rows[class - shard.classes.start]);
        let distances = self.scale.distances(query, &points).values;
        let nearest = (0..examples.len()).min_by(|&a, &b| distances[a].total_cmp(&distances[b]));
        nearest.is_none_or(|nearest| Stance::of(text).may_oppose(examples, &examples[nearest]))
    }
}

/// Letter case, spacing and the punctuation at the end make no other message.
fn normalise(text: &str) -> String {
    let text = text.trim_end().trim_end_matches(['.', '!', '?']).to_lowercase().replace('’', "'");
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
