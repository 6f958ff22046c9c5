//! Names what a glTF file holds that would change its look, and that the importer does not read.

use std::collections::BTreeSet;

use gltf::json::material::AlphaMode;
use gltf::json::mesh::{Mode, Primitive};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Material, Root};

use super::nodes::INSTANCING;

/// The extensions that are read, and those that only describe a sheen that the game never draws.
const HARMLESS_EXTENSIONS: &[&str] = &[
    INSTANCING,
    "KHR_mesh_quantization",
    "KHR_texture_transform",
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_unlit",
    "KHR_xmp_json_ld",
];

pub(super) fn in_file(root: &Root) -> BTreeSet<String> {
    let extensions = root.extensions_used.iter().chain(&root.extensions_required);
    let unknown = extensions.filter(|name| !HARMLESS_EXTENSIONS.contains(&name.as_str()));
    // A file may list any number of extensions, and the message must stay short.
    let named = unknown
        .take(8)
        .map(|name| format!("the extension {name:.64}"));
    let weights = root
        .meshes
        .iter()
        .map(|mesh| &mesh.weights)
        .chain(root.nodes.iter().map(|node| &node.weights));
    let is_morphed = weights.flatten().flatten().any(|&weight| weight != 0.0);
    let attributes = root
        .meshes
        .iter()
        .flat_map(|mesh| &mesh.primitives)
        .flat_map(|it| it.attributes.values());
    let is_sparse = attributes
        .filter_map(|&index| root.get(index))
        .any(|accessor| accessor.sparse.is_some());
    let others = [
        (is_morphed, "morph targets"),
        (is_sparse, "sparse accessors"),
    ];
    named.chain(names(others)).collect()
}

pub(super) fn in_primitive(
    primitive: &Primitive,
    material: &Material,
) -> impl Iterator<Item = String> {
    let has_faces = matches!(
        primitive.mode,
        Valid(Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan)
    );
    names([
        (!has_faces, "points and lines"),
        (
            material.alpha_mode != Valid(AlphaMode::Opaque),
            "transparency",
        ),
        (material.emissive_texture.is_some(), "an emissive texture"),
    ])
}

fn names<const N: usize>(features: [(bool, &'static str); N]) -> impl Iterator<Item = String> {
    features
        .into_iter()
        .filter(|&(is_used, _)| is_used)
        .map(|(_, name)| name.into())
}
