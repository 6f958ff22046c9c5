//! What a hero does on the live clock while another leads.

use super::Actor;
use super::courses::{Progress, is_free_for, is_in_the_way};
use crate::content::Objective;
use crate::grid::{Cell, Cost, disc, in_disc};
use crate::tactics::{Battlefield, Outcome, Target, UnitId};

/// How near to its leader a follower comes.
const FOLLOWING_DISTANCE: u32 = 2;
/// The most steps that a follower takes to get at a foe, or off a mark.
const SORTIE: u32 = 8;
/// The most steps that it goes out of its way to get to its leader.
const DETOUR: u32 = 40;

impl Actor<'_> {
    pub(super) fn guard(&mut self, id: UnitId, cells: u32) {
        let (field, hero) = (&*self.field, self.field[id].clone());
        let around_leader = disc(field[field.led.unwrap_or(id)].cell(), cells)
            .filter_map(|cell| field.unit_at(cell));
        let foes = around_leader.filter(|unit| unit.side != hero.side && unit.alert);
        let nearest = foes.min_by_key(|foe| (foe.cell().distance_squared(hero.cell()), foe.id));
        if let (Some(foe), Some(skill), None) = (nearest, hero.skills.first(), hero.motion.post) {
            let (at, in_reach) = (
                foe.cell(),
                self.reach_test(&hero, &skill.id, Target::Unit(foe.id)),
            );
            if in_disc(at - hero.cell(), SORTIE) {
                self.walk_until(id, at, self.field.grid.straight_cost(SORTIE), in_reach);
                return;
            }
        }
        self.trail(id);
    }

    pub(super) fn trail(&mut self, id: UnitId) {
        let field = &*self.field;
        let (hero, leader) = (&field[id], &field[field.led.unwrap_or(id)]);
        if let Some(post) = hero.motion.post {
            let progress = self.walk_until(id, post, Cost::UNLIMITED, |_, cell| cell == post);
            return self.report(id, progress);
        }
        // Only one at rest can be passed, so in a narrow way it must not make for its leader's back.
        let is_met = leader.motion.errand.is_some() && in_disc(leader.cell() - hero.cell(), 1);

        let meets_head_on = leader.motion.course.last().is_none_or(|&next| {
            (next - leader.cell().centre()).dot((hero.cell() - leader.cell()).as_vec2()) > 0.0
        });
        if is_met && meets_head_on && field.grid.is_doorway(hero.cell()) {
            return self.field[id].motion.course.clear();
        }
        let (centre, radius, is_exit) = match field.objective {
            Objective::ReachExit { at, radius }
                if field.grid.is_around(at, radius, leader.cell()) =>
            {
                (at, radius, true)
            }
            // Behind a leader on the move, stopping as early as it may would make it stop and start.
            _ if leader.is_under_way() => (leader.cell(), 1, false),
            _ => (leader.cell(), FOLLOWING_DISTANCE, false),
        };
        let limit = field.grid.open_cost(centre - hero.cell()) + field.grid.straight_cost(DETOUR);
        // It boards with its leader and lands with it, and a flyer keeps over land beside one who walks.
        let deck_of = |field: &Battlefield, cell| field.deck_on(cell).map(|deck| deck.corner);
        let deck = deck_of(field, centre);
        let is_aloft = hero.mover.flies && (deck.is_some() || leader.mover.flies);
        let progress = self.walk_until(id, centre, limit, |field, cell: Cell| {
            field.grid.is_around(centre, radius, cell)
                && is_free_for(field, id, cell)
                && (is_exit || !is_in_the_way(field, cell))
                && (is_aloft
                    || (deck_of(field, cell) == deck && field.grid.terrain(cell).carries(false)))
        });
        self.report(id, progress);
    }

    pub(super) fn dodge(&mut self, id: UnitId) {
        let (side, here) = (self.field[id].side, self.field[id].cell());
        self.walk_until(
            id,
            here,
            self.field.grid.straight_cost(SORTIE),
            |field, cell| !field.is_marked_against(side, cell) && is_free_for(field, id, cell),
        );
    }

    /// It says once that it is cut off. Being kept back by a crowd is not worth a word.
    fn report(&mut self, id: UnitId, progress: Progress) {
        let motion = &mut self.field[id].motion;
        match progress {
            Progress::CutOff if !motion.is_stranded => {
                motion.is_stranded = true;
                self.outcomes.push_back(Outcome::FoundNoWay { unit: id });
            }
            Progress::Arrived => motion.is_stranded = false,
            _ => {}
        }
    }
}
