//! Keeps the mixer playing on the default sound device, as devices are plugged in and out.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use bevy::prelude::*;
use rodio::cpal::traits::{DeviceTrait, HostTrait};
use rodio::cpal::{self, DeviceId, StreamError};
use rodio::{DeviceSinkBuilder, MixerDeviceSink};

use super::output::MixerSource;

const POLL_INTERVAL: Duration = Duration::from_secs(1);
/// A device that has just failed or appeared may not open at once. The tries are few, because ALSA
/// prints several lines for each that fails.
const TRIES_AFTER_A_CHANGE: u32 = 5;

/// A flag that a stream raises when it has ended with an error.
type Failed = Arc<AtomicBool>;

pub(super) fn play_forever(source: MixerSource) {
    let host = cpal::default_host();
    let default_device = || -> Option<DeviceId> { host.default_output_device()?.id().ok() };
    let mut output = Output::new(default_device());
    loop {
        output.poll(default_device(), |failed| open(&host, &source, failed));
        thread::sleep(POLL_INTERVAL);
    }
}

/// Starts a stream on the default device, or else on the first real one that opens.
fn open(host: &cpal::Host, source: &MixerSource, failed: Failed) -> Option<MixerDeviceSink> {
    let on_error = move |error| {
        if !matches!(error, StreamError::BufferUnderrun) {
            failed.store(true, Ordering::Relaxed);
        }
    };
    let open = |device| {
        let builder = DeviceSinkBuilder::from_device(device).ok()?;
        builder
            .with_error_callback(on_error.clone())
            .open_sink_or_fallback()
            .ok()
    };
    let is_real = |device: &cpal::Device| {
        device
            .description()
            .is_ok_and(|it| it.driver() != Some("null"))
    };
    let opened = (host.default_output_device().and_then(open))
        .or_else(|| host.output_devices().ok()?.filter(is_real).find_map(open));
    let Some(mut sink) = opened else {
        warn!("No sound device opens, so the game is silent.");
        return None;
    };
    sink.log_on_drop(false);
    sink.mixer().add(source.stream());
    Some(sink)
}

/// The open stream, and the default device that it was opened for.
struct Output<Device, Stream> {
    device: Device,
    stream: Option<Stream>,
    failed: Failed,
    tries_left: u32,
}

impl<Device: PartialEq, Stream> Output<Device, Stream> {
    fn new(device: Device) -> Self {
        Self {
            device,
            stream: None,
            failed: default(),
            tries_left: 1,
        }
    }

    fn poll(&mut self, device: Device, open: impl FnOnce(Failed) -> Option<Stream>) {
        if device != self.device || self.failed.load(Ordering::Relaxed) {
            *self = Self {
                tries_left: TRIES_AFTER_A_CHANGE,
                ..Self::new(device)
            };
        }
        if self.stream.is_none() && self.tries_left > 0 {
            self.tries_left -= 1;
            self.stream = open(self.failed.clone());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sound_moves_to_a_new_default_device_and_comes_back_after_an_error() {
        let mut output = Output::new("speakers");
        output.poll("speakers", |_| Some(1));
        output.poll("speakers", |_| Some(2));
        assert_eq!(output.stream, Some(1));

        let mut failed = Failed::default();
        output.poll("headset", |flag| {
            failed = flag;
            Some(3)
        });
        assert_eq!(output.stream, Some(3));

        failed.store(true, Ordering::Relaxed);
        output.poll("headset", |_| None);
        assert_eq!(output.stream, None);
        output.poll("headset", |_| Some(4));
        assert_eq!(output.stream, Some(4));
    }

    #[test]
    fn with_no_device_nothing_is_tried_again_until_one_appears() {
        let mut output = Output::new(None);
        output.poll(None, |_| None);
        output.poll(None, |_| Some(1));
        assert_eq!(output.stream, None);
        output.poll(Some("headset"), |_| Some(2));
        assert_eq!(output.stream, Some(2));
    }
}
