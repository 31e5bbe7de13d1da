//! BERT's forward pass. The tokens of a batch are the rows of one matrix, so nothing is padded.

use rten_gemm::{GemmInputB, PackedBMatrix};
use rten_simd::{SimdOp, SimdUnaryOp};
use rten_vecmath::{Gelu, Normalize, NormalizeOptions, Softmax, Sum, SumSquareSub};
use serde::Deserialize;

use super::weights::Weights;
use crate::matrix::{GEMM, Matrix};

#[derive(Deserialize)]
pub(super) struct Config {
    hidden_act: String,
    hidden_size: usize,
    intermediate_size: usize,
    layer_norm_eps: f32,
    pub max_position_embeddings: usize,
    num_attention_heads: std::num::NonZeroUsize,
    num_hidden_layers: usize,
    type_vocab_size: usize,
    vocab_size: usize,
}

impl Config {
    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct Family {
            model_type: String,
        }
        let Family { model_type } = serde_json::from_slice(bytes).map_err(|e| e.to_string())?;
        if model_type != "bert" {
            return Err(format!("`model_type` is `{model_type}`, and only `bert` is supported"));
        }
        let config: Self = serde_json::from_slice(bytes).map_err(|e| e.to_string())?;
        match config.hidden_act.as_str() {
            "gelu" => Ok(config),
            other => Err(format!("`hidden_act` is `{other}`, and only `gelu` is supported")),
        }
    }
}

pub(super) struct Bert {
    words: Matrix,
    positions: Matrix,
    segments: Matrix,
    norm: Norm,
    layers: Vec<Layer>,
}

impl Bert {
    pub fn new(config: &Config, weights: &Weights) -> Result<Self, String> {
        let table = |name, rows| {
            weights.matrix(
                &format!("embeddings.{name}_embeddings.weight"),
                rows,
                config.hidden_size,
            )
        };
        Ok(Self {
            words: table("word", config.vocab_size)?,
            positions: table("position", config.max_position_embeddings)?,
            segments: table("token_type", config.type_vocab_size)?,
            norm: Norm::new(config, weights, "embeddings.LayerNorm")?,
            layers: (0..config.num_hidden_layers)
                .map(|index| Layer::new(config, weights, &format!("encoder.layer.{index}")))
                .collect::<Result<_, _>>()?,
        })
    }

    /// Every token's state three quarters of the way through the layers, and after the last.
    pub fn run(&self, sentences: &[Vec<u32>]) -> (Matrix, Matrix) {
        let lengths: Vec<_> = sentences.iter().map(Vec::len).collect();
        let mut states = Matrix::zeros(lengths.iter().sum(), self.words.columns);
        let tokens = sentences.iter().flat_map(|tokens| tokens.iter().enumerate());
        for (row, (position, &token)) in tokens.enumerate() {
            // A tokenizer may know added tokens that the weights lack.
            let word = self.words.row((token as usize).min(self.words.rows - 1));
            for part in [word, self.positions.row(position), self.segments.row(0)] {
                states.row_mut(row).iter_mut().zip(part).for_each(|(sum, value)| *sum += value);
            }
        }
        self.norm.apply(&mut states);
        let (early, late) = self.layers.split_at(self.layers.len() * 3 / 4);
        early.iter().for_each(|layer| layer.apply(&mut states, &lengths));
        let inner = Matrix { values: states.values.clone(), ..states };
        late.iter().for_each(|layer| layer.apply(&mut states, &lengths));
        (inner, states)
    }
}

struct Layer {
    heads: usize,
    query: Linear,
    key: Linear,
    value: Linear,
    merge: Linear,
    attention_norm: Norm,
    expand: Linear,
    contract: Linear,
    output_norm: Norm,
}

impl Layer {
    fn new(config: &Config, weights: &Weights, prefix: &str) -> Result<Self, String> {
        let (width, wide) = (config.hidden_size, config.intermediate_size);
        let linear = |name, from, to| Linear::new(weights, &format!("{prefix}.{name}"), from, to);
        let norm = |name| Norm::new(config, weights, &format!("{prefix}.{name}.LayerNorm"));
        Ok(Self {
            heads: config.num_attention_heads.get(),
            query: linear("attention.self.query", width, width)?,
            key: linear("attention.self.key", width, width)?,
            value: linear("attention.self.value", width, width)?,
            merge: linear("attention.output.dense", width, width)?,
            attention_norm: norm("attention.output")?,
            expand: linear("intermediate.dense", width, wide)?,
            contract: linear("output.dense", wide, width)?,
            output_norm: norm("output")?,
        })
    }

