//! The one mesh of few triangles that stands for a model of parts in a distant crowd.

use bevy::prelude::*;

use super::mesh::{MeshBuilder, normal_of};
use super::part_colors::add_face;
use super::part_shapes::placed_faces;
use crate::content::{Limb, Model, ModelPart, PartShape};

/// Builds the mesh from the model's `far` parts, or from the main ones of `parts` if it has none.
pub(super) fn low_detail(model: &Model, parts: &[&ModelPart], far: &[&ModelPart]) -> MeshBuilder {
    let parts = match far.is_empty() {
        true => main_parts(parts),
        false => far.iter().copied().cloned().collect(),
    };
    let mut mesh = MeshBuilder::default();
    for part in &parts {
        let faces = placed_faces(part).into_iter().map(|(_, face)| face);
        for face in faces.filter(|face| normal_of(face).y > -0.7) {
            add_face(&mut mesh, part, &face, |at| at - model.joint(Limb::Body));
        }
    }
    mesh
}

/// Returns the bulkiest parts, the longest one, the largest that glows, and a pale head, without which a figure
/// looks like a rock. The lowest part reaches the ground, in place of legs.
fn main_parts(parts: &[&ModelPart]) -> Vec<ModelPart> {
    const BULKY_PARTS: usize = 3;

    let mut parts: Vec<ModelPart> = parts.iter().copied().cloned().collect();
    parts.sort_by(|a, b| {
        b.size
            .element_product()
            .total_cmp(&a.size.element_product())
    });
    let mut rest = parts.split_off(BULKY_PARTS.min(parts.len()));
    let lowest = parts.iter_mut().min_by(|a, b| a.at.y.total_cmp(&b.at.y));
    if let Some(part) = lowest.filter(|part| part.turn == Vec3::ZERO) {
        part.size.y = part.at.y + part.size.y / 2.0;
        part.at.y = part.size.y / 2.0;
    }
    let is_pale = |part: &mut ModelPart| part.color.0.iter().all(|&it| it > 180);
    parts.extend(rest.extract_if(.., |part| part.glow).take(1));
    parts.extend(rest.extract_if(.., is_pale).take(1));
    let longest = rest
        .into_iter()
        .max_by(|a, b| a.size.max_element().total_cmp(&b.size.max_element()));
    // A shaft is a pixel or two wide from far off, so a spike with half of its triangles will do.
    let is_a_shaft = |part: &ModelPart| part.size.x.max(part.size.z) < 0.06;
    parts.extend(longest.map(|part| match is_a_shaft(&part) {
        true => ModelPart {
            taper: 0.0,
            size: part.size * Vec3::new(1.7, 1.0, 1.7),
            ..part
        },
        false => part,
    }));

    for part in &mut parts {
        part.shape = match part.shape {
            PartShape::Prism(sides) | PartShape::Rock(sides) | PartShape::Star(sides) => {
                PartShape::Prism(sides.min(4))
            }
            // A small ball is only a speck, but a large one is the model's outline.
            PartShape::Ball if part.size.min_element() < 0.5 => PartShape::Box,
            shape => shape,
        };
    }
    parts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn far_parts_take_the_place_of_the_main_ones_in_the_variants_that_have_them() {
        let part = |x, variants| {
            format!(
                r##"(size: (1, 1, 1), at: ({x}, 0.5, 0), color: "#808080", variants: {variants})"##
            )
        };
        let (near, second, far) = (part(0, "[]"), part(0, "[2]"), part(9, "[2]"));
        let model: Model = ron::from_str(&format!(
            r#"(id: "it", parts: [{near}, {second}], far: [{far}])"#
        ))
        .unwrap();
        let reach = |[parts, far]: [Vec<_>; 2]| {
            let corners = low_detail(&model, &parts, &far).positions;
            corners.iter().map(|at| at.x).fold(f32::MAX, f32::min)
        };
        assert_eq!(Vec::from_iter(model.variants().map(reach)), [-0.5, 8.5]);
    }
}
