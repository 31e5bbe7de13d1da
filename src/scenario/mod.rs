//! Scenarios: conversations that are written down as tests.
//!
//! A [`Runner`] plays each one through the real runtime, on the memory store and a virtual clock, with a script in
//! place of the model and stand-ins in place of outside tools.
//!
//! ```
//! use turnwise::scenario::{Runner, Suite};
//!
//! # #[tokio::main]
//! # async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let runner = Runner::new(turnwise::load("examples/refund")?);
//! for scenario in Suite::load("examples/refund/refund.test.yaml")?.scenarios() {
//!     let run = runner.run(scenario).await?;
//!     assert!(run.passed(), "{run}");
//! }
//! # Ok(())
//! # }
//! ```

mod coverage;
mod expect;
mod format;
mod record;
mod report;
mod runner;
mod secrets;
mod stand_in;
mod step;
mod suite;
mod test_values;
mod trace;

pub use coverage::{Coverage, Gap};
pub use expect::{Called, Expect};
pub use format::{ChannelFlags, Moment, OneOrList, Scenario};
pub use report::{Failure, Fault, Run};
pub use runner::Runner;
pub use stand_in::{StandIn, StandInError, StandInFailure, StandIns};
pub use step::{OperatorStep, Step, Typed};
pub use suite::{Suite, SuiteError};
pub use trace::{describe, printable};
