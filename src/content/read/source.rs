//! A file's text, however it was saved.

use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::Path;

use encoding_rs::{UTF_8, WINDOWS_1252};
use ron2::ast::parse_document_lossy;
use ron2::fmt::{FormatConfig, format_expr};

use super::{Diagnostic, foreign};

#[derive(Clone, Debug)]
pub(crate) struct Source {
    /// The path as the user gave it, for messages.
    pub name: String,
    /// The text, in which every line ends in `\n`.
    pub text: String,
}

/// Reads a file, and refuses one of more than `limit` bytes.
pub(crate) fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>, Diagnostic> {
    let mut bytes = Vec::new();
    let about = |fault: &str| Diagnostic::about(&path.display().to_string(), fault);
    if path.is_dir() {
        return Err(about("this is a folder; name a file in it"));
    }
    // Opening a pipe would wait for a writer that may never come.
    if path.exists() && !path.is_file() {
        return Err(about("this is a pipe or a device, and not a file"));
    }
    // One byte past the limit is enough to tell.
    let fault = match File::open(path).and_then(|file| file.take(limit + 1).read_to_end(&mut bytes))
    {
        Ok(length) if length as u64 <= limit => return Ok(bytes),
        Ok(_) => format!("the file is larger than the limit of {} MiB", limit >> 20),

        Err(error) if error.kind() == ErrorKind::NotFound => "there is no such file".into(),
        Err(error) => format!("the file cannot be read: {error}"),
    };
    Err(about(&fault))
}

impl Source {
    pub fn open(path: &Path, limit: u64) -> Result<Self, Diagnostic> {
        Self::decode(&path.display().to_string(), &read_bytes(path, limit)?)
    }

    pub fn decode(name: &str, bytes: &[u8]) -> Result<Self, Diagnostic> {
        // `decode` lets a byte-order mark overrule this guess.
        let guess = if str::from_utf8(bytes).is_ok() {
            UTF_8
        } else {
            WINDOWS_1252
        };
        let mut text = guess
            .decode(bytes)
            .0
            .replace("\r\n", "\n")
            .replace('\r', "\n");
        if let Some(fault) = foreign::describe(bytes, &text) {
            return Err(Diagnostic::about(name, fault));
        }
        if text.contains('\0') {
            return Err(Diagnostic::about(
                name,
                "this is not a text file; save it as plain text in UTF-8",
            ));
        }
        if text.trim().is_empty() {
            return Err(Diagnostic::about(name, "the file is empty"));
        }
        if !text.ends_with('\n') {
            text.push('\n');
        }
        Ok(Self {
            name: name.to_owned(),
            text,
        })
    }

    /// Returns the text without comments and layout, which do not change what it means.
    pub fn minified(&self) -> String {
        let root = parse_document_lossy(&self.text).0.value;
        root.map_or(String::new(), |root| {
            format_expr(&root, &FormatConfig::minimal())
        })
    }

    /// Returns the file's name up to its first dot, for a level or world that gives no name of its
    /// own.
    pub fn stem(&self) -> String {
        let name = Path::new(&self.name)
            .file_name()
            .unwrap_or_default()
            .to_string_lossy();
        name.split('.').next().unwrap_or_default().to_owned()
    }
}
