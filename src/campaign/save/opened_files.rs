//! The levels and worlds that the player has opened on this computer.
//!
//! A save or a replay names the file that it was made from, and may come from a stranger. So that
//! file is watched, or opened in an editor, only if it is on this list.

use std::collections::BTreeSet;
use std::io;
use std::path::Path;

use super::data_folder::DataFolder;
use crate::content::{Source, is_builtin, limits, to_ron, write_atomic};

impl DataFolder {
    /// Whether `origin` is built in, or a file that the player has opened.
    pub fn trusts(&self, origin: &Path) -> bool {
        is_builtin(origin) || self.opened_files().contains(&*origin.to_string_lossy())
    }

    pub fn remember_opened(&self, origin: &Path) -> io::Result<()> {
        let mut opened = self.opened_files();
        if is_builtin(origin) || !opened.insert(origin.to_string_lossy().into()) {
            return Ok(());
        }
        write_atomic(&self.opened_list(), to_ron(&opened, 1).as_bytes())
    }

    /// A list that is missing or damaged trusts nothing, until the files are opened again.
    fn opened_files(&self) -> BTreeSet<String> {
        let source = Source::open(&self.opened_list(), limits::FILE_BYTES);
        source.and_then(|source| source.parse()).unwrap_or_default()
    }
}
