//! The battle's 3D scene: the land, and a view of each unit on it.

pub(super) mod bearing;
mod cast_shadows;
mod chunk_mesh;
pub(super) mod contour;
mod corners;
mod covers;
mod crags;
pub(super) mod decals;
mod drifts;
mod edge_rocks;
mod far_shores;
mod ground_color;
mod ground_mesh;
mod height_tint;
pub(super) mod interpolation;
pub(super) mod land;
mod litter;
mod paving;
mod pool_corners;
mod scenery;
mod sculpted;
mod sides;
mod sidestep;
mod silhouettes;
pub(super) mod stairs;
mod stairs_mesh;
mod status_models;
mod steps;
mod stones;
mod stonework;
pub(super) mod terrain;
mod valley;
mod water_edges;

use std::sync::Arc;
use std::time::Duration;

use bevy::prelude::*;
use bevy::time::common_conditions::on_timer;
use land::cell_ground;

use crate::campaign::{Campaign, Fight, Stage};
use crate::client::camera::{CameraRig, Framing, view_has_changed};
use crate::client::render::{
    AnimatedModel, Atmosphere, Daylight, GrowsWithDistance, models_have_moved, spawn_animated_model,
};
use crate::client::state::{AddFrameSystems, FrameSystems, Screen};
use crate::content::{GameContent, Id, Level, Side, Status};
use crate::grid::Cell;
use crate::overworld::Journey;
use crate::tactics::{Battlefield, EnemyState, Unit, UnitId};

pub(crate) fn plugin(app: &mut App) {
    app.add_frame_systems(
        FrameSystems::AfterCamera,
        (
            terrain::mesh_chunks_in_view,
            cast_shadows::follow_quality,
            sidestep::step_aside.run_if(models_have_moved.or_eager(view_has_changed)),
            silhouettes::update_silhouettes,
            decals::mesh_decals,
            status_models::show_on_units,
            status_models::emit.run_if(on_timer(Duration::from_millis(160))),
            status_models::show_on_cells
                .run_if(in_state(Screen::Battle).and_then(resource_exists::<Battlefield>)),
        ),
    );
}

/// A unit as the player has seen it so far.
#[derive(Component)]
pub(super) struct UnitView {
    pub id: UnitId,
    pub side: Side,
    pub health: u32,
    pub max_health: u32,
    pub size: u8,
    pub banner: bool,
    pub statuses: Vec<Id<Status>>,
    /// The push of the last blow, in cells, along which the unit flies if that blow kills it.
    pub last_blow: Vec3,
    /// The point over water or a chasm that the unit has been knocked to. The rules leave its body on the bank.
    pub over_the_brink: Option<Vec3>,
}

/// The entity that shows each unit, indexed by the unit's id.
#[derive(Resource)]
pub(super) struct UnitEntities(pub Vec<Entity>);

impl UnitEntities {
    pub fn of(&self, unit: UnitId) -> Entity {
        self.0[unit.0 as usize]
    }
}

/// Replaces the scene with a level and the units on it.
pub(crate) fn build_scene(
    world: &mut World,
    level: &Arc<Level>,
    field: &Battlefield,
    framing: Framing,
) {
    let (clearing, walls) =
        terrain::replace_scene(world, level.clone(), field.terrain_only(&level.grid));

    let focus = lead_of(field);
    // High ground at the back rises into the picture as if the board were that much deeper.
    let back_row = (0..level.grid.size().x)
        .map(|x| cell_ground(&level.grid, Cell::new(x, 0)).y - focus.y)
        .fold(0.0, f32::max);
    let seen = clearing.union_point(clearing.min - Vec2::Y * back_row);
    CameraRig::edit(world, |rig| *rig = CameraRig::framing(seen, focus, framing));
    // An ambush is fought at the hour of the journey, and a site by its own light.
    let is_an_ambush =
        |campaign: &Campaign| matches!(campaign.stage, Stage::Battle(Fight::Ambush(_)));
    let journey = world
        .get_resource::<Journey>()
        .filter(|_| world.get_resource().is_some_and(is_an_ambush));
    let brightness = journey.map_or(1.0, |journey| journey.daytime().brightness());
    world.insert_resource(Atmosphere {
        clearing,
        walls,
        fog_depth: land::SURROUND as f32,
        daylight: Daylight::of(level).at_brightness(brightness),
        snowfall: level.snowfall,
    });

    super::site::interactables::spawn(world, level);
    world.spawn(decals::Decals::default());

    let content = world.resource::<GameContent>().clone();
    world.insert_resource(UnitEntities(Vec::new()));
    for unit in field.all_units() {
        match (unit.side, unit.is_alive()) {
            (_, true) => drop(spawn_unit_view(world, field, unit)),
            (Side::Party | Side::Ally, false) => spawn_unit_view(world, field, unit)
                .get_mut::<AnimatedModel>()
                .expect("it was just made")
                .collapse(content.style()),
            (Side::Enemy | Side::Object, false) => world
                .resource_mut::<UnitEntities>()
                .0
                .push(Entity::PLACEHOLDER),
        }
    }
}

