//! Opens quipdesk's SQLite files: private, checked and up to date.
//!
//! A schema is a list of migrations. Each brings a database up from the format before, so their
//! count is the current format. A file that is damaged, newer or not quipdesk's is left untouched.
//!
//! ```
//! const MIGRATIONS: &[&str] = &["CREATE TABLE notes (text TEXT) STRICT"];
//!
//! let folder = tempfile::tempdir()?;
//! let db = quipdesk_store::open(&folder.path().join("notes.sqlite"), MIGRATIONS)?;
//! db.execute("INSERT INTO notes VALUES (?)", ["on disk when this returns"])?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod error;

use std::{
    fs::{DirBuilder, File},
    io,
    path::Path,
    time::Duration,
};

use rusqlite::{Connection, MAIN_DB, TransactionBehavior, backup::Progress};

pub use error::{Error, Problem};

/// How long to wait for another process to finish writing.
const PATIENCE: Duration = Duration::from_secs(10);

/// Opens a database in the current format, making it and its folder if need be.
pub fn open(path: &Path, migrations: &[&str]) -> Result<Connection, Error> {
    let open = || {
        // Only when it is new: closing a handle would free the locks of this process's others.
        if !path.try_exists()? {
            // SQLite gives its journal the same permissions.
            private_file(path)?;
        }
        prepare(Connection::open(path)?, migrations)
    };
    open().map_err(|problem| Error { path: path.into(), problem })
}

/// Copies a database into memory, where changes cost nothing. A missing file gives an empty one.
pub fn copy(path: &Path, migrations: &[&str]) -> Result<Connection, Error> {
    let copy = || {
        let mut db = Connection::open_in_memory()?;
        if path.try_exists()? {
            db.restore(MAIN_DB, path, None::<fn(Progress)>)?;
        }
        prepare(db, migrations)
    };
    copy().map_err(|problem| Error { path: path.into(), problem })
}

/// Opens a file for writing, making it and its folder if need be, for their owner's eyes only.
pub fn private_file(path: &Path) -> io::Result<File> {
    let (mut folders, mut files) = (DirBuilder::new(), File::options());
    #[cfg(unix)]
    {
        use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
        folders.mode(0o700);
        files.mode(0o600);
    }
    path.parent().map_or(Ok(()), |folder| folders.recursive(true).create(folder))?;
    files.write(true).create(true).truncate(false).open(path)
}

fn prepare(mut db: Connection, migrations: &[&str]) -> Result<Connection, Problem> {
    db.busy_timeout(PATIENCE)?;
    // A commit is the journal's deletion, which must outlast a power cut too.
    db.pragma_update(None, "synchronous", "EXTRA")?;
    let is_current = due(&db, migrations)?.is_empty();
    if db.pragma_query_value(None, "quick_check", |row| row.get::<_, String>(0))? != "ok" {
        return Err(Problem::Damaged);
    }
    if !is_current {
        let upgrade = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
        // Asked again under the lock, since another process may have got here first.
        due(&upgrade, migrations)?.iter().try_for_each(|sql| upgrade.execute_batch(sql))?;
        upgrade.pragma_update(None, "user_version", migrations.len() as u32)?;
        upgrade.commit()?;
    }
    Ok(db)
}

/// The migrations that a database has yet to undergo.
fn due<'a>(db: &Connection, migrations: &'a [&'a str]) -> Result<&'a [&'a str], Problem> {
    let query =
        "SELECT user_version, EXISTS (SELECT 1 FROM sqlite_schema) FROM pragma_user_version";
    let (format, has_tables): (i32, bool) = db.query_one(query, [], |row| row.try_into())?;
    match u32::try_from(format) {
        Ok(0) if has_tables => Err(Problem::Foreign),
        Ok(format) => migrations.get(format as usize..).ok_or(Problem::Newer { format }),
        Err(_) => Err(Problem::Foreign),
    }
}

#[cfg(test)]
mod tests {
    use std::{fs, thread};

    use super::*;

    const MIGRATIONS: &[&str] = &[
        "CREATE TABLE notes (text TEXT); INSERT INTO notes VALUES ('olá')",
        "ALTER TABLE notes ADD COLUMN stars DEFAULT 3",
    ];

    fn notes(db: &Connection) -> (String, u32) {
        db.query_one("SELECT text, stars FROM notes", [], |row| row.try_into()).unwrap()
    }

    /// Why a database is refused once it is spoiled, having checked that it stays as it was.
    fn refusal(spoil: impl FnOnce(&Path)) -> Problem {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("notes.sqlite");
        open(&path, &MIGRATIONS[..1]).unwrap();
        spoil(&path);
        let before = fs::read(&path).unwrap();
        let [opened, copied] = [open, copy].map(|read| read(&path, MIGRATIONS).unwrap_err());
        assert_eq!(opened.to_string(), copied.to_string());
        assert_eq!(opened.path, path);
        assert!(fs::read(&path).unwrap() == before);
        opened.problem
    }

    fn relabel(format: i32) -> impl FnOnce(&Path) {
        move |path| {
            Connection::open(path).unwrap().pragma_update(None, "user_version", format).unwrap();
        }
    }

    #[test]
    fn an_older_format_is_upgraded_with_its_rows() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new/notes.sqlite");
        open(&path, &MIGRATIONS[..1]).unwrap().execute("UPDATE notes SET text = 'ç'", []).unwrap();
        let before = fs::read(&path).unwrap();
        assert_eq!(notes(&copy(&path, MIGRATIONS).unwrap()), ("ç".into(), 3));
        assert!(fs::read(&path).unwrap() == before);
        assert_eq!(notes(&open(&path, MIGRATIONS).unwrap()), ("ç".into(), 3));
    }

    #[test]
    fn openers_that_race_migrate_once() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("notes.sqlite");
        thread::scope(|threads| {
            for _ in 0..4 {
                threads.spawn(|| assert_eq!(notes(&open(&path, MIGRATIONS).unwrap()).0, "olá"));
            }
        });
    }

    #[test]
    fn newer_and_foreign_files_are_left_untouched() {
        assert!(matches!(refusal(relabel(3)), Problem::Newer { format: 3 }));
        assert!(matches!(refusal(relabel(0)), Problem::Foreign));
        assert!(matches!(refusal(relabel(-1)), Problem::Foreign));
    }

    #[test]
    fn damaged_files_are_left_untouched() {
        let damages: [fn(&mut Vec<u8>); 3] = [
            |bytes| bytes[..16].fill(b'x'),
            |bytes| bytes.truncate(4096),
            |bytes| bytes[4096..].fill(0xff),
        ];
        for damage in damages {
            let problem = refusal(|path| {
                let mut bytes = fs::read(path).unwrap();
                damage(&mut bytes);
                fs::write(path, bytes).unwrap();
            });
            assert!(matches!(problem, Problem::Damaged), "{problem}");
        }
    }
}
