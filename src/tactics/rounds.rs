//! The turn clock: whose phase it is, what happens as one begins, and how a battle ends.

use serde::{Deserialize, Serialize};

use super::movement::MoveHistory;
use super::{Outcome, Resolver, UnitId};
use crate::content::{Side, StatusEffect};
use crate::step::Ticks;

/// The horde acts half way through a round, so that "for one round" always takes in exactly one
/// phase of each side, whichever side began it.
pub(super) const HORDE_DELAY: Ticks = Ticks(Ticks::ROUND.0 / 2);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Phase {
    Party,
    /// The horde's phase takes two steps: all of it moves, then all of it strikes.
    HordeAdvances,
    HordeStrikes,
    Over(Verdict),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Verdict {
    Victory,
    Defeat,
}

impl Phase {
    /// Who may give orders.
    pub fn side(self) -> Option<Side> {
        match self {
            Self::Party => Some(Side::Party),
            Self::HordeAdvances | Self::HordeStrikes => Some(Side::Enemy),
            Self::Over(_) => None,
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
            Phase::Over(_) => {}
        }
    }

    fn begin(&mut self, phase: Phase, side: Side, now: Ticks) {
        self.field.phase = phase;
        self.field.now = now;
        self.field.history = MoveHistory::default();
        self.field.hazards.retain(|hazard| hazard.until > now);
        self.outcomes.push(Outcome::PhaseBegan {
            round: self.field.round(),
            side,
        });
        let standing: Vec<UnitId> = self.field.standing().map(|unit| unit.id).collect();
        for id in standing {
            let unit = &mut self.field[id];
            let own_phase = unit.side == side;
            unit.moves_left = u8::from(own_phase);
            unit.has_acted = !own_phase;
            let over = unit.statuses.extract_if(.., |status| status.until <= now);
            self.outcomes.extend(over.map(|status| Outcome::Recovered {
                unit: id,
                status: status.id,
            }));
            if own_phase {
                self.burn(id);
            }
        }
        self.land_marks(side);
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
