//! Enemies that join a battle under way: waves, and summons.

use super::turns::movement::UndoLock;
use super::{Battlefield, Outcome, Resolver, Unit, UnitId};
use crate::content::{
    Content, Id, Reinforcement, Side, Spawn, UnitKind, Wave, WaveTiming, claim_own_cells, limits,
    nearest_free,
};
use crate::grid::Cell;

impl Battlefield {
    /// Returns the waves that will arrive as the next round begins.
    pub fn announced_waves(&self) -> impl Iterator<Item = &Wave> {
        self.waves.iter().filter(|wave| self.is_announced(wave))
    }

    pub fn announcements(&self) -> impl Iterator<Item = Outcome> {
        self.announced_waves().map(announcement)
    }

    /// Counts the waves that are scheduled. A wave that waits for a trigger may never come, and so
    /// holds up no victory.
    pub fn waves_to_come(&self) -> usize {
        self.waves
            .iter()
            .filter(|wave| matches!(wave.when, WaveTiming::Round(_)))
            .count()
    }

    /// Puts the announced waves on the field, each enemy as its own leader.
    pub fn spawn_waves(&mut self, content: &Content) -> Vec<UnitId> {
        let (due, later): (Vec<_>, _) = std::mem::take(&mut self.waves)
            .into_iter()
            .partition(|wave| self.is_announced(wave));
        self.waves = later;
        self.note_alarm();
        let groups: Vec<_> = due.into_iter().flat_map(|wave| wave.enemies).collect();
        self.spawn_enemies(content, &groups)
    }

    /// Grows every pack and wave by `growth` percent, before the battle begins. Leaders are not
    /// counted.
    pub fn grow_packs(&mut self, growth: u32, content: &Content) {
        let followers: Vec<_> = self
            .enemies()
            .filter(|unit| !unit.is_leader())
            .map(|unit| unit.id)
            .collect();
        let more = |count: u64| count * u64::from(growth) / 100;
        for (i, id) in (0..).zip(followers) {
            if more(i + 1) > more(i) {
                let Unit {
                    kind,
                    leader,
                    alert,
                    ..
                } = self[id].clone();
                let at = self[id].cell();
                for twin in self.spawn_enemies(content, &[Reinforcement { kind, at, count: 1 }]) {
                    (self[twin].leader, self[twin].alert) = (leader, alert);
                }
            }
        }
        for entry in self.waves.iter_mut().flat_map(|wave| &mut wave.enemies) {
            entry.count = (entry.count + more(entry.count)).min(limits::UNITS);
        }
    }

    /// Delays by one round every wave that has not been announced.
    pub(super) fn delay_waves(&mut self) {
        let announced = self.round() + 1;
        for wave in &mut self.waves {
            if let WaveTiming::Round(round) = &mut wave.when
                && *round > announced
            {
                *round += 1;
            }
        }
    }

    fn is_announced(&self, wave: &Wave) -> bool {
        matches!(wave.when, WaveTiming::Round(round) if round <= self.round() + 1)
    }

    /// Spawns each group on the free cells nearest to its own. Those for whom there is no room do
    /// not come.
    fn spawn_enemies(&mut self, content: &Content, groups: &[Reinforcement]) -> Vec<UnitId> {
        let mut taken = self.living().flat_map(Unit::footprint).collect();
        let place = |group: &Reinforcement| {
            (group.count == 1).then(|| (content.units[&group.kind].mover(), group.at))
        };
        let own_cells = claim_own_cells(&self.grid, groups.iter().map(place), &mut taken);
        let mut spawned = Vec::new();
        for (group, own_cell) in groups.iter().zip(own_cells) {
            let kind = &content.units[&group.kind];
            let room = limits::UNITS.saturating_sub(self.all_units().len() as u64);
            let count = group.count.min(room) as usize;
            let cells = match own_cell {
                Some(cell) if count > 0 => vec![cell],
                _ => nearest_free(&self.grid, kind.mover(), group.at, count, &mut taken),
            };
            for cell in cells {
                spawned.push(self.spawn_unit(
                    &Spawn {
                        alert: true,
                        ..Spawn::new(kind, cell)
                    },
                    content,
                ));
            }
        }
        spawned
    }
}

impl Resolver<'_> {
    /// Spawns summoned enemies, who join the summoner's pack.
    pub(super) fn summon(&mut self, user: UnitId, kind: &Id<UnitKind>, at: Cell, count: u32) {
        let group = Reinforcement {
            kind: kind.clone(),
            at,
            count: count.into(),
        };
        let summoned = self.field.spawn_enemies(self.content, &[group]);
        let Some(&first) = summoned.first() else {
            return;
        };
        let leader = if self.field[user].side == Side::Enemy {
            self.field[user].leader
        } else {
            first
        };
        for &id in &summoned {
            self.field[id].leader = leader;
        }
        self.outcomes.push(Outcome::Spawned(
            summoned
                .into_iter()
                .map(|id| self.field[id].clone())
                .collect(),
        ));
    }

    /// Triggers the waves that wait for a hero to come near any of `cells`.
    pub(super) fn trigger_waves(&mut self, cells: &[Cell]) {
        for i in 0..self.field.waves.len() {
            if matches!(self.field.waves[i].when, WaveTiming::Entering { at, radius } if cells.iter().any(|&cell| self.field.grid.is_around(at, radius, cell)))
            {
                self.schedule_wave(i);
            }
        }
    }

    pub fn call_wave(&mut self, enemies: &[Reinforcement]) {
        // No level's own wave has this number, so none of them is recorded as having landed.
        self.field.waves.push(Wave {
            when: WaveTiming::Round(0),
            enemies: enemies.to_vec(),
            number: usize::from(u16::MAX),
        });
        self.schedule_wave(self.field.waves.len() - 1);
    }

    fn schedule_wave(&mut self, wave: usize) {
        let in_horde_phase = self.field.phase.side() == Some(Side::Enemy);
        // A wave that is triggered in the horde's phase must still give the party a turn's warning.
        let round = self.field.round() + if in_horde_phase { 2 } else { 1 };
        let wave = &mut self.field.waves[wave];
        wave.when = WaveTiming::Round(round);
        self.outcomes
            .extend((!in_horde_phase).then(|| announcement(wave)));
        self.field.history.lock(UndoLock::Trigger);
    }
}

fn announcement(wave: &Wave) -> Outcome {
    Outcome::WaveAnnounced {
        enemies: wave.enemies.iter().map(|entry| entry.count).sum(),
    }
}
