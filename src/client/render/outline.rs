//! Outlines a model, by drawing a slightly larger copy of it inside out.

use std::collections::BTreeMap;

use bevy::light::NotShadowCaster;
use bevy::prelude::*;

use super::material::tint;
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
pub(crate) struct Outlined(pub BTreeMap<Entity, Rgb>);

#[derive(Component)]
#[require(NotShadowCaster)]
pub(super) struct OutlineHull;

fn redraw(
    mut commands: Commands,
    (outlined, models, materials): (Res<Outlined>, Res<Models>, Res<Materials>),
    (instances, old): (Query<&ModelInstance>, Query<Entity, With<OutlineHull>>),
) {
    old.iter()
        .for_each(|rim| commands.entity(rim).try_despawn());
    for (&entity, &color) in &outlined.0 {
        let Ok(instance) = instances.get(entity) else {
            continue;
        };
        for (&limb, hull) in instance
            .limbs
            .iter()
            .zip(&models.variant(&instance.model, instance.pick).hulls)
        {
            commands.spawn((
                OutlineHull,
                Mesh3d(hull.clone()),
                materials.solid.clone(),
                tint(color, 1.0),
                ChildOf(limb),
            ));
        }
    }
}

/// Pushes the outline away from the camera. Otherwise each part would have its own outline, drawn
/// over its neighbours. This must use the limbs' places in this frame, or a fast turn would bring it in front.
fn keep_behind(
    camera: Single<&GlobalTransform, (With<Camera3d>, Without<OutlineHull>)>,
    limbs: Query<&GlobalTransform, Without<OutlineHull>>,
    mut rims: Query<(&ChildOf, &mut GlobalTransform), With<OutlineHull>>,
) {
    const DEPTH: f32 = 0.3;

    for (child_of, mut rim) in &mut rims {
        if let Ok(limb) = limbs.get(child_of.parent()) {
            let away = (limb.translation() - camera.translation()).normalize_or_zero();
            *rim = GlobalTransform::from_translation(away * DEPTH) * *limb;
        }
    }
}
