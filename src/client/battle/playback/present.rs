//! Presents one outcome, through the units' views, the terrain, particles, sound and the camera.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::timeline::Beat;
use crate::client::audio::{OwnSound, SoundQueue};
use crate::client::battle::hud::floaters::Floaters;
use crate::client::battle::scene::land::{body_ground, cell_ground};
use crate::client::battle::scene::terrain::TerrainView;
use crate::client::battle::scene::{UnitEntities, UnitView};
use crate::client::camera::{CameraRig, FreeCamera};
use crate::client::render::{AnimatedModel, Glide, ParticleEmitter, palette};
use crate::client::widgets::Notice;
use crate::content::{GameContent, Side};
use crate::tactics::{Battlefield, Cue, DeathCause, Outcome, Phase, Unit, UnitId, Verdict};

const CHEST: Vec3 = Vec3::new(0.0, 0.55, 0.0);

/// A dead enemy sinks away when this timer ends. A dead hero lies where it fell.
#[derive(Component)]
pub(crate) struct Corpse(Timer);

/// Marks a dead unit that drops into a chasm or water at once.
#[derive(Component)]
pub(crate) struct Plunging;

#[derive(SystemParam)]
pub(crate) struct OutcomePresenter<'w, 's> {
    commands: Commands<'w, 's>,
    pub content: Res<'w, GameContent>,
    /// The rules' state is ahead of what is shown, so it must not be used for a unit's position or
    /// health.
    pub field: Res<'w, Battlefield>,
    entities: Res<'w, UnitEntities>,
    models: Query<
        'w,
        's,
        (
            &'static mut UnitView,
            &'static mut AnimatedModel,
            &'static Transform,
        ),
    >,
    emitter: ParticleEmitter<'w, 's>,
    floaters: ResMut<'w, Floaters>,
    notice: ResMut<'w, Notice>,
    speaker: ResMut<'w, SoundQueue>,
    terrain: Query<'w, 's, &'static mut TerrainView>,
    rig: Query<'w, 's, &'static mut CameraRig, Without<FreeCamera>>,
}

