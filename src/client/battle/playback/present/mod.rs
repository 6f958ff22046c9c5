//! Presents one outcome, through the units' views, the terrain, particles, sound and the camera.

mod cues;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::chain_camera::ChainCamera;
use super::corpses::{Corpse, CorpseEnd};
use super::timeline::{Beat, GREAT_BLOW, Timeline};
use crate::client::audio::SoundQueue;
use crate::client::battle::hud::floaters::Floaters;
use crate::client::battle::hud::kill_count::KillCount;
use crate::client::battle::hud::objectives;
use crate::client::battle::opening::centre_of_the_fight;
use crate::client::battle::scene::decals::{Decals, leaves_tracks};
use crate::client::battle::scene::land::{body_ground, ground_at};
use crate::client::battle::scene::terrain::TerrainView;
use crate::client::battle::scene::{UnitEntities, UnitView};
use crate::client::camera::{CameraRig, FreeCamera};
use crate::client::render::{AnimatedModel, Glide, ParticleEmitter, palette};
use crate::client::widgets::Notice;
use crate::content::{AnimationRole, GameContent, ParticlesRole, Rgb, Side, SoundRole, Style};
use crate::grid::{Cell, Terrain};
use crate::tactics::{Battlefield, Cue, DeathCause, Outcome, Phase, Unit, UnitId, Verdict};

const CHEST: Vec3 = Vec3::new(0.0, 0.55, 0.0);

/// How long a beat's motion takes, and how much of that has already passed.
#[derive(Clone, Copy)]
struct Timing {
    seconds: f32,
    elapsed: f32,
}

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
    pub(super) kill_count: ResMut<'w, KillCount>,
    notice: ResMut<'w, Notice>,
    sounds: ResMut<'w, SoundQueue>,
    terrain: Query<'w, 's, &'static mut TerrainView>,
    decals: Query<'w, 's, &'static mut Decals>,
    rig: Query<'w, 's, &'static mut CameraRig, Without<FreeCamera>>,
}

