//! A loaded model, and the thread that embeds messages for it.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    path::PathBuf,
    sync::Arc,
};

use tokio::sync::{mpsc, oneshot};
use turnwise_classifier::{Embedding, Encoder};
use turnwise_engine::Text;

use super::RouterError;

/// Texts in one pass. More would gain no speed.
pub(super) const BATCH: usize = 16;
/// Messages that may wait, which is a few seconds of work. Beyond that, a language model is quicker.
const QUEUE: usize = 512;

type Finish = Box<dyn FnOnce(&str, &Embedding) + Send>;

struct Job {
    text: Text,
    finish: Finish,
}

/// Its thread ends when it is dropped.
pub(super) struct Embedder {
    pub encoder: Arc<Encoder>,
    queue: mpsc::Sender<Job>,
}

impl Embedder {
    /// Blocks while the model loads.
    pub fn start(folder: PathBuf) -> Result<Self, RouterError> {
        let encoder =
            Encoder::load(&folder).map_err(|error| RouterError::Load { folder, error })?;
        let encoder = Arc::new(encoder);
        let (queue, jobs) = mpsc::channel(QUEUE);
        let shared = encoder.clone();
        std::thread::spawn(move || work(&shared, jobs));
        Ok(Self { encoder, queue })
    }

    /// Embeds the text and runs `then`, both on the model's thread. `None` when the queue is full.
    pub async fn embed<T: Send + 'static>(
        &self,
        text: Text,
        then: impl FnOnce(&str, &Embedding) -> T + Send + 'static,
    ) -> Option<T> {
        let (answer, answered) = oneshot::channel();
        let finish = Box::new(|text: &str, embedding: &_| drop(answer.send(then(text, embedding))));
        if self.queue.try_send(Job { text, finish }).is_err() {
            metrics::counter!("turnwise_router_overloaded_total").increment(1);
            return None;
        }
        answered.await.ok()
    }
}

/// Whatever has come in during one pass makes up the next, so a lone message never waits for company.
fn work(encoder: &Encoder, mut queue: mpsc::Receiver<Job>) {
    let mut jobs = Vec::new();
    while queue.blocking_recv_many(&mut jobs, BATCH) > 0 {
        let batch = std::mem::take(&mut jobs);
        // A panic costs these messages their guess, and later ones nothing.
        let _ = catch_unwind(AssertUnwindSafe(|| {
            let texts: Vec<&str> = batch.iter().map(|job| &*job.text).collect();
            let embeddings = encoder.embed(&texts);
            for (job, embedding) in batch.into_iter().zip(&embeddings) {
                (job.finish)(&job.text, embedding);
            }
        }));
    }
}
