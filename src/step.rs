//! The one schedule that advances the game, its unit of time, and the queues in and out of it.

use std::collections::VecDeque;
use std::ops::Add;

use bevy::ecs::schedule::{ScheduleLabel, SingleThreadedExecutor};
use bevy::prelude::*;
use serde::{Deserialize, Serialize};

pub(crate) const TICKS_PER_SECOND: u32 = 30;
pub(crate) const TICK_SECONDS: f32 = 1.0 / TICKS_PER_SECOND as f32;

pub(crate) fn plugin(app: &mut App) {
    use StepSystems::*;

    app.edit_schedule(Step, |schedule| {
        // The sets run one after another, so threads would only add their cost.
        schedule.set_executor(SingleThreadedExecutor::new());
        schedule.configure_sets(
            (
                Script,
                Dispatch,
                Travel,
                Orders,
                Regroup,
                Sense,
                AssignSlots,
                Decide,
                Act,
                Steer,
                Triggers,
                Conclude,
                Progress,
                Record,
                Figures,
            )
                .chain(),
        );
    });
}

/// Runs [`Step`] by the wall clock, [`TICKS_PER_SECOND`] times a second whatever the frame rate.
pub(crate) fn real_time_plugin(app: &mut App) {
    app.insert_resource(Time::<Fixed>::from_hz(TICKS_PER_SECOND.into()))
        .add_systems(
            FixedUpdate,
            (|world: &mut World| world.run_schedule(Step)).in_set(Stepping),
        );
}

/// Where [`real_time_plugin`] steps, so that a view can hold the game still.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Stepping;

/// The schedule that advances the game by one tick. A window runs it from `FixedUpdate`, and all
/// else in a plain loop.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub struct Step;

/// The order of a step. No module orders itself against another's system.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum StepSystems {
    /// A replay gives its order, or the order that was given is recorded.
    Script,
    /// The campaign hands each order to the module that it is for.
    Dispatch,
    Travel,
    Orders,
    Regroup,
    Sense,
    AssignSlots,
    Decide,
    Act,
    Steer,
    /// The things of a site answer to what the party has done.
    Triggers,
    Conclude,
    /// The campaign takes in what came of the step.
    Progress,
    /// The result is recorded, or compared with a replay.
    Record,
    Figures,
}

/// A time or a duration in battle. Rules never read the wall clock.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Ticks(pub u32);

impl Ticks {
    pub const ROUND: Self = Self(45);

    pub fn rounds(rounds: u32) -> Self {
        Self(rounds * Self::ROUND.0)
    }

    pub fn seconds_after(self, now: Self) -> f32 {
        self.0.saturating_sub(now.0) as f32 / TICKS_PER_SECOND as f32
    }

    /// The rounds from `now` until this time, a part counting as one.
    pub fn rounds_after(self, now: Self) -> u32 {
        self.0.saturating_sub(now.0).div_ceil(Self::ROUND.0)
    }
}

impl Add for Ticks {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

/// Orders on their way in, or outcomes on their way out. Unlike a Bevy message, an item waits for
/// its one reader however many frames or steps go by.
#[derive(Resource, Deref, DerefMut)]
pub(crate) struct Queue<T: Send + Sync + 'static>(VecDeque<T>);

impl<T: Send + Sync + 'static> Default for Queue<T> {
    fn default() -> Self {
        Self(VecDeque::new())
    }
}
