//! Tests of the library and the command-line tool, as one binary.
