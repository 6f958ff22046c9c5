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
    pub nodes: Vec<(&'a Node, Mat4)>,
    /// The place in `nodes` of each node, by its index in the file.
    places: BTreeMap<usize, usize>,
}

impl<'a> SceneNodes<'a> {
    pub fn of(document: &'a GltfFile) -> Result<Self, String> {
        let root = &document.root;
        let scene = root.scenes.get(root.scene.map_or(0, |scene| scene.value()));
        let tops = scene.map_or(&[][..], |scene| &scene.nodes);
        let mut open: Vec<_> = tops.iter().map(|&node| (node, Mat4::IDENTITY)).collect();
        let (mut nodes, mut places) = (Vec::new(), BTreeMap::new());
        while let Some((index, above)) = open.pop() {
            if places.insert(index.value(), nodes.len()).is_some() {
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
            nodes.push((node, transform));
        }
        Ok(Self {
            document,
            nodes,
            places,
        })
    }

    /// Returns the transform of each joint of the node's skin, which takes the place of its own.
    pub fn joints(&self, node: &Node) -> Result<Vec<Mat4>, String> {
        let Some(skin) = node.skin else {
            return Ok(Vec::new());
        };
        let skin = self.document.get(skin)?;
        let unbind = skin
            .inverse_bind_matrices
            .map_or(Ok(Vec::new()), |index| self.document.matrices(index))?;
        let pose = |(i, joint): (usize, &Index<Node>)| {
            // A joint that is not in the scene leaves its vertices where they were modelled.
            let Some(&place) = self.places.get(&joint.value()) else {
                return Mat4::IDENTITY;
            };
            self.nodes[place].1 * *unbind.get(i).unwrap_or(&Mat4::IDENTITY)
        };
        Ok(skin.joints.iter().enumerate().map(pose).collect())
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

fn local_transform(node: &Node) -> Mat4 {
    match &node.matrix {
        Some(matrix) => Mat4::from_cols_array(matrix),
        None => transform(
            node.scale.map(Vec3::from),
            node.rotation.map(|turn| turn.0.into()),
            node.translation.map(Vec3::from),
        ),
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
