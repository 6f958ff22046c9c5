//! Sound and music. All of it is synthesised from `*.sound.ron`, and played through one mixer.

mod ambience;
mod device;
mod mixer;
mod output;
mod synth;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};
use std::thread;

use bevy::prelude::*;

use self::mixer::Samples;
use self::output::MixerSource;
use super::settings::{Percent, Settings};
use crate::content::{GameContent, Id, Sound, SoundRole};

/// The sounds to play in this frame.
#[derive(Resource, Default)]
pub(crate) struct SoundQueue {
    /// The sounds that the game plays by itself.
    roles: Vec<SoundRole>,
    /// The sounds that skills name.
    effects: Vec<Id<Sound>>,
    pub music: Option<SoundRole>,
    /// The wind's volume, from 0 to 1.
    wind: f32,
}

impl SoundQueue {
    pub fn play(&mut self, role: SoundRole) {
        self.roles.push(role);
    }

    pub fn play_id(&mut self, sound: Id<Sound>) {
        self.effects.push(sound);
    }
}

/// Each sound's samples, once a thread has made them.
#[derive(Resource, Default)]
struct SampleCache(BTreeMap<Id<Sound>, Arc<(Sound, OnceLock<Samples>)>>);

impl SampleCache {
    fn get(&self, id: &Id<Sound>) -> Option<&Samples> {
        self.0.get(id)?.1.get()
    }
}

pub(crate) fn plugin(app: &mut App) {
    let output = MixerSource::default();
    app.add_plugins(ambience::plugin)
        .init_resource::<SoundQueue>()
        .init_resource::<SampleCache>()
        .insert_resource(output.clone())
        .add_systems(
            Last,
            (
                synthesise_sounds.run_if(|output: Res<MixerSource>| output.has_device()),
                mix_queued_sounds,
            )
                .chain(),
        );
    thread::spawn(|| device::play_forever(output));
}

/// Synthesises the sounds that are new or edited, on another thread.
fn synthesise_sounds(content: Res<GameContent>, mut cache: ResMut<SampleCache>) {
    if !content.is_changed() {
        return;
    }
    let mut old = std::mem::take(&mut cache.0);
    let mut pending = Vec::new();
    for sound in content.sounds.iter() {
        let entry = old
            .remove(&sound.id)
            .filter(|entry| entry.0 == *sound)
            .unwrap_or_else(|| {
                let entry = Arc::new((sound.clone(), OnceLock::new()));
                pending.push(entry.clone());
                entry
            });
        cache.0.insert(sound.id.clone(), entry);
    }
    // Music is synthesised last, because it takes longest and should not keep a click waiting.
    pending.sort_by_key(|entry| entry.0.repeats.is_some());
    thread::spawn(move || {
        for entry in pending {
            entry.1.get_or_init(|| synth::render(&entry.0).into());
        }
    });
}

fn mix_queued_sounds(
    sounds: ResMut<SoundQueue>,
    content: Res<GameContent>,
    (cache, output, settings): (Res<SampleCache>, Res<MixerSource>, Res<Settings>),
) {
    // The gain is squared, so that equal steps sound about equal.
    let gain =
        |part: Percent| (settings.volume.fraction().min(1.0) * part.fraction().min(1.0)).powi(2);
    let (sounds, style) = (sounds.into_inner(), content.style());
    let mut mixer = output.mixer();
    mixer.effects_volume = gain(settings.effects);
    let by_role = sounds
        .roles
        .drain(..)
        .map(|role| style.sounds[&role].clone());
    for samples in by_role
        .chain(sounds.effects.drain(..))
        .filter_map(|id| cache.get(&id))
    {
        // A short sound varies in pitch each time. A long one is a tune, and keeps its pitch.
        let is_short = samples.len() < synth::SAMPLE_RATE as usize;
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
        (sounds.music, gain(settings.music)),
        (Some(SoundRole::Wind), sounds.wind * gain(settings.effects)),
    ];
    mixer.set_loops(
        loops
            .into_iter()
            .filter_map(|(role, gain)| Some((cache.get(&style.sounds[&role?])?, gain))),
    );
}
