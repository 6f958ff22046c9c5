//! The rocks along a map's edge. Where no crag does, they show that the edge is a wall, which nobody crosses or is pushed over.
//! Round a room they break the straight line of its outer walls.

use bevy::prelude::*;

use super::corners::ends_of;
use super::ground_mesh::corner;
use super::land::Land;
use crate::content::{Id, Model, ModelRole};
use crate::grid::{Cell, Edge, SIDES, Terrain};

/// The rocks round a room are this many times as large, and lie this far outside it.
const ROUND_A_ROOM: (f32, f32) = (2.0, 0.15);

impl Land {
    pub(super) fn edge_rocks_on(
        &self,
        cell: Cell,
    ) -> impl Iterator<Item = (&Id<Model>, Transform)> {
        let sides = SIDES
            .into_iter()
            .filter(move |&side| self.has_edge_rocks(cell, side));
        sides.flat_map(move |side| {
            let is_a_room = self.level.scenery.underground;
            let (terrain, height) = self.column(if is_a_room { cell + side } else { cell });
            let (size, out) = if is_a_room { ROUND_A_ROOM } else { (1.0, 0.0) };
            let [left, right] = ends_of(cell, side).map(|end| corner(self, end, terrain, height));
            [(0.25, 100), (0.75, 104)].map(|(along, salt)| {
                let random = |more: u64| self.random(cell + side, salt + more);
                let at = left.lerp(right, along + 0.2 * (random(0) - 0.5))
                    + out * side.extend(0).xzy().as_vec3();
                // The rocks are large in some reaches and small in others, or they would look like beads on a string.
                let reach = self.noise_at(at.xz() + 43.0, Vec2::splat(3.4));
                let girth = (0.46 + 0.45 * reach + 0.4 * random(1).powi(3)).clamp(0.26, 1.0);
                let place = Transform::from_translation(at - Vec3::Y * 0.05 * size * size)
                    .with_rotation(Quat::from_rotation_y(40.0 * random(2)))
                    .with_scale(size * girth * Vec3::new(1.0, 0.7 + 0.4 * random(3), 1.0));
                (
                    self.own_or(&self.level.scenery.boulder, ModelRole::Rock),
                    place,
                )
            })
        })
    }

    fn has_edge_rocks(&self, cell: Cell, side: IVec2) -> bool {
        let outside = cell + side;
        if self.grid.edge() != Edge::Wall || !self.grid.contains(cell) || self.is_on_map(outside) {
            return false;
        }
        let terrain = self.column(cell).0;
        if self.level.scenery.underground {
            // A rock beside a door would hide it.
            let along = [side.perp(), -side.perp()].map(|by| cell + by);
            let is_open = |it: Cell| self.grid.contains(it) && !self.grid.is_wall(it);
            return terrain == Terrain::Wall && !along.into_iter().any(is_open);
        }
        let is_level_ground = !self.is_a_crag(outside)
            && self.sculpted_height(outside.centre()).is_none()
            && self.column(outside).0 == Terrain::Floor;
        terrain.is_passable(false) && (is_level_ground || self.valley.contains_key(&outside))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rocks_line_the_brink_where_a_unit_can_stand_and_leave_the_middle_of_its_cell_clear() {
        let land = Land::with_last_row("....~~#_....", "");
        for cell in (1..11).map(|x| Cell::new(x, 7)) {
            let rocks = Vec::from_iter(land.edge_rocks_on(cell));
            assert_eq!(rocks.is_empty(), (4..8).contains(&cell.x), "{cell:?}");
            assert!(rocks.iter().all(|(_, it)| it.translation.z > 7.25));
        }
    }

    #[test]
    fn rocks_lie_across_a_road_that_leaves_the_map_and_not_under_a_crag() {
        let land = Land::with_last_row(
            "............",
            r##"paving: [(at: (2, 0), size: (1, 20), color: "#a8957e")]"##,
        );
        assert_eq!(
            [2, 8].map(|x| land.edge_rocks_on(Cell::new(x, 0)).count()),
            [2, 0]
        );
    }

    #[test]
    fn a_room_has_rocks_on_its_outer_walls_and_none_at_its_door() {
        let land = Land::with_last_row("#####.######", "scenery: (underground: true)");
        assert_eq!(
            [3, 4, 5].map(|x| land.edge_rocks_on(Cell::new(x, 7)).count()),
            [2, 0, 0]
        );
    }
}
