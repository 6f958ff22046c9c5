//! The battle's 3D scene: the land, and a view of each unit on it.

mod cast_shadows;
mod chunk_mesh;
mod covers;
mod crags;
pub(super) mod decals;
mod drifts;
mod ground_color;
mod ground_mesh;
pub(super) mod interpolation;
pub(super) mod land;
mod litter;
mod paving;
mod scenery;
mod sculpted;
mod sides;
mod silhouettes;
mod stairs;
mod status_models;
mod stones;
mod stonework;
pub(super) mod terrain;

use std::sync::Arc;

use bevy::prelude::*;
use land::cell_ground;

use super::input::selection::carded_units;
use crate::campaign::{Campaign, Fight, Stage};
use crate::client::camera::{CameraRig, Framing};
use crate::client::render::{AnimatedModel, Atmosphere, Daylight, spawn_animated_model};
use crate::client::state::{AddFrameSystems, FrameSystems, Screen};
use crate::content::{Combat, GameContent, Id, Level, Side, Status};
use crate::grid::Cell;
use crate::overworld::Journey;
use crate::tactics::{Battlefield, EnemyState, Unit, UnitId};

pub(crate) fn plugin(app: &mut App) {
    app.add_frame_systems(
        FrameSystems::AfterCamera,
        (
            terrain::mesh_chunks_in_view,
            cast_shadows::follow_quality,
            silhouettes::update_silhouettes,
            decals::mesh_decals,
            status_models::show_on_units,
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

    let first = field
        .led_hero
        .map(|led| &field[led])
        .or(field.heroes().next());
    let focus = cell_ground(
        &field.grid,
        first
            .or(field.all_units().first())
            .map_or(Cell::new(0, 0), Unit::cell),
    );
    // High ground at the back rises into the picture as if the board were that much deeper.
    let back_row = (0..level.grid.size().x)
        .map(|x| cell_ground(&level.grid, Cell::new(x, 0)).y - focus.y)
        .fold(0.0, f32::max);
    let seen = clearing.union_point(clearing.min - Vec2::Y * back_row);
    let is_a_fight_in_turns = field.combat == Combat::Turns && field.is_anyone_alert();
    let framing = match framing.is_for_playing() && is_a_fight_in_turns {
        true => framing.for_a_fight_in_turns(),
        false => framing,
    };
    CameraRig::edit(world, |rig| {
        *rig = CameraRig::framing(seen, focus, framing);
        if !framing.is_for_playing() {
            return;
        }
        // An ally that is far off must not take the camera from the party.
        let is_near =
            |unit: &&Unit| unit.side == Side::Party || unit.position().distance(focus.xz()) < 8.0;
        let party = Vec::from_iter(carded_units(field).filter(is_near).map(Unit::position));
        match centre_of_the_fight(field) {
            Some(centre) => {
                let sights = [&party[..], &[front_ranks(field, centre.xz())]].concat();
                rig.open_on_fight(centre, &sights, framing);
            }
            None => rig.close_in_on(focus),
        }
        for at in party {
            rig.clear_the_cards(at, framing);
        }
    });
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
        fog_depth: land::SURROUND as f32 - 1.0,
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

/// Returns the point to look at in a fight: between the party and the nearest alert enemy.
pub(super) fn centre_of_the_fight(field: &Battlefield) -> Option<Vec3> {
    /// The most cells that the point lies from the middle of the party. The panels at the bottom and
    /// the top leave less room to look north or south.
    const LEAD: Vec2 = Vec2::new(7.0, 1.6);
    let party = field
        .heroes()
        .fold(Rect::EMPTY, |rect, hero| rect.union_point(hero.position()));
    let (first, middle) = (field.heroes().next()?, party.center());
    let foes = field
        .enemies()
        .filter(|foe| foe.alert)
        .map(|foe| foe.position() - middle);
    let nearest = foes.min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))?;
    let at = middle + (nearest * Vec2::new(0.5, 0.2)).clamp(-LEAD, LEAD);
    Some(Vec3::new(
        at.x,
        cell_ground(&field.grid, first.cell()).y,
        at.y,
    ))
}

/// Returns the place of the last of the nearest alert enemies, who are enough to show that a horde is coming.
fn front_ranks(field: &Battlefield, centre: Vec2) -> Vec2 {
    /// Half of a small horde is shown, up to this many, and of a vast one the front thirtieth.
    const ENOUGH: usize = 20;
    const VAST_SHARE: usize = 30;

    let mut foes: Vec<_> = field
        .enemies()
        .filter(|foe| foe.alert)
        .map(Unit::position)
        .collect();
    foes.sort_by(|a, b| {
        a.distance_squared(centre)
            .total_cmp(&b.distance_squared(centre))
    });
    let front = (foes.len() / 2).min(ENOUGH).max(foes.len() / VAST_SHARE);
    foes.get(front).copied().unwrap_or(centre)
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
    let towards = match foe {
        _ if is_rigid => across_its_row(field, unit),
        // A hero or a giant turns a little to the camera, since a figure shows least from the side.
        Some(foe) if unit.side == Side::Party || unit.mover.size > 1 => {
            (foe.position() - unit.position()).normalize_or_zero() + 0.8 * Vec2::Y
        }
        Some(foe) => foe.position() - unit.position(),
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
