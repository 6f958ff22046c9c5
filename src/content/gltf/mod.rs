//! The glTF importer. It reduces a maker's model to what the game draws: flat triangles of one
//! colour each.

mod accessors;
mod scene;
mod textures;

use std::path::{Component, Path, PathBuf};

use bevy::math::{Rect, Vec3};
use serde::{Deserialize, Serialize};

use super::read::read_bytes;
use super::{Id, files, limits, unknown};
use crate::content::Model;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct GltfMesh {
    pub triangles: Vec<Triangle>,
    /// The ground under each low piece of the mesh. A baked level no longer needs it.
    #[serde(skip)]
    pub(super) footprint: Vec<Rect>,
}

/// One coloured triangle. Its layout is part of the baked level format.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Triangle {
    /// The corners, anticlockwise as seen from outside.
    pub corners: [Vec3; 3],
    /// The colour, in sRGB.
    pub color: [u8; 3],
    pub glow: bool,
}

impl GltfMesh {
    pub(super) fn is_gltf_path(model: &Id<Model>) -> bool {
        [".glb", ".gltf"]
            .iter()
            .any(|ending| model.as_str().ends_with(ending))
    }

    pub(super) fn read(
        name: &Id<Model>,
        referenced_files: &mut ReferencedFiles,
    ) -> Result<Self, String> {
        let name = name.as_str().replace('\\', "/");
        let bytes = referenced_files.read(Path::new(&name))?;
        let folder = Path::new(&name).parent().unwrap_or(Path::new(""));
        scene::flatten(&bytes, &mut |uri| referenced_files.read(&folder.join(uri)))
            .map_err(|fault| format!("`{name}` cannot be used: {fault}"))
    }

    /// Returns how far the mesh reaches from its origin along any axis, or infinity if a corner is
    /// not finite.
    pub(super) fn extent(&self) -> f32 {
        let reach = |corner: Vec3| match corner.is_finite() {
            true => corner.abs().max_element(),
            false => f32::INFINITY,
        };
        let corners = self.triangles.iter().flat_map(|triangle| triangle.corners);
        corners.map(reach).fold(0.0, f32::max)
    }
}

/// Reads the files that a level refers to, in and below its folder.
pub(crate) struct ReferencedFiles<'a> {
    pub folder: Option<&'a Path>,
    /// Every path that was requested, found or not, so that hot reload can watch it.
    pub requested: &'a mut Vec<PathBuf>,
}

impl ReferencedFiles<'_> {
    /// Reads a file by a path in any letter case, so that a level made on one system works on
    /// another.
    fn read(&mut self, name: &Path) -> Result<Vec<u8>, String> {
        let shown = name.display();
        let no_folder = || format!("a built-in level has no folder to find `{shown}` in");
        let mut path = self.folder.ok_or_else(no_folder)?.to_owned();
        for part in name.components() {
            let part = match part {
                Component::Normal(part) => part.to_string_lossy().to_lowercase(),
                Component::CurDir => continue,
                // A level from a stranger must not copy the player's other files into a save.
                _ => {
                    return Err(format!(
                        "`{shown}` must lie in the level's folder or below it"
                    ));
                }
            };
            let listing = Path::new(".").join(&path).read_dir().into_iter().flatten();
            let mut names: Vec<_> = listing.flatten().map(|entry| entry.path()).collect();
            names.sort();
            let names: Vec<_> = names.iter().map(|path| files::file_name(path)).collect();
            let Some(found) = names.iter().find(|name| name.to_lowercase() == part) else {
                // The folder is watched, since its time changes when the missing file is put in it.
                self.requested.push(Path::new(".").join(path));
                return Err(unknown("file", &part, names.iter().map(AsRef::as_ref)));
            };
            path.push(found.as_ref());
        }
        self.requested.push(path.clone());
        read_bytes(&path, limits::FILE_BYTES)
            .map_err(|fault| format!("`{shown}`: {}", fault.message))
    }
}
