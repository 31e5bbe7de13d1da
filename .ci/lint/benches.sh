#!/usr/bin/env bash
# The benchmark's peers, which are outside the workspace.
set -euo pipefail

venv=${XDG_CACHE_HOME:-$HOME/.cache}/turnwise-ci/benches
[ -d "$venv" ] || python3 -m venv "$venv"
"$venv/bin/pip" install --quiet ruff mypy --requirement benches/peers/requirements.txt
"$venv/bin/ruff" check --no-cache benches/peers
"$venv/bin/ruff" format --no-cache --check --line-length 100 benches/peers
"$venv/bin/mypy" --strict --cache-dir "$venv/mypy" benches/peers/langgraph_flow.py
cargo fmt --check --manifest-path benches/peers/Cargo.toml