impl OutcomePresenter<'_, '_> {
    /// Presents a beat. `now` is on the timeline's clock, at or after the beat's own time.
    #[warn(clippy::wildcard_enum_match_arm)]
    pub fn show(&mut self, beat: Beat, now: f32) {
        // A slow frame starts a beat late, so its motion starts part of the way through.
        let timing = Timing {
            seconds: beat.seconds,
            elapsed: now - beat.at,
        };
        match beat.outcome {
            Outcome::Cued(cue) => self.cue(cue, timing.seconds),
            Outcome::Moved { unit, path } | Outcome::Dashed { unit, path } => {
                self.leave_tracks(unit, &path);
                let points = path.into_iter().map(|cell| self.ground(unit, cell));
                self.glide(unit, Glide::walk(points.collect(), timing.seconds), timing);
            }
            Outcome::MoveUndone { unit, to } | Outcome::Deployed { unit, to } => {
                self.throw(unit, None, to, 0.2, timing)
            }
            Outcome::Leapt { unit, from, to } => self.throw(unit, Some(from), to, 1.7, timing),
            Outcome::KnockedBack { unit, from, to } => self.show_knockback(unit, from, to, timing),
            Outcome::Slipped { unit, from, to } => {
                self.sounds.play(SoundRole::Plunged);
                self.throw(unit, None, to, 1.4, timing);
                self.burst(
                    ParticlesRole::Slipped,
                    [from, to].map(|cell| self.ground(unit, cell)),
                );
            }
            Outcome::Recoiled { unit } => {
                self.sounds.play(SoundRole::FireJump);
                self.burst(ParticlesRole::FireJump, self.position(unit));
            }
            Outcome::UsedSkill {
                unit, from, aim, ..
            } => self.update(unit, |_, model, _| model.face((aim - from).as_vec2())),
            Outcome::Telegraphed { unit, cells, .. } => self.show_telegraph(unit, &cells),
            Outcome::Damaged {
                unit,
                amount,
                left,
                by,
            } => self.show_damage(unit, (amount, left), by, timing.seconds),
            Outcome::Healed { unit, amount, left } => {
                self.update(unit, |view, _, _| view.health = left);
                if amount > 0 {
                    self.number(unit, amount.into(), palette::HEALING);
                }
            }
            Outcome::StatusApplied { unit, status } => self.update(unit, |view, _, _| {
                if !view.statuses.contains(&status) {
                    view.statuses.push(status);
                }
            }),
            Outcome::StatusExpired { unit, status } => self.update(unit, |view, _, _| {
                view.statuses.retain(|other| *other != status)
            }),
            Outcome::Died { unit, cause } => self.show_death(unit, cause),
            Outcome::Revived { unit, at, health } => self.show_revival(unit, at, health, timing),
            Outcome::Spawned(units) => self.show_spawn(&units, timing),
            Outcome::Woke { units } => self.show_waking(&units),
            Outcome::LostSight { leader } => self.say(leader, "?"),
            Outcome::FoundNoPath { unit } => self.say(unit, "No way there"),
            Outcome::GaveUp { units } => {
                if let Some(&unit) = units.first() {
                    self.say(unit, "It gives up");
                }
            }
            Outcome::BossPhaseBegan { unit, phase } => {
                let brain = self.field[unit].brain(&self.content);
                let cry = brain
                    .map(|brain| brain.phases[phase].cry.clone())
                    .unwrap_or_default();
                self.sound(unit, SoundRole::Alarm);
                self.cue(Cue::Shake(0.5), 0.0);
                self.say(unit, &cry);
            }
            Outcome::TerrainChanged { cells, terrain } => {
                for mut view in &mut self.terrain {
                    cells.iter().for_each(|&cell| view.change(cell, terrain));
                }
            }
            Outcome::HeightsChanged(changes) => {
                for mut view in &mut self.terrain {
                    changes
                        .iter()
                        .for_each(|&(cell, height)| view.change_height(cell, height));
                }
            }
            Outcome::Resisted { unit } => self.say(unit, "Immune"),
            Outcome::Reacted { unit, skill, .. } => {
                // The blast of a keg, or of one who falls, speaks for itself.
                let is_standing = self
                    .models
                    .get(self.entities.of(unit))
                    .is_ok_and(|(view, ..)| view.health > 0);
                if is_standing && self.field[unit].side != Side::Object {
                    self.say(unit, &self.content.skills[&skill].name.clone());
                }
            }
            Outcome::ObjectiveSettled { objective, is_met } => {
                self.show_objective(objective, is_met)
            }
            Outcome::PhaseBegan { side, .. } => {
                if side == Side::Party && self.field.phase != Phase::Live {
                    self.sounds.play(SoundRole::TurnBegan);
                }
            }
            Outcome::TurnsBegan => {
                match self.field.is_deploying() {
                    true => self.notice.tell("You struck first. Take your places."),
                    false => self.notice.warn("They know you are here. The turns begin."),
                }
                if let (Some(centre), Ok(mut rig)) =
                    (centre_of_the_fight(&self.field), self.rig.single_mut())
                {
                    rig.glide_to_fight(centre);
                }
            }
            Outcome::TurnsEnded => {
                for (_, mut model, _) in &mut self.models {
                    model.is_cheering = false;
                }
                self.notice.tell("All is quiet. Walk on.");
            }
            Outcome::CheckpointReached(_) => {
                self.sounds.play(SoundRole::Checkpoint);
                self.notice.tell("Checkpoint: the fallen rise here");
            }
            Outcome::WaveAnnounced { .. } => {
                self.sounds.play(SoundRole::Alarm);
                // The top bar has the count, since several waves may land together.
                self.notice
                    .warn("More are about to land on the violet cracks");
            }
            Outcome::Ended(verdict) => {
                self.sounds.play(match verdict {
                    Verdict::Victory => SoundRole::Victory,
                    Verdict::Defeat => SoundRole::Defeat,
                });
                if verdict == Verdict::Victory {
                    self.cheer();
                }
                // The result panel takes the place where a notice would be.
                *self.notice = Notice::default();
            }
            // The overlay draws telegraphs and trails from the rules' state.
            Outcome::TelegraphInterrupted { .. } | Outcome::TrailLaid { .. } => {}
            // `take_outcomes` handles these at once, so they are never on a timeline.
            Outcome::Began(_) | Outcome::Rewound | Outcome::Crossed(_) | Outcome::Refused(_) => {}
        }
    }

