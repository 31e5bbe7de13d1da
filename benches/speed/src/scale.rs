//! One conversation alone, very many at once, and very long ones.

use std::{
    fs::File,
    io::{Seek, Write},
    ops::Range,
    time::{Duration, Instant},
};

use anyhow::{Result, bail, ensure};
use turnwise::{Builder, Input, Project, Status, Turnwise, engine::model::ModelRequest};

use crate::{
    Options,
    drive::{self, Customer, FLOW_CONVERSATIONS},
    figures::{Figure, figure, median_ms, resident},
    mailbox, model_use, quantile,
    stand_ins::{ModelFn, say},
    workloads::{FLOW_WARM_UP, FlowCustomer, loop_project},
};

pub const PIECES: &[&str] =
    &["lone", "session", "crowd", "parked", "long", "model-calls", "mailbox"];

pub async fn measure(piece: &str, options: &Options) -> Result<Vec<Figure>> {
    match piece {
        "lone" => lone(options).await,
        "session" => session(options).await,
        "crowd" => crowd(options).await,
        "parked" => parked(options).await,
        "restart" => restart(options, &options.piece[1]).await,
        "long" => long(options).await,
        "model-calls" => model_use::measure().await,
        "mailbox" => mailbox::measure().await,
        _ => bail!("no such measurement: {piece}"),
    }
}

/// Does `work` for each number, `at_once` at a time.
pub async fn for_each<F: Future<Output = Result<()>> + Send + 'static>(
    numbers: Range<usize>,
    at_once: usize,
    turnwise: &Turnwise,
    work: impl Fn(Turnwise, usize) -> F + Copy + Send + 'static,
) -> Result<()> {
    let lanes = drive::each(0..at_once, |lane| {
        let (turnwise, numbers) = (turnwise.clone(), numbers.clone());
        async move {
            for number in numbers.skip(lane).step_by(at_once) {
                work(turnwise.clone(), number).await?;
            }
            Ok(())
        }
    });
    lanes.await.map(drop)
}

async fn lone(options: &Options) -> Result<Vec<Figure>> {
    let turns = options.size(4_000);
    let (_folder, path) = options.new_file()?;
    let mut file = File::create(format!("{path}.sync"))?;
    let sync = median_ms(turns, async |_| {
        file.rewind()?;
        file.write_all(&[1; 4_096])?;
        Ok(file.sync_all()?)
    });
    let mut figures = vec![figure("the disk: writing one page and syncing it", sync.await?, "ms")];
    for (name, store) in [("SQLite", path), ("PostgreSQL", options.new_database()?)] {
        let turnwise = Builder::new(loop_project()?).store_at(store).start().await?;
        let mut customer = FlowCustomer::greet(turnwise.clone(), 0).await?;
        let time = median_ms(turns, async |turn| customer.turn(turn as u64).await).await?;
        let commits = turnwise.summary(&customer.id).await?.position - 1;
        figures.push(figure(format!("a lone turn on {name}"), time, "ms"));
        figures.push(figure(
            format!("commits a turn on {name}"),
            commits as f64 / turns as f64,
            "",
        ));
    }
    Ok(figures)
}

/// The growth from many sessions to twice as many, which leaves out what the process needs anyway. The transcripts
/// are on disk.
async fn session(options: &Options) -> Result<Vec<Figure>> {
    let sessions = options.size(20_000);
    let (_folder, path) = options.new_file()?;
    let turnwise = Builder::new(loop_project()?).store_at(path).start().await?;
    let mut marks = Vec::new();
    for first in [0, sessions] {
        for_each(first..first + sessions, 500, &turnwise, |turnwise, number| async move {
            let mut customer = FlowCustomer::greet(turnwise, number).await?;
            for turn in 0..FLOW_WARM_UP {
                customer.turn(turn).await?;
            }
            Ok(())
        })
        .await?;
        marks.push(resident()?);
    }
    let each = (marks[1] - marks[0]) / sessions as f64 / 1e3;
    Ok(vec![figure("a live session with 50 messages, resident", each, "KB")])
}

/// A tenth of the conversations are in a turn at any moment, and their turns begin evenly over time.
async fn crowd(options: &Options) -> Result<Vec<Figure>> {
    const DELAY: Duration = Duration::from_secs(2);
    let live = options.size(100_000);
    let waiting = live / 10;
    let (_folder, path) = options.new_file()?;
    let project =
        Project::from_yaml("name: desk\nstart: desk\nagents:\n  desk: {instructions: Help.}")?;
    let model = ModelFn(|request: &ModelRequest| {
        (if request.history.len() > 1 { DELAY } else { Duration::ZERO }, say("Gladly."))
    });
    let turnwise = Builder::new(project).store_at(path).model(model).start().await?;
    let ask = async |turnwise: Turnwise, number: usize, id: &str| {
        let input = Input::text("Can you help me?").with_id(id);
        let answer = turnwise.send(&format!("customer-{number}"), input).await?;
        ensure!(answer.messages.iter().map(|it| &it.text).eq(["Gladly."]), "wrong reply");
        Ok(())
    };
    for_each(0..live, 1_000, &turnwise, |turnwise, number| async move {
        turnwise.send(&format!("customer-{number}"), "Hello").await?;
        Ok(())
    })
    .await?;

    let began = tokio::time::Instant::now();
    let times = drive::each(0..waiting, |lane| {
        let turnwise = turnwise.clone();
        async move {
            tokio::time::sleep_until(began + DELAY * lane as u32 / waiting as u32).await;
            let mut times = Vec::new();
            for number in (lane..live).step_by(waiting) {
                let sent = Instant::now();
                ask(turnwise.clone(), number, "question").await?;
                times.push(sent.elapsed().div_duration_f64(DELAY));
            }
            Ok(times)
        }
    });
    let mut times = times.await?.concat();
    Ok(vec![
        figure(
            format!("answered, of {live} live with {waiting} at a time waiting 2 s"),
            times.len() as f64,
            "",
        ),
        figure("p50, over the model's delay", quantile(&mut times, 0.5), "x"),
        figure("p99, over the model's delay", quantile(&mut times, 0.99), "x"),
        figure("resident", resident()? / 1e6, "MB"),
    ])
}

