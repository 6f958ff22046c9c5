//! Gathers the triangles of a glTF scene, each with its place and its colour.

use std::collections::BTreeSet;

use bevy::math::{Mat4, Vec3, Vec4, Vec4Swizzles};
use gltf::json::Material;
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;

use super::accessors::{DAMAGED, Fetch, GltfFile, too_many_triangles};
use super::nodes::SceneNodes;
use super::textures::Textures;
use super::{GltfMesh, Triangle, unread};
use super::{Marker, MeshNode};
use crate::content::{Rgb, limits};

/// The limit on the importer's work. Primitives may share their vertices, and each reads them all.
const MAX_ELEMENTS_READ: usize = 200 * limits::TRIANGLES;
/// A texture's pattern counts as lost when it lay on more than this share of the surface.
const MAX_PATTERNED_SHARE: f32 = 0.25;

/// Returns the mesh, and the names of what was not read.
pub(super) fn flatten(
    bytes: &[u8],
    fetch: &mut Fetch,
) -> Result<(GltfMesh, BTreeSet<String>), String> {
    let document = GltfFile::parse(bytes, fetch)?;
    let scene = SceneNodes::of(&document)?;
    let mut walker = SceneWalker {
        document: &document,
        textures: Textures::default(),
        read: 0,
        mesh: GltfMesh::default(),
        unread: unread::in_file(&document.root),
        area: 0.0,
        patterned_area: 0.0,
    };
    for &(node, transform) in &scene.nodes {
        let Some(mesh) = node.mesh else {
            walker
                .mesh
                .markers
                .push(Marker::of(node, transform, &document.root));
            continue;
        };
        let first = (walker.mesh.triangles.len(), walker.mesh.fronts.len());
        let (joints, instances) = (scene.joints(node)?, scene.instances(node)?);
        walker.count_work(joints.len() + instances.len())?;
        for instance in instances {
            for primitive in &document.get(mesh)?.primitives {
                walker.add(primitive, transform * instance, &joints, fetch)?;
            }
        }
        let mesh_name = &document.get(mesh)?.name;
        walker.mesh.nodes.push(MeshNode {
            name: node.name.clone().or(mesh_name.clone()).unwrap_or_default(),
            triangles: first.0..walker.mesh.triangles.len(),
            fronts: first.1..walker.mesh.fronts.len(),
        });
    }
    if walker.patterned_area > MAX_PATTERNED_SHARE * walker.area {
        walker
            .unread
            .insert("its texture's pattern, since each triangle gets one colour".into());
    }
    match walker.mesh {
        mesh if mesh.triangles.is_empty() => Err("its scene has no triangles".into()),
        mesh if !mesh.extent().is_finite() => Err(DAMAGED.into()),
        mesh => Ok((mesh, walker.unread)),
    }
}

struct SceneWalker<'a> {
    document: &'a GltfFile,
    textures: Textures,
    /// The number of accessor elements that have been read so far.
    read: usize,
    mesh: GltfMesh,
    unread: BTreeSet<String>,
    area: f32,
    /// The area of the triangles within which the texture changes colour.
    patterned_area: f32,
}

impl SceneWalker<'_> {
    fn add(
        &mut self,
        primitive: &Primitive,
        transform: Mat4,
        joints: &[Mat4],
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
        self.unread
            .extend(unread::in_primitive(primitive, material));
        let surface = &material.pbr_metallic_roughness;
        let texture = match &surface.base_color_texture {
            Some(info) => self.textures.sampler(document, info, fetch)?,
            None => None,
        };
        let uvs = texture.as_ref().map_or(Ok(Vec::new()), |it| {
            attribute(Semantic::TexCoords(it.uv_set))
        })?;
        let (positions, tints) = (
            attribute(Semantic::Positions)?,
            attribute(Semantic::Colors(0))?,
        );
        let (bones, weights) = (
            attribute(Semantic::Joints(0))?,
            attribute(Semantic::Weights(0))?,
        );
        let indices: Vec<usize> = match primitive.indices {
            Some(index) => document
                .elements(index)?
                .iter()
                .map(|i| i.x as usize)
                .collect(),
            None => (0..positions.len()).collect(),
        };
        let transform_of = |vertex: usize| match bones.get(vertex).zip(weights.get(vertex)) {
            Some((bones, weights)) if !joints.is_empty() => {
                let joint =
                    |i: usize| *joints.get(bones[i] as usize).unwrap_or(&Mat4::ZERO) * weights[i];
                (0..4).map(joint).sum()
            }
            _ => transform,
        };

        let emitted = Vec3::from(material.emissive_factor.0);
        let glow = emitted.max_element() > 0.5 && material.emissive_texture.is_none();
        for triangle in triangles(primitive, &indices) {
            let corner = |i: usize| {
                positions
                    .get(i)
                    .map(|at| (transform_of(i) * at.with_w(1.0)).xyz())
                    .ok_or(DAMAGED)
            };
            let mut corners = [
                corner(triangle[0])?,
                corner(triangle[1])?,
                corner(triangle[2])?,
            ];
            if transform_of(triangle[0]).determinant() < 0.0 {
                corners.reverse();
            }
            let at_corners =
                |values: &[Vec4]| triangle.map(|i| *values.get(i).unwrap_or(&Vec4::ONE));
            let (painted, is_patterned) = texture.as_ref().map_or((Vec3::ONE, false), |it| {
                it.paint(at_corners(&uvs).map(|uv| uv.xy()))
            });
            let tint = at_corners(&tints).into_iter().sum::<Vec4>() / 3.0;
            let lit = (Vec4::from(surface.base_color_factor.0) * tint).xyz() * painted;
            let color = Rgb::from_linear(if glow { emitted } else { lit }).0;

            let area = (corners[1] - corners[0])
                .cross(corners[2] - corners[0])
                .length();
            self.area += area;
            self.patterned_area += if is_patterned { area } else { 0.0 };
            self.mesh.fronts.push(corners);
            for _ in 0..=u8::from(material.double_sided) {
                self.mesh.triangles.push(Triangle {
                    corners,
                    color,
                    glow,
                });
                corners.reverse();
            }
        }
        self.count_work(
            [&positions, &tints, &uvs, &bones, &weights]
                .map(Vec::len)
                .iter()
                .sum::<usize>()
                + indices.len(),
        )
    }

    fn count_work(&mut self, elements: usize) -> Result<(), String> {
        self.read += 1 + elements;
        if self.mesh.fronts.len() > limits::TRIANGLES || self.read > MAX_ELEMENTS_READ {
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
