//! The state of the objects in levels, which persists from one visit to the next.

mod keys;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use bevy::math::IVec2;
use serde::{Deserialize, Serialize};

pub(super) use self::keys::Visit;
use self::keys::{ObjectKey, ObjectKind, ObjectScope};
use crate::content::{InteractableKind, Objective, Side, Spawn, Wave};
use crate::grid::{Cell, Grid, Mover, Terrain};
use crate::site::{Site, Story};
use crate::tactics::{ActiveStatus, Battlefield, Unit, UnitId};

/// The objects that have changed. An object that is not listed is as its level made it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct PersistentObjects(BTreeMap<ObjectKey, ObjectState>);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum ObjectState {
    Slain,
    Landed,
    /// The object is taken, spent, pulled, lit, burnt, opened or set off.
    Used,
    /// The person, ally or object has moved by this offset.
    Moved(IVec2),
    /// The person or ally has moved by the first offset, and is heading for the second.
    Walking(IVec2, IVec2),
    Won,
    /// A skill has turned the first terrain into the second.
    Changed(Terrain, Terrain),
    /// A skill has turned the first height into the second.
    Raised(u8, u8),
    /// A `Hold` has been held for this many rounds.
    Held(u32),
}

impl ObjectState {
    /// Returns the state of someone who began on `home`, or `None` if nothing has changed.
    fn of_walker(home: Cell, unit: &Unit, first_goal: Option<Cell>) -> Option<Self> {
        match (unit.cell() - home, unit.goes_to) {
            (IVec2::ZERO, goal) if goal == first_goal => None,
            (by, Some(goal)) => Some(Self::Walking(by, goal - home)),
            (by, None) => Some(Self::Moved(by)),
        }
    }

    /// Returns the cell and the goal of someone who began on `home`. In another level of the area,
    /// or after an edit, there may be no ground there.
    fn walk(self, home: Cell, mover: Mover, grid: &Grid) -> Option<(Cell, Option<Cell>)> {
        let ground = |by: IVec2| {
            let cell = Cell::new(home.x.saturating_add(by.x), home.y.saturating_add(by.y));
            grid.carries(cell, mover).then_some(cell)
        };
        match self {
            Self::Moved(by) => Some((ground(by).unwrap_or(home), None)),
            Self::Walking(by, goal) => Some((ground(by).unwrap_or(home), ground(goal))),
            _ => None,
        }
    }
}

impl PersistentObjects {
    pub(super) fn units_left(&self, visit: &Visit) -> Vec<Spawn> {
        let is_left = |unit: &&Spawn| self.state_of(visit.unit(unit)) != Some(ObjectState::Slain);
        visit.level.units.iter().filter(is_left).cloned().collect()
    }

    /// Puts allies and objects back where they were left, and gives units their lasting statuses.
    /// The battle must have begun with [`Self::units_left`].
    pub(super) fn restore_units(&self, visit: &Visit, field: &mut Battlefield) {
        let (spawns, mut moves) = (self.units_left(visit), Vec::new());
        for (spawn, id) in spawns
            .iter()
            .zip((field.party().count() as u32..).map(UnitId))
        {
            for (status, key) in visit.lasting_statuses(spawn) {
                if self.0.contains_key(&key) && !field[id].has_status(status) {
                    field[id].statuses.push(ActiveStatus {
                        id: status.clone(),
                        until: ActiveStatus::LASTING,
                        stacks: 1,
                    });
                }
            }
            if let Some((cell, goal)) = self
                .state_of(visit.unit(spawn))
                .and_then(|state| state.walk(spawn.cell, spawn.mover, &visit.level.grid))
            {
                field[id].goes_to = goal.filter(|_| spawn.side == Side::Ally);
                moves.push((id, cell));
            }
        }
        // One unit may have taken the cell that another left, so this repeats until none can move.
        let mut waiting = usize::MAX;
        while std::mem::replace(&mut waiting, moves.len()) > moves.len() {
            moves.retain(|&(id, cell)| {
                let is_free = field.grid.carries(cell, field[id].mover)
                    && field.obstructing(&field[id], cell).is_none();
                is_free.then(|| field.teleport(id, cell)).is_none()
            });
        }
    }

    pub(super) fn restore_progress(&self, visit: &Visit, field: &mut Battlefield) {
        for (i, _, key) in visit.objectives() {
            match self.0.get(&key) {
                Some(&ObjectState::Held(rounds)) => {
                    _ = field.progress.rounds_held.insert(i, rounds)
                }
                Some(_) => field.progress.met.push(i),
                None => {}
            }
        }
    }

