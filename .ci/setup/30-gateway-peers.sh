# The vendors' SDKs and schemathesis, which the gateway is checked against.
peers="${XDG_CACHE_HOME:-$HOME/.cache}/turnwise-ci/gateway-peers"
if ! cmp -s gateway/tests/python/requirements.txt "$peers/requirements.txt"; then
  python3 -m venv --clear "$peers"
  "$peers/bin/pip" install --quiet --requirement gateway/tests/python/requirements.txt
  cp gateway/tests/python/requirements.txt "$peers/"
fi
export TURNWISE_PEERS_PYTHON="$peers/bin/python"
