//! A host's way to ask what ending the turn would cost.

use std::collections::BTreeMap;

use bevy::prelude::*;

use crate::campaign::{ForecastWorker, Situation};
use crate::grid::Cell;
use crate::tactics::{BattleOrder, UnitId};

/// Plays the horde's next phase on a copy of the battle, on a thread of its own. The copy always has
/// the enemies of [`EnemyAiPlugin`](crate::EnemyAiPlugin).
pub struct Forecaster {
    worker: ForecastWorker,
}

impl Default for Forecaster {
    fn default() -> Self {
        Self {
            worker: ForecastWorker::spawn(|| {}),
        }
    }
}

impl Forecaster {
    /// Returns the damage that each hero and ally would take if the party ended its turn, after
    /// `walk` has moved a hero to a cell.
    ///
    /// It never waits. It is `None` outside the party's turn, and until the answer for the battle as
    /// it now stands is ready, so ask again in each frame.
    pub fn wounds(
        &mut self,
        world: &World,
        walk: Option<(UnitId, Cell)>,
    ) -> Option<BTreeMap<UnitId, u32>> {
        let orders = Vec::from_iter(walk.map(|(unit, to)| BattleOrder::Move {
            unit,
            via: vec![to],
        }));
        self.worker.set_situation(Situation::of(world));
        self.worker.receive();
        self.worker.ask([orders.clone()]);
        Some(self.worker.get(&orders)?.wounds().collect())
    }
}
