#!/usr/bin/env bash
# The console's source, and that the files which the gateway embeds were built from it.
set -euo pipefail
cd gateway/console
npm run --silent lint

built=$(mktemp -d)
trap 'rm -r "$built"' EXIT
TURNWISE_ASSETS=$built npm run --silent build
diff --recursive --brief "$built" ../assets || {
  echo 'gateway/assets is out of date: run `npm run build` in gateway/console' >&2
  exit 1
}
