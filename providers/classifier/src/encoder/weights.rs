//! Reads tensors out of `model.safetensors`.

use safetensors::{Dtype, SafeTensors};

use crate::matrix::Matrix;

pub(super) struct Weights<'a>(SafeTensors<'a>);

impl<'a> Weights<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self, String> {
        SafeTensors::deserialize(bytes).map(Self).map_err(|error| error.to_string())
    }

    pub fn vector(&self, name: &str, length: usize) -> Result<Vec<f32>, String> {
        self.tensor(name, &[length])
    }

    pub fn matrix(&self, name: &str, rows: usize, columns: usize) -> Result<Matrix, String> {
        Ok(Matrix { rows, columns, values: self.tensor(name, &[rows, columns])? })
    }

    fn tensor(&self, name: &str, shape: &[usize]) -> Result<Vec<f32>, String> {
        let tensor = self.0.tensor(name).map_err(|error| error.to_string())?;
        if tensor.shape() != shape {
            let found = tensor.shape();
            return Err(format!(
                "`{name}` has the shape {found:?}, but config.json says {shape:?}"
            ));
        }
        match tensor.dtype() {
            Dtype::F32 => Ok(floats(tensor.data())),
            other => Err(format!("`{name}` holds {other} values, and only F32 is supported")),
        }
    }
}

pub(super) fn floats(bytes: &[u8]) -> Vec<f32> {
    bytes.as_chunks().0.iter().map(|bytes| f32::from_le_bytes(*bytes)).collect()
}
