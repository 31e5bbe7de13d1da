//! Faults that users of other engines report, each with its right outcome.

mod history;
mod races;
mod restarts;
