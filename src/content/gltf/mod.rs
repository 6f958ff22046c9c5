//! The glTF importer. It reduces a maker's model to what the game draws: flat triangles, each with a
//! colour and perhaps a texture, and the clips that pose them.

mod accessors;
mod figure;
mod files;
mod markers;
mod nodes;
mod rig;
mod scene;
mod textures;
mod unread;

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use bevy::math::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

pub(crate) use self::figure::{ClipRole, Figure};
pub(crate) use self::files::ReferencedFiles;
pub(super) use self::files::portable_path;
pub(crate) use self::markers::{GltfLight, GltfLightKind, Marker};
pub(crate) use self::textures::decode_image;
use super::Id;
use super::model_files::ModelFiles;
use crate::content::Model;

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
    /// A baked level holds this apart from the mesh, whose layout cannot change.
    #[serde(skip)]
    pub texturing: Texturing,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Texturing {
    /// The bytes of each PNG or JPEG, by its index in the file.
    pub images: BTreeMap<u32, Arc<[u8]>>,
    /// The triangles that show a texture, by their indices. Each has one colour too, for rough copies.
    pub faces: BTreeMap<u32, TexturedFace>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct TexturedFace {
    pub image: u32,
    pub uvs: [Vec2; 3],
    /// The sRGB colour that multiplies the texture.
    pub tint: [u8; 3],
}

/// What a file is imported for, which decides what is read of it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    /// Sculpted ground has its lights read, and shows no texture.
    Ground,
    Prop,
    Figure,
}

/// An imported file, and a warning if it holds something that is not read.
type Imported<T> = Result<(T, Option<String>), String>;

fn import<T>(
    name: &Id<Model>,
    purpose: Purpose,
    read: &mut dyn FnMut(&Path) -> Result<Vec<u8>, String>,
    finish: impl FnOnce((GltfMesh, rig::Rig, Vec<rig::Clip>)) -> Result<T, String>,
) -> Imported<T> {
    let name = portable_path(name.as_str());
    let bytes = read(Path::new(&name))?;
    let folder = Path::new(&name).parent().unwrap_or(Path::new(""));
    let (imported, unread) = scene::flatten(&bytes, purpose, &mut |uri| read(&folder.join(uri)))
        .and_then(|(scene, unread)| Ok((finish(scene)?, unread)))
        .map_err(|fault| format!("`{name}` cannot be used: {fault}"))?;
    let is_read = |what: &String| purpose == Purpose::Ground && what.ends_with(markers::LIGHTS);
    let list = Vec::from_iter(unread.into_iter().filter(|what| !is_read(what))).join(", ");
    let warning = format!("`{name}` may look wrong, because this is not read: {list}");
    Ok((imported, (!list.is_empty()).then_some(warning)))
}

impl Figure {
    /// Imports `file` as `model` describes it.
    pub(super) fn read(file: &Id<Model>, model: &Model, files: &ModelFiles) -> Imported<Self> {
        import(
            file,
            Purpose::Figure,
            &mut |path| files.read(file, path),
            |scene| Self::new(scene, (model.turn, model.scale), &model.clips),
        )
    }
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
    pub fn is_gltf_path(model: &Id<Model>) -> bool {
        [".glb", ".gltf"]
            .iter()
            .any(|ending| model.as_str().ends_with(ending))
    }

    pub(super) fn read(
        name: &Id<Model>,
        purpose: Purpose,
        files: &mut ReferencedFiles,
    ) -> Imported<Self> {
        import(name, purpose, &mut |path| files.read(path), |(mesh, ..)| {
            Ok(mesh)
        })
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
