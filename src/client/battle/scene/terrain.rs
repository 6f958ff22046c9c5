//! Meshes the land in chunks, as the camera comes near them.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use bevy::prelude::*;

use super::land::{CHASM_FLOOR, Land, SURROUND};
use crate::campaign::ActiveScenario;
use crate::client::camera::CameraRig;
use crate::client::render::palette::linear;
use crate::client::render::{
    Daylight, Finish, InScene, Materials, MeshBuilder, Models, Shade, clear_scene, palette,
};
use crate::content::Rgb;
use crate::content::{GameContent, Level, Light};
use crate::grid::LEVEL_HEIGHT;
use crate::grid::{Cell, DIRECTIONS, Grid, SIDES, Terrain, disc};

const CHUNK: i32 = 10;
/// This many chunks are meshed on each side of the camera's own, which covers the farthest zoom.
const CHUNKS_IN_VIEW: i32 = 6;

#[derive(Component)]
#[require(InScene, Transform, Visibility)]
pub(crate) struct TerrainView {
    land: Land,
    meshed: HashMap<IVec2, (Entity, Shade)>,
    /// The chunks whose meshes are out of date.
    stale: HashSet<IVec2>,
}

impl TerrainView {
    fn new(land: Land) -> Self {
        Self {
            land,
            meshed: HashMap::new(),
            stale: HashSet::new(),
        }
    }

    /// Returns whether scenery stands in the way of a ray.
    pub fn blocks(&self, from: Vec3, direction: Vec3) -> bool {
        self.meshed
            .get(&chunk_of(from.xz().round().as_ivec2()))
            .is_some_and(|(_, shade)| shade.blocks(from, direction))
    }

    pub fn change(&mut self, cell: Cell, terrain: Terrain) {
        Arc::make_mut(&mut self.land.grid).set_terrain(cell, terrain);
        self.mark_stale(cell);
    }

    pub fn change_height(&mut self, cell: Cell, height: u8) {
        Arc::make_mut(&mut self.land.grid).set_height(cell, height);
        self.mark_stale(cell);
    }

    fn mark_stale(&mut self, cell: Cell) {
        // A neighbour's side faces the changed cell, and may lie in the next chunk.
        self.stale
            .extend(disc(cell, 1).map(|near| chunk_of(IVec2::new(near.x, near.y))));
    }
}

fn chunk_of(point: IVec2) -> IVec2 {
    (point + SURROUND).div_euclid(IVec2::splat(CHUNK))
}

/// Replaces the scene with a level's land, and returns its bounds and its grids. Chunks of the last
/// land that look the same are kept.
pub(crate) fn replace_scene(
    world: &mut World,
    level: Arc<Level>,
    grid: Arc<Grid>,
) -> (Rect, Vec<(Vec3, Arc<Grid>)>) {
    let mut land = Land::new(level, grid, world.resource::<GameContent>().0.clone());
    if let Some(active) = world.get_resource::<ActiveScenario>() {
        land = land.with_neighbours(&active.door_levels);
    }
    let extent = (land.bounds(), land.grids());
    let mut views = world.query::<(Entity, &TerrainView)>();
    let kept = views
        .iter(world)
        .find_map(|(entity, view)| Some((entity, land.changes_since(&view.land)?)));
    if let Some((entity, _)) = kept {
        world.entity_mut(entity).remove::<InScene>();
    }
    clear_scene(world);

    let lamps = land.lamps(world.resource());
    world.spawn_batch(
        lamps
            .into_iter()
            .map(|(lamp, at)| (lamp, InScene, Transform::from_translation(at))),
    );
    let Some((entity, changes)) = kept else {
        world.spawn(TerrainView::new(land));
        return extent;
    };
    let mut entity = world.entity_mut(entity);
    let mut view = entity
        .insert(InScene)
        .get_mut::<TerrainView>()
        .expect("it was found by this");
    for cell in changes {
        // A cell's shadow falls on other cells, and the wilderness continues the map's rim, so
        // nearby chunks go stale too.
        let is_on_rim = SIDES.iter().any(|&side| !land.grid.contains(cell + side));
        let reach = Shade::MARGIN as i32 + if is_on_rim { SURROUND } else { 0 };
        let [low, high] = [-reach, reach].map(|by| chunk_of(IVec2::new(cell.x, cell.y) + by));
        view.stale.extend(chunks_between(low, high));
    }
    view.land = land;
    extent
}

fn chunks_between(low: IVec2, high: IVec2) -> impl Iterator<Item = IVec2> {
    (low.y..=high.y).flat_map(move |y| (low.x..=high.x).map(move |x| IVec2::new(x, y)))
}

