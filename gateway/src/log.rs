//! Searches a conversation's log.

use turnwise_actors::{Error, Recorded, Turnwise, store::Position};

const PAGE: u64 = 32;

/// What `find` gives for the newest step, up to `last`, for which it gives anything.
pub async fn find_last<T>(
    turnwise: &Turnwise,
    conversation: &str,
    mut last: Position,
    find: impl Fn(&Recorded) -> Option<T>,
) -> Result<Option<T>, Error> {
    while last > 0 {
        let after = last.saturating_sub(PAGE);
        let steps = turnwise.steps(conversation, after, (last - after) as usize).await?.items;
        if let Some(found) = steps.iter().rev().find_map(&find) {
            return Ok(Some(found));
        }
        last = after;
    }
    Ok(None)
}
