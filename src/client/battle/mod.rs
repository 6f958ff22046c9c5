//! The battle screen. The view follows outcomes, so it trails the rules while they are shown.

mod command;
mod companions;
mod direct;
mod floaters;
mod hints;
mod hud;
mod inbox;
mod inspect;
mod labels;
mod land;
mod live_beats;
mod log;
mod overlay;
mod plan;
mod playback;
mod real_time;
mod result;
mod silhouettes;
mod site;
mod staging;
mod stops;
mod terrain;
mod timeline;
mod tips;
mod tracking;

use std::sync::Arc;

use bevy::prelude::*;
pub(crate) use command::{Selection, cell_under};
pub(crate) use inbox::OutcomeInbox;
pub(crate) use land::{LEVEL_HEIGHT, cell_ground, ground_at};
pub(crate) use overlay::{LIFT, persistent_overlays, region};
pub(crate) use plan::Plan;
pub(crate) use playback::{Playback, take_outcomes};
pub(crate) use tips::Tips;

use super::FrameSystems;
use super::camera::{CameraRig, Framing, view_has_changed};
use super::debug::Inspector;
use super::diorama::{
    AnimatedModel, Atmosphere, Daylight, models_have_moved, spawn_animated_model,
};
use super::input::{Device, Steering};
use super::saving::is_being_played;
use super::screens::Screen;
use super::ui::{self, HudSystems, Menu, game_has_input, player_has_control};
use crate::campaign::{Campaign, ReplayPlayer};
use crate::content::{GameContent, Id, Level, Side, Status};
use crate::grid::Cell;
use crate::site::Site;
use crate::step::RunStepSystems;
use crate::tactics::{Battlefield, EnemyState, Unit, UnitId};

pub(crate) fn scene_plugin(app: &mut App) {
    app.add_systems(
        Update,
        (
            terrain::mesh_chunks_in_view,
            silhouettes::update_silhouettes,
        )
            .chain()
            .in_set(FrameSystems::Camera),
    );
}

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins(inbox::plugin);
    let in_battle = || in_state(Screen::Battle);
    app.init_resource::<Playback>()
        .init_resource::<Selection>()
        .init_resource::<Plan>()
        .init_resource::<log::CombatLog>()
        .init_resource::<floaters::Floaters>()
        .init_resource::<Tips>()
        .init_resource::<tracking::PositionsBeforeStep>()
        .configure_sets(
            FixedUpdate,
            RunStepSystems.run_if(not(playback::should_hold_live_clock)),
        )
        .add_systems(
            FixedPreUpdate,
            tracking::record_positions.run_if(resource_exists_and_changed::<Battlefield>),
        )
        .add_systems(
            Update,
            (
                (
                    playback::take_outcomes,
                    playback::play,
                    staging::despawn_corpses,
                    tracking::interpolate_units.run_if(
                        time_passes.and_then(
                            is_live
                                .or_eager(battle_has_changed)
                                .or_eager(models_have_moved),
                        ),
                    ),
                    direct::show_flames,
                    (site::things::update_views, site::things::show_site_outcomes)
                        .distributive_run_if(resource_exists::<Site>),
                )
                    .chain()
                    .in_set(FrameSystems::Follow),
                (
                    command::update_cursor,
                    command::keep_a_hero_selected.run_if(is_being_played),
                    plan::update,
                    log::toggle.run_if(game_has_input),
                    (
                        site::dialogue::handle_dialogue_input.run_if(site::dialogue::is_open),
                        (
                            companions::handle_follower_input,
                            real_time::handle_live_input,
                        )
                            .chain()
                            .run_if(not(site::dialogue::is_open)),
                        command::handle_turn_input,
                    )
                        .chain()
                        .run_if(player_has_control),
                    direct::handle_steering_input.run_if(is_being_played),
                    site::pointing::outline.run_if(battle_has_changed),
                    overlay::draw,
                    tips::hide_read_tip,
                    tips::show_due_tip
                        .run_if(battle_has_changed.or_eager(resource_changed::<Tips>)),
                    stops::update_snap_targets.run_if(
                        resource_equals(Device::Gamepad).and_then(
                            battle_has_changed
                                .or_eager(view_has_changed)
                                .or_eager(resource_changed::<Menu>),
                        ),
                    ),
                    command::play_select_sound,
                )
                    .chain()
                    .in_set(FrameSystems::Input),
                (
                    hud::describe.run_if(
                        battle_has_changed
                            .or_eager(condition_changed(resource_exists::<ReplayPlayer>))
                            .or_eager(condition_changed(|it: Res<Steering>| it.is_chosen))
                            .or_eager(condition_changed(|it: Res<Steering>| it.has_the_keys)),
                    ),
                    inspect::describe.run_if(
                        battle_has_changed
                            .or_eager(condition_changed(|it: Res<Inspector>| it.open)),
                    ),
                    labels::describe.run_if(
                        battle_has_changed
                            .or_eager(view_has_changed)
                            .or_eager(models_have_moved),
                    ),
                )
                    .in_set(FrameSystems::Describe),
            )
                .distributive_run_if(in_battle()),
        )
        .add_systems(
            bevy_egui::EguiPrimaryContextPass,
            (
                ui::labels::draw,
                floaters::draw,
                ui::labels::draw_tooltips,
                ui::hud::draw,
                tips::draw.run_if(player_has_control),
                site::dialogue::draw.run_if(site::dialogue::is_open),
                log::draw,
            )
                .chain()
                .run_if(in_battle())
                .in_set(HudSystems),
        );
}

