//! Meshes the land in chunks, as the camera comes near them.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use bevy::prelude::*;

use super::cast_shadows::CastShadows;
use super::chunk_mesh::{CHUNK, mesh_chunk};
use super::land::{Land, SURROUND};
use crate::campaign::ActiveScenario;
use crate::client::camera::{CameraRig, ground_in_view};
use crate::client::render::{Atmosphere, InScene, Materials, Models, Shade, clear_scene};
use crate::content::{GameContent, Level};
use crate::grid::{Cell, Grid, SIDES, Terrain, disc};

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

    pub fn land(&self) -> &Land {
        &self.land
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

    /// Returns the chunks to mesh again. A change of ground can add or remove stairs far from it.
    fn take_stale(&mut self) -> HashSet<IVec2> {
        if !self.stale.is_empty() {
            let found = self.land.find_ways_up();
            for cell in found.changes_since(&self.land.ways_up) {
                self.mark_stale(cell);
            }
            self.land.ways_up = found;
        }
        std::mem::take(&mut self.stale)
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
    for (halo, place) in land.halos(world.resource()) {
        halo.attach_to(
            world.spawn((InScene, place, Visibility::default())),
            Vec3::ZERO,
        );
    }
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
    (models, materials, atmosphere): (Res<Models>, Res<Materials>, Res<Atmosphere>),
    mut meshes: ResMut<Assets<Mesh>>,
) {
    let (entity, mut view) = terrain.into_inner();
    if !view.is_changed() && !camera.1.is_changed() {
        return;
    }
    for chunk in view.take_stale() {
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
                let built = mesh_chunk(
                    &view.land,
                    &models,
                    &atmosphere.daylight,
                    chunk * CHUNK - SURROUND,
                );
                let mut piece = commands.spawn(ChildOf(entity));
                if !built.solid.is_empty() {
                    piece.insert((
                        Mesh3d(meshes.add(built.solid.build())),
                        materials.scenery.clone(),
                    ));
                }
                if !built.cast_shadows.is_empty() {
                    let mesh = Mesh3d(meshes.add(built.cast_shadows.build()));
                    piece.with_child((CastShadows, mesh, materials.overlay.clone()));
                }
                view.meshed.insert(chunk, (piece.id(), built.shade));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{TestGame, content, level};

    #[test]
    fn a_change_redoes_one_chunk_and_on_its_border_the_next_too() {
        let first_of_a_chunk = 2 * CHUNK - SURROUND;
        let sea = format!("{} ", "~".repeat(32)).repeat(2 * CHUNK as usize);
        let map = format!("W{}d {sea}", "~".repeat(30));
        let level = level(&TestGame::level_text(&map, ""));
        let stale_after = |x| {
            let mut view =
                TerrainView::new(Land::new(level.clone(), level.grid.clone(), content()));
            view.change(Cell::new(x, first_of_a_chunk + 4), Terrain::Floor);
            view.stale.len()
        };
        assert_eq!(
            [
                stale_after(first_of_a_chunk + 4),
                stale_after(first_of_a_chunk)
            ],
            [1, 2]
        );
    }

    #[test]
    fn stairs_appear_on_a_crag_once_a_skill_has_made_a_way_onto_it() {
        let level = level(&TestGame::level_text("....... ..23... W.....d", ""));
        let mut view = TerrainView::new(Land::new(level.clone(), level.grid.clone(), content()));
        assert_eq!(view.land.staircases().count(), 0);
        view.change_height(Cell::new(1, 1), 1);
        view.take_stale();
        assert_eq!(view.land.staircases().count(), 1);
    }
}
