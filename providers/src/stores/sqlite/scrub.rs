//! Leaves nothing in the files that is no longer in the store.
//!
//! `secure_delete` zeroes a row where it lies. But when SQLite rebuilds a page, it leaves copies of the rows that
//! it moved in the page's unused middle, and those outlive the rows. `VACUUM` would drop them by writing the whole
//! store twice. Zeroing the middles is safe at any moment, because nothing reads them.

use std::{
    fs::{File, OpenOptions},
    io::{self, Read, Seek, SeekFrom, Write},
    ops::Range,
};

use rusqlite::Connection;
use turnwise_actors::store::{Result, StoreError};

use super::file::{Claimed, beside, explain, pragma};

/// Notes that bytes have left the log, so that the next clean stop scrubs every page.
pub(super) fn all_at_close(connection: &Connection) -> rusqlite::Result<()> {
    connection
        .prepare_cached("UPDATE upkeep SET erased = 1 WHERE NOT erased")?
        .execute([])
        .map(drop)
}

/// Folds the write-ahead log into the file, scrubs the file and lets go of it.
pub(super) fn close(Claimed { path, connection, lock }: Claimed) -> Result<()> {
    let failed = |error: io::Error| StoreError::Unavailable(format!("tidying its file: {error}"));
    // With the log empty and the write lock held, the file is the whole store, and nobody else can change it.
    connection
        .execute_batch("PRAGMA wal_checkpoint(TRUNCATE); BEGIN IMMEDIATE")
        .map_err(explain)?;
    if beside(&path, "-wal").metadata().map_err(failed)?.len() > 0 {
        tracing::warn!("another program is reading the store, so it is tidied at the next stop");
        return Ok(());
    }
    let mut file = OpenOptions::new().read(true).write(true).open(&path).map_err(failed)?;
    let mut page = vec![0; pragma(&connection, "page_size").map_err(explain)? as usize];
    for number in suspect_pages(&connection).map_err(explain)? {
        scrub(&mut file, number, &mut page).map_err(failed)?;
    }
    file.sync_data().map_err(failed)?;
    connection
        .execute_batch("UPDATE upkeep SET erased = 0 WHERE erased; COMMIT")
        .map_err(explain)?;
    // Closing any descriptor of a file drops the process's locks on it, so SQLite's goes first.
    connection.close().map_err(|(_, error)| explain(error))?;
    drop((file, lock));
    Ok(())
}

/// The pages of the tables whose rows are overwritten or delivered, or after an erasure those of every table and index.
fn suspect_pages(connection: &Connection) -> rusqlite::Result<Vec<u32>> {
    let sql =
        "SELECT pageno FROM sqlite_schema AS tree CROSS JOIN dbstat ON dbstat.name = tree.name
               WHERE pagetype IN ('leaf', 'internal')
                 AND (tree.name IN ('heads', 'outbox') OR (SELECT erased FROM upkeep))";
    let pages: rusqlite::Result<Vec<u32>> =
        connection.prepare(sql)?.query_map([], |row| row.get(0))?.collect();
    let mut pages = pages?;
    pages.sort_unstable();
    Ok(pages)
}

fn scrub(file: &mut File, number: u32, page: &mut [u8]) -> io::Result<()> {
    let offset = u64::from(number - 1) * page.len() as u64;
    file.seek(SeekFrom::Start(offset))?;
    file.read_exact(page)?;
    let unused = unused(page);
    let start = offset + unused.start as u64;
    if let Some(bytes) = page.get_mut(unused).filter(|bytes| bytes.iter().any(|&byte| byte != 0)) {
        bytes.fill(0);
        file.seek(SeekFrom::Start(start))?;
        file.write_all(bytes)?;
    }
    Ok(())
}

/// What lies between a page's cell pointers and its cells: <https://sqlite.org/fileformat.html#b_tree_pages>.
fn unused(page: &[u8]) -> Range<usize> {
    let number = |at: usize| usize::from(u16::from_be_bytes([page[at], page[at + 1]]));
    let header = match page[0] {
        2 | 5 => 12,
        10 | 13 => 8,
        _ => return 0..0,
    };
    header + 2 * number(3)..number(5)
}
