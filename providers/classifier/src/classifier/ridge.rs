//! Kernel ridge regression. It is exact, has nothing to tune by iteration, and can say without
//! training again what it would have answered had some examples been missing.

use rten_gemm::GemmInputB;

use crate::matrix::Matrix;

/// How fast an example's influence fades with distance.
const FALLOFF: f32 = 1.45;
/// How much an example may be missed, for the sake of a smoother fit.
const SLACK: f32 = 0.15;

/// Distances in units of the distance between unrelated texts, which differs from model to model.
#[derive(Clone, Copy)]
pub(super) struct Scale(f32);

impl Scale {
    pub fn of(unrelated: &Matrix) -> Self {
        let similarities = Matrix::product(unrelated.view(), unrelated.transposed());
        let total: f32 = similarities.values.iter().map(|similarity| 1.0 - similarity).sum();
        Self((total / (unrelated.rows * (unrelated.rows - 1)) as f32).max(1e-3))
    }

    /// One row for each of `from`, one column for each of `to`.
    pub fn distances(self, from: &Matrix, to: &Matrix) -> Matrix {
        let mut matrix = Matrix::product(from.view(), to.transposed());
        matrix.values.iter_mut().for_each(|value| *value = (1.0 - *value) / self.0);
        matrix
    }

    fn kernel(self, from: &Matrix, to: &Matrix) -> Matrix {
        let mut matrix = self.distances(from, to);
        matrix.values.iter_mut().for_each(|value| *value = (-FALLOFF * *value).exp());
        matrix
    }
}

pub(super) struct Ridge {
    scale: Scale,
    points: Matrix,
    weights: Matrix,
}

/// What it takes to leave points out. It is large, and kept only while calibrating.
pub(super) struct Fit {
    inverse: Matrix,
    targets: Matrix,
}

impl Ridge {
    /// Learns to give each row of `points` the same row of `targets`.
    pub fn train(scale: Scale, points: Matrix, targets: Matrix) -> (Self, Fit) {
        let mut kernel = scale.kernel(&points, &points);
        (0..kernel.rows).for_each(|row| kernel.row_mut(row)[row] += SLACK);
        let inverse = invert(&kernel);
        let weights = Matrix::product(inverse.view(), targets.view());
        (Self { scale, points, weights }, Fit { inverse, targets })
    }

    pub fn points(&self) -> &Matrix {
        &self.points
    }

    pub fn predict(&self, queries: &Matrix) -> Matrix {
        Matrix::product(self.scale.kernel(queries, &self.points).view(), self.weights.view())
    }

    /// The predictions for these points by a regression that saw none of them.
    pub fn predict_without(&self, fit: &Fit, rows: &[usize]) -> Matrix {
        let block = Matrix::from_rows(rows.iter().map(|&row| {
            rows.iter().map(|&column| fit.inverse.row(row)[column]).collect::<Vec<_>>()
        }));
        let (mut predictions, weights) = (fit.targets.select(rows), self.weights.select(rows));
        predictions.add_product(-1.0, invert(&block).view(), GemmInputB::Unpacked(weights.view()));
        predictions
    }
}

fn invert(matrix: &Matrix) -> Matrix {
    let factor = Matrix::inverse_factor(matrix.view());
    Matrix::product(factor.transposed(), factor.view())
}
