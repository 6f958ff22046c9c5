//! A campaign as one zip file. It is unpacked into a temporary folder and read from there, so that
//! it plays exactly as its folder does.

use std::fs::{self, File};
use std::io::{self, Cursor, Read, Seek, Write};
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use zip::result::ZipResult;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::limits;
use super::read::{Diagnostic, Diagnostics, read_bytes};

/// The folder in which macOS keeps each file's metadata.
const MAC_METADATA: &str = "__MACOSX";

pub(crate) fn is_archive(path: &Path) -> bool {
    let ending = path.extension().unwrap_or_default();
    ending.eq_ignore_ascii_case("zip") && !path.is_dir()
}

/// A zip's files on disk. They are deleted when this is dropped.
pub(crate) struct Unpacked {
    archive: PathBuf,
    folder: TempDir,
}

impl Unpacked {
    pub fn open(archive: &Path) -> Result<Self, Diagnostic> {
        Self::of_bytes(archive, &read_bytes(archive, limits::ARCHIVE_BYTES)?)
    }

    pub(super) fn of_bytes(archive: &Path, bytes: &[u8]) -> Result<Self, Diagnostic> {
        let refuse = |fault: String| Diagnostic::about(&archive.display().to_string(), fault);
        let damaged = |error| refuse(format!("this zip is damaged, or cannot be read: {error}"));
        let mut zip = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
        if let Some(fault) = why_refused(&mut zip).map_err(damaged)? {
            return Err(refuse(fault));
        }
        let folder = tempfile::tempdir()
            .map_err(|error| refuse(format!("there is nowhere to unpack it: {error}")))?;
        extract(&mut zip, folder.path()).map_err(damaged)?;
        Ok(Self {
            archive: archive.to_owned(),
            folder,
        })
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// Makes diagnostics name each file by its place in the zip.
    pub fn rename_files_in(&self, diagnostics: &mut Diagnostics) {
        let [from, to] = [self.folder(), &self.archive].map(|path| path.display().to_string());
        for diagnostic in &mut diagnostics.0 {
            diagnostic.file = diagnostic.file.replace(&from, &to);
            diagnostic.message = diagnostic.message.replace(&from, &to);
        }
    }
}

/// Judges a zip by its table of contents, before anything is unpacked.
fn why_refused(zip: &mut ZipArchive<impl Read + Seek>) -> ZipResult<Option<String>> {
    if zip.len() > limits::ARCHIVE_FILES {
        let most = limits::ARCHIVE_FILES;
        return Ok(Some(format!(
            "this zip has more files than the limit of {most}"
        )));
    }
    let mut total = 0_u64;
    for i in 0..zip.len() {
        let entry = zip.by_index_raw(i)?;
        let name = entry.name()?;
        if entry.is_symlink() {
            return Ok(Some(format!(
                "`{name}` in this zip is a link; put a copy in its place"
            )));
        }
        if path_inside(&name).is_none() {
            return Ok(Some(format!(
                "this zip names `{name}`, which lies outside it"
            )));
        }
        total = total.saturating_add(entry.size());
    }
    let most = limits::ARCHIVE_BYTES >> 20;
    Ok((total > limits::ARCHIVE_BYTES)
        .then(|| format!("this zip unpacks to more than the limit of {most} MiB")))
}

/// Returns an entry's path, unless it leads out of the zip on some system.
fn path_inside(name: &str) -> Option<PathBuf> {
    const SLASHES: [char; 2] = ['/', '\\'];
    let is_plain = |part: &str| part != ".." && !part.contains([':', '\0']);
    (!name.starts_with(SLASHES) && name.split(SLASHES).all(is_plain))
        .then(|| name.split(SLASHES).collect())
}

fn extract(zip: &mut ZipArchive<impl Read + Seek>, folder: &Path) -> ZipResult<()> {
    for i in 0..zip.len() {
        let entry = zip.by_index(i)?;
        let path = path_inside(&entry.name()?);
        let Some(path) = path.filter(|path| !entry.is_dir() && !path.starts_with(MAC_METADATA))
        else {
            continue;
        };
        let (path, size) = (folder.join(path), entry.size());
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        // The size is the zip's own claim, and one byte past it is enough to show it false.
        if io::copy(&mut entry.take(size + 1), &mut File::create(path)?)? != size {
            return Err(
                io::Error::other("a file is not of the size that it is listed with").into(),
            );
        }
    }
    Ok(())
}

/// Returns a zip of these files, each given as its name in the zip and its path on disk.
pub(super) fn zip_of<'a>(
    files: impl IntoIterator<Item = (&'a String, &'a PathBuf)>,
) -> ZipResult<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, path) in files {
        zip.start_file(name, SimpleFileOptions::default())?;
        zip.write_all(&fs::read(path)?)?;
    }
    Ok(zip.finish()?.into_inner())
}
