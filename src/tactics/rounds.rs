//! The turn clock: whose phase it is, and what happens as one begins.

use serde::{Deserialize, Serialize};

use super::movement::MoveHistory;
use super::{Outcome, Resolver, UnitId};
use crate::content::{Side, StatusEffect};
use crate::step::Ticks;

/// The horde acts half way through a round, so that "for one round" always takes in exactly one
/// phase of each side, whichever side began it.
pub(super) const HORDE_DELAY: Ticks = Ticks(Ticks::ROUND.0 / 2);

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Phase {
    /// The live clock, on which both sides act at once.
    #[default]
    Live,
    Party,
    /// The horde's phase takes two steps: all of it moves, then all of it strikes.
    HordeAdvances,
    HordeStrikes,
    Over(Verdict),
}

/// How a battle ended, for the party.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// The objective is met.
    Victory,
    /// It no longer can be.
    Defeat,
}

impl Phase {
    pub fn is_over(self) -> bool {
        matches!(self, Self::Over(_))
    }

    /// Whose turn it is.
    pub fn side(self) -> Option<Side> {
        match self {
            Self::Party => Some(Side::Party),
            Self::HordeAdvances | Self::HordeStrikes => Some(Side::Enemy),
            Self::Live | Self::Over(_) => None,
        }
    }
}

impl Resolver<'_> {
    pub(super) fn next_phase(&mut self) {
        self.judge();
        match self.field.phase {
            Phase::Party => self.begin(
                Phase::HordeAdvances,
                Side::Enemy,
                self.field.now + HORDE_DELAY,
            ),
            Phase::HordeAdvances => self.field.phase = Phase::HordeStrikes,
            Phase::HordeStrikes => {
                self.end_round();
                if self.field.phase == Phase::HordeStrikes {
                    self.begin(Phase::Party, Side::Party, Ticks::rounds(self.field.round()));
                    self.outcomes.extend(self.field.announcements());
                }
            }
            Phase::Live | Phase::Over(_) => {}
        }
    }

    pub(super) fn begin(&mut self, phase: Phase, side: Side, now: Ticks) {
        self.field.phase = phase;
        self.field.now = now;
        self.field.history = MoveHistory::default();
        self.outcomes.push(Outcome::PhaseBegan {
            round: self.field.round(),
            side,
        });
        for unit in self.field.standing_mut() {
            unit.moves_left = u8::from(unit.side == side);
            unit.has_acted = unit.side != side;
        }
        self.wear_off();
        self.burn_all(side);
        self.land_marks(side);
    }

    /// Ends the statuses, hazards and live recoveries whose time is up.
    pub(super) fn wear_off(&mut self) {
        let (now, is_live) = (self.field.now, self.field.phase == Phase::Live);
        self.field.hazards.retain(|hazard| hazard.until > now);
        for unit in self.field.standing_mut() {
            if is_live {
                unit.recover(now);
            }
            if unit.statuses.is_empty() {
                continue;
            }
            let over = unit.statuses.extract_if(.., |status| status.until <= now);
            self.outcomes.extend(over.map(|status| Outcome::Recovered {
                unit: unit.id,
                status: status.id,
            }));
        }
    }

    pub(super) fn burn_all(&mut self, side: Side) {
        let afflicted = self
            .field
            .standing()
            .filter(|unit| unit.side == side && !unit.statuses.is_empty());
        for id in afflicted.map(|unit| unit.id).collect::<Vec<_>>() {
            self.burn(id);
        }
    }

    fn burn(&mut self, id: UnitId) {
        let effects: Vec<_> = self.field[id].effects(self.content).collect();
        for effect in effects {
            if let StatusEffect::Burn(amount) = effect {
                self.wound(id, amount);
            }
        }
    }
}
