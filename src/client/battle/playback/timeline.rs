//! The timeline gives each outcome its time on the screen.
//!
//! The party's orders are shown one after another. The horde resolves in sequence too, but is shown
//! together: all of it walks at once, and then its attacks land in one quick volley.

use std::collections::HashMap;
use std::iter::repeat_n;

use bevy::math::Vec2;

use super::corpses::Corpse;
use crate::content::{Content, Side};
use crate::grid::Cell;
use crate::tactics::{Cue, DeathCause, Outcome, UnitId};

/// With the frames that it takes to start and stop, this keeps the horde's phase under three seconds.
pub(crate) const MAX_HORDE_PHASE_SECONDS: f32 = 2.4;
const SECONDS_PER_STEP: f32 = 0.13;
const HORDE_SECONDS_PER_STEP: f32 = 0.26;
const MAX_VOLLEY_SECONDS: f32 = 0.7;
/// The pause before each reaction, so that a chain can be followed by eye.
const REACTION_SECONDS: f32 = 0.12;
/// A reaction over more than [`BLAST_CELLS`] waits longer, or the last one's fire would hide it.
const BLAST_SECONDS: f32 = 0.3;
const BLAST_CELLS: usize = 9;
/// A longer chain of reactions to the party's order is squeezed into this time.
const MAX_CHAIN_SECONDS: f32 = 5.0;
/// The camera goes to a chain of the party's that has this many blasts.
const LONG_CHAIN: usize = 4;
/// The next range and preview wait up to this long for a burst or a splash, which they would cover.
const MAX_LINGER_SECONDS: f32 = 0.6;
/// A blow that deals this much damage in all holds its dealer and its victims still for [`HIT_STOP_SECONDS`].
pub(super) const GREAT_BLOW: u32 = 8;
const HIT_STOP_SECONDS: f32 = 0.18;

#[derive(Debug)]
pub(crate) struct Beat {
    pub at: f32,
    /// How long the outcome's motion takes.
    pub seconds: f32,
    pub outcome: Outcome,
}

#[derive(Debug, Default)]
pub(crate) struct Timeline {
    /// The beats, in the order that they are shown.
    pub beats: Vec<Beat>,
    pub seconds: f32,
    pub is_horde: bool,
}

/// The allies' phase is shown as the first part of the horde's.
pub(crate) fn starts_horde_phase(outcome: &Outcome) -> bool {
    matches!(
        outcome,
        Outcome::PhaseBegan {
            side: Side::Ally | Side::Enemy,
            ..
        }
    )
}

pub(crate) fn ends_horde_phase(outcome: &Outcome) -> bool {
    matches!(
        outcome,
        Outcome::PhaseBegan {
            side: Side::Party,
            ..
        } | Outcome::Ended(_)
    )
}

impl Timeline {
    /// Lays outcomes out in time. `outcomes` must be one whole horde phase, or have no part of one.
    pub fn new(outcomes: Vec<Outcome>, content: &Content) -> Self {
        let is_horde = outcomes.first().is_some_and(starts_horde_phase);
        let attacks = outcomes
            .iter()
            .filter(|outcome| {
                matches!(
                    outcome,
                    Outcome::UsedSkill { .. } | Outcome::Telegraphed { .. }
                )
            })
            .count();
        let between_attacks = (MAX_VOLLEY_SECONDS / attacks as f32).min(0.12);

        let mut timeline = Self {
            is_horde,
            ..Self::default()
        };
        let mut clock = 0.0;
        let mut next_attack = None;
        let (mut is_reaction, mut has_a_chain) = (false, false);
        // Nothing is shown happening to a unit before what happened to it earlier.
        let mut free_at: HashMap<UnitId, f32> = HashMap::new();
        let damage = damage_of_blows(&outcomes);
        for (outcome, damage) in outcomes.into_iter().zip(damage) {
            let (seconds, pause) = duration(&outcome, damage, is_horde, content);
            let is_reply =
                std::mem::replace(&mut is_reaction, matches!(outcome, Outcome::Reacted { .. }));
            has_a_chain |= is_reaction;
            let mut at = match outcome {
                // A reaction follows on from its cause, and waits for no volley.
                Outcome::UsedSkill { .. } | Outcome::Telegraphed { .. } if is_reply => clock,
                Outcome::Reacted { .. } if is_horde && next_attack.is_none() => {
                    clock = timeline.seconds;
                    clock
                }
                Outcome::Moved { unit, .. } if is_horde => {
                    // Telegraphed attacks that are due are seen to land before the horde sets off.
                    if next_attack.take().is_some() {
                        clock = timeline.seconds;
                    }
                    clock + 0.04 * (unit.0 % 7) as f32
                }
                Outcome::UsedSkill { .. } | Outcome::Telegraphed { .. } if is_horde => {
                    clock = next_attack.unwrap_or(timeline.seconds);
                    next_attack = Some(clock + between_attacks);
                    clock
                }
                Outcome::Moved { .. }
                | Outcome::UsedSkill { .. }
                | Outcome::PhaseBegan { .. }
                | Outcome::TurnsEnded
                | Outcome::Ended(_) => {
                    (clock, next_attack) = (timeline.seconds, None);
                    clock
                }
                Outcome::Spawned(_) if is_horde => timeline.seconds,
                _ => clock,
            };
            if let Some(unit) = outcome.subject() {
                at = free_at.get(&unit).map_or(at, |free| free.max(at));
                free_at.insert(unit, at + seconds);
            }
            clock += pause;
            timeline.seconds = timeline.seconds.max(at + seconds).max(clock);
            timeline.beats.push(Beat {
                at,
                seconds,
                outcome,
            });
        }
        let limit = is_horde
            .then_some(MAX_HORDE_PHASE_SECONDS)
            .or(has_a_chain.then_some(MAX_CHAIN_SECONDS));
        if let Some(limit) = limit.filter(|&limit| timeline.seconds > limit) {
            timeline.squeeze_into(limit);
        }
        timeline.beats.sort_by(|a, b| a.at.total_cmp(&b.at));
        timeline
    }

