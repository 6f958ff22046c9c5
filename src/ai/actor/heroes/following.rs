//! What a hero does on the live clock while another leads.

use crate::ai::actor::Actor;
use crate::ai::actor::paths::{WalkStatus, is_free_for, is_in_the_way};
use crate::content::Side;
use crate::grid::{Cell, Cost, disc, in_disc};
use crate::tactics::{Battlefield, Outcome, Target, UnitId};

/// How near to its leader a follower comes.
const FOLLOWING_DISTANCE: u32 = 2;
/// The most steps that a follower takes to get at a foe, or off a telegraphed cell.
const MAX_SORTIE_STEPS: u32 = 8;
/// The most steps that a follower goes out of its way to get to its leader.
const MAX_DETOUR_STEPS: u32 = 40;

impl Actor<'_> {
    pub(super) fn guard(&mut self, id: UnitId, cells: u32) {
        let (field, hero) = (&*self.field, self.field[id].clone());
        let around_leader = disc(field[field.led_hero.unwrap_or(id)].cell(), cells)
            .filter_map(|cell| field.unit_at(cell));
        let foes = around_leader
            .filter(|unit| unit.side == Side::Enemy && unit.alert && !unit.is_immune(self.content));
        let nearest = foes.min_by_key(|foe| (foe.cell().distance_squared(hero.cell()), foe.id));
        if let (Some(foe), Some(skill), None) =
            (nearest, hero.basic_attack(self.content), hero.motion.post)
        {
            let (at, in_reach) = (
                foe.cell(),
                self.reach_test(&hero, skill, Target::Unit(foe.id)),
            );
            if in_disc(at - hero.cell(), MAX_SORTIE_STEPS) {
                let limit = self.field.grid.straight_cost(MAX_SORTIE_STEPS);
                self.walker().walk_until(id, at, limit, in_reach);
                return;
            }
        }
        self.follow_leader(id);
    }

    pub(super) fn follow_leader(&mut self, id: UnitId) {
        let field = &*self.field;
        let (hero, leader) = (&field[id], &field[field.led_hero.unwrap_or(id)]);
        if let Some(post) = hero.motion.post {
            let status = self
                .walker()
                .walk_until(id, post, Cost::UNLIMITED, |_, cell| cell == post);
            return self.report_if_cut_off(id, status);
        }

        let (centre, radius, is_exit) = match field.exit() {
            Some((at, radius)) if field.grid.is_around(at, radius, leader.cell()) => {
                (at, radius, true)
            }
            // A follower keeps close to a moving leader. Stopping as early as it may would make it
            // stop and start.
            _ if leader.is_moving() => (leader.cell(), 1, false),
            _ => (leader.cell(), FOLLOWING_DISTANCE, false),
        };
        let limit =
            field.grid.open_cost(centre - hero.cell()) + field.grid.straight_cost(MAX_DETOUR_STEPS);
        // A follower boards and leaves a platform with its leader, and a flyer keeps over land
        // beside a leader who walks.
        let platform_of =
            |field: &Battlefield, cell| field.platform_on(cell).map(|platform| platform.corner);
        let platform = platform_of(field, centre);
        let is_aloft = hero.mover.flies && (platform.is_some() || leader.mover.flies);
        let status = self
            .walker()
            .walk_until(id, centre, limit, |field, cell: Cell| {
                field.grid.is_around(centre, radius, cell)
                    && is_free_for(field, id, cell)
                    && (is_exit || !is_in_the_way(field, cell))
                    && (is_aloft
                        || (platform_of(field, cell) == platform
                            && field.grid.terrain(cell).is_passable(false)))
            });
        self.report_if_cut_off(id, status);
    }

    pub(super) fn dodge(&mut self, id: UnitId) {
        let (side, here) = (self.field[id].side, self.field[id].cell());
        let limit = self.field.grid.straight_cost(MAX_SORTIE_STEPS);
        self.walker().walk_until(id, here, limit, |field, cell| {
            !field.is_telegraphed_against(side, cell) && is_free_for(field, id, cell)
        });
    }

    /// Reports once that a follower is cut off. Being kept back by a crowd is not reported.
    fn report_if_cut_off(&mut self, id: UnitId, status: WalkStatus) {
        let motion = &mut self.field[id].motion;
        match status {
            WalkStatus::CutOff if !motion.is_stranded => {
                motion.is_stranded = true;
                self.outcomes.push(Outcome::FoundNoPath { unit: id });
            }
            WalkStatus::Arrived => motion.is_stranded = false,
            _ => {}
        }
    }
}
