//! A draft and the file that it came from: opening it, reading it as the game would, and saving it.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use super::draft::Draft;
use super::naming::{id_for, numbered};
use super::{DocumentKind, RecoveryDraft, RonTree, quoted, stage};
use crate::campaign::DataFolder;
use crate::content::{
    Content, Diagnostic, Diagnostics, FileKind, LoadedScenario, Source, UnsavedFile,
    beside_builtin_levels, builtin_path, file_name, is_archive, is_builtin, owner_of_asset,
    read_original, write_atomic, write_new,
};
use crate::lint;

pub(crate) struct Document {
    pub kind: DocumentKind,
    /// The file's path. For one of the game's own it is `builtin:NAME`, until a copy is saved.
    pub path: PathBuf,
    pub draft: Draft,
    pub content: Arc<Content>,
    /// Whether the file is new, so that its first save names it after what is in it.
    pub is_unnamed: bool,
    /// The file's bytes as they were last read or written. `saved` is their text.
    bytes: Option<Vec<u8>>,
    pub(super) saved: String,
}

impl Document {
    /// Opens a file. One that does not exist yet starts blank, if its name says what kind it is to
    /// be.
    pub fn open(path: &Path, found: &mut Diagnostics) -> Option<Self> {
        let is_new = !is_builtin(path) && path.symlink_metadata().is_err();
        let (file, bytes) = match DocumentKind::named_by(path).filter(|_| is_new) {
            Some(_) => (path.to_owned(), None),
            None => found
                .keep(read_original(path))
                .map(|(file, bytes)| (file, Some(bytes)))?,
        };
        let refuse = |words| Diagnostic::about(&path.display().to_string(), words);
        let kind = DocumentKind::named_by(&file).map_or_else(
            || match FileKind::of_contents(&file) {
                FileKind::Level => Ok(DocumentKind::Level),
                FileKind::World => Ok(DocumentKind::World),
                FileKind::Baked => Err(refuse(
                    "a baked level cannot be edited; open its `.level.ron`",
                )),
                _ if is_archive(&file) => Err(refuse("a zip cannot be edited; unpack it, and open its world")),
                _ => Err(refuse(
                    "the editors are for levels, worlds, units, skills, statuses, feats, relics and particles, and this is none of them",
                )),
            },
            Ok,
        );
        let kind = found.keep(kind)?;
        let saved = match &bytes {
            Some(bytes) => {
                found
                    .keep(Source::decode(&file.display().to_string(), bytes))?
                    .text
            }
            None => kind.blank().into(),
        };
        let path = if is_builtin(path) {
            builtin_path(&file_name(&file))
        } else {
            std::path::absolute(&file).unwrap_or(file)
        };
        let content = content_for(&path, kind, found)?;
        Some(Self {
            kind,
            path,
            draft: Draft::new(saved.clone()),
            content,
            is_unnamed: false,
            bytes,
            saved,
        })
    }

    /// Begins a file for the levels of `folder`.
    pub fn new(
        kind: DocumentKind,
        folder: &Path,
        data: &DataFolder,
        found: &mut Diagnostics,
    ) -> Option<Self> {
        let is_free = |path: &Path| !path.exists() && !RecoveryDraft::exists(path, data);
        let path = free_name(
            &home_in(folder, kind),
            &format!("my_{}", kind.noun()),
            kind,
            is_free,
        );
        Some(Self {
            is_unnamed: true,
            ..Self::open(&path, found)?
        })
    }

    /// Makes one of the game's own assets the start of a new file for the levels of `folder`.
    pub fn copied_to(mut self, folder: &Path) -> Self {
        if self.kind.is_an_asset() && is_builtin(&self.path) {
            let path = home_in(folder, self.kind).join(self.file_name());
            (self.path, self.bytes, self.is_unnamed) =
                (std::path::absolute(&path).unwrap_or(path), None, true);
            self.reload_content();
        }
        self
    }

    /// Returns the folder whose assets and levels the file can name. One of the game's own has none.
    pub fn folder(&self) -> Option<PathBuf> {
        folder_of(&self.path, self.kind)
    }

    /// Writes a blank level beside a world, and makes it the level of `location`.
    pub fn add_level(&mut self, location: usize, data: &DataFolder) -> io::Result<PathBuf> {
        let mut level = RonTree::new(DocumentKind::Level.blank().into());
        level.set("name", &quoted(self.tree().name_of(location)));
        self.give_level(location, level.text.as_bytes(), data)
    }

    /// Returns the path at which a location's level can be edited. A built-in level is copied
    /// beside the world first, or the world would never see the edits.
    pub fn editable_level(&mut self, location: usize, data: &DataFolder) -> io::Result<PathBuf> {
        if is_builtin(&self.path) {
            self.save(data)?;
        }
        let name = self
            .tree()
            .root
            .word_at(&format!("locations.{location}.level"));
        let outside =
            || io::Error::other(format!("`{name}` is not a level in this world's folder"));
        let path = self.as_unsaved().path_of_level(name).ok_or_else(outside)?;
        match read_original(&path).ok().filter(|_| is_builtin(&path)) {
            Some((_, bytes)) => self.give_level(location, &bytes, data),
            None => Ok(path),
        }
    }

