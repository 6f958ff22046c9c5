//! The state of the objects in levels, which persists from one visit to the next.
//!
//! An object is known by its kind and the cell where it spawns, so a level's maker need give it no
//! id.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use bevy::math::IVec2;
use serde::{Deserialize, Serialize};

use crate::content::{
    Area, Id, InteractableKind, Level, Location, Objective, ScriptAction, Side, Spawn, Status,
    UnitKind, Wave,
};
use crate::grid::{Cell, Grid, Mover, Terrain};
use crate::site::{Site, Story};
use crate::tactics::{ActiveStatus, Battlefield, Unit, UnitId};

/// The cell in the key of an object that has no cell of its own.
const NO_CELL: Cell = Cell::new(-1, -1);

/// The objects that have changed. An object that is not listed is as its level made it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct PersistentObjects(BTreeMap<ObjectKey, ObjectState>);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename = "Object")]
struct ObjectKey(ObjectScope, ObjectKind, Cell);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum ObjectScope {
    /// An area, shared by every level that declares it.
    Area(Id<Area>),
    /// A location's own level.
    Site(Id<Location>),
    /// A level behind a location's doors.
    Room(Id<Location>, Id<Level>),
    /// An ambush's level, or a level played by itself. Its objects are forgotten when the party
    /// moves on.
    Passed(Id<Level>),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum ObjectKind {
    /// An enemy, an ally or an object.
    #[serde(rename = "Enemy")]
    Unit(Id<UnitKind>),
    /// A wave, with its index among those that land on the same cell.
    Wave(usize),
    /// An interactable, by its [noun](InteractableKind::noun).
    Thing(Id<InteractableKind>),
    /// A trigger, with its index among those on the same cell.
    Trigger(usize),
    /// A trigger with no cell. It lies in no overlap between levels, so its level's key is part of
    /// its own.
    LevelTrigger(Id<Level>, usize),
    /// A level's victory, by the level's key.
    Level(Id<Level>),
    /// The ground of one cell.
    Ground,
    /// The height of one cell.
    Height,
    /// A lasting status, on the unit of this kind.
    Status(Id<UnitKind>, Id<Status>),
    /// An objective, by its level's key and its index.
    Objective(Id<Level>, usize),
}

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

/// A level, as one place in a world.
pub(super) struct Visit<'a> {
    pub level: &'a Level,
    /// The location's id. An ambush has none, and so is new each time unless it declares an area.
    pub site: Option<&'a Id<Location>>,
    /// The level that the party came in by, which may be this one.
    pub entrance: &'a Level,
}

impl Visit<'_> {
    fn object(&self, kind: ObjectKind, cell: Cell) -> Option<ObjectKey> {
        let (ground, offset) = match (&self.level.area, self.site) {
            (Some(area), _) => (ObjectScope::Area(area.id.clone()), area.offset),
            (None, Some(site)) if self.level.is(self.entrance) => {
                (ObjectScope::Site(site.clone()), IVec2::ZERO)
            }
            (None, Some(site)) => (
                ObjectScope::Room(site.clone(), self.level.key()),
                IVec2::ZERO,
            ),
            (None, None) if self.entrance.is_explorable() => {
                (ObjectScope::Passed(self.level.key()), IVec2::ZERO)
            }
            (None, None) => return None,
        };
        Some(ObjectKey(ground, kind, cell + offset))
    }

    fn unit(&self, spawn: &Spawn) -> Option<ObjectKey> {
        self.object(ObjectKind::Unit(spawn.character.kind.clone()), spawn.cell)
    }

    /// Returns the key of each status that the level's deeds could leave on a unit for good.
    fn lasting_statuses(&self, spawn: &Spawn) -> Vec<(&Id<Status>, ObjectKey)> {
        let actions = spawn
            .label
            .iter()
            .flat_map(|_| self.level.origin.file.script_actions());
        let key = |(_, action)| match action {
            &ScriptAction::Status {
                ref unit,
                ref id,
                rounds: None,
            } if spawn.label.as_ref() == Some(unit) => Some((
                id,
                self.object(
                    ObjectKind::Status(spawn.character.kind.clone(), id.clone()),
                    spawn.cell,
                )?,
            )),
            _ => None,
        };
        actions.filter_map(key).collect()
    }

    fn objectives(&self) -> impl Iterator<Item = (usize, &Objective, ObjectKey)> {
        self.level
            .objectives
            .iter()
            .enumerate()
            .filter_map(|(i, entry)| {
                Some((
                    i,
                    &entry.is,
                    self.object(ObjectKind::Objective(self.level.key(), i), NO_CELL)?,
                ))
            })
    }

    fn wave(&self, wave: &Wave) -> Option<ObjectKey> {
        self.object(ObjectKind::Wave(wave.number), wave.landing())
    }

    /// Returns the key of each interactable that persists. Plates and platforms keep nothing from
    /// one visit to the next.
    fn things(&self) -> impl Iterator<Item = (usize, ObjectKey)> {
        let things = self
            .level
            .things
            .iter()
            .enumerate()
            .filter(|&(i, thing)| thing.is.persists() && !self.level.is_an_ally(i));
        things.filter_map(|(i, thing)| {
            Some((
                i,
                self.object(ObjectKind::Thing(thing.is.noun().into()), thing.at)?,
            ))
        })
    }

    fn triggers(&self) -> impl Iterator<Item = (usize, ObjectKey)> {
        let triggers = &self.level.triggers;
        triggers.iter().enumerate().filter_map(move |(i, trigger)| {
            let number = triggers[..i]
                .iter()
                .filter(|other| other.at == trigger.at)
                .count();
            let object = match trigger.at {
                Some(cell) => self.object(ObjectKind::Trigger(number), cell),
                None => self.object(ObjectKind::LevelTrigger(self.level.key(), number), NO_CELL),
            };
            Some((i, object?))
        })
    }

    /// Returns the key that records this level's victory. A site that cannot be revisited needs
    /// none.
    fn victory(&self) -> Option<ObjectKey> {
        self.object(ObjectKind::Level(self.level.key()), NO_CELL)
            .filter(|_| self.entrance.is_explorable())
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
