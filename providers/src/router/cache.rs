//! Keeps the embeddings of examples on disk, so that only new and changed ones are computed.

use std::{
    collections::{HashMap, HashSet},
    hash::{DefaultHasher, Hash, Hasher},
    path::Path,
};

use rusqlite::{Connection, OptionalExtension, TransactionBehavior, params};
use turnwise_classifier::{Embedding, Encoder};

use super::embedder::BATCH;

type Embeddings = HashMap<String, Embedding>;

/// The embedding of every text. A cache that cannot be used costs time and nothing else.
pub(super) fn embed(encoder: &Encoder, texts: HashSet<&str>, folder: &Path) -> Embeddings {
    let warn = |error: &rusqlite::Error| {
        tracing::warn!(%error, ?folder, "cannot cache embeddings: set TURNWISE_CACHE to a writable folder");
    };
    let mut cache = Cache::open(folder, encoder).inspect_err(warn).ok();
    let cached = cache.as_mut().and_then(|cache| cache.read(&texts).inspect_err(warn).ok());
    let mut embeddings = cached.unwrap_or_default();

    let missing: Vec<_> =
        texts.into_iter().filter(|text| !embeddings.contains_key(*text)).collect();
    let bar =
        super::progress("Reading the examples".into(), Some(missing.len() as u64), "{pos}/{len}");
    for batch in missing.chunks(BATCH) {
        embeddings.extend(batch.iter().map(ToString::to_string).zip(encoder.embed(batch)));
        bar.inc(batch.len() as u64);
    }
    if let Some(cache) = cache.as_mut().filter(|_| !missing.is_empty()) {
        cache.write(&missing, &embeddings).unwrap_or_else(|error| warn(&error));
    }
    embeddings
}

struct Cache {
    connection: Connection,
    model: i64,
}

impl Cache {
    fn open(folder: &Path, encoder: &Encoder) -> rusqlite::Result<Self> {
        // If this fails, so does the next line.
        let _ = std::fs::create_dir_all(folder);
        let connection = Connection::open(folder.join("embeddings.sqlite"))?;
        connection.execute_batch(
            "CREATE TABLE IF NOT EXISTS embeddings
             (model INTEGER, text TEXT, embedding BLOB NOT NULL, PRIMARY KEY (model, text))",
        )?;
        // A model is known by what it computes: other weights under the same name get other rows.
        let mut hasher = DefaultHasher::new();
        encoder.embed(&["Où est Parcel 42?"])[0].to_bytes().hash(&mut hasher);
        Ok(Self { connection, model: hasher.finish().cast_signed() })
    }

    fn read(&mut self, texts: &HashSet<&str>) -> rusqlite::Result<Embeddings> {
        let transaction = self.connection.transaction()?;
        let mut select =
            transaction.prepare("SELECT embedding FROM embeddings WHERE model = ? AND text = ?")?;
        let mut found = HashMap::new();
        for &text in texts {
            let bytes = select.query_row(params![self.model, text], |row| row.get::<_, Vec<u8>>(0));
            found.extend(
                bytes.optional()?.map(|bytes| (text.into(), Embedding::from_bytes(&bytes))),
            );
        }
        Ok(found)
    }

    fn write(&mut self, texts: &[&str], embeddings: &Embeddings) -> rusqlite::Result<()> {
        let transaction =
            self.connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        for &text in texts {
            transaction
                .prepare_cached("INSERT OR IGNORE INTO embeddings VALUES (?, ?, ?)")?
                .execute(params![self.model, text, embeddings[text].to_bytes()])?;
        }
        transaction.commit()
    }
}
