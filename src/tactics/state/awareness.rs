//! What a pack knows of the party, and the state that this puts each of its members in.
//!
//! A pack's knowledge is stored on its leader. The AI's `senses` module decides what the pack sees.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::content::Side;
use crate::grid::Cell;
use crate::step::Ticks;
use crate::tactics::turns::movement::UndoLock;
use crate::tactics::{Battlefield, Outcome, Resolver, Unit, UnitId};

/// An enemy's state of awareness. Each state has a behaviour tree of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum EnemyState {
    Dormant,
    Patrolling,
    Searching,
    Engaged,
    Waiting,
}

/// Where a pack last saw a hero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Sighting {
    pub cell: Cell,
    /// When the pack gives up its search, or `None` while the hero is still in sight.
    pub give_up_at: Option<Ticks>,
}

impl Sighting {
    pub fn of(cell: Cell) -> Self {
        Self {
            cell,
            give_up_at: None,
        }
    }
}

/// A patrol route: stops that are walked in turn, in a loop.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Patrol {
    pub stops: Arc<[Cell]>,
    pub(super) next: usize,
}

impl Patrol {
    pub(super) fn along(stops: &Arc<[Cell]>) -> Option<Self> {
        (!stops.is_empty()).then(|| Self {
            stops: stops.clone(),
            next: 0,
        })
    }

    pub fn next_stop(&self) -> Cell {
        self.stops[self.next]
    }
}

impl Battlefield {
    pub fn state_of(&self, enemy: &Unit) -> EnemyState {
        let leader = &self[enemy.leader];
        match leader.sighting.and_then(|sighting| sighting.give_up_at) {
            _ if !enemy.alert && leader.patrol.is_some() => EnemyState::Patrolling,
            _ if !enemy.alert => EnemyState::Dormant,
            Some(_) => EnemyState::Searching,
            None if enemy.waiting => EnemyState::Waiting,
            None => EnemyState::Engaged,
        }
    }

    /// Whether `enemy` knows where the party is.
    pub fn is_engaged(&self, enemy: &Unit) -> bool {
        matches!(
            self.state_of(enemy),
            EnemyState::Engaged | EnemyState::Waiting
        )
    }

    pub fn engaged(&self) -> impl Iterator<Item = &Unit> {
        self.enemies().filter(|enemy| self.is_engaged(enemy))
    }

    pub fn is_anyone_alert(&self) -> bool {
        self.enemies().any(|enemy| enemy.alert)
    }

    /// Notes that enemies are about to be alerted. If that begins a fight, the time spent exploring
    /// does not count towards a stalemate.
    pub(in crate::tactics) fn note_alarm(&mut self) {
        if !self.is_anyone_alert() {
            self.quiet_since = self.now;
        }
    }

    /// Where a pack is going, if it is searching or on patrol.
    pub fn goal_of(&self, leader: &Unit) -> Option<Cell> {
        match self.state_of(leader) {
            EnemyState::Searching => leader.sighting.map(|sighting| sighting.cell),
            EnemyState::Patrolling => leader.patrol.as_ref().map(Patrol::next_stop),
            _ => None,
        }
    }
}

impl Resolver<'_> {
    /// Alerts the whole pack that `leader` leads, or led. Without a `sighting`, the pack never
    /// gives up.
    pub fn wake_pack(&mut self, leader: UnitId, sighting: Option<Sighting>) {
        (self.field[leader].sighting, self.field[leader].is_resigned) = (sighting, false);
        self.field.note_alarm();
        let units = self.set_alert(leader, true);
        if !units.is_empty() {
            self.field.history.lock(UndoLock::Waking);
            self.outcomes.push(Outcome::Woke { units });
        }
    }

    /// Alerts the pack of a unit that has been hit. Such a pack never gives up.
    pub(in crate::tactics) fn alert_on_hit(&mut self, id: UnitId) {
        let leader = self.field[id].leader;
        if !self.field[id].alert || self.field[leader].sighting.is_some() {
            self.wake_pack(leader, None);
        }
    }

    /// Updates the sighting of a pack that hunts by sight. `seen` is where it sees a hero now.
    pub fn update_sighting(&mut self, leader: UnitId, seen: Option<Cell>) {
        let (now, senses) = (self.field.now, &self.content.tuning().senses);
        let Some(sighting) = &mut self.field[leader].sighting else {
            return;
        };
        match (seen, sighting.give_up_at) {
            (Some(cell), _) => *sighting = Sighting::of(cell),
            (None, None) => {
                sighting.give_up_at = Some(now + Ticks::rounds(senses.search_rounds));
                self.outcomes.push(Outcome::LostSight { leader });
            }
            (None, Some(time)) if time <= now => {
                self.field[leader].sighting = None;
                let units = self.set_alert(leader, false);
                self.outcomes.push(Outcome::GaveUp { units });
            }
            (None, Some(_)) => {}
        }
    }

    /// Makes every alert pack give up, until it is hit or could hurt a hero that it sees.
    pub fn calm_all_packs(&mut self) {
        let mut units = Vec::new();
        let alert = self
            .field
            .living_mut()
            .filter(|unit| unit.side == Side::Enemy && unit.alert);
        for unit in alert {
            (unit.alert, unit.sighting, unit.is_resigned) = (false, None, unit.is_leader());
            units.push(unit.id);
        }
        self.outcomes.push(Outcome::GaveUp { units });
    }

    /// Handles a leader that is as near to its goal as it can get. It looks round, or turns to its
    /// next patrol stop.
    pub fn reach_goal(&mut self, leader: UnitId) {
        let looked = self.field.now + Ticks::rounds(self.content.tuning().senses.look_rounds);
        let unit = &mut self.field[leader];
        if let Some(sighting) = &mut unit.sighting {
            sighting.give_up_at = sighting.give_up_at.min(Some(looked));
        } else if let Some(patrol) = &mut unit.patrol {
            patrol.next = (patrol.next + 1) % patrol.stops.len();
        }
    }

    /// Sets `alert` on a whole pack, and returns the units that changed.
    fn set_alert(&mut self, leader: UnitId, alert: bool) -> Vec<UnitId> {
        let pack = self.field.pack(leader).filter(|unit| unit.alert != alert);
        let units: Vec<_> = pack.map(|unit| unit.id).collect();
        for &unit in &units {
            self.field[unit].alert = alert;
        }
        units
    }
}