/// Returns whether the rules' state, the playback, the selection or the plan has changed. A
/// [`UnitView`] changes only with the playback.
fn battle_has_changed(
    (field, site, campaign): (
        Option<Res<Battlefield>>,
        Option<Res<Site>>,
        Option<Res<Campaign>>,
    ),
    (content, playback): (Res<GameContent>, Res<Playback>),
    (selection, plan, device): (Res<Selection>, Res<Plan>, Res<Device>),
) -> bool {
    field.is_some_and(|it| it.is_changed())
        || site.is_some_and(|it| it.is_changed())
        || campaign.is_some_and(|it| it.is_changed())
        || content.is_changed()
        || playback.is_changed()
        || selection.is_changed()
        || plan.is_changed()
        || device.is_changed()
}

fn is_live(playback: Res<Playback>) -> bool {
    playback.is_live
}

fn time_passes(time: Res<Time>) -> bool {
    !time.delta().is_zero()
}

/// A unit as the player has seen it so far.
#[derive(Component)]
struct UnitView {
    id: UnitId,
    side: Side,
    health: u32,
    max_health: u32,
    size: u8,
    banner: bool,
    statuses: Vec<Id<Status>>,
}

/// The entity that shows each unit, indexed by the unit's id.
#[derive(Resource)]
struct UnitEntities(Vec<Entity>);

impl UnitEntities {
    fn of(&self, unit: UnitId) -> Entity {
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
    terrain::replace_scene(world, level.clone(), field.terrain_only(&level.grid));
    let board = Rect::from_corners(Vec2::splat(-0.5), level.grid.size().as_vec2() - 0.5);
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
    let seen = board.union_point(board.min - Vec2::Y * back_row);
    CameraRig::edit(world, |rig| {
        *rig = CameraRig::framing(seen, focus, framing);
        if framing.is_for_playing() && !field.is_anyone_alert() {
            rig.close_in_on(focus);
        }
        for hero in field.heroes().filter(|_| !level.tips.is_empty()) {
            rig.clear_the_tips(cell_ground(&field.grid, hero.cell()), framing);
        }
    });
    world.insert_resource(Atmosphere {
        clearing: board,
        fog_depth: land::SURROUND as f32 - 1.0,
        daylight: Daylight::of(level),
        snowfall: level.snowfall,
    });

    site::things::spawn(world, level);

    world.insert_resource(UnitEntities(Vec::new()));
    for unit in field.all_units() {
        match (unit.side, unit.is_alive()) {
            (_, true) => drop(spawn_unit_view(world, field, unit)),
            (Side::Party, false) => spawn_unit_view(world, field, unit)
                .get_mut::<AnimatedModel>()
                .expect("it was just made")
                .collapse(),
            (Side::Enemy, false) => world
                .resource_mut::<UnitEntities>()
                .0
                .push(Entity::PLACEHOLDER),
        }
    }
}

/// Spawns the view of the unit with the next id.
fn spawn_unit_view<'w>(
    world: &'w mut World,
    field: &Battlefield,
    unit: &Unit,
) -> EntityWorldMut<'w> {
    let content = world.resource::<GameContent>().clone();
    let at = land::body_ground(&field.grid, unit.cell(), unit.mover.size);
    let foe = field.living().find(|other| other.side != unit.side);
    let towards = foe.map_or(Vec2::Y, |foe| foe.position() - unit.position());
    let mut animated = spawn_animated_model(
        world,
        &content.units[&unit.kind],
        unit.banner.then(|| "banner".into()).as_ref(),
        at,
        towards,
    );
    animated
        .get_mut::<AnimatedModel>()
        .expect("it was just made")
        .asleep = field.state_of(unit) == EnemyState::Dormant;
    let Unit {
        id,
        side,
        health,
        max_health,
        banner,
        ..
    } = *unit;
    let entity = animated
        .insert(UnitView {
            id,
            side,
            health,
            max_health,
            size: unit.mover.size,
            banner,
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
