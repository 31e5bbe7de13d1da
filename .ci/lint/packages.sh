#!/usr/bin/env bash
# What a stranger gets: the program installed from the packaged crates and from a git URL, and the library without its
# default features.
set -euo pipefail

checkout=$PWD
export CARGO_TARGET_DIR=$(realpath -m "${CARGO_TARGET_DIR:-target}") CARGO_INCREMENTAL=0
# Always the same folder, so that a run's build replaces the last one's.
scratch=${XDG_CACHE_HOME:-$HOME/.cache}/turnwise-ci/packages
server=
trap '[ -z "$server" ] || kill "$server"; rm -rf "$scratch"' EXIT
rm -rf "$scratch" "$CARGO_TARGET_DIR"/package/*.crate
mkdir -p "$scratch/crates/.cargo"

# The builds below verify the packages. Cargo's own check would compile the dependencies once for each.
unpack() {
  cargo package --quiet --workspace --locked --allow-dirty --no-verify
  cd "$scratch/crates"
  echo '[patch.crates-io]' >.cargo/config.toml
  for crate in "$CARGO_TARGET_DIR"/package/*.crate; do
    name=$(basename "${crate%-*}")
    [[ $name == turnwise* ]] || continue
    [ "$(wc -c <"$crate")" -lt 10000000 ] || { echo "error: $name is too large to publish" >&2; return 1; }
    mkdir "$name"
    tar --extract --touch --strip-components 1 --directory "$name" --file "$crate"
    ls "$name"/{README.md,LICENSE-MIT,LICENSE-APACHE} >/dev/null
    [ "$name" = turnwise ] || echo "$name.path = \"$name\"" >>.cargo/config.toml
  done
  # The lock file expects the other crates from the registry.
  cargo metadata --quiet --format-version 1 --manifest-path turnwise/Cargo.toml >/dev/null
}

# With tokio's features as in the tests, whose build of the dependencies then serves here too.
install() {
  cargo install --quiet --debug --locked --features tokio/test-util --root "$scratch/$1" "${@:2}"
}

# The files as they are now, committed or not.
commit() {
  git init --quiet --bare "$scratch/turnwise.git"
  local git=(git -C "$checkout" --git-dir "$scratch/turnwise.git" --work-tree . -c user.name=ci -c user.email=)
  "${git[@]}" add --all
  "${git[@]}" commit --quiet --no-gpg-sign --message 'Try the install'
}

build_an_embedder() {
  cargo new --quiet --vcs none embedder
  cp "$checkout/Cargo.lock" embedder
  cp turnwise/examples/order_status.yaml embedder/src
  cp turnwise/examples/order_status.rs embedder/src/main.rs
  cd embedder
  cargo add --quiet --path ../turnwise --no-default-features
  cargo add --quiet serde serde_json tokio --features serde/derive,tokio/macros,tokio/rt-multi-thread
  cargo check --quiet
}

try() {
  # In an empty environment, so that it finds no real model or store.
  local turnwise=(env -i TURNWISE_API_KEY=key "$scratch/$1/bin/turnwise") url file
  cd "$scratch/$1"
  "${turnwise[@]}" init shop >/dev/null
  "${turnwise[@]}" test shop
  echo Hello | "${turnwise[@]}" chat shop 2>&1 | grep 'How many people'

  "${turnwise[@]}" serve shop --listen 127.0.0.1:0 --log error >printed &
  server=$!
  until url=$(grep -s -m 1 -o 'http://[0-9.:]*' printed); do kill -0 "$server" && sleep 0.1 || return; done
  curl -fsS -H 'Authorization: Bearer key' "$url/v1/conversations/c/messages" -d '{"text": "Hello"}' |
    grep -o 'How many people'
  for file in $(find "$checkout/gateway/assets" -type f -printf '%P\n'); do
    curl -fsS "$url/${file#index.html}" | cmp - "$checkout/gateway/assets/$file"
  done
  kill "$server"
  wait "$server"
  server=
}

unpack
install from-crates --path turnwise
build_an_embedder
cd "$scratch"
rm -r crates
try from-crates

commit
install from-git --git "file://$scratch/turnwise.git" turnwise
try from-git
