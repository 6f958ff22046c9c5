//! The top of one cell of land, with what covers it or floats on it.

use bevy::prelude::*;

use super::covers::Cover;
use super::land::{IN_THICK_FOG, Land};
use super::stones::{CORNERS, point_on};
use crate::client::render::palette::{self, linear};
use crate::client::render::{Finish, MeshBuilder, Shade, clip, normal_of};
use crate::grid::{Cell, DIRECTIONS, Terrain};

/// Each cover lies this far over the last, and under any track or overlay.
const COVER_LIFT: f32 = 0.0006;

pub(super) fn add_top(
    mesh: &mut MeshBuilder,
    land: &Land,
    shade: &Shade,
    cell: Cell,
    subdivisions: u32,
) {
    let (terrain, height) = land.column(cell);
    // A tile on sculpted ground lies just over it.
    let height = height + land.sculpted_height(cell.centre()).map_or(0.0, |_| 0.1);
    let finish = |point: Vec3| match terrain {
        Terrain::Water => Finish::WATER,
        _ => shade.sunlight(point, 0.0),
    };
    let [a, b, c, d] = CORNERS.map(|offset| corner(land, cell.centre() + offset, terrain, height));
    if terrain == Terrain::Water && land.distance_outside(cell.centre()) < IN_THICK_FOG {
        add_floe(mesh, land, cell, a.midpoint(c));
        add_ripple(mesh, land, cell, a.midpoint(c), None);
    } else if let Some(shallows) = land.shallows(cell) {
        add_ripple(mesh, land, cell, a.midpoint(c), Some(shallows));
    }
    let covers = land.covers(cell);
    let lit = |position: Vec3, uv: Vec2, cover| {
        let color = land.surface_color(cell, cell.centre() + uv - 0.5, cover);
        color.extend(finish(position))
    };
    // A road keeps its edges and its ruts as it leaves the map, or it would seem to end at a rock.
    let has_a_road = || {
        let (near, own) = land.nearest(cell);
        near.is_by_a_road(own) && !covers.is_empty()
    };
    if !land.is_on_map(cell) && !has_a_road() {
        if terrain != Terrain::Floor {
            // The sea and the abyss have no facets, so their triangles share vertices.
            let corners = [a, b, c, d].into_iter().zip(CORNERS);
            return mesh.polygon(corners.map(|(at, offset)| (at, lit(at, offset + 0.5, None))));
        }
        // The wilderness is faceted, so each of its triangles is covered wholly or not at all.
        for (corners, middle, salt) in [
            ([a, b, c], Vec2::new(-0.2, 0.2), 40),
            ([a, c, d], Vec2::new(0.2, -0.2), 41),
        ] {
            // Each facet has a tone of its own, or level ground would be a smear.
            let tone = 0.96 + 0.1 * land.random(cell, salt);
            if land.is_a_crag(cell) {
                let color =
                    land.crag_color(cell, cell.centre() + middle, normal_of(&corners)) * tone;
                mesh.face(&corners, |point| color.extend(finish(point)));
                continue;
            }
            let cover = land.cover_at(cell, cell.centre() + middle);
            mesh.face(&corners, |point| {
                let uv = (point - a.midpoint(c)).xz().signum() / 2.0 + 0.5;
                lit(point, uv, cover) * Vec3::splat(tone).extend(1.0)
            });
        }
        return;
    }
    // Small triangles are slow on a software renderer, so a cell is subdivided only if its colour
    // must change within it.
    let centre = Vec3::new(cell.x as f32, height, cell.y as f32);
    let is_unlike = |offset: &IVec2| {
        let edge = centre + Vec3::new(offset.x as f32, 0.0, offset.y as f32) / 2.0;
        (finish(edge) - finish(centre)).abs() > 0.1
    };
    let is_detailed = match terrain {
        _ if !land.is_on_map(cell) => false,
        Terrain::Floor | Terrain::Difficult => DIRECTIONS.iter().any(is_unlike),
        // A pool or a brook that is all shore needs a vertex in its middle, to be deep there.
        Terrain::Water => CORNERS.iter().all(|corner| {
            land.share_round(cell.centre() + corner, |it, _| it == Terrain::Water) < 1.0
        }),
        Terrain::Wall | Terrain::Chasm => false,
    };
    let vertex = |uv: Vec2, cover| {
        let at = point_on([a, b, c, d], uv);
        (at, lit(at, uv, cover))
    };
    let subdivisions = subdivisions.max(1 + u32::from(is_detailed));
    add_layers(mesh, land, cell, &covers, subdivisions, vertex);
}

