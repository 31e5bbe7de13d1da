//! Tests of the library and the command-line tool, as one binary.

mod chat;
mod docs;
mod examples;
mod rules;
mod scenarios;
mod support;
