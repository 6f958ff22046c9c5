//! The synthesiser, which turns a sound's voices into samples.

use fundsp::prelude32::{
    AudioUnit, bandpass, dc, lfo, lowpass_hz, noise, pluck, saw, sine, triangle, zero,
};

use crate::content::{Note, Sound, Voice, Waveform};

/// The sample rate. There is one channel.
pub(super) const SAMPLE_RATE: u32 = 32_000;
/// The delays of the echoes, in seconds. They have no common multiple nearby, so that their repeats
/// blur.
const ECHOES: [f32; 3] = [0.113, 0.187, 0.293];
/// The seconds that the echoes take to die away.
const ECHO_TAIL: f32 = 1.5;

fn samples_in(seconds: f32) -> usize {
    (seconds * SAMPLE_RATE as f32) as usize
}

pub(super) fn render(sound: &Sound) -> Vec<f32> {
    let mut whole = Vec::new();
    for voice in &sound.voices {
        let mut part = render_voice(voice, sound.repeats);
        scale_to_peak(&mut part, voice.volume);
        add_at(&mut whole, 0, &part);
    }
    if sound.echo > 0.0 {
        add_echo(&mut whole, sound.echo);
    }
    // Whatever rings on past the end of a loop is mixed over its beginning, so that there is no
    // seam.
    if let Some(length) = sound.repeats.map(samples_in) {
        let mut round = vec![0.0; length];
        whole
            .chunks(length)
            .for_each(|lap| add_at(&mut round, 0, lap));
        whole = round;
    }
    scale_to_peak(&mut whole, sound.volume);
    whole
}

fn render_voice(voice: &Voice, repeats: Option<f32>) -> Vec<f32> {
    let mut part = Vec::new();
    for (start, note) in voice.timed_notes(repeats) {
        add_at(&mut part, samples_in(start), &render_note(voice, note));
    }
    if let Some(cutoff) = voice.cutoff {
        let mut filter = lowpass_hz(cutoff, 0.7);
        filter.set_sample_rate(SAMPLE_RATE.into());
        part.iter_mut()
            .for_each(|sample| *sample = filter.filter_mono(*sample));
    }
    part
}

fn render_note(voice: &Voice, note: Note) -> Vec<f32> {
    let (length, octaves) = (voice.length_of(note), voice.glide / 12.0);
    let pitch =
        lfo(move |at| (note.hertz * (octaves * at / length).exp2()).min(0.45 * SAMPLE_RATE as f32));
    let mut source: Box<dyn AudioUnit> = match voice.wave {
        Waveform::Sine => Box::new(pitch >> sine()),
        Waveform::Triangle => Box::new(pitch >> triangle()),
        Waveform::Saw => Box::new(pitch >> saw()),
        Waveform::Pluck => Box::new(zero() >> pluck(note.hertz, 0.4, 0.3)),
        Waveform::Noise => Box::new((noise() | pitch | dc(1.5)) >> bandpass()),
    };
    source.set_sample_rate(SAMPLE_RATE.into());
    let attack = voice.attack.min(0.9 * length);
    let loudness = |at: f32| (at / attack).min(((length - at) / (length - attack)).powi(2));
    (0..samples_in(length))
        .map(|i| source.get_mono() * loudness(i as f32 / SAMPLE_RATE as f32))
        .collect()
}

fn add_echo(whole: &mut Vec<f32>, amount: f32) {
    whole.resize(whole.len() + samples_in(ECHO_TAIL), 0.0);
    let dry = whole.clone();
    for delay in ECHOES.map(samples_in) {
        let mut returning = vec![0.0; dry.len()];
        for i in delay..dry.len() {
            returning[i] = 0.35 * (amount * dry[i - delay] + returning[i - delay]);
        }
        add_at(whole, 0, &returning);
    }
}

fn add_at(whole: &mut Vec<f32>, start: usize, part: &[f32]) {
    whole.resize(whole.len().max(start + part.len()), 0.0);
    whole[start..]
        .iter_mut()
        .zip(part)
        .for_each(|(sum, sample)| *sum += sample);
}

pub(super) fn peak_of(samples: &[f32]) -> f32 {
    samples
        .iter()
        .fold(0.0, |peak, sample| sample.abs().max(peak))
}

fn scale_to_peak(samples: &mut [f32], peak: f32) {
    let gain = peak / peak_of(samples).max(1e-6);
    samples.iter_mut().for_each(|sample| *sample *= gain);
}