/// Adds the covers of a cell, and the ground that shows between them. `vertex` gives the position and the
/// colour of a cover, or of the bare ground, at coordinates on the cell.
fn add_layers(
    mesh: &mut MeshBuilder,
    land: &Land,
    cell: Cell,
    covers: &[Cover],
    subdivisions: u32,
    vertex: impl Fn(Vec2, Option<Cover>) -> (Vec3, Vec4),
) {
    let depth = |cover, uv: Vec2| land.depth_in(cover, cell, cell.centre() + uv - 0.5);
    let samples = || (0..9).map(|i| UVec2::new(i % 3, i / 3).as_vec2() / 2.0);
    let whole = covers.iter().rposition(|&cover| {
        land.is_solid(cover, cell) && samples().all(|uv| depth(cover, uv) > 0.0)
    });
    let is_under_a_wall = land.joined_stonework(cell).is_some();
    // The top layer is built first, so that the depth test spares what it hides.
    for (layer, &cover) in covers.iter().enumerate().skip(whole.unwrap_or(0)).rev() {
        let lift = Vec3::Y * COVER_LIFT * (layer + 1 - whole.unwrap_or(0)) as f32;
        let fragments = match is_under_a_wall {
            true => Vec::new(),
            false => land.pattern(cover, cell),
        };
        let hides_all = fragments.iter().map(|(it, ..)| it.area()).sum::<f32>() > 0.999;
        // Fragments that take the ground's place lie level with it, or a crack would show round them.
        let pattern_lift = (lift + Vec3::Y * COVER_LIFT / 2.0) * f32::from(!hides_all);
        for (fragment, tone, relief) in fragments {
            mesh.polygon(fragment.uvs.iter().map(|&uv| {
                let (at, color) = vertex(uv, Some(cover));
                let tone = Vec3::splat(tone * 1.0.lerp(fragment.relief(cell, uv), relief));
                (at + pattern_lift, color * tone.extend(1.0))
            }));
        }
        if hides_all {
            return;
        }
        if whole == Some(layer) || !land.is_solid(cover, cell) {
            continue;
        }
        let rims = land.rims_of(cover, cell);
        for quarter in CORNERS {
            let square = CORNERS.map(|offset| (0.5 + (quarter + offset) / 2.0).extend(0.0));
            let bands = rims.iter().map(|&(depths, color)| (depths, Some(color)));
            for ([from, to], own) in bands.chain([([0.0, f32::MAX], None)]) {
                let inside = clip(&square, |uv| depth(cover, uv.xy()) - from);
                let covered = clip(&inside, |uv| to - depth(cover, uv.xy()));
                if covered.len() >= 3 {
                    let corners = covered.iter().map(|uv| vertex(uv.xy(), Some(cover)));
                    let lift = lift + Vec3::Y * own.map_or(0.0, |_| COVER_LIFT / 2.0);
                    mesh.polygon(corners.map(|(at, color)| {
                        (at + lift, own.map_or(color, |it| it.extend(color.w)))
                    }));
                }
            }
        }
    }
    mesh.tile(subdivisions, |uv| vertex(uv, whole.map(|i| covers[i])));
}

