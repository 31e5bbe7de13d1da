//! Runs a page's commands.

use std::{
    fs,
    net::TcpListener,
    os::unix::{fs::PermissionsExt, process::CommandExt},
    path::Path,
    process::{Command, Stdio},
    time::{Duration, Instant},
};

use super::page::{Block, Page, root};

const PATIENCE: Duration = Duration::from_secs(600);

const TURNWISE: &str = r#"#!/usr/bin/env bash
if [[ $1 == serve && $* != *--listen* ]]; then set -- "$@" --listen "127.0.0.1:$DOCS_PORT"; fi
exec "$DOCS_BUILT/turnwise" "$@"
"#;

const CARGO: &str = r#"#!/usr/bin/env bash
[[ $1 == run ]] || exit 0
program=turnwise
shift
while [[ $1 == -* ]]; do
  case $1 in
    --) shift; break ;;
    --example)
      program=$DOCS_BUILT/examples/$2
      # `cargo test` builds the examples, unless it is told which targets to test.
      [[ -x $program ]] || (cd "$CARGO_MANIFEST_DIR" && "$CARGO" build --quiet --workspace --example "$2")
      shift ;;
    -p | --bin | --features) shift ;;
  esac
  shift
done
exec "$program" "$@"
"#;

const PRELUDE: &str = r#"set -e
stop_server() { if [[ $server ]]; then kill "$server"; wait "$server" || true; fi; }
await_server() { until (: <>"/dev/tcp/127.0.0.1/$DOCS_PORT") 2>/dev/null; do kill -0 "$server"; sleep 0.05; done; }
"#;

/// Gives what went wrong. With `everything`, the blocks that need an environment variable run too.
pub fn run(page: &Page, everything: bool) -> Vec<String> {
    let scratch = tempfile::tempdir().unwrap();
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port().to_string();
    let runs = |block: &Block| {
        block.value("needs").is_none() || everything && block.needed_variable().is_some()
    };
    let blocks = || page.blocks.iter().enumerate();
    let script: String = blocks().filter(|(_, block)| runs(block)).filter_map(step).collect();
    let succeeded =
        script.is_empty() || bash(&script.replace("8080", &port), scratch.path(), &port);

    let printed = |index: usize| {
        let text = fs::read_to_string(scratch.path().join(format!("{index}.out"))).ok()?;
        Some(text.replace(&port, "8080"))
    };
    if !succeeded {
        let (block, output) =
            blocks().rev().find_map(|(at, block)| Some((block, printed(at)?))).unwrap();
        return vec![format!("{} went wrong:\n{}\n{output}", block.place, block.text)];
    }
    let unmet = |(at, expected): (usize, &Block)| {
        let output = printed(page.blocks[..at].iter().rposition(|block| block.language == "sh")?)?;
        let mut lines = output.lines().map(str::trim);
        let missing = (expected.text.lines().map(str::trim).filter(|line| !line.is_empty())).find(
            |wanted| {
                !lines.any(|line| {
                    wanted.strip_suffix('…').map_or(line == *wanted, |it| line.starts_with(it))
                })
            },
        )?;
        Some(format!("{}: {missing:?} was not printed here:\n{output}", expected.place))
    };
    blocks().filter(|(_, block)| block.is("output")).filter_map(unmet).collect()
}

/// The block as a piece of the page's script.
fn step((index, block): (usize, &Block)) -> Option<String> {
    let text = block.text.trim_end();
    let commands = if let Some(file) = block.value("file") {
        format!("mkdir -p \"$(dirname {file})\"\ncat >{file} <<'END_OF_FILE'\n{text}\nEND_OF_FILE")
    } else if block.language != "sh" {
        return None;
    } else if block.is("server") {
        // After a comment, the `&` would be part of it.
        let (before, last) = text.rsplit_once('\n').unwrap_or(("", text));
        let last = last.split(" #").next()?;
        format!("stop_server\n{before}\n{last} &\nserver=$!\nawait_server")
    } else if block.is("fails") {
        format!("if (\n{text}\n); then echo 'This was to fail.'; exit 1; fi")
    } else {
        text.to_owned()
    };
    let needed = block.needed_variable().map(|name| format!(": \"${{{name}:?must be set}}\"\n"));
    Some(format!(
        "{{\n{}{commands}\n}} >\"$DOCS_SCRATCH/{index}.out\" 2>&1\n",
        needed.unwrap_or_default()
    ))
}

fn bash(script: &str, scratch: &Path, port: &str) -> bool {
    let (bin, work) = (scratch.join("bin"), scratch.join("work"));
    fs::create_dir(&bin).unwrap();
    for (name, text) in [("turnwise", TURNWISE), ("cargo", CARGO)] {
        fs::write(bin.join(name), text).unwrap();
        fs::set_permissions(bin.join(name), fs::Permissions::from_mode(0o755)).unwrap();
    }
    crate::support::copy_folder(&root().join("examples"), &work.join("examples"));

    let mut child = crate::support::without_model(&mut Command::new("bash"))
        .args(["-c", &format!("{PRELUDE}{script}")])
        .current_dir(work)
        .env("PATH", format!("{}:{}", bin.display(), std::env::var("PATH").unwrap()))
        .env("DOCS_BUILT", Path::new(env!("CARGO_BIN_EXE_turnwise")).parent().unwrap())
        .env("DOCS_SCRATCH", scratch)
        .env("DOCS_PORT", port)
        .stdin(Stdio::null())
        .process_group(0)
        .spawn()
        .unwrap();
    let deadline = Instant::now() + PATIENCE;
    while child.try_wait().unwrap().is_none() && Instant::now() < deadline {
        std::thread::sleep(Duration::from_millis(10));
    }
    // The page's process group holds whatever it left running.
    let stop = format!("kill -KILL -- -{} 2>/dev/null", child.id());
    Command::new("bash").args(["-c", &stop]).status().unwrap();
    child.wait().unwrap().success()
}
