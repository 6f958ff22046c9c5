//! Fills the corners of a pool with a wedge of its bank, or it would look like a missing tile.

use bevy::prelude::*;

use super::ground_mesh::corner;
use super::land::Land;
use super::water_edges::{add_beach, add_shore};
use crate::client::render::{MeshBuilder, Shade};
use crate::grid::{Cell, Terrain};

/// A wedge reaches this share of the way along each side. The middle of the cell stays water.
const REACH: f32 = 0.4;

impl Land {
    /// Whether level banks close the corner of a cell of water that lies between a side and the next.
    fn has_a_closed_corner(&self, cell: Cell, side: IVec2) -> bool {
        let banks = [side, side + side.perp(), side.perp()].map(|way| cell + way);
        let is_a_bank = |&bank: &Cell| {
            let (terrain, height) = self.column(bank);
            terrain.is_passable(false)
                && height == self.column(banks[0]).1
                && self.is_a_shore(bank, cell)
        };
        self.column(cell).0 == Terrain::Water && banks.iter().all(is_a_bank)
    }
}

pub(super) fn add_pool_corner(
    mesh: &mut MeshBuilder,
    land: &Land,
    shade: &Shade,
    cell: Cell,
    side: IVec2,
) {
    if !land.has_a_closed_corner(cell, side) {
        return;
    }
    let (bank, [out, along]) = (
        cell + side,
        [side, side.perp()].map(|it| it.as_vec2() / 2.0),
    );
    let [tip, left, right] = [out + along, out - along, along - out].map(|it| cell.centre() + it);
    let wedge = |(terrain, height)| {
        let [tip, left, right] = [tip, left, right].map(|at| corner(land, at, terrain, height));
        [tip, tip.lerp(left, REACH), tip.lerp(right, REACH)]
    };
    let [top, foot] = [bank, cell].map(|it| wedge(land.column(it)));
    let ground = land.surface_color(bank, tip, land.cover_at(bank, tip));
    mesh.face(&top, |at| ground.extend(shade.sunlight(at, 0.0)));
    let face = [top[1], foot[1], foot[2], top[2]];
    add_beach(
        mesh,
        (land, shade),
        (bank, [tip; 2]),
        face,
        land.face_color(bank, -side),
    );
    add_shore(mesh, land, cell, [tip; 2], [foot[1], foot[2]]);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::SIDES;

    #[test]
    fn each_corner_of_a_pool_is_filled_unless_a_wall_or_a_cliff_stands_there() {
        let land = Land::of_map("W.....#..5. .~~..~..~.. .~~........ ..........d", "");
        let corners = |x, y| {
            let is_closed = |&side: &IVec2| land.has_a_closed_corner(Cell::new(x, y), side);
            SIDES.into_iter().filter(is_closed).count()
        };
        assert_eq!(
            [corners(1, 1), corners(5, 1), corners(8, 1), corners(3, 1)],
            [1, 3, 3, 0]
        );
    }

    #[test]
    fn a_wedge_faces_up_and_leaves_the_middle_of_its_cell_as_water() {
        let land = Land::of_map("W.... ..~.. ....d", "");
        let shade = Shade::of_ground(Vec3::Y, land.bounds(), 1.0, |_| 0.0);
        for side in SIDES {
            let (cell, mut mesh) = (Cell::new(2, 1), MeshBuilder::default());
            add_pool_corner(&mut mesh, &land, &shade, cell, side);
            let (top, normal, _) = mesh.triangles().next().unwrap();
            assert!(normal.y > 0.99, "{normal}");
            assert!(top.iter().all(|at| at.xz().distance(cell.centre()) > 0.3));
        }
    }
}