    /// Returns the middle of each blast, if this is a long chain that the party has set off.
    pub fn long_chain(&self) -> Option<Vec<Vec2>> {
        let middle = |beat: &Beat| match &beat.outcome {
            Outcome::Reacted { cells, .. } if cells.len() > 1 => {
                Some(cells.iter().map(|it| it.centre()).sum::<Vec2>() / cells.len() as f32)
            }
            _ => None,
        };
        let links = Vec::from_iter(self.beats.iter().filter_map(middle));
        (!self.is_horde && links.len() >= LONG_CHAIN).then_some(links)
    }

    fn squeeze_into(&mut self, seconds: f32) {
        for beat in &mut self.beats {
            beat.at = (beat.at * seconds / self.seconds).min(seconds);
            beat.seconds *= seconds / self.seconds;
        }
        self.seconds = seconds;
    }
}

/// Returns, for each outcome, all the damage of the blow that it is part of. A blow lasts until the next skill is used.
fn damage_of_blows(outcomes: &[Outcome]) -> Vec<u32> {
    let damage = |outcome: &Outcome| match *outcome {
        Outcome::Damaged { amount, .. } => amount,
        _ => 0,
    };
    let blows = outcomes.chunk_by(|_, next| !matches!(next, Outcome::UsedSkill { .. }));
    let total = |blow: &[Outcome]| blow.iter().map(damage).fold(0, u32::saturating_add);
    Vec::from_iter(blows.flat_map(|blow| repeat_n(total(blow), blow.len())))
}

