//! A unit that stands behind a wall or a tree shows through it, in a colour for its side. Heroes and
//! allies show through other units too. Behind a menu nobody does, and in a boss's entrance no enemy does.

use bevy::prelude::*;

use super::UnitView;
use super::terrain::TerrainView;
use crate::client::camera::CameraRig;
use crate::client::render::{Materials, ModelInstance, Models, palette, silhouette};
use crate::content::Side;

/// Visibility is tested from this high, so that scenery which hides only a unit's feet does not
/// count.
const ANKLES: Vec3 = Vec3::new(0.0, 0.2, 0.0);

/// The entities of a unit's silhouette, one for each limb. Only a unit that may be hidden has them,
/// since they double its cost.
#[derive(Component)]
pub(crate) struct Silhouette(Vec<Entity>);

pub(crate) fn update_silhouettes(
    mut commands: Commands,
    (terrain, camera): (
        Single<Ref<TerrainView>>,
        Single<(Ref<Transform>, &CameraRig)>,
    ),
    (models, materials): (Res<Models>, Res<Materials>),
    units: Query<(
        Entity,
        Ref<UnitView>,
        Ref<Transform>,
        Ref<ModelInstance>,
        Option<&Silhouette>,
    )>,
) {
    let (camera, rig) = &*camera;
    if rig.is_a_backdrop() {
        return;
    }
    for (entity, view, transform, instance, shown) in &units {
        if !(terrain.is_changed()
            || camera.is_changed()
            || view.is_changed()
            || instance.is_changed()
            || transform.is_changed())
        {
            continue;
        }
        let from = transform.translation + ANKLES;
        let is_behind_scenery = || {
            !rig.is_lowered()
                && terrain.blocks(from, (camera.translation - from).normalize_or_zero())
        };
        let is_hidden = view.health > 0
            && view.side != Side::Object
            && (view.side.is_with(Side::Party) || is_behind_scenery());
        // A model that gains or loses limbs needs a new silhouette.
        let stale = shown.filter(|_| !is_hidden || instance.is_changed());
        if let Some(Silhouette(parts)) = stale {
            parts
                .iter()
                .for_each(|&part| commands.entity(part).try_despawn());
            commands.entity(entity).remove::<Silhouette>();
        }
        if is_hidden && (shown.is_none() || stale.is_some()) {
            let color = match view.side {
                Side::Enemy => palette::HIDDEN_ENEMY,
                // The party's own amber would be lost in a fire.
                Side::Party => palette::WHITE,
                Side::Ally | Side::Object => palette::of_side(view.side),
            };
            let gap = if view.side.is_with(Side::Party) {
                for &limb in &instance.limbs {
                    commands.entity(limb).insert(materials.late.clone());
                }
                0.15
            } else {
                0.8
            };
            let limbs = instance
                .limbs
                .iter()
                .zip(&models.variant(&instance.model, instance.pick).limbs);
            let parts = limbs
                .map(|(&limb, (.., mesh))| {
                    commands
                        .spawn((silhouette(mesh, color, gap, &materials), ChildOf(limb)))
                        .id()
                })
                .collect();
            commands.entity(entity).insert(Silhouette(parts));
        }
    }
}
