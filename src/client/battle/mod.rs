//! The battle screen. The view follows outcomes, so it trails the rules while they are shown.

mod demonstration;
mod forecast;
mod hud;
mod input;
mod opening;
mod playback;
pub(super) mod scene;
mod site;

use bevy::prelude::*;
pub(crate) use demonstration::demonstrate;
pub(crate) use forecast::Forecasts;
pub(crate) use hud::ground::{LIFT, region};
pub(crate) use hud::overlay::persistent_overlays;
pub(crate) use hud::tips::Tips;
pub(crate) use input::picking::cell_under;
pub(crate) use input::plan::Plan;
pub(crate) use input::selection::{Ending, Selection};
pub(crate) use playback::inbox::OutcomeInbox;
pub(crate) use playback::{Playback, take_outcomes};
pub(crate) use scene::build_scene;
pub(crate) use scene::land::{cell_ground, ground_at};

use super::camera::view_has_changed;
use super::input::{Device, Steering};
use super::render::models_have_moved;
use super::state::{AddFrameSystems, DebugMode, FrameSystems, Menu, Screen, is_being_played};
use super::widgets;
use super::widgets::{UiSystems, game_has_input, player_has_control};
use crate::campaign::{Campaign, ReplayPlayer};
use crate::content::GameContent;
use crate::site::Site;
use crate::step::RunStepSystems;
use crate::tactics::Battlefield;

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins((playback::inbox::plugin, demonstration::plugin));
    let in_battle = || in_state(Screen::Battle);
    app.init_resource::<Playback>()
        .init_resource::<Selection>()
        .init_resource::<Plan>()
        .init_resource::<Forecasts>()
        .init_resource::<forecast::BackgroundForecaster>()
        .init_resource::<hud::combat_log::CombatLog>()
        .init_resource::<hud::floaters::Floaters>()
        .init_resource::<hud::kill_count::KillCount>()
        .init_resource::<hud::landings::Landings>()
        .init_resource::<Tips>()
        .init_resource::<hud::entrance::Entrance>()
        .init_resource::<scene::interpolation::PositionsBeforeStep>()
        .add_systems(
            OnExit(Screen::Battle),
            |mut tokens: ResMut<widgets::Tokens>| tokens.clear(),
        )
        .configure_sets(
            FixedUpdate,
            RunStepSystems.run_if(not(playback::should_hold_live_clock)),
        )
        .add_systems(
            FixedPreUpdate,
            scene::interpolation::record_positions
                .run_if(resource_exists_and_changed::<Battlefield>),
        )
        .add_frame_systems(
            FrameSystems::Follow,
            (
                playback::take_outcomes,
                playback::play,
                playback::corpses::despawn_corpses,
                scene::interpolation::interpolate_units.run_if(
                    time_passes.and_then(
                        is_live
                            .or_eager(battle_has_changed)
                            .or_eager(models_have_moved),
                    ),
                ),
                input::steering::show_flames,
                (
                    site::interactables::update_views,
                    site::interactables::show_site_outcomes,
                    site::dialogue::log_lines.run_if(battle_has_changed),
                    site::dialogue::frame_the_party
                        .run_if(condition_changed_to(true, site::dialogue::is_open)),
                )
                    .distributive_run_if(resource_exists::<Site>),
            )
                .distributive_run_if(in_battle()),
        )
        .add_frame_systems(
            FrameSystems::Input,
            (
                input::picking::update_cursor,
                input::selection::keep_a_hero_selected.run_if(is_being_played),
                input::plan::update,
                (
                    forecast::copy_situation.run_if(forecast::battle_is_another),
                    forecast::update,
                )
                    .chain(),
                hud::entrance::skip.run_if(game_has_input.and_then(hud::entrance::is_staged)),
                hud::combat_log::toggle.run_if(game_has_input),
                (
                    site::dialogue::handle_dialogue_input.run_if(site::dialogue::is_open),
                    (
                        input::followers::handle_follower_input,
                        input::live::handle_live_input,
                    )
                        .chain()
                        .run_if(not(site::dialogue::is_open)),
                    input::turns::handle_turn_input,
                    input::turns::end_turn_or_warn,
                )
                    .chain()
                    .run_if(player_has_control),
                input::steering::handle_steering_input.run_if(is_being_played),
                (hud::highlights::outline, hud::highlights::tint)
                    .chain()
                    .distributive_run_if(battle_has_changed),
                hud::landings::update.run_if(forecast::battle_is_another),
                hud::overlay::draw,
                hud::entrance::begin.run_if(battle_has_changed),
                hud::tips::hide_read_tip,
                hud::tips::show_due_tip
                    .run_if(battle_has_changed.or_eager(resource_changed::<Tips>)),
                input::gamepad::update_snap_targets.run_if(
                    resource_equals(Device::Gamepad).and_then(
                        battle_has_changed
                            .or_eager(view_has_changed)
                            .or_eager(resource_changed::<Menu>),
                    ),
                ),
                input::selection::play_select_sound,
            )
                .distributive_run_if(in_battle()),
        )
        .add_frame_systems(
            FrameSystems::Describe,
            (
                hud::describe.run_if(
                    battle_has_changed
                        .or_eager(condition_changed(resource_exists::<ReplayPlayer>))
                        .or_eager(condition_changed(|it: Res<Steering>| it.is_chosen))
                        .or_eager(condition_changed(|it: Res<Steering>| it.has_the_keys)),
                ),
                hud::tooltips::describe.run_if(
                    battle_has_changed.or_eager(condition_changed(|it: Res<DebugMode>| it.open)),
                ),
                hud::labels::describe.run_if(
                    battle_has_changed
                        .or_eager(view_has_changed)
                        .or_eager(models_have_moved),
                ),
            )
                .distributive_run_if(in_battle()),
        )
        .add_systems(
            bevy_egui::EguiPrimaryContextPass,
            (
                (
                    widgets::labels::draw,
                    widgets::labels::draw_tokens,
                    widgets::labels::draw_tooltips,
                    hud::floaters::draw,
                    hud::kill_count::draw,
                    widgets::hud::draw,
                )
                    .chain()
                    .run_if(not(hud::entrance::is_staged)),
                hud::tips::draw.run_if(player_has_control.and_then(not(hud::entrance::is_playing))),
                hud::entrance::draw,
                site::dialogue::draw.run_if(site::dialogue::is_open),
                hud::combat_log::draw,
            )
                .chain()
                .run_if(in_battle())
                .in_set(UiSystems::Hud),
        );
}

/// Returns whether the rules' state, the playback, the selection, the plan or a forecast has changed. A
/// [`UnitView`](scene::UnitView) changes only with the playback.
fn battle_has_changed(
    (field, site, campaign): (
        Option<Res<Battlefield>>,
        Option<Res<Site>>,
        Option<Res<Campaign>>,
    ),
    (content, playback): (Res<GameContent>, Res<Playback>),
    (selection, plan, device): (Res<Selection>, Res<Plan>, Res<Device>),
    forecasts: Res<Forecasts>,
) -> bool {
    field.is_some_and(|it| it.is_changed())
        || site.is_some_and(|it| it.is_changed())
        || campaign.is_some_and(|it| it.is_changed())
        || content.is_changed()
        || playback.is_changed()
        || selection.is_changed()
        || plan.is_changed()
        || forecasts.is_changed()
        || device.is_changed()
}

fn is_live(playback: Res<Playback>) -> bool {
    playback.is_live
}

fn time_passes(time: Res<Time>) -> bool {
    !time.delta().is_zero()
}
