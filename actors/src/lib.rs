//! The runtime of Turnwise, on ractor.