    pub(super) fn close_in_on_a_chain(&mut self, timeline: &Timeline) -> Option<ChainCamera> {
        let links = timeline.long_chain()?.into_iter();
        let links = Vec::from_iter(links.map(|at| ground_at(&self.field.grid, at)));
        Some(ChainCamera::close_in(
            &mut *self.rig.single_mut().ok()?,
            &links,
        ))
    }

    pub(super) fn end_timeline(&mut self, camera: Option<ChainCamera>) {
        self.kill_count.stop();
        if let Some((camera, mut rig)) = camera.zip(self.rig.single_mut().ok()) {
            camera.go_back(&mut rig);
        }
    }

    fn leave_tracks(&mut self, unit: UnitId, path: &[Cell]) {
        if leaves_tracks(&self.field[unit], false)
            && let Ok(mut decals) = self.decals.single_mut()
        {
            for step in path.windows(2) {
                let (from, to) = (step[0].centre(), step[1].centre());
                decals.add_tracks(&self.content, &self.field.grid, to, to - from);
            }
        }
    }

    fn show_telegraph(&mut self, unit: UnitId, cells: &[Cell]) {
        let towards = cells.first().zip(self.position(unit));
        self.update(unit, |_, model, style| {
            model.face(towards.map_or(Vec2::ZERO, |(cell, here)| cell.centre() - here.xz()));
            model.play(style.animations[&AnimationRole::Telegraph].clone());
        });
    }

    fn show_objective(&mut self, objective: usize, is_met: bool) {
        let Some((_, entry)) = self.field.objectives().nth(objective) else {
            return;
        };
        let task = objectives::task(&entry.is, &entry.text, &self.field, &self.content);
        if is_met {
            self.sounds.play(SoundRole::Checkpoint);
            self.notice.tell(format!("Done: {task}"));
        } else {
            self.notice.warn(format!("Failed: {task}"));
        }
    }

    /// Shows a hit, which holds both fighters still for `hit_stop` seconds.
    fn show_damage(
        &mut self,
        unit: UnitId,
        (amount, left): (u32, u32),
        by: Option<UnitId>,
        hit_stop: f32,
    ) {
        let ends = self.position(unit).zip(by.and_then(|by| self.position(by)));
        let away = ends.map_or(Vec3::ZERO, |(to, from)| {
            (to - from).with_y(0.0).normalize_or_zero()
        });
        self.update(unit, |view, model, style| {
            (view.health, view.last_blow) =
                (left, away * (1.0 + 0.19 * amount.min(GREAT_BLOW) as f32));
            model.flinch(style);
        });
        for fighter in by.into_iter().chain([unit]).filter(|_| hit_stop > 0.0) {
            self.update(fighter, |_, model, _| model.freeze(hit_stop));
        }
        let color = match self.field[unit].side {
            Side::Party | Side::Ally => {
                self.sound(unit, SoundRole::HeroHurt);
                palette::HURT
            }
            Side::Enemy | Side::Object => palette::WHITE,
        };
        // In a slaughter a body that falls says enough, and so does one that a blocked blow throws to its death.
        let is_needless = match amount {
            0 => !self.field[unit].is_alive(),
            _ => left == 0 && self.floaters.is_crowded(),
        };
        let is_told = !is_needless || self.field[unit].side.is_with(Side::Party);
        if is_told && self.has_room_for_a_floater(unit) {
            self.number(unit, -i64::from(amount), color);
        }
    }

