//! Reads request bodies within limits of size, time and memory.

use std::time::Duration;

use axum::body::{Body, BodyDataStream, HttpBody};
use futures::StreamExt;
use serde::de::DeserializeOwned;
use tokio::sync::{Semaphore, SemaphorePermit};

use crate::error::{ApiError, Code};

/// WhatsApp's batches, of up to 3 MB, are the largest that anybody sends.
const BODY_BYTES: usize = 4 << 20;
const BUDGET_BYTES: usize = 128 << 20;
const PATIENCE: Duration = Duration::from_secs(15);
const LINGER: Duration = Duration::from_secs(5);

/// The memory that the bodies of requests under way share.
pub struct Budget(Semaphore);

/// A body that was read. It counts against the budget until it is dropped.
pub struct Held<'a> {
    pub bytes: Vec<u8>,
    share: SemaphorePermit<'a>,
}

impl Default for Budget {
    fn default() -> Budget {
        Budget(Semaphore::new(BUDGET_BYTES))
    }
}

impl Budget {
    /// Only bytes that have arrived count, so that announcing a large body reserves nothing.
    pub async fn read(&self, body: Body) -> Result<Held<'_>, ApiError> {
        if body.size_hint().lower() > BODY_BYTES as u64 {
            return Err(too_large(body.into_data_stream()));
        }
        let read = async {
            let mut held = Held { bytes: Vec::new(), share: self.take(0)? };
            let mut chunks = body.into_data_stream();
            while let Some(chunk) = chunks.next().await {
                let chunk = chunk.map_err(|_| ApiError::invalid("the body broke off"))?;
                if held.bytes.len() + chunk.len() > BODY_BYTES {
                    return Err(too_large(chunks));
                }
                held.share.merge(self.take(chunk.len() as u32)?);
                held.bytes.extend_from_slice(&chunk);
            }
            Ok(held)
        };
        let too_slow =
            |_| ApiError::new(Code::TooSlow, format!("a body must arrive within {PATIENCE:?}"));
        tokio::time::timeout(PATIENCE, read).await.map_err(too_slow)?
    }

    fn take(&self, bytes: u32) -> Result<SemaphorePermit<'_>, ApiError> {
        self.0.try_acquire_many(bytes).map_err(|_| turnwise_actors::Error::Overloaded.into())
    }
}

/// Most clients read the answer only once they have sent all, and would see a broken connection in its place. So the
/// rest is read and thrown away for a moment.
fn too_large(mut rest: BodyDataStream) -> ApiError {
    let discard = async move { while let Some(Ok(_)) = rest.next().await {} };
    tokio::spawn(tokio::time::timeout(LINGER, discard));
    ApiError::new(Code::TooLarge, format!("a body may have {BODY_BYTES} bytes"))
}

impl Held<'_> {
    /// Reads a JSON object. serde would also take a struct's fields as an array.
    pub fn json<T: DeserializeOwned>(&self) -> Result<T, ApiError> {
        // Windows tools begin UTF-8 files with a byte order mark.
        let json = self.bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&self.bytes);
        if !json.trim_ascii_start().starts_with(b"{") {
            return Err(ApiError::invalid("the body must be a JSON object, in UTF-8"));
        }
        serde_json::from_slice(json)
            .map_err(|error| ApiError::invalid(format!("the body cannot be read: {error}")))
    }
}
