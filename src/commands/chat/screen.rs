//! Shows a conversation: replies on stdout, and all else on stderr.

use std::{
    collections::HashSet,
    io::{self, IsTerminal, Write},
};

use clap::builder::styling::{AnsiColor, Style};
use rustyline::ExternalPrinter;
use turnwise::scenario::{describe, printable};
use turnwise_actors::Update;
use turnwise_engine::{Approver, Fact, Message, Role, Text};

#[derive(Default)]
pub struct Screen {
    trace: bool,
    terminal: bool,
    /// Writes above the prompt, and draws it again.
    printer: Option<Box<dyn ExternalPrinter>>,
    prompting: bool,
    /// The part of a reply that is on the screen before it is final.
    streamed: String,
    /// Without a trace, each is told once.
    problems: HashSet<Text>,
}

impl Screen {
    pub fn piped(trace: bool) -> Screen {
        Screen { trace, ..Screen::default() }
    }

    pub fn terminal(trace: bool, printer: Option<Box<dyn ExternalPrinter>>) -> Screen {
        Screen { trace, terminal: true, printer, ..Screen::default() }
    }

    pub fn is_terminal(&self) -> bool {
        self.terminal
    }

    pub fn prompting(&mut self, prompting: bool) {
        self.prompting = prompting;
    }

    pub fn show(&mut self, update: &Update) -> anyhow::Result<()> {
        match update {
            Update::Preview(fragment) if self.terminal && !self.prompting => {
                let fragment = printable(fragment);
                let fragment =
                    if self.streamed.is_empty() { fragment.trim_start() } else { &fragment };
                self.streamed.push_str(fragment);
                self.write(fragment)
            }
            Update::Preview(_) => Ok(()),
            Update::PreviewReset => self.withdraw(),
            Update::Step(step) => {
                // A streamed reply is finished before the trace of its step.
                let continues = |fact: &Fact| matches!(fact, Fact::Message(it) if !self.streamed.is_empty() && it.role == Role::Assistant);
                let first = step.facts.iter().position(continues);
                let rest = (0..step.facts.len()).filter(|&at| Some(at) != first);
                if first.is_none() {
                    self.withdraw()?;
                }
                first.into_iter().chain(rest).try_for_each(|at| self.fact(&step.facts[at]))
            }
        }
    }

    /// Shows a message from before this chat. Through a pipe it is no reply.
    pub fn recall(&mut self, message: &Message) -> anyhow::Result<()> {
        if self.terminal {
            return self.reply(message);
        }
        self.note(render(message).trim_end());
        Ok(())
    }

    pub fn note(&mut self, text: &str) {
        self.aside(Style::new().dimmed(), text);
    }

    pub fn warn(&mut self, text: &str) {
        self.aside(AnsiColor::Yellow.on_default(), text);
    }

    fn fact(&mut self, fact: &Fact) -> anyhow::Result<()> {
        let line = || describe(fact).unwrap_or_default();
        match fact {
            Fact::Message(message) if message.role != Role::Customer => return self.reply(message),
            Fact::Message(_) => {}
            Fact::Problem { message, .. } => {
                if self.problems.insert(message.clone()) || self.trace {
                    self.warn(&line());
                }
            }
            Fact::GateOpened(gate) if gate.by == Approver::Operator => {
                self.note(&format!("· {} (/approve or /reject)", line()));
            }
            Fact::HandoverRequested(_) => self.note(&format!("· {} (/say TEXT, /release)", line())),
            _ => {
                let tell = self.trace || matches!(fact, Fact::TurnEnded(_));
                if let Some(line) = describe(fact).filter(|_| tell) {
                    self.note(&format!("· {line}"));
                }
            }
        }
        Ok(())
    }

    fn reply(&mut self, message: &Message) -> anyhow::Result<()> {
        let text = render(message);
        let streamed = std::mem::take(&mut self.streamed);
        match text.strip_prefix(streamed.trim_end()) {
            Some(rest) => self.write(rest),
            None => self.write(&format!("{WITHDRAWN}{text}")),
        }
    }

    fn withdraw(&mut self) -> anyhow::Result<()> {
        if std::mem::take(&mut self.streamed).is_empty() { Ok(()) } else { self.write(WITHDRAWN) }
    }

    fn write(&mut self, text: &str) -> anyhow::Result<()> {
        if let Some(printer) = self.printer.as_mut().filter(|_| self.prompting) {
            return Ok(printer.print(text.into())?);
        }
        let mut stdout = io::stdout().lock();
        stdout.write_all(text.as_bytes())?;
        Ok(stdout.flush()?)
    }

    fn aside(&mut self, style: Style, text: &str) {
        let text = printable(text);
        let above_prompt = self.prompting && io::stderr().is_terminal();
        let printer = self.printer.as_mut().filter(|_| above_prompt);
        if printer.is_none_or(|printer| printer.print(format!("{text}\n")).is_err()) {
            anstream::eprintln!("{style}{text}{style:#}");
        }
    }
}

const WITHDRAWN: &str = " [not sent]\n";

fn render(message: &Message) -> String {
    let buttons = turnwise::Button::listed(&message.buttons).map(|line| format!("  {line}\n"));
    printable(&format!("{}\n{}", message.text, buttons.collect::<String>()))
}
