//! Writes values as RON, and files atomically: a file is written whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::thread;
use std::time::Duration;

use ron::extensions::Extensions;
use ron::ser::PrettyConfig;
use serde::Serialize;
use tempfile::{Builder, NamedTempFile, PersistError};

/// The prefix of temporary files. It begins with a dot, so that the game's listings skip them.
const TEMP_PREFIX: &str = ".barrowmarch-draft-";
/// No write takes this long, so an older temporary file was left by a run that was killed.
const ABANDONED_AFTER: Duration = Duration::from_secs(3600);
/// The milliseconds to wait before each further try at renaming over a locked file.
const RETRY_DELAYS: [u64; 6] = [5, 15, 40, 90, 150, 300];

/// Writes a file atomically. Whatever goes wrong, even a kill, `path` holds either its old bytes or
/// the new.
pub(crate) fn write_atomic(path: &Path, bytes: &[u8]) -> io::Result<()> {
    persist_with_retries(write_temp_beside(path, bytes)?, |temp| temp.persist(path))
}

/// Writes a file atomically, but fails with `AlreadyExists` rather than replace one.
pub(crate) fn write_new(path: &Path, bytes: &[u8]) -> io::Result<()> {
    persist_with_retries(write_temp_beside(path, bytes)?, |temp| {
        temp.persist_noclobber(path)
    })
}

/// Renames a temporary file into place. On Windows and on network shares that fails for as long as
/// a virus scanner or an indexer has either file open, so it is tried again.
fn persist_with_retries(
    mut temp: NamedTempFile,
    mut persist: impl FnMut(NamedTempFile) -> Result<File, PersistError>,
) -> io::Result<()> {
    let mut delays = RETRY_DELAYS.into_iter();
    while let Err(PersistError { error, file }) = persist(temp) {
        let delay = delays.next().filter(|_| is_locked(&error)).ok_or(error)?;
        thread::sleep(Duration::from_millis(delay));
        temp = file;
    }
    Ok(())
}

fn is_locked(error: &io::Error) -> bool {
    use io::ErrorKind::{PermissionDenied, ResourceBusy};

    // Windows calls these `ERROR_SHARING_VIOLATION` and `ERROR_LOCK_VIOLATION`.
    matches!(error.kind(), PermissionDenied | ResourceBusy)
        || (cfg!(windows) && matches!(error.raw_os_error(), Some(32 | 33)))
}

fn write_temp_beside(path: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let folder = Path::new(".").join(path.parent().unwrap_or(path));
    fs::create_dir_all(&folder).map_err(|error| match error.kind() {
        // A file stands where the folder should be. Callers would take `AlreadyExists` to be about
        // their own file.
        io::ErrorKind::AlreadyExists => io::ErrorKind::NotADirectory.into(),
        _ => error,
    })?;
    remove_abandoned_temps(&folder);
    // The file gets ordinary permissions, since a default temporary file can be read only by its
    // owner.
    let mut temp = Builder::new()
        .prefix(TEMP_PREFIX)
        .make_in(&folder, |path| File::create_new(path))?;
    temp.as_file_mut().write_all(bytes)?;
    // Without a sync, a power cut could leave the new name on an empty file.
    temp.as_file().sync_all()?;
    Ok(temp)
}

fn remove_abandoned_temps(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let age = || entry.metadata().ok()?.modified().ok()?.elapsed().ok();
        if entry.file_name().to_string_lossy().starts_with(TEMP_PREFIX)
            && age() > Some(ABANDONED_AFTER)
        {
            // A leftover that cannot be removed does no harm.
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// Writes RON with one field on each line, down to `depth`. Deeper values stay on one line.
pub(crate) fn to_ron(value: &impl Serialize, depth: usize) -> String {
    let style = PrettyConfig::new().new_line("\n").depth_limit(depth);
    ron::Options::default()
        .with_default_extension(Extensions::IMPLICIT_SOME)
        .to_string_pretty(value, style)
        .expect("our own types hold only plain data")
        + "\n"
}

/// Returns whether a value is its default, so that `skip_serializing_if` can leave it out of a file.
pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[cfg(test)]
mod tests {
    use io::ErrorKind::{PermissionDenied, StorageFull};

    use super::*;

    /// Replaces a file while the first renames fail. Returns the tries and the file's text.
    fn write_despite(kind: io::ErrorKind, failures: usize) -> (usize, String) {
        let folder = tempfile::tempdir().unwrap();
        let (path, mut tries) = (folder.path().join("file"), 0);
        fs::write(&path, "old").unwrap();
        let result = persist_with_retries(write_temp_beside(&path, b"new").unwrap(), |file| {
            tries += 1;
            let error = kind.into();
            match tries > failures {
                true => file.persist(&path),
                false => Err(PersistError { error, file }),
            }
        });
        let text = fs::read_to_string(&path).unwrap();
        assert_eq!(result.is_ok(), text == "new");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
        (tries, text)
    }

    #[test]
    fn a_rename_waits_for_a_locked_file_but_not_for_ever_or_for_other_errors() {
        assert_eq!(write_despite(PermissionDenied, 3), (4, "new".into()));
        assert_eq!(write_despite(PermissionDenied, 99), (7, "old".into()));
        assert_eq!(write_despite(StorageFull, 1), (1, "old".into()));
    }
}
