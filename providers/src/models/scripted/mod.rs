//! A model that answers from a script, for tests and scenarios.

mod entry;

use std::{collections::VecDeque, sync::Arc};

use async_trait::async_trait;
pub use entry::{ScriptEntry, ScriptedFailure};
use parking_lot::Mutex;
use turnwise_actors::{Model, Preview};
use turnwise_engine::{
    Name,
    model::{Decision, ModelError, ModelRequest, Purpose},
};

/// Answers each call with the next [`ScriptEntry`]. Clones share one script.
///
/// The question whether a flow's opening message belongs elsewhere takes an entry only if that has a `route`, so
/// that a script need not mention it.
#[derive(Clone, Debug, Default)]
pub struct ScriptedModel(Arc<Mutex<Script>>);

#[derive(Debug, Default)]
struct Script {
    entries: VecDeque<ScriptEntry>,
    faults: Vec<ScriptFault>,
}

/// A way in which a conversation departed from its script.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ScriptFault {
    /// The model was called after the script had ended.
    #[error("a model call too many: `{agent}` asked {}, and the script has no entry left", asked(*.purpose))]
    CallTooMany {
        /// Who asked.
        agent: Name,
        /// What for.
        purpose: Purpose,
    },
    /// No call came for this entry.
    #[error("a model entry is left over: {}", serde_json::json!(.0))]
    LeftOver(Box<ScriptEntry>),
    /// A `sees` failed.
    #[error("the model did not see {text:?}. It saw:\n{request}")]
    NotSeen {
        /// What was expected.
        text: String,
        /// All that the model was shown.
        request: String,
    },
    /// A `never_sees` failed.
    #[error("the model saw {text:?}, which it must never see. It saw:\n{request}")]
    Seen {
        /// What was ruled out.
        text: String,
        /// All that the model was shown.
        request: String,
    },
}

impl ScriptedModel {
    /// A model with these answers.
    pub fn new(entries: impl IntoIterator<Item = ScriptEntry>) -> ScriptedModel {
        let model = ScriptedModel::default();
        model.extend(entries);
        model
    }

    /// Adds answers at the end of the script.
    pub fn extend(&self, entries: impl IntoIterator<Item = ScriptEntry>) {
        self.0.lock().entries.extend(entries);
    }

    /// Empties the script, and gives all that has gone wrong since the last time, entries left over included.
    pub fn take_faults(&self) -> Vec<ScriptFault> {
        let Script { entries, mut faults } = std::mem::take(&mut *self.0.lock());
        faults.extend(entries.into_iter().map(|entry| ScriptFault::LeftOver(entry.into())));
        faults
    }
}

impl Script {
    fn answer(&mut self, request: &ModelRequest) -> Result<Decision, ModelError> {
        let routes_next = self.entries.front().is_some_and(|entry| !entry.route.is_empty());
        if request.purpose == Purpose::Opening && !routes_next {
            return Ok(Decision::default());
        }
        let Some(entry) = self.entries.pop_front() else {
            let fault =
                ScriptFault::CallTooMany { agent: request.agent.clone(), purpose: request.purpose };
            let error = ModelError::Failed(fault.to_string());
            self.faults.push(fault);
            return Err(error);
        };
        if !(entry.sees.is_empty() && entry.never_sees.is_empty()) {
            let shown = request.visible_text();
            for text in entry.sees.iter().filter(|text| !shown.contains(*text)) {
                self.faults
                    .push(ScriptFault::NotSeen { text: text.clone(), request: shown.clone() });
            }
            for text in entry.never_sees.iter().filter(|text| shown.contains(*text)) {
                self.faults.push(ScriptFault::Seen { text: text.clone(), request: shown.clone() });
            }
        }
        entry.answer()
    }
}

#[async_trait]
impl Model for ScriptedModel {
    async fn decide(
        &self,
        request: &ModelRequest,
        preview: &Preview,
    ) -> Result<Decision, ModelError> {
        let decision = self.0.lock().answer(request)?;
        if request.purpose == Purpose::Agent && decision.routes.is_empty() {
            decision.say.split_inclusive(' ').for_each(|word| preview.push(word));
        }
        Ok(decision)
    }
}

fn asked(purpose: Purpose) -> &'static str {
    match purpose {
        Purpose::Agent => "for its next step",
        Purpose::Fill => "for an exit's data",
        Purpose::Opening | Purpose::Route => "where the message belongs",
        Purpose::Repair => "what an answer means",
        Purpose::Summary => "for a summary",
    }
}
