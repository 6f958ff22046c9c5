//! The sides of one cell of land: steps, cliffs, shores and waterfalls.

use bevy::prelude::*;

use super::corners::ends_of;
use super::covers::Cover;
use super::drifts::add_snowbank;
use super::ground_mesh::corner;
use super::land::{CHASM_FLOOR, Land};
use super::steps::add_step;
use super::water_edges::{add_beach, add_shore, add_waterfall};
use crate::client::render::{Finish, MeshBuilder, Shade};
use crate::grid::{Cell, Terrain};

/// How far down a step or a cliff its snow hangs.
const LIP: f32 = 0.09;
/// In the wilderness, any step higher than this is a rock face.
const CRAG: f32 = 0.5;
/// A cliff that is higher than this has two beds of rock.
const TALL: f32 = 2.8;
/// Farther than this outside the map, faces are plain, since a software renderer is slow to draw small triangles.
const DETAILED: f32 = 1.5;
/// Farther out than this, only a far shore has a lip or ice round it.
const EDGED: f32 = 4.5;
/// Rock has at most this share of the ground's brightness.
const MAX_ROCK_SHARE: f32 = 0.2;
/// A side rises this far over its cell's top, so that the rim which joins it lies clear of the ground.
const RIM_LIFT: Vec3 = Vec3::new(0.0, 0.012, 0.0);

/// What lies between a cell and a lower neighbour. Only what cannot be walked is rock.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Face {
    Step,
    /// The low edge of the land by water.
    Shore,
    /// The edge of a ford, where its water deepens.
    Shelf(Cover),
    /// A low edge of rock round the map.
    Bank,
    Cliff,
    Waterfall,
    /// The ridge of rock that keeps water out of a chasm.
    Dam,
}

impl Land {
    fn face(&self, cell: Cell, side: IVec2) -> Face {
        let ((terrain, top), (below, bottom)) = (self.column(cell), self.column(cell + side));
        let is_on_map = self.is_on_map(cell) && self.is_on_map(cell + side);
        let steepest = match is_on_map {
            true => self.highest_step(),
            false => CRAG,
        };
        match (terrain, below) {
            (Terrain::Water, Terrain::Chasm) => Face::Dam,
            (Terrain::Water, _) => Face::Waterfall,
            _ if below == Terrain::Chasm || top - bottom > steepest => Face::Cliff,
            (_, Terrain::Water) => self.shallows(cell).map_or(Face::Shore, Face::Shelf),
            _ if !is_on_map => Face::Bank,
            _ => Face::Step,
        }
    }

    /// Whether a cell of the map is a low bank over some water.
    pub(super) fn is_a_shore(&self, cell: Cell, water: Cell) -> bool {
        self.is_on_map(cell)
            && self.sculpted_height(cell.centre()).is_none()
            && self.column(cell).1 > self.column(water).1
            && self.face(cell, water - cell) == Face::Shore
    }

    pub(super) fn face_color(&self, cell: Cell, side: IVec2) -> Vec3 {
        let (ground, rock) = (self.ground_color(), self.rock_color());
        let rock = match self.is_on_map(cell) {
            // On dark ground the rock is darker still, or tiers would run together.
            true => rock * (MAX_ROCK_SHARE * ground.y / rock.y.max(1e-3)).clamp(0.4, 0.7),
            false => self.wild_rock_color() * 0.7,
        };
        let surface = |cover| self.surface_color(cell, cell.centre(), cover);
        let color = match self.face(cell, side) {
            Face::Step => surface(None) * self.shade_tint() * 0.5,
            Face::Shore => rock.lerp(surface(None) * self.shade_tint(), 0.12),
            Face::Shelf(cover) => surface(Some(cover)),
            Face::Bank | Face::Cliff => rock,
            // The face under a lake is pale, or the lake would seem to hang in the air.
            Face::Dam => rock.lerp(ground, 0.16),
            Face::Waterfall => surface(None),
        };
        // A chasm in high ground is dark from its brink, or it would look like a cliff with ground below.
        let is_a_chasm =
            self.column(cell + side).0 == Terrain::Chasm && self.is_on_map(cell + side);
        let rise = self.column(cell).1.max(0.0) * f32::from(is_a_chasm);
        color * CHASM_FLOOR / (CHASM_FLOOR - rise)
    }
}

