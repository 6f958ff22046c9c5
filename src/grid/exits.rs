//! The legal steps out of each cell, baked ahead so that a search only looks them up.

use bevy::math::IVec2;

use super::{Cell, DIRECTIONS, Grid, Mover, Terrain};

/// For each cell, four sets of [`DIRECTIONS`], with a bit for each.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Exits {
    pub on_foot: Vec<u8>,
    pub by_air: Vec<u8>,
    /// The neighbours that are difficult ground, whether or not a step leads there.
    pub difficult: Vec<u8>,
    /// Every direction if the cell itself is difficult ground, and none otherwise.
    pub into_difficult: Vec<u8>,
}

impl Exits {
    /// Bakes the steps of a whole map. A step is legal when its start, its end and both corners are
    /// passable. On a straight step the corners are the ends.
    ///
    /// The loops take a row and a direction at a time and never branch, so that the compiler can
    /// vectorise them.
    pub fn bake(width: usize, terrain: &[Terrain], heights: &[u8], cliff: u32) -> Self {
        let walkable = BytePlane::of(width, terrain, |it| it.is_passable(false).into());
        let open = BytePlane::of(width, terrain, |it| it.is_passable(true).into());
        let slow = BytePlane::of(width, terrain, |it| (it == Terrain::Difficult).into());
        let heights = BytePlane::of(width, heights, |height| height);
        let cliff = u8::try_from(cliff).unwrap_or(u8::MAX);

        let [mut on_foot, mut by_air, mut difficult] = [(); 3].map(|()| vec![0; terrain.len()]);
        for y in 0..terrain.len() / width {
            let [on_foot, by_air, difficult] = [&mut on_foot, &mut by_air, &mut difficult]
                .map(|all| &mut all[y * width..][..width]);
            for (direction, offset) in DIRECTIONS.into_iter().enumerate() {
                let bit = 1 << direction;
                let [from, to, a, b] = walkable.along_step(y, offset);
                let [start, end, left, right] = heights.along_step(y, offset);
                for x in 0..width {
                    let to_corner =
                        |corner: u8| corner.abs_diff(start[x]).max(corner.abs_diff(end[x]));
                    let steepest = to_corner(left[x])
                        .max(to_corner(right[x]))
                        .max(start[x].abs_diff(end[x]));
                    on_foot[x] |=
                        (from[x] & to[x] & a[x] & b[x] & u8::from(steepest <= cliff)) * bit;
                }
                let [from, to, a, b] = open.along_step(y, offset);
                for x in 0..width {
                    by_air[x] |= (from[x] & to[x] & a[x] & b[x]) * bit;
                }
                for (exits, is_slow) in difficult.iter_mut().zip(slow.row(y, offset)) {
                    *exits |= is_slow * bit;
                }
            }
        }
        Self {
            on_foot,
            by_air,
            difficult,
            into_difficult: terrain
                .iter()
                .map(|&it| u8::from(it == Terrain::Difficult) * u8::MAX)
                .collect(),
        }
    }

    pub fn copy_cell(&mut self, index: usize, other: &Self, from: usize) {
        self.on_foot[index] = other.on_foot[from];
        self.by_air[index] = other.by_air[from];
        self.difficult[index] = other.difficult[from];
        self.into_difficult[index] = other.into_difficult[from];
    }
}

/// A byte for each cell, with a border of zeroes.
struct BytePlane {
    width: usize,
    bytes: Vec<u8>,
}

impl BytePlane {
    fn of<T: Copy>(width: usize, cells: &[T], byte: impl Fn(T) -> u8) -> Self {
        let mut bytes = vec![0; (width + 2) * (cells.len() / width + 2)];
        for (bordered, row) in bytes.chunks_mut(width + 2).skip(1).zip(cells.chunks(width)) {
            for (place, &cell) in bordered[1..].iter_mut().zip(row) {
                *place = byte(cell);
            }
        }
        Self { width, bytes }
    }

    /// Returns the byte at `offset` from each cell of row `y`.
    #[inline]
    fn row(&self, y: usize, offset: IVec2) -> &[u8] {
        let within = (offset + 1).as_usizevec2();
        &self.bytes[(y + within.y) * (self.width + 2) + within.x..][..self.width]
    }

    /// Returns the bytes of a step's start, end and two corners, for each cell of row `y`.
    #[inline]
    fn along_step(&self, y: usize, offset: IVec2) -> [&[u8]; 4] {
        [IVec2::ZERO, offset, offset.with_y(0), offset.with_x(0)].map(|part| self.row(y, part))
    }
}

/// The steps between one cell and its neighbours, for one mover. Each is a set of [`DIRECTIONS`].
#[derive(Clone, Copy, Default)]
pub(super) struct StepSet {
    pub legal: u8,
    /// The steps that cost double.
    pub costly: u8,
}

/// One mover's steps out of every cell, or into every cell. A search picks its table once, so that
/// each lookup is quick.
#[derive(Clone, Copy)]
pub(super) struct StepTable<'a> {
    pub grid: &'a Grid,
    pub mover: Mover,
    pub inward: bool,
    pub width: usize,
    pub legal: &'a [u8],
    pub costly: &'a [u8],
    /// The directions in which difficult ground is paid for. A flyer has none.
    pub paid: u8,
}

impl StepTable<'_> {
    /// Returns the steps of a cell that is on the map.
    #[inline(always)]
    pub fn at(&self, cell: Cell) -> StepSet {
        if self.mover.size > 1 {
            return match self.inward {
                true => self.grid.large_steps_into(cell, self.mover),
                false => self.grid.large_steps_out_of(cell, self.mover),
            };
        }
        let index = cell.y as u32 as usize * self.width + cell.x as u32 as usize;
        StepSet {
            legal: self.legal[index],
            costly: self.costly[index] & self.paid,
        }
    }
}

/// Returns the index of `step` among the [`DIRECTIONS`], or `None` if it is no single step.
#[inline]
pub(super) fn direction_of(step: IVec2) -> Option<usize> {
    DIRECTIONS.iter().position(|&it| it == step)
}

/// Returns the indices in a set of [`DIRECTIONS`], in order.
#[inline]
pub(super) fn directions_in(mut set: u8) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let first = (set != 0).then_some(set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(first)
    })
}
