//! The HTTP API, channels and console of Turnwise.
