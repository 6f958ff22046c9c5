//! The faces of the simple solids that models are built from.

use std::f32::consts::TAU;

use bevy::prelude::*;

use super::hash_noise;
use super::mesh::circle;
use crate::content::{Limb, ModelPart, PartShape, rotation};

/// Returns the faces of a part, and of its mirror image if it has one, each with its limb.
pub(super) fn placed_faces(part: &ModelPart) -> Vec<(Limb, Vec<Vec3>)> {
    let place = Transform {
        translation: part.at,
        rotation: rotation(part.turn),
        scale: part.size,
    };
    let mut placed = Vec::new();
    // The seed leaves out the size, so that an outline's larger copy has the same corners.
    let seed = (97.0 * part.at + part.turn).dot(Vec3::new(3.0, 5.0, 7.0)) as i32;
    for face in faces(part.shape, part.taper, part.flame, seed) {
        let face: Vec<_> = face
            .into_iter()
            .map(|corner| place.transform_point(corner))
            .collect();
        if part.mirror {
            placed.push((
                part.limb.opposite(),
                face.iter()
                    .rev()
                    .map(|corner| corner.with_x(-corner.x))
                    .collect(),
            ));
        }
        placed.push((part.limb, face));
    }
    placed
}

/// Returns the faces of a solid that fills the unit cube about the origin, built as rings of
/// corners from the bottom up. The `seed` makes one rock or star differ from the next.
pub(super) fn faces(shape: PartShape, taper: f32, is_a_flame: bool, seed: i32) -> Vec<Vec<Vec3>> {
    // A pointed flame swells and curls, or it would be a cone.
    let is_a_tongue = is_a_flame && taper == 0.0;
    let bend = if is_a_tongue { 0.22 } else { 0.0 };
    let curl = |y: f32| Vec3::X * bend * (7.0 * (y + 0.5)).sin();
    let (outline, rings): (Vec<Vec3>, &[(f32, f32)]) = match shape {
        PartShape::Stain => return Vec::new(),
        PartShape::Disc(sides) => return vec![circle(Vec3::ZERO, 0.5, sides.into()).collect()],
        PartShape::Rock(sides) => return rock(sides, taper, seed),
        PartShape::Star(points) => return star(points, taper, seed),
        PartShape::Box => (
            [(0.5, 0.5), (0.5, -0.5), (-0.5, -0.5), (-0.5, 0.5)]
                .map(|(x, z)| Vec3::new(x, 0.0, z))
                .into(),
            &[(-0.5, 1.0), (0.5, taper)],
        ),
        PartShape::Prism(sides) if is_a_tongue => (
            circle(Vec3::ZERO, 0.5, sides.into()).collect(),
            &[(-0.5, 0.85), (-0.24, 1.25), (0.14, 0.72), (0.5, 0.0)],
        ),
        PartShape::Prism(sides) => (
            circle(Vec3::ZERO, 0.5, sides.into()).collect(),
            &[(-0.5, 1.0), (0.5, taper)],
        ),
        PartShape::Ball => (
            circle(Vec3::ZERO, 0.5, 6).collect(),
            &[(-0.5, 0.5), (-0.2, 1.0), (0.2, 1.0), (0.5, 0.5)],
        ),
    };
    let rings: Vec<Vec<Vec3>> = rings
        .iter()
        .map(|&(y, scale)| {
            outline
                .iter()
                .map(|&corner| (corner * scale).with_y(y) + curl(y))
                .collect()
        })
        .collect();
    between_rings(&rings)
}

/// Returns the faces that join each ring of corners to the next, and those that close the two ends.
fn between_rings(rings: &[Vec<Vec3>]) -> Vec<Vec<Vec3>> {
    let mut faces = vec![
        rings[0].iter().rev().copied().collect(),
        rings[rings.len() - 1].clone(),
    ];
    for pair in rings.windows(2) {
        for i in 0..pair[0].len() {
            let next = (i + 1) % pair[0].len();
            faces.push(vec![pair[0][i], pair[0][next], pair[1][next], pair[1][i]]);
        }
    }
    for face in &mut faces {
        face.dedup();
    }
    faces.retain(|face| face.len() >= 3);
    faces
}

/// A rock is all triangles, since four corners that stray do not lie in one plane.
fn rock(sides: u8, taper: f32, seed: i32) -> Vec<Vec<Vec3>> {
    let random = |i: u8, salt| hash_noise(i.into(), seed, salt);
    let corner = |i: u8, along: f32, radius: f32, y: f32| {
        let turns = (f32::from(i) + along + 0.4 * (random(i, 0) - 0.5)) / f32::from(sides);
        Quat::from_rotation_y(TAU * turns) * Vec3::new(0.0, y, radius)
    };
    let foot = |i: u8| corner(i, 0.0, 0.5 - 0.08 * random(i, 1), -0.5);
    let shoulder = |i: u8| {
        let radius = taper * (0.5 - 0.14 * random(i, 2));
        corner(i, 0.5, radius, 0.36 - 0.4 * random(i, 3))
    };
    let peak = corner(0, 4.0 * random(0, 4), 0.14 * taper, 0.5);
    let facets = (0..sides).flat_map(|i| {
        let next = (i + 1) % sides;
        [
            vec![foot(i), foot(next), shoulder(i)],
            vec![shoulder(i), foot(next), shoulder(next)],
            vec![shoulder(i), shoulder(next), peak],
        ]
    });
    facets
        .chain([(0..sides).rev().map(foot).collect()])
        .collect()
}

fn star(points: u8, taper: f32, seed: i32) -> Vec<Vec<Vec3>> {
    let corners = circle(Vec3::ZERO, 0.5, 2 * u32::from(points)).zip(0..);
    let hem = Vec::from_iter(corners.map(|(at, i)| match i % 2 {
        0 => (at * (1.0 - 0.2 * hash_noise(i, seed, 0))).with_y(-0.5),
        _ => (at * 0.56).with_y(-0.32),
    }));
    let top = hem.iter().map(|&at| (at * taper).with_y(0.5)).collect();
    between_rings(&[hem, top])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::client::render::normal_of;

    /// A prop blocks the cells under its parts' boxes, so no corner may stray outside.
    #[test]
    fn rocks_and_stars_keep_within_their_boxes_and_face_outwards() {
        for (seed, sides) in (0..40).zip((3..9).cycle()) {
            for (shape, taper) in [(PartShape::Rock(sides), 0.8), (PartShape::Star(sides), 0.0)] {
                for face in faces(shape, taper, false, seed) {
                    assert!(face.iter().all(|at| at.abs().max_element() <= 0.5001));
                    let middle = face.iter().sum::<Vec3>() / face.len() as f32;
                    let outwards = middle + Vec3::Y * 0.2;
                    assert!(normal_of(&face).dot(outwards) > 0.0, "{shape:?} {seed}");
                }
            }
        }
    }

    #[test]
    fn two_rocks_differ_by_their_seeds() {
        assert_eq!(rock(5, 0.7, 1), rock(5, 0.7, 1));
        assert_ne!(rock(5, 0.7, 1), rock(5, 0.7, 2));
    }
}
