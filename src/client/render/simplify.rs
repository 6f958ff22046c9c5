//! Simplifies an imported mesh by vertex clustering: all the corners in one cube of a lattice become one.

use bevy::platform::collections::{HashMap, HashSet};
use bevy::prelude::*;

use super::mesh::{MeshBuilder, normal_of};
use super::part_colors::finished;
use crate::content::{Rgb, Triangle};

/// A rough copy of a mesh, which fits any pose of it.
pub(super) struct Simplified {
    /// The cluster of each corner of the original.
    cluster_of: Vec<usize>,
    clusters: usize,
    /// The triangles that are left, each with its three clusters and its colour.
    faces: Vec<([usize; 3], Vec4)>,
}

impl Simplified {
    /// Returns the finest copy that has at most `most` triangles.
    pub fn of(triangles: &[Triangle], size: Vec3, most: usize) -> Self {
        let mut side = size.max_element() / 64.0;
        loop {
            let copy = Self::on_lattice(triangles, side);
            if copy.faces.len() <= most {
                return copy;
            }
            side *= 1.12;
        }
    }

    fn on_lattice(triangles: &[Triangle], side: f32) -> Self {
        let mut cubes = HashMap::<IVec3, usize>::new();
        let mut cluster = |corner: Vec3| {
            let next = cubes.len();
            *cubes
                .entry((corner / side).floor().as_ivec3())
                .or_insert(next)
        };
        let corners: Vec<_> = triangles
            .iter()
            .map(|it| it.corners.map(&mut cluster))
            .collect();
        let mut seen = HashSet::new();
        let is_new = |&([a, b, c], _): &([usize; 3], &Triangle)| {
            a != b && b != c && a != c && seen.insert([a, b, c].min([b, c, a]).min([c, a, b]))
        };
        let faces = corners.iter().copied().zip(triangles).filter(is_new);
        Self {
            faces: faces
                .map(|(face, it)| (face, finished(Rgb(it.color), it.glow)))
                .collect(),
            clusters: cubes.len(),
            cluster_of: corners.into_flattened(),
        }
    }

    fn centres(&self, pose: &[[Vec3; 3]]) -> Vec<Vec3> {
        let mut sums = vec![Vec4::ZERO; self.clusters];
        for (&cluster, corner) in self.cluster_of.iter().zip(pose.as_flattened()) {
            sums[cluster] += corner.extend(1.0);
        }
        sums.into_iter().map(|sum| sum.xyz() / sum.w).collect()
    }

    pub fn mesh(&self, pose: &[[Vec3; 3]]) -> MeshBuilder {
        let (centres, mut mesh) = (self.centres(pose), MeshBuilder::default());
        for &(face, color) in &self.faces {
            mesh.face(&face.map(|i| centres[i]), |_| color);
        }
        mesh
    }

    /// Returns the hull that outlines a pose: the copy inside out.
    pub fn hull(&self, pose: &[[Vec3; 3]]) -> MeshBuilder {
        let (centres, mut mesh) = (self.centres(pose), MeshBuilder::default());
        let mut outwards = vec![Vec3::ZERO; self.clusters];
        for &(face, _) in &self.faces {
            let normal = normal_of(&face.map(|i| centres[i]));
            face.into_iter().for_each(|i| outwards[i] += normal);
        }
        // The two sides of a double-sided face cancel out, so it grows away from the middle.
        let middle = centres.iter().sum::<Vec3>() / centres.len() as f32;
        let corner = |i: usize| {
            (
                centres[i],
                (outwards[i] + 0.01 * (centres[i] - middle)).normalize_or_zero(),
            )
        };
        for (face, _) in &self.faces {
            mesh.hull_face(face.map(corner).into_iter());
        }
        mesh
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rough_copy_keeps_to_its_budget_and_its_size_and_follows_a_pose() {
        let ball = Sphere::new(0.5).mesh().uv(48, 24);
        let triangles = Vec::from_iter(ball.triangles().unwrap().map(|it| Triangle {
            corners: it.vertices,
            color: [255; 3],
            glow: false,
        }));
        let copy = Simplified::of(&triangles, Vec3::ONE, 200);
        assert!(
            (100..=200).contains(&copy.faces.len()),
            "{}",
            copy.faces.len()
        );
        let pose = Vec::from_iter(triangles.iter().map(|it| it.corners.map(|at| at + Vec3::X)));
        let radii = Vec::from_iter(
            copy.mesh(&pose)
                .positions
                .iter()
                .map(|at| at.distance(Vec3::X)),
        );
        assert!(
            radii.iter().all(|radius| (0.45..0.501).contains(radius)),
            "{radii:?}"
        );
    }
}
