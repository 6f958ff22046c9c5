//! Switches the screen to follow the campaign's stage. Each screen builds its own scene.

use bevy::prelude::*;

use crate::campaign::{Campaign, RunConfig, Stage, initial_battle};
use crate::client::camera::{CameraRig, Framing};
use crate::client::editor::Editor;
use crate::client::input::SnapTargets;
use crate::client::render::{Atmosphere, Daylight, Models, clear_scene};
use crate::client::state::{
    AddFrameSystems, ContentChanged, Editing, FrameSystems, Screen, TitleScene, screen_for,
    screen_is_current,
};
use crate::client::widgets::ScreenFade;
use crate::client::{battle, editor, overworld};
use crate::content::{GameContent, Scenario};
use crate::step::RunStepSystems;
use crate::tactics::Battlefield;

pub(crate) fn plugin(app: &mut App) {
    app.add_observer(|_: On<ContentChanged>, mut commands: Commands| {
        commands.queue(|world: &mut World| rebuild_screen(world, CameraView::Kept));
    })
    .add_systems(Last, follow_stage)
    .add_frame_systems(
        FrameSystems::Menus,
        clear_snap_targets.run_if(state_changed::<Screen>),
    )
    .add_systems(OnEnter(Screen::Title), build_title)
    .add_systems(OnEnter(Screen::Victory), build_ending)
    .add_systems(OnEnter(Screen::Defeat), build_ending)
    .configure_sets(FixedUpdate, RunStepSystems.run_if(screen_is_current))
    .configure_sets(
        Update,
        (
            FrameSystems::Follow,
            FrameSystems::Input,
            FrameSystems::Describe,
        )
            .distributive_run_if(screen_is_current),
    );
}

#[derive(PartialEq)]
pub(crate) enum CameraView {
    Kept,
    Reset,
}

/// Rebuilds the screen. Call this after the run or its content has been replaced, before any system
/// looks at either.
pub(crate) fn rebuild_screen(world: &mut World, view: CameraView) {
    let played = world
        .get_resource::<RunConfig>()
        .map(|config| &config.loaded.content);
    let edited = world.get_resource::<Editor>().map(Editor::content);
    let content = played
        .or(edited)
        .unwrap_or(&world.resource::<TitleScene>().content);
    world.insert_resource(GameContent(content.clone()));
    clear_scene(world);
    let models = Models::from_world(world);
    world.insert_resource(models);

    let (now, due) = (
        *world.resource::<State<Screen>>().get(),
        screen_for(world.get_resource(), world.contains_resource::<Editing>()),
    );
    // The first frame must pass, so that the window has a size and the interface has its fonts.
    if now == Screen::Starting {
        return;
    }
    if now != due {
        return world.resource_mut::<NextState<Screen>>().set(due);
    }
    world.resource_mut::<NextState<Screen>>().reset();
    let mut before = CameraRig::default();
    CameraRig::edit(world, |rig| before = rig.clone());
    match due {
        Screen::Starting | Screen::Title => build_title(world),
        Screen::Overworld => overworld::enter(world),
        Screen::Battle => battle::take_outcomes(world),
        Screen::Victory | Screen::Defeat => build_ending(world),
        Screen::Editor => return editor::enter(world),
    }
    if view == CameraView::Kept {
        CameraRig::edit(world, |rig| rig.keep_view(&before));
    }
}

fn follow_stage(
    campaign: Option<Res<Campaign>>,
    screen: Res<State<Screen>>,
    editing: Option<Res<Editing>>,
    (mut next, mut fade): (ResMut<NextState<Screen>>, ResMut<ScreenFade>),
) {
    let due = screen_for(campaign.as_deref(), editing.is_some());
    if *screen.get() != due && (*screen.get() == Screen::Starting || fade.fade_out()) {
        next.set(due);
    }
}

fn clear_snap_targets(mut targets: ResMut<SnapTargets>) {
    targets.on_map.clear();
}

fn build_title(world: &mut World) {
    let title = world.resource::<TitleScene>();
    let Scenario::Level(level) = title.scenario.clone() else {
        return;
    };
    let field = initial_battle(&level, &title.content);
    let framing = Framing::of_window(world);
    battle::build_scene(world, &level, &field, framing);
    let leader = battle::cell_ground(&field.grid, field.all_units()[0].cell());
    CameraRig::edit(world, |rig| {
        rig.focus = leader + Vec3::new(2.2, 0.0, -3.4);
        rig.use_as_backdrop(1.08, 0.5);
        if level.skybox.is_some() {
            rig.look_to_the_horizon();
        }
    });
}

fn build_ending(world: &mut World) {
    let (loaded, framing) = (
        world.resource::<RunConfig>().loaded.clone(),
        Framing::of_window(world),
    );
    match &loaded.scenario {
        Scenario::World(_) => overworld::build_scene(world, framing),
        Scenario::Level(level) => {
            let party_alone =
                Battlefield::new(level, level.combat, &level.party, &[], &loaded.content);
            battle::build_scene(world, level, &party_alone, framing);
        }
    }
    if world.resource::<Campaign>().stage == Stage::Lost {
        world.resource_mut::<Atmosphere>().daylight = Daylight::dimmed_to(0.0);
    }
    // A march's summary stands on the right, so the party is moved into the gap before it.
    let has_a_summary = matches!(&loaded.scenario, Scenario::World(map) if map.generated.is_some());
    CameraRig::edit(world, |rig| {
        rig.focus += Vec3::X * 2.4 * f32::from(has_a_summary);
        rig.use_as_backdrop(0.3, 0.8);
    });
}
