//! Ids that the gateway makes.

use sha2::{Digest, Sha256};
use turnwise_engine::{Channel, Text};

/// The conversation of the customer at this address.
pub fn conversation_id(channel: &Channel, address: &str) -> String {
    format!("{}:{address}", channel.name)
}

/// The channel, as the engine is told it for the customer at this address.
pub fn customer_at(channel: &Channel, address: &str) -> Channel {
    Channel { customer: address.into(), ..channel.clone() }
}

/// 48 hexadecimal digits that nobody can guess.
pub fn random_id() -> String {
    let mut bytes = [0; 24];
    getrandom::fill(&mut bytes).expect("the operating system has a source of randomness");
    hex::encode(bytes)
}

/// 32 hexadecimal digits that stand for a text.
pub fn fingerprint(text: &str) -> String {
    hex::encode(&Sha256::digest(text)[..16])
}

/// One sender's id for an input, kept apart from every other sender's. Were it shared, a customer could use up the id
/// of the business's next event, or fetch the answer to an operator's action.
pub fn input_id(sender: &str, id: &str) -> Text {
    fingerprint(&format!("{sender}\0{id}")).into()
}
