//! The manual's pages that have Rust in them, so that it runs as doctests.

#[doc = include_str!("../docs/models.md")]
struct Models;

#[doc = include_str!("../docs/tools.md")]
struct Tools;

#[doc = include_str!("../docs/embedding.md")]
struct Embedding;

#[cfg(feature = "gateway")]
#[doc = include_str!("../docs/deploying.md")]
struct Deploying;

#[doc = include_str!("../README.md")]
struct Readme;
