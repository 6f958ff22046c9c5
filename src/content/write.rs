//! Writing a file whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use ron::extensions::Extensions;
use ron::ser::PrettyConfig;
use serde::Serialize;
use tempfile::{Builder, NamedTempFile};

/// It begins with a dot, so no listing of ours shows a draft.
const DRAFT: &str = ".barrowmarch-draft-";
/// No write takes this long, so an older draft was left by a run that was killed.
const ABANDONED_AFTER: Duration = Duration::from_secs(3600);

/// Whatever goes wrong, and whenever the program is killed, `path` holds its old bytes or the new.
pub(crate) fn write_whole(path: &Path, bytes: &[u8]) -> io::Result<()> {
    draft_beside(path, bytes)?.persist(path)?;
    Ok(())
}

/// The same, but it fails with `AlreadyExists` sooner than replace a file.
pub(crate) fn write_new(path: &Path, bytes: &[u8]) -> io::Result<()> {
    draft_beside(path, bytes)?.persist_noclobber(path)?;
    Ok(())
}

fn draft_beside(path: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let folder = Path::new(".").join(path.parent().unwrap_or(path));
    fs::create_dir_all(&folder).map_err(|error| match error.kind() {
        // A file stands where the folder should. Callers take this kind to be about their own file.
        io::ErrorKind::AlreadyExists => io::ErrorKind::NotADirectory.into(),
        _ => error,
    })?;
    sweep(&folder);
    // Made as any file is, since a temporary one could be read only by its owner.
    let mut draft = Builder::new()
        .prefix(DRAFT)
        .make_in(&folder, |path| File::create_new(path))?;
    draft.as_file_mut().write_all(bytes)?;
    // Or a power cut could leave the new name on a file with nothing in it.
    draft.as_file().sync_all()?;
    Ok(draft)
}

fn sweep(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let age = || entry.metadata().ok()?.modified().ok()?.elapsed().ok();
        if entry.file_name().to_string_lossy().starts_with(DRAFT) && age() > Some(ABANDONED_AFTER) {
            // One that cannot be removed does no harm.
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// RON with a field to a line, down to `depth`. What lies deeper keeps to one line.
pub(crate) fn to_ron(value: &impl Serialize, depth: usize) -> String {
    let style = PrettyConfig::new().new_line("\n").depth_limit(depth);
    ron::Options::default()
        .with_default_extension(Extensions::IMPLICIT_SOME)
        .to_string_pretty(value, style)
        .expect("our own types hold only plain data")
        + "\n"
}
