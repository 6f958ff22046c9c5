//! The one endless audio source that is played, which streams the mixer's output.

use std::num::NonZero;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use bevy::prelude::*;
use rodio::{ChannelCount, SampleRate, Source};

use super::mixer::Mixer;
use super::synth::SAMPLE_RATE;

/// The samples that are mixed at a time, which last eight milliseconds.
const BLOCK: usize = 256;

#[derive(Resource, Clone, Default)]
pub(super) struct MixerSource {
    mixer: Arc<Mutex<Mixer>>,
    /// Each stream holds a weak reference to this, so that streams can be counted.
    listeners: Arc<()>,
}

impl MixerSource {
    pub fn mixer(&self) -> MutexGuard<'_, Mixer> {
        self.mixer.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Returns whether there is a sound device, since a stream is made only for one.
    pub fn has_device(&self) -> bool {
        Arc::weak_count(&self.listeners) > 0
    }

    pub fn stream(&self) -> MixerStream {
        MixerStream {
            output: self.clone(),
            block: [0.0; BLOCK],
            next: 0,
            _listening: Arc::downgrade(&self.listeners),
        }
    }
}

pub(super) struct MixerStream {
    output: MixerSource,
    block: [f32; BLOCK],
    next: usize,
    _listening: std::sync::Weak<()>,
}

impl Iterator for MixerStream {
    type Item = f32;

    fn next(&mut self) -> Option<f32> {
        if self.next == 0 {
            self.output.mixer().fill(&mut self.block);
        }
        let sample = self.block[self.next];
        self.next = (self.next + 1) % BLOCK;
        Some(sample)
    }
}

impl Source for MixerStream {
    fn current_span_len(&self) -> Option<usize> {
        None
    }

    fn channels(&self) -> ChannelCount {
        NonZero::<u16>::MIN
    }

    fn sample_rate(&self) -> SampleRate {
        NonZero::new(SAMPLE_RATE).expect("it is a constant")
    }

    fn total_duration(&self) -> Option<Duration> {
        None
    }
}
