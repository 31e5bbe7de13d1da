//! What a typed line means.

use std::time::Duration;

use anyhow::{Context, anyhow, ensure};
use turnwise_engine::{GateId, Input, OperatorAction, format::Period};

pub const HELP: &str = "\
Each line is a message from the customer, unless it is one of these:
  /event NAME [JSON]   Send an event from the business, with its data
  /approve [N]         As an operator, approve a confirmation
  /reject [N]          As an operator, decline it
  /take_over           As an operator, take the conversation
  /say TEXT            As an operator, write to the customer
  /release             As an operator, give the conversation back
  /cancel              As an operator, cancel what is waiting
  /reset               End the session
  /wait DURATION       Let timers run, such as for 10s
  /state               Show the owner, the node and the variables
  /save [NAME]         Save the conversation as a scenario
  /help, /quit";

pub enum Line {
    Send(Input),
    Wait(Duration),
    Save(String),
    State,
    Help,
    Quit,
    Blank,
}

pub fn parse(typed: &str) -> anyhow::Result<Line> {
    let (word, rest) = first_word(typed);
    let operator = |action| Line::Send(Input::operator(action));
    Ok(match word {
        "" => Line::Blank,
        "/event" => Line::Send(event(rest)?),
        "/approve" => operator(OperatorAction::Approve(gate(rest)?)),
        "/reject" => operator(OperatorAction::Reject(gate(rest)?)),
        "/take_over" => operator(OperatorAction::TakeOver),
        "/say" => operator(OperatorAction::Say(rest.into())),
        "/release" => operator(OperatorAction::Release),
        "/cancel" => operator(OperatorAction::Cancel),
        "/reset" => operator(OperatorAction::Reset),
        "/wait" => Line::Wait(rest.parse::<Period>().map_err(|why| anyhow!(why))?.0),
        "/save" => Line::Save(if rest.is_empty() { "saved chat" } else { rest }.into()),
        "/state" => Line::State,
        "/help" => Line::Help,
        "/quit" => Line::Quit,
        _ => Line::Send(Input::text(typed)),
    })
}

fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim();
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim()))
}

fn event(text: &str) -> anyhow::Result<Input> {
    let (name, data) = first_word(text);
    ensure!(!name.is_empty(), "name the event, as in `/event order_shipped {{\"order\": \"A1\"}}`");
    if data.is_empty() {
        return Ok(Input::event(name));
    }
    Ok(Input::event(name)
        .with_data(serde_json::from_str(data).context("the event's data is not JSON")?))
}

fn gate(text: &str) -> anyhow::Result<Option<GateId>> {
    let number = (!text.is_empty()).then(|| text.parse().map(GateId));
    number.transpose().context("a confirmation is named by its number")
}