    fn give_level(
        &mut self,
        location: usize,
        level: &[u8],
        data: &DataFolder,
    ) -> io::Result<PathBuf> {
        if is_builtin(&self.path) {
            self.save(data)?;
        }
        let stem = id_for(self.tree().name_of(location)).unwrap_or("site".into());
        let folder = self.path.parent().unwrap_or("".as_ref());
        let path = free_name(folder, &stem, DocumentKind::Level, |path| {
            self.may_take(path, data)
        });
        copy_builtin_models(level, &path)?;
        write_new(&path, level)?;
        let name = quoted(file_name(&path).trim_end_matches(".level.ron"));
        self.draft
            .edit(|tree| tree.set(&format!("locations.{location}.level"), &name));
        Ok(path)
    }

    /// Goes back to the text that was last read or saved.
    pub fn revert(&mut self, data: &DataFolder) {
        RecoveryDraft::discard(&self.path, data);
        self.draft.replace(self.saved.clone());
    }

    pub fn tree(&self) -> &RonTree {
        self.draft.tree()
    }

    pub fn has_unsaved_edits(&self) -> bool {
        self.tree().text != self.saved
    }

    pub fn is_on_disk(&self) -> bool {
        self.bytes.is_some() && !is_builtin(&self.path)
    }

    pub fn file_name(&self) -> String {
        file_name(&self.path).replace("builtin:", "")
    }

    pub fn as_unsaved(&self) -> UnsavedFile<'_> {
        UnsavedFile {
            path: &self.path,
            name: self.file_name(),
            text: &self.tree().text,
            content: &self.content,
        }
    }

    /// Returns the scenario, if the draft is a playable level or world, and all that `check` would
    /// report about it.
    pub fn check(&self) -> (Option<LoadedScenario>, Diagnostics) {
        let mut found = Diagnostics::default();
        if self.kind.is_an_asset() {
            self.content_with_draft(&mut found);
            return (None, found);
        }
        let loaded = self.as_unsaved().load(&mut found);
        loaded
            .as_ref()
            .inspect(|loaded| lint::check(loaded, &mut found));
        (loaded, found)
    }

    /// Loads the assets with the draft of one among them, and with those of its preview's stage.
    pub fn content_with_draft(&self, found: &mut Diagnostics) -> Option<Content> {
        self.as_unsaved()
            .among_assets(self.folder().as_deref(), &stage::ASSETS, found)
    }

    /// Reloads the assets, and returns whether they changed. Broken ones leave the last good ones
    /// in place.
    pub fn reload_content(&mut self) -> bool {
        let content = content_for(&self.path, self.kind, &mut Diagnostics::default());
        content
            .filter(|content| !content.has_same_sources(&self.content))
            .map(|content| self.content = content)
            .is_some()
    }

    /// Whether someone else has written the file since it was last read or saved.
    pub fn has_changed_on_disk(&self) -> bool {
        self.read_again().is_some()
    }

    /// Takes note of what is on disk now, so that a save may write over it. Unless `keep_draft` is
    /// set, the draft takes that text too, as a step that can be undone.
    pub fn sync_with_disk(&mut self, keep_draft: bool) {
        let Some((bytes, text)) = self.read_again() else {
            return;
        };
        if !keep_draft {
            self.draft.replace(text.clone());
        }
        (self.bytes, self.saved) = (Some(bytes), text);
    }

    fn read_again(&self) -> Option<(Vec<u8>, String)> {
        let (_, bytes) = read_original(&self.path)
            .ok()
            .filter(|_| !is_builtin(&self.path) && !self.is_unnamed)?;
        let text = Source::decode("", &bytes).ok()?.text;
        (self.bytes.as_ref() != Some(&bytes)).then_some((bytes, text))
    }

    /// Saves the draft. A built-in file is copied to the player's folder, and never over another
    /// file.
    pub fn save(&mut self, data: &DataFolder) -> io::Result<()> {
        self.draft.end_gesture();
        let (bytes, old_path) = (self.encoded(), self.path.clone());
        if is_builtin(&self.path) || self.is_unnamed {
            let path = self.name_for_first_save(data)?;
            copy_builtin_models(&bytes, &path)?;
            write_new(&path, &bytes)?;
            (self.path, self.is_unnamed) = (std::path::absolute(&path).unwrap_or(path), false);
        } else {
            // The path is resolved first, so that a symbolic link stays a link.
            write_atomic(
                &fs::canonicalize(&self.path).unwrap_or(self.path.clone()),
                &bytes,
            )?;
        }
        (self.bytes, self.saved) = (Some(bytes), self.tree().text.clone());
        RecoveryDraft::discard(&old_path, data);
        Ok(())
    }

    /// Returns the bytes to save: the very same if nothing has changed, and otherwise UTF-8 with
    /// the file's own line endings.
    fn encoded(&self) -> Vec<u8> {
        const MARK: &str = "\u{feff}";
        // A draft can hold carriage returns, if the game was built from files that have them.
        let text = self.tree().text.replace("\r\n", "\n");
        let Some(bytes) = &self.bytes else {
            return text.into();
        };
        if !self.has_unsaved_edits() {
            return bytes.clone();
        }
        let ending = if bytes.contains(&b'\r') { "\r\n" } else { "\n" };
        let mark = if bytes.starts_with(MARK.as_bytes()) {
            MARK
        } else {
            ""
        };
        format!("{mark}{}", text.replace('\n', ending)).into()
    }

    /// Whether `path` is free. It must name no file, and no other document's recovery draft, which
    /// saving would remove.
    fn may_take(&self, path: &Path, data: &DataFolder) -> bool {
        let is_own = std::path::absolute(path).is_ok_and(|path| path == self.path);
        !path.exists() && (is_own || !RecoveryDraft::exists(path, data))
    }

    fn name_for_first_save(&self, data: &DataFolder) -> io::Result<PathBuf> {
        let (own, root) = (self.file_name(), &self.tree().root);
        let own = own.split('.').next().unwrap_or_default();
        let title = id_for(root.word_at(if self.kind.is_an_asset() {
            "id"
        } else {
            "name"
        }));
        let title = title.filter(|_| self.is_unnamed || self.kind.is_an_asset());
        let home = match self.path.parent().filter(|_| self.is_unnamed) {
            Some(folder) => folder.to_owned(),
            None => home_in(&data.levels(), self.kind),
        };
        let stem = title.as_deref().unwrap_or(own);
        if self.kind.is_an_asset() {
            // A second file with that id would be an error, so a second copy is refused.
            return Ok(home.join(format!("{stem}.{}.ron", self.kind.noun())));
        }
        if self.is_unnamed || self.kind == DocumentKind::Level {
            return Ok(free_name(&home, stem, self.kind, |path| {
                self.may_take(path, data)
            }));
        }
        // A built-in world needs the levels beside it, and those that they are joined to, so they are
        // copied too, into a folder of its own.
        let folder = numbered(stem)
            .map(|name| home.join(name))
            .find(|folder| !folder.exists())
            .expect("the names never run out");
        let loaded = self.as_unsaved().load(&mut Diagnostics::default());
        let joined = loaded
            .iter()
            .flat_map(|loaded| loaded.door_levels.keys().cloned());
        let names = self.tree().level_names().into_iter().chain(joined);
        for (name, bytes) in names.filter_map(|name| read_original(&builtin_path(&name)).ok()) {
            let copy = folder.join(&*file_name(&name));
            if !copy.exists() {
                copy_builtin_models(&bytes, &copy)?;
                write_new(&copy, &bytes)?;
            }
        }
        Ok(folder.join(format!("{stem}.world.ron")))
    }
}

