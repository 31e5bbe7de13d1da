#!/usr/bin/env bash
set -euo pipefail
"$TURNWISE_PEERS_PYTHON" -m ruff check --no-cache gateway/tests/python
"$TURNWISE_PEERS_PYTHON" -m ruff format --no-cache --check gateway/tests/python
