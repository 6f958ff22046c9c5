//! A maker's own glTF model, cut down to what the game draws: flat triangles of one colour each.

mod accessors;
mod paint;
mod scene;

use std::path::{Component, Path, PathBuf};

use bevy::math::{Rect, Vec3};
use serde::{Deserialize, Serialize};

use super::read::read_bytes;
use super::{Id, files, limits, unknown};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Sculpture {
    pub facets: Vec<Facet>,
    /// The ground under each of its low pieces. A baked level has no more use for it.
    #[serde(skip)]
    pub(super) footprint: Vec<Rect>,
}

/// Baked levels hold these as they are laid out here.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Facet {
    /// Anticlockwise as seen from outside.
    pub corners: [Vec3; 3],
    /// sRGB.
    pub color: [u8; 3],
    pub glow: bool,
}

impl Sculpture {
    pub(super) fn is_named_by(model: &Id) -> bool {
        [".glb", ".gltf"]
            .iter()
            .any(|ending| model.as_str().ends_with(ending))
    }

    pub(super) fn read(name: &Id, companions: &mut Companions) -> Result<Self, String> {
        let name = name.as_str().replace('\\', "/");
        let bytes = companions.read(Path::new(&name))?;
        let folder = Path::new(&name).parent().unwrap_or(Path::new(""));
        scene::flatten(&bytes, &mut |uri| companions.read(&folder.join(uri)))
            .map_err(|fault| format!("`{name}` cannot be used: {fault}"))
    }

    /// How far it reaches from its origin along any axis. Infinite if a corner is not a number.
    pub(super) fn extent(&self) -> f32 {
        let reach = |corner: Vec3| match corner.is_finite() {
            true => corner.abs().max_element(),
            false => f32::INFINITY,
        };
        let corners = self.facets.iter().flat_map(|facet| facet.corners);
        corners.map(reach).fold(0.0, f32::max)
    }
}

/// The files in and below a level's folder.
pub(crate) struct Companions<'a> {
    pub folder: Option<&'a Path>,
    /// Found or not, so that each can be watched.
    pub asked_for: &'a mut Vec<PathBuf>,
}

impl Companions<'_> {
    /// Letter case makes no difference, so a level made on one system works on another.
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
                // A folder is stamped anew when a file is put in it.
                self.asked_for.push(Path::new(".").join(path));
                return Err(unknown("file", &part, names.iter().map(AsRef::as_ref)));
            };
            path.push(found.as_ref());
        }
        self.asked_for.push(path.clone());
        read_bytes(&path, limits::FILE_BYTES)
            .map_err(|fault| format!("`{shown}`: {}", fault.message))
    }
}