    fn show_knockback(&mut self, unit: UnitId, from: Cell, to: Cell, timing: Timing) {
        let is_void = !self.field.grid.terrain(to).is_passable(false);
        let [start, end] = [from, to].map(|cell| self.ground(unit, cell));
        self.update(unit, |view, _, _| {
            view.over_the_brink = is_void.then_some(end)
        });
        let arc = (0.3 * start.distance(end)).clamp(if is_void { 0.9 } else { 0.3 }, 1.2);
        let glide = Glide {
            // A giant is only pushed.
            is_flung: self.field[unit].mover.size == 1,
            ..Glide::thrown(start, end, timing.seconds, arc)
        };
        self.glide(unit, glide, timing);
    }

    fn show_death(&mut self, unit: UnitId, cause: DeathCause) {
        let Unit { side, banner, .. } = self.field[unit];
        self.sound(
            unit,
            match side {
                _ if cause == DeathCause::Plunged => SoundRole::Plunged,
                Side::Party | Side::Ally => SoundRole::HeroDied,
                Side::Enemy if banner => SoundRole::BannerFell,
                Side::Enemy | Side::Object => SoundRole::EnemyDied,
            },
        );
        if side == Side::Enemy && cause != DeathCause::Routed {
            self.kill_count.add();
        }
        let entity = self.entities.of(unit);
        let Ok((mut view, mut model, transform)) = self.models.get_mut(entity) else {
            return;
        };
        // In a slow frame the body is still on its way to the water or the chasm.
        let here = view
            .over_the_brink
            .filter(|_| cause == DeathCause::Plunged)
            .unwrap_or(transform.translation);
        view.health = 0;
        model.collapse(self.content.style());
        let flies = side == Side::Enemy && view.size == 1 && !model.is_rigid;
        let end = match cause {
            DeathCause::Plunged => {
                // The fall is what kills it, and a number would hide the splash.
                self.floaters.forget(unit);
                CorpseEnd::Plunges
            }
            DeathCause::Slain if flies => {
                let (landing, arc) = (here + view.last_blow, 1.1 * view.last_blow.length());
                let flight = Glide::flung(here, landing, Corpse::FLIGHT_SECONDS, arc);
                self.commands.entity(entity).insert(flight);
                CorpseEnd::Shatters(landing)
            }
            _ => CorpseEnd::Sinks {
                leaves_bones: side == Side::Enemy && cause != DeathCause::Routed,
            },
        };
        if cause == DeathCause::Routed {
            self.floaters.words(here, "It flees!", palette::GLOW);
        } else if view.banner {
            self.floaters
                .words(here, "The banner falls!", palette::GLOW);
        }
        if self.field.grid.terrain(Cell::containing(here.xz())) == Terrain::Water {
            self.burst(ParticlesRole::Splashed, [here + 0.6 * CHEST]);
        }
        if side.is_with(Side::Party) {
            return;
        }
        self.commands.entity(entity).insert(Corpse::new(end));
    }

    /// Turns those of the party who stand to the camera, with their arms raised.
    /// The camera puts them over the panel that ends the battle.
    fn cheer(&mut self) {
        if let Ok(mut rig) = self.rig.single_mut() {
            let heroes = self
                .field
                .heroes()
                .map(|it| ground_at(&self.field.grid, it.position()));
            rig.raise_over_a_panel(&Vec::from_iter(heroes));
        }
        let towards = self
            .rig
            .single()
            .map_or(Vec2::Y, |rig| rig.along_the_ground(Vec2::NEG_Y));
        for (view, mut model, _) in &mut self.models {
            if view.side.is_with(Side::Party) && view.health > 0 && !model.is_rigid {
                model.face(towards);
                model.play(self.content.style().animations[&AnimationRole::Cheer].clone());
                model.is_cheering = true;
            }
        }
    }

    fn show_revival(&mut self, unit: UnitId, at: Cell, health: u32, timing: Timing) {
        self.sounds.play(SoundRole::Revived);
        self.update(unit, |view, model, style| {
            view.health = health;
            view.statuses.clear();
            model.rise(style);
        });
        self.throw(unit, Some(at), at, 0.0, timing);
        let ground = self.ground(unit, at);
        self.burst(ParticlesRole::Revived, [ground + CHEST]);
        if self.field.led_hero.is_none_or(|led| led == unit)
            && let Ok(mut rig) = self.rig.single_mut()
        {
            rig.follow(ground);
        }
    }

