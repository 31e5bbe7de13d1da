//! Tests of the library and the command-line tool, as one binary.

mod chat;
mod crash;
mod docs;
mod embedding;
mod examples;
mod project_commands;
mod rules;
mod scenarios;
mod support;
