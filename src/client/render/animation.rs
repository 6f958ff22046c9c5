//! An animated model turns, plays animations and flashes when it is hit.

use bevy::diagnostic::FrameCount;
use bevy::mesh::MeshTag;
use bevy::prelude::*;

use super::banner::turn_banners;
use super::blob_shadow::aim_shadows;
use super::flipbook::{FlipbookPlayer, show_frames};
use super::glide::{Glide, glide};
use super::growth::{grow, may_have_grown};
use super::level_of_detail::LevelOfDetail;
use super::material::tint;
use super::on_the_body::follow_bodies;
use super::stance::Stance;
use super::swoosh::update_swooshes;
use super::{InScene, ModelInstance, hash_noise, palette};
use crate::client::state::{AddFrameSystems, FrameSystems};
use crate::content::{
    Animation, AnimationRole, ClipRole, GameContent, Id, Keyframe, Limb, Rgb, Style, rotation,
};

const FLASH_SECONDS: f32 = 0.22;
/// A white flash would make a body look see-through against snow, and an orange one would be lost in fire.
const STRUCK: Rgb = Rgb::hex(0xe01e4c);
/// A body that flies is paler, or it would be lost against the crowd behind it.
const FLUNG: Rgb = Rgb::hex(0xf0d8a8);
/// A body tumbles about this point.
const WAIST: Vec3 = Vec3::new(0.0, 0.45, 0.0);
const CHARRED: Rgb = Rgb::hex(0x341408);
/// Models in low detail take turns to be posed, this many in a frame. A posed model costs a frame
/// far more than a still one.
const POSED_IN_A_FRAME: usize = 300;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<WalkerCount>().add_frame_systems(
        FrameSystems::Animate,
        (
            glide,
            grow.run_if(may_have_grown),
            update_swooshes,
            animate,
            follow_bodies,
            aim_shadows,
            show_frames,
            turn_banners,
        ),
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
    pub is_cheering: bool,
    /// Whether the model plays its walk without a [`Glide`], because another system moves it.
    pub walking: bool,
    /// Whether the model is a thing that neither breathes nor turns, such as a barricade.
    pub is_rigid: bool,
    /// How much [larger than life](super::GrowsWithDistance) the model is drawn.
    pub(super) growth: f32,
    /// The colour that picks the model out, as one of a pack or an attacker, and how much of it to take.
    pub highlight: Option<(Rgb, f32)>,
    /// Whether the model is wrapped in flames, which show best on a charred body.
    pub is_alight: bool,
    /// The offset in the world that the body eases to, clear of a neighbour.
    pub sidestep: Vec3,
    /// As much of that as the body has taken so far.
    sidestep_so_far: Vec3,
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
    pub(super) clock: f32,
    flash: f32,
    /// The seconds for which the model has yet to hold its pose.
    pub(super) frozen: f32,
    pub(super) stance: Stance,
}

impl AnimatedModel {
    pub(super) fn new(joints: Vec<(Limb, Vec3)>, stance: Stance, flies: bool, at: Vec3) -> Self {
        Self {
            facing: 0.0,
            asleep: false,
            is_cheering: false,
            is_rigid: false,
            growth: 1.0,
            highlight: None,
            is_alight: false,
            sidestep: Vec3::ZERO,
            sidestep_so_far: Vec3::ZERO,
            walking: false,
            flies,
            joints,
            tint: (palette::NIGHT, 0.0),
            faced: None,
            playing: None,
            hold: false,
            clock: 10.0 * hash_noise((at.x * 8.0) as i32, (at.z * 8.0) as i32, 0),
            flash: 0.0,
            frozen: 0.0,
            stance,
        }
    }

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

    /// Returns how long ago the model collapsed, or 0 if it stands.
    pub(super) fn seconds_down(&self) -> f32 {
        let falling = self.playing.as_ref().filter(|_| self.hold);
        falling.map_or(0.0, |&(_, elapsed)| elapsed)
    }

    /// Returns whether the model is in the middle of a skill's animation.
    pub fn is_using_a_skill(&self, style: &Style) -> bool {
        let playing = self.playing.as_ref();
        playing.is_some_and(|(id, _)| clip_for(id, style) == ClipRole::Attack)
    }

    /// Returns where the body stands, as measured from the model's own origin.
    pub(super) fn body_offset(&self, place: &Transform) -> Vec3 {
        self.stance.shift / self.growth
            + place.rotation.inverse() * self.sidestep_so_far / place.scale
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
    let [idle, hover, sleep, walk, fly, cheer] = [
        AnimationRole::Idle,
        AnimationRole::Hover,
        AnimationRole::Sleep,
        AnimationRole::Walk,
        AnimationRole::Fly,
        AnimationRole::Cheer,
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
        let wanted_tint = if let Some(highlight) = animated.highlight {
            highlight
        } else if animated.asleep {
            (palette::NIGHT, 0.15)
        } else if animated.flash > 0.0 {
            (STRUCK, 0.5 * animated.flash / FLASH_SECONDS)
        } else if animated.hold && glide.is_some() {
            (FLUNG, 0.1)
        } else if animated.is_alight {
            (CHARRED, 0.85)
        } else {
            (palette::NIGHT, stance.grime)
        };
        let may_wait = detail.is_some_and(LevelOfDetail::is_low)
            && animated.playing.is_none()
            && glide.is_none_or(|it| !it.is_flung)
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

        animated
            .sidestep_so_far
            .smooth_nudge(&animated.sidestep, 8.0, seconds);
        let mut stance = Stance {
            shift: animated.body_offset(&transform),
            ..stance
        };
        if let Some(tumble) = glide.and_then(Glide::tumble) {
            let turn = transform.rotation.inverse() * tumble * transform.rotation;
            stance.shift += WAIST - turn * WAIST;
            stance.turn = turn * stance.turn;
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
                    (_, false) if animated.is_cheering => cheer,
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

/// Returns the clip that stands for an animation that plays once. Those of skills, and a cheer, are all attacks.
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::content;

    #[test]
    fn a_model_with_clips_cheers_with_its_attack_and_rises_with_its_idle() {
        let content = content();
        let clip = |role| clip_for(&content.style().animations[&role], content.style());
        assert_eq!(clip(AnimationRole::Cheer), ClipRole::Attack);
        assert_eq!(clip(AnimationRole::Revive), ClipRole::Idle);
    }
}
