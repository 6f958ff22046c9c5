//! Moving platforms: floors that travel over water and chasms.
//!
//! In the grid a platform moves a whole cell at a time, and its riders with it, so every other rule
//! takes it for plain floor. Its `drift` is the rest of the distance, which jumps and the view add.

use std::sync::Arc;

use bevy::math::{IVec2, Vec2};
use serde::{Deserialize, Serialize};

use crate::content::Side;
use crate::grid::{Cell, Grid, Terrain};
use crate::step::TICK_SECONDS;
use crate::tactics::{Battlefield, Resolver, Unit, UnitId};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Deck", default, deny_unknown_fields)]
pub(crate) struct MovingPlatform {
    /// The platform's top left cell.
    pub corner: Cell,
    pub size: u8,
    /// The platform's offset from its cells, at most half a cell.
    pub drift: Vec2,
    pub velocity: Vec2,
}

impl MovingPlatform {
    pub fn covers(&self, cell: Cell) -> bool {
        let inside = cell - self.corner;
        inside.min_element() >= 0 && inside.max_element() < self.size.into()
    }

    pub(super) fn carries(&self, point: Vec2) -> bool {
        self.covers(Cell::containing(point - self.drift))
    }
}

impl Battlefield {
    pub fn platform_on(&self, cell: Cell) -> Option<&MovingPlatform> {
        self.platforms.iter().find(|platform| platform.covers(cell))
    }

    pub(super) fn drift_on(&self, cell: Cell) -> Vec2 {
        self.platform_on(cell)
            .map_or(Vec2::ZERO, |platform| platform.drift)
    }

    /// Returns a unit's position, with the drift of any platform that it stands on.
    pub fn true_position(&self, unit: &Unit) -> Vec2 {
        match unit.altitude() {
            Some(_) => unit.position(),
            None => unit.position() + self.drift_on(unit.cell()),
        }
    }

    /// Returns the cell under `point`, allowing for a platform's drift.
    pub(super) fn cell_beneath(&self, point: Vec2) -> Cell {
        let platform = self
            .platforms
            .iter()
            .find(|platform| platform.carries(point));
        Cell::containing(point - platform.map_or(Vec2::ZERO, |platform| platform.drift))
    }

    pub fn add_platform(&mut self, corner: Cell, size: u8) {
        self.platforms.push(MovingPlatform {
            corner,
            size,
            ..MovingPlatform::default()
        });
        for cell in corner.footprint(size) {
            Arc::make_mut(&mut self.grid).set_terrain(cell, Terrain::Floor);
        }
    }
}

impl Resolver<'_> {
    /// Moves a platform by one tick towards `goal`, and returns whether it is there. `bare` has the
    /// terrain under it.
    pub fn move_platform(&mut self, index: usize, goal: Cell, speed: f32, bare: &Grid) -> bool {
        let mut platform = self.field.platforms[index];
        let (direction, whole) = (
            (goal - platform.corner).signum(),
            (goal - platform.corner).as_vec2(),
        );
        let mut drift = platform.drift.move_towards(whole, speed * TICK_SECONDS);
        platform.velocity = (drift - platform.drift) / TICK_SECONDS;
        if drift.dot(direction.as_vec2()) > 0.5 {
            if self.shift_platform(platform, direction, bare) {
                (platform.corner, drift) =
                    (platform.corner + direction, drift - direction.as_vec2());
            } else {
                (drift, platform.velocity) = (platform.drift, Vec2::ZERO);
            }
        }
        self.field.platforms[index] = MovingPlatform { drift, ..platform };
        platform.corner == goal && drift == Vec2::ZERO
    }

    /// Moves a platform and its riders by a whole cell, if it can. It waits for a walker who stands
    /// on ice in its way, and for any large unit.
    fn shift_platform(&mut self, platform: MovingPlatform, direction: IVec2, bare: &Grid) -> bool {
        let next = MovingPlatform {
            corner: platform.corner + direction,
            ..platform
        };
        let ahead = || {
            next.corner
                .footprint(platform.size)
                .filter(|&cell| !platform.covers(cell))
        };
        let mut moves: Vec<(UnitId, IVec2)> = Vec::new();
        for unit in platform
            .corner
            .footprint(platform.size)
            .chain(ahead())
            .filter_map(|cell| self.field.unit_at(cell))
        {
            match platform.covers(unit.cell()) {
                _ if unit.mover.size > 1 => return false,
                true => moves.push((unit.id, direction)),
                // A flyer in the platform's way takes a cell that the platform leaves.
                false if unit.mover.flies => {
                    moves.push((unit.id, -direction * i32::from(platform.size)))
                }
                false => return false,
            }
        }
        let grid = Arc::make_mut(&mut self.field.grid);
        platform
            .corner
            .footprint(platform.size)
            .for_each(|cell| grid.set_terrain(cell, bare.terrain(cell)));
        next.corner
            .footprint(platform.size)
            .for_each(|cell| grid.set_terrain(cell, Terrain::Floor));
        moves.iter().for_each(|&(id, _)| self.field.vacate(id));
        for &(id, by) in &moves {
            self.field.occupy(id, self.field[id].cell() + by);
            let unit = &mut self.field[id];
            if by == direction && unit.altitude().is_none() {
                unit.position += by.as_vec2();
            }
            if unit.side != Side::Party {
                unit.motion.waypoints.clear();
            }
        }
        for (id, by) in moves {
            self.enter_cell_from(id, self.field[id].cell() + -by);
        }
        self.field.clear_hero_paths();
        true
    }
}
