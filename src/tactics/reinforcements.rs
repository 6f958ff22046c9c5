//! Units that join a battle under way: waves, summons, and what skills place.

use super::turns::movement::UndoLock;
use super::{Battlefield, Outcome, Resolver, Unit, UnitId};
use crate::content::{
    Content, Id, Reinforcement, Side, Spawn, UnitGroup, UnitKind, Wave, WaveTiming,
    claim_own_cells, limits, nearest_free,
};
use crate::grid::Cell;
use crate::grid::SearchSpace;

impl Battlefield {
    /// Returns the waves that will arrive as the next round begins.
    pub fn announced_waves(&self) -> impl Iterator<Item = &Wave> {
        self.waves.iter().filter(|wave| self.is_announced(wave))
    }

    pub fn announcements(&self) -> impl Iterator<Item = Outcome> {
        // A stream comes too often to be cried out each time.
        self.announced_waves()
            .filter(|wave| !wave.is_of_a_stream)
            .map(announcement)
    }

    /// Returns the enemies of the announced waves, where they would stand if they landed now.
    pub fn landings(&self, content: &Content) -> Vec<Unit> {
        let Some(mut copy) = self.announced_waves().next().map(|_| self.clone()) else {
            return Vec::new();
        };
        let landed = copy.spawn_waves(content).into_iter().flatten();
        landed.map(|id| copy[id].clone()).collect()
    }

    /// Returns the waves that have a round. A wave that waits for a trigger may never come, and so
    /// holds up no victory.
    pub fn scheduled_waves(&self) -> impl Iterator<Item = &Wave> {
        self.waves
            .iter()
            .filter(|wave| matches!(wave.when, WaveTiming::Round(_)))
    }

    pub fn waves_to_come(&self) -> usize {
        self.scheduled_waves().count()
    }

    /// Puts the announced waves on the field, each enemy as its own leader. Returns those of the single
    /// waves, and then those of the streams.
    pub fn spawn_waves(&mut self, content: &Content) -> [Vec<UnitId>; 2] {
        let (due, later): (Vec<_>, _) = std::mem::take(&mut self.waves)
            .into_iter()
            .partition(|wave| self.is_announced(wave));
        self.waves = later;
        self.note_alarm();
        [false, true].map(|is_of_a_stream| {
            let waves = due
                .iter()
                .filter(|wave| wave.is_of_a_stream == is_of_a_stream);
            let groups: Vec<_> = waves
                .flat_map(|wave| &wave.enemies)
                .map(Reinforcement::group)
                .collect();
            self.spawn_groups(content, &groups)
        })
    }

    /// Adds enemies to the pack of the first, before the battle begins.
    pub fn join_first_pack(&mut self, kind: &Id<UnitKind>, count: u64, content: &Content) {
        let Some((leader, alert, at)) = self
            .enemies()
            .next()
            .map(|it| (it.leader, it.alert, it.cell()))
        else {
            return;
        };
        for id in self.spawn_groups(
            content,
            &[UnitGroup::nameless(kind, Side::Enemy, at, count)],
        ) {
            (self[id].leader, self[id].alert) = (leader, alert);
        }
    }

