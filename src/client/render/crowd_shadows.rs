//! The shadows of the units that are drawn in low detail, as one mesh. An entity for each would cost more than its
//! unit, and with none a horde floats over the snow.

use bevy::camera::visibility::NoFrustumCulling;
use bevy::light::NotShadowCaster;
use bevy::prelude::*;

use super::blob_shadow::{LIFT, RADIUS, cast_from, shadow_color};
use super::level_of_detail::LevelOfDetail;
use super::{AnimatedModel, Atmosphere, InScene, Materials, MeshBuilder, drawn_height};
use crate::grid::{Cell, Grid};

/// A larger crowd has no shadows, which would take too long to build in each frame.
const MAX_UNITS: usize = 2000;
/// A shadow is a kite, from behind the feet to its tip. Each corner has its opacity.
const KITE: [(Vec3, f32); 4] = [
    (Vec3::new(0.0, 0.0, -0.9), 0.8),
    (Vec3::new(-1.05, 0.0, -0.3), 0.36),
    (Vec3::new(0.0, 0.0, 1.4), 0.15),
    (Vec3::new(1.05, 0.0, -0.3), 0.36),
];

#[derive(Component)]
#[require(InScene, NotShadowCaster, NoFrustumCulling)]
pub(super) struct CrowdShadows;

pub(super) fn rebuild(
    mut commands: Commands,
    (atmosphere, materials): (Res<Atmosphere>, Res<Materials>),
    units: Query<(&LevelOfDetail, &AnimatedModel, &Transform)>,
    old: Option<Single<Entity, With<CrowdShadows>>>,
    mut meshes: ResMut<Assets<Mesh>>,
) {
    if let Some(old) = old {
        commands.entity(*old).despawn();
    }
    let in_low_detail = || units.iter().filter(|(detail, ..)| detail.is_low());
    if let Some((_, grid)) = atmosphere.walls.first()
        && (1..=MAX_UNITS).contains(&in_low_detail().count())
    {
        let bodies = in_low_detail().map(|(_, model, place)| {
            (
                place.transform_point(model.body_offset(place)),
                place.scale.x,
            )
        });
        let mesh = meshes.add(mesh_of(bodies, grid, atmosphere.daylight.to_sun()).build());
        commands.spawn((CrowdShadows, Mesh3d(mesh), materials.overlay.clone()));
    }
}

/// Each body is the place of its feet, and its scale.
fn mesh_of(bodies: impl Iterator<Item = (Vec3, f32)>, grid: &Grid, to_sun: Vec3) -> MeshBuilder {
    let cast = cast_from(to_sun);
    let kite = KITE.map(|(at, opacity)| {
        (
            cast.transform_point(at * RADIUS).with_y(0.0),
            shadow_color(opacity),
        )
    });
    let mut mesh = MeshBuilder::default();
    for (feet, scale) in bodies {
        mesh.polygon(
            kite.into_iter()
                .map(|(at, color)| (on_the_ground(grid, feet, at * scale) + LIFT, color)),
        );
    }
    mesh
}

/// Returns the corner of a shadow that lies `offset` from its feet. It is drawn in where it would hang over water or a brink.
fn on_the_ground(grid: &Grid, feet: Vec3, offset: Vec3) -> Vec3 {
    const MAX_STEP: f32 = 0.3;
    const DRAWN_IN: f32 = 0.2;

    let at = (feet + offset).xz();
    let (terrain, height) = (grid.terrain(Cell::containing(at)), drawn_height(grid, at));
    match terrain.is_passable(false) && (height - feet.y).abs() < MAX_STEP {
        true => at.extend(height).xzy(),
        false => feet + offset.clamp_length_max(DRAWN_IN),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{TestGame, level};

    const TO_SUN: Vec3 = Vec3::new(-0.9, 0.4, 0.0);

    #[test]
    fn a_shadow_does_not_hang_over_water_or_a_brink() {
        let level = level(&TestGame::level_text("W...d .~.5. ...._", ""));
        for cell in [(0, 1), (3, 1), (3, 2)].map(|(x, y)| Cell::new(x, y)) {
            let feet = cell
                .centre()
                .extend(drawn_height(&level.grid, cell.centre()))
                .xzy();
            let mesh = mesh_of([(feet, 1.0)].into_iter(), &level.grid, TO_SUN);
            assert!(
                mesh.positions
                    .iter()
                    .all(|at| Cell::containing(at.xz()) == cell)
            );
        }
    }

    #[test]
    fn each_shadow_lies_at_its_units_height_and_reaches_away_from_the_sun() {
        let level = level(&TestGame::level_text("W...55d", ""));
        let bodies = [Vec3::X, Vec3::new(4.0, 3.0, 0.0)];
        let mesh = mesh_of(bodies.map(|at| (at, 1.0)).into_iter(), &level.grid, TO_SUN);
        assert_eq!(mesh.positions.len(), 2 * KITE.len());
        for (corners, feet) in mesh.positions.chunks(KITE.len()).zip(bodies) {
            assert!(
                corners
                    .iter()
                    .all(|at| (at.y - feet.y - LIFT.y).abs() < 1e-4)
            );
            let [heel, tip] = [corners[0].x, corners[2].x].map(|x| x - feet.x);
            assert!(heel < 0.0 && tip > -2.0 * heel, "{heel} {tip}");
        }
    }
}
