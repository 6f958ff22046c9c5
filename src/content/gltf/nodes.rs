//! Where a glTF scene's nodes put their meshes: by their transforms, their instances or their
//! skins.

use std::collections::BTreeMap;

use bevy::math::{Mat4, Quat, Vec3, Vec4, Vec4Swizzles};
use gltf::json::{Index, Node};

use super::accessors::{DAMAGED, GltfFile};

pub(super) const INSTANCING: &str = "EXT_mesh_gpu_instancing";

/// The nodes of a file's scene, each with its transform in the scene.
pub(super) struct SceneNodes<'a> {
    document: &'a GltfFile,
    /// A parent comes before its children.
    pub nodes: Vec<(&'a Node, Mat4)>,
    pub parents: Vec<Option<usize>>,
    /// The place in `nodes` of each node, by its index in the file.
    places: BTreeMap<usize, usize>,
}

impl<'a> SceneNodes<'a> {
    pub fn of(document: &'a GltfFile) -> Result<Self, String> {
        let root = &document.root;
        let scene = root.scenes.get(root.scene.map_or(0, |scene| scene.value()));
        let tops = scene.map_or(&[][..], |scene| &scene.nodes);
        let mut open: Vec<_> = tops.iter().map(|&node| (node, None)).collect();
        let mut nodes: Vec<(&Node, Mat4)> = Vec::new();
        let (mut parents, mut places) = (Vec::new(), BTreeMap::new());
        while let Some((index, parent)) = open.pop() {
            if places.insert(index.value(), nodes.len()).is_some() {
                return Err(DAMAGED.into());
            }
            let node = document.get(index)?;
            let above = parent.map_or(Mat4::IDENTITY, |parent: usize| nodes[parent].1);
            let transform = above * LocalTransform::of(node).matrix();
            open.extend(
                node.children
                    .iter()
                    .flatten()
                    .map(|&child| (child, Some(nodes.len()))),
            );
            nodes.push((node, transform));
            parents.push(parent);
        }
        Ok(Self {
            document,
            nodes,
            parents,
            places,
        })
    }

    /// Returns the place in `nodes` of a node of the file, if it is in the scene.
    pub fn place_of(&self, node: Index<Node>) -> Option<usize> {
        self.places.get(&node.value()).copied()
    }

    /// Returns the joints of the node's skin, which take the place of its own transform.
    pub fn joints(&self, node: &Node) -> Result<Vec<Binding>, String> {
        let Some(skin) = node.skin else {
            return Ok(Vec::new());
        };
        let skin = self.document.get(skin)?;
        let unbind = skin
            .inverse_bind_matrices
            .map_or(Ok(Vec::new()), |index| self.document.matrices(index))?;
        let binding = |(i, &joint): (usize, &Index<Node>)| Binding {
            node: self.place_of(joint),
            offset: *unbind.get(i).unwrap_or(&Mat4::IDENTITY),
        };
        Ok(skin.joints.iter().enumerate().map(binding).collect())
    }

    /// Returns the transform of each copy of the node's mesh, relative to the node.
    pub fn instances(&self, node: &Node) -> Result<Vec<Mat4>, String> {
        let Some(extension) = node
            .extensions
            .as_ref()
            .and_then(|all| all.others.get(INSTANCING))
        else {
            return Ok(vec![Mat4::IDENTITY]);
        };
        let values = |name: &str| match extension["attributes"][name].as_u64() {
            Some(index) => self.document.elements(Index::new(index as u32)),
            None => Ok(Vec::new()),
        };
        let [scales, turns, places] = [
            values("SCALE")?,
            values("ROTATION")?,
            values("TRANSLATION")?,
        ];
        let instance = |i: usize| {
            let xyz = |values: &[Vec4]| values.get(i).map(|value| value.xyz());
            transform(xyz(&scales), turns.get(i).copied(), xyz(&places))
        };
        Ok((0..scales.len().max(turns.len()).max(places.len()))
            .map(instance)
            .collect())
    }
}

/// What a vertex can follow: a joint of a skin, or one copy of a node's mesh.
#[derive(Clone, Copy, Debug)]
pub(super) struct Binding {
    pub node: Option<usize>,
    pub offset: Mat4,
}

impl Binding {
    /// A joint that is not in the scene leaves its vertices where they were modelled.
    pub fn transform(&self, of_node: impl Fn(usize) -> Mat4) -> Mat4 {
        self.node
            .map_or(Mat4::IDENTITY, |node| of_node(node) * self.offset)
    }
}

/// A node's transform within its parent. A node that is given as a matrix cannot be animated.
#[derive(Clone, Copy, Debug)]
pub(super) struct LocalTransform {
    matrix: Option<Mat4>,
    pub scale: Vec3,
    pub rotation: Vec4,
    pub translation: Vec3,
}

impl LocalTransform {
    pub fn of(node: &Node) -> Self {
        Self {
            matrix: node.matrix.as_ref().map(Mat4::from_cols_array),
            scale: node.scale.map_or(Vec3::ONE, Vec3::from),
            rotation: node.rotation.map_or(Vec4::W, |turn| turn.0.into()),
            translation: node.translation.map_or(Vec3::ZERO, Vec3::from),
        }
    }

    pub fn matrix(self) -> Mat4 {
        self.matrix.unwrap_or_else(|| {
            transform(
                Some(self.scale),
                Some(self.rotation),
                Some(self.translation),
            )
        })
    }
}

fn transform(scale: Option<Vec3>, rotation: Option<Vec4>, translation: Option<Vec3>) -> Mat4 {
    Mat4::from_scale_rotation_translation(
        scale.unwrap_or(Vec3::ONE),
        rotation
            .and_then(Vec4::try_normalize)
            .map_or(Quat::IDENTITY, Quat::from_vec4),
        translation.unwrap_or(Vec3::ZERO),
    )
}
