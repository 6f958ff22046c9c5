//! Checkpoints and respawning, in a level that is fought in real time.

use serde::{Deserialize, Serialize};

use crate::content::{Combat, nearest_free};
use crate::grid::Cell;
use crate::tactics::{Battlefield, Decider, Outcome, Phase, Resolver, Unit, UnitId, Verdict};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Checkpoints {
    /// The checkpoints that have not been reached. Each counts once.
    pub ahead: Vec<Cell>,
    /// The last checkpoint reached. Until there is one, the party respawns where it began.
    pub last: Option<Cell>,
}

impl Checkpoints {
    /// How near a hero must come to reach a checkpoint.
    pub const RADIUS: u32 = 1;

    pub(in crate::tactics) fn new(cells: &[Cell]) -> Self {
        Self {
            ahead: cells.to_vec(),
            last: None,
        }
    }
}

impl Battlefield {
    /// Whether the party can rise at its checkpoint. It cannot, if anything but its fall lost the battle.
    pub fn may_respawn(&self) -> bool {
        self.combat == Combat::Live
            && self.phase == Phase::Over(Verdict::Defeat)
            && self.heroes().next().is_none()
            && self
                .progress
                .decided_by
                .is_none_or(|it| it == Decider::PartyFell)
    }
}

impl Resolver<'_> {
    /// Activates each checkpoint that is near one of a hero's `cells`, which also revives the
    /// heroes who died on the way.
    pub(in crate::tactics) fn reach_checkpoints(&mut self, cells: &[Cell]) {
        for &cell in cells {
            let field = &*self.field;
            let is_reached = |&at: &Cell| {
                field.combat == Combat::Live && field.grid.is_around(at, Checkpoints::RADIUS, cell)
            };
            if let Some(index) = field.checkpoints.ahead.iter().position(is_reached) {
                let at = self.field.checkpoints.ahead.remove(index);
                self.field.checkpoints.last = Some(at);
                self.outcomes.push(Outcome::CheckpointReached(at));
                self.revive_heroes(Some(at), 100);
            }
        }
    }

    /// Revives the party at its checkpoint. Dead enemies stay dead, but wounded ones heal, so that
    /// no boss is worn down by dying at it.
    pub(in crate::tactics) fn respawn(&mut self) {
        let wounded = self
            .field
            .enemies()
            .filter(|enemy| enemy.health < enemy.max_health);
        for id in wounded.map(|enemy| enemy.id).collect::<Vec<_>>() {
            self.heal(id, u32::MAX);
        }
        self.revive_heroes(self.field.checkpoints.last, 100);
        let first = self.field.heroes().next().map(|hero| hero.id);
        if first.is_some() {
            (self.field.phase, self.field.led_hero) = (Phase::Live, first);
            self.field.progress.decided_by = None;
        }
    }

    /// Revives each dead hero with `percent` of its health, at `near` or else where it began.
    pub(in crate::tactics) fn revive_heroes(&mut self, near: Option<Cell>, percent: u32) {
        let mut taken = self.field.living().flat_map(Unit::footprint).collect();
        let fallen = self.field.party().filter(|hero| !hero.is_alive());
        for id in fallen.map(|hero| hero.id).collect::<Vec<UnitId>>() {
            let near = near.unwrap_or(self.field.home[id.0 as usize]);
            let free = nearest_free(
                self.field.grid.search_space(self.field[id].mover),
                near,
                1,
                &mut taken,
            );
            let Some(&at) = free.first() else { continue };
            self.field.occupy(id, at);
            let hero = &mut self.field[id];
            hero.snap_to_cell();
            hero.health = (hero.max_health * percent).div_ceil(100);
            let health = hero.health;
            hero.cooldowns.clear();
            self.outcomes.push(Outcome::Revived {
                unit: id,
                at,
                health,
            });
        }
    }
}