/// Adds a sliver of drifting ice to some cells. It is too small to be taken for a place to stand.
pub(super) fn add_floe(mesh: &mut MeshBuilder, land: &Land, cell: Cell, centre: Vec3) {
    if land.random(cell, 14) > 0.16 {
        return;
    }
    let stray = |salt| land.random(cell, salt) - 0.5;
    let middle = centre + Vec3::new(0.4 * stray(15), 0.03, 0.4 * stray(16));
    let corners = [0, 1, 2, 3, 4].map(|i| {
        let way = Vec2::from_angle(-1.257 * i as f32 + 6.0 * stray(17));
        middle + Vec3::new(1.3 * way.x, 0.0, way.y) * (0.12 + 0.1 * stray(20 + i))
    });
    mesh.face(&corners, |_| linear(palette::ICE).extend(Finish::WATER));
}

/// Adds the pale crest of a wavelet to some cells of deep water, and to each of `shallows`.
fn add_ripple(
    mesh: &mut MeshBuilder,
    land: &Land,
    cell: Cell,
    centre: Vec3,
    shallows: Option<Cover>,
) {
    if land.random(cell, 14) < 0.62 && shallows.is_none() {
        return;
    }
    let stray = |salt| land.random(cell, salt) - 0.5;
    let middle = centre + Vec3::new(0.2 * stray(15), 0.03, 0.7 * stray(16));
    let half = Vec3::X * (0.26 + 0.2 * stray(17));
    let corners = [middle - half, middle + half, middle - Vec3::Z * 0.07];
    let water = land.surface_color(cell, middle.xz(), shallows);
    mesh.face(&corners, |_| {
        water.lerp(linear(palette::ICE), 0.22).extend(Finish::WATER)
    });
}

/// Returns a corner of a cell's surface. Water and the floors of chasms stay level, however rough
/// the land beside them is.
pub(super) fn corner(land: &Land, at: Vec2, terrain: Terrain, height: f32) -> Vec3 {
    let lift = if terrain.is_passable(false) { 1.0 } else { 0.0 };
    let shift = land.rounding(at) + land.flare(at, height);
    // Ground that was rounded or sloped would bury stairs.
    let is_square = shift == Vec2::ZERO || land.is_beside_stairs(at);
    let rounded = if is_square { at } else { at + shift };
    Vec3::new(rounded.x, height + land.crag_at(at), rounded.y)
        + land.roughness(at) * Vec3::new(1.0, lift, 1.0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{TestGame, content, level};

    #[test]
    fn shores_are_rounded_but_each_corner_stays_near_its_place_and_a_wall_stays_square() {
        let level = level(&TestGame::level_text("W..~~.. ..~~._. .~~..#. ...~..d", ""));
        let land = Land::new(level.clone(), level.grid.clone(), content());
        let rounding = |cell: Cell| land.rounding(cell.centre() + 0.5);
        assert!(
            level
                .grid
                .cells()
                .all(|cell| rounding(cell).abs().max_element() < 0.25)
        );
        assert!(rounding(Cell::new(2, 0)).cmplt(Vec2::ZERO).all());
        assert_eq!(rounding(Cell::new(4, 1)), Vec2::ZERO);
    }

    #[test]
    fn a_step_slopes_but_each_cell_still_shows_its_own_height_at_its_middle() {
        let level = level(&TestGame::level_text("W.... .1.3. .911_ ....d", ""));
        let land = Land::new(level.clone(), level.grid.clone(), content());
        for cell in level.grid.cells() {
            let (terrain, height) = land.column(cell);
            let corners = CORNERS
                .map(|it| corner(&land, cell.centre() + it, terrain, height).xz() - cell.centre());
            assert!(
                (0..4).all(|i| corners[(i + 1) % 4].perp_dot(corners[i]) > 0.0),
                "{cell:?}"
            );
        }
        let west = |height| land.flare(Vec2::new(0.5, 0.5), height).x;
        assert!(west(0.0) < 0.0 && 0.0 < west(0.6));
    }

    #[test]
    fn a_ridge_of_one_cell_keeps_over_half_its_width_at_its_end() {
        let land = Land::of_map("W.... .222. ....d", "");
        let (terrain, height) = land.column(Cell::new(1, 1));
        let [back, front] = [0.5, 1.5].map(|y| corner(&land, Vec2::new(0.5, y), terrain, height));
        assert!(front.z - back.z > 0.6, "{back} {front}");
    }
}
