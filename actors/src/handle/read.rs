//! Reading conversations. It all comes from the store, so it wakes no session and is the same on every replica.

use serde_json::Value;
use tokio::sync::watch;
use turnwise_engine::{Conversation, Fact, Message, Seq, Text, Time, View, model::Entry};

use super::Turnwise;
use crate::{
    Error, Figures, Recorded, ShownRequest,
    directory::check_id,
    log,
    store::{Cursor, Filter, Head, Listed, Position, Start},
};

/// The most that one page holds, whatever is asked for.
const LONGEST_PAGE: usize = 1_000;

/// A part of something long. It holds at most 1,000 items.
#[derive(Clone, Debug, PartialEq)]
pub struct Page<T, C> {
    /// This part.
    pub items: Vec<T>,
    /// What to pass as `after` for the next part. `None` at the end.
    pub next: Option<C>,
}

impl<T, C> Page<T, C> {
    /// `items` has more than `limit` exactly when there is a next page.
    fn new(mut items: Vec<T>, limit: usize, cursor: impl FnOnce(&T) -> C) -> Page<T, C> {
        let has_more = items.len() > limit;
        items.truncate(limit);
        Page { next: items.last().filter(|_| has_more).map(cursor), items }
    }
}

/// Where a conversation stands, and since when.
#[derive(Clone, Debug, PartialEq)]
pub struct Summary {
    /// The conversation's id.
    pub id: Text,
    /// When its last step was taken.
    pub updated_at: Time,
    /// Since when it has had this owner, status and queue.
    pub since: Time,
    /// Its last step's place in the log.
    pub position: Position,
    /// Where it stands.
    pub view: View,
}

impl Turnwise {
    /// Where a conversation stands, with sensitive values masked.
    pub async fn view(&self, conversation: &str) -> Result<View, Error> {
        Ok(self.summary(conversation).await?.view)
    }

    /// The view, with its times and its place in the log.
    pub async fn summary(&self, conversation: &str) -> Result<Summary, Error> {
        self.summarise(conversation.into(), self.head(conversation).await?).await
    }

    /// A variable's real value, sensitive or not.
    pub async fn variable(&self, conversation: &str, name: &str) -> Result<Option<Value>, Error> {
        let head = self.head(conversation).await?;
        Ok(Conversation::from_snapshot(conversation, &head.snapshot)?.variable(name).cloned())
    }

    /// The history window, oldest first.
    pub async fn history(&self, conversation: &str) -> Result<Vec<Entry>, Error> {
        let (head, store) = (self.head(conversation).await?, self.runtime().store());
        let wanted = Conversation::from_snapshot(conversation, &head.snapshot)?.history_len();
        let last = log::read(store, conversation, Start::At(head.position), 1).await?;
        log::history(store, conversation, last, wanted).await
    }

    /// Up to `limit` messages after `after`, each with its time.
    pub async fn transcript(
        &self,
        conversation: &str,
        after: Seq,
        limit: usize,
    ) -> Result<Page<(Time, Message), Seq>, Error> {
        let (head, limit) = (self.head(conversation).await?, limit.clamp(1, LONGEST_PAGE));
        let wanted = (head.last_seq.0.saturating_sub(after.0)).min(limit as u64 + 1) as usize;
        let mut messages: Vec<(Time, Message)> = Vec::with_capacity(wanted);
        while messages.len() < wanted {
            let after = messages.last().map_or(after, |(_, last)| last.seq);
            let records = (wanted - messages.len()).min(log::PAGE);
            let steps = log::read(
                self.runtime().store(),
                conversation,
                Start::AfterMessage(after),
                records,
            )
            .await?;
            let before = messages.len();
            for Recorded { at, facts, .. } in steps {
                messages.extend(facts.into_iter().filter_map(|fact| match fact {
                    Fact::Message(message) if message.seq > after => Some((at, message)),
                    _ => None,
                }));
            }
            if messages.len() == before {
                return Err(Error::NotFound);
            }
        }
        Ok(Page::new(messages, limit, |(_, last)| last.seq))
    }

    /// Up to `limit` steps after `after`: the conversation's trace.
    pub async fn steps(
        &self,
        conversation: &str,
        after: Position,
        limit: usize,
    ) -> Result<Page<Recorded, Position>, Error> {
        let (head, limit) = (self.head(conversation).await?, limit.clamp(1, LONGEST_PAGE));
        let start = Start::At(after.min(head.position) + 1);
        let steps = log::read(self.runtime().store(), conversation, start, limit + 1).await?;
        Ok(Page::new(steps, limit, |last| last.position))
    }

    /// What was shown to the models that one step asked, in the order of its [`Fact::ModelAsked`]s.
    pub async fn model_requests(
        &self,
        conversation: &str,
        step: Position,
    ) -> Result<Vec<ShownRequest>, Error> {
        if !(1..=self.head(conversation).await?.position).contains(&step) {
            return Err(Error::NotFound);
        }
        log::shown_at(self.runtime().store(), conversation, step).await
    }

    /// Up to `limit` conversations, in the order in which they came to stand as they do.
    pub async fn list(
        &self,
        filter: &Filter,
        after: Option<&Cursor>,
        limit: usize,
    ) -> Result<Page<Summary, Cursor>, Error> {
        let limit = limit.clamp(1, LONGEST_PAGE);
        if [&filter.owner, &filter.queue].into_iter().flatten().any(|name| name.contains('\0')) {
            return Err(Error::Invalid(
                "an owner's or a queue's name holds no NUL character".into(),
            ));
        }
        let mut summaries = Vec::new();
        for Listed { conversation, head } in
            self.runtime().store().list(filter, after, limit + 1).await?
        {
            summaries.push(self.summarise(conversation, head).await?);
        }
        Ok(Page::new(summaries, limit, |last| Cursor {
            since: last.since,
            conversation: last.id.clone(),
        }))
    }

    /// Changes whenever the conversations that need a person may have. With replicas, that is also every two seconds.
    pub fn inbox_changes(&self) -> watch::Receiver<()> {
        self.runtime().inbox_changes.subscribe()
    }

    /// How flows are used, over the store's life.
    pub async fn figures(&self) -> Result<Figures, Error> {
        self.runtime().metrics.tally.figures(self.runtime().store()).await
    }

    pub(super) async fn head(&self, conversation: &str) -> Result<Head, Error> {
        check_id("conversation", conversation)?;
        let loaded = self.runtime().store().load(conversation, 0, Time(i64::MAX)).await?;
        Ok(loaded.ok_or(Error::NotFound)?.head)
    }

    async fn summarise(&self, id: Text, head: Head) -> Result<Summary, Error> {
        let runtime = self.runtime();
        let conversation = Conversation::from_snapshot(id.clone(), &head.snapshot)?;
        runtime.versions.fetch_for(&conversation, runtime.store()).await?;
        let view = conversation.view(&runtime.versions.catalog(), runtime.now());
        Ok(Summary {
            id,
            updated_at: head.at,
            since: head.listing.since,
            position: head.position,
            view,
        })
    }
}