    pub(super) fn waves_left(&self, visit: &Visit) -> Vec<Wave> {
        let waves = visit.level.waves.iter();
        waves
            .filter(|wave| self.is_untouched(visit.wave(wave)))
            .cloned()
            .collect()
    }

    pub(super) fn is_won(&self, visit: &Visit) -> bool {
        visit.level.is_won_from_the_start || !self.is_untouched(visit.victory())
    }

    pub(super) fn restore_site(&self, visit: &Visit, story: Story) -> Site {
        let mut site = Site::new(visit.level, story);
        for (i, object) in visit.things() {
            let (thing, is_a_person) = (
                &mut site.things[i],
                matches!(visit.level.things[i].is, InteractableKind::Person { .. }),
            );
            match self.0.get(&object) {
                Some(state) if is_a_person => {
                    (thing.cell, thing.destination) = state
                        .walk(thing.cell, Mover::WALKER, &visit.level.grid)
                        .unwrap_or((thing.cell, None))
                }
                state => thing.on = state.is_some(),
            }
        }
        site.fired = visit
            .triggers()
            .filter(|(_, object)| self.0.contains_key(object))
            .map(|(i, _)| i)
            .collect();
        site
    }

    /// Puts back the ground that skills have changed, except where that would take it from under a
    /// unit that has just arrived.
    pub(super) fn restore_terrain(&self, visit: &Visit, field: &mut Battlefield) {
        for (cell, _, change) in self.ground_changes(visit) {
            let unit = field.unit_at(cell);
            match change {
                ObjectState::Changed(_, to)
                    if unit.is_none_or(|unit| to.is_passable(unit.mover.flies)) =>
                {
                    Arc::make_mut(&mut field.grid).set_terrain(cell, to)
                }
                ObjectState::Raised(_, to) if unit.is_none_or(|unit| unit.mover.size == 1) => {
                    Arc::make_mut(&mut field.grid).set_height(cell, to.min(Grid::MAX_HEIGHT))
                }
                _ => {}
            }
        }
    }

    /// Returns each recorded change that fits the level, with its key. In another level of the
    /// area, or after an edit, the cell may have had other ground to begin with.
    fn ground_changes(&self, visit: &Visit) -> Vec<(Cell, ObjectKey, ObjectState)> {
        let (grid, mut changes) = (&visit.level.grid, Vec::new());
        let corners = [Cell::new(0, 0), Cell::new(0, 0) + grid.size()];
        for kind in [ObjectKind::Ground, ObjectKind::Height] {
            let [Some(first), Some(last)] = corners.map(|cell| visit.object(kind.clone(), cell))
            else {
                break;
            };
            let origin = first.2;
            for (key, &state) in self.0.range(first..last) {
                let cell = Cell::new(key.2.x - origin.x, key.2.y.saturating_sub(origin.y));
                let fits = match state {
                    ObjectState::Changed(from, _) => grid.terrain(cell) == from,
                    ObjectState::Raised(from, _) => grid.height(cell) == from,
                    _ => false,
                };
                changes.extend((fits && grid.contains(cell)).then(|| (cell, key.clone(), state)));
            }
        }
        changes
    }

    fn record_terrain(&mut self, visit: &Visit, field: &Battlefield) {
        for (_, key, _) in self.ground_changes(visit) {
            self.0.remove(&key);
        }
        let bare = &visit.level.grid;
        let now = field.terrain_only(bare);
        for cell in bare.cells() {
            if now.terrain(cell) != bare.terrain(cell) {
                self.set(
                    visit.object(ObjectKind::Ground, cell),
                    Some(ObjectState::Changed(bare.terrain(cell), now.terrain(cell))),
                );
            }
            if now.height(cell) != bare.height(cell) {
                self.set(
                    visit.object(ObjectKind::Height, cell),
                    Some(ObjectState::Raised(bare.height(cell), now.height(cell))),
                );
            }
        }
    }

