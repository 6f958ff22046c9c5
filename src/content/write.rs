//! Atomic file writes: a file is written whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use ron::extensions::Extensions;
use ron::ser::PrettyConfig;
use serde::Serialize;
use tempfile::{Builder, NamedTempFile};

/// The prefix of temporary files. It begins with a dot, so that the game's listings skip them.
const TEMP_PREFIX: &str = ".barrowmarch-draft-";
/// No write takes this long, so an older temporary file was left by a run that was killed.
const ABANDONED_AFTER: Duration = Duration::from_secs(3600);

/// Writes a file atomically. Whatever goes wrong, even a kill, `path` holds either its old bytes or
/// the new.
pub(crate) fn write_atomic(path: &Path, bytes: &[u8]) -> io::Result<()> {
    write_temp_beside(path, bytes)?.persist(path)?;
    Ok(())
}

/// Writes a file atomically, but fails with `AlreadyExists` rather than replace one.
pub(crate) fn write_new(path: &Path, bytes: &[u8]) -> io::Result<()> {
    write_temp_beside(path, bytes)?.persist_noclobber(path)?;
    Ok(())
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
