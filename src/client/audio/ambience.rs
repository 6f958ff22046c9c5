//! The sounds that no outcome triggers: music, wind and footsteps.

use bevy::prelude::*;

use super::{OwnSound, SoundQueue};
use crate::client::FrameSystems;
use crate::client::battle::Playback;
use crate::client::diorama::{Atmosphere, WalkerCount};
use crate::client::screens::Screen;
use crate::tactics::Battlefield;

const SECONDS_BETWEEN_STEPS: f32 = 0.21;
/// More walkers than this are heard as a march.
const MARCH_THRESHOLD: usize = 6;

pub(super) fn plugin(app: &mut App) {
    let music_may_change = state_changed::<Screen>
        .or_eager(resource_changed::<Atmosphere>)
        .or_eager(resource_changed::<Playback>)
        .or_eager(resource_exists_and_changed::<Battlefield>);
    app.add_systems(
        Update,
        (choose_music.run_if(music_may_change), play_footsteps).in_set(FrameSystems::Camera),
    );
}

fn choose_music(
    (screen, atmosphere): (Res<State<Screen>>, Res<Atmosphere>),
    (field, playback): (Option<Res<Battlefield>>, Res<Playback>),
    mut sounds: ResMut<SoundQueue>,
) {
    let is_fighting = !playback.is_live || field.is_some_and(|field| field.is_anyone_alert());
    sounds.music = match screen.get() {
        Screen::Starting | Screen::Editor => None,
        Screen::Battle if playback.verdict.is_some() => None,
        Screen::Battle if is_fighting => Some(OwnSound::Battle),
        _ => Some(OwnSound::Road),
    };
    sounds.wind = atmosphere.snowfall.sqrt();
}

fn play_footsteps(
    time: Res<Time>,
    real: Res<Time<Real>>,
    walkers: Res<WalkerCount>,
    mut sounds: ResMut<SoundQueue>,
    mut wait: Local<f32>,
) {
    // Fast-forward does not speed the footsteps up, and a pause stops them.
    *wait -= time.delta_secs().min(real.delta_secs());

    if *wait < 0.0 && walkers.0 > 0 {
        sounds.play(if walkers.0 > MARCH_THRESHOLD {
            OwnSound::March
        } else {
            OwnSound::Step
        });
        *wait = SECONDS_BETWEEN_STEPS;
    }
}
