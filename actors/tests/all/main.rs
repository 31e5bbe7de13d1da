//! The runtime, tested through its handle.

mod faults;
mod following;
mod limits;
mod outage;
mod redelivery;
mod replicas;
mod simulation;
mod supervision;
mod support;
mod telemetry;
mod upkeep;
