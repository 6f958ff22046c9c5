//! Tests of synthesis and mixing, with no sound device.

use std::collections::BTreeSet;

use super::mixer::{MAX_EFFECTS, Mixer};
use super::synth::{SAMPLE_RATE, peak_of, render};
use super::*;
use crate::content::{ActionEvent, Sound};
use crate::testing::content;

fn loudness(samples: &[f32]) -> f32 {
    (samples.iter().map(|sample| sample * sample).sum::<f32>() / samples.len() as f32).sqrt()
}

#[test]
fn the_sounds_are_those_that_the_style_the_skills_and_the_models_name() {
    let content = content();

    let events = content.skills.iter().flat_map(|skill| &skill.sequence);
    let named = events.filter_map(|event| match event {
        ActionEvent::Sound(id) => Some(id.clone()),
        _ => None,
    });
    let named: BTreeSet<Id<Sound>> = named
        .chain(content.style().sounds.values().cloned())
        .chain(
            content
                .models
                .iter()
                .flat_map(|model| model.sounds.values().cloned()),
        )
        .collect();
    assert_eq!(
        named,
        content
            .sounds
            .iter()
            .map(|sound| sound.id.clone())
            .collect()
    );
}

#[test]
fn no_sound_is_silent_or_clips_or_ends_in_a_click() {
    for sound in content().sounds.iter() {
        let (samples, id) = (render(sound), &sound.id);
        assert!(
            samples.iter().all(|sample| sample.abs() <= 1.0),
            "{id} clips"
        );
        assert!(
            loudness(&samples) > 0.005,
            "{id} is silent: {}",
            loudness(&samples)
        );
        let next = sound.repeats.map_or(0.0, |_| samples[0]);
        assert!(
            (samples[samples.len() - 1] - next).abs() < 0.1 * sound.volume,
            "{id} clicks"
        );
    }
}

#[test]
fn a_note_sounds_at_its_pitch() {
    let sound =
        ron::from_str(r#"(id: "a", volume: 1, voices: [(wave: Sine, notes: "A4", seconds: 1)])"#)
            .unwrap();
    let rises = render(&sound)
        .windows(2)
        .filter(|pair| pair[0] < 0.0 && pair[1] >= 0.0)
        .count();
    assert!(rises.abs_diff(440) <= 1, "{rises}");
}

#[test]
fn a_hundred_hits_at_once_do_not_clip() {
    let content = content();
    let hits = ["blade", "thud", "spear", "hurt", "crumble", "fire"]
        .map(|id| Samples::from(render(&content.sounds[&id.into()])));
    let (mut mixer, mut heard) = (Mixer::default(), Vec::new());
    mixer.effects_volume = 1.0;
    for _ in 0..SAMPLE_RATE / 256 {
        hits.iter()
            .cycle()
            .take(100)
            .for_each(|hit| mixer.play(hit, 1.0));
        let mut block = [0.0; 256];
        mixer.fill(&mut block);
        heard.extend(block);
    }
    assert!((0.9..1.0).contains(&peak_of(&heard)) && loudness(&heard) > 0.1);
}

#[test]
fn nothing_piles_up_if_nobody_listens() {
    let mut mixer = Mixer::default();
    for _ in 0..1000 {
        let samples = Samples::from([0.5; 8]);
        mixer.play(&samples, 1.0);
        mixer.set_loops([(&samples, 1.0)]);
    }
    assert_eq!(mixer.voice_count(), MAX_EFFECTS + 1);
}
