//! Everything else that users call, on a small store and on a large one.

use std::{fmt::Write, time::Duration};

use anyhow::{Context, Result, ensure};
use serde_json::json;
use turnwise::{
    Builder, Input, Project, Role, Seq, Turnwise, Update,
    engine::model::{Call, Decision, Entry, ModelRequest},
    store::Filter,
};

use crate::{
    Options,
    figures::{Figure, figure, median_ms},
    scale::for_each,
    stand_ins::{ModelFn, say},
};

pub const PIECES: &[&str] =
    &["project", "sqlite-small", "sqlite-large", "postgres-small", "postgres-large"];

/// Each call is timed this often, each time on another conversation.
const SAMPLES: usize = 15;

pub async fn measure(piece: &str, options: &Options) -> Result<Vec<Figure>> {
    let Some((kind, size)) = piece.split_once('-') else { return project().await };
    let (folder, file) = options.new_file()?;
    let store = if kind == "sqlite" { file } else { options.new_database()? };
    let (conversations, turns) =
        if size == "small" { (1_000, 50) } else { (options.size(200_000), options.size(5_000)) };

    let turnwise = start(&store).await?;
    fill(&turnwise, conversations, turns).await?;
    turnwise.shutdown().await?;
    let turnwise = start(&store).await?;
    let mut times = turns_of_each_kind(&turnwise).await?;
    times.extend(reads(&turnwise, turns).await?);
    let erase = median_ms(SAMPLES, async |number| {
        ensure!(turnwise.erase(&long(number)).await?, "there was nothing to erase");
        Ok(())
    });
    times.push(("erasing a conversation", erase.await?));
    if kind == "sqlite" {
        let backup = async |_| Ok(turnwise.backup(&folder.path().join("copy.db")).await?);
        times.push(("a backup", median_ms(1, backup).await?));
    }
    times.push((
        "a clean stop after erasure",
        median_ms(1, async |_| Ok(turnwise.shutdown().await?)).await?,
    ));
    let label = |what| format!("{what} ({kind}, {conversations} conversations, {turns} turns)");
    Ok(times.into_iter().map(|(what, time)| figure(label(what), time, "ms")).collect())
}

async fn project() -> Result<Vec<Figure>> {
    let mut figures = Vec::new();
    for nodes in [10, 500, 5_000] {
        let mut yaml =
            String::from("name: long\nstart: long\nvariables:\n  answer: {type: string}\n");
        yaml += "flows:\n  long:\n    start: n0\n    nodes:\n";
        for node in 0..nodes {
            let (text, next) = ("'After {{ answer | default(0) }}, what?'", (node + 1) % nodes);
            writeln!(
                yaml,
                "      n{node}: {{ask: {{text: {text}, into: answer}}, next: n{next}}}"
            )?;
        }
        let time = median_ms(5, async |_| Ok(Project::from_yaml(&yaml).map(drop)?)).await?;
        figures.push(figure(
            format!("loading and checking a project of {nodes} nodes"),
            time,
            "ms",
        ));
    }
    Ok(figures)
}

/// Its model calls the tool that the customer names, and otherwise replies.
async fn start(store: &str) -> Result<Turnwise> {
    let model = ModelFn(|request: &ModelRequest| {
        let decision = match request.history.last() {
            Some(Entry::Said(Role::Customer, text))
                if request.tools.iter().any(|it| it.name == *text) =>
            {
                Decision { calls: vec![Call::new(text.clone(), json!({}))], ..Decision::default() }
            }
            _ => say("Gladly."),
        };
        (Duration::ZERO, decision)
    });
    let project = Project::from_yaml(include_str!("operations.yaml"))?;
    Ok(Builder::new(project).store_at(store).model(model).start().await?)
}

fn long(number: usize) -> String {
    format!("long-{number}")
}

/// Short conversations, of which the last hundred wait for a person, and a few of `turns` turns.
async fn fill(turnwise: &Turnwise, conversations: usize, turns: usize) -> Result<()> {
    for_each(0..conversations, 1_000, turnwise, |turnwise, number| async move {
        Ok(turnwise.send(&format!("short-{number}"), "Hello").await.map(drop)?)
    })
    .await?;
    for_each(conversations - 100..conversations, 100, turnwise, |turnwise, number| async move {
        Ok(turnwise.send(&format!("short-{number}"), "escalate").await.map(drop)?)
    })
    .await?;
    for_each(0..SAMPLES * turns, SAMPLES, turnwise, |turnwise, number| async move {
        let input = Input::text("Can you help me?").with_id(number.to_string());
        Ok(turnwise.send(&long(number % SAMPLES), input).await.map(drop)?)
    })
    .await
}

async fn turns_of_each_kind(turnwise: &Turnwise) -> Result<Vec<(&'static str, f64)>> {
    let mut times = Vec::new();
    for (what, input, replies) in [
        ("an agent's turn on a cold session", Input::text("Hello").with_id("again"), 1),
        ("the same on a live session", Input::text("Hello"), 1),
        ("a redelivery", Input::text("Hello").with_id("again"), 1),
        ("a turn with a tool flow", Input::text("look_up"), 1),
        ("a turn with a transfer there and back", Input::text("visit"), 2),
    ] {
        let turn = median_ms(SAMPLES, async |number| {
            let answer = turnwise.send(&long(number), input.clone()).await?;
            ensure!(answer.messages.len() == replies, "{what} gave {:?}", answer.messages);
            Ok(())
        });
        times.push((what, turn.await?));
    }
    Ok(times)
}

async fn reads(turnwise: &Turnwise, turns: usize) -> Result<Vec<(&'static str, f64)>> {
    let mut times = Vec::new();
    let view = async |number| Ok(turnwise.view(&format!("short-{number}")).await.map(drop)?);
    times.push(("a conversation's view", median_ms(SAMPLES, view).await?));
    for (what, after) in [("a transcript's first 50", 0), ("a transcript's middle 50", turns)] {
        let page = median_ms(SAMPLES, async |number| {
            let page = turnwise.transcript(&long(number), Seq(after as u64), 50).await?;
            ensure!(page.items.len() == 50, "{what} were {}", page.items.len());
            Ok(())
        });
        times.push((what, page.await?));
    }
    for (what, filter) in [
        ("a list of the newest 50", Filter { newest_first: true, ..Filter::default() }),
        ("a list of 50 by owner", Filter { owner: Some("human".into()), ..Filter::default() }),
        ("the operators' inbox", Filter { needs_person: true, ..Filter::default() }),
        ("a queue", Filter { queue: Some("billing".into()), ..Filter::default() }),
    ] {
        let list = median_ms(SAMPLES, async |_| {
            ensure!(turnwise.list(&filter, None, 50).await?.items.len() == 50, "{what} is short");
            Ok(())
        });
        times.push((what, list.await?));
    }
    let resume = median_ms(SAMPLES, async |number| {
        let mut events = turnwise.subscribe(&long(number), Some(turns as u64)).await?;
        for position in (turns as u64 + 1..).take(50) {
            let step = match events.next().await? {
                Update::Step(step) => Some(step),
                _ => None,
            };
            ensure!(
                step.context("a step is missing")?.position == position,
                "a step is out of order"
            );
        }
        Ok(())
    });
    times.push(("an event stream resumed, to its 50th step", resume.await?));
    Ok(times)
}
