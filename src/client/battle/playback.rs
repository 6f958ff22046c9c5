//! Plays outcomes on the figures, each at its moment.

use std::collections::VecDeque;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::labels::Floaters;
use super::land::{footing, stance};
use super::log::Log;
use super::terrain::TerrainView;
use super::timeline::{Beat, Timeline, ends_horde_phase, starts_horde_phase};
use super::{Cast, Selection, Token, build_scene, cast};
use crate::campaign::{Campaign, Playing, Stage};
use crate::client::camera::{Framing, FreeCamera, Rig};
use crate::client::diorama::{Emitter, Figure, Glide, palette};
use crate::client::ui::{Haste, Notice, Tempo};
use crate::content::{Rulebook, Side};
use crate::step::Queue;
use crate::tactics::{Battlefield, Cue, Fate, Outcome, Unit, UnitId, Verdict};

const CHEST: Vec3 = Vec3::new(0.0, 0.55, 0.0);

#[derive(Resource, Default)]
pub(crate) struct Playback {
    waiting: VecDeque<Outcome>,
    /// The beats yet to be shown, the next one last.
    timeline: Timeline,
    elapsed: f32,
    /// As shown so far.
    pub round: u32,
    pub verdict: Option<Verdict>,
    /// Whether any order has been shown. Until then the briefing stays up.
    pub under_way: bool,
}

impl Playback {
    pub fn is_idle(&self) -> bool {
        self.waiting.is_empty() && !self.is_showing()
    }

    /// While this holds, the player has not yet seen the board that an order would apply to.
    pub fn horde_is_unseen(&self) -> bool {
        (self.timeline.is_horde && self.is_showing()) || self.waiting.iter().any(starts_horde_phase)
    }

    fn is_showing(&self) -> bool {
        self.elapsed < self.timeline.seconds || !self.timeline.beats.is_empty()
    }

    /// The horde's phase is only laid out once all of it is known.
    fn next_batch(&mut self) -> Option<Vec<Outcome>> {
        let length = if starts_horde_phase(self.waiting.front()?) {
            self.waiting.iter().position(ends_horde_phase)? + 1
        } else {
            self.waiting
                .iter()
                .position(starts_horde_phase)
                .unwrap_or(self.waiting.len())
        };
        Some(self.waiting.drain(..length).collect())
    }
}

/// A fallen enemy sinks away after a moment. A fallen hero lies where it fell.
#[derive(Component)]
pub(crate) struct Fallen(Timer);

/// Goes down at once, and far.
#[derive(Component)]
pub(crate) struct Plunging;

pub(crate) fn take_outcomes(world: &mut World) {
    while let Some(outcome) = world.resource_mut::<Queue<Outcome>>().pop_front() {
        match (outcome, world.resource::<Campaign>().stage) {
            (Outcome::Began(field), Stage::Battle(fight)) => {
                let (level, framing) = (
                    world.resource::<Playing>().level(fight).clone(),
                    Framing::of_window(world),
                );
                build_scene(world, &level, &field, framing);
                world.insert_resource(Playback {
                    round: 1,
                    ..default()
                });
                world.insert_resource(Selection::default());
                world.insert_resource(Floaters::default());
                world.resource_mut::<Log>().restart();
            }
            (Outcome::Arrived(units), _) => {
                // Their figures wait unseen, so that every later outcome has one to happen to.
                let field = world.resource::<Battlefield>().clone();
                for unit in &units {
                    cast(world, &field, unit)
                        .insert(Visibility::Hidden)
                        .get_mut::<Token>()
                        .expect("it was just cast")
                        .health = 0;
                }
                world
                    .resource_mut::<Playback>()
                    .waiting
                    .push_back(Outcome::Arrived(units));
            }
            (Outcome::Refused(refusal), _) => world.resource_mut::<Notice>().warn(refusal),
            (outcome, _) => world.resource_mut::<Playback>().waiting.push_back(outcome),
        }
    }
}

