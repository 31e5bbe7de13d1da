//! Where conversations are kept.

mod columns;
mod memory;
#[cfg(feature = "postgres")]
mod postgres;
mod sqlite;

use std::{path::Path, sync::Arc};

pub use memory::MemoryStore;
#[cfg(feature = "postgres")]
pub use postgres::PostgresStore;
pub use sqlite::SqliteStore;
use turnwise_actors::store::{Result, Store, StoreError};
use turnwise_engine::Time;

/// A time that has always passed: what is set to it is due at once.
const AT_ONCE: Time = Time(0);

enum Location<'a> {
    Memory,
    Postgres,
    File(&'a Path),
}

impl Location<'_> {
    fn parse(location: &str) -> Result<Location<'_>> {
        // A URL may hold a password, so no message repeats it.
        let expected = "give a SQLite file's path, a `postgres://` URL or `memory`";
        match location.split_once("://") {
            Some(("postgres" | "postgresql", _)) => Ok(Location::Postgres),
            Some((scheme, _)) => {
                Err(StoreError::Unusable(format!("there is no `{scheme}://` store; {expected}")))
            }
            None if location.trim().is_empty() => {
                Err(StoreError::Unusable(format!("the store's location is empty; {expected}")))
            }
            None if matches!(location, "memory" | ":memory:") => Ok(Location::Memory),
            None => Ok(Location::File(Path::new(location))),
        }
    }
}

/// Opens the store at `location`: a SQLite file's path, a `postgres://` URL or `memory`.
pub async fn open(location: &str) -> Result<Arc<dyn Store>> {
    Ok(match Location::parse(location)? {
        Location::Memory => Arc::new(MemoryStore::new()),
        Location::File(path) => Arc::new(SqliteStore::open(path).await?),
        #[cfg(feature = "postgres")]
        Location::Postgres => Arc::new(PostgresStore::connect(location).await?),
        #[cfg(not(feature = "postgres"))]
        Location::Postgres => {
            let problem = "this build has no PostgreSQL store; turn on the `postgres` feature";
            return Err(StoreError::Unusable(problem.into()));
        }
    })
}

/// Copies the store at `location` to the new file `to`. Another process may be running on it.
pub async fn backup(location: &str, to: &Path) -> Result<()> {
    match Location::parse(location)? {
        Location::Memory => MemoryStore::new().backup(to).await,
        Location::Postgres => Err(use_pg_dump()),
        Location::File(path) => SqliteStore::copy(path, to).await,
    }
}

fn use_pg_dump() -> StoreError {
    StoreError::Unusable("back a PostgreSQL store up with its own tools, such as `pg_dump`".into())
}

/// The migrations that a store of this format still needs.
fn pending<'a>(migrations: &'a [&'a str], format: i64, store: &str) -> Result<&'a [&'a str]> {
    usize::try_from(format).ok().and_then(|done| migrations.get(done..)).ok_or_else(|| {
        StoreError::Unusable(format!(
            "{store} was written by a newer version of Turnwise (format {format}; this one knows up to {}). \
             Upgrade Turnwise; the store is unchanged",
            migrations.len()
        ))
    })
}

fn closed() -> StoreError {
    StoreError::Unavailable("it is closed".into())
}
