//! The baked grid, and the one cost function that ranges, paths and slots all use.

use bevy::math::{IVec2, Vec2};
use serde::{Deserialize, Serialize};

use super::rows::Rows;
use super::{Cell, Cost, DIRECTIONS, SIDES, Terrain, disc};

/// What the grid needs to know about whoever is asking.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Mover {
    /// The side of the square that the body covers, in cells.
    pub size: u8,
    pub flies: bool,
}

impl Default for Mover {
    fn default() -> Self {
        Self::WALKER
    }
}

impl Mover {
    pub const WALKER: Self = Self {
        size: 1,
        flies: false,
    };

    /// The middle of the body, when `cell` is its top left one.
    pub fn position_on(self, cell: Cell) -> Vec2 {
        cell.centre() + f32::from(self.size - 1) / 2.0
    }

    /// The top left cell of the body, when `position` is its middle.
    pub fn cell_under(self, position: Vec2) -> Cell {
        Cell::containing(position - f32::from(self.size - 1) / 2.0)
    }

    /// The top left cells of all the bodies that would cover `cell`.
    pub fn corners_covering(self, cell: Cell) -> impl Iterator<Item = Cell> {
        (cell + IVec2::splat(1 - i32::from(self.size))).body(self.size)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct StepRules {
    pub straight: u32,
    pub diagonal: u32,
    /// The greatest difference in height that a walker can step across.
    pub cliff: u32,
}

/// Only to stand in until the real ones are known, which are data.
impl Default for StepRules {
    fn default() -> Self {
        Self {
            straight: 1,
            diagonal: 1,
            cliff: 0,
        }
    }
}

/// What lies beyond the map, for a unit that is pushed at it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Edge {
    #[default]
    Wall,
    Cliff,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Rows", into = "Rows")]
pub(crate) struct Grid {
    width: i32,
    terrain: Vec<Terrain>,
    heights: Vec<u8>,
    rules: StepRules,
    edge: Edge,
    /// For each cell, a bit for each of [`DIRECTIONS`] that is a legal step: walkers, then flyers.
    exits: Vec<[u8; 2]>,
}

impl Grid {
    /// `terrain` and `heights` are whole rows of `width` cells, from the top.
    pub fn bake(
        width: usize,
        terrain: Vec<Terrain>,
        heights: Vec<u8>,
        rules: StepRules,
        edge: Edge,
    ) -> Self {
        let mut grid = Self {
            width: width as i32,
            terrain,
            heights,
            rules,
            edge,
            exits: Vec::new(),
        };
        grid.exits = grid
            .cells()
            .map(|cell| [false, true].map(|flies| grid.exits_from(cell, flies)))
            .collect();
        grid
    }

    /// Bakes again only the cells whose steps can involve this one.
    pub fn set_terrain(&mut self, cell: Cell, terrain: Terrain) {
        let Some(index) = self.index(cell) else {
            return;
        };
        self.terrain[index] = terrain;
        for near in disc(cell, 1) {
            if let Some(index) = self.index(near) {
                self.exits[index] = [false, true].map(|flies| self.exits_from(near, flies));
            }
        }
    }

    pub fn size(&self) -> IVec2 {
        IVec2::new(self.width, self.terrain.len() as i32 / self.width)
    }

    pub fn rules(&self) -> StepRules {
        self.rules
    }

    pub fn edge(&self) -> Edge {
        self.edge
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let size = self.size();
        (0..size.y).flat_map(move |y| (0..size.x).map(move |x| Cell::new(x, y)))
    }

    pub fn contains(&self, cell: Cell) -> bool {
        self.index(cell).is_some()
    }

    /// Beyond the map, all is wall.
    pub fn terrain(&self, cell: Cell) -> Terrain {
        self.index(cell).map_or(Terrain::Wall, |i| self.terrain[i])
    }

    pub fn is_wall(&self, cell: Cell) -> bool {
        self.terrain(cell) == Terrain::Wall
    }

    pub fn height(&self, cell: Cell) -> u8 {
        self.index(cell).map_or(0, |i| self.heights[i])
    }

    pub fn has_cliff_between(&self, a: Cell, b: Cell) -> bool {
        u32::from(self.height(a).abs_diff(self.height(b))) > self.rules.cliff
    }

    pub fn carries(&self, cell: Cell, mover: Mover) -> bool {
        self.contains(cell)
            && cell
                .body(mover.size)
                .all(|part| self.terrain(part).carries(mover.flies))
            && !self.straddles_cliff(cell, mover)
    }

    pub fn straddles_cliff(&self, cell: Cell, mover: Mover) -> bool {
        let split = |a: Cell| {
            cell.body(mover.size)
                .any(|b| a.distance_squared(b) == 1 && self.has_cliff_between(a, b))
        };
        mover.size > 1 && !mover.flies && cell.body(mover.size).any(split)
    }

    /// In words, why `mover` cannot stand on `cell`.
    pub fn why_not_carried(&self, cell: Cell, mover: Mover) -> Option<String> {
        if !self.contains(cell) {
            let last = self.size() - 1;
            return Some(format!(
                "{cell} is outside the map, which runs from (0, 0) to ({}, {})",
                last.x, last.y
            ));
        }
        if self.straddles_cliff(cell, mover) {
            return Some(format!(
                "a body this large on {cell} would stand across a cliff"
            ));
        }
        let part = cell
            .body(mover.size)
            .find(|&part| !self.terrain(part).carries(mover.flies))?;
        Some(format!(
            "{part} is {}, which cannot be stood on",
            self.terrain(part).name()
        ))
    }

    /// The cost of one step to a neighbour, or `None` where it is not legal.
    pub fn step(&self, from: Cell, to: Cell, mover: Mover) -> Option<Cost> {
        let direction = DIRECTIONS.iter().position(|&offset| offset == to - from)?;
        self.step_in(from, direction, mover)
    }

    /// The neighbours that can be stepped to, each with the cost.
    pub fn steps_from(&self, from: Cell, mover: Mover) -> impl Iterator<Item = (Cell, Cost)> {
        let directions = DIRECTIONS.into_iter().enumerate();
        directions
            .filter_map(move |(i, offset)| Some((from + offset, self.step_in(from, i, mover)?)))
    }

    /// [`Grid::step`], for an index into [`DIRECTIONS`].
    pub(super) fn step_in(&self, from: Cell, direction: usize, mover: Mover) -> Option<Cost> {
        let (offset, exit) = (DIRECTIONS[direction], 1 << direction);
        let enters_difficult = |part: Cell| {
            let index = self.index(part)?;
            let is_legal = self.exits[index][usize::from(mover.flies)] & exit != 0;
            // A legal step stays on the map.
            is_legal.then(|| {
                self.terrain[(index as i32 + offset.y * self.width + offset.x) as usize]
                    == Terrain::Difficult
            })
        };
        // Nearly every search is for one cell, and this is its innermost loop.
        let difficult = match mover.size {
            1 => enters_difficult(from)?,
            _ if self.straddles_cliff(from + offset, mover) => return None,
            size => from
                .body(size)
                .try_fold(false, |any, part| Some(enters_difficult(part)? || any))?,
        };
        // The straight directions come first.
        let cost = Cost(if direction < SIDES.len() {
            self.rules.straight
        } else {
            self.rules.diagonal
        });
        Some(if difficult && !mover.flies {
            cost * 2
        } else {
            cost
        })
    }

    /// Whether it is the mouth of a passage that is one cell wide.
    pub fn is_doorway(&self, cell: Cell) -> bool {
        let leads = |from: Cell, side: IVec2| self.step(from, from + side, Mover::WALKER).is_some();
        let is_narrow = |cell| {
            [IVec2::X, IVec2::Y].into_iter().any(|way| {
                leads(cell, way)
                    && leads(cell, -way)
                    && !leads(cell, way.perp())
                    && !leads(cell, -way.perp())
            })
        };
        is_narrow(cell)
            && SIDES
                .into_iter()
                .any(|side| leads(cell, side) && !is_narrow(cell + side))
    }

    /// The cost of that many straight steps over open floor.
    pub fn straight_cost(&self, steps: u32) -> Cost {
        Cost(self.rules.straight) * steps
    }

    /// The cost of crossing `offset` over open floor.
    pub fn open_cost(&self, offset: IVec2) -> Cost {
        let (long, short) = (
            offset.abs().max_element() as u32,
            offset.abs().min_element() as u32,
        );
        Cost(self.rules.diagonal * short + self.rules.straight * (long - short))
    }

    /// Whether a walker could step from `from` to its neighbour `to`, if `to` were floor.
    pub fn would_step(&self, from: Cell, to: Cell) -> bool {
        self.is_legal(from, to, false, |cell| {
            cell == to || self.terrain(cell).carries(false)
        })
    }

    fn exits_from(&self, from: Cell, flies: bool) -> u8 {
        let carried = |cell| self.terrain(cell).carries(flies);
        (0..8)
            .filter(|&i| self.is_legal(from, from + DIRECTIONS[i], flies, carried))
            .map(|i| 1 << i)
            .sum()
    }

    fn is_legal(&self, from: Cell, to: Cell, flies: bool, carried: impl Fn(Cell) -> bool) -> bool {
        let joined = |a, b| carried(a) && carried(b) && (flies || !self.has_cliff_between(a, b));
        // On a straight step the two corners are the step's own ends.
        let corners = [Cell::new(from.x, to.y), Cell::new(to.x, from.y)];
        joined(from, to)
            && corners
                .into_iter()
                .all(|corner| joined(from, corner) && joined(corner, to))
    }

    fn index(&self, cell: Cell) -> Option<usize> {
        let (x, y) = (usize::try_from(cell.x).ok()?, usize::try_from(cell.y).ok()?);
        let index = y.checked_mul(self.width as usize)? + x;
        (cell.x < self.width && index < self.terrain.len()).then_some(index)
    }
}
