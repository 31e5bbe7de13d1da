//! What a button carries to the channel and back.

use turnwise_engine::{Button, Message, Seq};

use super::Key;
use crate::ids::fingerprint;

/// The message's buttons, each with the payload `tw.SEQ.INDEX.CHECK`. An id may be longer than a channel's payload, so
/// it stays in the transcript. `CHECK` keeps a button of an erased conversation from pressing another in its place.
pub fn keys(message: &Message) -> Vec<Key> {
    let key = |(index, button): (usize, &Button)| Key {
        label: button.label.to_string(),
        payload: format!("tw.{}.{index}.{}", message.seq, &fingerprint(&button.id)[..8]),
    };
    message.buttons.iter().enumerate().map(key).collect()
}

/// The message that showed this payload, unless the payload is an author's own, as in a WhatsApp template.
pub fn shown_by(payload: &str) -> Option<Seq> {
    let (seq, _) = payload.strip_prefix("tw.")?.split_once('.')?;
    seq.parse().ok().map(Seq)
}

/// The button of this message that has this payload.
pub fn pressed<'a>(message: &'a Message, payload: &str) -> Option<&'a Button> {
    let index = keys(message).iter().position(|key| key.payload == payload)?;
    message.buttons.get(index)
}