    /// Grows every pack and wave by `growth` percent, before the battle begins. Leaders are not
    /// counted, and nor are those with an `id` or a `name`.
    pub fn grow_packs(&mut self, growth: u32, content: &Content) {
        let followers: Vec<_> = self
            .enemies()
            .filter(|unit| !unit.is_leader() && unit.label.is_none() && unit.name.is_none())
            .map(|unit| unit.id)
            .collect();
        let more = |count: u64| count * u64::from(growth) / 100;
        for (i, id) in (0..).zip(followers) {
            if more(i + 1) > more(i) {
                let Unit {
                    character,
                    leader,
                    alert,
                    ..
                } = self[id].clone();
                let at = self[id].cell();
                for twin in self.spawn_groups(
                    content,
                    &[UnitGroup::nameless(&character.kind, Side::Enemy, at, 1)],
                ) {
                    (self[twin].leader, self[twin].alert) = (leader, alert);
                }
            }
        }
        let entries = self.waves.iter_mut().flat_map(|wave| &mut wave.enemies);
        for entry in entries.filter(|entry| entry.id.is_none() && entry.name.is_none()) {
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
    fn spawn_groups(&mut self, content: &Content, groups: &[UnitGroup]) -> Vec<UnitId> {
        let mut taken = self.living().flat_map(Unit::footprint).collect();
        let place = |group: &UnitGroup| {
            (group.count == 1).then(|| (content.units[group.kind].mover(), group.at))
        };
        let own_cells = claim_own_cells(&self.grid, groups.iter().map(place), &mut taken);
        let mut spawned = Vec::new();
        for (group, own_cell) in groups.iter().zip(own_cells) {
            let kind = &content.units[group.kind];
            let room = limits::UNITS.saturating_sub(self.all_units().len() as u64);
            let count = group.count.min(room) as usize;
            let cells = match own_cell {
                Some(cell) if count > 0 => vec![cell],
                _ => {
                    let is_fenced = |cell| {
                        self.unit_at(cell)
                            .is_some_and(|it| content.units[&it.kind].is_a_fence(it.side))
                    };
                    let space = SearchSpace {
                        grid: &self.grid,
                        mover: kind.mover(),
                        blocked: |cell| cell != group.at && is_fenced(cell),
                    };
                    nearest_free(space, group.at, count, &mut taken)
                }
            };
            for cell in cells {
                spawned.push(self.spawn_unit(
                    &Spawn {
                        alert: true,
                        ..Spawn::of_group(*group, cell, content)
                    },
                    content,
                ));
            }
        }
        spawned
    }
}

impl Resolver<'_> {
    /// Places an object or, for a kind with a brain, a unit of the user's own side.
    pub(super) fn place(&mut self, user: UnitId, kind: &Id<UnitKind>, at: Cell, count: u32) {
        let side = match self.field[user].allegiance() {
            _ if self.content.units[kind].brain.is_none() => Side::Object,
            Side::Party | Side::Ally => Side::Ally,
            Side::Enemy | Side::Object => Side::Enemy,
        };
        self.summon(user, kind, side, at, count);
    }

    /// Spawns units for a skill. Enemies join the user's pack, and objects serve the user's side.
    pub(super) fn summon(
        &mut self,
        user: UnitId,
        kind: &Id<UnitKind>,
        side: Side,
        at: Cell,
        count: u32,
    ) {
        let summoned = self.field.spawn_groups(
            self.content,
            &[UnitGroup::nameless(kind, side, at, count.into())],
        );
        let Some(&first) = summoned.first() else {
            return;
        };
        let user = &self.field[user];
        let (leader, allegiance) = (
            if user.side == Side::Enemy {
                user.leader
            } else {
                first
            },
            user.allegiance(),
        );
        for &id in &summoned {
            match side {
                Side::Enemy => self.field[id].leader = leader,
                Side::Object => self.field[id].placed_by = Some(allegiance),
                Side::Party | Side::Ally => {}
            }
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
            is_of_a_stream: false,
        });
        self.schedule_wave(self.field.waves.len() - 1);
    }

    fn schedule_wave(&mut self, wave: usize) {
        let is_late = self
            .field
            .phase
            .side()
            .is_some_and(|side| side != Side::Party);
        // A wave that is triggered after the party's phase must still give the party a turn's warning.
        let round = self.field.round() + if is_late { 2 } else { 1 };
        let wave = &mut self.field.waves[wave];
        wave.when = WaveTiming::Round(round);
        self.outcomes.extend((!is_late).then(|| announcement(wave)));
        self.field.history.lock(UndoLock::Trigger);
        self.may_be_decided = true;
    }
}

fn announcement(wave: &Wave) -> Outcome {
    Outcome::WaveAnnounced {
        enemies: wave.enemies.iter().map(|entry| entry.count).sum(),
    }
}
