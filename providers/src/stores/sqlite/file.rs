//! The store's file: claiming it, telling whether it is ours, migrating it and copying it.

use std::{
    ffi::OsString,
    fmt::Display,
    fs::{self, DirBuilder, File, OpenOptions, TryLockError},
    io::{self, Read},
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use rusqlite::{Connection, ErrorCode, OpenFlags, config::DbConfig};
use turnwise_actors::store::{Result, StoreError};

use crate::stores::pending;

/// Marks a SQLite file as ours.
const APPLICATION_ID: i32 = i32::from_be_bytes(*b"TnWs");
/// The format's version is the number of these that have run.
const MIGRATIONS: &[&str] = &[include_str!("migrations/1.sql"), include_str!("migrations/2.sql")];
/// How long another process's lock is waited for. One that was just killed may take a moment to go.
const PATIENCE: Duration = Duration::from_secs(2);

/// A file that this process alone runs on.
pub(super) struct Claimed {
    pub path: PathBuf,
    pub connection: Connection,
    /// Held on a file beside the store, so that a backup can still read the store itself.
    lock: File,
}

impl Claimed {
    /// Empties the write-ahead log, the only place where old bytes stay: in the file, `secure_delete` zeroes them.
    pub fn close(self) -> Result<()> {
        let sql = "PRAGMA wal_checkpoint(TRUNCATE)";
        if self.connection.query_row(sql, [], |blocked| blocked.get(0)).map_err(explain)? {
            tracing::warn!("another program is reading the store, so its write-ahead log stays");
        }
        self.connection.close().map_err(|(_, error)| explain(error))?;
        drop(self.lock);
        Ok(())
    }
}

/// Opens the store at `path`, or makes one. A file that is refused stays as it was.
pub(super) fn claim(path: &Path) -> Result<Claimed> {
    let path = create(path).map_err(|error| cannot("open", path, error))?;
    let lock_path = beside(&path, "-lock");
    let lock = lock(&path, &lock_path)?;
    match inspect(&path).and_then(|()| prepare(&path)) {
        Ok(connection) => Ok(Claimed { path, connection, lock }),
        Err(error) => {
            if matches!(error, StoreError::Unusable(_)) {
                let _ = fs::remove_file(lock_path);
            }
            Err(error)
        }
    }
}

/// Makes the file if need be, and gives its one true path.
fn create(path: &Path) -> io::Result<PathBuf> {
    if path.is_dir() {
        return Err(io::Error::other("it is a folder; name a file in it"));
    }
    let mut folder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
    folder.recursive(true).create(path.parent().unwrap_or(path))?;
    match private().create_new(true).open(path) {
        Err(error) if error.kind() != io::ErrorKind::AlreadyExists => Err(error),
        _ if !path.is_file() => Err(io::Error::other("it is not a regular file")),
        _ => path.canonicalize(),
    }
}

fn lock(path: &Path, lock_path: &Path) -> Result<File> {
    let file = private().create(true).open(lock_path).map_err(|it| cannot("lock", path, it))?;
    let began = Instant::now();
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::Error(error)) => return Err(cannot("lock", path, error)),
            Err(TryLockError::WouldBlock) if began.elapsed() < PATIENCE => {
                std::thread::sleep(Duration::from_millis(10));
            }
            Err(TryLockError::WouldBlock) => {
                return Err(StoreError::Unusable(format!(
                    "{} is in use by another Turnwise process, and a SQLite store has only one. \
                     Stop that one, give this one another store, or share a PostgreSQL store",
                    path.display()
                )));
            }
        }
    }
}

/// Reads the header without SQLite, which would write to a file that it finds in need of recovery.
fn inspect(path: &Path) -> Result<()> {
    let failed = |error| cannot("open", path, error);
    let file = File::open(path).map_err(failed)?;
    let mut header = Vec::new();
    (&file).take(100).read_to_end(&mut header).map_err(failed)?;
    if header.is_empty() {
        // It may have been made by `touch`, for all to read.
        #[cfg(unix)]
        file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o600))
            .map_err(failed)?;
        return Ok(());
    }
    let number = |at: usize| Some(i32::from_be_bytes(*header.get(at..)?.first_chunk()?));
    match (header.starts_with(b"SQLite format 3\0"), number(60), number(68)) {
        (true, Some(format), Some(APPLICATION_ID)) => {
            pending(MIGRATIONS, format.into(), &path.display().to_string()).map(drop)
        }
        _ => Err(not_ours(path)),
    }
}

