//! The replay player: gives a replay's orders to the real rules, and checks that the same comes of
//! them.

use std::fmt;

use bevy::prelude::*;

use super::{Replay, checksum};
use crate::campaign::{self, Order, Recorder, RunConfig};
use crate::content::to_ron;
use crate::step::Queue;

#[derive(Resource)]
pub(crate) struct ReplayPlayer {
    pub replay: Replay,
    /// The number of steps that have been run.
    pub step: usize,
    orders_given: usize,
    pub divergence: Option<Divergence>,
}

/// The first step that came out otherwise than it was recorded.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Divergence {
    pub step: usize,
    last_order: Option<(usize, Order)>,
    /// Why that order was refused, if a refusal is what differs.
    refusal: Option<String>,
}

impl ReplayPlayer {
    /// Starts playing a replay, in place of any run that is under way.
    pub fn begin(world: &mut World, replay: Replay, config: &RunConfig) {
        match replay.start.clone() {
            Some(start) => campaign::resume(world, config, start),
            None => campaign::start(world, &config.loaded, config.seed),
        }
        // A replay that is being played is not recorded again.
        world
            .get_resource::<Recorder>()
            .inspect(|recorder| recorder.end());
        world.insert_resource(Self {
            replay,
            step: 0,
            orders_given: 0,
            divergence: None,
        });
    }

    pub fn is_over(&self) -> bool {
        self.step >= self.replay.steps()
    }

    /// Returns the latest order that has been given, with its step.
    pub(super) fn last_order(&self) -> Option<&(usize, Order)> {
        self.replay.orders[..self.orders_given].last()
    }

    /// Records that the current step differs, unless an earlier one did.
    pub(super) fn diverge(&mut self, refusal: Option<String>) {
        let (step, last_order) = (self.step, self.last_order().cloned());
        self.divergence.get_or_insert(Divergence {
            step,
            last_order,
            refusal,
        });
    }

    /// Returns the order that the next step takes.
    pub fn order_due(&self) -> Option<&Order> {
        let (step, order) = self.replay.orders.get(self.orders_given)?;
        (*step == self.step + 1).then_some(order)
    }
}

impl fmt::Display for Divergence {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(
            f,
            "step {} is the first that differs from the recording",
            self.step
        )?;
        match &self.last_order {
            Some((step, order)) => write!(
                f,
                "; the last order, at step {step}, was {}",
                to_ron(order, 0).trim()
            )?,
            None => f.write_str(", before any order")?,
        }
        self.refusal
            .iter()
            .try_for_each(|refusal| write!(f, ", which is now refused: {refusal}"))
    }
}

pub(super) fn give_order(mut player: ResMut<ReplayPlayer>, mut orders: ResMut<Queue<Order>>) {
    // Nothing that a viewer does may change the run.
    orders.clear();
    orders.extend(player.order_due().cloned());
    player.orders_given += orders.len();
    player.step += 1;
}

pub(super) fn compare_checksums(world: &mut World) {
    let ReplayPlayer {
        replay,
        step,
        divergence,
        ..
    } = world.resource();
    if divergence.is_some() || !replay.has_comparable_checks() {
        return;
    }
    let digest = replay.checks.0.get(step - 1);
    let hash = replay.hashes.binary_search_by_key(step, |&(step, _)| step);
    if digest.is_some_and(|&digest| digest != checksum::step_digest(world))
        || hash.is_ok_and(|i| replay.hashes[i].1 != checksum::full_hash(world))
    {
        world.resource_mut::<ReplayPlayer>().diverge(None);
    }
}
