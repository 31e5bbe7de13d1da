# shellcheck shell=bash
# PostgreSQL, for the stores' tests.

if ! command -v initdb >/dev/null && ! compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -qq -y postgresql openssl >/dev/null
fi

# Not in the cache: the server's own user must be able to reach the folder.
postgres_folder=/tmp/turnwise-ci-postgres-$(id -u)
.ci/postgres stop "$postgres_folder" 2>/dev/null || true
rm -rf "$postgres_folder"
TURNWISE_TEST_POSTGRES=$(.ci/postgres start "$postgres_folder")
export TURNWISE_TEST_POSTGRES TURNWISE_TEST_POSTGRES_CA=$postgres_folder/data/ca.crt