pub(crate) fn play(
    time: Res<Time>,
    mut playback: ResMut<Playback>,
    tempo: Res<Tempo>,
    mut haste: ResMut<Haste>,
    mut log: ResMut<Log>,
    mut stage: StageHands,
) {
    if playback.is_idle() {
        haste.set_if_neq(Haste(false));
        return;
    }
    playback.elapsed += time.delta_secs();
    if !playback.is_showing()
        && let Some(batch) = playback.next_batch()
    {
        playback.under_way |= !matches!(batch[..], [Outcome::WaveAnnounced { .. }, ..]);
        log.write(&batch, &stage.field, &stage.content);
        playback.timeline = Timeline::new(batch, &stage.content);
        playback.timeline.beats.reverse();
        // Starting long after the end shows every beat at once, with its motion already over.
        playback.elapsed = if *tempo == Tempo::Instant {
            playback.timeline.seconds + 1.0
        } else {
            0.0
        };
    }
    let now = playback.elapsed;
    while let Some(beat) = playback.timeline.beats.pop_if(|beat| beat.at <= now) {
        match beat.outcome {
            Outcome::PhaseBegan { round, .. } => playback.round = round,
            Outcome::Ended(verdict) => playback.verdict = Some(verdict),
            _ => stage.show(beat, now),
        }
    }
}

#[derive(SystemParam)]
pub(crate) struct StageHands<'w, 's> {
    commands: Commands<'w, 's>,
    content: Res<'w, Rulebook>,
    /// Read only for what never changes: heights, and the kinds of units.
    field: Res<'w, Battlefield>,
    cast: Res<'w, Cast>,
    figures: Query<'w, 's, (&'static mut Token, &'static mut Figure, &'static Transform)>,
    emitter: Emitter<'w, 's>,
    floaters: ResMut<'w, Floaters>,
    notice: ResMut<'w, Notice>,
    terrain: Query<'w, 's, &'static mut TerrainView>,
    rig: Query<'w, 's, &'static mut Rig, Without<FreeCamera>>,
}

impl StageHands<'_, '_> {
    fn show(
        &mut self,
        Beat {
            at,
            seconds,
            outcome,
        }: Beat,
        now: f32,
    ) {
        let unit = match outcome {
            Outcome::Cued(cue) => return self.cue(cue, seconds),
            Outcome::Woke { units } => return self.wake(&units),
            Outcome::Arrived(units) => return self.arrive(&units, now - at, seconds),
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
            Outcome::UsedSkill { unit, .. } | Outcome::Marked { unit, .. } => unit,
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
        // A slow frame starts a beat late, and its motion makes that up.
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
            Outcome::Knocked { from, to, .. } => {
                glide(Glide::thrown(place(from), place(to), seconds, 0.3))
            }
            Outcome::UsedSkill { from, aim, .. } => figure.face((aim - from).as_vec2()),
            Outcome::Marked { cells, .. } => {
                figure.face(
                    cells
                        .first()
                        .map_or(Vec2::ZERO, |cell| cell.centre() - here.xz()),
                );
                figure.play("brace".into());
            }
            Outcome::Wounded { amount, left, .. } => {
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
            Outcome::Afflicted { status, .. } if !token.statuses.contains(&status) => {
                token.statuses.push(status)
            }
            Outcome::Recovered { status, .. } => token.statuses.retain(|other| *other != status),
            Outcome::Fell { fate, .. } => {
                token.health = 0;
                figure.collapse();
                if fate == Fate::Plunged {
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
            Cue::Sound(_) | Cue::Wait(_) => {}
        }
    }

    /// They rise out of the ground.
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
        for (i, &unit) in units.iter().enumerate() {
            let Ok((_, mut figure, transform)) = self.figures.get_mut(self.cast.of(unit)) else {
                continue;
            };
            figure.asleep = false;
            if i == 0 {
                self.floaters
                    .words(transform.translation, "The pack wakes!", palette::GLOW);
            }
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
