//! Walks a glTF scene, and gathers its triangles with every node's transform applied.

use std::collections::BTreeSet;

use bevy::math::{Mat4, Quat, Rect, Vec3, Vec3Swizzles, Vec4, Vec4Swizzles};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Material, Node};

use super::accessors::{DAMAGED, Fetch, GltfFile, too_many_triangles};
use super::textures::Textures;
use super::{GltfMesh, Triangle, textures};
use crate::content::{Model, Rgb, limits};

/// Primitives beyond this many share the last one's footprint rectangle.
const MAX_FOOTPRINT_RECTS: usize = 64;
/// The limit on the importer's work. Primitives may share their vertices, and each reads them all.
const MAX_ELEMENTS_READ: usize = 200 * limits::TRIANGLES;

pub(super) fn flatten(bytes: &[u8], fetch: &mut Fetch) -> Result<GltfMesh, String> {
    let document = GltfFile::parse(bytes, fetch)?;
    let root = &document.root;
    let scene = root.scenes.get(root.scene.map_or(0, |scene| scene.value()));
    let tops = scene.map_or(&[][..], |scene| &scene.nodes);
    let mut open: Vec<_> = tops.iter().map(|&node| (node, Mat4::IDENTITY)).collect();
    let mut seen = BTreeSet::new();
    let mut walker = SceneWalker {
        document: &document,
        textures: Textures::default(),
        read: 0,
        mesh: GltfMesh::default(),
    };
    while let Some((index, above)) = open.pop() {
        if !seen.insert(index.value()) {
            return Err(DAMAGED.into());
        }
        let node = document.get(index)?;
        let transform = above * local_transform(node);
        open.extend(
            node.children
                .iter()
                .flatten()
                .map(|&child| (child, transform)),
        );
        if let Some(mesh) = node.mesh {
            for primitive in &document.get(mesh)?.primitives {
                walker.add(primitive, transform, fetch)?;
            }
        }
    }
    match walker.mesh {
        mesh if mesh.triangles.is_empty() => Err("its scene has no triangles".into()),
        mesh if !mesh.extent().is_finite() => Err(DAMAGED.into()),
        mesh => Ok(mesh),
    }
}

fn local_transform(node: &Node) -> Mat4 {
    let rotation = node
        .rotation
        .and_then(|turn| Vec4::from(turn.0).try_normalize());
    node.matrix.as_ref().map_or_else(
        || {
            Mat4::from_scale_rotation_translation(
                node.scale.map_or(Vec3::ONE, Vec3::from),
                rotation.map_or(Quat::IDENTITY, Quat::from_vec4),
                node.translation.map_or(Vec3::ZERO, Vec3::from),
            )
        },
        Mat4::from_cols_array,
    )
}

struct SceneWalker<'a> {
    document: &'a GltfFile,
    textures: Textures,
    /// The number of accessor elements that have been read so far.
    read: usize,
    mesh: GltfMesh,
}

impl SceneWalker<'_> {
    fn add(
        &mut self,
        primitive: &Primitive,
        transform: Mat4,
        fetch: &mut Fetch,
    ) -> Result<(), String> {
        let document = self.document;
        let attribute = |name| {
            let index = primitive.attributes.get(&Valid(name));
            index.map_or(Ok(Vec::new()), |&index| document.elements(index))
        };
        let plain = Material::default();
        let material = primitive
            .material
            .map_or(Ok(&plain), |index| document.get(index))?;
        let surface = &material.pbr_metallic_roughness;
        let (positions, tints) = (
            attribute(Semantic::Positions)?,
            attribute(Semantic::Colors(0))?,
        );
        let (texture, uvs) = match &surface.base_color_texture {
            Some(texture) => (
                Some(self.textures.get(document, texture.index, fetch)?),
                attribute(Semantic::TexCoords(texture.tex_coord))?,
            ),
            None => (None, Vec::new()),
        };
        let indices: Vec<usize> = match primitive.indices {
            Some(index) => document
                .elements(index)?
                .iter()
                .map(|i| i.x as usize)
                .collect(),
            None => (0..positions.len()).collect(),
        };
        self.read += 1 + positions.len() + tints.len() + uvs.len() + indices.len();

        let emitted = Vec3::from(material.emissive_factor.0);
        let glow = emitted.max_element() > 0.5 && material.emissive_texture.is_none();
        let mut foot = Rect::EMPTY;
        for triangle in triangles(primitive, &indices) {
            let corner = |i: usize| positions.get(triangle[i]).ok_or(DAMAGED);
            let mut corners =
                [corner(0)?, corner(1)?, corner(2)?].map(|at| (transform * at.with_w(1.0)).xyz());
            if transform.determinant() < 0.0 {
                corners.reverse();
            }
            let mean = |values: &[Vec4]| {
                let at_corners = triangle
                    .iter()
                    .map(|&i| values.get(i).unwrap_or(&Vec4::ONE));
                at_corners.sum::<Vec4>() / 3.0
            };
            let painted =
                texture.map_or(Vec3::ONE, |image| textures::sample(image, mean(&uvs).xy()));
            let lit = (Vec4::from(surface.base_color_factor.0) * mean(&tints)).xyz() * painted;
            let color = Rgb::from_linear(if glow { emitted } else { lit }).0;
            for _ in 0..=u8::from(material.double_sided) {
                self.mesh.triangles.push(Triangle {
                    corners,
                    color,
                    glow,
                });
                corners.reverse();
            }
            if corners.iter().any(|corner| corner.y < Model::HEADROOM) {
                foot = corners
                    .iter()
                    .fold(foot, |foot, at| foot.union_point(at.xz()));
            }
        }
        let feet = &mut self.mesh.footprint;
        match feet.get_mut(MAX_FOOTPRINT_RECTS - 1) {
            Some(last) => *last = last.union(foot),
            None => feet.extend((foot != Rect::EMPTY).then_some(foot)),
        }
        if self.mesh.triangles.len() > limits::TRIANGLES || self.read > MAX_ELEMENTS_READ {
            return Err(too_many_triangles());
        }
        Ok(())
    }
}

/// Returns a primitive's triangles as vertex indices. Lines and points have none.
fn triangles(primitive: &Primitive, indices: &[usize]) -> Vec<[usize; 3]> {
    let runs = indices.windows(3);
    match primitive.mode {
        Valid(Mode::Triangles) => indices.as_chunks().0.to_vec(),
        Valid(Mode::TriangleStrip) => runs
            .enumerate()
            .map(|(i, run)| [run[i % 2], run[1 - i % 2], run[2]])
            .collect(),
        Valid(Mode::TriangleFan) => runs.map(|run| [indices[0], run[1], run[2]]).collect(),
        _ => Vec::new(),
    }
}
