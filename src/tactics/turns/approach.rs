//! Walking up to a target and using a skill on it, as one plan.

use std::collections::BTreeMap;

use bevy::math::IVec2;

use crate::content::{Content, Skill, Targeting};
use crate::grid::{Cell, Cost, in_disc, nearest_direction};
use crate::tactics::{BattleOrder, Battlefield, Unit, targets_of};

/// Each cell that some moves can end on, with their cost and the cell that each of them ends on.
type Ways = BTreeMap<Cell, (Cost, Vec<Cell>)>;

impl Battlefield {
    /// Returns the moves, if any are needed, and then the use of `skill` that hits `target`.
    ///
    /// Of the cells that would do, it takes the one that lies most nearly in the direction `lean`
    /// from the target. Among equals, and with no lean, it avoids marks and then walks the least.
    /// A shot from afar first looks for the safest cell, so that no lean takes a hero into a crowd.
    pub fn approach(
        &self,
        content: &Content,
        hero: &Unit,
        skill: &Skill,
        target: &Unit,
        lean: IVec2,
    ) -> Option<Vec<BattleOrder>> {
        let aim_from = |cell: Cell| {
            in_disc(target.part_nearest(cell) - cell, skill.targeting.extent()).then_some(())?;
            let aim = target.part_facing(&self.grid, cell);
            let hit = targets_of(self, &hero.as_if_on(cell), skill, aim).ok()?;
            hit.contains(&target.id).then_some(aim)
        };
        let is_a_shot = matches!(skill.targeting, Targeting::Unit { range } | Targeting::Burst { range, .. } if range > 2);
        let rank = |cell: Cell, cost: Cost| {
            let is_marked = self.is_telegraphed_against(hero.side, cell);
            let danger = is_a_shot.then(|| (is_marked, self.enemies_within_a_move_of(cell)));
            let side = nearest_direction(cell - target.part_nearest(cell));
            let turn = if lean == IVec2::ZERO {
                0
            } else {
                (side - lean).length_squared()
            };
            (danger, turn, is_marked, cost, cell)
        };

        let mut ways = Ways::from([(hero.cell(), (Cost::ZERO, Vec::new()))]);
        let mut moves_left = hero.may_move(content).map_or(0, |()| hero.moves_left);
        loop {
            let useful = ways.iter().filter_map(|(&cell, (cost, stops))| {
                aim_from(cell).map(|aim| (rank(cell, *cost), stops, aim))
            });
            if let Some((_, stops, aim)) = useful.min_by_key(|&(rank, ..)| rank) {
                let moves = stops.iter().map(|&stop| BattleOrder::Move {
                    unit: hero.id,
                    via: vec![stop],
                });
                let skill = skill.id.clone();
                return Some(
                    moves
                        .chain([BattleOrder::UseSkill {
                            unit: hero.id,
                            skill,
                            aim,
                        }])
                        .collect(),
                );
            }
            moves_left = moves_left.checked_sub(1)?;
            ways = self.one_move_on(content, hero, &ways);
        }
    }

    fn enemies_within_a_move_of(&self, cell: Cell) -> usize {
        let is_near = |enemy: &&Unit| enemy.alert && in_disc(enemy.cell() - cell, enemy.speed + 1);
        self.enemies().filter(is_near).count()
    }

    fn one_move_on(&self, content: &Content, hero: &Unit, ways: &Ways) -> Ways {
        let mut onward = Ways::new();
        for (&from, (so_far, stops)) in ways {
            for (cell, cost) in self.destinations(content, &hero.as_if_on(from)) {
                let cost = *so_far + cost;
                if !ways.contains_key(&cell)
                    && onward.get(&cell).is_none_or(|(best, _)| cost < *best)
                {
                    onward.insert(cell, (cost, [&stops[..], &[cell]].concat()));
                }
            }
        }
        onward
    }
}
