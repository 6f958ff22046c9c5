//! Builds the walls whose model has [`Stonework`]: courses of stones on each open side, and rough
//! stones on top.

use bevy::prelude::*;

use super::land::Land;
use super::scenery::LOW_WALL;
use super::stones::{CORNERS, point_on, side_after};
use crate::client::render::palette::linear;
use crate::client::render::{MeshBuilder, Shade};
use crate::content::Stonework;
use crate::grid::{Cell, SIDES, Terrain};

/// How far the top of a side leans in from its foot.
const TAPER: f32 = 0.16;
/// The most that a stone on top adds to a wall's height, as a share of its width.
const ROUGHNESS: f32 = 0.5;

impl Land {
    /// Returns how a cell is built, unless it stands alone. One stone block would look like a crate.
    pub(super) fn joined_stonework(&self, cell: Cell) -> Option<Stonework> {
        self.stonework(cell).filter(|_| {
            SIDES
                .iter()
                .any(|&side| self.stonework(cell + side).is_some())
        })
    }

    /// Returns the stonework of the wall on a cell. A prop has stonework only if it fills its cell as a wall would.
    fn stonework(&self, cell: Cell) -> Option<Stonework> {
        let (terrain, ground) = self.column(cell);
        let standing = (terrain == Terrain::Wall).then(|| self.standing_on(cell))?;
        let [(model, place)] = &standing[..] else {
            return None;
        };
        let fills_it = place.scale.x == 1.0
            && place
                .translation
                .abs_diff_eq(cell.centre().extend(ground).xzy(), 0.1);
        let mut stonework = self
            .content
            .models
            .get(model)?
            .stonework
            .filter(|_| fills_it)?;
        if place.scale.y == LOW_WALL {
            stonework.height *= LOW_WALL;
        }
        Some(stonework)
    }

    fn top_of_stonework(&self, cell: Cell) -> Option<f32> {
        Some(self.column(cell).1 + self.stonework(cell)?.height)
    }
}

pub(super) fn add_wall(
    mesh: &mut MeshBuilder,
    land: &Land,
    shade: &Shade,
    cell: Cell,
    work: Stonework,
) {
    let ground = land.column(cell).1;
    // Each corner moves by the cells round it alone, so that two cells agree on it.
    let inward = CORNERS.map(|corner| {
        let is_built = |way: &Vec2| {
            land.stonework(Cell::containing(cell.centre() + corner + *way))
                .is_some()
        };
        let built = Vec::from_iter(CORNERS.into_iter().filter(is_built));
        built.iter().sum::<Vec2>() * if built.len() == 1 { 2.2 } else { 1.0 }
    });
    let ring = |lean: f32, height: f32| {
        [0, 1, 2, 3].map(|i| {
            (cell.centre() + CORNERS[i] + inward[i] * lean)
                .extend(height)
                .xzy()
        })
    };
    // The foot is sunk, since sculpted ground may fall away under it.
    let (foot, top) = (ring(0.0, ground - 0.06), ring(TAPER, ground + work.height));
    let is_open = [0, 1, 2, 3].map(|i| {
        land.top_of_stonework(cell + side_after(i).as_ivec2())
            .is_none_or(|other| other < top[0].y - 0.01)
    });
    let lit = |color: Vec3, at: Vec3| color.extend(shade.sunlight(at, 1.0));
    add_top_stones(mesh, land, cell, work, (top, is_open), lit);
    for i in (0..4).filter(|&i| is_open[i]) {
        let next = (i + 1) % 4;
        let random = |salt| land.random(cell, 200 + 1000 * i as u64 + salt);
        add_courses(
            mesh,
            work,
            [top[i], foot[i], foot[next], top[next]],
            random,
            lit,
        );
    }
}

