//! An animated model glides along paths, turns, plays animations and flashes when it is hit.

use std::f32::consts::PI;

use bevy::diagnostic::FrameCount;
use bevy::mesh::MeshTag;
use bevy::prelude::*;

use super::flipbook::{FlipbookPlayer, show_frames};
use super::level_of_detail::{LevelOfDetail, add_details};
use super::material::tint;
use super::stance::Stance;
use super::{InScene, Materials, ModelInstance, Models, palette};
use crate::client::state::{AddFrameSystems, FrameSystems};
use crate::content::Rgb;
use crate::content::{
    Animation, AnimationRole, ClipRole, GameContent, Id, Keyframe, Limb, Model, Style, UnitKind,
    rotation,
};

/// Units are drawn a little large, because that reads better from the game's distance.
const SCALE: f32 = 1.08;
/// A bearer of one cell is drawn this much larger than those that it leads.
const BEARER_SCALE: f32 = 1.25;
const FLASH_SECONDS: f32 = 0.22;
/// Models in low detail take turns to be posed, this many in a frame. A posed model costs a frame
/// far more than a still one.
const POSED_IN_A_FRAME: usize = 300;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<WalkerCount>().add_frame_systems(
        FrameSystems::Animate,
        (glide, animate, show_frames, turn_banners),
    );
}

pub(crate) fn models_have_moved(
    moved: Query<(), (With<AnimatedModel>, Changed<Transform>)>,
) -> bool {
    !moved.is_empty()
}

/// How many units are walking, for the sound of footsteps.
#[derive(Resource, Default)]
pub(crate) struct WalkerCount(pub usize);

#[derive(Component)]
#[require(InScene, Visibility)]
pub(crate) struct AnimatedModel {
    /// The angle about y that the model turns towards, in radians.
    pub facing: f32,
    pub asleep: bool,
    /// Whether the model plays its walk without a [`Glide`], because another system moves it.
    pub walking: bool,
    /// Whether the model is a thing that neither breathes nor turns, such as a barricade.
    pub is_rigid: bool,
    /// The colour that picks the model out, as one of a pack or an attacker.
    pub highlight: Option<Rgb>,
    /// The colour of the fire that the model is wrapped in.
    pub glow: Option<Rgb>,
    flies: bool,
    /// Each limb, with its joint as measured from its parent.
    pub(super) joints: Vec<(Limb, Vec3)>,
    /// The colour and the amount of the tint that the limbs were last given.
    tint: (Rgb, f32),
    /// The `facing` that the model last finished turning to.
    faced: Option<f32>,
    /// The animation that is playing once through, and for how long it has played.
    playing: Option<(Id<Animation>, f32)>,
    /// Whether the last pose of that animation is held.
    hold: bool,
    /// The clock of looping animations. It is offset from its neighbours', so that a crowd does not
    /// move as one.
    clock: f32,
    flash: f32,
    /// The seconds for which the model has yet to hold its pose.
    frozen: f32,
    pub(super) stance: Stance,
}

#[derive(Component)]
pub(crate) struct Glide {
    pub points: Vec<Vec3>,
    pub seconds: f32,
    /// The height of the jump that spans the whole path.
    pub arc: f32,
    /// Whether the model faces the way that it goes and plays its walk.
    pub on_foot: bool,
    pub elapsed: f32,
}

impl Glide {
    pub fn thrown(from: Vec3, to: Vec3, seconds: f32, arc: f32) -> Self {
        Self {
            points: vec![from, to],
            seconds,
            arc,
            on_foot: false,
            elapsed: 0.0,
        }
    }

    pub fn walk(points: Vec<Vec3>, seconds: f32) -> Self {
        Self {
            points,
            seconds,
            arc: 0.0,
            on_foot: true,
            elapsed: 0.0,
        }
    }
}

impl AnimatedModel {
    pub fn play(&mut self, animation: Id<Animation>) {
        if !self.hold {
            self.playing = Some((animation, 0.0));
        }
    }

    pub fn flinch(&mut self, style: &Style) {
        self.flash = FLASH_SECONDS;
        self.play(style.animations[&AnimationRole::Hit].clone());
    }

    /// Holds the pose and the flash for an instant, which gives a great blow its weight.
    pub fn freeze(&mut self, seconds: f32) {
        self.frozen = seconds;
    }

    pub fn collapse(&mut self, style: &Style) {
        self.play(style.animations[&AnimationRole::Death].clone());
        self.hold = true;
    }

    pub fn rise(&mut self, style: &Style) {
        self.hold = false;
        self.play(style.animations[&AnimationRole::Revive].clone());
    }

