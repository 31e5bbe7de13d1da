//! One project version's classifier, in the engine's terms.

use std::{collections::HashMap, path::Path, sync::Arc};

use turnwise_classifier::{Class, Classifier, Embedding};
use turnwise_engine::{
    Project,
    routing::{Guess, Intent, RouterRequest},
};

use super::{cache, embedder::Embedder};

/// How many of the intents that have examples a guess lists.
const SHORT_LIST: usize = 10;

pub(super) struct Trained {
    embedder: Arc<Embedder>,
    classifier: Classifier,
    intents: Vec<Intent>,
    classes: HashMap<Intent, usize>,
}

impl Trained {
    /// Blocks while it embeds and trains.
    pub fn new(project: &Project, embedder: Arc<Embedder>, cache: &Path, precision: f32) -> Self {
        let (intents, classes): (Vec<_>, Vec<_>) = (project.intents().into_iter())
            .map(|(intent, examples)| {
                let class = Class {
                    name: intent.name().replace(['_', '-'], " "),
                    examples: examples.iter().map(ToString::to_string).collect(),
                    built_in: matches!(intent, Intent::Repeat | Intent::Cancel | Intent::Human),
                };
                (intent, class)
            })
            .unzip();
        let embeddings = cache::embed(&embedder.encoder, Classifier::texts(&classes), cache);
        let classifier = Classifier::train(&classes, &embeddings, precision);
        Self { embedder, classifier, classes: intents.iter().cloned().zip(0..).collect(), intents }
    }

    pub async fn guess(self: Arc<Self>, request: &RouterRequest) -> Option<Guess> {
        let (this, candidates) = (self.clone(), request.candidates.clone());
        let rank = move |text: &str, embedding: &Embedding| this.rank(text, embedding, candidates);
        self.embedder.embed(request.text.clone(), rank).await
    }

    fn rank(&self, text: &str, embedding: &Embedding, candidates: Vec<Intent>) -> Guess {
        let known: Vec<_> =
            candidates.iter().filter_map(|c| self.classes.get(c).copied()).collect();
        // A flow and a tool with the same examples are two ways to one place.
        let interchangeable = |a: usize, b: usize| {
            matches!(
                (&self.intents[a], &self.intents[b]),
                (Intent::Target(_), Intent::Tool(_)) | (Intent::Tool(_), Intent::Target(_))
            )
        };
        let verdict = self.classifier.classify(text, embedding, &known, &interchangeable);
        let likeliest = (verdict.ranked.iter().take(SHORT_LIST))
            .map(|choice| (self.intents[choice.class].clone(), choice.probability));
        // Nothing is known against a candidate without examples, so a model must still see it.
        let unknown = candidates.into_iter().filter(|c| !self.classes.contains_key(c));
        Guess { ranked: likeliest.chain(unknown.map(|c| (c, 0.0))).collect(), sure: verdict.sure }
    }
}