/// Adds the face between a cell and a lower neighbour, and what lies along its brink or its foot.
pub(super) fn add_side(
    mesh: &mut MeshBuilder,
    land: &Land,
    shade: &Shade,
    cell: Cell,
    side: IVec2,
) {
    let ((terrain, top), (terrain_below, bottom)) = (land.column(cell), land.column(cell + side));
    if bottom >= top {
        return;
    }
    let ends = ends_of(cell, side);
    let touches_the_map = land.is_on_map(cell) || land.is_on_map(cell + side);
    let lift = RIM_LIFT * f32::from(touches_the_map);
    let [top_left, top_right] = ends.map(|end| corner(land, end, terrain, top) + lift);
    let [bottom_left, bottom_right] = ends.map(|end| corner(land, end, terrain_below, bottom));
    let corners = [top_left, bottom_left, bottom_right, top_right];
    let face = land.face(cell, side);
    let color = land.face_color(cell, side);
    let (outside, is_cut_off) = (land.distance_outside(cell.centre()), land.is_cut_off(cell));
    match (face, terrain_below) {
        (Face::Waterfall, _) => return add_waterfall(mesh, land, (color, side), corners),
        (Face::Shelf(_), _) => {
            // A shelf blends into the deep water, or it would look like a dam across the stream.
            let deep = |end| land.surface_color(cell + side, end, None);
            let colors = [color, deep(ends[0]), deep(ends[1]), color];
            return mesh.polygon(
                corners
                    .into_iter()
                    .zip(colors.map(|it| it.extend(Finish::WATER))),
            );
        }
        (Face::Dam, _) => add_dam(mesh, (land, shade), [top_left, top_right], color),
        _ if outside > EDGED && !land.is_a_far_shore(cell) => {}
        (_, Terrain::Water) => {
            add_shore(mesh, land, cell + side, ends, [bottom_left, bottom_right])
        }
        _ if is_cut_off || face == Face::Step => {}
        _ => add_brink(mesh, (land, shade), cell, corners, color),
    }
    match face {
        Face::Step if !is_cut_off => add_step(mesh, (land, shade), (cell, side), corners),
        Face::Cliff | Face::Dam => {
            // A cliff overlaps the ground and the cliffs that it runs into, or the fog would show through the cracks
            // as a dotted line. At an outer corner the overlap would stick out instead.
            let along = (top_right - top_left).normalize_or_zero() * 0.025;
            let [left, right] = [side.perp(), -side.perp()]
                .map(|hand| along * f32::from(land.column(cell + hand).1 > bottom.midpoint(top)));
            let down = Vec3::NEG_Y * 0.02;
            let corners = [
                top_left,
                bottom_left - left + down,
                bottom_right + right + down,
                top_right,
            ];
            let add_cliff = if outside < DETAILED {
                add_rock_face
            } else {
                add_plain_cliff
            };
            add_cliff(mesh, (land, shade), (cell, side), corners, color)
        }
        Face::Shore => add_beach(mesh, (land, shade), (cell, ends), corners, color),
        _ => mesh.face(&corners, lit(land, shade, color)),
    }
    // Snow against a cliff of the map would make it look like a slope that can be walked.
    if matches!(face, Face::Cliff | Face::Bank) && !land.is_on_map(cell) {
        add_snowbank(mesh, (land, shade), cell + side, corners);
    }
}

/// Returns the colour of a face at each point, which fades into the dark of a chasm.
pub(super) fn lit(land: &Land, shade: &Shade, color: Vec3) -> impl Fn(Vec3) -> Vec4 {
    move |point| {
        let depth = (point.y / CHASM_FLOOR).clamp(0.0, 1.0).powf(0.9);
        let color = color.lerp(land.abyss_color(point.xz()), depth);
        color.extend(shade.sunlight(point, 0.3))
    }
}