pub(crate) fn mesh_chunks_in_view(
    mut commands: Commands,
    terrain: Single<(Entity, &mut TerrainView)>,
    camera: Single<(&CameraRig, Ref<Transform>)>,
    (models, materials): (Res<Models>, Res<Materials>),
    mut meshes: ResMut<Assets<Mesh>>,
) {
    let (entity, mut view) = terrain.into_inner();
    if !view.is_changed() && !camera.1.is_changed() {
        return;
    }
    for chunk in std::mem::take(&mut view.stale) {
        if let Some((old, _)) = view.meshed.remove(&chunk) {
            commands.entity(old).despawn();
        }
    }
    let Rect { min, max } = view.land.bounds().inflate(SURROUND as f32 - 0.5);
    let [first, last] = [min, max].map(|corner| chunk_of(corner.round().as_ivec2()));
    // The free camera can be far from the rig's focus.
    for (centre, reach) in [(camera.0.focus, CHUNKS_IN_VIEW), (camera.1.translation, 2)] {
        let centre = chunk_of(
            centre
                .xz()
                .clamp(Vec2::splat(-1e6), Vec2::splat(1e6))
                .as_ivec2(),
        );
        let (low, high) = ((centre - reach).max(first), (centre + reach).min(last));
        for chunk in chunks_between(low, high) {
            if !view.meshed.contains_key(&chunk) {
                let (mesh, shade) = mesh_chunk(&view.land, &models, chunk * CHUNK - SURROUND);
                let mut piece = commands.spawn(ChildOf(entity));
                if !mesh.is_empty() {
                    piece.insert((Mesh3d(meshes.add(mesh.build())), materials.scenery.clone()));
                }
                view.meshed.insert(chunk, (piece.id(), shade));
            }
        }
    }
}

fn mesh_chunk(land: &Land, models: &Models, corner: IVec2) -> (MeshBuilder, Shade) {
    let margin = Shade::MARGIN as i32;
    let cells = |margin: i32| {
        (-margin..CHUNK + margin).flat_map(move |y| {
            (-margin..CHUNK + margin).map(move |x| Cell::new(corner.x + x, corner.y + y))
        })
    };
    let area = Rect::from_corners(corner.as_vec2() - 0.5, (corner + CHUNK).as_vec2() - 0.5)
        .inflate(Shade::MARGIN);
    let mut shade = Shade::of_ground(Daylight::of(&land.level).to_sun(), area, 0.25, |point| {
        land.sculpted_height(point)
            .unwrap_or_else(|| land.column(Cell::containing(point)).1)
    });
    for (model, place) in cells(margin)
        .filter(|&cell| land.column(cell).0 != Terrain::Difficult)
        .flat_map(|cell| land.standing_on(cell))
    {
        shade.add(land.static_model(&model, models).shadow_proxy, place);
    }

    let subdivisions = subdivisions_for_lamps(&land.level, area);
    let mut mesh = MeshBuilder::default();
    for cell in cells(0).filter(|&cell| land.distance_outside(cell.centre()) < SURROUND as f32) {
        for (model, place) in land.standing_on(cell) {
            let model = land.static_model(&model, models);
            mesh.append_baked(&model.mesh, place, |point| {
                shade.sunlight(point, 2.0 * model.shadow_proxy.foot_radius * place.scale.x)
            });
        }
        let is_sculpted = land.is_shown_by_sculpture(cell);
        if !is_sculpted {
            add_top(&mut mesh, land, &shade, cell, subdivisions);
        }
        for side in SIDES
            .into_iter()
            .filter(|&side| !is_sculpted || land.sculpted_height((cell + side).centre()).is_none())
        {
            add_side(&mut mesh, land, &shade, cell, side);
        }
    }
    for (triangle, is_water) in cells(0).flat_map(|cell| land.sculpted_on(cell)) {
        mesh.face(&triangle.corners, |point| {
            // Ground beyond the map is darker, as the wilderness is, so that the playable edge shows.
            let wild = (2.0 * land.distance_outside(point.xz())).min(1.0);
            (linear(Rgb(triangle.color)) * (1.0 - 0.4 * wild)).extend(match () {
                _ if is_water => Finish::WATER,
                _ if triangle.glow => Finish::GLOW,
                _ => shade.sunlight(point + Vec3::Y * 0.08, 0.3),
            })
        });
    }
    (mesh, shade)
}

/// Returns how finely to subdivide each cell. Light is computed at vertices, so ground under a
/// level's own lamps needs more of them.
fn subdivisions_for_lamps(level: &Level, area: Rect) -> u32 {
    let subdivisions = |light: &Light| match *light {
        Light::Spot { aim, .. } if area.contains(aim) => 4,
        Light::Point { at, .. } | Light::Spot { at, .. } if area.contains(at) => 2,
        _ => 1,
    };
    level.lights.iter().map(subdivisions).max().unwrap_or(1)
}

