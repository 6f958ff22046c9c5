//! A glTF file as one of the game's models: fitted to a cell, with a clip for each thing that a unit does.

use std::collections::BTreeMap;

use bevy::math::{Mat4, Quat, Vec3, Vec3Swizzles};
use serde::Deserialize;
use strum::VariantArray;

use super::GltfMesh;
use super::rig::{Clip, Rig};
use crate::content::unknown;

/// A figure is scaled until it just fits in a box of this size, which the game's own units fill.
const ROOM: Vec3 = Vec3::new(1.1, 1.15, 1.1);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, VariantArray)]
pub(crate) enum ClipRole {
    Idle,
    Walk,
    Attack,
    Hit,
    Fall,
}

impl ClipRole {
    /// Returns the words that makers name such a clip by, the surest first.
    fn words(self) -> &'static [&'static str] {
        match self {
            Self::Idle => &["idle", "stand"],
            Self::Walk => &["walk", "run", "gallop", "move", "fly"],
            Self::Attack => &[
                "attack", "bite", "slash", "punch", "strike", "shoot", "cast",
            ],
            Self::Hit => &["hit", "hurt", "damage"],
            Self::Fall => &["death", "die", "dead", "fall"],
        }
    }

    /// Picks the clip whose name has one of the role's words. Of several, the shortest name is the
    /// plainest clip.
    fn find(self, clips: &[Clip]) -> Option<usize> {
        self.words().iter().find_map(|word| {
            let names = clips.iter().map(|clip| short_name(&clip.name)).enumerate();
            let fitting = names.filter(|(_, name)| name.contains(word));
            fitting.min_by_key(|(_, name)| name.len()).map(|(i, _)| i)
        })
    }
}

/// Returns a clip's name in lower case, without the armature that Blender puts before it.
fn short_name(name: &str) -> String {
    name.rsplit('|').next().unwrap_or(name).to_lowercase()
}

#[derive(Debug)]
pub(crate) struct Figure {
    /// The figure as it stands, in cells, with its feet on the origin.
    pub mesh: GltfMesh,
    pub size: Vec3,
    /// What the file's own units are multiplied by.
    pub scale: f32,
    fit: Mat4,
    rig: Rig,
    clips: Vec<Clip>,
    roles: BTreeMap<ClipRole, usize>,
}

impl Figure {
    /// `turn` is in degrees, and `scale` multiplies the fitted size. `named` overrules the clips that
    /// are found by their names.
    pub(super) fn new(
        (mut mesh, rig, clips): (GltfMesh, Rig, Vec<Clip>),
        (turn, scale): (f32, f32),
        named: &BTreeMap<ClipRole, String>,
    ) -> Result<Self, String> {
        let mut roles = BTreeMap::new();
        for &role in ClipRole::VARIANTS {
            let clip = match named.get(&role) {
                Some(name) => Some(clip_called(name, &clips)?),
                None => role.find(&clips),
            };
            roles.extend(clip.map(|clip| (role, clip)));
        }
        // The rest pose of a rigged figure has its arms spread, and is never seen.
        if let Some(&idle) = roles.get(&ClipRole::Idle) {
            for (triangle, corners) in mesh.triangles.iter_mut().zip(rig.pose(&clips[idle], 0.0)) {
                triangle.corners = corners;
            }
        }
        let turn = Quat::from_rotation_y(turn.to_radians());
        let corners = mesh
            .triangles
            .iter()
            .flat_map(|it| it.corners)
            .map(|at| turn * at);
        let (low, high) = corners.fold((Vec3::MAX, Vec3::MIN), |(low, high), at| {
            (low.min(at), high.max(at))
        });
        let scale = scale / ((high - low) / ROOM).max_element();
        if !(scale.is_normal() && mesh.extent().is_finite()) {
            return Err("it has no size".into());
        }
        let feet = low.xz().midpoint(high.xz()).extend(low.y).xzy();
        let fit = Mat4::from_scale_rotation_translation(Vec3::splat(scale), turn, -feet * scale);
        for triangle in &mut mesh.triangles {
            triangle.corners = triangle.corners.map(|at| fit.transform_point3(at));
        }
        Ok(Self {
            mesh,
            size: (high - low) * scale,
            scale,
            fit,
            rig,
            clips,
            roles,
        })
    }

    /// Returns the name and the seconds of the clip for a role, if the file has one.
    pub fn clip(&self, role: ClipRole) -> Option<(&str, f32)> {
        let clip = &self.clips[*self.roles.get(&role)?];
        Some((&clip.name, clip.seconds))
    }

    /// Returns the corners of each of the mesh's triangles, at a share of the role's clip.
    pub fn pose(&self, role: ClipRole, share: f32) -> Option<Vec<[Vec3; 3]>> {
        let clip = &self.clips[*self.roles.get(&role)?];
        let mut triangles = self.rig.pose(clip, share * clip.seconds);
        for corner in triangles.as_flattened_mut() {
            *corner = self.fit.transform_point3(*corner);
        }
        Some(triangles)
    }
}

fn clip_called(name: &str, clips: &[Clip]) -> Result<usize, String> {
    let names: Vec<_> = clips.iter().map(|clip| short_name(&clip.name)).collect();
    let exact = clips.iter().position(|clip| clip.name == name);
    exact
        .or(names.iter().position(|it| *it == short_name(name)))
        .ok_or_else(|| unknown("clip", name, names.iter().map(String::as_str)))
}