fn prepare(path: &Path) -> Result<Connection> {
    let failed = |error| naming(path, error);
    let connection = connect(path, OpenFlags::SQLITE_OPEN_READ_WRITE).map_err(failed)?;
    // The header can lag behind the write-ahead log, so the format is checked again, and nothing is folded in till then.
    let hold_back = |on| connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, on);
    hold_back(true).map_err(failed)?;
    let format = pragma(&connection, "user_version").map_err(failed)?;
    let migrations = pending(MIGRATIONS, format, &path.display().to_string())?;
    hold_back(false).map_err(failed)?;

    // The first migration runs before the switch to a write-ahead log, so that it marks the file itself as ours.
    let sql = format!(
        "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA secure_delete = ON;
         PRAGMA temp_store = MEMORY; PRAGMA cache_size = -32768;
         BEGIN IMMEDIATE; {}
         PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {}; COMMIT;
         PRAGMA journal_mode = WAL; PRAGMA wal_autocheckpoint = 8192; PRAGMA journal_size_limit = 67108864;",
        migrations.concat(),
        MIGRATIONS.len()
    );
    connection.execute_batch(&sql).map_err(failed)?;
    Ok(connection)
}

pub(super) fn connect(path: &Path, mode: OpenFlags) -> rusqlite::Result<Connection> {
    let connection = Connection::open_with_flags(path, mode | OpenFlags::SQLITE_OPEN_NO_MUTEX)?;
    connection.busy_timeout(PATIENCE)?;
    connection.set_prepared_statement_cache_capacity(64);
    Ok(connection)
}

fn pragma(connection: &Connection, name: &str) -> rusqlite::Result<i64> {
    connection.pragma_query_value(None, name, |row| row.get(0))
}

/// Writes what `from` holds at one moment to the new file `to`, which appears only once it is whole.
pub(super) fn copy(from: &Path, to: &Path) -> Result<()> {
    let from = &from.canonicalize().map_err(|error| cannot("open", from, error))?;
    let source = connect(from, OpenFlags::SQLITE_OPEN_READ_ONLY).map_err(|it| naming(from, it))?;
    if pragma(&source, "application_id").map_err(|it| naming(from, it))?
        != i64::from(APPLICATION_ID)
    {
        return Err(not_ours(from));
    }

    let failed = |error: &dyn Display| cannot("write the backup", to, error);
    if to.exists() {
        return Err(failed(&"it exists already; name a new file"));
    }
    let target = std::path::absolute(to).map_err(|it| failed(&it))?;
    let folder = target.parent().unwrap_or(&target);
    let partial = tempfile::Builder::new().suffix(".partial").tempfile_in(folder);
    let partial = partial.map_err(|it| failed(&it))?;
    let name = partial.path().to_str().ok_or_else(|| failed(&"its path is not UTF-8"))?;
    source.execute("VACUUM INTO ?", [name]).map_err(|it| failed(&it))?;
    partial.as_file().sync_all().map_err(|it| failed(&it))?;
    partial.persist_noclobber(&target).map_err(|it| failed(&it))?;
    #[cfg(unix)]
    File::open(folder).and_then(|folder| folder.sync_all()).map_err(|it| failed(&it))?;
    Ok(())
}

fn beside(path: &Path, suffix: &str) -> PathBuf {
    let mut name = OsString::from(path);
    name.push(suffix);
    name.into()
}

fn private() -> OpenOptions {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true);
    options
}

fn cannot(action: &str, path: &Path, error: impl Display) -> StoreError {
    StoreError::Unusable(format!("cannot {action} {}: {error}", path.display()))
}

fn not_ours(path: &Path) -> StoreError {
    StoreError::Unusable(format!(
        "{} is not a Turnwise store, and was left as it is. Name a new file, or one that Turnwise made",
        path.display()
    ))
}

/// Says what went wrong, in words that an operator can act on.
pub(super) fn explain(error: rusqlite::Error) -> StoreError {
    match error.sqlite_error_code() {
        Some(ErrorCode::DiskFull) => {
            StoreError::Unavailable("the disk is full; free some space".into())
        }
        Some(ErrorCode::SystemIoFailure) => StoreError::Unavailable(
            "the disk failed a read or a write; check whether it, or a quota, is full".into(),
        ),
        Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => {
            StoreError::Unavailable("its file is locked by another program; close that".into())
        }
        Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => StoreError::Unusable(
            "the store's file is damaged, or is not a Turnwise store; restore a backup".into(),
        ),
        Some(ErrorCode::ReadOnly | ErrorCode::PermissionDenied) => StoreError::Unusable(
            "the store's file or its folder is read-only; let this user write to both".into(),
        ),
        _ => StoreError::Unavailable(error.to_string()),
    }
}

/// The same for whoever starts the process. Errors that can reach a caller over HTTP name no path.
fn naming(path: &Path, error: rusqlite::Error) -> StoreError {
    match explain(error) {
        StoreError::Unavailable(why) => {
            StoreError::Unavailable(format!("{}: {why}", path.display()))
        }
        other => cannot("open", path, other),
    }
}
