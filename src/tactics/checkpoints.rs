//! Where a party rises again, in a level that is fought in real time.

use serde::{Deserialize, Serialize};

use super::{Battlefield, Outcome, Phase, Resolver, Unit, UnitId, Verdict};
use crate::content::{Combat, nearest_free};
use crate::grid::Cell;
use crate::step::Ticks;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Checkpoints {
    /// Each counts once.
    pub ahead: Vec<Cell>,
    /// Until there is one, the party rises where it began.
    pub last: Option<Cell>,
}

impl Checkpoints {
    /// How near a hero must come.
    pub const RADIUS: u32 = 1;

    pub(super) fn new(cells: &[Cell]) -> Self {
        Self {
            ahead: cells.to_vec(),
            last: None,
        }
    }
}

impl Battlefield {
    pub fn may_respawn(&self) -> bool {
        self.combat == Combat::Live && self.phase == Phase::Over(Verdict::Defeat)
    }
}

impl Resolver<'_> {
    /// A new checkpoint also raises the heroes who have fallen on the way to it.
    pub(super) fn pass_checkpoints(&mut self) {
        let field = &*self.field;
        let reached = |&at: &Cell| {
            let is_near = |hero: &Unit| field.grid.is_around(at, Checkpoints::RADIUS, hero.cell());
            field.combat == Combat::Live && field.heroes().any(is_near)
        };
        if let Some(index) = field.checkpoints.ahead.iter().position(reached) {
            let at = self.field.checkpoints.ahead.remove(index);
            self.field.checkpoints.last = Some(at);
            self.outcomes.push(Outcome::CheckpointReached(at));
            self.raise_fallen(self.field.checkpoints.last, 100);
        }
    }

    /// The slain stay slain, but the wounded mend, so that no boss is worn down by dying at it.
    pub(super) fn respawn(&mut self) {
        let wounded = self
            .field
            .enemies()
            .filter(|enemy| enemy.health < enemy.max_health);
        for id in wounded.map(|enemy| enemy.id).collect::<Vec<_>>() {
            self.heal(id, u32::MAX);
        }
        self.raise_fallen(self.field.checkpoints.last, 100);
        let first = self.field.heroes().next().map(|hero| hero.id);
        if first.is_some() {
            (self.field.phase, self.field.led) = (Phase::Live, first);
        }
    }

    /// Each with that share of its health, at `near` or else where it began.
    pub(super) fn raise_fallen(&mut self, near: Option<Cell>, percent: u32) {
        let mut taken = self.field.standing().flat_map(Unit::body).collect();
        let fallen = self.field.party().filter(|hero| !hero.is_standing());
        for id in fallen.map(|hero| hero.id).collect::<Vec<UnitId>>() {
            let near = near.unwrap_or(self.field.home[id.0 as usize]);
            let free = nearest_free(&self.field.grid, self.field[id].mover, near, 1, &mut taken);
            let Some(&at) = free.first() else { continue };
            self.field.set_down(id, at);
            let hero = &mut self.field[id];
            hero.halt_in_the_middle();
            hero.health = (hero.max_health * percent).div_ceil(100);
            let health = hero.health;
            for skill in &mut hero.skills {
                skill.ready_at = Ticks(0);
            }
            self.outcomes.push(Outcome::Rose {
                unit: id,
                at,
                health,
            });
        }
    }
}
