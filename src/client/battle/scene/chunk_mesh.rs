//! Builds one chunk of land: its ground, what stands on it, and their shadows.

use bevy::prelude::*;

use super::cast_shadows::add_shadow;
use super::drifts::{add_drifts, add_mound, add_terraces};
use super::far_shores::add_pinnacle;
use super::ground_color::WILDERNESS;
use super::ground_mesh::{add_floe, add_top};
use super::land::{Land, SURROUND};
use super::pool_corners::add_pool_corner;
use super::sides::add_side;
use super::stairs_mesh::add_stairs;
use super::stonework::add_wall;
use crate::client::render::palette::linear;
use crate::client::render::{Daylight, Finish, MeshBuilder, Models, Shade, normal_of};
use crate::content::{Level, Light, Rgb, Triangle};
use crate::grid::{Cell, SIDES, Terrain};

/// The cells along a chunk's side.
pub(super) const CHUNK: i32 = 10;

/// A lower model hides nobody, and its baked shade would be only a stain.
const KNEE_HIGH: f32 = 0.6;
/// The share of the sun that reaches what grows in the wilderness.
const WILD_SUN: f32 = 0.2;
/// What grows there has this share of the ground's mist, or it would seem to be see-through.
const TREE_MIST: f32 = 0.7;
/// A model is built from its `far` parts if it has less than this scale, or stands farther than this from the map.
const SMALL: f32 = 0.6;
const FAR: f32 = 2.0;

pub(super) struct ChunkMesh {
    pub solid: MeshBuilder,
    pub cast_shadows: MeshBuilder,
    /// The heights of all that stands on the chunk and round it.
    pub shade: Shade,
}

pub(super) fn mesh_chunk(
    land: &Land,
    models: &Models,
    daylight: &Daylight,
    corner: IVec2,
) -> ChunkMesh {
    let cells = |margin: i32| {
        (-margin..CHUNK + margin).flat_map(move |y| {
            (-margin..CHUNK + margin).map(move |x| Cell::new(corner.x + x, corner.y + y))
        })
    };
    let area = Rect::from_corners(corner.as_vec2() - 0.5, (corner + CHUNK).as_vec2() - 0.5)
        .inflate(Shade::MARGIN);
    let mut shade = Shade::of_ground(daylight.to_sun(), area, 0.25, |point| land.height_at(point));
    let shadow_casters = |cell| {
        let standing = land.standing_on(cell).into_iter();
        let placed = standing.map(|(id, place)| (land.static_model(&id, &place, models), place));
        placed.filter(|(model, _)| !model.is_an_arch)
    };
    let add_to_shade = |shade: &mut Shade, cells: Vec<Cell>| {
        for (model, place) in cells.into_iter().flat_map(shadow_casters) {
            if model.shadow_proxy.height * place.scale.y > KNEE_HIGH {
                shade.add(model.shadow_proxy, place);
            }
        }
    };
    let (sharp, baked) = cells(Shade::MARGIN as i32)
        .filter(|&cell| land.column(cell).0 != Terrain::Difficult)
        .partition(|&cell| land.casts_sharp_shadows(cell));
    add_to_shade(&mut shade, baked);

    let (mut solid, mut cast_shadows) = (MeshBuilder::default(), MeshBuilder::default());
    // What the usual camera sees first is built first, so that the depth test spares what it hides.
    let front_to_back = cells(0).rev();
    for cell in front_to_back.filter(|&cell| land.distance_outside(cell.centre()) < SURROUND as f32)
    {
        let (first, mist) = (solid.vertex_count(), land.mist_on(cell));
        let standing = match land.joined_stonework(cell) {
            Some(stonework) => {
                add_wall(&mut solid, land, &shade, cell, stonework);
                Vec::new()
            }
            None => land.standing_on(cell),
        };
        // Wild trees and rocks are as dim as their ground, or their snow would outshine the map.
        let is_wild = !land.is_on_map(cell) && !land.props.contains_key(&cell);
        let sun = if is_wild { WILD_SUN } else { 1.0 };
        let casts = land.casts_sharp_shadows(cell);
        let standing = standing.iter().map(|(model, place)| (model, *place, casts));
        let litter = land
            .litter_on(cell)
            .into_iter()
            .chain(land.shore_stone_on(cell))
            .chain(land.corner_stones_on(cell))
            .chain(land.edge_rocks_on(cell))
            .map(|(model, place)| (model, place, false));
        for (model, place, casts) in standing.chain(litter) {
            let model = land.static_model(model, &place, models);
            if casts && !model.is_an_arch {
                add_shadow(
                    &mut cast_shadows,
                    (land, &shade, daylight),
                    &model.mesh,
                    place,
                );
            }
            let is_minor =
                place.scale.x < SMALL || (is_wild && land.distance_outside(cell.centre()) > FAR);
            let mesh = model.far.as_ref().filter(|_| is_minor);
            solid.append_baked(mesh.unwrap_or(&model.mesh), place, |point| {
                sun * shade.sunlight(point, 2.0 * model.shadow_proxy.foot_radius * place.scale.x)
            });
        }
        // A wild tree is misted as a whole, or it would fade like a ghost. A prop is a landmark, and has mist only in the valley.
        let at_the_ground = TREE_MIST * mist(cell.centre().extend(land.column(cell).1 + 1.0).xzy());
        if is_wild || land.is_in_the_valley(cell) {
            solid.add_mist(first, |at| if is_wild { at_the_ground } else { mist(at) });
        }
        let first = solid.vertex_count();
        add_ground(&mut solid, land, &shade, cell);
        solid.add_mist(first, mist);
    }
    for (triangle, is_water) in cells(0).flat_map(|cell| land.sculpted_on(cell)) {
        add_sculpted(&mut solid, land, &shade, triangle, is_water);
    }
    add_to_shade(&mut shade, sharp);
    ChunkMesh {
        solid,
        cast_shadows,
        shade,
    }
}

