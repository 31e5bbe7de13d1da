//! Takes a value out of the log once it is known to be sensitive.

use turnwise_engine::{Fact, Redaction};

use super::{Body, decode, encode};
use crate::store::{Position, Start, Store, StoreError};

/// How far back a redaction reaches within a session.
const RECORDS: u64 = 200;

/// The records of the current session, before `position`, that a redaction changes, as they are to be.
pub(crate) async fn rewrites(
    store: &dyn Store,
    conversation: &str,
    position: Position,
    redaction: &Redaction,
) -> Result<Vec<(Position, Vec<u8>)>, StoreError> {
    let from = position.saturating_sub(RECORDS).max(1);
    let records = store.read(conversation, Start::At(from), (position - from) as usize).await?;
    let mut rewrites = Vec::new();
    for record in records.iter().rev() {
        let Ok(mut body) = decode::<Body>(&record.bytes) else { continue };
        let earlier_end = body.facts.iter().rposition(|fact| *fact == Fact::SessionEnded);
        let mut changed = false;
        for fact in &mut body.facts[earlier_end.unwrap_or(0)..] {
            changed |= redaction.apply(fact);
        }
        for asked in &mut body.asked {
            changed |= asked.redact(redaction);
        }
        if changed {
            rewrites.push((record.position, encode(&body)));
        }
        if earlier_end.is_some() {
            break;
        }
    }
    Ok(rewrites)
}