    /// Returns where the body stands, as measured from the model's own origin.
    pub fn body_offset(&self) -> Vec3 {
        self.stance.shift
    }

    /// Returns whether the model is in the middle of an animation that plays once.
    pub fn is_acting(&self) -> bool {
        self.playing.is_some()
    }

    pub fn face(&mut self, direction: Vec2) {
        if direction.length_squared() > 1e-6 && !self.is_rigid {
            self.facing = direction.x.atan2(direction.y);
        }
    }
}

/// A carried banner. It would vanish when seen edge on, so it turns to the camera whichever way its
/// bearer faces.
#[derive(Component)]
pub(crate) struct CarriedBanner;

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
        Stance::ragged(at)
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
        world.spawn((CarriedBanner, mesh, solid, place, ChildOf(root)));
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
    let clock = 10.0 * super::hash_noise((at.x * 8.0) as i32, (at.z * 8.0) as i32, 0);
    let mut animated = AnimatedModel {
        facing: 0.0,
        asleep: false,
        is_rigid: false,
        highlight: None,
        glow: None,
        walking: false,
        flies: kind.flies,
        joints,
        tint: (palette::NIGHT, 0.0),
        faced: None,
        playing: None,
        hold: false,
        clock,
        flash: 0.0,
        frozen: 0.0,
        stance,
    };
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

fn glide(
    mut commands: Commands,
    time: Res<Time>,
    mut gliders: Query<(
        Entity,
        &mut Glide,
        &mut Transform,
        Option<&mut AnimatedModel>,
    )>,
) {
    for (entity, mut glide, mut transform, animated) in &mut gliders {
        glide.elapsed += time.delta_secs();
        let done = (glide.elapsed / glide.seconds.max(0.001)).min(1.0);
        let last = glide.points.len() - 1;
        let along = done * last as f32;
        let (from, to) = (
            glide.points[along as usize],
            glide.points[(along as usize + 1).min(last)],
        );
        transform.translation =
            from.lerp(to, along.fract()) + Vec3::Y * glide.arc * (done * PI).sin();
        if let Some(mut animated) = animated.filter(|_| glide.on_foot) {
            animated.face((to - from).xz());
        }
        if done == 1.0 {
            commands.entity(entity).try_remove::<Glide>();
        }
    }
}

