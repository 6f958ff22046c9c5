//! Deployment: before a fight that the party has chosen, its heroes take their places for free.

use std::collections::BTreeSet;

use super::{Battlefield, Outcome, Phase, Refusal, Resolver, Unit, UnitId, watched_cells};
use crate::content::{Content, Side};
use crate::grid::{Cell, Cost, Mover, Search, disc};

/// No hero deploys within this many cells of an enemy.
const KEEP_OFF: u32 = 2;

impl Battlefield {
    /// Gives everyone the move and the action of a fight's first turn. Without deployment, a hero gets a
    /// second move to take its ground with.
    pub(super) fn give_first_turn(&mut self) {
        let moves = if self.script.deployment.is_some() {
            1
        } else {
            2
        };
        for unit in self.living_mut() {
            let is_a_hero = unit.side == Side::Party;
            (unit.moves_left, unit.has_acted) = (if is_a_hero { moves } else { 0 }, !is_a_hero);
        }
    }

    /// Opens the deployment, if the level has one and the turns have just begun.
    pub fn offer_deployment(&mut self, content: &Content) {
        let Some(steps) = self
            .script
            .deployment
            .filter(|&steps| steps > 0 && self.phase == Phase::Party)
        else {
            return;
        };
        let (watched, limit) = (watched_cells(self, content), self.grid.straight_cost(steps));
        let is_safe = |cell: &Cell| {
            !watched.contains(cell)
                && disc(*cell, KEEP_OFF).all(|near| self.side_at(near) != Some(Side::Enemy))
        };
        let own = self.heroes().map(Unit::cell);
        let starts = self.heroes().map(|hero| (hero.cell(), Cost::ZERO));
        let near = Search::towards(self.search_space(Side::Party, Mover::WALKER), starts);
        let near = near
            .take_while(|&(_, cost)| cost <= limit)
            .map(|(cell, _)| cell);
        self.deployment = near.filter(is_safe).chain(own).collect::<BTreeSet<_>>();
    }

    pub fn is_deploying(&self) -> bool {
        !self.deployment.is_empty()
    }

    /// Whether the fight that is beginning was begun by a hero's blow, and not by the horde's seeing one.
    pub(super) fn has_struck_first(&self) -> bool {
        let was_hit = |enemy: &Unit| enemy.alert && enemy.is_leader() && enemy.sighting.is_none();
        self.heroes().any(|hero| hero.has_acted) && self.enemies().any(was_hit)
    }
}

impl Resolver<'_> {
    /// Puts a hero on a cell of the deployment. Another hero who stands there trades places with it.
    pub(super) fn deploy(&mut self, id: UnitId, to: Cell) -> Result<(), Refusal> {
        let (field, from) = (&*self.field, self.field[id].cell());
        if !field.deployment.contains(&to) {
            return Err(Refusal::NotInDeployment);
        }
        let other = field.unit_at(to);
        if other.is_some_and(|other| other.side != Side::Party || other.id == id) {
            return Err(Refusal::Taken);
        }
        let moves: Vec<_> = [(id, to)]
            .into_iter()
            .chain(other.map(|other| (other.id, from)))
            .collect();
        if !moves
            .iter()
            .all(|&(id, cell)| field.grid.carries(cell, field[id].mover))
        {
            return Err(Refusal::NoFooting);
        }
        moves.iter().for_each(|&(id, _)| self.field.vacate(id));
        for &(unit, to) in &moves {
            self.field.occupy(unit, to);
            self.field[unit].snap_to_cell();
            self.outcomes.push(Outcome::Deployed { unit, to });
        }
        moves
            .into_iter()
            .for_each(|(id, cell)| self.enter_cells(id, &[cell]));
        Ok(())
    }
}
