//! The overworld screen: a relief map, the party on it, and the routes that it could take.

mod height_map;
mod hud;
mod input;
mod labels;
mod landmarks;
mod party;
mod projection;
mod prompts;
mod regions;
mod routes;
mod scenery;
mod warbands;

use bevy::prelude::*;
pub(crate) use input::Hover;
pub(crate) use projection::MapProjection;
pub(crate) use routes::arrows;

use super::camera::{CameraRig, Framing, view_has_changed};
use super::input::Device;
use super::render::{Atmosphere, Daylight, Lamp, Models, clear_scene, models_have_moved};
use super::state::{AddFrameSystems, FastForward, FrameSystems, Menu, Screen};
use super::widgets;
use super::widgets::{UiSystems, player_has_control};
use crate::campaign::{Campaign, ReplayPlayer};
use crate::overworld::{Atlas, Journey, PartyPlace};

/// A world with no more places than this opens with all of them in view, whichever way it runs.
const FEW_PLACES: usize = 12;
/// How far the view of a large map opens from the party, towards the map's middle.
const INLAND: f32 = 16.0;
const SNOWFALL: f32 = 0.3;
const LANTERN: Vec3 = Vec3::new(0.8, 0.42, 0.08);

pub(crate) fn plugin(app: &mut App) {
    let on_map = || in_state(Screen::Overworld);
    app.init_resource::<Hover>()
        .add_systems(OnEnter(Screen::Overworld), enter)
        .add_frame_systems(
            FrameSystems::Follow,
            (
                party::follow_journey.run_if(map_has_changed.or_eager(models_have_moved)),
                party::pitch_camp.run_if(map_has_changed),
                warbands::follow_marches.run_if(map_has_changed),
                hud::show_travel_outcomes,
                update_daylight,
            )
                .distributive_run_if(on_map()),
        )
        .add_frame_systems(
            FrameSystems::Input,
            (
                input::update_hover,
                input::handle_map_input.run_if(player_has_control),
                routes::draw,
                input::update_snap_targets.run_if(
                    resource_equals(Device::Gamepad).and_then(
                        map_has_changed
                            .or_eager(view_has_changed)
                            .or_eager(resource_changed::<Menu>),
                    ),
                ),
            )
                .distributive_run_if(on_map()),
        )
        .add_frame_systems(
            FrameSystems::Describe,
            (
                hud::describe.run_if(
                    map_has_changed
                        .or_eager(resource_changed::<FastForward>)
                        .or_eager(condition_changed(resource_exists::<ReplayPlayer>)),
                ),
                labels::describe_locations.run_if(map_has_changed.or_eager(view_has_changed)),
                labels::describe_hovered
                    .run_if(map_has_changed.or_eager(resource_changed::<Hover>)),
            )
                .distributive_run_if(on_map()),
        )
        .add_systems(
            bevy_egui::EguiPrimaryContextPass,
            (
                // The map's names would show round the edges of a prompt.
                (widgets::labels::draw, widgets::labels::draw_tooltips)
                    .chain()
                    .run_if(|hud: Res<widgets::Hud>| hud.prompt.is_none()),
                widgets::hud::draw,
            )
                .chain()
                .run_if(on_map())
                .in_set(UiSystems::Hud),
        );
}

/// Returns whether anything on the map has changed. The projection is rebuilt with the scene, and
/// so whenever the content is replaced.
fn map_has_changed(
    (journey, campaign): (Option<Res<Journey>>, Option<Res<Campaign>>),
    (atlas, projection): (Option<Res<Atlas>>, Option<Res<MapProjection>>),
) -> bool {
    journey.is_some_and(|it| it.is_changed())
        || campaign.is_some_and(|it| it.is_changed())
        || atlas.is_some_and(|it| it.is_changed())
        || projection.is_some_and(|it| it.is_changed())
}

fn update_daylight(
    journey: Res<Journey>,
    mut atmosphere: ResMut<Atmosphere>,
    mut lantern: Single<&mut Lamp, With<party::Lantern>>,
) {
    if journey.is_changed() || lantern.is_added() {
        let brightness = journey.daytime().brightness();
        atmosphere.daylight = Daylight::dimmed_to(brightness);
        lantern.color = LANTERN * (1.0 - brightness);
    }
}

pub(crate) fn enter(world: &mut World) {
    let framing = Framing::of_window(world);
    build_scene(world, framing);
    world.insert_resource(Hover::default());
}

/// Replaces the scene with the world of the [`Atlas`], and the party on it.
pub(crate) fn build_scene(world: &mut World, framing: Framing) {
    let atlas = world.resource::<Atlas>();
    let projection = MapProjection::new(atlas);
    let place = world
        .get_resource::<Journey>()
        .map_or(PartyPlace::At(atlas.world.start), |journey| journey.place);
    let party_at = projection.point(atlas.position(place));

    let framing = framing.of_a_map();
    let framing = if atlas.world.locations.len() <= FEW_PLACES {
        framing.with_far_limit()
    } else {
        framing
    };
    // A map too large to show whole opens with the land ahead in view, and not the sea behind.
    let is_at_the_start = place == PartyPlace::At(atlas.world.start);
    let inland = party_at
        - party_at
            .with_y(0.0)
            .clamp_length_max(INLAND * f32::from(is_at_the_start));
    CameraRig::edit(world, |rig| {
        *rig = CameraRig::framing(projection.bounds.inflate(3.0), inland, framing);
        rig.step_back_if_cropped(1.45);
    });
    world.resource_scope(|world, atlas: Mut<Atlas>| build_land(world, &atlas, &projection));
    party::spawn(world, party_at);
    warbands::spawn(world);
    world.insert_resource(projection);
}

/// Replaces the scene with a world's land alone.
pub(crate) fn build_land(world: &mut World, atlas: &Atlas, projection: &MapProjection) {
    clear_scene(world);
    Models::add_imported(world);
    world.insert_resource(Atmosphere {
        walls: Vec::new(),
        clearing: projection.bounds.inflate(5.0),
        fog_depth: height_map::MARGIN - 6.0,
        snowfall: SNOWFALL,
        ..default()
    });
    scenery::spawn(world, atlas, projection);
}
