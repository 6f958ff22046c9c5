//! The baked grid, and the one cost function that ranges, paths and slots all use.

use std::fmt;
use std::sync::Arc;

use bevy::math::{IVec2, Vec2};
use serde::{Deserialize, Serialize};

use super::exits::{Exits, StepSet, StepTable, direction_of, directions_in};
use super::pathfinding::landmarks::LazyLandmarks;
use super::serialization::GridRows;
use super::{Cell, Cost, DIRECTIONS, SIDES, Terrain};
use super::{LEVEL_HEIGHT, Relief};

/// How a unit moves, as far as the grid needs to know: its size, and whether it flies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Mover {
    /// The side of the square that the body covers, in cells.
    pub(crate) size: u8,
    pub(crate) flies: bool,
}

impl Default for Mover {
    fn default() -> Self {
        Self::WALKER
    }
}

impl Mover {
    /// A mover that is one cell large and goes on foot.
    pub const WALKER: Self = Self {
        size: 1,
        flies: false,
    };
    /// A mover that is one cell large and is stopped only by walls.
    pub const FLYER: Self = Self {
        size: 1,
        flies: true,
    };

    /// Returns the centre of the body when `cell` is its top left cell.
    pub(crate) fn position_on(self, cell: Cell) -> Vec2 {
        cell.centre() + f32::from(self.size - 1) / 2.0
    }

    /// Returns the top left cell of the body when `position` is its centre.
    pub(crate) fn cell_under(self, position: Vec2) -> Cell {
        Cell::containing(position - f32::from(self.size - 1) / 2.0)
    }

    /// Returns every top left cell from which the body would cover `cell`.
    pub(crate) fn corners_covering(self, cell: Cell) -> impl Iterator<Item = Cell> {
        (cell + IVec2::splat(1 - i32::from(self.size))).footprint(self.size)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct StepRules {
    pub straight: u32,
    pub diagonal: u32,
    /// The greatest difference in height that a walker can step across.
    pub cliff: u32,
    #[serde(default)]
    pub shape: RangeShape,
}

/// What shapes a move range on open floor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum RangeShape {
    /// A circle, whatever the steps cost.
    #[default]
    Disc,
    /// The costs of a straight and a diagonal step alone.
    Ratio,
}

/// These placeholders stand only until the real rules are read from data.
impl Default for StepRules {
    fn default() -> Self {
        Self {
            straight: 1,
            diagonal: 1,
            cliff: 0,
            shape: RangeShape::Disc,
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

/// A map of square cells, each with a terrain and a height.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "GridRows", into = "GridRows")]
pub struct Grid {
    width: i32,
    terrain: Vec<Terrain>,
    heights: Vec<u8>,
    rules: StepRules,
    edge: Edge,
    exits: Exits,
    sculpture: Derived<SculptedSurface>,
    /// Clones share these until one of them changes.
    landmarks: Derived<Arc<LazyLandmarks>>,
}

/// The surface of a level's sculpted ground, and the cells' heights as they were baked from it.
type SculptedSurface = Option<(Arc<Relief>, Arc<[u8]>)>;

/// Data that changes no rule and is not saved, and so makes no difference between two grids.
#[derive(Clone, Default)]
struct Derived<T>(T);

impl<T> PartialEq for Derived<T> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl<T> fmt::Debug for Derived<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("..")
    }
}

impl Grid {
    /// The limit on a grid's width and height, in cells.
    pub(crate) const MAX_SIDE: usize = 1024;
    /// The highest that a cell can be, in levels.
    pub(crate) const MAX_HEIGHT: u8 = 9;

    /// Makes a flat grid from rows of a level's [glyphs](Terrain), with white space between the
    /// rows. A straight step costs 3, and a diagonal one 5.
    ///
    /// # Errors
    ///
    /// Fails if the rows are uneven, hold another glyph, or make a side longer than 1,024 cells.
    pub fn from_picture(picture: &str) -> Result<Self, &'static str> {
        let rules = StepRules {
            straight: 3,
            diagonal: 5,
            cliff: 1,
            shape: RangeShape::Disc,
        };
        GridRows::flat(picture.split_whitespace().map(Into::into).collect(), rules).try_into()
    }

