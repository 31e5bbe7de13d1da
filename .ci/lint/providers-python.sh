#!/usr/bin/env bash
set -euo pipefail
options=(--no-cache --config gateway/tests/python/ruff.toml providers/tests/python)
"$TURNWISE_PEERS_PYTHON" -m ruff check "${options[@]}"
"$TURNWISE_PEERS_PYTHON" -m ruff format --check "${options[@]}"