/// Returns how far a face is turned from the usual camera, from 0 to 1, by the points at its top and at its foot.
pub(super) fn turn_away(top: Vec3, foot: Vec3) -> f32 {
    /// The way that the usual camera looks, along the ground.
    const AWAY: Vec2 = Vec2::new(0.2, -0.98);

    (1.6 * (foot - top).xz().normalize_or_zero().dot(AWAY) + 0.2).clamp(0.0, 1.0)
}

/// Adds a pale lip. Where the face is turned from the usual camera, the lip darkens to its `color` and stands for it.
fn add_brink(
    mesh: &mut MeshBuilder,
    (land, shade): (&Land, &Shade),
    cell: Cell,
    [top_left, bottom_left, bottom_right, top_right]: [Vec3; 4],
    color: Vec3,
) {
    const WIDTH: f32 = 0.11;

    if !land.column(cell).0.is_passable(false) || !land.is_on_map(cell) {
        return;
    }
    let pale = land.surface_color(cell, cell.centre(), None) * 1.15;
    // Each end is placed by its corner alone, so that the lip runs on round the cliff.
    let [(left, inside_left), (right, inside_right)] =
        [(top_left, bottom_left), (top_right, bottom_right)].map(|(top, foot)| {
            let inward = (top - foot).with_y(0.0).normalize_or_zero() * WIDTH;
            let lip = pale.lerp(color, turn_away(top, foot));
            ((top, lip), (top + inward, lip))
        });
    let strip = [inside_left, left, right, inside_right];
    mesh.polygon(
        strip
            .map(|(at, lip)| (at, lip.extend(shade.sunlight(at, 0.3))))
            .into_iter(),
    );
}

/// Adds a jagged ridge with a snowy crest along a brink. It is too sharp to be taken for a path.
fn add_dam(
    mesh: &mut MeshBuilder,
    (land, shade): (&Land, &Shade),
    [left, right]: [Vec3; 2],
    rock: Vec3,
) {
    let inward = Vec3::Y.cross(right - left).normalize_or_zero();
    let peak = 0.5 + 0.5 * land.noise_at(left.xz(), Vec2::splat(11.0));
    let ends = [-0.25, 1.25].map(|along| left.lerp(right, along) - inward * 0.2 - Vec3::Y * 0.1);
    let [left_foot, right_foot] = ends.map(|at| at + inward * (0.75 + 0.3 * peak));
    let [left_top, right_top] = [(0.0, 0.3 + 0.5 * peak), (0.9, 0.8 - 0.5 * peak)]
        .map(|(along, height)| left.lerp(right, along) + inward * 0.16 + Vec3::Y * height);
    let color = |at: Vec3| {
        let snow = ((at.y - left.y) * 2.0).min(1.0);
        lit(land, shade, rock.lerp(land.ground_color() * 0.8, snow))(at)
    };
    mesh.face(&[left_top, ends[0], ends[1], right_top], color);
    mesh.face(&[right_top, right_foot, left_foot, left_top], color);
    mesh.face(&[left_top, left_foot, ends[0]], color);
    mesh.face(&[right_top, ends[1], right_foot], color);
}

