//! Sets how fast the game's time runs: paused under a menu or while the player is away,
//! fast-forwarded, or at a replay's speed.

use bevy::prelude::*;

use super::replay_controls::ReplayControls;
use crate::campaign::ReplayPlayer;
use crate::client::battle::Playback;
use crate::client::input::Focus;
use crate::client::settings::{AnimationSpeed, Settings};
use crate::client::state::{AddFrameSystems, FastForward, FrameSystems, Menu, Screen};

const FAST_FORWARD_SPEED: f32 = 4.0;
const FAST_ANIMATION_SPEED: f32 = 2.5;

pub(super) fn plugin(app: &mut App) {
    app.add_frame_systems(FrameSystems::Animate, set_speed);
}

fn set_speed(
    mut fast_forward: ResMut<FastForward>,
    settings: Res<Settings>,
    (menu, focus): (Res<Menu>, Res<Focus>),
    screen: Res<State<Screen>>,
    playback: Res<Playback>,
    (replay, controls): (Option<Res<ReplayPlayer>>, Res<ReplayControls>),
    mut time: ResMut<Time<Virtual>>,
) {
    if screen.is_changed() {
        fast_forward.0 = false;
    }
    let normal = if settings.animation != AnimationSpeed::Normal
        && *screen.get() == Screen::Battle
        && !playback.is_live
    {
        FAST_ANIMATION_SPEED
    } else {
        1.0
    };
    let chosen = if fast_forward.0 {
        FAST_FORWARD_SPEED
    } else {
        normal
    };
    time.set_relative_speed(replay.map_or(chosen, |_| controls.speed()));
    // The party screen gives orders, and so needs steps to run. The party stands still meanwhile.
    let runs = matches!(*menu, Menu::Closed | Menu::Party | Menu::Opening)
        || *screen.get() == Screen::Title;
    if runs && *focus != Focus::Away {
        time.unpause()
    } else {
        time.pause()
    }
}
