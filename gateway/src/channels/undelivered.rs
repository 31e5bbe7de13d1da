//! Tells a conversation that a message did not arrive.

use turnwise_actors::{Error, Turnwise};
use turnwise_engine::{Fact, Input, Role};

use crate::{ids::input_id, log::find_last};

const EVENT: &str = "delivery_failed";

/// Raises `delivery_failed`, unless it is the last thing that anybody sent. The flow that it starts may write to the
/// customer in vain too, and must not be started by that again.
pub async fn raise(
    turnwise: &Turnwise,
    conversation: &str,
    key: &str,
    reason: &str,
) -> Result<(), Error> {
    match follows_a_failure(turnwise, conversation).await {
        // A late report must not bring an erased conversation back.
        Ok(true) | Err(Error::NotFound) => Ok(()),
        Err(error) => Err(error),
        Ok(false) => {
            let id = input_id(EVENT, key);
            let input =
                Input::event(EVENT).with_id(id).with_data(serde_json::json!({"reason": reason}));
            turnwise.submit(conversation, input).await.map(drop)
        }
    }
}

async fn follows_a_failure(turnwise: &Turnwise, conversation: &str) -> Result<bool, Error> {
    let last = turnwise.summary(conversation).await?.position;
    let is_a_failure = |fact: &Fact| match fact {
        Fact::Event(name) => Some(name == EVENT),
        Fact::Message(message) if message.role != Role::Assistant => Some(false),
        _ => None,
    };
    let last_input = find_last(turnwise, conversation, last, |step| {
        step.facts.iter().rev().find_map(is_a_failure)
    });
    Ok(last_input.await? == Some(true))
}
