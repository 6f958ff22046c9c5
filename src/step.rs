//! The schedule that advances the game, its unit of time, and the queue for orders.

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
                Replay,
                Dispatch,
                Travel,
                Orders,
                UpdatePacks,
                Sense,
                AssignSlots,
                Decide,
                Act,
                Steer,
                Triggers,
                AdvanceClock,
                Script,
                Transitions,
                Progress,
                Record,
                RecordCsv,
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
            (|world: &mut World| world.run_schedule(Step)).in_set(RunStepSystems),
        );
}

/// The system set in which [`real_time_plugin`] runs [`Step`]. A view pauses the game by giving
/// this set a run condition.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct RunStepSystems;

/// The schedule that advances the game by one tick. A window runs it from `FixedUpdate`, and
/// headless code runs it in a plain loop.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub struct Step;

/// The stages of a step, in order. Modules order their systems by these sets, never against each
/// other's systems.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum StepSystems {
    /// A replay supplies the step's order, or the recorder stores the order that was given.
    Replay,
    /// The campaign hands each order to the module that it is for.
    Dispatch,
    /// The party moves along a road.
    Travel,
    /// One of the party's orders is applied to the battle or the site.
    Orders,
    /// Each unit gets its AI entity, and packs get their leaders.
    UpdatePacks,
    /// Leaders and alert enemies look for heroes.
    Sense,
    /// The attack slots round each hero are handed out.
    AssignSlots,
    /// Each unit's controller chooses an intent.
    Decide,
    /// The actor turns intents into moves and attacks.
    Act,
    /// Bodies move in real time, round each other.
    Steer,
    /// A site's interactables and triggers react to what the party has done.
    Triggers,
    /// Time passes, phases change, and the objective is checked.
    AdvanceClock,
    /// The site does the script actions that the clock has set off, such as a victory's rewards.
    Script,
    /// The party moves into another level, through a door or by an ambush.
    Transitions,
    /// The campaign applies the step's other results, such as a rest or an unlocked road.
    Progress,
    /// The result is recorded, or compared with a replay.
    Record,
    /// A row is written for `--record`.
    RecordCsv,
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

    /// Returns the number of rounds from `now` until this time, rounded up.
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

/// A queue of orders or requests. Unlike a Bevy message, an item waits for its one reader however
/// many frames or steps go by, so a step can take one order and leave the rest.
#[derive(Resource, Deref, DerefMut)]
pub(crate) struct Queue<T: Send + Sync + 'static>(VecDeque<T>);

impl<T: Send + Sync + 'static> Default for Queue<T> {
    fn default() -> Self {
        Self(VecDeque::new())
    }
}
