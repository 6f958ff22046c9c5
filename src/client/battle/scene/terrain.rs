//! Meshes the land in chunks, as the camera comes near them.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use bevy::prelude::*;

use super::drifts::{add_drift, add_terraces};
use super::ground_mesh::{add_floe, add_side, add_top};
use super::land::{Land, SURROUND};
use super::stonework::add_wall;
use crate::campaign::ActiveScenario;
use crate::client::camera::{CameraRig, ground_in_view};
use crate::client::render::palette::linear;
use crate::client::render::{
    Daylight, Finish, InScene, Materials, MeshBuilder, Models, Shade, clear_scene,
};
use crate::content::Rgb;
use crate::content::{GameContent, Level, Light};
use crate::grid::{Cell, Grid, SIDES, Terrain, disc};

const CHUNK: i32 = 10;
/// This many chunks are meshed on each side of the camera's own, which covers the farthest zoom.
const CHUNKS_IN_VIEW: i32 = 6;
/// No land is meshed for a look at the ground from farther than this, in cells.
const FARTHEST_SIGHT: f32 = 300.0;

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
        // The shores and the shade round the changed cell may lie in the next chunk.
        self.stale
            .extend(disc(cell, 3).map(|near| chunk_of(IVec2::new(near.x, near.y))));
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
    Models::add_imported(world);
    land.build_props(&mut world.resource_mut());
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
    // The free camera can be far from the rig's focus, and so can what it looks at.
    let seen = ground_in_view(&camera.1)
        .filter(|point| point.distance(camera.1.translation) < FARTHEST_SIGHT)
        .unwrap_or(camera.0.focus);
    for (centre, reach) in [
        (camera.0.focus, CHUNKS_IN_VIEW),
        (seen, CHUNKS_IN_VIEW),
        (camera.1.translation, 2),
    ] {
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
        shade.add(
            land.static_model(&model, &place, models).shadow_proxy,
            place,
        );
    }

    let mut mesh = MeshBuilder::default();
    // What the usual camera sees first is built first, so that the depth test spares what it hides.
    let front_to_back = cells(0).rev();
    for cell in front_to_back.filter(|&cell| land.distance_outside(cell.centre()) < SURROUND as f32)
    {
        let standing = match land.joined_stonework(cell) {
            Some(stonework) => {
                add_wall(&mut mesh, land, &shade, cell, stonework);
                Vec::new()
            }
            None => land.standing_on(cell),
        };
        let standing = standing.iter().map(|(model, place)| (model, *place));
        for (model, place) in standing.chain(land.litter_on(cell)) {
            let model = land.static_model(model, &place, models);
            mesh.append_baked(&model.mesh, place, |point| {
                shade.sunlight(point, 2.0 * model.shadow_proxy.foot_radius * place.scale.x)
            });
        }
        let is_sculpted = land.is_shown_by_sculpture(cell);
        if !is_sculpted {
            add_drift(&mut mesh, land, &shade, cell);
            let subdivisions = subdivisions_for_lamps(&land.level, cell);
            add_top(&mut mesh, land, &shade, cell, subdivisions);
        } else if let Some((water, _)) = land.sculpted_on(cell).find(|&(_, is_water)| is_water) {
            add_floe(
                &mut mesh,
                land,
                cell,
                water.corners.iter().sum::<Vec3>() / 3.0,
            );
        }
        for side in SIDES
            .into_iter()
            .filter(|&side| !is_sculpted || land.sculpted_height((cell + side).centre()).is_none())
        {
            add_side(&mut mesh, land, &shade, cell, side);
        }
    }
    for (triangle, is_water) in cells(0).flat_map(|cell| land.sculpted_on(cell)) {
        let own = linear(Rgb(triangle.color));
        // Ground beyond the map is darker, as the wilderness is, so that the playable edge shows.
        let wildness = |point: Vec3| (2.0 * land.distance_outside(point.xz())).min(1.0);
        let lit = |point: Vec3| {
            let color = if is_water {
                land.sculpted_water_color(own, point.xz())
            } else {
                own
            };
            (color * (1.0 - 0.55 * wildness(point))).extend(match () {
                _ if is_water => Finish::WATER,
                _ if triangle.glow => Finish::GLOW,
                _ => shade.sunlight(point + Vec3::Y * 0.08, 0.3),
            })
        };
        if !is_water && triangle.corners.into_iter().any(|at| wildness(at) < 1.0) {
            let shaded = |point, depth: f32| {
                let depth = depth * (1.0 - wildness(point));
                lit(point) * Vec3::ONE.lerp(land.shade_tint() * 0.45, depth).extend(1.0)
            };
            add_terraces(&mut mesh, triangle.corners, shaded);
        }
        mesh.face(&triangle.corners, lit);
    }
    (mesh, shade)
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
