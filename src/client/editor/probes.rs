//! The editor's probe tools, which ask the rules for a hero's range, sight or slots on a cell.

use crate::content::{Content, counted};
use crate::grid::{Cell, Path};
use crate::tactics::{Battlefield, UnitId, open_slots};

/// No skill or sense in the game reaches farther.
const SIGHT: u32 = 16;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum ProbeTool {
    Range,
    Sight,
    Slots,
}

impl ProbeTool {
    pub const ALL: [Self; 3] = [Self::Range, Self::Sight, Self::Slots];

    /// Returns the cells that the probe finds, and a description of them.
    pub fn read(
        self,
        field: &Battlefield,
        content: &Content,
        hero: usize,
        cell: Cell,
    ) -> (Vec<Cell>, String) {
        let Some(hero) = field.party().nth(hero) else {
            return (Vec::new(), "Place a hero first".into());
        };
        let (id, name): (UnitId, _) = (hero.id, &content.units[&hero.kind].name);
        if !field.grid.carries(cell, hero.mover) || field.obstructing(hero, cell).is_some() {
            return (Vec::new(), format!("{name} cannot stand here"));
        }
        let mut field = field.clone();
        field.teleport(id, cell);
        let (cells, noun, verdict): (Vec<_>, _, _) = match self {
            Self::Range => {
                let range = field.destinations_after(content, &field[id], &Path::standing_on(cell));
                (
                    range.into_iter().map(|(cell, _)| cell).collect(),
                    "cell",
                    format!("in one move of {name}"),
                )
            }
            Self::Sight => (
                field.grid.around(cell, SIGHT).collect(),
                "cell",
                format!("in sight within {SIGHT}"),
            ),
            Self::Slots => {
                let open = open_slots(&field, &field[id], &mut 0);
                (
                    open.into_iter().map(|(cell, _)| cell).collect(),
                    "slot",
                    "open to these enemies".into(),
                )
            }
        };
        let words = format!("{} {verdict}", counted(cells.len() as u32, noun));
        (cells, words)
    }
}
