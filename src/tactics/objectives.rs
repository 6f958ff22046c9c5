//! How a battle ends.

use std::sync::Arc;

use bevy::platform::collections::HashSet;

use super::turns::movement::MoveHistory;
use super::{
    Abilities, Battlefield, DeathCause, Motion, Outcome, Phase, Reachability, Resolver, Unit,
    Verdict,
};
use crate::content::{Content, Objective};
use crate::grid::{Cell, Cost, Grid, Mover, Search, Terrain};

impl Battlefield {
    /// Returns the enemies that the party must beat to meet its objective.
    pub fn required_enemies(&self) -> impl Iterator<Item = &Unit> {
        self.enemies()
            .filter(|enemy| enemy.banner || self.objective != Objective::Banners)
    }

    fn is_won(&self) -> bool {
        match self.objective {
            Objective::ReachExit { at, radius } => self
                .heroes()
                .all(|hero| self.grid.is_around(at, radius, hero.cell())),
            Objective::Roam => false,
            Objective::DefeatAll | Objective::Banners | Objective::Survive { .. } => {
                self.waves_to_come() == 0 && self.required_enemies().next().is_none()
            }
        }
    }

    /// Whether no required enemy could be fought even with every gate open, and none holds the
    /// party's ground.
    pub fn are_enemies_sealed(&self, content: &Content) -> bool {
        let mut opened = self.grid.clone();
        for &cell in &self.openable {
            Arc::make_mut(&mut opened).set_terrain(cell, Terrain::Floor);
        }
        !self.holds_home_ground(&opened, self.required_enemies()) && {
            let jumps = self
                .jumps
                .iter()
                .copied()
                .filter(|_| self.phase == Phase::Live);
            let party = self.heroes().map(|hero| Abilities::of_unit(hero, content));
            let reach = Reachability::new(&opened, party.collect(), jumps.collect());
            !self
                .required_enemies()
                .any(|enemy| reach.can_hurt(enemy.footprint()))
        }
    }

    /// Whether one of `enemies` stands where it could walk to the cells that the party began on.
    pub fn holds_home_ground<'a>(
        &self,
        grid: &Grid,
        enemies: impl Iterator<Item = &'a Unit>,
    ) -> bool {
        let held: HashSet<Cell> = enemies.flat_map(Unit::footprint).collect();
        let home = self.home.iter().map(|&cell| (cell, Cost::ZERO));
        Search::towards(grid.search_space(Mover::WALKER), home)
            .any(|(cell, _)| held.contains(&cell))
    }
}

impl Resolver<'_> {
    pub(super) fn check_victory_or_defeat(&mut self) {
        if self.field.heroes().next().is_none() {
            self.end(Verdict::Defeat);
        } else if self.field.is_won() {
            self.end(Verdict::Victory);
        }
    }

    /// Checks the victory that only the passing of time can bring.
    pub(super) fn end_round(&mut self) {
        if matches!(self.field.objective, Objective::Survive { rounds } if self.field.round() >= rounds)
        {
            self.end(Verdict::Victory);
        }
    }

    /// Lets the party stay after a victory. Dead heroes are revived, as they would be on leaving.
    pub(super) fn stay_after_victory(&mut self) {
        let field = &mut *self.field;
        (field.phase, field.objective, field.is_at_peace) = (Phase::Live, Objective::Roam, true);
        field.history = MoveHistory::default();
        field.waves.clear();
        for unit in field.living_mut() {
            unit.snap_to_cell();
            unit.motion = Motion::default();
        }
        self.outcomes.push(Outcome::TurnsEnded);
        let near = self.field.heroes().next().map(Unit::cell);
        self.revive_heroes(near, self.content.tuning().revive_percent);
        self.field.restore_actions();
    }

    pub fn end(&mut self, verdict: Verdict) {
        if self.field.phase.is_over() {
            return;
        }
        // The remaining enemies crumble, unless the party only escaped from them.
        if verdict == Verdict::Victory
            && !matches!(self.field.objective, Objective::ReachExit { .. })
        {
            let left: Vec<_> = self.field.enemies().map(|enemy| enemy.id).collect();
            for id in left {
                self.field[id].banner = false;
                self.kill(id, DeathCause::Crumbled);
            }
        }
        self.field.telegraphs.clear();
        self.field.phase = Phase::Over(verdict);
        self.outcomes.push(Outcome::Ended(verdict));
    }
}
