//! Takes outcomes from the rules, and hands each on to be shown at its moment.

use std::collections::VecDeque;

use bevy::prelude::*;

use super::labels::Floaters;
use super::log::Log;
use super::staging::StageHands;
use super::timeline::{Timeline, ends_horde_phase, starts_horde_phase};
use super::{Selection, Token, build_scene, cast};
use crate::campaign::{Campaign, Playing, Stage};
use crate::client::camera::Framing;
use crate::client::ui::{Haste, Notice, Tempo};
use crate::step::Queue;
use crate::tactics::{Battlefield, Outcome, Verdict};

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
