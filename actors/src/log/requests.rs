//! Keeps what each model call was shown, in a few bytes a call.
//!
//! The history is in the log already, so a request points into it. The rest seldom changes from one call to the next,
//! so it is written once and then pointed to.

use std::{hash::BuildHasher, sync::Arc};

use serde::{Deserialize, Serialize};
use turnwise_engine::{
    Conversation, Name, Redaction, Text,
    model::{Entry, Fill, ModelRequest, Offer, Purpose, Route},
};

use super::{Body, Recorded, decode, encode, history};
use crate::{
    Error,
    store::{Position, Record, Start, Store},
};

/// What a model was shown. It holds no sensitive value.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ShownRequest {
    /// All but the history.
    #[serde(flatten)]
    pub briefing: Briefing,
    /// The history, oldest first.
    pub history: Vec<Entry>,
}

/// A [`ModelRequest`] without its history.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Briefing {
    /// The entry of `models` that was asked. `None` is the default one.
    pub model: Option<Name>,
    /// The agent, or `flow.node`.
    pub agent: Name,
    /// What for.
    pub purpose: Purpose,
    /// The rendered goal.
    pub goal: Option<Text>,
    /// The rendered instructions.
    pub instructions: Text,
    /// A summary that was shared in place of earlier history.
    pub summary: Option<Text>,
    /// The tools on offer.
    pub tools: Vec<Arc<Offer>>,
    /// The outcomes on offer.
    pub exits: Vec<Arc<Offer>>,
    /// The variables that it could write.
    pub fills: Vec<Fill>,
    /// The agents and flows that it could route to.
    pub routes: Vec<Route>,
    /// The text of the customer's page.
    pub page: Option<Text>,
}

/// A request as a record holds it.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Asked(Kept, Vec<Piece>);

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Kept {
    Here(Box<Briefing>),
    /// In this record, as its request of this index.
    At(Position, usize),
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Piece {
    /// A run of the log's history entries: how far from the end it begins, and its length.
    Logged(usize, usize),
    Own(Entry),
}

impl Asked {
    /// Masks what the request holds itself, and says whether that changed anything.
    pub fn redact(&mut self, redaction: &Redaction) -> bool {
        let before = encode(self);
        if let Kept::Here(briefing) = &mut self.0 {
            let Briefing { goal, instructions, summary, page, fills, .. } = &mut **briefing;
            [goal, summary, page]
                .into_iter()
                .flatten()
                .chain([instructions])
                .for_each(|text| redaction.text(text));
            fills
                .iter_mut()
                .flat_map(|fill| &mut fill.value)
                .for_each(|value| redaction.value(value));
        }
        for piece in &mut self.1 {
            if let Piece::Own(entry) = piece {
                redaction.entry(entry);
            }
        }
        encode(self) != before
    }
}

/// Where a session last wrote its few most recent briefings, by their hash.
#[derive(Default)]
pub(crate) struct Briefings(Vec<(u64, Position, usize)>);

impl Briefings {
    const KEPT: usize = 4;

    /// Packs the `index`th request of the step at `position`, which has just been applied to `conversation`.
    pub fn pack(
        &mut self,
        request: &ModelRequest,
        conversation: &Conversation,
        position: Position,
        index: usize,
    ) -> Asked {
        let briefing = Briefing {
            model: request.model.clone(),
            agent: request.agent.clone(),
            purpose: request.purpose,
            goal: request.goal.clone(),
            instructions: request.instructions.clone(),
            summary: request.summary.clone(),
            tools: request.tools.clone(),
            exits: request.exits.clone(),
            fills: request.fills.clone(),
            routes: request.routes.clone(),
            page: request.page.clone(),
        };
        let hash = foldhash::quality::FixedState::default().hash_one(encode(&briefing));
        let kept = match self.0.iter().find(|(known, ..)| *known == hash) {
            Some(&(_, position, index)) => Kept::At(position, index),
            None => {
                self.0.truncate(Briefings::KEPT - 1);
                self.0.insert(0, (hash, position, index));
                Kept::Here(Box::new(briefing))
            }
        };
        Asked(kept, pieces(&request.history, &conversation.history().collect::<Vec<_>>()))
    }
}

fn pieces(shown: &[Entry], window: &[&Entry]) -> Vec<Piece> {
    let mut pieces = Vec::new();
    let mut next = 0;
    for entry in shown {
        let Some(skipped) = window[next..].iter().position(|logged| *logged == entry) else {
            pieces.push(Piece::Own(entry.clone()));
            continue;
        };
        next += skipped;
        match pieces.last_mut() {
            Some(Piece::Logged(_, len)) if skipped == 0 => *len += 1,
            _ => pieces.push(Piece::Logged(window.len() - next, 1)),
        }
        next += 1;
    }
    pieces
}

/// The requests of the step at `position`.
pub(crate) async fn shown_at(
    store: &dyn Store,
    conversation: &str,
    position: Position,
) -> Result<Vec<ShownRequest>, Error> {
    let damaged = || {
        Error::Internal("a stored model request points to something that is not in the log".into())
    };
    let record_at = async |position: Position| -> Result<Record, Error> {
        store.read(conversation, Start::At(position.max(1)), 1).await?.pop().ok_or(Error::NotFound)
    };
    let record = record_at(position).await?;
    let mut requests = Vec::new();
    for Asked(mut kept, pieces) in decode::<Body>(&record.bytes)?.asked {
        if let Kept::At(position, index) = kept {
            let earlier: Body = decode(&record_at(position).await?.bytes)?;
            kept = earlier.asked.into_iter().nth(index).ok_or_else(damaged)?.0;
        }
        let Kept::Here(briefing) = kept else { return Err(damaged()) };

        let reach = pieces
            .iter()
            .find_map(|piece| if let Piece::Logged(back, _) = piece { Some(*back) } else { None });
        let logged =
            history(store, conversation, vec![Recorded::decode(&record)?], reach.unwrap_or(0))
                .await?;
        let mut history = Vec::new();
        for piece in pieces {
            match piece {
                Piece::Own(entry) => history.push(entry),
                Piece::Logged(back, len) => {
                    let run = logged
                        .len()
                        .checked_sub(back)
                        .and_then(|first| logged.get(first..first + len));
                    history.extend_from_slice(run.ok_or_else(damaged)?);
                }
            }
        }
        requests.push(ShownRequest { briefing: *briefing, history });
    }
    Ok(requests)
}