    /// `terrain` and `heights` are whole rows of `width` cells, from the top.
    pub(crate) fn bake(
        width: usize,
        terrain: Vec<Terrain>,
        heights: Vec<u8>,
        rules: StepRules,
        edge: Edge,
    ) -> Self {
        Self {
            exits: Exits::bake(width, &terrain, &heights, rules.cliff),
            sculpture: Derived::default(),
            landmarks: Derived::default(),
            width: width as i32,
            terrain,
            heights,
            rules,
            edge,
        }
    }

    pub(crate) fn set_terrain(&mut self, cell: Cell, terrain: Terrain) {
        self.set_cell(cell, terrain, self.height(cell));
    }

    pub(crate) fn set_height(&mut self, cell: Cell, height: u8) {
        self.set_cell(cell, self.terrain(cell), height);
    }

    /// Changes one cell, and bakes again only the cells whose steps can involve it.
    fn set_cell(&mut self, cell: Cell, terrain: Terrain, height: u8) {
        const PATCH: u8 = 5;
        let Some(index) = self.index(cell) else {
            return;
        };
        (self.terrain[index], self.heights[index]) = (terrain, height);
        self.landmarks = Derived::default();
        let patch = || (cell + IVec2::splat(-2)).footprint(PATCH);
        let (terrain, heights): (Vec<_>, Vec<_>) = patch()
            .map(|near| (self.terrain(near), self.height(near)))
            .unzip();
        let baked = Exits::bake(PATCH.into(), &terrain, &heights, self.rules.cliff);
        for (i, near) in patch()
            .enumerate()
            .filter(|(_, near)| near.distance_squared(cell) <= 2)
        {
            if let Some(index) = self.index(near) {
                self.exits.copy_cell(index, &baked, i);
            }
        }
    }

    /// Returns the width and height, in cells.
    pub fn size(&self) -> IVec2 {
        IVec2::new(self.width, self.terrain.len() as i32 / self.width)
    }

    #[inline(always)]
    pub(super) fn width(&self) -> i32 {
        self.width
    }

    #[inline(always)]
    pub(crate) fn rules(&self) -> StepRules {
        self.rules
    }

    pub(super) fn landmarks(&self) -> &LazyLandmarks {
        &self.landmarks.0
    }

    pub(crate) fn edge(&self) -> Edge {
        self.edge
    }

    /// Returns every cell, row by row from the top.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let size = self.size();
        (0..size.y).flat_map(move |y| (0..size.x).map(move |x| Cell::new(x, y)))
    }

    pub(crate) fn contains(&self, cell: Cell) -> bool {
        self.index(cell).is_some()
    }

    /// Returns the terrain of `cell`. Everything beyond the map is wall.
    pub fn terrain(&self, cell: Cell) -> Terrain {
        self.index(cell).map_or(Terrain::Wall, |i| self.terrain[i])
    }

    pub(crate) fn is_wall(&self, cell: Cell) -> bool {
        self.terrain(cell) == Terrain::Wall
    }

    /// Returns the height of `cell` in levels, from 0 to 9.
    pub fn height(&self, cell: Cell) -> u8 {
        self.index(cell).map_or(0, |i| self.heights[i])
    }

    pub(crate) fn with_relief(self, relief: Option<Arc<Relief>>) -> Self {
        let sculpture = Derived(relief.map(|relief| (relief, self.heights.as_slice().into())));
        Self { sculpture, ..self }
    }

    /// Gives a grid that was read from a save, or kept over a reload, the surface of its level's grid.
    pub(crate) fn take_surface_from(this: &mut Arc<Self>, level: &Self) {
        let relief = |grid: &Self| {
            grid.sculpture
                .0
                .as_ref()
                .map(|(relief, _)| Arc::as_ptr(relief))
        };
        if relief(this) != relief(level) {
            Arc::make_mut(this).sculpture = level.sculpture.clone();
        }
    }

