//! Poses a glTF scene by its animation clips. Skinned and rigid meshes are posed in the same way: a
//! rigid vertex is one that follows a single node.

use bevy::math::{Mat4, UVec4, Vec3, Vec4, Vec4Swizzles};
use gltf::json::Animation;
use gltf::json::animation::{Interpolation, Property};
use gltf::json::validation::Checked::Valid;

use super::accessors::{DAMAGED, GltfFile};
use super::nodes::{Binding, LocalTransform, SceneNodes};

/// The limit on keyframes over all the clips of a file.
const MAX_KEYS: usize = 4_000_000;

/// A vertex as it was modelled, with up to four bindings that move it.
#[derive(Clone, Copy, Debug)]
pub(super) struct BoundVertex {
    pub at: Vec3,
    pub bindings: UVec4,
    pub weights: Vec4,
}

impl BoundVertex {
    pub fn transform(&self, bindings: &[Mat4]) -> Mat4 {
        (0..4)
            .map(|i| bindings[self.bindings[i] as usize] * self.weights[i])
            .sum()
    }

    pub fn posed(&self, bindings: &[Mat4]) -> Vec3 {
        (self.transform(bindings) * self.at.extend(1.0)).xyz()
    }
}

#[derive(Debug, Default)]
pub(super) struct Rig {
    /// Each node's parent and its transform at rest. A parent comes before its children.
    pub nodes: Vec<(Option<usize>, LocalTransform)>,
    pub bindings: Vec<Binding>,
    /// The corners of each of the mesh's triangles.
    pub triangles: Vec<[BoundVertex; 3]>,
}

impl Rig {
    /// Returns the corners of each triangle, at a time in a clip.
    pub fn pose(&self, clip: &Clip, seconds: f32) -> Vec<[Vec3; 3]> {
        let mut locals: Vec<_> = self.nodes.iter().map(|&(_, rest)| rest).collect();
        for channel in &clip.channels {
            let (local, value) = (&mut locals[channel.node], channel.value_at(seconds));
            match channel.property {
                Property::Translation => local.translation = value.xyz(),
                Property::Rotation => local.rotation = value,
                Property::Scale => local.scale = value.xyz(),
                Property::MorphTargetWeights => {}
            }
        }
        let mut nodes: Vec<Mat4> = Vec::new();
        for (&(parent, _), local) in self.nodes.iter().zip(locals) {
            nodes.push(parent.map_or(Mat4::IDENTITY, |parent| nodes[parent]) * local.matrix());
        }
        let bindings = Vec::from_iter(self.bindings.iter().map(|it| it.transform(|i| nodes[i])));
        let posed = |corners: &[BoundVertex; 3]| corners.map(|it| it.posed(&bindings));
        self.triangles.iter().map(posed).collect()
    }
}

#[derive(Debug)]
pub(super) struct Clip {
    pub name: String,
    pub seconds: f32,
    channels: Vec<Channel>,
}

/// The keyframes of one property of one node. There is at least one.
#[derive(Debug)]
struct Channel {
    node: usize,
    property: Property,
    keys: Vec<(f32, Vec4)>,
    is_stepped: bool,
}

impl Channel {
    fn value_at(&self, seconds: f32) -> Vec4 {
        let next = self.keys.partition_point(|&(at, _)| at <= seconds);
        let (start, from) = self.keys[next.saturating_sub(1)];
        let Some(&(end, to)) = self
            .keys
            .get(next)
            .filter(|key| key.0 > start && !self.is_stepped)
        else {
            return from;
        };
        let share = (seconds - start) / (end - start);
        // A rotation and its negative are the same, and the nearer of the two is the short way round.
        let is_opposed = self.property == Property::Rotation && from.dot(to) < 0.0;
        from.lerp(if is_opposed { -to } else { to }, share)
    }
}

pub(super) fn read_clips(document: &GltfFile, scene: &SceneNodes) -> Result<Vec<Clip>, String> {
    let mut keys_read = 0;
    let mut read = |animation: &Animation| -> Result<Clip, String> {
        let mut channels = Vec::new();
        for channel in &animation.channels {
            let sampler = animation
                .samplers
                .get(channel.sampler.value())
                .ok_or(DAMAGED)?;
            let (Some(node), Valid(property)) =
                (scene.place_of(channel.target.node), channel.target.path)
            else {
                continue;
            };
            let (times, values) = (
                document.elements(sampler.input)?,
                document.elements(sampler.output)?,
            );
            keys_read += 1 + times.len() + values.len();
            if keys_read > MAX_KEYS {
                return Err(format!(
                    "its clips have more keyframes than the limit of {MAX_KEYS}"
                ));
            }
            // A cubic key lies between its two tangents, which are left out.
            let stride = if sampler.interpolation == Valid(Interpolation::CubicSpline) {
                3
            } else {
                1
            };
            let values = values.into_iter().skip(stride / 2).step_by(stride);
            let keys = Vec::from_iter(times.iter().map(|time| time.x).zip(values));
            if !keys
                .iter()
                .all(|(at, value)| at.is_finite() && value.is_finite())
            {
                return Err(DAMAGED.into());
            }
            channels.extend((!keys.is_empty()).then_some(Channel {
                node,
                property,
                keys,
                is_stepped: sampler.interpolation == Valid(Interpolation::Step),
            }));
        }
        let times = channels.iter().flat_map(|channel| &channel.keys);
        Ok(Clip {
            name: animation.name.clone().unwrap_or_default(),
            seconds: times.map(|&(at, _)| at).fold(0.0, f32::max),
            channels,
        })
    };
    document.root.animations.iter().map(&mut read).collect()
}
