//! Which screen is up. It follows the campaign's stage, and each screen builds its own scene.

use bevy::prelude::*;

use super::camera::{Framing, Rig};
use super::{FrameSystems, Launch, battle, overworld};
use crate::campaign::{self, Campaign, Stage, opening};
use crate::content::Scenario;
use crate::tactics::Battlefield;

#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Screen {
    /// The first frame, before the window has a size.
    #[default]
    Starting,
    Title,
    Overworld,
    Battle,
    Victory,
}

pub(crate) fn plugin(app: &mut App) {
    app.init_state::<Screen>()
        .add_systems(
            Startup,
            new_game.run_if(|launch: Res<Launch>| launch.skip_title),
        )
        .add_systems(Last, follow_stage)
        .add_systems(OnEnter(Screen::Title), build_title)
        .add_systems(OnEnter(Screen::Victory), build_victory)
        .configure_sets(
            Update,
            (FrameSystems::Follow, FrameSystems::Command).distributive_run_if(screen_is_current),
        );
}

pub(crate) fn new_game(world: &mut World) {
    let launch = world.resource::<Launch>();
    let (loaded, seed) = (
        launch.loaded.clone(),
        launch.seed.unwrap_or_else(rand::random),
    );
    campaign::start(world, &loaded, seed);
}

/// False for the frame in which the rules have left a stage and the screen has not, when the
/// screen's resources may be gone.
pub(crate) fn screen_is_current(
    screen: Res<State<Screen>>,
    campaign: Option<Res<Campaign>>,
) -> bool {
    *screen.get() == screen_for(campaign.as_deref())
}

fn screen_for(campaign: Option<&Campaign>) -> Screen {
    match campaign.map(|campaign| campaign.stage) {
        None => Screen::Title,
        Some(Stage::Overworld) => Screen::Overworld,
        Some(Stage::Battle(_)) => Screen::Battle,
        Some(Stage::Won) => Screen::Victory,
    }
}

fn follow_stage(
    campaign: Option<Res<Campaign>>,
    screen: Res<State<Screen>>,
    mut next: ResMut<NextState<Screen>>,
) {
    let due = screen_for(campaign.as_deref());
    if *screen.get() != due {
        next.set(due);
    }
}

fn build_title(world: &mut World) {
    let launch = world.resource::<Launch>();
    let level = launch.title_level.clone();
    let field = opening(&level, level.combat, &[], &launch.loaded.content);
    let framing = Framing::of_window(world);
    battle::build_scene(world, &level, &field, framing);
    let leader = battle::footing(&field.grid, field.everyone()[0].cell());
    Rig::edit(world, |rig| {
        rig.focus = leader + Vec3::new(1.6, 0.0, -3.4);
        rig.show_off(0.9, 0.62);
    });
}

fn build_victory(world: &mut World) {
    let (loaded, framing) = (
        world.resource::<Launch>().loaded.clone(),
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
    Rig::edit(world, |rig| rig.show_off(0.3, 0.8));
}
