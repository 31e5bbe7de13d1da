//! A real BERT with random weights, which reads letter by letter. It needs no download.

use serde_json::{Map, json};

const WIDTH: usize = 16;

pub fn files(seed: u64) -> [(&'static str, Vec<u8>); 3] {
    let letters = ('a'..='z').flat_map(|letter| [letter.to_string(), format!("##{letter}")]);
    let vocab: Map<_, _> = letters.chain(["[UNK]".into()]).zip((0..).map(|id| json!(id))).collect();
    let config = json!({
        "model_type": "bert", "hidden_act": "gelu", "hidden_size": WIDTH, "intermediate_size": WIDTH,
        "layer_norm_eps": 1e-12, "max_position_embeddings": 64, "num_attention_heads": 2,
        "num_hidden_layers": 1, "type_vocab_size": 1, "vocab_size": vocab.len(),
    });
    let weights = weights(seed, vocab.len());
    let tokenizer = json!({
        "version": "1.0", "added_tokens": [], "pre_tokenizer": {"type": "BertPreTokenizer"},
        "model": {
            "type": "WordPiece", "unk_token": "[UNK]", "continuing_subword_prefix": "##",
            "max_input_chars_per_word": 100, "vocab": vocab,
        },
    });
    [
        ("config.json", config.to_string().into()),
        ("tokenizer.json", tokenizer.to_string().into()),
        ("model.safetensors", weights),
    ]
}

fn weights(seed: u64, words: usize) -> Vec<u8> {
    let mut shapes = Vec::new();
    for (table, rows) in [("word", words), ("position", 64), ("token_type", 1)] {
        shapes.push((format!("embeddings.{table}_embeddings.weight"), vec![rows, WIDTH]));
    }
    let parts = "attention.self.query attention.self.key attention.self.value attention.output.dense \
        attention.output.LayerNorm intermediate.dense output.dense output.LayerNorm";
    let parts = parts.split(' ').map(|part| format!("encoder.layer.0.{part}"));
    for part in parts.chain(["embeddings.LayerNorm".into()]) {
        shapes.push((
            format!("{part}.weight"),
            vec![WIDTH; if part.ends_with("Norm") { 1 } else { 2 }],
        ));
        shapes.push((format!("{part}.bias"), vec![WIDTH]));
    }

    let (mut random, mut header, mut data) =
        (fastrand::Rng::with_seed(seed), Map::new(), Vec::new());
    for (name, shape) in shapes {
        let start = data.len();
        data.extend(
            (0..shape.iter().product::<usize>()).flat_map(|_| (random.f32() - 0.5).to_le_bytes()),
        );
        header.insert(
            name,
            json!({"dtype": "F32", "shape": shape, "data_offsets": [start, data.len()]}),
        );
    }
    let header = serde_json::to_vec(&header).unwrap();
    [&(header.len() as u64).to_le_bytes()[..], &header, &data].concat()
}