fn add_ground(mesh: &mut MeshBuilder, land: &Land, shade: &Shade, cell: Cell) {
    let is_sculpted = land.is_shown_by_sculpture(cell);
    if !is_sculpted {
        add_drifts(mesh, land, shade, cell);
        add_mound(mesh, land, shade, cell);
        let subdivisions = subdivisions_for_lamps(&land.level, cell);
        add_pinnacle(mesh, land, shade, cell);
        add_top(mesh, land, shade, cell, subdivisions);
    } else if let Some((water, _)) = land.sculpted_on(cell).find(|&(_, is_water)| is_water) {
        add_floe(mesh, land, cell, water.corners.iter().sum::<Vec3>() / 3.0);
    }
    for side in SIDES
        .into_iter()
        .filter(|&side| !is_sculpted || land.sculpted_height((cell + side).centre()).is_none())
    {
        add_stairs(mesh, land, shade, cell, side);
        add_pool_corner(mesh, land, shade, cell, side);
        add_side(mesh, land, shade, cell, side);
    }
}

fn add_sculpted(
    mesh: &mut MeshBuilder,
    land: &Land,
    shade: &Shade,
    triangle: Triangle,
    is_water: bool,
) {
    let own = linear(Rgb(triangle.color));
    // Ground beyond the map is darker, as the wilderness is, so that the playable edge shows.
    let wildness = |point: Vec3| (2.0 * land.distance_outside(point.xz())).min(1.0);
    let lit = |point: Vec3| {
        let color = if is_water {
            land.sculpted_water_color(own, point.xz())
        } else {
            own
        };
        (color * 1.0.lerp(WILDERNESS, wildness(point))).extend(match () {
            _ if is_water => Finish::WATER,
            _ if triangle.glow => Finish::GLOW,
            _ => shade.sunlight(point + Vec3::Y * 0.08, 0.3),
        })
    };
    let is_a_slope = normal_of(&triangle.corners).y > 0.8;
    if is_a_slope && !is_water && triangle.corners.into_iter().any(|at| wildness(at) < 1.0) {
        let shaded = |point, depth: f32| {
            let depth = depth * (1.0 - wildness(point));
            lit(point) * Vec3::ONE.lerp(land.shade_tint() * 0.45, depth).extend(1.0)
        };
        add_terraces(mesh, triangle.corners, shaded);
    }
    mesh.face(&triangle.corners, lit);
}

/// Returns how finely to subdivide a cell. Light is computed at vertices, so ground under a
/// level's own lamps needs more of them.
fn subdivisions_for_lamps(level: &Level, cell: Cell) -> u32 {
    /// The light of a lamp with this range fades too slowly for its vertices to show.
    const WIDE: f32 = 9.0;

    let distance = |point: Vec2| point.distance(cell.centre());
    let subdivisions = |light: &Light| match *light {
        Light::Spot { aim, range, .. } if distance(aim) < range => 4,
        Light::Point { at, range, .. } if distance(at) < range && range < WIDE => 2,
        _ => 1,
    };
    level.lights.iter().map(subdivisions).max().unwrap_or(1)
}