impl OutcomePresenter<'_, '_> {
    /// Presents a beat. `now` is on the timeline's clock, at or after the beat's own time.
    pub fn show(
        &mut self,
        Beat {
            at,
            seconds,
            outcome,
        }: Beat,
        now: f32,
    ) {
        if let Some(sound) = self.sound_of(&outcome) {
            self.speaker.play(sound);
        }
        let unit = match outcome {
            Outcome::Cued(cue) => return self.cue(cue, seconds),
            Outcome::Woke { units } => return self.wake(&units),
            Outcome::LostSight { leader } => return self.say(leader, "?"),
            Outcome::FoundNoPath { unit } => return self.say(unit, "No way there"),
            Outcome::GaveUp { units } => {
                return units
                    .first()
                    .map_or((), |&unit| self.say(unit, "It gives up"));
            }
            // The result panel takes the place where a notice would be.
            Outcome::Ended(_) => return *self.notice = Notice::default(),
            Outcome::TurnsBegan => {
                return self.notice.warn("They know you are here. The turns begin.");
            }
            Outcome::TurnsEnded => return self.notice.tell("All is quiet. Walk on."),
            Outcome::CheckpointReached(_) => {
                return self.notice.tell("Checkpoint: the fallen rise here");
            }
            Outcome::BossPhaseBegan { unit, phase } => {
                let cry = self.field[unit].brain(&self.content).phases[phase]
                    .cry
                    .clone();
                self.cue(Cue::Shake(0.5), 0.0);
                return self.say(unit, &cry);
            }
            Outcome::Spawned(units) => return self.show_spawn(&units, now - at, seconds),
            Outcome::WaveAnnounced { enemies } => {
                return self
                    .notice
                    .warn(format!("{enemies} more will come next round"));
            }
            Outcome::TerrainChanged { cells, terrain } => {
                return self.terrain.iter_mut().for_each(|mut view| {
                    cells.iter().for_each(|&cell| view.change(cell, terrain))
                });
            }
            Outcome::UsedSkill { unit, .. } | Outcome::Telegraphed { unit, .. } => unit,
            _ => match outcome.subject() {
                Some(unit) => unit,
                None => return,
            },
        };
        let entity = self.entities.of(unit);
        let Ok((
            mut view,
            mut animated,
            &Transform {
                translation: here, ..
            },
        )) = self.models.get_mut(entity)
        else {
            return;
        };
        let (grid, size) = (&self.field.grid, view.size);
        let place = |cell| body_ground(grid, cell, size);
        // A slow frame starts a beat late, so its motion starts part of the way through.
        let mut glide = |glide: Glide| {
            self.commands.entity(entity).insert(Glide {
                elapsed: now - at,
                ..glide
            });
        };
        match outcome {
            Outcome::Moved { path, .. } | Outcome::Dashed { path, .. } => {
                glide(Glide::walk(path.into_iter().map(place).collect(), seconds))
            }
            Outcome::MoveUndone { to, .. } => glide(Glide::thrown(here, place(to), seconds, 0.2)),
            Outcome::Leapt { from, to, .. } => {
                glide(Glide::thrown(place(from), place(to), seconds, 1.7))
            }
            Outcome::KnockedBack { from, to, .. } => {
                glide(Glide::thrown(place(from), place(to), seconds, 0.3))
            }
            Outcome::UsedSkill { from, aim, .. } => animated.face((aim - from).as_vec2()),
            Outcome::Telegraphed { cells, .. } => {
                animated.face(
                    cells
                        .first()
                        .map_or(Vec2::ZERO, |cell| cell.centre() - here.xz()),
                );
                animated.play("brace".into());
            }
            Outcome::Damaged { amount, left, .. } => {
                view.health = left;
                animated.flinch();
                let color = if view.side == Side::Party {
                    palette::DANGER
                } else {
                    palette::WHITE
                };
                self.floaters.number(unit, here, -i64::from(amount), color);
            }
            Outcome::Healed { amount, left, .. } => {
                view.health = left;
                self.floaters
                    .number(unit, here, amount.into(), palette::HEALING);
            }
            Outcome::StatusApplied { status, .. } if !view.statuses.contains(&status) => {
                view.statuses.push(status)
            }
            Outcome::StatusExpired { status, .. } => view.statuses.retain(|other| *other != status),
            Outcome::Recoiled { .. } => self
                .emitter
                .burst(&self.content.particles[&"flames".into()], [here]),
            Outcome::Slipped { from, to, .. } => {
                glide(Glide::thrown(here, place(to), seconds, 1.4));
                self.emitter.burst(
                    &self.content.particles[&"snow_burst".into()],
                    [place(from), place(to)],
                );
            }
            Outcome::Revived { at, health, .. } => {
                view.health = health;
                view.statuses.clear();
                animated.rise();
                glide(Glide::thrown(place(at), place(at), seconds, 0.0));
                self.emitter.burst(
                    &self.content.particles[&"mending".into()],
                    [place(at) + CHEST],
                );
                if self.field.led_hero.is_none_or(|led| led == unit)
                    && let Ok(mut rig) = self.rig.single_mut()
                {
                    rig.follow(place(at));
                }
            }
            Outcome::Died { cause, .. } => {
                view.health = 0;
                animated.collapse();
                if cause == DeathCause::Plunged {
                    self.commands.entity(entity).insert(Plunging);
                }
                if view.banner {
                    self.floaters
                        .words(here, "The banner falls!", palette::GLOW);
                }
                if view.side == Side::Enemy {
                    self.emitter
                        .burst(&self.content.particles[&"bone_dust".into()], [here + CHEST]);
                    self.commands
                        .entity(entity)
                        .insert(Corpse(Timer::from_seconds(1.0, TimerMode::Once)));
                }
            }
            _ => {}
        }
    }

