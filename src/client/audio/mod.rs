//! Sound and music. All of it is synthesised from `*.sound.ron`, and played through one mixer.

mod ambience;
mod mixer;
mod output;
mod synth;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};
use std::thread;

use bevy::audio::AddAudioSource;
use bevy::prelude::*;

use self::mixer::Samples;
use self::output::Output;
use super::settings::{Percent, Settings};
use crate::content::{GameContent, Id, Sound};

/// Those that the game itself plays, each by its name as an id. Skills name their own.
#[derive(Clone, Copy, Debug, Reflect)]
pub(crate) enum OwnSound {
    Click,
    Hover,
    Page,
    Warning,
    Select,
    Tip,
    Step,
    March,
    Hurt,
    Crumble,
    Splash,
    Banner,
    Horn,
    Turn,
    Victory,
    Defeat,
    Crystal,
    Hum,
    Lever,
    Fire,
    Chime,
    Gale,
    Road,
    Battle,
}

impl From<OwnSound> for Id<Sound> {
    fn from(sound: OwnSound) -> Self {
        format!("{sound:?}").into()
    }
}

/// The sounds to play in this frame.
#[derive(Resource, Default)]
pub(crate) struct Speaker {
    effects: Vec<Id<Sound>>,
    music: Option<OwnSound>,
    /// The wind's volume, from 0 to 1.
    wind: f32,
}

impl Speaker {
    pub fn play(&mut self, sound: impl Into<Id<Sound>>) {
        self.effects.push(sound.into());
    }
}

/// Each sound's samples, once a thread has made them.
#[derive(Resource, Default)]
struct Bank(BTreeMap<Id<Sound>, Arc<(Sound, OnceLock<Samples>)>>);

impl Bank {
    fn get(&self, id: &Id<Sound>) -> Option<&Samples> {
        self.0.get(id)?.1.get()
    }
}

pub(crate) fn plugin(app: &mut App) {
    let output = Output::default();
    app.add_audio_source::<Output>()
        .add_plugins(ambience::plugin)
        .init_resource::<Speaker>()
        .init_resource::<Bank>()
        .insert_resource(output.clone())
        .add_systems(
            Last,
            (
                stock_the_bank.run_if(|output: Res<Output>| output.is_heard()),
                sound,
            )
                .chain(),
        );
    let source = app.world_mut().add_asset(output);
    app.world_mut().spawn(AudioPlayer::<Output>(source));
}

/// Synthesises the sounds that are new or edited, on another thread.
fn stock_the_bank(content: Res<GameContent>, mut bank: ResMut<Bank>) {
    if !content.is_changed() {
        return;
    }
    let mut old = std::mem::take(&mut bank.0);
    let mut unmade = Vec::new();
    for sound in content.sounds.iter() {
        let entry = old
            .remove(&sound.id)
            .filter(|entry| entry.0 == *sound)
            .unwrap_or_else(|| {
                let entry = Arc::new((sound.clone(), OnceLock::new()));
                unmade.push(entry.clone());
                entry
            });
        bank.0.insert(sound.id.clone(), entry);
    }
    // Music is synthesised last, because it takes longest and should not keep a click waiting.
    unmade.sort_by_key(|entry| entry.0.repeats.is_some());
    thread::spawn(move || {
        for entry in unmade {
            entry.1.get_or_init(|| synth::render(&entry.0).into());
        }
    });
}

fn sound(
    mut speaker: ResMut<Speaker>,
    (bank, output, settings): (Res<Bank>, Res<Output>, Res<Settings>),
) {
    // The gain is squared, so that equal steps sound about equal.
    let gain = |part: Percent| (settings.volume.share().min(1.0) * part.share().min(1.0)).powi(2);
    let mut mixer = output.mixer();
    mixer.effects_volume = gain(settings.effects);
    for samples in speaker.effects.drain(..).filter_map(|id| bank.get(&id)) {
        // A short sound varies in pitch each time. A long one is a tune, and keeps its pitch.
        let is_short = samples.len() < synth::RATE as usize;
        mixer.play(
            samples,
            if is_short {
                rand::random_range(0.94..1.06)
            } else {
                1.0
            },
        );
    }
    let loops = [
        (speaker.music, gain(settings.music)),
        (Some(OwnSound::Gale), speaker.wind * gain(settings.effects)),
    ];
    mixer.keep_up(
        loops
            .into_iter()
            .filter_map(|(sound, gain)| Some((bank.get(&sound?.into())?, gain))),
    );
}
