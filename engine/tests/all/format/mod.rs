//! From a project's text to what it does: reading, checking, templates and answers.

mod answers;
mod definition;
mod lints;
mod reading;
mod requests;
mod templates;
mod wording;

use std::sync::Arc;

use turnwise_engine::{
    Catalog, Conversation, Event, Fact, Input, Project, Role, Time,
    check::Diagnostic,
    load::{Checked, Source},
};

fn findings(yaml: &str) -> Vec<Diagnostic> {
    Checked::sources(vec![Source::new("project.yaml", yaml)]).report.diagnostics
}

fn codes(yaml: &str) -> Vec<&'static str> {
    findings(yaml).iter().map(|found| found.code).collect()
}

/// A conversation on Friday, 1 March 2030, at noon.
struct Chat {
    catalog: Catalog,
    conversation: Conversation,
    now: Time,
}

impl Chat {
    fn new(project: Project) -> Chat {
        let now = "2030-03-01T12:00:00Z".parse::<jiff::Timestamp>().unwrap().into();
        Chat {
            catalog: Catalog::new(Arc::new(project)),
            conversation: Conversation::new("test", now),
            now,
        }
    }

    fn from_yaml(yaml: &str) -> Chat {
        Chat::new(Project::from_yaml(yaml).unwrap())
    }

    /// The replies, each with its buttons.
    fn send(&mut self, text: &str) -> Vec<String> {
        let step = self
            .conversation
            .step(&self.catalog, Event::Input(Input::text(text)), self.now)
            .unwrap();
        let reply = |fact| match fact {
            Fact::Message(message) if message.role == Role::Assistant => {
                let buttons = message
                    .buttons
                    .iter()
                    .map(|button| format!(" [{}={}]", button.id, button.label));
                Some(buttons.fold(message.text.to_string(), |text, button| text + &button))
            }
            _ => None,
        };
        step.facts.into_iter().filter_map(reply).collect()
    }
}
