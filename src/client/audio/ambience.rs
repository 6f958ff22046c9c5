//! The sounds that no outcome triggers: wind and footsteps.

use bevy::prelude::*;

use super::SoundQueue;
use crate::client::render::{Atmosphere, WalkerCount};
use crate::client::state::{AddFrameSystems, FrameSystems};
use crate::content::SoundRole;

const SECONDS_BETWEEN_STEPS: f32 = 0.21;
/// More walkers than this are heard as a march.
const MARCH_THRESHOLD: usize = 6;

pub(super) fn plugin(app: &mut App) {
    app.add_frame_systems(
        FrameSystems::AfterCamera,
        (
            set_wind.run_if(resource_changed::<Atmosphere>),
            play_footsteps,
        ),
    );
}

fn set_wind(atmosphere: Res<Atmosphere>, mut sounds: ResMut<SoundQueue>) {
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
            SoundRole::CrowdFootstep
        } else {
            SoundRole::Footstep
        });
        *wait = SECONDS_BETWEEN_STEPS;
    }
}
