# shellcheck shell=bash
# The embedding models of the router's tests. The product's own download fetches each, once.

export TURNWISE_CACHE=${XDG_CACHE_HOME:-$HOME/.cache}/turnwise-ci/router
# Built as the tests build it, so that no dependency is compiled twice.
cargo test --workspace --no-run
router_project=$(mktemp -d)
for router_model in all-MiniLM-L12-v2 paraphrase-multilingual-MiniLM-L12-v2; do
  sed "s|^router: .*|router: {embeddings: sentence-transformers/$router_model}|" \
    tests/router/shop/project.yaml >"$router_project/project.yaml"
  "${CARGO_TARGET_DIR:-target}/debug/turnwise" eval "$router_project" tests/router/negations.csv >/dev/null
done
rm -r "$router_project"
export TURNWISE_TEST_ROUTER=$TURNWISE_CACHE/models
