//! Where conversations are kept.

mod memory;

use std::sync::Arc;

pub use memory::MemoryStore;
use turnwise_actors::store::{Result, Store, StoreError};
use turnwise_engine::Time;

/// A time that has always passed: what is set to it is due at once.
const AT_ONCE: Time = Time(0);

/// Opens the store at `location`.
pub async fn open(location: &str) -> Result<Arc<dyn Store>> {
    match location {
        "memory" => Ok(Arc::new(MemoryStore::new())),
        _ => Err(StoreError::Unusable("only the `memory` store is available".into())),
    }
}
