//! Runs one workload on a Rust peer, and prints what it did as JSON: `peers WORKLOAD SECONDS [URL]`.

mod agent;
#[path = "../../speed/src/drive.rs"]
mod drive;
mod flow;

use std::time::Duration;

use anyhow::{Result, bail};
use tokio::runtime::{Builder, Runtime};

// The same allocator as Turnwise's side.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> Result<()> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let args: Vec<&str> = args.iter().map(String::as_str).collect();
    let [workload, seconds, url @ ..] = &args[..] else {
        bail!("usage: peers WORKLOAD SECONDS [URL]");
    };
    let time = Duration::from_secs_f64(seconds.parse()?);
    let run = match (*workload, url) {
        ("flow-step", []) => {
            Builder::new_current_thread().enable_all().build()?.block_on(flow::in_memory(time))
        }
        ("flow-memory", []) => Runtime::new()?.block_on(flow::in_memory(time)),
        ("flow-postgres", [url]) => Runtime::new()?.block_on(flow::on_postgres(url, time)),
        ("agent-turn", [url]) => Runtime::new()?.block_on(agent::run(url, time)),
        _ => bail!("no such workload: {args:?}"),
    }?;
    println!("{}", serde_json::to_string(&run)?);
    Ok(())
}
