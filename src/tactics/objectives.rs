//! How a battle ends.

use std::sync::Arc;

use bevy::platform::collections::HashSet;

use super::turns::movement::MoveHistory;
use super::{Battlefield, DeathCause, Motion, Outcome, Phase, Resolver, Unit, Verdict};
use crate::content::{ActionEvent, Content, Movement, Objective, Skill};
use crate::grid::{Cell, Cost, DIRECTIONS, Mover, Search, Terrain, disc};
use crate::step::Ticks;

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

    /// Whether no required enemy can be fought, and none stands on the ground where the party
    /// began. The second condition keeps a party from winning by climbing out of the fight.
    pub(super) fn are_enemies_unreachable(&self, content: &Content) -> bool {
        if !self.openable.is_empty() {
            let mut opened = self.clone();
            for cell in std::mem::take(&mut opened.openable) {
                Arc::make_mut(&mut opened.grid).set_terrain(cell, Terrain::Floor);
            }
            return opened.are_enemies_unreachable(content);
        }
        let required_enemies: HashSet<Cell> =
            self.required_enemies().flat_map(Unit::footprint).collect();
        let mut from_home = Search::towards(
            self.grid.search_space(Mover::WALKER),
            self.home.iter().map(|&cell| (cell, Cost::ZERO)),
        );
        !from_home.any(|(cell, _)| required_enemies.contains(&cell))
            && !self
                .heroes()
                .any(|hero| self.could_attack(hero, &required_enemies, content))
    }

    /// Whether `hero` could hurt someone on `cells`, given any number of moves and leaps.
    fn could_attack(&self, hero: &Unit, cells: &HashSet<Cell>, content: &Content) -> bool {
        let skills: Vec<_> = hero
            .skills
            .iter()
            .map(|known| hero.skill(content, &known.id))
            .collect();
        let longest = |has: fn(&ActionEvent) -> bool, length: fn(&Skill) -> u32| {
            skills
                .iter()
                .filter(|skill| skill.sequence.iter().any(has))
                .map(|skill| length(skill))
                .max()
        };
        let from_afar = |skill: &Skill| {
            if skill.melee_reach().is_some() || skill.moves_by(Movement::Dash) {
                0
            } else {
                skill.targeting.extent()
            }
        };
        let Some(range) = longest(ActionEvent::deals_damage, from_afar) else {
            return false;
        };
        let leap = longest(
            |event| event.movement() == Some(Movement::Leap),
            |skill| skill.targeting.range(),
        )
        .unwrap_or(0);

        let (mut seen, mut open) = (HashSet::from([hero.cell()]), vec![hero.cell()]);
        while let Some(cell) = open.pop() {
            let mut onward: Vec<_> = disc(cell, 1)
                .filter(|&next| self.grid.step(cell, next, hero.mover).is_some())
                .collect();
            // Whatever lies beyond the hero's own ground is nearest from the border of that ground.
            let on_border = onward.len() < DIRECTIONS.len();
            if cells.contains(&cell)
                || (on_border
                    && self
                        .grid
                        .around(cell, range)
                        .any(|near| cells.contains(&near)))
            {
                return true;
            }
            if on_border {
                onward.extend(
                    self.grid
                        .around(cell, leap)
                        .filter(|&landing| self.grid.carries(landing, hero.mover)),
                );
            }
            let jumps = self
                .jumps
                .iter()
                .filter(|jump| jump.0 == cell && self.phase == Phase::Live);
            onward.extend(jumps.map(|jump| jump.1));
            open.extend(onward.into_iter().filter(|&next| seen.insert(next)));
        }
        false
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

    /// Checks the victories that only the passing of time can bring.
    pub(super) fn end_round(&mut self) {
        let field = &*self.field;
        let quiet = field.now
            >= field.last_damage_at + Ticks::rounds(self.content.tuning().stalemate_rounds);
        let won = match field.objective {
            Objective::Survive { rounds } => field.round() >= rounds,
            Objective::DefeatAll | Objective::Banners => {
                quiet && field.waves_to_come() == 0 && field.are_enemies_unreachable(self.content)
            }
            Objective::ReachExit { .. } | Objective::Roam => false,
        };
        if won {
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
