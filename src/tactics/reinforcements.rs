//! Enemies that join a battle under way: waves, and summons.

use super::movement::Seal;
use super::{Battlefield, Outcome, Resolver, Unit, UnitId};
use crate::content::{Content, Id, Reinforcement, Side, Spawn, Wave, When, limits, nearest_free};
use crate::grid::Cell;

impl Battlefield {
    /// The waves that will be there as the next round begins.
    pub fn announced_waves(&self) -> impl Iterator<Item = &Wave> {
        self.waves.iter().filter(|wave| self.is_announced(wave))
    }

    pub fn announcements(&self) -> impl Iterator<Item = Outcome> {
        self.announced_waves().map(announcement)
    }

    /// A wave that waits for a trigger may never come, and so holds up no victory.
    pub fn waves_to_come(&self) -> usize {
        self.waves
            .iter()
            .filter(|wave| matches!(wave.when, When::Round(_)))
            .count()
    }

    /// Puts the announced waves on the field, each enemy as its own leader.
    pub fn land_waves(&mut self, content: &Content) -> Vec<UnitId> {
        let (due, later): (Vec<_>, _) = std::mem::take(&mut self.waves)
            .into_iter()
            .partition(|wave| self.is_announced(wave));
        self.waves = later;
        let entries = due.into_iter().flat_map(|wave| wave.enemies);
        entries
            .flat_map(|entry| self.land(content, &entry.kind, entry.at, entry.count))
            .collect()
    }

    /// Adds hundredths to the rank and file of every pack and wave, before the battle begins.
    pub fn swell_packs(&mut self, growth: u32, content: &Content) {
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
                for twin in self.land(content, &kind, self[id].cell(), 1) {
                    (self[twin].leader, self[twin].alert) = (leader, alert);
                }
            }
        }
        for entry in self.waves.iter_mut().flat_map(|wave| &mut wave.enemies) {
            entry.count = (entry.count + more(entry.count)).min(limits::UNITS);
        }
    }

    /// Puts off every wave that has not been announced by a round.
    pub(super) fn delay_waves(&mut self) {
        let announced = self.round() + 1;
        for wave in &mut self.waves {
            if let When::Round(round) = &mut wave.when
                && *round > announced
            {
                *round += 1;
            }
        }
    }

    fn is_announced(&self, wave: &Wave) -> bool {
        matches!(wave.when, When::Round(round) if round <= self.round() + 1)
    }

    /// On the free cells nearest to `at`. Those for whom there is no room do not come.
    fn land(&mut self, content: &Content, kind: &Id, at: Cell, count: u64) -> Vec<UnitId> {
        let kind = &content.units[kind];
        let count = count.min(limits::UNITS.saturating_sub(self.everyone().len() as u64));
        let mut taken = self.standing().flat_map(|unit| unit.body()).collect();
        let cells = nearest_free(&self.grid, kind.mover(), at, count as usize, &mut taken);
        cells
            .into_iter()
            .map(|cell| {
                self.enrol(
                    &Spawn {
                        alert: true,
                        ..Spawn::new(kind, cell)
                    },
                    content,
                )
            })
            .collect()
    }
}

impl Resolver<'_> {
    /// They join the summoner's pack.
    pub(super) fn summon(&mut self, user: UnitId, kind: &Id, at: Cell, count: u32) {
        let summoned = self.field.land(self.content, kind, at, count.into());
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
        self.outcomes.push(Outcome::Arrived(
            summoned
                .into_iter()
                .map(|id| self.field[id].clone())
                .collect(),
        ));
    }

    /// A hero has come by these cells.
    pub(super) fn fire_triggers(&mut self, cells: &[Cell]) {
        for i in 0..self.field.waves.len() {
            if matches!(self.field.waves[i].when, When::Entering { at, radius } if cells.iter().any(|&cell| self.field.grid.is_around(at, radius, cell)))
            {
                self.set_off(i);
            }
        }
    }

    pub fn call_wave(&mut self, enemies: &[Reinforcement]) {
        // No level's own wave has this number, so none is taken to have landed.
        self.field.waves.push(Wave {
            when: When::Round(0),
            enemies: enemies.to_vec(),
            number: usize::from(u16::MAX),
        });
        self.set_off(self.field.waves.len() - 1);
    }

    fn set_off(&mut self, wave: usize) {
        let in_horde_phase = self.field.phase.side() == Some(Side::Enemy);
        // One set off in the horde's phase must still give the party a turn's warning.
        let round = self.field.round() + if in_horde_phase { 2 } else { 1 };
        let wave = &mut self.field.waves[wave];
        wave.when = When::Round(round);
        self.outcomes
            .extend((!in_horde_phase).then(|| announcement(wave)));
        self.field.history.seal(Seal::Trigger);
    }
}

fn announcement(wave: &Wave) -> Outcome {
    Outcome::WaveAnnounced {
        enemies: wave.enemies.iter().map(|entry| entry.count).sum(),
    }
}
