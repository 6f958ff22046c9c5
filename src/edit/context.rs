//! What an edit knows besides the file: its schema, the assets, and what else lies in its folder.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use image::ImageFormat;

use super::schema::{FieldSchema, IdSource, ValueShape, VariantSchema, targetings_for};
use super::{DocumentKind, RonTree};
use crate::content::{
    Content, FileTimes, GltfMesh, Side, Source, level_names, limits, paths_under,
};

/// The names that a file can use because of its neighbours.
#[derive(Default)]
pub(crate) struct FolderIndex {
    levels: Vec<String>,
    /// The paths of the glTF files, from the edited file's own folder.
    pub gltf_files: Vec<String>,
    /// The paths of the PNG and JPEG files, likewise.
    pictures: Vec<String>,
    /// The flags of the folder's levels and worlds.
    flags: BTreeSet<String>,
}

impl FolderIndex {
    /// Reads the levels' `folder` for the file at `edited`, which lies in it or below it.
    pub fn read(folder: Option<&Path>, edited: &Path) -> Self {
        let inside = folder.and_then(|folder| edited.strip_prefix(folder).ok());
        let up = "../".repeat(inside.map_or(0, |rest| rest.iter().count().saturating_sub(1)));
        let paths = Vec::from_iter(
            folder
                .into_iter()
                .flat_map(paths_under)
                .map(|name| format!("{up}{name}")),
        );
        let those = |are_wanted: fn(&str) -> bool| {
            paths.iter().filter(|it| are_wanted(it)).cloned().collect()
        };
        let flags_in = |path: PathBuf| {
            let kind = DocumentKind::named_by(&path)
                .filter(|kind| !kind.is_an_asset() && path != edited)?;
            let tree = RonTree::new(Source::open(&path, limits::FILE_BYTES).ok()?.text);
            Some(tree.flags(kind.fields()))
        };
        Self {
            levels: level_names(folder),
            gltf_files: those(|path| GltfMesh::is_gltf_path(&path.into())),
            pictures: those(|path| {
                ImageFormat::from_path(path).is_ok_and(|it| it.reading_enabled())
            }),
            flags: folder
                .into_iter()
                .flat_map(entries_of)
                .filter_map(flags_in)
                .flatten()
                .collect(),
        }
    }

    /// Returns the times that change when the index may have. A folder's own time changes when a file
    /// is put in it.
    pub fn file_times(folder: Option<&Path>) -> FileTimes {
        let folders = folder
            .into_iter()
            .flat_map(|it| [it.to_owned(), it.join("models")]);
        FileTimes::of(folders.flat_map(|folder| entries_of(&folder)))
    }
}

fn entries_of(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let mut paths = Vec::from_iter(
        entries
            .filter(|it| !it.path().is_symlink())
            .map(|it| it.path()),
    );
    paths.sort();
    paths
}

#[derive(Clone)]
pub(crate) struct EditContext {
    pub fields: &'static [FieldSchema],
    pub content: Arc<Content>,
    pub folder: Arc<FolderIndex>,
}

impl EditContext {
    /// Whether a value of this shape names a sort of file that the folder has none of.
    pub fn lacks_file_for(&self, shape: ValueShape) -> bool {
        match shape {
            ValueShape::Pick(IdSource::Pictures) => self.folder.pictures.is_empty(),
            ValueShape::Pick(IdSource::GltfFiles) => self.folder.gltf_files.is_empty(),
            _ => false,
        }
    }

    /// Returns those of `variants` that can start valid at `path`.
    pub fn variants_offered(&self, path: &str, variants: &[VariantSchema]) -> Vec<VariantSchema> {
        // Only a skill's own sequence can move its user.
        let may_move = matches!(path.rsplit_once('.'), Some(("sequence", _)));
        let is_offered = |variant: &VariantSchema| {
            (may_move || targetings_for(*variant).is_empty())
                && !variant.1.iter().any(|it| self.lacks_file_for(it.shape))
        };
        variants.iter().copied().filter(is_offered).collect()
    }

    /// Returns the names that a value of `tree` can be picked from.
    pub fn names(&self, tree: &RonTree, source: IdSource) -> Vec<String> {
        let content = &self.content;
        macro_rules! ids {
            ($catalog:ident) => {
                content
                    .$catalog
                    .iter()
                    .map(|it| it.id.to_string())
                    .collect::<Vec<_>>()
            };
        }
        let units = |first: Side, has_the_rest: bool| {
            let (own, rest): (Vec<_>, Vec<_>) = content
                .units
                .iter()
                .partition(|kind| kind.likely_side() == first);
            let rest = rest.into_iter().filter(|_| has_the_rest);
            own.into_iter()
                .chain(rest)
                .map(|kind| kind.id.to_string())
                .collect()
        };
        match source {
            IdSource::Heroes => units(Side::Party, false),
            IdSource::Kinds(side) => units(side, true),
            IdSource::Labels => Vec::from_iter(tree.unit_ids()),
            IdSource::Relics => ids!(relics),
            IdSource::Statuses => ids!(statuses),
            IdSource::Skills => ids!(skills),
            IdSource::Feats => ids!(feats),
            IdSource::Trees => ids!(trees),
            IdSource::Particles => ids!(particles),
            IdSource::Animations => ids!(animations),
            IdSource::Sounds => ids!(sounds),
            IdSource::Icons => ids!(icons),
            IdSource::Models => [self.folder.gltf_files.clone(), ids!(models)].concat(),
            IdSource::GltfFiles => self.folder.gltf_files.clone(),
            IdSource::Pictures => self.folder.pictures.clone(),
            IdSource::Prefabs => {
                let own = tree.ids_in("prefabs");
                let shared = ids!(prefabs).into_iter().filter(|id| !own.contains(id));
                own.iter().cloned().chain(shared).collect()
            }
            IdSource::Flags | IdSource::Conditions => {
                let own = tree.flags(self.fields);
                own.iter()
                    .chain(self.folder.flags.difference(&own))
                    .cloned()
                    .collect()
            }
            IdSource::Levels => self.folder.levels.clone(),
            IdSource::Own(list) => tree.ids_in(list),
        }
    }
}
