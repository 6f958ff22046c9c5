//! A unit that stands behind a wall or a tree shows through it, in its side's colour.

use bevy::prelude::*;

use super::Token;
use super::terrain::TerrainView;
use crate::client::camera::Rig;
use crate::client::diorama::{Models, Paints, Wearing, palette, silhouette};
use crate::content::Side;

/// Visibility is tested from this high, so that scenery which hides only a unit's feet does not
/// count.
const ANKLES: Vec3 = Vec3::new(0.0, 0.2, 0.0);

/// The entities of a unit's silhouette, one for each limb. Only a hidden unit has them, since they
/// double its cost.
#[derive(Component)]
pub(crate) struct Silhouette(Vec<Entity>);

pub(crate) fn show_the_hidden(
    mut commands: Commands,
    (terrain, camera): (Single<Ref<TerrainView>>, Single<Ref<Transform>, With<Rig>>),
    (models, paints): (Res<Models>, Res<Paints>),
    units: Query<(
        Entity,
        Ref<Token>,
        Ref<Transform>,
        &Wearing,
        Option<&Silhouette>,
    )>,
) {
    for (entity, token, transform, wearing, shown) in &units {
        if !(terrain.is_changed()
            || camera.is_changed()
            || token.is_changed()
            || transform.is_changed())
        {
            continue;
        }
        let from = transform.translation + ANKLES;
        let is_hidden = token.health > 0
            && terrain.blocks(from, (camera.translation - from).normalize_or_zero());
        match (is_hidden, shown) {
            (true, None) => {
                let color = if token.side == Side::Party {
                    palette::FIRE
                } else {
                    palette::GLOW
                };
                let limbs = wearing.limbs.iter().zip(&models[&wearing.model].limbs);
                let parts = limbs
                    .map(|(&limb, (.., mesh))| {
                        commands
                            .spawn((silhouette(mesh, color, &paints), ChildOf(limb)))
                            .id()
                    })
                    .collect();
                commands.entity(entity).insert(Silhouette(parts));
            }
            (false, Some(Silhouette(parts))) => {
                parts
                    .iter()
                    .for_each(|&part| commands.entity(part).despawn());
                commands.entity(entity).remove::<Silhouette>();
            }
            _ => {}
        }
    }
}