const REMINDER: &str = "name: reminder
start: remind
flows:
  remind:
    start: pause
    nodes:
      pause: {wait: {for: 30d}, next: done}
      done: {end: {say: It is time.}}";

async fn parked(options: &Options) -> Result<Vec<Figure>> {
    let count = options.size(1_000_000);
    let (_folder, path) = options.new_file()?;
    let turnwise = Builder::new(Project::from_yaml(REMINDER)?).store_at(&path).start().await?;
    let began = Instant::now();
    for_each(0..count, 1_000, &turnwise, |turnwise, number| async move {
        let answer = turnwise.send(&format!("customer-{number}"), "Remind me").await?;
        ensure!(answer.status == Some(Status::Waiting), "it does not wait");
        Ok(())
    })
    .await?;
    let rate = count as f64 / began.elapsed().as_secs_f64();
    let stop = median_ms(1, async |_| Ok(turnwise.shutdown().await?)).await?;
    let mut figures = vec![
        figure(format!("parking {count} new conversations on timers"), rate, "a second"),
        figure("a clean stop", stop, "ms"),
        figure(
            "the file, for each",
            std::fs::metadata(&path)?.len() as f64 / count as f64,
            "bytes",
        ),
    ];
    figures.extend(options.in_own_process::<Vec<Figure>>(&["restart", &path])?);
    Ok(figures)
}

async fn restart(options: &Options, path: &str) -> Result<Vec<Figure>> {
    let began = Instant::now();
    let turnwise = Builder::new(Project::from_yaml(REMINDER)?).store_at(path).start().await?;
    turnwise.send(&format!("customer-{}", options.size(500_000)), "Are you there?").await?;
    let ready = began.elapsed().as_secs_f64() * 1e3;
    tokio::time::sleep(Duration::from_secs(2)).await;
    ensure!(turnwise.settle().await?.is_some(), "the timers are gone");
    Ok(vec![
        figure("after a restart: from starting to the first answer", ready, "ms"),
        figure("after a restart: resident", resident()? / 1e6, "MB"),
    ])
}

/// A thousand conversations of ten thousand turns. The store is closed around each stretch, to read its size.
async fn long(options: &Options) -> Result<Vec<Figure>> {
    let [stretch, middle, end] = [300, 5_000, 10_000].map(|turns| options.size(turns) as u64);
    let (_folder, path) = options.new_file()?;
    let (mut figures, mut from, mut size) = (Vec::new(), 0, 0);
    let first = FLOW_WARM_UP + stretch;
    for to in [FLOW_WARM_UP, first, middle - stretch, middle, end - stretch, end] {
        let builder = Builder::new(loop_project()?).store_at(&path);
        let turnwise = builder.start().await?;
        let customers = drive::each(0..FLOW_CONVERSATIONS, |number| {
            let turnwise = turnwise.clone();
            async move {
                if from == 0 {
                    return FlowCustomer::greet(turnwise, number).await;
                }
                let mut customer =
                    FlowCustomer { id: format!("customer-{number}").into(), turnwise };
                // A redelivery, which brings the session into memory and stores nothing.
                customer.turn(from - 1).await?;
                Ok(customer)
            }
        });
        let customers = customers.await?;
        let began = Instant::now();
        drive::each(customers, |mut customer| async move {
            for turn in from..to {
                customer.turn(turn).await?;
            }
            Ok(())
        })
        .await?;
        let (time, turns) = (began.elapsed(), (to - from) as f64 * FLOW_CONVERSATIONS as f64);
        turnwise.shutdown().await?;
        let before = std::mem::replace(&mut size, std::fs::metadata(&path)?.len());
        if [first, middle, end].contains(&to) {
            let all = to * FLOW_CONVERSATIONS as u64;
            let what = format!("up to turn {to} of a conversation, and {all} of the store");
            figures.push(figure(&what, time.as_secs_f64() * 1e6 / turns, "µs a turn"));
            figures.push(figure(what, (size - before) as f64 / turns, "bytes a turn"));
        }
        from = to;
    }
    Ok(figures)
}