/// `is_open` says, for the side that follows each corner of `top`, whether it can be seen.
fn add_top_stones(
    mesh: &mut MeshBuilder,
    land: &Land,
    cell: Cell,
    work: Stonework,
    (top, is_open): ([Vec3; 4], [bool; 4]),
    lit: impl Fn(Vec3, Vec3) -> Vec4,
) {
    for stone in land.stones(cell, 1.2 * work.stone, [0.0; 2]) {
        let is_capped = land.noise_at(stone.middle, Vec2::splat(2.2)) + 0.5 * stone.random > 0.25;
        let tone = 0.75 + 0.5 * (7.0 * stone.random).fract();
        let on_top = |uv: Vec2| point_on(top, uv);
        // The rise depends on the place alone, so that stones which share a corner agree on it.
        let raised = |uv: Vec2| {
            let noise = land.noise_at(cell.centre() + uv, Vec2::splat(13.0));
            on_top(uv) + Vec3::Y * ROUGHNESS * work.stone * (1.0 + noise) / 2.0
        };
        let corners = Vec::from_iter(stone.uvs.iter().map(|&uv| raised(uv)));
        mesh.face_by_corner(&corners, |i| {
            let (at, tone) = (corners[i], tone * stone.relief(cell, stone.uvs[i]));
            match is_capped {
                true => lit(linear(work.cap) * tone.powf(0.3), at),
                false => lit(linear(work.top) * tone, at),
            }
        });
        for (&left, &right) in stone.uvs.iter().zip(stone.uvs.iter().cycle().skip(1)) {
            let middle = left.midpoint(right);
            let gaps = [middle.x, 1.0 - middle.y, 1.0 - middle.x, middle.y];
            if (0..4).any(|side| gaps[side] < 1e-3 && is_open[side]) {
                let edge = if is_capped { work.cap } else { work.side };
                mesh.face(
                    &[raised(left), on_top(left), on_top(right), raised(right)],
                    |at| lit(linear(edge) * 0.8 * tone, at),
                );
            }
        }
    }
}

/// Fills a side with rows of stones. Each is darkest at its lower left, which shows the joints with no
/// faces of their own.
fn add_courses(
    mesh: &mut MeshBuilder,
    work: Stonework,
    side: [Vec3; 4],
    random: impl Fn(u64) -> f32,
    lit: impl Fn(Vec3, Vec3) -> Vec4,
) {
    let rows = (work.height / (0.55 * work.stone)).round().max(1.0) as u64;
    for row in 0..rows {
        let stones = (1.0 / work.stone).round().max(1.0) as u64 + row % 2;
        let joint = |i: u64| match i % stones {
            0 => (i / stones) as f32,
            _ => (i as f32 + 0.6 * (random(16 * row + i) - 0.5)) / stones as f32,
        };
        // Rows overlap a little, or light would show through the crack between them.
        let [upper, lower] =
            [-0.02, 1.02].map(|end| ((row as f32 + end) / rows as f32).clamp(0.0, 1.0));
        for i in 0..stones {
            let color =
                linear(work.side) * (0.7 + 0.6 * random(16 * row + i + 8)) * (1.1 - 0.35 * lower);
            let corners = [(i, upper), (i, lower), (i + 1, lower), (i + 1, upper)]
                .map(|(end, down)| point_on(side, Vec2::new(joint(end), down)));
            mesh.face_by_corner(&corners, |i| {
                lit(color * [0.95, 0.45, 0.7, 1.35][i], corners[i])
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{TestGame, content, level};

    #[test]
    fn walls_that_touch_are_joined_and_keep_to_their_cells_with_no_faces_between_them() {
        let props = r#"props: [(model: "masonry", at: (5, 1)), (model: "pine", at: (6, 1))]"#;
        let level = level(&TestGame::level_text("W......d #.###... ........", props));
        let land = Land::new(level.clone(), level.grid.clone(), content());
        let joined = |cell: Cell| Some((cell, land.joined_stonework(cell)?));
        let walls = Vec::from_iter(level.grid.cells().filter_map(joined));
        assert_eq!(
            Vec::from_iter(walls.iter().map(|(cell, _)| cell.x)),
            [2, 3, 4, 5]
        );

        let shade = Shade::of_ground(Vec3::Y, Rect::new(0.0, 0.0, 1.0, 1.0), 1.0, |_| 0.0);
        let mut mesh = MeshBuilder::default();
        for (cell, work) in walls {
            add_wall(&mut mesh, &land, &shade, cell, work);
        }
        let footprint = Rect::new(1.5, 0.5, 5.5, 1.5).inflate(1e-4);
        for (corners, normal, _) in mesh.triangles() {
            assert!(corners.iter().all(|at| footprint.contains(at.xz())));
            let is_inside = corners.iter().all(|at| (2.0..5.0).contains(&at.x));
            assert!(!(is_inside && normal.x.abs() > 0.9 && corners.iter().any(|at| at.y < 0.1)));
        }
    }
}
