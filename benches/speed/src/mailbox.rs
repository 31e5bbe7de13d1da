//! The floor under `flow-memory`: the same load on actors that answer at once.

use std::time::Duration;

use anyhow::Result;
use ractor::{Actor, ActorProcessingErr, ActorRef};
use tokio::sync::oneshot;

use crate::{
    drive::{self, Customer, FLOW_CONVERSATIONS},
    figures::{Figure, figure},
};

struct Echo;

impl Actor for Echo {
    type Msg = oneshot::Sender<()>;
    type State = ();
    type Arguments = ();

    async fn pre_start(&self, _: ActorRef<Self::Msg>, (): ()) -> Result<(), ActorProcessingErr> {
        Ok(())
    }

    async fn handle(
        &self,
        _: ActorRef<Self::Msg>,
        reply: Self::Msg,
        (): &mut (),
    ) -> Result<(), ActorProcessingErr> {
        let _ = reply.send(());
        Ok(())
    }
}

impl Customer for ActorRef<oneshot::Sender<()>> {
    async fn turn(&mut self, _: u64) -> Result<()> {
        let (reply, replied) = oneshot::channel();
        self.cast(reply)?;
        Ok(replied.await?)
    }

    /// An echo keeps nothing.
    async fn audit(&mut self, _: u64) -> Result<()> {
        Ok(())
    }
}

pub async fn measure() -> Result<Vec<Figure>> {
    let spawn = |_| async { Ok(Actor::spawn(None, Echo, ()).await?.0) };
    let actors = drive::each(0..FLOW_CONVERSATIONS, spawn).await?;
    let run = drive::drive(actors, 1, Duration::from_secs(2)).await?;
    Ok(vec![figure(
        "round trips to an actor that does nothing",
        run.turns as f64 / run.seconds,
        "a second",
    )])
}
