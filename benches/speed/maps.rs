//! The maps that are searched, and the graphs of them that the peer crates are given.

use std::{env, fs};

use barrowmarch::grid::{Cell, Cost, Grid, Mover, Terrain};
use bevy::prelude::Result;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

const SIDE: usize = 256;

pub struct Map {
    pub name: String,
    pub grid: Grid,
    picture: String,
    /// The cells of the map's largest region.
    cells: Vec<Cell>,
}

impl Map {
    pub fn new(name: String, picture: &str) -> Result<Self> {
        let grid = Grid::from_picture(picture)?;
        let floor: Vec<_> = grid
            .cells()
            .filter(|&cell| grid.carries(cell, Mover::WALKER))
            .collect();
        let joined_to = |&one: &Cell| {
            let costs = grid.distances_to(one, Mover::WALKER);
            Vec::from_iter(
                floor
                    .iter()
                    .copied()
                    .filter(|&cell| costs.get(cell).is_some()),
            )
        };
        let regions = floor.iter().step_by(floor.len() / 8 + 1).map(joined_to);
        let cells = regions
            .max_by_key(Vec::len)
            .ok_or(format!("{name} has no floor"))?;
        Ok(Self {
            name,
            grid,
            picture: picture.into(),
            cells,
        })
    }

    /// Returns the same grid, but one that has never been searched.
    pub fn fresh_grid(&self) -> Grid {
        Grid::from_picture(&self.picture).expect("it has been read before")
    }

    pub fn is_uniform(&self) -> bool {
        self.cells
            .iter()
            .all(|&cell| self.grid.terrain(cell) == Terrain::Floor)
    }

    /// Returns random cells that can all reach each other. They are the same every time.
    pub fn places(&self) -> impl Iterator<Item = Cell> {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        std::iter::from_fn(move || self.cells.choose(&mut rng).copied())
    }

    /// Returns pairs of cells that lie at least half the map apart.
    pub fn journeys(&self, count: usize) -> Vec<(Cell, Cell)> {
        let least = self.grid.size().min_element().pow(2) / 4;
        let pairs = self
            .places()
            .zip(self.places().skip(count))
            .take(100 * count);
        pairs
            .filter(|&(from, to)| (to - from).length_squared() >= least)
            .take(count)
            .collect()
    }
}

pub fn all() -> Result<Vec<Map>> {
    let mut maps = Vec::new();
    for (name, is_cave, is_rough) in [
        ("open", false, false),
        ("open, difficult", false, true),
        ("cave", true, false),
        ("cave, difficult", true, true),
    ] {
        maps.push(Map::new(name.into(), &picture(SIDE, is_cave, is_rough))?);
    }
    let Some(folder) = env::var_os("BARROWMARCH_MAPS") else {
        return Ok(maps);
    };
    let files = fs::read_dir(&folder).map_err(|error| format!("{}: {error}", folder.display()))?;
    let mut paths: Vec<_> = files.flatten().map(|file| file.path()).collect();
    paths.retain(|path| path.extension().is_some_and(|ending| ending == "map"));
    paths.sort();
    for path in paths {
        let text = fs::read_to_string(&path)?;
        let rows = text.lines().skip_while(|line| line.trim() != "map").skip(1);
        let glyph = |theirs| {
            if matches!(theirs, '.' | 'G' | 'S') {
                '.'
            } else {
                '#'
            }
        };
        let picture: String = rows
            .flat_map(|row| row.trim().chars().map(glyph).chain(['\n']))
            .collect();
        maps.push(Map::new(
            path.file_name().unwrap_or_default().display().to_string(),
            &picture,
        )?);
    }
    Ok(maps)
}

/// Generates a map. A fiftieth of an open map is wall, and a third of a cave. A fifth of rough
/// ground is difficult.
pub fn picture(side: usize, is_cave: bool, is_rough: bool) -> String {
    let walls = patches(side, if is_cave { 0.46 } else { 0.32 }, 1);
    let slow = patches(side, if is_rough { 0.42 } else { 0.0 }, 2);
    let glyphs: Vec<_> = (walls.into_iter().zip(slow))
        .map(|is| match is {
            (true, _) => '#',
            (_, true) => ',',
            _ => '.',
        })
        .collect();
    glyphs
        .chunks(side)
        .flat_map(|row| row.iter().chain(&['\n']))
        .collect()
}

/// Generates noise, and smooths it by letting each cell follow the majority round it.
pub fn patches(side: usize, share: f64, seed: u64) -> Vec<bool> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut cells: Vec<_> = (0..side * side).map(|_| rng.random_bool(share)).collect();
    for _ in 0..4 {
        let at = |i: usize, near: usize| {
            let [x, y] =
                [i % side + near % 3, i / side + near / 3].map(|it| (it + side - 1) % side);
            cells[y * side + x]
        };
        cells = (0..side * side)
            .map(|i| (0..9).filter(|&near| at(i, near)).count() > 4)
            .collect();
    }
    cells
}

/// A map in the form that `pathfinding` is quickest with: cells as numbers, and every step worked out ahead.
pub struct Graph {
    width: i32,
    starts: Vec<u32>,
    steps: Vec<(u32, u32)>,
}

impl Graph {
    pub fn of(grid: &Grid) -> Self {
        Self::new(grid, |cell| grid.steps_from(cell, Mover::WALKER).collect())
    }

    /// Returns the graph with every step reversed, for a search that runs back from its goal.
    pub fn towards(grid: &Grid) -> Self {
        let steps = |cell| grid.steps_from(cell, Mover::WALKER);
        let back = |cell, from| Some((from, steps(from).find(|&(to, _)| to == cell)?.1));
        Self::new(grid, |cell| {
            steps(cell)
                .filter_map(|(from, _)| back(cell, from))
                .collect()
        })
    }

    fn new(grid: &Grid, steps_from: impl Fn(Cell) -> Vec<(Cell, Cost)>) -> Self {
        let mut graph = Self {
            width: grid.size().x,
            starts: vec![0],
            steps: Vec::new(),
        };
        for cell in grid.cells() {
            for (next, cost) in steps_from(cell) {
                graph.steps.push((graph.node(next), cost.0));
            }
            graph.starts.push(graph.steps.len() as u32);
        }
        graph
    }

    /// Returns a cell's node. The row is in the high bits, so that no division is needed to get it
    /// back.
    pub fn node(&self, cell: Cell) -> u32 {
        (cell.y << 16 | cell.x) as u32
    }

    pub fn cell(&self, node: u32) -> Cell {
        Cell::new(node as i32 & 0xffff, node as i32 >> 16)
    }

    pub fn steps_from(&self, node: u32) -> impl Iterator<Item = (u32, u32)> + use<'_> {
        let Cell { x, y } = self.cell(node);
        let index = (y * self.width + x) as usize;
        self.steps[self.starts[index] as usize..self.starts[index + 1] as usize]
            .iter()
            .copied()
    }
}
