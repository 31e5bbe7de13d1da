#!/usr/bin/env bash
# Licences and bans, and what each crate may depend on.
set -euo pipefail

tools=${XDG_CACHE_HOME:-$HOME/.cache}/turnwise-ci/cargo-deny
if [[ ! -x $tools/bin/cargo-deny ]]; then
  if command -v micromamba >/dev/null; then
    micromamba create --quiet --yes --prefix "$tools" --channel conda-forge cargo-deny
  else
    cargo install --locked --root "$tools" cargo-deny
  fi
fi
"$tools/bin/cargo-deny" check licenses bans sources

must_lack() {
  local pattern=$1 tree
  shift
  tree=$(cargo tree --edges normal --prefix none "$@")
  if grep -E "^($pattern) " <<<"$tree"; then
    echo "error: cargo tree $* must not have the crates above" >&2
    return 1
  fi
}
must_lack 'tokio|reqwest|rusqlite' --package turnwise-engine
must_lack 'axum|tokio-postgres|turnwise-classifier|rmcp|clap' --package turnwise --no-default-features