    fn apply(&self, states: &mut Matrix, lengths: &[usize]) {
        self.merge.add_to(&self.attend(states, lengths), states);
        self.attention_norm.apply(states);
        let mut expanded = self.expand.apply(states);
        Gelu {}.map_mut(&mut expanded.values);
        self.contract.add_to(&expanded, states);
        self.output_norm.apply(states);
    }

    /// Each token attends to the tokens of its own sentence.
    fn attend(&self, states: &Matrix, lengths: &[usize]) -> Matrix {
        let [queries, keys, values] =
            [&self.query, &self.key, &self.value].map(|l| l.apply(states));
        let width = states.columns / self.heads;
        let scale = (width as f32).sqrt().recip();
        let mut context = Matrix::zeros(states.rows, states.columns);
        let mut shares = Vec::new();
        let mut sentence = 0..0;
        for length in lengths {
            sentence = sentence.end..sentence.end + length;
            for (token, head) in sentence.clone().flat_map(|t| (0..self.heads).map(move |h| (t, h)))
            {
                let part = head * width..(head + 1) * width;
                let query = &queries.row(token)[part.clone()];
                shares.clear();
                shares.extend(
                    sentence.clone().map(|t| scale * dot(query, &keys.row(t)[part.clone()])),
                );
                Softmax::new_mut(&mut shares).dispatch();
                let mixed = &mut context.row_mut(token)[part.clone()];
                for (other, share) in sentence.clone().zip(&shares) {
                    let value = &values.row(other)[part.clone()];
                    mixed.iter_mut().zip(value).for_each(|(sum, value)| *sum += share * value);
                }
            }
        }
        context
    }
}

/// Sums in lanes, which the compiler can vectorise. Heads are too small to be worth a matrix product.
fn dot(left: &[f32], right: &[f32]) -> f32 {
    let ((left, left_rest), (right, right_rest)) = (left.as_chunks::<8>(), right.as_chunks::<8>());
    let mut lanes = [0.0; 8];
    for (left, right) in left.iter().zip(right) {
        lanes = std::array::from_fn(|lane| lanes[lane] + left[lane] * right[lane]);
    }
    lanes.into_iter().chain(left_rest.iter().zip(right_rest).map(|(l, r)| l * r)).sum()
}

struct Linear {
    weight: PackedBMatrix<f32>,
    bias: Vec<f32>,
}

impl Linear {
    fn new(weights: &Weights, name: &str, from: usize, to: usize) -> Result<Self, String> {
        let weight = weights.matrix(&format!("{name}.weight"), to, from)?;
        Ok(Self {
            weight: GEMM.with(|gemm| gemm.prepack_b(weight.transposed())),
            bias: weights.vector(&format!("{name}.bias"), to)?,
        })
    }

    fn apply(&self, input: &Matrix) -> Matrix {
        let mut output = Matrix::zeros(input.rows, self.bias.len());
        self.add_to(input, &mut output);
        output
    }

    fn add_to(&self, input: &Matrix, output: &mut Matrix) {
        for row in output.values.chunks_mut(self.bias.len()) {
            row.iter_mut().zip(&self.bias).for_each(|(sum, bias)| *sum += bias);
        }
        output.add_product(1.0, input.view(), GemmInputB::Packed(&self.weight));
    }
}

struct Norm {
    weight: Vec<f32>,
    bias: Vec<f32>,
    epsilon: f32,
}

impl Norm {
    fn new(config: &Config, weights: &Weights, name: &str) -> Result<Self, String> {
        let vector = |part| weights.vector(&format!("{name}.{part}"), config.hidden_size);
        Ok(Self {
            weight: vector("weight")?,
            bias: vector("bias")?,
            epsilon: config.layer_norm_eps,
        })
    }

    fn apply(&self, states: &mut Matrix) {
        let width = states.columns as f32;
        for row in states.values.chunks_mut(states.columns) {
            let mean = Sum::new(row).dispatch() / width;
            let variance = SumSquareSub::new(row, mean).dispatch() / width;
            let options = NormalizeOptions {
                pre_scale_bias: mean,
                scale: (variance + self.epsilon).sqrt().recip(),
                element_scale: Some(&self.weight),
                bias: 0.0,
                element_bias: Some(&self.bias),
            };
            Normalize::new_mut(row, options).dispatch();
        }
    }
}