    pub(crate) fn is_sculpted(&self) -> bool {
        self.sculpture.0.is_some()
    }

    /// Returns the height of the ground at a point, in cells. Sculpted ground has its real surface, with
    /// whatever a skill has added.
    pub(crate) fn ground_height(&self, point: Vec2) -> f32 {
        let cell = Cell::containing(point);
        let stepped = f32::from(self.height(cell)) * LEVEL_HEIGHT;
        let sculpted = self.sculpture.0.as_ref().and_then(|(relief, baked)| {
            let added = stepped - f32::from(*baked.get(self.index(cell)?)?) * LEVEL_HEIGHT;
            let (centre, slope) = (
                relief.height_at(cell.centre())?,
                (self.rules.cliff as f32 + 0.5) * LEVEL_HEIGHT,
            );
            // A cliff's face may cut the corner of a cell, and nobody stands on that.
            Some(
                relief.height_at(point).map_or(centre, |height| {
                    height.clamp(centre - slope, centre + slope)
                }) + added,
            )
        });
        sculpted.unwrap_or(stepped)
    }

    pub(crate) fn has_cliff_between(&self, a: Cell, b: Cell) -> bool {
        u32::from(self.height(a).abs_diff(self.height(b))) > self.rules.cliff
    }

    /// Whether `mover` can stand on `cell`.
    pub fn carries(&self, cell: Cell, mover: Mover) -> bool {
        self.contains(cell)
            && cell
                .footprint(mover.size)
                .all(|part| self.terrain(part).is_passable(mover.flies))
            && !self.straddles_cliff(cell, mover)
    }

    pub(crate) fn straddles_cliff(&self, cell: Cell, mover: Mover) -> bool {
        let split = |a: Cell| {
            cell.footprint(mover.size)
                .any(|b| a.distance_squared(b) == 1 && self.has_cliff_between(a, b))
        };
        mover.size > 1 && !mover.flies && cell.footprint(mover.size).any(split)
    }

    /// Explains why `mover` cannot stand on `cell`, or returns `None` if it can.
    pub(crate) fn why_cannot_stand(&self, cell: Cell, mover: Mover) -> Option<String> {
        if !self.contains(cell) {
            let last = self.size() - 1;
            return Some(format!(
                "{cell} is outside the map, which runs from (0, 0) to ({}, {})",
                last.x, last.y
            ));
        }
        if !cell.footprint(mover.size).all(|part| self.contains(part)) {
            let size = mover.size;
            return Some(format!(
                "a body of {size} × {size} cells with its top left on {cell} would reach off the map"
            ));
        }
        if self.straddles_cliff(cell, mover) {
            return Some(format!(
                "a body this large on {cell} would stand across a cliff"
            ));
        }
        let part = cell
            .footprint(mover.size)
            .find(|&part| !self.terrain(part).is_passable(mover.flies))?;
        Some(format!(
            "{part} is {}, which cannot be stood on",
            self.terrain(part).name()
        ))
    }

    /// The cost of one step to a neighbour, or `None` where it is not legal.
    pub(crate) fn step(&self, from: Cell, to: Cell, mover: Mover) -> Option<Cost> {
        let direction = direction_of(to - from)?;
        let steps = self.steps_out_of(from, mover);
        (steps.legal >> direction & 1 == 1).then(|| self.cost_of(steps, direction))
    }

    /// The neighbours that can be stepped to, each with the cost.
    pub fn steps_from(&self, from: Cell, mover: Mover) -> impl Iterator<Item = (Cell, Cost)> {
        let steps = self.steps_out_of(from, mover);
        directions_in(steps.legal)
            .map(move |direction| (from + DIRECTIONS[direction], self.cost_of(steps, direction)))
    }

    /// The steps from `cell` to each neighbour.
    #[inline(always)]
    pub(super) fn steps_out_of(&self, cell: Cell, mover: Mover) -> StepSet {
        match self.contains(cell) {
            true => self.step_table(mover, false).at(cell),
            false => StepSet::default(),
        }
    }

