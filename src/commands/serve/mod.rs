//! `turnwise serve`: the gateway.

mod access;
mod edit;
mod reload;
mod signals;
mod workshop;

use std::{net::SocketAddr, path::PathBuf, process::ExitCode, sync::Arc, time::Duration};

use access::Access;
use anyhow::Context;
use tokio::net::{TcpListener, TcpSocket};
use tracing::level_filters::LevelFilter;
use turnwise::ProjectFiles;
use turnwise_actors::Settings;
use turnwise_gateway::{Gateway, Options, telemetry::Telemetry};

/// The arguments of `turnwise serve`.
#[derive(clap::Args)]
pub struct Args {
    /// A project's folder, or its one YAML file
    project: PathBuf,
    /// The address and port to answer on
    #[arg(long, env = "TURNWISE_LISTEN", default_value = "127.0.0.1:8080")]
    listen: String,
    /// A SQLite path, a postgres:// URL or `memory` [default: a SQLite file in .turnwise/ beside the project]
    #[arg(long, env = "TURNWISE_STORE", hide_env_values = true)]
    store: Option<String>,
    /// Reload the project whenever its files change
    #[arg(long)]
    watch: bool,
    /// Let the console edit the project's files. The folder may be empty
    #[arg(long)]
    edit: bool,
    /// Let the editor add tools, models and channels that run a command or read an environment variable
    #[arg(long, requires = "edit")]
    trust_editor: bool,
    /// Print the console's one-time sign-in link even when the output is not a terminal
    #[arg(long)]
    sign_in_link: bool,
    /// Erase conversations that have been still for this many days [default: keep them]
    #[arg(long, value_name = "DAYS", value_parser = clap::value_parser!(u32).range(1..))]
    retention_days: Option<u32>,
    /// How much to log: off, error, warn, info or debug
    #[arg(long, env = "TURNWISE_LOG", default_value = "info", value_name = "LEVEL")]
    log: LevelFilter,
}

/// Serves until it is told to stop.
pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let telemetry = Telemetry::install(args.log)?;
    // Every connection is a file, and many systems begin with room for 1,024.
    let _ = rlimit::increase_nofile_limit(65_536);
    tokio::runtime::Runtime::new()?.block_on(serve(args, &telemetry))?;
    Ok(ExitCode::SUCCESS)
}

async fn serve(args: Args, telemetry: &Telemetry) -> anyhow::Result<()> {
    let (stop_asked, hangup) = (signals::stop()?, signals::hangup()?);
    let access = Access::from_environment()?;

    let (folder, sources) = match args.edit {
        true => edit::files(&args.project)?,
        false => ProjectFiles::find(&args.project).map(|files| (files.folder, files.sources))?,
    };
    let stand_in = args.edit.then(|| edit::stand_in(&sources)).flatten();
    let project = stand_in.map_or_else(|| turnwise::load(&args.project), Ok)?;
    let editor = args.edit.then(|| edit::folder(&args.project, &folder)).transpose()?;
    let listener =
        listen(&args.listen).await.with_context(|| format!("cannot listen on {}", args.listen))?;
    let store = match args.store {
        Some(store) => store,
        None => super::default_store(&folder, "turnwise.db")?,
    };
    let settings = Settings {
        retention: args.retention_days.map(|days| Duration::from_hours(24) * days),
        // With the gateway's own waits, this ends within the 30 seconds that orchestrators allow.
        shutdown_grace: Duration::from_secs(10),
        ..Settings::default()
    };
    let builder = turnwise::Builder::new(project).store_at(store).settings(settings);
    let (project, ports, settings) = builder.into_parts().await?;
    let options = Options {
        metrics: Some(telemetry.metrics()),
        workshop: Some(Arc::new(workshop::BesideTheProject(folder))),
        editor: editor.map(|folder| Arc::new(folder.trusting_the_editor(args.trust_editor))),
        ..Options::new(access.keys.clone())
    };
    let gateway = Gateway::start(project.clone(), ports, settings, options).await?;

    let address = listener.local_addr()?;
    tracing::info!(project = project.name(), version = %project.version(), %address, "serving");
    access.announce(&gateway, address, args.sign_in_link);

    let reloading =
        reload::keep_current(gateway.clone(), args.project, sources, hangup, args.watch);
    let reloading = tokio::spawn(reloading);
    let stop = async {
        stop_asked.await;
        reloading.abort();
        tracing::info!("stopping");
    };
    gateway.serve(listener, stop).await?;
    tracing::info!("stopped");
    Ok(())
}

/// With a deep queue, so that a thousand clients can connect at once.
async fn listen(address: &str) -> anyhow::Result<TcpListener> {
    let address =
        tokio::net::lookup_host(address).await?.next().context("the name has no address")?;
    let socket = match address {
        SocketAddr::V4(_) => TcpSocket::new_v4()?,
        SocketAddr::V6(_) => TcpSocket::new_v6()?,
    };
    socket.set_reuseaddr(true)?;
    socket.bind(address)?;
    Ok(socket.listen(4096)?)
}