    /// Shows new units rising out of the ground.
    fn show_spawn(&mut self, units: &[Unit], timing: Timing) {
        let mut places = Vec::new();
        for unit in units {
            let Some(at) = self.position(unit.id) else {
                continue;
            };
            self.update(unit.id, |view, _, _| view.health = unit.health);
            self.glide(
                unit.id,
                Glide::thrown(at - Vec3::Y * 1.4, at, timing.seconds, 0.0),
                timing,
            );
            self.commands
                .entity(self.entities.of(unit.id))
                .insert(Visibility::Inherited);
            places.push(at);
        }
        if let Some(first) = units.first() {
            self.sound(first.id, SoundRole::Spawned);
        }
        self.burst(ParticlesRole::Spawned, places);
    }

    fn show_waking(&mut self, units: &[UnitId]) {
        if self.field[units[0]].is_inert(&self.content) {
            return;
        }
        self.sound(units[0], SoundRole::Alarm);
        for &unit in units {
            self.update(unit, |_, model, _| model.asleep = false);
        }
        self.say(units[0], "The pack wakes!");
    }

    /// Changes a unit's view, unless its corpse has already been despawned.
    fn update(
        &mut self,
        unit: UnitId,
        change: impl FnOnce(&mut UnitView, &mut AnimatedModel, &Style),
    ) {
        if let Ok((mut view, mut model, _)) = self.models.get_mut(self.entities.of(unit)) {
            change(&mut view, &mut model, self.content.style());
        }
    }

    /// Returns where a unit is shown, unless its corpse has already been despawned.
    fn position(&self, unit: UnitId) -> Option<Vec3> {
        let (.., transform) = self.models.get(self.entities.of(unit)).ok()?;
        Some(transform.translation)
    }

    /// Returns where a unit's feet are when it stands on `cell`.
    fn ground(&self, unit: UnitId, cell: Cell) -> Vec3 {
        body_ground(&self.field.grid, cell, self.field[unit].mover.size)
    }

    fn glide(&mut self, unit: UnitId, glide: Glide, Timing { elapsed, .. }: Timing) {
        if self.position(unit).is_some() {
            self.commands
                .entity(self.entities.of(unit))
                .insert(Glide { elapsed, ..glide });
        }
    }

    /// Moves a unit in an arc of that height, from a cell or else from where it is shown.
    fn throw(&mut self, unit: UnitId, from: Option<Cell>, to: Cell, arc: f32, timing: Timing) {
        if let Some(from) = from
            .map(|cell| self.ground(unit, cell))
            .or(self.position(unit))
        {
            self.glide(
                unit,
                Glide::thrown(from, self.ground(unit, to), timing.seconds, arc),
                timing,
            );
        }
    }

    fn sound(&mut self, unit: UnitId, role: SoundRole) {
        let sound = self.content.sound_of(&self.field[unit].kind, role);
        self.sounds.play_id(sound.clone());
    }

    fn burst(&mut self, role: ParticlesRole, places: impl IntoIterator<Item = Vec3>) {
        self.emitter.burst(self.content.particles_for(role), places);
    }

    fn number(&mut self, unit: UnitId, change: i64, color: Rgb) {
        if let Some(here) = self.position(unit) {
            self.floaters.number(unit, here, change, color);
        }
    }

    /// In real time there is no pause in which to read, so past a few floaters only the leader gets more.
    fn has_room_for_a_floater(&self, unit: UnitId) -> bool {
        self.field.phase != Phase::Live
            || !self.floaters.is_crowded()
            || self.field.led_hero == Some(unit)
    }

    fn say(&mut self, unit: UnitId, words: &str) {
        if let Ok((view, _, transform)) = self.models.get(self.entities.of(unit))
            && (view.size > 1 || self.has_room_for_a_floater(unit))
        {
            let at = transform.translation + Vec3::Y * f32::from(view.size - 1);
            self.floaters.words(at, words, palette::of_side(view.side));
        }
    }
}
