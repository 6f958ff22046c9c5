//! Playback takes outcomes from the rules, and presents each one when its time comes.

mod chain_camera;
pub(super) mod corpses;
pub(super) mod inbox;
pub(super) mod live;
mod present;
pub(super) mod timeline;

use std::collections::VecDeque;

use bevy::prelude::*;
use chain_camera::ChainCamera;
use live::LiveTimeline;
use present::OutcomePresenter;
use timeline::{Beat, Timeline, ends_horde_phase, starts_horde_phase};

use super::hud::combat_log::CombatLog;
use super::hud::entrance::Entrance;
use super::hud::floaters::Floaters;
use super::hud::kill_count::KillCount;
use super::scene::{UnitView, spawn_unit_view};
use super::{OutcomeInbox, Selection, Tips, opening};
use crate::campaign::{Campaign, Order, ReplayPlayer, Stage};
use crate::client::camera::CameraRig;
use crate::client::settings::{AnimationSpeed, Settings};
use crate::client::state::{DebugMode, FastForward};
use crate::client::widgets::Notice;
use crate::content::Combat;
use crate::site::CurrentLevel;
use crate::step::{Queue, Ticks};
use crate::tactics::{Battlefield, Outcome, Phase, UnitId, Verdict};

/// While the party explores, a round is too short a warning of a wave. So the clock waits this long.
const WAVE_WARNING_SECONDS: f32 = 2.0;

#[derive(Resource, Default)]
pub(crate) struct Playback {
    /// The seconds for which the live clock has yet to wait.
    pause: f32,
    waiting: VecDeque<Outcome>,
    /// The beats that have yet to be shown, soonest last.
    timeline: Timeline,
    elapsed: f32,
    live: LiveTimeline,
    chain_camera: Option<ChainCamera>,
    /// Whether the battle is in real time, as far as it has been shown.
    pub is_live: bool,
    /// The round that is shown, not counting the rounds spent exploring.
    pub round: u32,
    pub verdict: Option<Verdict>,
    /// Whether any order has been shown. Until then the briefing stays up.
    pub under_way: bool,
    /// The time at which the scene was built, which is later than zero for a loaded save.
    began_at: Ticks,
}

impl Playback {
    pub fn waits_to_begin(&self, field: &Battlefield) -> bool {
        field.now == self.began_at && field.combat == Combat::Live && field.is_anyone_alert()
    }

    pub fn is_idle(&self) -> bool {
        self.waiting.is_empty() && !self.is_showing() && self.live.is_empty() && self.pause <= 0.0
    }

    /// Returns whether units are shown where the rules have them. In real time they always are, and
    /// only skills trail a little.
    pub fn is_caught_up(&self) -> bool {
        self.is_live || self.is_idle()
    }

    pub fn is_showing_a_long_chain(&self) -> bool {
        self.chain_camera.is_some()
    }

    /// Returns whether a knockback or leap of this unit is waiting to be shown.
    pub fn has_yet_to_move(&self, unit: UnitId) -> bool {
        self.live.will_move(unit)
    }

    /// Returns whether the horde's phase has yet to be shown. Until it has been, the player has not
    /// seen the board that an order would apply to.
    pub fn horde_is_unseen(&self) -> bool {
        (self.timeline.is_horde && self.is_showing()) || self.waiting.iter().any(starts_horde_phase)
    }

    /// Returns whether the meeting or the failing of an objective has yet to be shown.
    pub fn has_yet_to_settle(&self, index: usize) -> bool {
        let beats = self.timeline.beats.iter().chain(self.live.beats());
        let mut outcomes = beats.map(|beat| &beat.outcome).chain(&self.waiting);
        outcomes.any(
            |it| matches!(*it, Outcome::ObjectiveSettled { objective, .. } if objective == index),
        )
    }

    fn is_showing(&self) -> bool {
        self.elapsed < self.timeline.seconds || !self.timeline.beats.is_empty()
    }

    /// Takes the next outcomes to lay out on a timeline. The horde's phase is taken only once all
    /// of it is known.
    fn next_batch(&mut self) -> Option<Vec<Outcome>> {
        let length = if starts_horde_phase(self.waiting.front()?) {
            self.waiting.iter().position(ends_horde_phase)? + 1
        } else {
            let until_the_horde = self.waiting.iter().position(starts_horde_phase);
            self.up_to(&Outcome::TurnsEnded)
                .min(until_the_horde.unwrap_or(usize::MAX))
        };
        Some(self.waiting.drain(..length).collect())
    }

    fn show(&mut self, beat: Beat, now: f32, presenter: &mut OutcomePresenter) {
        match beat.outcome {
            Outcome::PhaseBegan { round, .. } => {
                self.round = round.saturating_sub(presenter.field.exploration_rounds)
            }
            Outcome::TurnsEnded => (self.is_live, self.verdict) = (true, None),
            Outcome::Ended(verdict) => self.verdict = Some(verdict),
            Outcome::Revived { .. } => self.verdict = None,
            Outcome::WaveAnnounced { .. }
                if self.is_live && presenter.field.combat == Combat::Turns =>
            {
                self.pause = WAVE_WARNING_SECONDS
            }
            _ => {}
        }
        presenter.show(beat, now);
    }

    /// Returns how many outcomes are waiting, up to and including `last`.
    fn up_to(&self, last: &Outcome) -> usize {
        let position = self.waiting.iter().position(|outcome| outcome == last);
        position.map_or(self.waiting.len(), |i| i + 1)
    }
}