fn animate(
    (time, frame): (Res<Time>, Res<FrameCount>),
    content: Res<GameContent>,
    mut models: Query<(
        &mut AnimatedModel,
        &ModelInstance,
        &mut Transform,
        Option<&Glide>,
        Option<&LevelOfDetail>,
        Option<&mut FlipbookPlayer>,
    )>,
    mut limbs: Query<(&mut Transform, &mut MeshTag), Without<AnimatedModel>>,
    mut walkers: ResMut<WalkerCount>,
) {
    walkers.0 = 0;
    let seconds = time.delta_secs();
    let style = content.style();
    let [idle, hover, sleep, walk, fly] = [
        AnimationRole::Idle,
        AnimationRole::Hover,
        AnimationRole::Sleep,
        AnimationRole::Walk,
        AnimationRole::Fly,
    ]
    .map(|role| &style.animations[&role]);
    let turns = models.iter().len().div_ceil(POSED_IN_A_FRAME);
    for (i, (animated, instance, mut transform, glide, detail, flipbook)) in
        models.iter_mut().enumerate()
    {
        let animated = animated.into_inner();
        let held = animated.frozen.min(seconds);
        animated.frozen -= held;
        let (seconds, stance) = (seconds - held, animated.stance);
        animated.clock += seconds * stance.pace;
        animated.flash = (animated.flash - seconds).max(0.0);

        let walking = animated.walking || glide.is_some_and(|glide| glide.on_foot);
        walkers.0 += usize::from(walking && !animated.flies);
        let wanted_tint = if let Some(color) = animated.highlight {
            (color, 0.045)
        } else if animated.asleep {
            (palette::NIGHT, 0.3)
        } else if animated.flash > 0.0 {
            (palette::WHITE, 0.85 * animated.flash / FLASH_SECONDS)
        } else if let Some(color) = animated.glow {
            (color, 0.16)
        } else {
            (palette::NIGHT, stance.grime)
        };
        let may_wait = detail.is_some_and(LevelOfDetail::is_low)
            && animated.playing.is_none()
            && (animated.tint, animated.faced) == (wanted_tint, Some(animated.facing));
        if may_wait && !(i + frame.0 as usize).is_multiple_of(turns) {
            continue;
        }
        animated.tint = wanted_tint;
        let tint_tag = tint(wanted_tint.0, wanted_tint.1);
        let facing = Quat::from_rotation_y(animated.facing);
        // A model that has finished turning must not be marked as changed.
        if transform.rotation.dot(facing).abs() < 0.9999 {
            transform
                .rotation
                .smooth_nudge(&facing, 16.0, time.delta_secs());
        } else {
            animated.faced = Some(animated.facing);
        }

        let model = &content.models[&instance.model];
        let own = |usual: &Id<Animation>| &content.animations[model.animation(usual)];
        let once = animated.playing.as_mut().map(|(id, elapsed)| {
            *elapsed += seconds;
            (own(id), *elapsed / own(id).seconds)
        });
        let (animation, at) = once
            .filter(|&(_, at)| at < 1.0 || animated.hold)
            .unwrap_or_else(|| {
                animated.playing = None;
                let looped = own(match (animated.flies, walking) {
                    _ if animated.asleep => sleep,
                    (true, true) => fly,
                    (true, false) => hover,
                    (false, true) => walk,
                    (false, false) => idle,
                });
                (
                    looped,
                    if animated.is_rigid {
                        0.0
                    } else {
                        (animated.clock / looped.seconds).fract()
                    },
                )
            });

        // A clip of the model's own takes the place of the game's animation.
        let has_a_clip = flipbook.is_some_and(|mut player| match &animated.playing {
            Some((id, _)) => player.play_once(clip_for(id, style), at),
            None if walking => player.play_looped(ClipRole::Walk, animated.clock),
            None => player.play_looped(ClipRole::Idle, animated.clock) && !animated.asleep,
        });

        for (&(limb, joint), &entity) in animated.joints.iter().zip(&instance.limbs) {
            let Ok((mut transform, mut tag)) = limbs.get_mut(entity) else {
                continue;
            };
            let key = if has_a_clip {
                Keyframe::default()
            } else {
                sample(animation, limb, at.min(1.0))
            };
            // The other limbs hang from the body, and so share its stance.
            let stance = if limb == Limb::Body {
                stance
            } else {
                Stance::UPRIGHT
            };
            transform.translation = stance.shift + stance.turn * (joint + key.shift);
            transform.rotation = stance.turn * rotation(key.turn);
            tag.set_if_neq(tint_tag.clone());
        }
    }
}

/// Returns the clip that stands for an animation that plays once. Those of skills are all attacks.
fn clip_for(animation: &Id<Animation>, style: &Style) -> ClipRole {
    let is = |role| style.animations[&role] == *animation;
    let clips = [
        (AnimationRole::Hit, ClipRole::Hit),
        (AnimationRole::Death, ClipRole::Fall),
        (AnimationRole::Revive, ClipRole::Idle),
    ];
    let found = clips.into_iter().find(|&(role, _)| is(role));
    found.map_or(ClipRole::Attack, |(_, clip)| clip)
}

fn turn_banners(
    camera: Single<&Transform, (With<Camera>, Without<CarriedBanner>)>,
    bearers: Query<(&AnimatedModel, &Transform), Without<CarriedBanner>>,
    mut banners: Query<(&ChildOf, &mut Transform), With<CarriedBanner>>,
) {
    let (yaw, ..) = camera.rotation.to_euler(EulerRot::YXZ);
    for (child_of, mut transform) in &mut banners {
        let Ok((animated, bearer)) = bearers.get(child_of.parent()) else {
            continue;
        };
        let toppled = animated
            .playing
            .as_ref()
            .filter(|_| animated.hold)
            .map_or(0.0, |(_, elapsed)| (4.0 * elapsed * elapsed).min(1.5));
        transform.rotation = bearer.rotation.inverse()
            * Quat::from_euler(
                EulerRot::YXZ,
                yaw,
                -0.3,
                0.04 * animated.clock.sin() - toppled,
            );
    }
}

fn sample(animation: &Animation, limb: Limb, at: f32) -> Keyframe {
    let keys = animation.limbs.get(&limb).map_or(&[][..], Vec::as_slice);
    let before = keys
        .iter()
        .rfind(|key| key.at <= at)
        .copied()
        .unwrap_or_default();
    let after = keys
        .iter()
        .find(|key| key.at > at)
        .copied()
        .unwrap_or(Keyframe {
            at: 1.0,
            ..default()
        });
    let share = EaseFunction::SmoothStep
        .sample_clamped((at - before.at) / (after.at - before.at).max(0.001));
    Keyframe {
        at,
        turn: before.turn.lerp(after.turn, share),
        shift: before.shift.lerp(after.shift, share),
    }
}
