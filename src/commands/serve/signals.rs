//! What the operating system tells the server. Both listen from the moment that they are called.

use std::io;

#[cfg(unix)]
use tokio::signal::unix::{SignalKind, signal};
#[cfg(windows)]
pub use tokio::signal::windows::{CtrlBreak as Hangup, ctrl_break as hangup};

#[cfg(unix)]
pub type Hangup = tokio::signal::unix::Signal;

#[cfg(unix)]
pub fn hangup() -> io::Result<Hangup> {
    signal(SignalKind::hangup())
}

/// Completes at SIGTERM or Ctrl-C.
pub fn stop() -> io::Result<impl Future<Output = ()>> {
    #[cfg(unix)]
    let (mut terminate, mut interrupt) =
        (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    #[cfg(windows)]
    let (mut terminate, mut interrupt) =
        (tokio::signal::windows::ctrl_close()?, tokio::signal::windows::ctrl_c()?);
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}
