//! Where the announced waves will land. Finding that copies the battle, so it is done once for each change.

use bevy::prelude::*;

use crate::content::{GameContent, Id, UnitKind};
use crate::grid::{Cell, Grid, Terrain};
use crate::tactics::{Battlefield, Unit};

#[derive(Resource, Default)]
pub(crate) struct Landings(Vec<Unit>);

impl Landings {
    pub fn cells(&self) -> Vec<Cell> {
        self.0.iter().flat_map(Unit::footprint).collect()
    }

    pub fn over_chasms(&self, grid: &Grid) -> impl Iterator<Item = &Unit> {
        self.0
            .iter()
            .filter(|unit| grid.terrain(unit.cell()) == Terrain::Chasm)
    }

    /// Returns the cell nearest to `wanted` on which one of a kind lands. A crowd may keep a wave from
    /// the cell that its entry names.
    pub fn nearest(&self, kind: &Id<UnitKind>, wanted: Cell) -> Cell {
        let of_its_kind = self.0.iter().filter(|unit| unit.kind == *kind);
        of_its_kind
            .map(Unit::cell)
            .min_by_key(|cell| cell.distance_squared(wanted))
            .unwrap_or(wanted)
    }
}

pub(crate) fn update(
    (field, content): (Res<Battlefield>, Res<GameContent>),
    mut landings: ResMut<Landings>,
) {
    landings.0 = field.landings(&content);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{TestGame, content};

    #[test]
    fn a_wave_whose_cell_is_taken_is_marked_where_it_really_lands() {
        let wave = r#"waves: [(when: Round(2), enemies: [(kind: "wolf", at: (8, 0))])]"#;
        let battle = TestGame::from_text(&TestGame::level_text("W.......d", wave));
        let landings = Landings(battle.field().landings(&content()));
        let marked = landings.nearest(&"wolf".into(), Cell::new(8, 0));
        assert_eq!((marked, landings.cells()), (Cell::new(7, 0), vec![marked]));
    }
}