    fn sound_of(&self, outcome: &Outcome) -> Option<OwnSound> {
        let is_a_hero = |unit: UnitId| self.field[unit].side == Side::Party;
        Some(match *outcome {
            Outcome::Damaged { unit, .. } if is_a_hero(unit) => OwnSound::Hurt,
            Outcome::Died {
                cause: DeathCause::Plunged,
                ..
            }
            | Outcome::Slipped { .. } => OwnSound::Splash,
            Outcome::Died { unit, .. } if is_a_hero(unit) || self.field[unit].banner => {
                OwnSound::Banner
            }
            Outcome::Died { .. } | Outcome::Spawned(_) => OwnSound::Crumble,
            Outcome::Woke { .. }
            | Outcome::WaveAnnounced { .. }
            | Outcome::BossPhaseBegan { .. } => OwnSound::Horn,
            Outcome::PhaseBegan {
                side: Side::Party, ..
            } if self.field.phase != Phase::Live => OwnSound::Turn,
            Outcome::Revived { .. } | Outcome::CheckpointReached(_) => OwnSound::Chime,
            Outcome::Recoiled { .. } => OwnSound::Fire,
            Outcome::Ended(Verdict::Victory) => OwnSound::Victory,
            Outcome::Ended(Verdict::Defeat) => OwnSound::Defeat,
            _ => return None,
        })
    }

    fn cue(&mut self, cue: Cue, seconds: f32) {
        let chest = |cell| cell_ground(&self.field.grid, cell) + CHEST;
        match cue {
            Cue::Animate { unit, animation } => {
                if let Ok((_, mut animated, _)) = self.models.get_mut(self.entities.of(unit)) {
                    animated.play(animation);
                }
            }
            Cue::Projectile {
                particles,
                from,
                to,
            } => self.emitter.projectile(
                &self.content.particles[&particles],
                chest(from),
                chest(to),
                seconds,
            ),
            Cue::Particles { particles, cells } => self.emitter.burst(
                &self.content.particles[&particles],
                cells.into_iter().map(chest),
            ),
            Cue::Shake(strength) => self.rig.iter_mut().for_each(|mut rig| rig.shake(strength)),
            Cue::Sound(sound) => self.speaker.play(sound),
            Cue::Wait(_) => {}
        }
    }

    /// Shows new units rising out of the ground.
    fn show_spawn(&mut self, units: &[Unit], elapsed: f32, seconds: f32) {
        let mut places = Vec::new();
        for unit in units {
            let entity = self.entities.of(unit.id);
            let Ok((mut view, _, transform)) = self.models.get_mut(entity) else {
                continue;
            };
            view.health = unit.health;
            let at = transform.translation;
            let rising = Glide {
                elapsed,
                ..Glide::thrown(at - Vec3::Y * 1.4, at, seconds, 0.0)
            };
            self.commands
                .entity(entity)
                .insert((Visibility::Inherited, rising));
            places.push(at);
        }
        self.emitter
            .burst(&self.content.particles[&"snow_burst".into()], places);
    }

    fn wake(&mut self, units: &[UnitId]) {
        for &unit in units {
            if let Ok((_, mut animated, _)) = self.models.get_mut(self.entities.of(unit)) {
                animated.asleep = false;
            }
        }
        self.say(units[0], "The pack wakes!");
    }

    fn say(&mut self, unit: UnitId, words: &str) {
        if let Ok((view, _, transform)) = self.models.get(self.entities.of(unit)) {
            let at = transform.translation + Vec3::Y * f32::from(view.size - 1);
            let color = if view.side == Side::Party {
                palette::FIRE
            } else {
                palette::GLOW
            };
            self.floaters.words(at, words, color);
        }
    }
}

pub(crate) fn despawn_corpses(
    mut commands: Commands,
    time: Res<Time>,
    mut corpse: Query<(Entity, &mut Corpse, &mut Transform, Has<Plunging>)>,
) {
    for (entity, mut corpse, mut transform, plunging) in &mut corpse {
        if corpse.0.tick(time.delta()).is_finished() {
            commands.entity(entity).despawn();
        } else if plunging {
            transform.translation.y -= 7.0 * corpse.0.elapsed_secs() * time.delta_secs();
        } else if corpse.0.fraction() > 0.5 {
            transform.translation.y -= 0.9 * time.delta_secs();
        }
    }
}
