//! Tells subscribers what happens in this process. Whatever they miss, they read from the store.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering::SeqCst},
};

use dashmap::DashMap;
use tokio::sync::broadcast;
use turnwise_engine::Text;

use crate::{Preview, Update};

/// How far a subscriber may fall behind before it has to turn to the store.
const CAPACITY: usize = 128;

#[derive(Clone)]
pub(crate) enum Signal {
    Update(Update),
    /// Another replica wrote.
    Changed,
    Erased,
}

#[derive(Default)]
pub(crate) struct Hub {
    topics: DashMap<Text, Topic, foldhash::fast::RandomState>,
    /// Spares every step the lookup while nobody listens.
    listeners: AtomicUsize,
}

struct Topic {
    signals: broadcast::Sender<Signal>,
    listeners: usize,
}

impl Hub {
    /// Every call is paired with one of [`Hub::leave`].
    pub fn join(&self, conversation: &Text) -> broadcast::Receiver<Signal> {
        self.listeners.fetch_add(1, SeqCst);
        let new = || Topic { signals: broadcast::Sender::new(CAPACITY), listeners: 0 };
        let mut topic = self.topics.entry(conversation.clone()).or_insert_with(new);
        topic.listeners += 1;
        topic.signals.subscribe()
    }

    pub fn leave(&self, conversation: &str) {
        self.listeners.fetch_sub(1, SeqCst);
        self.topics.remove_if_mut(conversation, |_, topic| {
            topic.listeners -= 1;
            topic.listeners == 0
        });
    }

    pub fn publish(&self, conversation: &str, signal: impl FnOnce() -> Signal) {
        if let Some(signals) = self.signals(conversation) {
            let _ = signals.send(signal());
        }
    }

    /// Where a model's text goes while it is being written.
    pub fn preview(&self, conversation: &str) -> Preview {
        self.signals(conversation).map_or_else(Preview::default, |signals| {
            Preview::new(move |fragment| {
                let update =
                    fragment.map_or(Update::PreviewReset, |text| Update::Preview(text.into()));
                let _ = signals.send(Signal::Update(update));
            })
        })
    }

    fn signals(&self, conversation: &str) -> Option<broadcast::Sender<Signal>> {
        if self.listeners.load(SeqCst) == 0 {
            return None;
        }
        self.topics.get(conversation).map(|topic| topic.signals.clone())
    }
}

impl From<crate::Recorded> for Signal {
    fn from(step: crate::Recorded) -> Signal {
        Signal::Update(Update::Step(Arc::new(step)))
    }
}
