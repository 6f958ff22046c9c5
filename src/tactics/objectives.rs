//! How a battle ends.

use super::{Battlefield, Fate, Outcome, Phase, Resolver, Unit, Verdict};
use crate::content::{ActionEvent, Content, Objective};
use crate::grid::{Cell, Cost, Mover, Search, in_disc};
use crate::step::Ticks;

impl Battlefield {
    /// The enemies that stand between the party and its objective.
    pub fn quarry(&self) -> impl Iterator<Item = &Unit> {
        self.enemies()
            .filter(|enemy| enemy.banner || self.objective != Objective::Banners)
    }

    fn is_won(&self) -> bool {
        match self.objective {
            Objective::ReachExit { at, radius } => {
                self.heroes().all(|hero| in_disc(hero.cell() - at, radius))
            }
            Objective::DefeatAll | Objective::Banners | Objective::Survive { .. } => {
                !self.expects_waves() && self.quarry().next().is_none()
            }
        }
    }

    /// Whether no quarry lies where a hero that could hurt it can get to, nor on the ground where
    /// the party began. The second keeps a party from winning by climbing out of the fight.
    fn quarry_is_sealed_away(&self, content: &Content) -> bool {
        let armed = |hero: &&Unit| {
            let hurts = |event: &ActionEvent| matches!(event, ActionEvent::Damage { .. });
            hero.skills
                .iter()
                .any(|known| hero.skill(content, &known.id).sequence.iter().any(hurts))
        };
        let quarry: Vec<Cell> = self.quarry().map(Unit::cell).collect();
        let starts = self
            .heroes()
            .filter(armed)
            .map(|hero| (hero.mover, hero.cell()));
        !starts
            .chain(self.home.iter().map(|&cell| (Mover::WALKER, cell)))
            .any(|(mover, start)| {
                let mut reachable = Search::from(self.grid.ground(mover), start, Cost::UNLIMITED);
                reachable.any(|(cell, _)| self.unit_at(cell).is_some() && quarry.contains(&cell))
            })
    }
}

impl Resolver<'_> {
    pub(super) fn judge(&mut self) {
        if self.field.heroes().next().is_none() {
            self.end(Verdict::Defeat);
        } else if self.field.is_won() {
            self.end(Verdict::Victory);
        }
    }

    /// What only the passing of time can decide.
    pub(super) fn end_round(&mut self) {
        let field = &*self.field;
        let quiet =
            field.now >= field.last_blow + Ticks::rounds(self.content.tuning().stalemate_rounds);
        let won = match field.objective {
            Objective::Survive { rounds } => field.round() >= rounds,
            Objective::DefeatAll | Objective::Banners => {
                quiet && !field.expects_waves() && field.quarry_is_sealed_away(self.content)
            }
            Objective::ReachExit { .. } => false,
        };
        if won {
            self.end(Verdict::Victory);
        }
    }

    fn end(&mut self, verdict: Verdict) {
        if self.field.phase.side().is_none() {
            return;
        }
        // A party that only gets away leaves them standing.
        if verdict == Verdict::Victory
            && !matches!(self.field.objective, Objective::ReachExit { .. })
        {
            let left: Vec<_> = self.field.enemies().map(|enemy| enemy.id).collect();
            for id in left {
                self.field[id].banner = false;
                self.fell(id, Fate::Crumbled);
            }
        }
        self.field.marks.clear();
        self.field.phase = Phase::Over(verdict);
        self.outcomes.push(Outcome::Ended(verdict));
    }
}
