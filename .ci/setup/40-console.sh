# The console's packages, and the browser that its tests run in.
if [ -z "${TURNWISE_CHROMIUM:-}" ]; then
  if ! command -v chromium >/dev/null; then
    as_root=$([ "$(id -u)" = 0 ] || echo sudo)
    $as_root apt-get update -qq
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends chromium fonts-dejavu-core >/dev/null
  fi
  TURNWISE_CHROMIUM=$(command -v chromium)
  export TURNWISE_CHROMIUM
fi
if ! cmp -s gateway/console/package-lock.json gateway/console/node_modules/.installed; then
  npm ci --prefix gateway/console --no-audit --no-fund --loglevel error
  cp gateway/console/package-lock.json gateway/console/node_modules/.installed
fi