/// Returns where the hero who leads stands, or else the first unit.
pub(super) fn lead_of(field: &Battlefield) -> Vec3 {
    let led = field.led_hero.map(|led| &field[led]);
    let first = led.or(field.heroes().next()).or(field.all_units().first());
    cell_ground(&field.grid, first.map_or(Cell::new(0, 0), Unit::cell))
}

/// Spawns the view of the unit with the next id.
pub(super) fn spawn_unit_view<'w>(
    world: &'w mut World,
    field: &Battlefield,
    unit: &Unit,
) -> EntityWorldMut<'w> {
    let content = world.resource::<GameContent>().clone();
    let at = land::body_ground(&field.grid, unit.cell(), unit.mover.size);
    let is_rigid = unit.is_inert(&content);
    let foe = match unit.side {
        Side::Enemy => field.heroes().next(),
        _ => field.enemies().next(),
    };
    let direction_to = |foe: &Unit| (foe.position() - unit.position()).normalize_or_zero();
    let towards = match foe {
        _ if is_rigid => across_its_row(field, unit),
        // A hero or a boss turns towards the camera, since a figure shows least from the side.
        // Wings are lost from the side, so a flyer turns most.
        Some(foe) if unit.side == Side::Party && unit.mover.flies => {
            direction_to(foe) + 3.0 * Vec2::Y
        }
        Some(foe) if unit.side == Side::Party => direction_to(foe) + 0.8 * Vec2::Y,
        Some(foe) if content.units[&unit.kind].is_a_boss() => direction_to(foe) + 1.4 * Vec2::Y,
        Some(foe) => direction_to(foe),
        None => Vec2::Y,
    };
    let mut animated = spawn_animated_model(
        world,
        &content.units[&unit.kind],
        unit.banner
            .then(|| content.banner_of(&content.units[&unit.kind].model)),
        at,
        towards,
    );
    let mut model = animated
        .get_mut::<AnimatedModel>()
        .expect("it was just made");
    (model.is_rigid, model.asleep) = (
        is_rigid,
        !is_rigid && field.state_of(unit) == EnemyState::Dormant,
    );
    if !is_rigid && unit.mover.size == 1 {
        // A horde should run together into a mass, but heroes must stay apart.
        let share = if unit.side == Side::Enemy { 1.0 } else { 0.3 };
        animated.insert(GrowsWithDistance { share });
    }
    let Unit {
        id,
        side,
        max_health,
        banner,
        ..
    } = *unit;
    let entity = animated
        .insert(UnitView {
            id,
            side,
            health: unit.health,
            max_health,
            size: unit.mover.size,
            banner,
            last_blow: Vec3::ZERO,
            over_the_brink: None,
            statuses: unit
                .statuses
                .iter()
                .map(|status| status.id.clone())
                .collect(),
        })
        .id();
    animated.resource_mut::<UnitEntities>().0.push(entity);
    animated
}

/// Returns the way that a rigid unit faces, so that a row of barricades lines up with its walls.
fn across_its_row(field: &Battlefield, unit: &Unit) -> Vec2 {
    let is_filled = |side: IVec2| {
        let cell = unit.cell() + side;
        !field.grid.carries(cell, unit.mover)
            || field
                .unit_at(cell)
                .is_some_and(|other| other.kind == unit.kind)
    };
    let along = |axis: IVec2| {
        [axis, -axis]
            .into_iter()
            .filter(|&side| is_filled(side))
            .count()
    };
    if unit.side == Side::Object && along(IVec2::Y) > along(IVec2::X) {
        Vec2::X
    } else {
        Vec2::Y
    }
}
