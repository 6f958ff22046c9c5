//! Chooses the side that a level is first seen from, so that its slopes and its gates face the camera.

use bevy::prelude::*;

use super::land::Land;
use crate::grid::{Cell, Grid, Mover, disc};

/// The view is turned this many radians from the south, so that walls and cliffs show two faces and units in a
/// column do not hide each other.
const USUAL_TURN: f32 = 0.34;
/// In real time the view is turned less, since the keys steer along the grid.
const ROAMING_TURN: f32 = 0.26;
/// A gate in a wall from north to south would be seen edge on.
const GATE_TURN: f32 = 0.8;
/// Ground is a hillside if it falls this many more levels one way than the other, in a row on average.
const HILLSIDE: f32 = 1.0;
/// Only the gates within this many cells of the party's leader count.
const GATE_REACH: u32 = 6;
/// Only the ground within this many cells of the party's leader counts.
const GROUND_REACH: u32 = 26;
const MAX_GATE_WIDTH: i32 = 2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Bearing {
    SouthWest,
    /// The view of a hillside that faces east, which would be turned away from the usual one.
    SouthEast,
    ThroughAGate,
    /// The view in real time.
    Roaming,
}

impl Bearing {
    pub fn of(land: &Land, lead: Cell) -> Self {
        let grid = &land.grid;
        if grid.around(lead, GATE_REACH).any(|it| is_a_gate(land, it)) {
            Self::ThroughAGate
        } else if fall_to_the_east(grid, lead) >= HILLSIDE {
            Self::SouthEast
        } else {
            Self::SouthWest
        }
    }

    pub fn yaw(self) -> f32 {
        match self {
            Self::SouthWest => -USUAL_TURN,
            Self::SouthEast => USUAL_TURN,
            Self::ThroughAGate => -GATE_TURN,
            Self::Roaming => -ROAMING_TURN,
        }
    }
}

/// Returns how many levels the open ground falls from west to east, in a row on average.
fn fall_to_the_east(grid: &Grid, lead: Cell) -> f32 {
    let is_open = |cell| grid.carries(cell, Mover::WALKER);
    let pairs = disc(lead, GROUND_REACH)
        .map(|west| (west, west + IVec2::X))
        .filter(|&(west, east)| is_open(west) && is_open(east));
    let fall: f32 = pairs
        .map(|(west, east)| f32::from(grid.height(west)) - f32::from(grid.height(east)))
        .sum();
    fall / grid.size().y.min(2 * GROUND_REACH as i32) as f32
}

/// Whether a cell is the north end of a narrow gap in a stone wall that runs from north to south.
fn is_a_gate(land: &Land, cell: Cell) -> bool {
    let is_a_wall = |rows: i32| land.joined_stonework(cell + IVec2::Y * rows).is_some();
    land.grid.terrain(cell).is_passable(false)
        && is_a_wall(-1)
        && is_a_wall(-2)
        && (1..=MAX_GATE_WIDTH).any(|width| is_a_wall(width) && is_a_wall(width + 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bearing_on(map: &str, walls: &str) -> Bearing {
        let land = Land::of_map(map, &format!("walls: [{walls:?}]"));
        Bearing::of(&land, Cell::new(0, 2))
    }

    #[test]
    fn a_hill_in_the_west_is_seen_from_the_east_and_any_other_from_the_west() {
        for (map, bearing) in [
            ("321.. 321.. W...d", Bearing::SouthEast),
            ("321.. 321.. W#..d", Bearing::SouthEast),
            ("..123 ..123 W...d", Bearing::SouthWest),
            (".121. .121. W...d", Bearing::SouthWest),
        ] {
            assert_eq!(bearing_on(map, "pine"), bearing, "{map}");
        }
    }

    #[test]
    fn the_view_turns_to_look_through_a_gate_but_not_between_trees() {
        let bearings =
            ["masonry", "pine"].map(|it| bearing_on("..#.. ..#.. W...d ..#.. ..#..", it));
        assert_eq!(bearings, [Bearing::ThroughAGate, Bearing::SouthWest]);
    }
}
