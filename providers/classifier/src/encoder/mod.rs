//! From text to embedding.

mod bert;
mod weights;

use std::{fmt::Display, path::Path};

use tokenizers::{EncodeOptions, Override, Tokenizer, TruncationParams};

use self::bert::{Bert, Config};
use self::weights::Weights;
use crate::matrix::Matrix;

/// A text is read up to here, which is also as far as the small sentence models were trained.
const MAX_TOKENS: usize = 128;
/// Spares the tokenizer the part of a huge message that would be cut anyway.
const MAX_BYTES: usize = 2048;
/// A model's last layer is trained to keep the topic, and loses some of the wording that tells
/// close intents apart. An inner layer still has it, and gets this share of every similarity.
const INNER_SHARE: f32 = 0.45;

/// A text's meaning, as a vector of length one.
#[derive(Clone, Debug, PartialEq)]
pub struct Embedding(pub(crate) Vec<f32>);

impl Embedding {
    /// The embedding as a cache keeps it.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.0.iter().flat_map(|value| value.to_le_bytes()).collect()
    }

    /// Reads what [`Embedding::to_bytes`] wrote.
    pub fn from_bytes(bytes: &[u8]) -> Self {
        Self(weights::floats(bytes))
    }
}

/// Why a folder holds no usable model.
#[derive(Debug, thiserror::Error)]
#[error("{file}: {reason}")]
pub struct LoadError {
    file: &'static str,
    reason: String,
}

/// A sentence-transformers model of the BERT family.
pub struct Encoder {
    tokenizer: Tokenizer,
    options: EncodeOptions,
    bert: Bert,
}

impl Encoder {
    /// What a model's folder must hold.
    pub const FILES: [&str; 3] = ["config.json", "tokenizer.json", "model.safetensors"];

    /// Loads the model in `folder`.
    pub fn load(folder: &Path) -> Result<Self, LoadError> {
        let [config, tokenizer, weights] = Self::FILES;
        let config = read(folder, config, Config::parse)?;
        let tokenizer = read(folder, tokenizer, |bytes| tokenizers::from_bytes(bytes))?;
        let bert = read(folder, weights, |bytes| Bert::new(&config, &Weights::parse(bytes)?))?;
        let mut truncation = TruncationParams::default();
        truncation.max_length = MAX_TOKENS.min(config.max_position_embeddings);
        let mut options = EncodeOptions::default();
        options.truncation = truncation.into();
        options.padding = Override::Off;
        // "[SEP]" in a customer's message is text like any other.
        options.encode_special_tokens = true;
        Ok(Self { tokenizer, options, bert })
    }

    /// Embeds the texts in one pass. Memory grows with their number, so a few dozen is a good batch.
    pub fn embed(&self, texts: &[&str]) -> Vec<Embedding> {
        let sentences: Vec<_> = texts.iter().map(|text| self.tokens(text)).collect();
        let (inner, last) = self.bert.run(&sentences);
        let mut start = 0;
        let pooled = sentences.iter().map(|tokens| {
            let rows = start..start + tokens.len();
            start = rows.end;
            let last = pool(&last, rows.clone(), 1.0 - INNER_SHARE);
            Embedding([last, pool(&inner, rows, INNER_SHARE)].concat())
        });
        pooled.collect()
    }

    /// A text that the tokenizer refuses has no tokens, and so resembles nothing.
    fn tokens(&self, text: &str) -> Vec<u32> {
        let text = &text[..text.floor_char_boundary(MAX_BYTES)];
        let encodings = self.tokenizer.encode(text, &self.options).wait().unwrap_or_default();
        encodings.first().map(|encoding| encoding.ids().to_vec()).unwrap_or_default()
    }
}

fn read<T, E: Display>(
    folder: &Path,
    file: &'static str,
    parse: impl FnOnce(&[u8]) -> Result<T, E>,
) -> Result<T, LoadError> {
    let failed = |reason: &dyn Display| LoadError { file, reason: reason.to_string() };
    let bytes = std::fs::read(folder.join(file)).map_err(|error| failed(&error))?;
    parse(&bytes).map_err(|error| failed(&error))
}

/// The mean of the rows, scaled to a squared length of `share`.
fn pool(states: &Matrix, rows: std::ops::Range<usize>, share: f32) -> Vec<f32> {
    let mut sum = vec![0.0; states.columns];
    for row in rows {
        sum.iter_mut().zip(states.row(row)).for_each(|(sum, value)| *sum += value);
    }
    let scale = (share / sum.iter().map(|value| value * value).sum::<f32>().max(1e-12)).sqrt();
    sum.into_iter().map(|value| value * scale).collect()
}
