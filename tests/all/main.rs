//! Tests of the library and the command-line tool, as one binary.

mod chat;
mod console;
mod crash;
mod docs;
mod embedding;
mod examples;
#[cfg(all(unix, feature = "gateway"))]
mod load;
#[cfg(feature = "gateway")]
mod notices;
mod project_commands;
#[cfg(all(unix, feature = "gateway", feature = "postgres"))]
mod replicas;
#[cfg(feature = "router")]
mod router;
mod rules;
mod scenarios;
#[cfg(feature = "gateway")]
mod serve;
#[cfg(feature = "gateway")]
mod server;
mod stored;
mod support;
#[cfg(feature = "gateway")]
mod telemetry;
