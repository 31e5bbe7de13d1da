//! Making the tables, and bringing them up to date.

use turnwise_actors::store::Result;

use super::database::{Database, explain};
use crate::stores::pending;

/// The format's version is the number of these that have run.
const MIGRATIONS: &[&str] = &[include_str!("migrations/1.sql"), include_str!("migrations/2.sql")];

/// Runs the migrations that are missing, all or none, and gives the store's channel for `NOTIFY`.
pub(super) async fn migrate(database: &Database) -> Result<String> {
    let mut client = database.connection().await?;
    let transaction = client.transaction().await.map_err(explain)?;
    // Replicas that start together take turns.
    let begin = "SET LOCAL statement_timeout = 0;
                 SELECT pg_advisory_xact_lock(hashtext('turnwise'), hashtext(current_schema()))";
    transaction.batch_execute(begin).await.map_err(explain)?;
    let select = async |sql| transaction.query_one(sql, &[]).await.map_err(explain);

    let exists = "SELECT EXISTS (SELECT FROM pg_tables WHERE tablename = 'turnwise_store' \
                  AND schemaname = ANY (current_schemas(false)))";
    let format: i32 = match select(exists).await?.get(0) {
        true => select("SELECT format FROM turnwise_store").await?.get(0),
        false => 0,
    };
    let migrations = pending(MIGRATIONS, format.into(), "the PostgreSQL store")?;
    if !migrations.is_empty() {
        let (changes, format) = (migrations.concat(), MIGRATIONS.len());
        let sql = format!("{changes} UPDATE turnwise_store SET format = {format}");
        transaction.batch_execute(&sql).await.map_err(explain)?;
    }
    let channel = select("SELECT channel FROM turnwise_store").await?.get(0);
    transaction.commit().await.map_err(explain)?;
    Ok(channel)
}
