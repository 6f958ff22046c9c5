//! The glTF importer. It reduces a maker's model to what the game draws: flat triangles of one
//! colour each.

mod accessors;
mod files;
mod markers;
mod nodes;
mod scene;
mod textures;
mod unread;

use std::path::Path;

use bevy::math::Vec3;
use serde::{Deserialize, Serialize};

pub(crate) use self::files::ReferencedFiles;
pub(crate) use self::markers::{GltfLight, GltfLightKind, Marker};
pub(crate) use self::textures::decode_image;
use super::Id;
use crate::content::Model;
use std::ops::Range;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct GltfMesh {
    pub triangles: Vec<Triangle>,
    /// The corners of each triangle but the added backs, which say what is solid. A baked level no
    /// longer needs them.
    #[serde(skip)]
    pub(super) fronts: Vec<[Vec3; 3]>,
    /// The nodes that have a mesh. Like the markers, they matter only to sculpted ground.
    #[serde(skip)]
    pub(super) nodes: Vec<MeshNode>,
    #[serde(skip)]
    pub(super) markers: Vec<Marker>,
}

/// A node's name, and its part of the mesh's `triangles` and `fronts`.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct MeshNode {
    pub name: String,
    pub triangles: Range<usize>,
    pub fronts: Range<usize>,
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

    /// Imports a file. Returns the mesh, and a warning if the file holds something that is not
    /// read. Only ground has its lights read.
    pub(super) fn read(
        name: &Id<Model>,
        is_ground: bool,
        referenced_files: &mut ReferencedFiles,
    ) -> Result<(Self, Option<String>), String> {
        let name = name.as_str().replace('\\', "/");
        let bytes = referenced_files.read(Path::new(&name))?;
        let folder = Path::new(&name).parent().unwrap_or(Path::new(""));
        let (mesh, unread) =
            scene::flatten(&bytes, &mut |uri| referenced_files.read(&folder.join(uri)))
                .map_err(|fault| format!("`{name}` cannot be used: {fault}"))?;
        let is_read = |what: &String| is_ground && what.ends_with(markers::LIGHTS);
        let list = Vec::from_iter(unread.into_iter().filter(|what| !is_read(what))).join(", ");
        Ok((
            mesh,
            (!list.is_empty())
                .then(|| format!("`{name}` may look wrong, because this is not read: {list}")),
        ))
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
