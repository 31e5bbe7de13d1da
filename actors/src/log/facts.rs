//! A record's facts. Those that nearly every turn has are written as short arrays, and any other as it is.

use std::fmt;

use serde::{
    Deserialize, Deserializer, Serializer,
    de::{Error, IntoDeserializer, MapAccess, SeqAccess, Visitor, value::MapAccessDeserializer},
    ser::SerializeSeq,
};
use turnwise_engine::{Cause, Fact, Message, Name, Owner, Role, Status, TurnEnd};

// What a short array begins with. These are stored, so they must never change.
const CUSTOMER_WROTE: u8 = 0;
const ASSISTANT_WROTE: u8 = 1;
const TOOK: u8 = 2;
/// `Took`, from the node that the record's last `Took` led to.
const WENT_ON: u8 = 3;
/// `TurnEnded` for one input, with a flow waiting.
const FLOW_WAITS: u8 = 4;

pub(super) fn serialize<S: Serializer>(facts: &[Fact], serializer: S) -> Result<S::Ok, S::Error> {
    let mut list = serializer.serialize_seq(Some(facts.len()))?;
    let mut place = None;
    for fact in facts {
        match fact {
            Fact::Message(Message {
                seq,
                role: role @ (Role::Customer | Role::Assistant),
                text,
                buttons,
                channel: None,
                operator: None,
                held: false,
            }) if buttons.is_empty() => {
                let kind = if *role == Role::Customer { CUSTOMER_WROTE } else { ASSISTANT_WROTE };
                list.serialize_element(&(kind, seq, text))
            }
            Fact::Took { flow, node, exit, to, by: Cause::Fixed } => {
                if place.replace((flow, to)) == Some((flow, node)) {
                    list.serialize_element(&(WENT_ON, exit, to))
                } else {
                    list.serialize_element(&(TOOK, flow, node, exit, to))
                }
            }
            Fact::TurnEnded(TurnEnd {
                tickets,
                after,
                owner: Owner::Flow(flow),
                node: Some(node),
                status: Some(Status::Waiting),
                call_control: None,
            }) if let [ticket] = tickets[..] => {
                list.serialize_element(&(FLOW_WAITS, ticket, after, flow, node))
            }
            other => list.serialize_element(other),
        }?;
    }
    list.end()
}

pub(super) fn deserialize<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Vec<Fact>, D::Error> {
    let mut place = None;
    let resolve = |stored| {
        let (flow, node, exit, to) = match stored {
            Stored::Whole(fact) => return Ok(fact),
            Stored::Took { from, exit, to } => {
                let (flow, node): (Name, Name) = from
                    .or(place.take())
                    .ok_or_else(|| Error::custom("a move has no beginning"))?;
                (flow, node, exit, to)
            }
        };
        place = Some((flow.clone(), to.clone()));
        Ok(Fact::Took { flow, node, exit, to, by: Cause::Fixed })
    };
    Vec::deserialize(deserializer)?.into_iter().map(resolve).collect()
}

enum Stored {
    Whole(Fact),
    Took { from: Option<(Name, Name)>, exit: Name, to: Name },
}

impl<'de> Deserialize<'de> for Stored {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Stored, D::Error> {
        deserializer.deserialize_any(StoredVisitor)
    }
}

struct StoredVisitor;

impl<'de> Visitor<'de> for StoredVisitor {
    type Value = Stored;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a fact")
    }

    fn visit_str<E: Error>(self, name: &str) -> Result<Stored, E> {
        Fact::deserialize(name.into_deserializer()).map(Stored::Whole)
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Stored, A::Error> {
        Fact::deserialize(MapAccessDeserializer::new(map)).map(Stored::Whole)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut array: A) -> Result<Stored, A::Error> {
        let array = &mut array;
        Ok(match next(array)? {
            kind @ (CUSTOMER_WROTE | ASSISTANT_WROTE) => {
                let role = if kind == CUSTOMER_WROTE { Role::Customer } else { Role::Assistant };
                Stored::Whole(Fact::Message(Message::plain(next(array)?, role, next(array)?)))
            }
            kind @ (TOOK | WENT_ON) => Stored::Took {
                from: if kind == TOOK { Some((next(array)?, next(array)?)) } else { None },
                exit: next(array)?,
                to: next(array)?,
            },
            FLOW_WAITS => Stored::Whole(Fact::TurnEnded(TurnEnd {
                tickets: [next(array)?].into_iter().collect(),
                after: next(array)?,
                owner: Owner::Flow(next(array)?),
                node: Some(next(array)?),
                status: Some(Status::Waiting),
                call_control: None,
            })),
            kind => return Err(Error::custom(format_args!("there is no fact of kind {kind}"))),
        })
    }
}

fn next<'de, A: SeqAccess<'de>, T: Deserialize<'de>>(array: &mut A) -> Result<T, A::Error> {
    array.next_element()?.ok_or_else(|| Error::custom("a fact is cut short"))
}
