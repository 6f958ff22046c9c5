//! The soft glow in the air round a model's flames. It stands in for bloom, which a software renderer cannot afford.

use std::f32::consts::FRAC_PI_2;

use bevy::light::NotShadowCaster;
use bevy::mesh::MeshTag;
use bevy::prelude::*;

use super::material::tint;
use super::mesh::circle;
use super::palette::{WHITE, linear};
use super::part_shapes::placed_faces;
use super::{Atmosphere, Materials, MeshBuilder, Models};
use crate::content::{Limb, ModelPart, Rgb};

/// A halo's opacity by day, and what it gains in the dark.
const OPACITY: [f32; 2] = [0.3, 0.7];
/// A halo reaches this far past the flames.
const REACH: f32 = 0.75;

/// A child of the model that burns, or of the limb that does.
#[derive(Component, Clone, Copy)]
#[require(MeshTag, NotShadowCaster)]
pub(crate) struct Halo {
    pub limb: Limb,
    middle: Vec3,
    radius: f32,
}

impl Halo {
    /// Returns the halo round the flames among these parts, if there are any.
    pub(super) fn of(parts: &[&ModelPart]) -> Option<Self> {
        let flames = parts.iter().filter(|part| part.flame);
        let faces = flames.flat_map(|part| placed_faces(part));
        let corners = Vec::from_iter(faces.flat_map(|(_, face)| face));
        let low = corners.iter().copied().reduce(Vec3::min)?;
        let high = corners.iter().copied().reduce(Vec3::max)?;
        Some(Self {
            limb: parts.iter().find(|part| part.flame)?.limb,
            // A flame is brightest near its foot.
            middle: low.midpoint(high).with_y(low.y.lerp(high.y, 0.35)),
            radius: (high - low).max_element() / 2.0 + REACH,
        })
    }

    /// Gives the halo to a model, or to a limb whose origin is at `joint` in its model.
    pub fn attach_to(self, mut model: EntityWorldMut, joint: Vec3) {
        let mesh = Mesh3d(model.resource::<Models>().halo.clone());
        let material = model.resource::<Materials>().overlay.clone();
        let place =
            Transform::from_translation(self.middle - joint).with_scale(Vec3::splat(self.radius));
        model.with_child((self, mesh, material, place));
    }
}

/// Returns a disc of firelight with a pale core, which faces +z.
pub(super) fn mesh() -> MeshBuilder {
    let mut mesh = MeshBuilder::default();
    let upright = Quat::from_rotation_x(FRAC_PI_2);
    for (radius, color, opacity) in [(1.0, 0xff7a20, 0.16), (0.6, 0xffc860, 0.45)] {
        let rim = circle(Vec3::ZERO, radius, 12).map(|at| upright * at);
        let color = linear(Rgb::hex(color)).extend(opacity);
        mesh.fading_fan(Vec3::ZERO, rim, color, 0.0);
    }
    mesh
}

pub(super) fn update_halos(
    atmosphere: Res<Atmosphere>,
    camera: Single<&Transform, (With<Camera3d>, Without<Halo>)>,
    (parents, places): (Query<&ChildOf>, Query<&Transform, Without<Halo>>),
    mut halos: Query<(Entity, &mut Transform, &mut MeshTag), With<Halo>>,
) {
    let opacity = OPACITY[0] + OPACITY[1] * atmosphere.daylight.darkness();
    for (halo, mut transform, mut tag) in &mut halos {
        let above = places.iter_many(parents.iter_ancestors(halo));
        let turn = above.fold(Quat::IDENTITY, |below, it| it.rotation * below);
        let facing = transform.with_rotation(turn.inverse() * camera.rotation);
        transform.set_if_neq(facing);
        tag.set_if_neq(tint(WHITE, opacity));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::client::render::spawn_animated_model;
    use crate::client::render::tests::world_with_models;
    use crate::testing::content;

    #[test]
    fn a_hearth_has_a_halo_that_faces_the_camera_and_neither_ember_nor_a_keg_has_one() {
        let mut world = world_with_models();
        world.init_resource::<Atmosphere>();
        let view = Transform::from_xyz(3.0, 9.0, 7.0).looking_at(Vec3::ZERO, Vec3::Y);
        world.spawn((Camera3d::default(), view));
        let [hearth, ..] = ["hearth", "ember", "keg"].map(|id| {
            let kind = &content().units[&id.into()];
            spawn_animated_model(&mut world, kind, None, Vec3::ZERO, Vec2::X).id()
        });
        world.run_system_cached(update_halos).unwrap();

        let mut halos = world.query_filtered::<(&ChildOf, &Transform), With<Halo>>();
        let (child_of, halo) = halos.single(&world).unwrap();
        assert_eq!(child_of.parent(), hearth);
        let shown = *world.get::<Transform>(hearth).unwrap() * *halo;
        assert!(shown.back().dot(*view.back()) > 0.999);
    }
}
