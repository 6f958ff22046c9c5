//! The faces of the simple solids that models are built from.

use bevy::prelude::*;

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
    for face in faces(part.shape, part.taper, part.flame) {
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
/// corners from the bottom up.
pub(super) fn faces(shape: PartShape, taper: f32, is_a_flame: bool) -> Vec<Vec<Vec3>> {
    // A pointed flame swells and curls, or it would be a cone.
    let is_a_tongue = is_a_flame && taper == 0.0;
    let bend = if is_a_tongue { 0.22 } else { 0.0 };
    let curl = |y: f32| Vec3::X * bend * (7.0 * (y + 0.5)).sin();
    let (outline, rings): (Vec<Vec3>, &[(f32, f32)]) = match shape {
        PartShape::Stain => return Vec::new(),
        PartShape::Disc(sides) => return vec![circle(Vec3::ZERO, 0.5, sides.into()).collect()],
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
    let mut faces = vec![
        rings[0].iter().rev().copied().collect(),
        rings[rings.len() - 1].clone(),
    ];
    for pair in rings.windows(2) {
        for i in 0..outline.len() {
            let next = (i + 1) % outline.len();
            faces.push(vec![pair[0][i], pair[0][next], pair[1][next], pair[1][i]]);
        }
    }
    for face in &mut faces {
        face.dedup();
    }
    faces.retain(|face| face.len() >= 3);
    faces
}