/// Adds rugged rock, under an overhang of snow.
fn add_rock_face(
    mesh: &mut MeshBuilder,
    (land, shade): (&Land, &Shade),
    (cell, side): (Cell, IVec2),
    [top_left, bottom_left, bottom_right, top_right]: [Vec3; 4],
    color: Vec3,
) {
    let (outward, drop) = (side.extend(0).xzy().as_vec3(), top_left.y - bottom_left.y);
    let lit = |color| lit(land, shade, color);
    let [lip_left, lip_right] = [top_left, top_right].map(|corner| corner - Vec3::Y * LIP);
    let random = |salt| land.random(cell + side * 7, salt);
    let eave = lip_left.lerp(lip_right, 0.2 + 0.6 * random(13)) + outward * 0.1
        - Vec3::Y * 0.2 * random(14);
    let overhang = match land.is_on_map(cell) {
        true => land.ground_color() * land.shade_tint() * 1.25,
        false => land.wild_rock_color(),
    };
    mesh.face(
        &[top_left, lip_left, eave, lip_right, top_right],
        lit(overhang),
    );
    // Four facets meet at a knob, which makes a rock face of a flat one. A tall cliff has two beds of them.
    let seam = |top: Vec3, bottom: Vec3| {
        let share = 0.42 + 0.2 * land.noise_at(top.xz() + 71.0, Vec2::splat(5.0));
        top.lerp(bottom, share)
    };
    let mut seams = vec![[lip_left, lip_right], [bottom_left, bottom_right]];
    if drop > TALL {
        seams.insert(
            1,
            [seam(lip_left, bottom_left), seam(lip_right, bottom_right)],
        );
    }
    for (bed, (salt, jut)) in seams.windows(2).zip([(0, 0.08), (100, 0.38)]) {
        let ([left, right], [low_left, low_right]) = (bed[0], bed[1]);
        let knob = left.lerp(right, 0.25 + 0.5 * random(salt + 10))
            + outward * (jut + 0.12 * random(salt + 11))
            - Vec3::Y * drop.min(1.4) * (0.3 + 0.4 * random(salt + 12));
        let round = [left, low_left, low_right, right, left];
        for (edge, salt) in round.windows(2).zip(salt + 30..) {
            mesh.face(
                &[edge[0], edge[1], knob],
                lit(color * (0.7 + 0.8 * random(salt))),
            );
        }
    }
}

/// Adds a cliff of two facets.
fn add_plain_cliff(
    mesh: &mut MeshBuilder,
    (land, shade): (&Land, &Shade),
    (cell, side): (Cell, IVec2),
    corners: [Vec3; 4],
    color: Vec3,
) {
    for (facet, salt) in [([0, 1, 2], 30), ([0, 2, 3], 31)] {
        let tone = 0.6 + 0.8 * land.random(cell + side * 7, salt);
        mesh.face(&facet.map(|i| corners[i]), lit(land, shade, color * tone));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::SIDES;
    use crate::testing::{TestGame, content, level};

    #[test]
    fn a_face_is_a_step_where_it_can_be_walked_and_a_cliff_where_it_cannot() {
        let level = level(&TestGame::level_text("W.1242 .13.95 2.2..d", ""));
        let (land, grid) = (
            Land::new(level.clone(), level.grid.clone(), content()),
            &level.grid,
        );
        let sides = grid.cells().flat_map(|cell| SIDES.map(|side| (cell, side)));
        let drops = sides.filter(|&(cell, side)| {
            grid.contains(cell + side) && grid.height(cell + side) < grid.height(cell)
        });
        let mut seen = Vec::new();
        for (cell, side) in drops {
            let is_a_cliff = grid.has_cliff_between(cell, cell + side);
            let face = if is_a_cliff { Face::Cliff } else { Face::Step };
            assert_eq!(land.face(cell, side), face, "{cell:?} {side}");
            seen.push(face);
        }
        assert!(seen.contains(&Face::Cliff) && seen.contains(&Face::Step));
    }

    #[test]
    fn a_river_has_a_shore_except_where_it_meets_a_ford() {
        let ford = r##"paving: [(at: (2, 1), size: (1, 1), color: "#6a9fb8", pattern: Shallows)]"##;
        let land = Land::of_map("W.~.. ..... ..~.d", ford);
        assert_eq!(land.face(Cell::new(1, 0), IVec2::X), Face::Shore);
        for side in [IVec2::Y, IVec2::NEG_Y] {
            assert_eq!(
                land.face(Cell::new(2, 1), side),
                Face::Shelf(Cover::Paving(0))
            );
        }
    }
}
