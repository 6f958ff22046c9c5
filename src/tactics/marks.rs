//! Marked attacks: a skill with a delay shows its cells first, and takes effect on them later.

use serde::{Deserialize, Serialize};

use super::aim::{Aimed, affects, units_in};
use super::movement::Seal;
use super::{Battlefield, Outcome, Resolver, UnitId};
use crate::content::{Id, Side, Skill, StatusEffect};
use crate::grid::Cell;
use crate::step::Ticks;

/// A pending use of a skill.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Mark {
    pub user: UnitId,
    pub skill: Id,
    pub from: Cell,
    pub at: Cell,
    pub cells: Vec<Cell>,
    pub due: Ticks,
}

impl Battlefield {
    pub fn is_marked_against(&self, side: Side, cell: Cell) -> bool {
        self.marks_on(cell).any(|mark| self[mark.user].side != side)
    }

    pub fn has_marked(&self, user: UnitId) -> bool {
        self.marks.iter().any(|mark| mark.user == user)
    }

    pub fn marks_on(&self, cell: Cell) -> impl Iterator<Item = &Mark> {
        self.marks
            .iter()
            .filter(move |mark| mark.cells.contains(&cell))
    }
}

impl Resolver<'_> {
    pub(super) fn mark(&mut self, user: UnitId, skill: &Skill, at: Cell, cells: Vec<Cell>) {
        let (from, due) = (
            self.field[user].cell(),
            self.field.now + Ticks::rounds(skill.delay),
        );
        self.outcomes.push(Outcome::Marked {
            unit: user,
            skill: skill.id.clone(),
            cells: cells.clone(),
        });
        self.field.marks.push(Mark {
            user,
            skill: skill.id.clone(),
            from,
            at,
            cells,
            due,
        });
    }

    /// At the start of a phase, on whoever stands on the cells by then.
    pub(super) fn land_marks(&mut self, side: Side) {
        loop {
            // One mark's blow can spoil the next.
            self.break_spoilt_marks();
            let field = &*self.field;
            let Some(due) = field
                .marks
                .iter()
                .position(|mark| mark.due <= field.now && field[mark.user].side == side)
            else {
                return;
            };
            let mark = self.field.marks.remove(due);
            let user = &self.field[mark.user];
            let skill = user.skill(self.content, &mark.skill);
            let targets = units_in(self.field, &mark.cells, |other| {
                affects(&skill, user, other)
            });
            self.take_effect(
                mark.user,
                &skill,
                mark.at,
                Aimed {
                    area: mark.cells,
                    targets,
                },
            );
        }
    }

    /// A mark is broken when its user falls, is kept from acting, or leaves its cell.
    pub(super) fn break_spoilt_marks(&mut self) {
        let mut marks = std::mem::take(&mut self.field.marks);
        let spoilt = marks.extract_if(.., |mark| {
            let user = &self.field[mark.user];
            !user.is_standing()
                || user.cell() != mark.from
                || user.is_under(StatusEffect::NoAction, self.content)
        });
        let broken: Vec<_> = spoilt
            .map(|mark| Outcome::MarkBroken { unit: mark.user })
            .collect();
        if !broken.is_empty() {
            self.field.history.seal(Seal::Trigger);
        }
        self.outcomes.extend(broken);
        self.field.marks = marks;
    }
}