fn add_top(mesh: &mut MeshBuilder, land: &Land, shade: &Shade, cell: Cell, subdivisions: u32) {
    let (terrain, height) = land.column(cell);
    // A tile on sculpted ground lies just over it.
    let height = height + land.sculpted_height(cell.centre()).map_or(0.0, |_| 0.1);
    let on_map = land.is_on_map(cell);
    // A faint chequer shows the cells without ruling lines on the snow.
    let chequer = if on_map && land.is_a_dark_square(cell) {
        0.94
    } else {
        1.0
    };
    let grain = chequer * (0.98 + 0.04 * land.random(cell, 0));
    let color = match terrain {
        Terrain::Floor if land.level.grid.terrain(cell) == Terrain::Water => {
            linear(palette::ICE) * grain
        }
        Terrain::Floor | Terrain::Wall if on_map => {
            land.floor_color(cell) * grain * (0.94 + 0.09 * height).min(1.1)
        }
        Terrain::Floor | Terrain::Wall => {
            land.floor_color(cell).lerp(linear(palette::SHADOW), 0.36) * grain
        }
        Terrain::Difficult => linear(palette::MARSH) * grain,
        Terrain::Water => linear(palette::WATER) * grain,
        Terrain::Chasm => linear(palette::NIGHT),
    };
    let lit = |point: Vec3| {
        color.extend(if terrain == Terrain::Water {
            Finish::WATER
        } else {
            shade.sunlight(point, 0.0)
        })
    };
    if on_map {
        // Small triangles are slow on a software renderer, so a cell is subdivided only if a shadow
        // crosses it.
        let centre = Vec3::new(cell.x as f32, height, cell.y as f32);
        let unlike = |offset: &IVec2| {
            (lit(centre + Vec3::new(offset.x as f32, 0.0, offset.y as f32) / 2.0).w - lit(centre).w)
                .abs()
                > 0.1
        };
        let crossed = terrain.is_passable(false) && DIRECTIONS.iter().any(unlike);
        return mesh.tile(centre, subdivisions.max(if crossed { 2 } else { 1 }), lit);
    }
    let [a, b, c, d] = [(-0.5, -0.5), (-0.5, 0.5), (0.5, 0.5), (0.5, -0.5)]
        .map(|offset| corner(land, cell.centre() + Vec2::from(offset), terrain, height));
    mesh.face(&[a, b, c], lit);
    mesh.face(&[a, c, d], lit);
}

/// Adds the face between a cell and a lower neighbour: rock if it is a cliff, and snow if it is a
/// step.
fn add_side(mesh: &mut MeshBuilder, land: &Land, shade: &Shade, cell: Cell, side: IVec2) {
    let ((terrain, top), (terrain_below, bottom)) = (land.column(cell), land.column(cell + side));
    if bottom >= top {
        return;
    }
    let ends =
        [side.perp(), -side.perp()].map(|along| cell.centre() + (side + along).as_vec2() / 2.0);
    let [top_left, top_right] = ends.map(|end| corner(land, end, terrain, top));
    let [bottom_left, bottom_right] = ends.map(|end| corner(land, end, terrain_below, bottom));
    let is_cliff = terrain_below == Terrain::Chasm
        || top - bottom > (land.level.grid.rules().cliff as f32 + 0.9) * LEVEL_HEIGHT;
    let color = match (terrain, terrain_below) {
        (Terrain::Water, _) | (_, Terrain::Water) => linear(palette::ICE) * 0.8,
        _ if is_cliff => linear(palette::ROCK) * (0.9 + 0.5 * land.random(cell, 10)),
        _ => linear(palette::SNOW).lerp(linear(palette::SHADOW), 0.6),
    };
    // The camera sees only some of the faces, so a rim marks the edge from every side.
    if land.is_on_map(cell) && terrain.is_passable(false) && terrain_below != Terrain::Water {
        let inward =
            Vec3::new(-side.x as f32, 0.0, -side.y as f32) * if is_cliff { 0.09 } else { 0.05 };
        let rim = [top_left + inward, top_left, top_right, top_right + inward]
            .map(|point| point + Vec3::Y * 0.012);
        mesh.face(&rim, |_| (color * 0.85).extend(0.6));
    }
    mesh.face(&[top_left, bottom_left, bottom_right, top_right], |point| {
        let color = if point.y <= CHASM_FLOOR {
            linear(palette::NIGHT) * 0.5
        } else {
            color
        };
        color.extend(shade.sunlight(point, 0.3))
    });
}

/// Returns a corner of a cell's surface. Water and the floors of chasms stay level, however rough
/// the land beside them is.
fn corner(land: &Land, at: Vec2, terrain: Terrain, height: f32) -> Vec3 {
    let lift = if terrain.is_passable(false) { 1.0 } else { 0.0 };
    Vec3::new(at.x, height, at.y) + land.roughness(at) * Vec3::new(1.0, lift, 1.0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{TestGame, content, level};

    #[test]
    fn a_change_redoes_one_chunk_and_on_its_border_the_next_too() {
        let level = level(&TestGame::level_text(&format!("W{}d ", "~".repeat(30)), ""));
        let stale_after = |x| {
            let mut view =
                TerrainView::new(Land::new(level.clone(), level.grid.clone(), content()));
            view.change(Cell::new(x, 0), Terrain::Floor);
            view.stale.len()
        };
        let first_of_a_chunk = 2 * CHUNK - SURROUND;
        assert_eq!(
            [
                stale_after(first_of_a_chunk + 4),
                stale_after(first_of_a_chunk)
            ],
            [1, 2]
        );
    }
}