    /// Keeps the records of what these visits' levels have, and drops the rest.
    pub(super) fn keep_only(&mut self, visits: &[Visit]) {
        let mut known = BTreeSet::new();
        for visit in visits {
            for spawn in &visit.level.units {
                known.extend(visit.unit(spawn));
                known.extend(
                    visit
                        .lasting_statuses(spawn)
                        .into_iter()
                        .map(|(_, key)| key),
                );
            }
            known.extend(visit.level.waves.iter().filter_map(|wave| visit.wave(wave)));
            known.extend(visit.things().chain(visit.triggers()).map(|(_, key)| key));
            known.extend(
                visit
                    .objectives()
                    .map(|(.., key)| key)
                    .chain(visit.victory()),
            );
            known.extend(
                self.ground_changes(visit)
                    .into_iter()
                    .map(|(_, key, _)| key),
            );
        }
        self.0.retain(|key, _| known.contains(key));
    }

    pub(super) fn forget_temporary_levels(&mut self) {
        self.0
            .retain(|ObjectKey(ground, ..), _| !matches!(ground, ObjectScope::Passed(_)));
    }

    fn record_site(&mut self, visit: &Visit, site: &Site, field: &Battlefield) {
        for (i, object) in visit.things() {
            let state = match field.body_of(i) {
                Some(person) => ObjectState::of_walker(visit.level.things[i].at, person, None),
                None => site.things[i].on.then_some(ObjectState::Used),
            };
            self.set(Some(object), state);
        }
        let fired = visit
            .triggers()
            .filter(|&(i, _)| site.has_fired(visit.level, field, i));
        self.0
            .extend(fired.map(|(_, object)| (object, ObjectState::Used)));
    }

    fn record_units(&mut self, visit: &Visit, field: &Battlefield) {
        let units = &field.all_units()[field.party().count()..];
        for (spawn, unit) in self.units_left(visit).iter().zip(units) {
            let state = match unit.side {
                _ if !unit.is_alive() => Some(ObjectState::Slain),
                Side::Ally | Side::Object => {
                    ObjectState::of_walker(spawn.cell, unit, spawn.goes_to)
                }
                Side::Party | Side::Enemy => None,
            };
            self.set(visit.unit(spawn), state);
            for (status, key) in visit.lasting_statuses(spawn) {
                let has_it = unit
                    .statuses
                    .iter()
                    .any(|active| active.id == *status && active.is_lasting());
                self.set(Some(key), has_it.then_some(ObjectState::Used));
            }
        }
    }

    /// Records the progress that the state of the units would not show on a return.
    fn record_progress(&mut self, visit: &Visit, field: &Battlefield) {
        for (i, objective, key) in visit.objectives() {
            let state = match objective {
                Objective::Slay(_) | Objective::Escort { .. } => {
                    field.progress.met.contains(&i).then_some(ObjectState::Used)
                }
                Objective::Hold { .. } => field
                    .progress
                    .rounds_held
                    .get(&i)
                    .copied()
                    .map(ObjectState::Held),
                Objective::DefeatAll
                | Objective::Banners
                | Objective::Survive { .. }
                | Objective::ReachExit { .. }
                | Objective::Roam
                | Objective::Protect(_) => None,
            };
            self.set(Some(key), state);
        }
    }

    /// Records what changed, as the party leaves. The battle must have begun with
    /// [`Self::units_left`], in that order.
    pub(super) fn record_visit(
        &mut self,
        visit: &Visit,
        field: &Battlefield,
        site: Option<&Site>,
        is_won: bool,
    ) {
        site.inspect(|site| self.record_site(visit, site, field));
        self.record_terrain(visit, field);
        self.0.extend(
            visit
                .victory()
                .filter(|_| is_won)
                .map(|object| (object, ObjectState::Won)),
        );
        self.record_units(visit, field);
        self.record_progress(visit, field);
        let to_come: BTreeSet<_> = field
            .waves
            .iter()
            .filter_map(|wave| visit.wave(wave))
            .collect();
        let waves = visit.level.waves.iter().filter_map(|wave| visit.wave(wave));
        let landed = waves.filter(|wave| !to_come.contains(wave));
        self.0
            .extend(landed.map(|object| (object, ObjectState::Landed)));
    }

    fn is_untouched(&self, object: Option<ObjectKey>) -> bool {
        self.state_of(object).is_none()
    }

    fn state_of(&self, object: Option<ObjectKey>) -> Option<ObjectState> {
        self.0.get(&object?).copied()
    }

    /// Records the state of an object that has a key. With no state, it is as its level made it.
    fn set(&mut self, object: Option<ObjectKey>, state: Option<ObjectState>) {
        match (object, state) {
            (Some(object), Some(state)) => _ = self.0.insert(object, state),
            (Some(object), None) => _ = self.0.remove(&object),
            (None, _) => {}
        }
    }
}