/// Returns how long an outcome's motion takes, and how long the next outcome waits for it. `damage` is that of
/// its whole blow.
#[warn(clippy::wildcard_enum_match_arm)]
fn duration(outcome: &Outcome, damage: u32, is_horde: bool, content: &Content) -> (f32, f32) {
    let steps = |path: &[Cell]| (path.len() - 1) as f32;
    let waited_for = |seconds| (seconds, seconds);
    match outcome {
        Outcome::PhaseBegan {
            side: Side::Enemy, ..
        } => (0.0, 0.25),
        Outcome::Moved { path, .. } if is_horde => {
            ((steps(path) * HORDE_SECONDS_PER_STEP).min(0.9), 0.0)
        }
        Outcome::Moved { path, .. } => waited_for((steps(path) * SECONDS_PER_STEP).min(1.5)),
        Outcome::MoveUndone { .. } | Outcome::Deployed { .. } => waited_for(0.15),
        // Foes start to fly while the dash is still passing them.
        Outcome::Dashed { path, .. } => (steps(path) * 0.07, steps(path) * 0.035),
        Outcome::Leapt { .. } | Outcome::Slipped { .. } => waited_for(0.45),
        Outcome::Damaged { .. } if damage >= GREAT_BLOW => (HIT_STOP_SECONDS, 0.0),
        Outcome::KnockedBack { from, to, .. } => {
            let more_cells = (from.centre().distance(to.centre()) - 1.0).clamp(0.0, 3.0);
            (0.18 + 0.15 * more_cells, 0.0)
        }
        Outcome::Died {
            cause: DeathCause::Plunged,
            ..
        } if !is_horde => (MAX_LINGER_SECONDS, 0.0),
        // The next range waits for the bodies to land, or it would be drawn under them as they fly.
        Outcome::Died {
            cause: DeathCause::Slain,
            ..
        } if !is_horde => (Corpse::FLIGHT_SECONDS, 0.0),
        Outcome::Died { .. } | Outcome::Telegraphed { .. } => (0.35, 0.0),
        Outcome::Spawned(_) | Outcome::Revived { .. } => (0.5, 0.0),
        Outcome::Ended(_) => (0.0, 0.6),
        Outcome::Reacted { cells, .. } if cells.len() > BLAST_CELLS => (0.0, BLAST_SECONDS),
        Outcome::Reacted { .. } => (0.0, REACTION_SECONDS),
        Outcome::Cued(Cue::Animate { animation, .. }) => {
            let animation = &content.animations[animation];
            (animation.seconds, animation.seconds * animation.impact)
        }
        Outcome::Cued(Cue::Projectile { from, to, .. }) => {
            waited_for(0.12 + 0.04 * from.centre().distance(to.centre()))
        }
        Outcome::Cued(Cue::Particles {
            particles,
            from,
            cells,
        }) if !is_horde => {
            let effect = &content.particles[particles];
            // What a sweep does is shown as it nears its end, or its victims would burn before it came.
            let reach = cells
                .iter()
                .map(|it| it.centre().distance(from.centre()))
                .fold(0.0, f32::max);
            let sweep = effect.seconds_to_sweep(0.7 * reach).min(MAX_LINGER_SECONDS);
            (effect.seconds.min(MAX_LINGER_SECONDS) + sweep, sweep)
        }
        Outcome::Cued(Cue::Wait(seconds)) => waited_for(*seconds),
        Outcome::Began(_)
        | Outcome::PhaseBegan { .. }
        | Outcome::TurnsBegan
        | Outcome::TurnsEnded
        | Outcome::UsedSkill { .. }
        | Outcome::TelegraphInterrupted { .. }
        | Outcome::Cued(_)
        | Outcome::Damaged { .. }
        | Outcome::Healed { .. }
        | Outcome::StatusApplied { .. }
        | Outcome::StatusExpired { .. }
        | Outcome::Woke { .. }
        | Outcome::LostSight { .. }
        | Outcome::GaveUp { .. }
        | Outcome::BossPhaseBegan { .. }
        | Outcome::Recoiled { .. }
        | Outcome::FoundNoPath { .. }
        | Outcome::CheckpointReached(_)
        | Outcome::TerrainChanged { .. }
        | Outcome::TrailLaid { .. }
        | Outcome::WaveAnnounced { .. }
        | Outcome::Resisted { .. }
        | Outcome::HeightsChanged(_)
        | Outcome::ObjectiveSettled { .. }
        | Outcome::Rewound
        | Outcome::Crossed(_)
        | Outcome::Refused(_) => (0.0, 0.0),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{TestGame, content};

    fn horde_phase(draugr: u32) -> Timeline {
        let rows = format!("\"{}\",", ".".repeat(50)).repeat(50);
        let party = r#"(kind: "warden", at: (25, 25), health: 1000), (kind: "reaver", at: (20, 25), health: 1000)"#;
        let level = format!(
            r#"(map: [{rows}], party: [{party}], enemies: [(kind: "draugr", at: (25, 22), count: {draugr}, alert: true)])"#
        );
        Timeline::new(TestGame::from_text(&level).pass_rounds(1), &content())
    }

    #[test]
    fn the_horde_takes_under_three_seconds_whatever_its_size() {
        for draugr in [10, 60, 1000] {
            let timeline = horde_phase(draugr);
            assert!(
                timeline.is_horde && (1.0..=MAX_HORDE_PHASE_SECONDS).contains(&timeline.seconds),
                "{draugr} took {}",
                timeline.seconds
            );
            assert!(
                timeline
                    .beats
                    .iter()
                    .all(|beat| beat.at + beat.seconds <= timeline.seconds + 1e-3)
            );
        }
    }

    #[test]
    fn each_event_of_a_skill_waits_for_the_one_before_it() {
        let skill = r#"(id: "strike", name: "Slow", targeting: Unit(range: 5),
            sequence: [Animate("cast"), Wait(0.5), Projectile("flames"), Knock(cells: 1), Damage(amount: 1)])"#;
        let mut battle = TestGame::with_assets(
            &[("a.skill.ron", skill)],
            &TestGame::level_text("W....d.", ""),
        );
        let beats = Timeline::new(battle.use_skill("strike", 5, 0).unwrap(), &content()).beats;
        let hundredths: Vec<_> = beats.iter().map(|beat| (beat.at * 100.0) as u32).collect();
        // The beats are the use, its animation, the wait from the cast's impact, the flight, the
        // knockback and the damage.
        assert_eq!(hundredths, [0, 0, 27, 77, 109, 127]);
    }

    #[test]
    fn a_cleave_that_fells_several_is_held_before_they_fly_and_one_that_fells_one_is_not() {
        for (picture, expected) in [
            (".d...d Rd.... .d....", HIT_STOP_SECONDS),
            (".....d Rd.... ......", 0.0),
        ] {
            let outcomes = TestGame::from_picture(picture).use_skill("cleave", 1, 1);
            let beats = Timeline::new(outcomes.unwrap(), &content()).beats;
            let first = |is: fn(&Outcome) -> bool| beats.iter().find(|it| is(&it.outcome)).unwrap();
            let hit = first(|it| matches!(it, Outcome::Damaged { .. }));
            let death = first(|it| matches!(it, Outcome::Died { .. }));
            assert_eq!((hit.seconds, death.at), (expected, hit.at + expected));
        }
    }

    #[test]
    fn a_blow_is_shown_until_its_dead_have_landed() {
        let outcomes = TestGame::from_picture(".....d Rd....").use_skill("cleave", 1, 1);
        let Timeline { beats, seconds, .. } = Timeline::new(outcomes.unwrap(), &content());
        let is_a_death = |beat: &&Beat| matches!(beat.outcome, Outcome::Died { .. });
        assert!(seconds >= beats.iter().find(is_a_death).unwrap().at + Corpse::FLIGHT_SECONDS);
    }

    /// Returns the timeline of a fire bolt at the first of a row of kegs.
    fn chain_of(kegs: usize) -> Timeline {
        let keg = |i| format!(r#"(kind: "keg", at: ({}, 2))"#, 5 + 2 * i);
        let kegs = Vec::from_iter((0..kegs).map(keg)).join(", ");
        let open = ".".repeat(16);
        let map = format!("{open} {open} .E.............d {open} {open}");
        let mut battle =
            TestGame::from_text(&TestGame::level_text(&map, &format!("objects: [{kegs}]")));
        Timeline::new(battle.use_skill("fire_bolt", 5, 2).unwrap(), &content())
    }

    #[test]
    fn only_a_long_chain_has_links_for_the_camera() {
        assert_eq!(chain_of(2).long_chain(), None);
        let links = chain_of(4).long_chain().unwrap();
        assert_eq!(links, [5.0, 7.0, 9.0, 11.0].map(|x| Vec2::new(x, 2.0)));
    }

    #[test]
    fn each_keg_of_a_chain_bursts_well_after_the_last() {
        let beats = chain_of(3).beats;
        let bursts = beats
            .iter()
            .filter(|beat| matches!(beat.outcome, Outcome::Reacted { .. }));
        let times = Vec::from_iter(bursts.map(|beat| beat.at));
        assert_eq!(times.len(), 3);
        assert!(times.is_sorted_by(|a, b| b - a > 0.25), "{times:?}");
    }

    #[test]
    fn the_horde_has_arrived_before_its_first_attack_and_health_only_falls() {
        let beats = horde_phase(60).beats;
        let first_attack = beats
            .iter()
            .find(|beat| matches!(beat.outcome, Outcome::UsedSkill { .. }))
            .unwrap()
            .at;
        let mut walks = beats
            .iter()
            .filter(|beat| matches!(beat.outcome, Outcome::Moved { .. }));
        assert!(walks.all(|walk| walk.at + walk.seconds <= first_attack + 1e-3));
        let health = beats.iter().filter_map(|beat| match beat.outcome {
            Outcome::Damaged {
                unit: UnitId(0),
                left,
                ..
            } => Some(left),
            _ => None,
        });
        let health: Vec<_> = health.collect();
        assert!(
            health.len() > 1 && health.is_sorted_by(|a, b| a > b),
            "{health:?}"
        );
    }
}
