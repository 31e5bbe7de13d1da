//! One regression over a run of classes. Training takes cubic time, so a very large project is
//! split into several. Most have one.

use std::{collections::BTreeMap, ops::Range};

use super::{
    Class, Embeddings,
    ridge::{Fit, Ridge, Scale},
};
use crate::matrix::Matrix;

/// The examples of one shard, at most.
pub(super) const CAPACITY: usize = 3000;
/// A background message this close to an example may well mean the same, and is dropped.
const TOO_CLOSE: f32 = 0.55;

pub(super) struct Shard {
    pub classes: Range<usize>,
    pub ridge: Ridge,
    /// For each class, the rows of its examples in their order, then that of its name.
    pub rows: Vec<Vec<usize>>,
}

impl Shard {
    /// Runs of classes of about equal size.
    pub fn split(classes: &[Class]) -> Vec<Range<usize>> {
        let total: usize = classes.iter().map(|class| class.texts().count()).sum();
        let size = total.div_ceil(total.div_ceil(CAPACITY).max(1));
        let (mut runs, mut start, mut filled) = (Vec::new(), 0, 0);
        for (index, class) in classes.iter().enumerate() {
            filled += class.texts().count();
            if filled >= size || index + 1 == classes.len() {
                runs.push(start..index + 1);
                (start, filled) = (index + 1, 0);
            }
        }
        runs
    }

    /// The regression has one output for each class, and a last one for the background.
    pub fn train(
        all: &[Class],
        classes: Range<usize>,
        embeddings: &Embeddings,
        background: &Matrix,
        scale: Scale,
    ) -> (Self, Fit) {
        // A text that stands under several classes is one point, which counts fully for each.
        let mut places = BTreeMap::new();
        let mut points = Vec::new();
        let mut place = |text| {
            *places.entry(super::normalise(text)).or_insert_with(|| {
                points.push(embeddings[text].0.as_slice());
                points.len() - 1
            })
        };
        let rows: Vec<Vec<_>> = all[classes.clone()]
            .iter()
            .map(|class| class.texts().map(&mut place).collect())
            .collect();

        let known = points.len();
        let distances = scale.distances(background, &Matrix::from_rows(&points));
        let far =
            (0..background.rows).filter(|&row| distances.row(row).iter().all(|d| *d > TOO_CLOSE));
        points.extend(far.map(|row| background.row(row)));

        let mut targets = Matrix::zeros(points.len(), classes.len() + 1);
        for (class, rows) in rows.iter().enumerate() {
            rows.iter().for_each(|&row| targets.row_mut(row)[class] = 1.0);
        }
        (known..points.len()).for_each(|row| targets.row_mut(row)[classes.len()] = 1.0);
        let (ridge, fit) = Ridge::train(scale, Matrix::from_rows(points), targets);
        (Self { classes, ridge, rows }, fit)
    }
}

/// How well a message fits each class: about 1 for a perfect fit, and about 0 for none.
#[derive(Clone)]
pub(super) struct Scores {
    pub classes: Vec<f32>,
    /// How much it looks like a message that fits nothing.
    pub background: f32,
}

impl Scores {
    pub fn of(shards: &[Shard], queries: &Matrix) -> Vec<Self> {
        let count = shards.last().map_or(0, |shard| shard.classes.end);
        let mut all = vec![Self { classes: vec![0.0; count], background: 0.0 }; queries.rows];
        for shard in shards {
            let outputs = shard.ridge.predict(queries);
            all.iter_mut()
                .enumerate()
                .for_each(|(row, scores)| scores.take(shard, outputs.row(row)));
        }
        all
    }

    /// Takes over one shard's outputs.
    pub fn take(&mut self, shard: &Shard, outputs: &[f32]) {
        let (classes, background) = outputs.split_at(shard.classes.len());
        self.classes[shard.classes.clone()].copy_from_slice(classes);
        self.background = self.background.max(background[0]);
    }

    pub fn best(&self) -> usize {
        let order = |a: &usize, b: &usize| self.classes[*a].total_cmp(&self.classes[*b]);
        (0..self.classes.len()).max_by(order).unwrap_or(0)
    }

    /// How far `class` is ahead of the background and of every other class that is not `excused`.
    pub fn lead(&self, class: usize, excused: impl Fn(usize) -> bool) -> f32 {
        let rivals = (0..self.classes.len()).filter(|&other| other != class && !excused(other));
        self.classes[class]
            - rivals.map(|other| self.classes[other]).fold(self.background, f32::max)
    }
}
