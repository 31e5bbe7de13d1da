//! Passes inputs from the replica that took them to the one that is at work on their conversation.

use turnwise_engine::{Event, Input, Step};

use super::{Failure, Session, input::Referred, plan::Origin, resident::Inbox};
use crate::{
    Error,
    log::{self, Taken},
    store::InboxEntry,
};

impl Session {
    /// Puts an input into the inbox of a conversation that another replica holds.
    pub(super) async fn forward(&mut self, input: &mut Input) -> Result<Referred, Failure> {
        let mut resident = self.resident.take().ok_or(Failure::Stale)?;
        let (runtime, store) = (&self.runtime, self.runtime.store());

        // What the holder would refuse whatever its state must not be acknowledged here.
        let event = Event::Input(input.clone());
        let trial =
            || resident.conversation.step(&runtime.versions.catalog(), event, runtime.now());
        if let Ok(Err(refusal)) = std::panic::catch_unwind(std::panic::AssertUnwindSafe(trial))
            && let error @ (Error::Invalid(_) | Error::TooLarge(_) | Error::Busy) = refusal.into()
        {
            return Err(error.into());
        }
        if resident.inbox == Inbox::Waiting
            && store.inbox(&self.id).await?.len() >= runtime.settings.max_inputs_per_conversation
        {
            return Err(Error::Busy.into());
        }

        // The caller finds its answer in the log by the input's id.
        let id = input
            .id
            .get_or_insert_with(|| format!("inbox-{:032x}", fastrand::u128(..)).into())
            .clone();
        if !store.push_inbox(&self.id, &log::encode(input)).await? {
            return Err(Failure::Stale);
        }
        Ok(Referred::Forwarded(self.position, id))
    }

    /// Steps the inputs that other replicas took, for as long as the engine has room for them.
    pub(super) async fn drain_inbox(&mut self) -> Result<(), Failure> {
        let entries = self.runtime.store().inbox(&self.id).await?;
        let driving = self.driving;
        self.resident()?.inbox =
            if driving || !entries.is_empty() { Inbox::Unknown } else { Inbox::Empty };
        for InboxEntry { id: entry, input } in entries {
            let input: Input = log::decode(&input)?;
            if self.find_earlier(&input).await?.is_some() {
                self.discard(entry, None).await?;
                continue;
            }
            let id = input.id.clone();
            match self
                .apply(
                    Event::Input(input),
                    Origin::Input { id: id.clone(), inbox_entry: Some(entry) },
                )
                .await
            {
                Err(Failure::Refused(Error::Busy)) if self.driving => {
                    self.resident()?.inbox = Inbox::Waiting;
                    break;
                }
                Err(Failure::Refused(error)) => {
                    self.discard(entry, id.map(|id| Taken(id, Err(error.into())))).await?
                }
                other => other?,
            }
        }
        Ok(())
    }

    /// Takes an entry out of the inbox by a step in which nothing happens.
    async fn discard(&mut self, entry: u64, refused: Option<Taken>) -> Result<(), Failure> {
        let mut origin = Some(Origin::Input { id: None, inbox_entry: Some(entry) });
        let planned = self.plan(|_, _| Ok(Step::default()), &mut origin, self.runtime.now());
        let mut planned = planned.transpose()?.flatten().ok_or(Failure::Stale)?;
        planned.print = refused.as_ref().map_or(0, |Taken(id, _)| log::fingerprint(id));
        planned.body.input = refused;
        let planned = self.commit(planned).await?;
        self.act(planned);
        Ok(())
    }
}