/// Copies the game's own glTF files that the ground of a `level` names to where it is being saved.
fn copy_builtin_models(level: &[u8], saved_as: &Path) -> io::Result<()> {
    let tree = RonTree::new(String::from_utf8_lossy(level).into_owned());
    for name in tree
        .items("ground")
        .iter()
        .map(|shape| Path::new(shape.word_at("model")))
    {
        let copy = saved_as.with_file_name(name);
        if let Some(bytes) = beside_builtin_levels(name).filter(|_| !copy.exists()) {
            write_new(&copy, bytes)?;
        }
    }
    Ok(())
}

/// Returns where in a folder of levels a new file of this kind goes.
fn home_in(folder: &Path, kind: DocumentKind) -> PathBuf {
    match kind.is_an_asset() {
        true => folder.join("assets"),
        false => folder.to_owned(),
    }
}

fn folder_of(path: &Path, kind: DocumentKind) -> Option<PathBuf> {
    match kind.is_an_asset() {
        _ if is_builtin(path) => None,
        true => Some(owner_of_asset(path)),
        false => path.parent().map(Path::to_owned),
    }
}

fn content_for(path: &Path, kind: DocumentKind, found: &mut Diagnostics) -> Option<Arc<Content>> {
    // A broken asset on disk must still open to be mended, so it falls back on the embedded ones.
    let own = || Content::load(&[], &mut Diagnostics::default()).filter(|_| kind.is_an_asset());
    Content::for_folder(folder_of(path, kind).as_deref(), found)
        .or_else(own)
        .map(Arc::new)
}

fn free_name(
    folder: &Path,
    stem: &str,
    kind: DocumentKind,
    is_free: impl Fn(&Path) -> bool,
) -> PathBuf {
    let mut paths = numbered(stem).map(|name| folder.join(format!("{name}.{}.ron", kind.noun())));
    paths
        .find(|path| is_free(path))
        .expect("the names never run out")
}
