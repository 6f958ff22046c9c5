//! The mixer adds up every sound that is playing, and keeps the sum from clipping.

use std::collections::VecDeque;
use std::sync::Arc;

use super::synth::{SAMPLE_RATE, peak_of};

pub(super) type Samples = Arc<[f32]>;

/// Past this many effects the oldest is dropped, so that none pile up when there is no sound
/// device.
pub(super) const MAX_EFFECTS: usize = 24;
/// Two plays of one sound that begin fewer than this many samples apart are merged into one, a
/// little louder.
const MERGE_WINDOW: f32 = 0.04 * SAMPLE_RATE as f32;
const MAX_MERGED_GAIN: f32 = 1.6;
const CEILING: f32 = 0.95;
/// These two rates are fractions of full volume for each sample.
const LIMITER_RECOVERY: f32 = 2.0 / SAMPLE_RATE as f32;
const CROSSFADE: f32 = 0.7 / SAMPLE_RATE as f32;

#[derive(Default)]
pub(super) struct Mixer {
    pub effects_volume: f32,
    effects: VecDeque<Effect>,
    loops: Vec<Loop>,
    /// The share of the sum that the limiter is holding back.
    attenuation: f32,
}

struct Effect {
    samples: Samples,
    at: f32,
    speed: f32,
    gain: f32,
}

struct Loop {
    samples: Samples,
    at: usize,
    gain: f32,
    wanted_gain: f32,
}

impl Mixer {
    pub fn play(&mut self, samples: &Samples, speed: f32) {
        let is_same = |effect: &&mut Effect| {
            Arc::ptr_eq(&effect.samples, samples) && effect.at < MERGE_WINDOW
        };
        if let Some(same) = self.effects.iter_mut().find(is_same) {
            same.gain = (same.gain + 0.1).min(MAX_MERGED_GAIN);
            return;
        }
        if self.effects.len() == MAX_EFFECTS {
            self.effects.pop_front();
        }
        self.effects.push_back(Effect {
            samples: samples.clone(),
            at: 0.0,
            speed,
            gain: 1.0,
        });
    }

    /// Fades the `wanted` loops in, each to its gain, and all other loops out.
    pub fn set_loops<'a>(&mut self, wanted: impl IntoIterator<Item = (&'a Samples, f32)>) {
        self.loops.iter_mut().for_each(|it| it.wanted_gain = 0.0);
        for (samples, wanted_gain) in wanted {
            match self
                .loops
                .iter_mut()
                .find(|it| Arc::ptr_eq(&it.samples, samples))
            {
                Some(playing) => playing.wanted_gain = wanted_gain,
                None => self.loops.push(Loop {
                    samples: samples.clone(),
                    at: 0,
                    gain: 0.0,
                    wanted_gain,
                }),
            }
        }
        self.loops.retain(|it| it.gain + it.wanted_gain > 0.0);
    }

    #[cfg(test)]
    pub fn voice_count(&self) -> usize {
        self.effects.len() + self.loops.len()
    }

    pub fn fill(&mut self, block: &mut [f32]) {
        block.fill(0.0);
        self.effects
            .retain_mut(|effect| effect.add_to(block, self.effects_volume));
        self.loops.iter_mut().for_each(|it| it.add_to(block));
        let least = 1.0 - CEILING / peak_of(block).max(CEILING);
        for sample in block {
            self.attenuation = (self.attenuation - LIMITER_RECOVERY).max(least);
            *sample *= 1.0 - self.attenuation;
        }
    }
}

impl Effect {
    /// Mixes the effect into `block`, and returns whether any of it is left.
    fn add_to(&mut self, block: &mut [f32], volume: f32) -> bool {
        for sum in block {
            let Some(&[before, after]) = self
                .samples
                .get(self.at as usize..)
                .and_then(<[_]>::first_chunk)
            else {
                return false;
            };
            *sum += (before + (after - before) * self.at.fract()) * self.gain * volume;
            self.at += self.speed;
        }
        true
    }
}

impl Loop {
    fn add_to(&mut self, block: &mut [f32]) {
        for sum in block {
            self.gain += (self.wanted_gain - self.gain).clamp(-CROSSFADE, CROSSFADE);
            *sum += self.samples[self.at] * self.gain;
            self.at = (self.at + 1) % self.samples.len();
        }
    }
}
