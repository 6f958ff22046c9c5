//! Outlines a model, by drawing a slightly larger copy of it inside out.

use std::collections::BTreeMap;

use bevy::light::NotShadowCaster;
use bevy::math::Affine3A;
use bevy::prelude::*;

use super::material::tint;
use super::palette::NIGHT;
use super::{Materials, Models};
use crate::client::state::{AddFrameSystems, FrameSystems};
use crate::content::{Id, Model, Rgb};

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Outlined>()
        .add_frame_systems(
            FrameSystems::Animate,
            redraw.run_if(
                resource_changed::<Outlined>.or_eager(any_match_filter::<Changed<ModelInstance>>),
            ),
        )
        .add_systems(PostUpdate, keep_behind.after(TransformSystems::Propagate));
}

/// The model that an entity shows, and the entity of each of its limbs. In low detail there is only
/// the body.
#[derive(Component)]
pub(crate) struct ModelInstance {
    pub model: Id<Model>,
    /// Which [variant](Models::variant) of the model it is.
    pub pick: f32,
    pub limbs: Vec<Entity>,
}

#[derive(Resource, Default, PartialEq)]
pub(crate) struct Outlined(pub BTreeMap<Entity, Rim>);

/// An outline's colour, and its weight from 0 to 1.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Rim(Rgb, f32);

impl Rim {
    /// This only parts a figure from the ground.
    pub const THIN: Self = Self(NIGHT, 0.5);

    pub fn bold(color: Rgb) -> Self {
        Self(color, 1.0)
    }
}

/// The outline of one limb of this model.
#[derive(Component)]
#[require(NotShadowCaster)]
pub(super) struct OutlineHull(Entity);

fn redraw(
    mut commands: Commands,
    (outlined, models, materials): (Res<Outlined>, Res<Models>, Res<Materials>),
    (instances, old): (Query<&ModelInstance>, Query<Entity, With<OutlineHull>>),
) {
    old.iter()
        .for_each(|rim| commands.entity(rim).try_despawn());
    for (&entity, &Rim(color, weight)) in &outlined.0 {
        let Ok(instance) = instances.get(entity) else {
            continue;
        };
        for (&limb, hull) in instance
            .limbs
            .iter()
            .zip(&models.variant(&instance.model, instance.pick).hulls)
        {
            commands.spawn((
                OutlineHull(entity),
                Mesh3d(hull.clone()),
                materials.outline.clone(),
                tint(color, weight),
                ChildOf(limb),
            ));
        }
    }
}

/// Pushes the outline away from the camera. Otherwise each part would have its own outline, drawn
/// over its neighbours. This must use the limbs' places in this frame, or a fast turn would bring it in front.
fn keep_behind(
    camera: Single<&GlobalTransform, (With<Camera3d>, Without<OutlineHull>)>,
    places: Query<&GlobalTransform, Without<OutlineHull>>,
    mut rims: Query<(&OutlineHull, &ChildOf, &mut GlobalTransform)>,
) {
    for (hull, child_of, mut rim) in &mut rims {
        if let Ok([model, limb]) = places.get_many([hull.0, child_of.parent()]) {
            // The push follows the ray through the head, where it is longest, or it would slide off a near model.
            let head = model.transform_point(Vec3::Y);
            let away = (head - camera.translation()).normalize_or_zero();
            *rim = GlobalTransform::from(push(away, model.translation().y)) * *limb;
        }
    }
}

/// Returns the shear that moves each point `away` in step with its height over the `ground`. An even push would bury
/// the outline of the legs.
fn push(away: Vec3, ground: f32) -> Affine3A {
    const PER_HEIGHT: f32 = 0.5;

    let shear = Mat3::from_cols(Vec3::X, Vec3::Y + away * PER_HEIGHT, Vec3::Z);
    Affine3A::from_mat3_translation(shear, -away * PER_HEIGHT * ground)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_outline_moves_straight_away_from_the_camera_but_never_under_the_ground() {
        let (away, ground) = (Vec3::new(0.0, -0.8, -0.6), 3.0);
        for height in [0.05, 0.3, 1.2] {
            let point = Vec3::new(4.0, ground + height, 9.0);
            let pushed = push(away, ground).transform_point3(point);
            assert!(pushed.y > ground && (pushed - point).normalize().dot(away) > 0.999);
        }
    }
}
