//! Dense matrices, multiplied by rten's SIMD kernels.

use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions};
use rten_tensor::{Matrix as View, prelude::*};

thread_local! {
    pub(crate) static GEMM: GemmExecutor = GemmExecutor::new();
}

/// Stored row by row.
pub(crate) struct Matrix {
    pub rows: usize,
    pub columns: usize,
    pub values: Vec<f32>,
}

impl Matrix {
    pub fn zeros(rows: usize, columns: usize) -> Self {
        Self { rows, columns, values: vec![0.0; rows * columns] }
    }

    pub fn from_rows<R: AsRef<[f32]>>(rows: impl IntoIterator<Item = R>) -> Self {
        let mut matrix = Self::zeros(0, 0);
        for row in rows {
            matrix.values.extend_from_slice(row.as_ref());
            matrix.columns = row.as_ref().len();
            matrix.rows += 1;
        }
        matrix
    }

    pub fn row(&self, row: usize) -> &[f32] {
        &self.values[row * self.columns..][..self.columns]
    }

    pub fn row_mut(&mut self, row: usize) -> &mut [f32] {
        &mut self.values[row * self.columns..][..self.columns]
    }

    pub fn select(&self, rows: &[usize]) -> Self {
        Self::from_rows(rows.iter().map(|&row| self.row(row)))
    }

    pub fn view(&self) -> View<'_> {
        View::from_data([self.rows, self.columns], self.values.as_slice())
    }

    pub fn transposed(&self) -> View<'_> {
        self.view().transposed()
    }

    /// Writes `block` with its first element at `row` and `column`.
    pub fn paste(&mut self, row: usize, column: usize, block: &Self) {
        for offset in 0..block.rows {
            self.row_mut(row + offset)[column..][..block.columns]
                .copy_from_slice(block.row(offset));
        }
    }

    pub fn product(left: View, right: View) -> Self {
        let mut product = Self::zeros(left.size(0), right.size(1));
        product.add_product(1.0, left, GemmInputB::Unpacked(right));
        product
    }

    /// Adds `scale · left · right`.
    pub fn add_product(&mut self, scale: f32, left: View, right: GemmInputB<f32>) {
        let options = GemmOptions { alpha: scale, beta: 1.0, ..GemmOptions::default() };
        GEMM.with(|gemm| gemm.gemm(&mut self.values, GemmInputA::Unpacked(left), right, options))
            .expect("the shapes agree");
    }

    /// For a symmetric positive definite matrix, the inverse `W` of its Cholesky factor: `WᵀW` is
    /// the matrix's inverse. It works on halves, so that nearly all the time goes into products.
    pub fn inverse_factor(matrix: View) -> Self {
        let size = matrix.size(0);
        let mut factor = Self::zeros(size, size);
        if size == 1 {
            factor.values[0] = matrix[[0, 0]].sqrt().recip();
            return factor;
        }
        let half = size / 2;
        let upper = Self::inverse_factor(matrix.slice((..half, ..half)));
        let coupling = Self::product(matrix.slice((half.., ..half)), upper.transposed());
        let values = matrix.slice((half.., half..)).to_vec();
        let mut rest = Self { rows: size - half, columns: size - half, values };
        rest.add_product(-1.0, coupling.view(), GemmInputB::Unpacked(coupling.transposed()));
        let lower = Self::inverse_factor(rest.view());
        let mut corner = Self::zeros(size - half, half);
        let carried = Self::product(coupling.view(), upper.view());
        corner.add_product(-1.0, lower.view(), GemmInputB::Unpacked(carried.view()));
        factor.paste(0, 0, &upper);
        factor.paste(half, 0, &corner);
        factor.paste(half, half, &lower);
        factor
    }
}
