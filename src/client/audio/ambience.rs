//! The sounds that no outcome triggers: music, wind and footsteps.

use bevy::prelude::*;

use super::{OwnSound, Speaker};
use crate::client::FrameSystems;
use crate::client::battle::Playback;
use crate::client::diorama::{Atmosphere, Walkers};
use crate::client::screens::Screen;
use crate::tactics::Battlefield;

const SECONDS_BETWEEN_STEPS: f32 = 0.21;
/// More walkers than this are heard as a march.
const A_FEW: usize = 6;

pub(super) fn plugin(app: &mut App) {
    let mood_may_differ = state_changed::<Screen>
        .or_eager(resource_changed::<Atmosphere>)
        .or_eager(resource_changed::<Playback>)
        .or_eager(resource_exists_and_changed::<Battlefield>);
    app.add_systems(
        Update,
        (set_the_mood.run_if(mood_may_differ), tread).in_set(FrameSystems::Camera),
    );
}

fn set_the_mood(
    (screen, atmosphere): (Res<State<Screen>>, Res<Atmosphere>),
    (field, playback): (Option<Res<Battlefield>>, Res<Playback>),
    mut speaker: ResMut<Speaker>,
) {
    let is_fighting = !playback.is_live || field.is_some_and(|field| field.is_anyone_alert());
    speaker.music = match screen.get() {
        Screen::Starting | Screen::Editor => None,
        Screen::Battle if playback.verdict.is_some() => None,
        Screen::Battle if is_fighting => Some(OwnSound::Battle),
        _ => Some(OwnSound::Road),
    };
    speaker.wind = atmosphere.snowfall.sqrt();
}

fn tread(
    time: Res<Time>,
    real: Res<Time<Real>>,
    walkers: Res<Walkers>,
    mut speaker: ResMut<Speaker>,
    mut wait: Local<f32>,
) {
    // Fast-forward does not speed the footsteps up, and a pause stops them.
    *wait -= time.delta_secs().min(real.delta_secs());

    if *wait < 0.0 && walkers.0 > 0 {
        speaker.play(if walkers.0 > A_FEW {
            OwnSound::March
        } else {
            OwnSound::Step
        });
        *wait = SECONDS_BETWEEN_STEPS;
    }
}
