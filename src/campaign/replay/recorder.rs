//! Records a run as it is played.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::{env, io, panic};

use bevy::prelude::*;

use super::{Checks, Replay, checksum};
use crate::campaign::save::SavedConfig;
use crate::campaign::{DataFolder, Order, RunConfig, RunFile, Snapshot};
use crate::content::Version;
use crate::step::Queue;

/// This many idle steps in a row are kept: far longer than anything takes to settle, and a short
/// pause to whoever watches.
const IDLE_STEPS_KEPT: u32 = 12;
const STEPS_BETWEEN_HASHES: usize = 300;

/// While this resource exists, each run that begins is recorded in place of the last. Its clones
/// share the recording, which is how that outlives a panic.
#[derive(Resource, Clone, Default)]
pub(crate) struct Recorder(Arc<Mutex<Option<Recording>>>);

struct Recording {
    replay: Replay,
    idle_steps: u32,
}

impl Recorder {
    pub(crate) fn begin(&self, config: &RunConfig, start: Option<Snapshot>) {
        let replay = Replay {
            version: Version::LATEST,
            title: config.loaded.scenario.name().to_owned(),
            panic: None,
            orders: Vec::new(),
            checks: Checks::default(),
            hashes: Vec::new(),
            start,
            setup: SavedConfig::of(config),
        };
        *self.recording() = Some(Recording {
            replay,
            idle_steps: 0,
        });
    }

    pub(crate) fn end(&self) {
        *self.recording() = None;
    }

    /// Returns the run in `world` so far as a replay, ending on its hash.
    pub fn replay_of(world: &World) -> Option<Replay> {
        let mut replay = world
            .get_resource::<Self>()?
            .recording()
            .as_ref()?
            .replay
            .clone();
        let steps = replay.checks.0.len();
        replay.hashes.retain(|&(step, _)| step < steps);
        replay.hashes.push((steps, checksum::full_hash(world)));
        Some(replay)
    }

    /// Installs a panic hook, so that the first panic on any thread writes the recording out and
    /// says where.
    pub fn save_on_panic(&self, data: DataFolder) {
        let (recorder, usual) = (Arc::downgrade(&self.0), panic::take_hook());
        panic::set_hook(Box::new(move |cause| {
            usual(cause);
            // The mutex is locked only if the recorder itself is what panicked.
            let recording = recorder
                .upgrade()
                .and_then(|recording| recording.try_lock().ok()?.take());
            let Some(Recording { mut replay, .. }) = recording else {
                return;
            };
            replay.panic = Some(cause.payload_as_str().unwrap_or_default().to_owned());
            let text = replay.to_text();
            let elsewhere = |_: io::Error| {
                DataFolder::new(Some(env::temp_dir().join("barrowmarch")))
                    .add_replay("crash", &text)
            };
            match data.add_replay("crash", &text).or_else(elsewhere) {
                Ok(path) => {
                    eprintln!("\nThis run is kept. To see it again:\n  barrowmarch replay {path:?}")
                }
                Err(error) => eprintln!("\nA replay of this run could not be written: {error}"),
            }
        }));
    }

    fn recording(&self) -> MutexGuard<'_, Option<Recording>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Records the step's order before it is applied, so that an order which causes a panic is not
/// lost.
pub(super) fn record_order(recorder: Res<Recorder>, orders: Res<Queue<Order>>) {
    if let (Some(recording), Some(order)) = (recorder.recording().as_mut(), orders.front()) {
        let step = recording.replay.checks.0.len() + 1;
        recording.replay.orders.push((step, order.clone()));
        recording.idle_steps = 0;
    }
}

pub(super) fn record_result(world: &mut World) {
    let digest = checksum::step_digest(world);
    let mut recording = world.resource::<Recorder>().recording();
    let Some(Recording { replay, idle_steps }) = recording.as_mut() else {
        return;
    };
    let is_idle = replay.checks.0.last() == Some(&digest);
    *idle_steps = if is_idle {
        idle_steps.saturating_add(1)
    } else {
        0
    };
    if *idle_steps > IDLE_STEPS_KEPT {
        return;
    }
    replay.checks.0.push(digest);
    let step = replay.checks.0.len();
    if step.is_multiple_of(STEPS_BETWEEN_HASHES) {
        replay.hashes.push((step, checksum::full_hash(world)));
    }
}
