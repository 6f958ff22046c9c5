//! The turn clock: whose phase it is, and what happens as one begins.

use serde::{Deserialize, Serialize};

use super::movement::MoveHistory;
use crate::content::{Side, StatusEffect};
use crate::step::Ticks;
use crate::tactics::events::BattleEvent;
use crate::tactics::{Outcome, Resolver, UnitId};

/// The horde acts half way through a round, so that "for one round" always takes in exactly one
/// phase of each side, whichever side began it.
pub(crate) const HORDE_DELAY: Ticks = Ticks(Ticks::ROUND.0 / 2);

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Phase {
    /// The live clock, on which both sides act at once.
    #[default]
    Live,
    Party,
    /// The horde's phase takes two steps: all of it moves in this one, and all of it attacks in the
    /// next.
    HordeAdvances,
    HordeStrikes,
    Over(Verdict),
    /// The allies' phase comes between the party's and the horde's, if there are any. It too takes two
    /// steps.
    AlliesAdvance,
    AlliesStrike,
}

/// How a battle ended, for the party.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// The required objectives are met.
    Victory,
    /// Every hero has died, a required objective has failed, or the party is cut off while the enemy
    /// holds its ground.
    Defeat,
}

impl Phase {
    pub fn is_over(self) -> bool {
        matches!(self, Self::Over(_))
    }

    /// Returns the side whose turn it is.
    pub fn side(self) -> Option<Side> {
        match self {
            Self::Party => Some(Side::Party),
            Self::AlliesAdvance | Self::AlliesStrike => Some(Side::Ally),
            Self::HordeAdvances | Self::HordeStrikes => Some(Side::Enemy),
            Self::Live | Self::Over(_) => None,
        }
    }
}

impl Resolver<'_> {
    pub(in crate::tactics) fn next_phase(&mut self) {
        self.check_victory_or_defeat();
        match self.field.phase {
            Phase::Party if self.field.allies().next().is_some() => {
                self.begin_phase(Phase::AlliesAdvance, Side::Ally, self.field.now)
            }
            Phase::AlliesAdvance => self.field.phase = Phase::AlliesStrike,
            Phase::Party | Phase::AlliesStrike => self.begin_phase(
                Phase::HordeAdvances,
                Side::Enemy,
                self.field.now + HORDE_DELAY,
            ),
            Phase::HordeAdvances => self.field.phase = Phase::HordeStrikes,
            Phase::HordeStrikes => {
                self.end_round();
                if self.field.phase == Phase::HordeStrikes {
                    self.begin_phase(Phase::Party, Side::Party, Ticks::rounds(self.field.round()));
                    self.outcomes.extend(self.field.announcements());
                }
            }
            Phase::Live | Phase::Over(_) => {}
        }
    }

    pub(in crate::tactics) fn begin_phase(&mut self, phase: Phase, side: Side, now: Ticks) {
        self.field.phase = phase;
        self.field.now = now;
        self.field.history = MoveHistory::default();
        self.outcomes.push(Outcome::PhaseBegan {
            round: self.field.round(),
            side,
        });
        for unit in self.field.living_mut() {
            unit.moves_left = u8::from(unit.side == side);
            unit.has_acted = unit.side != side;
        }
        self.expire_effects();
        // Objects have no phase, so their time passes as the horde's begins.
        let objects = (side == Side::Enemy).then_some(Side::Object);
        for side in objects.into_iter().chain([side]) {
            self.start_phase_of(side);
            self.resolve_telegraphs(side);
        }
    }

    /// Ends the statuses, hazards and live recoveries whose time is up.
    pub(in crate::tactics) fn expire_effects(&mut self) {
        let (now, is_live) = (self.field.now, self.field.phase == Phase::Live);
        self.field.hazards.retain(|hazard| hazard.until > now);
        for unit in self.field.living_mut() {
            if is_live {
                unit.restore_actions(now);
            }
            if unit.statuses.is_empty() {
                continue;
            }
            let over = unit.statuses.extract_if(.., |status| status.until <= now);
            self.outcomes
                .extend(over.map(|status| Outcome::StatusExpired {
                    unit: unit.id,
                    status: status.id,
                }));
        }
    }

    /// Burns the units of a side, and announces its phase.
    pub(in crate::tactics) fn start_phase_of(&mut self, side: Side) {
        if side == Side::Party {
            self.field.turn_shields(self.content);
        }
        let modified = self
            .field
            .living()
            .filter(|unit| unit.side == side && unit.has_modifiers());
        for id in modified.map(|unit| unit.id).collect::<Vec<_>>() {
            self.burn(id);
        }
        self.announce(BattleEvent::PhaseBegan(side));
    }

    fn burn(&mut self, id: UnitId) {
        let effects: Vec<_> = self.field[id].effects(self.content).collect();
        for effect in effects {
            if let StatusEffect::Burn(amount) = effect {
                self.apply_damage(id, amount);
            }
        }
    }
}
