//! Darkens the ground under the units that are drawn in low detail, which have no shadows of their own.
//! Without it a distant horde is a speckle that floats over the snow.

use bevy::camera::visibility::NoFrustumCulling;
use bevy::light::NotShadowCaster;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;

use super::land::cell_ground;
use super::terrain::TerrainView;
use crate::client::render::{InScene, LevelOfDetail, Materials, MeshBuilder, palette};
use crate::grid::{Cell, Grid};

/// The shade's opacity on snow, where there is a unit to each cell.
const OPACITY: f32 = 0.62;
/// About how bright snow is.
const SNOW: f32 = 0.8;
/// A larger crowd has no shade, which would take too long to build in each frame.
const MAX_UNITS: usize = 2000;
/// The shade lies over tracks, and under overlays.
const LIFT: f32 = 0.018;
const CORNERS: [IVec2; 4] = [IVec2::ZERO, IVec2::Y, IVec2::ONE, IVec2::X];

#[derive(Component)]
#[require(InScene, NotShadowCaster, NoFrustumCulling)]
pub(super) struct CrowdShade;

pub(super) fn update(
    mut commands: Commands,
    (terrain, materials): (Single<&TerrainView>, Res<Materials>),
    units: Query<(&LevelOfDetail, &Transform)>,
    old: Option<Single<Entity, With<CrowdShade>>>,
    mut meshes: ResMut<Assets<Mesh>>,
) {
    if let Some(old) = old {
        commands.entity(*old).despawn();
    }
    let in_low_detail = units.iter().filter(|(detail, _)| detail.is_low());
    let places = Vec::from_iter(in_low_detail.map(|(_, at)| at.translation.xz()));
    if (1..=MAX_UNITS).contains(&places.len()) {
        // Dark ground takes less shade, or the horde would sink into it.
        let opacity = OPACITY * (terrain.land().ground_color().y / SNOW).clamp(0.3, 1.0);
        let mesh = meshes.add(mesh_of(&places, &terrain.land().grid, opacity).build());
        commands.spawn((CrowdShade, Mesh3d(mesh), materials.overlay.clone()));
    }
}

/// Shares each unit among the four corners round it, so that the shade moves as smoothly as the crowd. A corner
/// has the coordinates of the cell that it is the far left corner of.
fn density_of(places: &[Vec2]) -> HashMap<IVec2, f32> {
    let mut density = HashMap::<IVec2, f32>::new();
    for place in places.iter().map(|at| at + 0.5) {
        for corner in CORNERS.map(|it| place.floor().as_ivec2() + it) {
            let share = (1.0 - (place - corner.as_vec2()).abs()).element_product();
            *density.entry(corner).or_default() += share;
        }
    }
    density
}

fn mesh_of(places: &[Vec2], grid: &Grid, opacity: f32) -> MeshBuilder {
    let density = density_of(places);
    let shaded = density
        .keys()
        .flat_map(|corner| CORNERS.map(|it| corner - it));
    let mut cells = Vec::from_iter(shaded.map(|at| Cell::new(at.x, at.y)));
    cells.sort_unstable();
    cells.dedup();

    let (dark, mut mesh) = (palette::linear(palette::NIGHT), MeshBuilder::default());
    for cell in cells
        .into_iter()
        .filter(|&it| grid.terrain(it).is_passable(false))
    {
        let height = cell_ground(grid, cell).y + LIFT;
        mesh.polygon(CORNERS.into_iter().map(|offset| {
            let corner = IVec2::new(cell.x, cell.y) + offset;
            let density = density.get(&corner).map_or(0.0, |it| it.min(1.0));
            let at = (corner.as_vec2() - 0.5).extend(height).xzy();
            (at, dark.extend(opacity * density))
        }));
    }
    mesh.drape(|at| grid.is_sculpted().then(|| grid.ground_height(at)));
    mesh
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{TestGame, level};

    #[test]
    fn the_shade_is_darkest_amid_a_crowd_and_keeps_off_water_and_empty_ground() {
        let level = level(&TestGame::level_text("W....~. .....~. d....~.", ""));
        let crowd = [(3.0, 0.0), (4.0, 0.0), (3.0, 1.0), (4.0, 1.0)].map(Vec2::from);
        let mesh = mesh_of(&crowd, &level.grid, OPACITY);
        let columns = Vec::from_iter(
            mesh.triangles()
                .flat_map(|(corners, ..)| corners.map(|at| at.x)),
        );
        assert!(columns.contains(&4.5) && columns.iter().all(|x| (1.5..=4.5).contains(x)));
        let density = density_of(&crowd);
        assert_eq!(
            [3, 4, 5].map(|x| density[&IVec2::new(x, 1)]),
            [0.5, 1.0, 0.5]
        );
    }
}