/// Returns whether real time must wait: until the last turn has been shown, for a wave to be seen
/// coming, or for the player's first order in a fight.
pub(crate) fn should_hold_live_clock(
    field: Option<Res<Battlefield>>,
    playback: Res<Playback>,
    orders: Res<Queue<Order>>,
    debug: Res<DebugMode>,
    replay: Option<Res<ReplayPlayer>>,
) -> bool {
    let is_asked = !orders.is_empty() || replay.is_some() || debug.pending_steps > 0;
    field.is_some_and(|field| {
        field.phase == Phase::Live
            && (!playback.is_live
                || playback.pause > 0.0
                || (playback.waits_to_begin(&field) && !is_asked))
    })
}

pub(crate) fn take_outcomes(world: &mut World) {
    let outcomes = OutcomeInbox::take_all(world);
    // After a rewind or a walk into a joined level, the view goes on as it was.
    let shift = outcomes.iter().find_map(|outcome| match *outcome {
        Outcome::Rewound => Some(IVec2::ZERO),
        Outcome::Crossed(by) => Some(by),
        _ => None,
    });
    for outcome in outcomes {
        match (outcome, world.resource::<Campaign>().stage) {
            (Outcome::Began(field), Stage::Battle(_)) => {
                let level = world.resource::<CurrentLevel>().0.clone();
                let rig = world.query::<&CameraRig>().single(world).ok().cloned();
                let view = rig
                    .zip(shift)
                    .map(|(rig, by)| rig.moved(by.extend(0).xzy().as_vec3()));
                opening::open(world, &level, &field, view);
                world.insert_resource(Playback {
                    round: field.round_of_battle(),
                    began_at: field.now,
                    under_way: field.now > Ticks(0) || shift.is_some(),
                    verdict: match field.phase {
                        Phase::Over(verdict) => Some(verdict),
                        _ => None,
                    },
                    is_live: field.phase == Phase::Live,
                    ..default()
                });
                world.insert_resource(Selection::default());
                world.insert_resource(Floaters::default());
                world.insert_resource(KillCount::default());
                if shift.is_none() {
                    world.insert_resource(Entrance::default());
                }
                world.resource_mut::<Tips>().begin_battle(&field);
                world
                    .resource_mut::<CombatLog>()
                    .restart(field.phase == Phase::Live, field.round_of_battle());
            }
            (Outcome::Rewound, _) => world
                .resource_mut::<Notice>()
                .tell("The turn is taken back"),
            (Outcome::Crossed(_), _) => {}
            (Outcome::Refused(refusal), _) => world.resource_mut::<Notice>().warn(refusal),
            (outcome, _) => enqueue(world, outcome),
        }
    }
}

/// Puts an outcome in line to be shown.
pub(super) fn enqueue(world: &mut World, outcome: Outcome) {
    if let Outcome::Spawned(units) = &outcome {
        // The new units' views are spawned hidden, so that every later outcome has a view to apply to.
        let field = world.resource::<Battlefield>().clone();
        for unit in units {
            spawn_unit_view(world, &field, unit)
                .insert(Visibility::Hidden)
                .get_mut::<UnitView>()
                .expect("it was just cast")
                .health = 0;
        }
    }
    world.resource_mut::<Playback>().waiting.push_back(outcome);
}

pub(crate) fn play(
    time: Res<Time>,
    mut playback: ResMut<Playback>,
    settings: Res<Settings>,
    mut fast_forward: ResMut<FastForward>,
    mut log: ResMut<CombatLog>,
    mut presenter: OutcomePresenter,
) {
    if !playback.under_way && presenter.field.led_hero.is_some() {
        playback.under_way = true;
    }
    if playback.is_caught_up() {
        fast_forward.set_if_neq(FastForward(false));
    }
    // An idle playback must not be marked as changed, or everything that depends on it would be
    // recomputed.
    if playback.is_idle() {
        return;
    }
    playback.pause -= time.delta_secs();
    if playback.is_live {
        let length = playback.up_to(&Outcome::TurnsBegan);
        let batch: Vec<_> = playback.waiting.drain(..length).collect();
        playback.is_live = batch.last() != Some(&Outcome::TurnsBegan);
        log.write(&batch, &presenter.field, &presenter.content, true);
        playback.live.add(batch, &presenter.content);
    }
    let (beats, now) = playback.live.advance(time.delta_secs());
    for beat in beats {
        playback.show(beat, now, &mut presenter);
    }
    if playback.is_caught_up() || !playback.live.is_empty() {
        return;
    }

    // A timeline ends in one frame and the next begins in another, so that the camera is back for it.
    let was_showing = playback.is_showing();
    playback.elapsed += time.delta_secs();
    if !was_showing && let Some(batch) = playback.next_batch() {
        // What a level's opening sets off is no sign that the player has read its briefing.
        let is_play = |outcome: &Outcome| {
            matches!(
                outcome,
                Outcome::Moved { .. } | Outcome::UsedSkill { .. } | Outcome::PhaseBegan { .. }
            )
        };
        playback.under_way |= batch.iter().any(is_play);
        log.write(&batch, &presenter.field, &presenter.content, false);
        playback.timeline = Timeline::new(batch, &presenter.content);
        playback.timeline.beats.reverse();
        // Starting long after the end shows every beat at once, with its motion already over.
        playback.elapsed = if settings.animation == AnimationSpeed::Instant {
            playback.timeline.seconds + 1.0
        } else {
            playback.chain_camera = presenter.close_in_on_a_chain(&playback.timeline);
            0.0
        };
        presenter.kill_count.restart(!playback.timeline.is_horde);
    }
    let now = playback.elapsed;
    while let Some(beat) = playback.timeline.beats.pop_if(|beat| beat.at <= now) {
        playback.show(beat, now, &mut presenter);
    }
    if !playback.is_showing() {
        presenter.end_timeline(playback.chain_camera.take());
    }
}
