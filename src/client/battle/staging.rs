//! Presents one outcome, through the units' views, the terrain, particles, sound and the camera.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::floaters::Floaters;
use super::land::{footing, stance};
use super::terrain::TerrainView;
use super::timeline::Beat;
use super::{Cast, Token};
use crate::client::audio::{OwnSound, Speaker};
use crate::client::camera::{FreeCamera, Rig};
use crate::client::diorama::{Emitter, Figure, Glide, palette};
use crate::client::ui::Notice;
use crate::content::{GameContent, Side};
use crate::tactics::{Battlefield, Cue, DeathCause, Outcome, Phase, Unit, UnitId, Verdict};

const CHEST: Vec3 = Vec3::new(0.0, 0.55, 0.0);

/// A dead enemy sinks away when this timer ends. A dead hero lies where it fell.
#[derive(Component)]
pub(crate) struct Fallen(Timer);

/// Marks a dead unit that drops into a chasm or water at once.
#[derive(Component)]
pub(crate) struct Plunging;

#[derive(SystemParam)]
pub(crate) struct StageHands<'w, 's> {
    commands: Commands<'w, 's>,
    pub content: Res<'w, GameContent>,
    /// The rules' state is ahead of what is shown, so it must not be used for a unit's position or
    /// health.
    pub field: Res<'w, Battlefield>,
    cast: Res<'w, Cast>,
    figures: Query<'w, 's, (&'static mut Token, &'static mut Figure, &'static Transform)>,
    emitter: Emitter<'w, 's>,
    floaters: ResMut<'w, Floaters>,
    notice: ResMut<'w, Notice>,
    speaker: ResMut<'w, Speaker>,
    terrain: Query<'w, 's, &'static mut TerrainView>,
    rig: Query<'w, 's, &'static mut Rig, Without<FreeCamera>>,
}

impl StageHands<'_, '_> {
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
            Outcome::Spawned(units) => return self.arrive(&units, now - at, seconds),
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
        let entity = self.cast.of(unit);
        let Ok((
            mut token,
            mut figure,
            &Transform {
                translation: here, ..
            },
        )) = self.figures.get_mut(entity)
        else {
            return;
        };
        let (grid, size) = (&self.field.grid, token.size);
        let place = |cell| stance(grid, cell, size);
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
            Outcome::UsedSkill { from, aim, .. } => figure.face((aim - from).as_vec2()),
            Outcome::Telegraphed { cells, .. } => {
                figure.face(
                    cells
                        .first()
                        .map_or(Vec2::ZERO, |cell| cell.centre() - here.xz()),
                );
                figure.play("brace".into());
            }
            Outcome::Damaged { amount, left, .. } => {
                token.health = left;
                figure.flinch();
                let color = if token.side == Side::Party {
                    palette::DANGER
                } else {
                    palette::WHITE
                };
                self.floaters.number(unit, here, -i64::from(amount), color);
            }
            Outcome::Healed { amount, left, .. } => {
                token.health = left;
                self.floaters
                    .number(unit, here, amount.into(), palette::MENDING);
            }
            Outcome::StatusApplied { status, .. } if !token.statuses.contains(&status) => {
                token.statuses.push(status)
            }
            Outcome::StatusExpired { status, .. } => {
                token.statuses.retain(|other| *other != status)
            }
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
                token.health = health;
                token.statuses.clear();
                figure.rise();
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
            Outcome::Died { cause: fate, .. } => {
                token.health = 0;
                figure.collapse();
                if fate == DeathCause::Plunged {
                    self.commands.entity(entity).insert(Plunging);
                }
                if token.banner {
                    self.floaters
                        .words(here, "The banner falls!", palette::GLOW);
                }
                if token.side == Side::Enemy {
                    self.emitter
                        .burst(&self.content.particles[&"bone_dust".into()], [here + CHEST]);
                    self.commands
                        .entity(entity)
                        .insert(Fallen(Timer::from_seconds(1.0, TimerMode::Once)));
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
        let chest = |cell| footing(&self.field.grid, cell) + CHEST;
        match cue {
            Cue::Animate { unit, animation } => {
                if let Ok((_, mut figure, _)) = self.figures.get_mut(self.cast.of(unit)) {
                    figure.play(animation);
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
    fn arrive(&mut self, units: &[Unit], elapsed: f32, seconds: f32) {
        let mut places = Vec::new();
        for unit in units {
            let entity = self.cast.of(unit.id);
            let Ok((mut token, _, transform)) = self.figures.get_mut(entity) else {
                continue;
            };
            token.health = unit.health;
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
            if let Ok((_, mut figure, _)) = self.figures.get_mut(self.cast.of(unit)) {
                figure.asleep = false;
            }
        }
        self.say(units[0], "The pack wakes!");
    }

    fn say(&mut self, unit: UnitId, words: &str) {
        if let Ok((token, _, transform)) = self.figures.get(self.cast.of(unit)) {
            let at = transform.translation + Vec3::Y * f32::from(token.size - 1);
            let color = if token.side == Side::Party {
                palette::FIRE
            } else {
                palette::GLOW
            };
            self.floaters.words(at, words, color);
        }
    }
}

pub(crate) fn clear_fallen(
    mut commands: Commands,
    time: Res<Time>,
    mut fallen: Query<(Entity, &mut Fallen, &mut Transform, Has<Plunging>)>,
) {
    for (entity, mut fallen, mut transform, plunging) in &mut fallen {
        if fallen.0.tick(time.delta()).is_finished() {
            commands.entity(entity).despawn();
        } else if plunging {
            transform.translation.y -= 7.0 * fallen.0.elapsed_secs() * time.delta_secs();
        } else if fallen.0.fraction() > 0.5 {
            transform.translation.y -= 0.9 * time.delta_secs();
        }
    }
}
