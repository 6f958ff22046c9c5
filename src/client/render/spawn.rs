//! Spawns the entities of an animated model: its body, its limbs and its banner.

use bevy::mesh::MeshTag;
use bevy::prelude::*;

use super::flipbook::FlipbookPlayer;
use super::level_of_detail::{LevelOfDetail, add_details};
use super::stance::Stance;
use super::{AnimatedModel, CarriedBanner, Materials, ModelInstance, Models};
use crate::content::{Id, Limb, Model, UnitKind};

/// Units are drawn a little large, because that reads better from the game's distance.
const SCALE: f32 = 1.08;
/// A bearer of one cell is drawn this much larger than those that it leads.
const BEARER_SCALE: f32 = 1.25;

pub(crate) struct Appearance {
    pub model: Id<Model>,
    pub scale: f32,
    pub size: u8,
    pub flies: bool,
    /// Whether this is one of a crowd, which may be drawn in low detail.
    pub is_common: bool,
}

impl From<&UnitKind> for Appearance {
    fn from(kind: &UnitKind) -> Self {
        Self {
            model: kind.model.clone(),
            scale: kind.scale,
            size: kind.size,
            flies: kind.flies,
            is_common: kind.brain.is_some() && kind.size == 1,
        }
    }
}

/// Spawns an animated model. `carried` is the model of the banner that it bears, if any.
pub(crate) fn spawn_animated_model<'w>(
    world: &'w mut World,
    kind: impl Into<Appearance>,
    carried: Option<&Id<Model>>,
    at: Vec3,
    towards: Vec2,
) -> EntityWorldMut<'w> {
    let kind: Appearance = kind.into();
    let (models, materials) = (world.resource::<Models>(), world.resource::<Materials>());
    let is_common = kind.is_common && carried.is_none();
    let stance = if is_common {
        let radius = SCALE * kind.scale * models[&kind.model].body_radius;
        Stance::ragged(
            at,
            Quat::from_rotation_y(towards.x.atan2(towards.y)),
            radius,
        )
    } else {
        Stance::UPRIGHT
    };
    let built = models.variant(&kind.model, stance.pick);
    let (solid, (_, origin, whole_body)) = (materials.solid.clone(), built.limbs[0].clone());
    // The other limbs hang from the body.
    let joints = built
        .limbs
        .iter()
        .map(|&(limb, joint, _)| {
            (
                limb,
                if limb == Limb::Body {
                    joint
                } else {
                    joint - origin
                },
            )
        })
        .collect();
    let mesh = if is_common {
        built.low_detail.clone()
    } else {
        whole_body
    };
    // A hero who carries a flame has no halo, or it could be taken for a brazier.
    let halo = built.halo.filter(|_| built.limbs.len() == 1);
    let flipbook = built.flipbook.clone().map(FlipbookPlayer::new);
    let stature = kind.scale
        * if carried.is_some() && kind.size == 1 {
            BEARER_SCALE
        } else {
            f32::from(kind.size)
        };
    let carried = carried.map(|model| Mesh3d(models[model].limbs[0].2.clone()));

    let root = world.spawn(Visibility::default()).id();
    let body = world
        .spawn((Mesh3d(mesh), solid.clone(), MeshTag(0), ChildOf(root)))
        .id();
    if let Some(mesh) = carried {
        // At a giant's scale the banner would tower over the scene, so it is scaled down, and moved clear of the head.
        let scale = stature.powf(-0.6);
        let place = Transform::from_translation(Vec3::new(0.0, 1.5, -0.4) * (1.0 - scale).max(0.0))
            .with_scale(Vec3::splat(scale));
        world.spawn((CarriedBanner { scale }, mesh, solid, place, ChildOf(root)));
    }

    if let Some(halo) = halo {
        halo.attach_to(world.entity_mut(root), Vec3::ZERO);
    }
    if is_common {
        world.entity_mut(root).insert(LevelOfDetail::default());
    }
    if let Some(player) = flipbook {
        world.entity_mut(root).insert(player);
    }

    let instance = ModelInstance {
        model: kind.model,
        pick: stance.pick,
        limbs: vec![body],
    };
    let mut animated = AnimatedModel::new(joints, stance, kind.flies, at);
    animated.face(towards);
    let scale = Vec3::splat(SCALE * stature * stance.scale);
    let mut root = world.entity_mut(root);
    root.insert((
        Transform {
            translation: at,
            rotation: Quat::from_rotation_y(animated.facing),
            scale,
        },
        animated,
        instance,
    ));
    if !is_common {
        add_details(&mut root);
    }
    root
}
