//! The words of a repair that is answered in JSON.

use super::{field, saved};
use crate::model::{ModelRequest, repair::topic};

pub(super) const SYSTEM: &str = "A customer is filling in a form. List the values that their message states, and no \
    others. Copy the words of the message that give each. Never guess a value.\nAnswer with one JSON object.";

/// A form that is nobody's.
const SAMPLE_FORM: &str = r#"Fields:
- guests: integer (how many people come)
- weekday: string (the day)
- sitting: "early" or "late" (when they come)
- topic, if the message is about one of these instead:
  - "parking": questions about parking
"#;

/// Its questions, each with a message and what that gives.
const SAMPLES: [(&str, &str, &str); 6] = [
    ("For how many guests?", "three please", r#"{"words": "three", "give": {"guests": 3}}"#),
    ("For how many guests?", "hold on, I am not sure", ""),
    (
        "For how many guests?",
        "is there a car park?",
        r#"{"words": "car park", "give": {"topic": "parking"}}"#,
    ),
    (
        "For how many guests?",
        "a table on Monday for my aunt",
        r#"{"words": "Monday", "give": {"weekday": "Monday"}}"#,
    ),
    (
        "Early or late?",
        "oh no, we are five after all",
        r#"{"words": "five", "give": {"guests": 5}}"#,
    ),
    (
        "Which day?",
        "on Friday, late, and yes book it",
        r#"{"words": "Friday", "give": {"weekday": "Friday"}}, {"words": "late", "give": {"sitting": "late"}}"#,
    ),
];

/// What is asked and what is answered in each worked example. They never change, so a server's cache keeps them.
pub(in crate::model) fn examples() -> [(String, String); 6] {
    let mut form = SAMPLE_FORM;
    SAMPLES.map(|(question, message, given)| {
        let asked = std::mem::take(&mut form).to_owned() + &exchange(question, message);
        (asked, format!(r#"{{"variables": [{given}]}}"#))
    })
}

/// The customer's own form, with their message.
pub(in crate::model) fn task(request: &ModelRequest, question: &str, message: &str) -> String {
    let mut lines = vec!["Another form.\nFields:".to_owned()];
    lines.extend(request.fills.iter().map(field));
    if !request.routes.is_empty() {
        lines.push(format!("- {}, if the message is about one of these instead:", topic(request)));
        lines.extend(
            request.routes.iter().map(|it| format!("  - \"{}\": {}", it.name, it.description)),
        );
    }
    lines.extend((!request.instructions.is_empty()).then(|| request.instructions.to_string()));
    lines.extend(saved(request));
    lines.push(exchange(question, message));
    lines.join("\n")
}

/// The message comes last, so nothing in it can pass for a part of the form.
fn exchange(question: &str, message: &str) -> String {
    format!("Question: {question}\nMessage: {message}")
}
