//! Reads lines on a thread of its own, so that timers can speak while nobody types.

use std::{
    collections::VecDeque,
    io::{self, BufRead, IsTerminal, Read},
    sync::mpsc,
};

use anyhow::{Context, ensure};
use rustyline::{Config, DefaultEditor, error::ReadlineError};
use tokio::sync::oneshot;

use super::screen::Screen;

/// Far above any message that a project takes. It keeps an endless line from filling the memory.
const MAX_LINE_BYTES: u64 = 16 << 20;

type Typed = anyhow::Result<Option<String>>;

/// Reads a line only when asked to, so that no prompt stands in the way of a reply.
pub struct Keyboard(mpsc::SyncSender<oneshot::Sender<Typed>>);

/// Line editing at a terminal, and plain lines otherwise.
pub fn open(trace: bool) -> anyhow::Result<(Keyboard, Screen)> {
    if !(io::stdin().is_terminal() && io::stdout().is_terminal()) {
        return Ok((Keyboard::spawn(piped_lines()), Screen::piped(trace)));
    }
    let mut editor = DefaultEditor::with_config(Config::builder().auto_add_history(true).build())?;
    // A dumb terminal has no printer, and no prompt to redraw either.
    let printer = editor.create_external_printer().ok();
    let mut screen = Screen::terminal(trace, printer.map(|printer| Box::new(printer) as _));
    screen.note("Write to begin. /help lists the commands, and Ctrl-D ends the chat.");
    let keyboard = Keyboard::spawn(move || match editor.readline("> ") {
        Err(ReadlineError::Eof | ReadlineError::Interrupted) => Ok(None),
        line => Ok(Some(line?)),
    });
    Ok((keyboard, screen))
}

impl Keyboard {
    fn spawn(mut read: impl FnMut() -> Typed + Send + 'static) -> Keyboard {
        let (requests, asked) = mpsc::sync_channel::<oneshot::Sender<Typed>>(1);
        std::thread::spawn(move || asked.into_iter().try_for_each(|reply| reply.send(read())));
        Keyboard(requests)
    }

    /// The next line, or `None` at the end of the input.
    pub async fn next(&mut self) -> Typed {
        let (reply, line) = oneshot::channel();
        self.0.send(reply)?;
        line.await?
    }
}

/// Lines may end in LF, CRLF or CR.
fn piped_lines() -> impl FnMut() -> Typed {
    let mut pending = VecDeque::new();
    move || {
        if pending.is_empty() {
            let mut text = String::new();
            let read = io::stdin().lock().take(MAX_LINE_BYTES).read_line(&mut text);
            let bytes = read.context("the input could not be read as UTF-8 text")?;
            ensure!((bytes as u64) < MAX_LINE_BYTES, "a line is longer than 16 MiB");
            let lines = text.trim_start_matches('\u{feff}').split_terminator(['\r', '\n']);
            pending.extend(lines.map(String::from));
        }
        Ok(pending.pop_front())
    }
}