    /// Returns a mover's steps into each cell from its neighbours, or else out of each cell to them.
    #[inline(always)]
    pub(super) fn step_table(&self, mover: Mover, inward: bool) -> StepTable<'_> {
        let exits = &self.exits;
        StepTable {
            grid: self,
            mover,
            inward,
            width: self.width as usize,
            legal: if mover.flies {
                &exits.by_air
            } else {
                &exits.on_foot
            },
            costly: if inward {
                &exits.into_difficult
            } else {
                &exits.difficult
            },
            paid: if mover.flies { 0 } else { u8::MAX },
        }
    }

    /// Every part of a large body takes the step, which costs double if it does for any part.
    #[cold]
    pub(super) fn large_steps_out_of(&self, cell: Cell, mover: Mover) -> StepSet {
        let mut steps = self.steps_of_parts(cell, mover);
        for direction in directions_in(steps.legal) {
            steps.legal &=
                !(u8::from(self.straddles_cliff(cell + DIRECTIONS[direction], mover)) << direction);
        }
        steps
    }

    #[cold]
    pub(super) fn large_steps_into(&self, cell: Cell, mover: Mover) -> StepSet {
        if self.straddles_cliff(cell, mover) {
            return StepSet::default();
        }
        let is_difficult = !mover.flies
            && cell
                .footprint(mover.size)
                .any(|part| self.terrain(part) == Terrain::Difficult);
        StepSet {
            costly: u8::from(is_difficult) * u8::MAX,
            ..self.steps_of_parts(cell, mover)
        }
    }

    fn steps_of_parts(&self, cell: Cell, mover: Mover) -> StepSet {
        let parts = cell
            .footprint(mover.size)
            .map(|part| self.steps_out_of(part, Mover { size: 1, ..mover }));
        parts
            .reduce(|a, b| StepSet {
                legal: a.legal & b.legal,
                costly: a.costly | b.costly,
            })
            .unwrap_or_default()
    }

    /// The cost of one of `steps`, by its index into [`DIRECTIONS`].
    #[inline(always)]
    pub(super) fn cost_of(&self, steps: StepSet, direction: usize) -> Cost {
        // The straight directions come first.
        let plain = if direction < SIDES.len() {
            self.rules.straight
        } else {
            self.rules.diagonal
        };
        Cost(plain << (steps.costly >> direction & 1))
    }

    /// Whether `cell` is the mouth of a passage that is one cell wide.
    pub(crate) fn is_doorway(&self, cell: Cell) -> bool {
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
    pub(crate) fn straight_cost(&self, steps: u32) -> Cost {
        Cost(self.rules.straight) * steps
    }

    /// The cost of crossing `offset` over open floor.
    #[inline(always)]
    pub(crate) fn open_cost(&self, offset: IVec2) -> Cost {
        let (long, short) = (
            offset.abs().max_element() as u32,
            offset.abs().min_element() as u32,
        );
        Cost(self.rules.diagonal * short + self.rules.straight * (long - short))
    }

    /// Whether a walker could step from `from` to its neighbour `to`, if `to` were floor.
    pub(crate) fn would_step(&self, from: Cell, to: Cell) -> bool {
        let carried = |cell| cell == to || self.terrain(cell).is_passable(false);
        let joined = |a, b| carried(a) && carried(b) && !self.has_cliff_between(a, b);
        // On a straight step the two corners are the step's own ends.
        let corners = [Cell::new(from.x, to.y), Cell::new(to.x, from.y)];
        joined(from, to)
            && corners
                .into_iter()
                .all(|corner| joined(from, corner) && joined(corner, to))
    }

    #[inline(always)]
    fn index(&self, cell: Cell) -> Option<usize> {
        // A negative coordinate wraps to one that is too large.
        let [x, y, width] = [cell.x, cell.y, self.width].map(|it| u64::from(it as u32));
        let index = y * width + x;
        ((x < width) & (index < self.terrain.len() as u64)).then_some(index as usize)
    }
}
