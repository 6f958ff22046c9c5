//! Playback in real time. Each skill is shown from the moment that it is used, alongside whatever
//! else is going on.

use super::timeline::{Beat, Timeline};
use crate::content::Content;
use crate::tactics::{Outcome, UnitId};

/// The outcomes that have happened in real time and have yet to be shown.
#[derive(Default)]
pub(crate) struct LiveTimeline {
    clock: f32,
    /// The beats, soonest first.
    beats: Vec<Beat>,
}

impl LiveTimeline {
    pub fn is_empty(&self) -> bool {
        self.beats.is_empty()
    }

    pub fn beats(&self) -> &[Beat] {
        &self.beats
    }

    pub fn will_move(&self, unit: UnitId) -> bool {
        use Outcome::*;

        let moves = |beat: &Beat| matches!(beat.outcome, KnockedBack { unit: id, .. } | Leapt { unit: id, .. } | Dashed { unit: id, .. } | Revived { unit: id, .. } | Slipped { unit: id, .. } if id == unit);
        self.beats.iter().any(moves)
    }

    pub fn add(&mut self, outcomes: Vec<Outcome>, content: &Content) {
        if self.is_empty() {
            self.clock = 0.0;
        }
        let stands_alone =
            |next: &Outcome| matches!(next, Outcome::UsedSkill { .. } | Outcome::PhaseBegan { .. });
        for action in outcomes
            .chunk_by(|last, next| !stands_alone(next) || matches!(last, Outcome::Reacted { .. }))
        {
            for mut beat in Timeline::new(action.to_vec(), content).beats {
                // A quick hit must not be shown before a slow one that came first, or health would
                // seem to go up.
                let comes_first = |earlier: &&Beat| match beat.outcome {
                    Outcome::Ended(_) => true,
                    _ => beat
                        .outcome
                        .subject()
                        .is_some_and(|unit| match &earlier.outcome {
                            Outcome::Spawned(units) => {
                                units.iter().any(|arrival| arrival.id == unit)
                            }
                            other => other.subject() == Some(unit),
                        }),
                };
                let after = self
                    .beats
                    .iter()
                    .rfind(comes_first)
                    .map_or(0.0, |earlier| earlier.at);
                beat.at = (self.clock + beat.at).max(after);
                let place = self.beats.partition_point(|other| other.at <= beat.at);
                self.beats.insert(place, beat);
            }
        }
    }

    /// Advances the clock, and returns the beats that are due with the clock's new time.
    pub fn advance(&mut self, seconds: f32) -> (Vec<Beat>, f32) {
        self.clock += seconds;
        let due = self.beats.partition_point(|beat| beat.at <= self.clock);
        (self.beats.drain(..due).collect(), self.clock)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{TestGame, content};

    #[test]
    fn in_real_time_a_quick_hit_waits_for_a_slow_one_that_came_first() {
        let mut battle = TestGame::with_fields("E....XW", "combat: Live");
        let outcomes = [
            battle.use_skill("fire_bolt", 5, 0).unwrap(),
            battle.use_skill("strike", 5, 0).unwrap(),
        ];
        let mut live = LiveTimeline::default();
        live.add(outcomes.concat(), &content());
        let health = live
            .advance(5.0)
            .0
            .into_iter()
            .filter_map(|beat| match beat.outcome {
                Outcome::Damaged {
                    unit: UnitId(2),
                    left,
                    ..
                } => Some(left),
                _ => None,
            });
        assert_eq!(health.collect::<Vec<_>>(), [8, 3]);
    }
}
