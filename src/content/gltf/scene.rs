//! Gathers the triangles of a glTF scene, each with its place and its colour.

use std::collections::BTreeSet;
use std::ops::Range;

use bevy::math::{Mat4, UVec4, Vec3, Vec4, Vec4Swizzles};
use gltf::json::Material;
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;

use super::accessors::{DAMAGED, Fetch, GltfFile, too_many_triangles};
use super::nodes::{Binding, LocalTransform, SceneNodes};
use super::rig::{BoundVertex, Clip, Rig, read_clips};
use super::textures::Textures;
use super::{GltfMesh, Purpose, TexturedFace, Triangle, unread};
use super::{Marker, MeshNode};
use crate::content::{Rgb, limits};

/// The limit on the importer's work. Primitives may share their vertices, and each reads them all.
const MAX_ELEMENTS_READ: usize = 200 * limits::TRIANGLES;
/// A pattern counts as lost when more than this share of the surface cannot show it.
const MAX_PATTERNED_SHARE: f32 = 0.25;

/// Returns the mesh with what can pose it, and the names of what was not read. Only a figure has its
/// clips read.
pub(super) fn flatten(
    bytes: &[u8],
    purpose: Purpose,
    fetch: &mut Fetch,
) -> Result<((GltfMesh, Rig, Vec<Clip>), BTreeSet<String>), String> {
    let document = GltfFile::parse(bytes, fetch)?;
    let scene = SceneNodes::of(&document)?;
    let mut walker = SceneWalker {
        document: &document,
        purpose,
        textures: Textures::default(),
        rig: Rig::default(),
        at_rest: Vec::new(),
        read: 0,
        mesh: GltfMesh::default(),
        unread: unread::in_file(&document.root),
        area: 0.0,
        patterned_area: 0.0,
    };
    for (place, &(node, transform)) in scene.nodes.iter().enumerate() {
        walker
            .rig
            .nodes
            .push((scene.parents[place], LocalTransform::of(node)));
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
        let joints = walker.bind(joints, &scene);
        let copies = instances.into_iter().map(|offset| Binding {
            node: Some(place),
            offset,
        });
        for copy in walker.bind(copies, &scene) {
            for primitive in &document.get(mesh)?.primitives {
                walker.add(primitive, copy, &joints, fetch)?;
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
        let lost = match purpose {
            Purpose::Ground => {
                "its texture's pattern, since each triangle of ground gets one colour"
            }
            Purpose::Prop | Purpose::Figure => {
                "a texture's pattern where it is clamped or mirrored"
            }
        };
        walker.unread.insert(lost.into());
    }
    let clips = match purpose {
        Purpose::Figure => read_clips(&document, &scene)?,
        Purpose::Ground | Purpose::Prop => Vec::new(),
    };
    walker.mesh.texturing.images = walker.textures.into_files();
    match walker.mesh {
        mesh if mesh.triangles.is_empty() => Err("its scene has no triangles".into()),
        mesh if !mesh.extent().is_finite() => Err(DAMAGED.into()),
        mesh => Ok(((mesh, walker.rig, clips), walker.unread)),
    }
}

struct SceneWalker<'a> {
    document: &'a GltfFile,
    purpose: Purpose,
    textures: Textures,
    rig: Rig,
    /// The transform of each of the rig's bindings in the rest pose.
    at_rest: Vec<Mat4>,
    /// The number of accessor elements that have been read so far.
    read: usize,
    mesh: GltfMesh,
    unread: BTreeSet<String>,
    area: f32,
    /// The area of the triangles that get one colour, though the texture changes within them.
    patterned_area: f32,
}

impl SceneWalker<'_> {
    /// Adds bindings to the rig, and returns their indices.
    fn bind(
        &mut self,
        bindings: impl IntoIterator<Item = Binding>,
        scene: &SceneNodes,
    ) -> Range<u32> {
        let first = self.at_rest.len() as u32;
        for binding in bindings {
            self.at_rest
                .push(binding.transform(|node| scene.nodes[node].1));
            self.rig.bindings.push(binding);
        }
        first..self.at_rest.len() as u32
    }

    /// Adds a primitive, whose vertices follow `joints` if it has any, and otherwise its `own` binding.
    fn add(
        &mut self,
        primitive: &Primitive,
        own: u32,
        joints: &Range<u32>,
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
        let vertex = |i: usize| {
            let (bindings, weights) = match bones.get(i).zip(weights.get(i)) {
                Some((bones, &weights)) if !joints.is_empty() => {
                    let bones = bones.as_uvec4().saturating_add(UVec4::splat(joints.start));
                    let is_known = bones.cmplt(UVec4::splat(joints.end));
                    (
                        UVec4::select(is_known, bones, UVec4::splat(own)),
                        weights * Vec4::from(is_known),
                    )
                }
                _ => (UVec4::splat(own), Vec4::X),
            };
            let at = positions.get(i).ok_or(DAMAGED)?.xyz();
            Ok::<_, &str>(BoundVertex {
                at,
                bindings,
                weights,
            })
        };

        let emitted = Vec3::from(material.emissive_factor.0);
        let glow = emitted.max_element() > 0.5 && material.emissive_texture.is_none();
        for mut triangle in triangles(primitive, &indices) {
            let mut vertices = [
                vertex(triangle[0])?,
                vertex(triangle[1])?,
                vertex(triangle[2])?,
            ];
            if vertices[0].transform(&self.at_rest).determinant() < 0.0 {
                vertices.reverse();
                triangle.reverse();
            }
            let mut corners = vertices.map(|it| it.posed(&self.at_rest));
            let at_corners =
                |values: &[Vec4]| triangle.map(|i| *values.get(i).unwrap_or(&Vec4::ONE));
            let uvs = at_corners(&uvs).map(|uv| uv.xy());
            let (painted, is_patterned) = texture
                .as_ref()
                .map_or((Vec3::ONE, false), |it| it.paint(uvs));
            let tint = at_corners(&tints).into_iter().sum::<Vec4>() / 3.0;
            let tint = (Vec4::from(surface.base_color_factor.0) * tint).xyz();
            let color = Rgb::from_linear(if glow { emitted } else { tint * painted }).0;
            let shown = texture
                .as_ref()
                .filter(|_| !glow && self.purpose != Purpose::Ground);
            let mut face = shown.and_then(|it| {
                Some(TexturedFace {
                    image: it.index,
                    uvs: it.repeating(uvs)?,
                    tint: Rgb::from_linear(tint).0,
                })
            });

            let area = (corners[1] - corners[0])
                .cross(corners[2] - corners[0])
                .length();
            self.area += area;
            self.patterned_area += if is_patterned && face.is_none() {
                area
            } else {
                0.0
            };
            self.mesh.fronts.push(corners);
            for _ in 0..=u8::from(material.double_sided) {
                let index = self.mesh.triangles.len() as u32;
                self.mesh
                    .texturing
                    .faces
                    .extend(face.map(|face| (index, face)));
                self.rig
                    .triangles
                    .extend((self.purpose == Purpose::Figure).then_some(vertices));
                self.mesh.triangles.push(Triangle {
                    corners,
                    color,
                    glow,
                });
                corners.reverse();
                vertices.reverse();
                face.iter_mut().for_each(|face| face.uvs.reverse());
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
