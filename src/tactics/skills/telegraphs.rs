//! Telegraphed attacks, which the game calls marks: a skill with a delay shows its cells first, and
//! takes effect on them later.

use serde::{Deserialize, Serialize};

use super::targeting::{SkillTargets, affects, units_in};
use crate::content::{Id, Side, Skill, StatusEffect};
use crate::grid::Cell;
use crate::step::Ticks;
use crate::tactics::turns::movement::UndoLock;
use crate::tactics::{Battlefield, Outcome, Resolver, UnitId};

/// A pending use of a skill.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Mark", default, deny_unknown_fields)]
pub(crate) struct Telegraph {
    pub user: UnitId,
    pub skill: Id<Skill>,
    pub from: Cell,
    pub at: Cell,
    pub cells: Vec<Cell>,
    pub due: Ticks,
}

impl Battlefield {
    pub fn is_telegraphed_against(&self, side: Side, cell: Cell) -> bool {
        self.telegraphs_on(cell)
            .any(|telegraph| !self[telegraph.user].allegiance().is_with(side))
    }

    pub fn is_telegraphing(&self, user: UnitId) -> bool {
        self.telegraphs
            .iter()
            .any(|telegraph| telegraph.user == user)
    }

    pub fn telegraphs_on(&self, cell: Cell) -> impl Iterator<Item = &Telegraph> {
        self.telegraphs
            .iter()
            .filter(move |telegraph| telegraph.cells.contains(&cell))
    }
}

impl Resolver<'_> {
    pub(super) fn telegraph(&mut self, user: UnitId, skill: &Skill, at: Cell, cells: Vec<Cell>) {
        let (from, due) = (
            self.field[user].cell(),
            self.field.now + Ticks::rounds(skill.delay),
        );
        self.outcomes.push(Outcome::Telegraphed {
            unit: user,
            skill: skill.id.clone(),
            cells: cells.clone(),
        });
        self.field.telegraphs.push(Telegraph {
            user,
            skill: skill.id.clone(),
            from,
            at,
            cells,
            due,
        });
    }

    /// Resolves the due telegraphs of `side`, on whoever stands on their cells by now.
    pub(in crate::tactics) fn resolve_telegraphs(&mut self, side: Side) {
        loop {
            // One telegraphed attack can interrupt the next.
            self.cancel_interrupted_telegraphs();
            let field = &*self.field;
            let Some(due) = field.telegraphs.iter().position(|telegraph| {
                telegraph.due <= field.now && field[telegraph.user].side == side
            }) else {
                return;
            };
            let telegraph = self.field.telegraphs.remove(due);
            let user = &self.field[telegraph.user];
            let skill = user.skill(self.content, &telegraph.skill);
            let targets = units_in(self.field, &telegraph.cells, |other| {
                affects(&skill, user, other)
            });
            self.take_effect(
                telegraph.user,
                &skill,
                telegraph.at,
                SkillTargets {
                    area: telegraph.cells,
                    targets,
                },
            );
        }
    }

    /// Cancels each telegraph whose user has died, is kept from acting, or has left its cell.
    pub(in crate::tactics) fn cancel_interrupted_telegraphs(&mut self) {
        let mut telegraphs = std::mem::take(&mut self.field.telegraphs);
        let interrupted = telegraphs.extract_if(.., |telegraph| {
            let user = &self.field[telegraph.user];
            !user.is_alive()
                || user.cell() != telegraph.from
                || user.has_effect(StatusEffect::NoAction, self.content)
        });
        let broken: Vec<_> = interrupted
            .map(|telegraph| Outcome::TelegraphInterrupted {
                unit: telegraph.user,
            })
            .collect();
        if !broken.is_empty() {
            self.field.history.lock(UndoLock::Trigger);
        }
        self.outcomes.extend(broken);
        self.field.telegraphs = telegraphs;
    }
}
