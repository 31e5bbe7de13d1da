//! What an embedder can set.

use std::{collections::HashMap, num::NonZeroU32, sync::Arc, time::Duration};

use turnwise_actors::Environment;
use turnwise_engine::Name;

use crate::{Keys, Workshop, channels::Connector, editor::ProjectFolder, telemetry::Metrics};

/// The gateway's keys and limits.
#[derive(Clone)]
pub struct Options {
    /// Who may use the API.
    pub keys: Keys,
    /// Where channels' secrets come from. The default is the process's environment.
    pub environment: Environment,
    /// Channels of your own kinds, by name, beside those of the project.
    pub connectors: HashMap<Name, Arc<dyn Connector>>,
    /// What `/metrics` shows. Without it there is no such route.
    pub metrics: Option<Metrics>,
    /// What the console's "Try it" runs on. Without it there is no such button.
    pub workshop: Option<Arc<dyn Workshop>>,
    /// The folder that the console's editor may write to. Without it there is no editor.
    pub editor: Option<Arc<ProjectFolder>>,
    /// How many inputs one sender on a channel may send at once.
    pub sender_burst: NonZeroU32,
    /// How many a second they may send after that.
    pub sender_rate: NonZeroU32,
    /// The age at which a message that still fails is given up.
    pub give_up_after: Duration,
}

impl Options {
    /// The defaults, with these keys.
    pub fn new(keys: Keys) -> Options {
        Options {
            keys,
            environment: Environment::default(),
            connectors: HashMap::new(),
            metrics: None,
            workshop: None,
            editor: None,
            // Telegram forwards up to 100 messages in one go.
            sender_burst: const { NonZeroU32::new(120).unwrap() },
            sender_rate: const { NonZeroU32::new(2).unwrap() },
            give_up_after: Duration::from_hours(24),
        }
    }
}
