//! Answers questions from a folder of documents, through a native tool, and names the source.
//!
//! Type a question a line, such as "Can I renew a loan?".

use std::{collections::HashSet, error::Error, fs, io, path::Path};

use serde::{Deserialize, Serialize};

#[derive(Deserialize)]
struct Search {
    question: String,
}

#[derive(Clone, Serialize)]
struct Passage {
    source: String,
    text: String,
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn Error>> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/document_answers");
    let passages = read_passages(&folder.join("documents"))?;
    let turnwise = turnwise::Builder::new(turnwise::load(&folder)?)
        .store_at("memory")
        .tool("search_documents", move |search: Search| {
            std::future::ready(Ok(best_passage(&passages, &search.question).cloned()))
        })
        .start()
        .await?;

    eprintln!("Ask about the library. Ctrl-D ends.");
    for question in io::stdin().lines() {
        for message in turnwise.send("reader", question?).await?.messages {
            println!("{}", message.text);
        }
    }
    Ok(turnwise.shutdown().await?)
}

fn read_passages(folder: &Path) -> io::Result<Vec<Passage>> {
    let mut passages = Vec::new();
    for file in fs::read_dir(folder)? {
        let file = file?;
        let source = file.file_name().to_string_lossy().into_owned();
        let document = fs::read_to_string(file.path())?.replace('\r', "");
        let paragraphs = document.split("\n\n").filter(|text| !text.starts_with('#'));
        passages.extend(
            paragraphs.map(|text| Passage { source: source.clone(), text: text.trim().into() }),
        );
    }
    Ok(passages)
}

/// The passage that shares the most words with the question. A search index would take this function's place.
fn best_passage<'a>(passages: &'a [Passage], question: &str) -> Option<&'a Passage> {
    let asked = words(question);
    let scored = passages.iter().map(|it| (words(&it.text).intersection(&asked).count(), it));
    scored.filter(|(shared, _)| *shared > 0).max_by_key(|(shared, _)| *shared).map(|(_, best)| best)
}

fn words(text: &str) -> HashSet<String> {
    let words = text.split(|c: char| !c.is_alphanumeric());
    words.filter(|word| word.len() > 3).map(str::to_lowercase).collect()
}
