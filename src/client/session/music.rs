//! Chooses the music for the current screen.

use bevy::prelude::*;

use crate::client::audio::SoundQueue;
use crate::client::battle::Playback;
use crate::client::state::{AddFrameSystems, FrameSystems, Screen};
use crate::content::SoundRole;
use crate::tactics::Battlefield;

pub(super) fn plugin(app: &mut App) {
    let may_change = state_changed::<Screen>
        .or_eager(resource_changed::<Playback>)
        .or_eager(resource_exists_and_changed::<Battlefield>);
    app.add_frame_systems(FrameSystems::AfterCamera, choose_music.run_if(may_change));
}

fn choose_music(
    screen: Res<State<Screen>>,
    (field, playback): (Option<Res<Battlefield>>, Res<Playback>),
    mut sounds: ResMut<SoundQueue>,
) {
    let is_fighting = !playback.is_live || field.is_some_and(|field| field.is_anyone_alert());
    sounds.music = match screen.get() {
        Screen::Starting | Screen::Editor => None,
        Screen::Battle if playback.verdict.is_some() => None,
        Screen::Battle if is_fighting => Some(SoundRole::BattleMusic),
        Screen::Title | Screen::Overworld | Screen::Battle | Screen::Victory => {
            Some(SoundRole::TravelMusic)
        }
    };
}
