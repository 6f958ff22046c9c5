//! The whole state of a battle.

use std::collections::BTreeSet;
use std::ops::{Index, IndexMut};
use std::sync::Arc;

use bevy::prelude::Resource;
use serde::{Deserialize, Serialize, Serializer};

use crate::content::{Combat, Content, Level, Objective, Side, Spawn, Wave, limits};
use crate::grid::{Cell, CellMap, Grid, Jump, Mover, SearchSpace};
use crate::step::Ticks;
use crate::tactics::live::platforms::MovingPlatform;
use crate::tactics::skills::hazards::Hazard;
use crate::tactics::skills::telegraphs::Telegraph;
use crate::tactics::slots::SpentSlot;
use crate::tactics::turns::movement::MoveHistory;
use crate::tactics::{Checkpoints, Phase, Unit, UnitId};

/// The state of a battle. It is cheap to clone, which is how a preview is made.
#[derive(Resource, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Battlefield {
    pub grid: Arc<Grid>,
    pub combat: Combat,
    pub phase: Phase,
    pub now: Ticks,
    /// The rounds that were spent exploring, which waves do not count.
    #[serde(rename = "lull")]
    pub exploration_rounds: u32,
    /// The hero that the others follow on the live clock. Until there is one, they stand idle.
    #[serde(rename = "led")]
    pub led_hero: Option<UnitId>,
    pub checkpoints: Checkpoints,
    pub objective: Objective,
    /// The waves that have yet to arrive.
    pub waves: Vec<Wave>,
    #[serde(rename = "marks")]
    pub telegraphs: Vec<Telegraph>,
    pub hazards: Vec<Hazard>,
    /// Whether the battle is won or has no objective, so that the party is free to stay.
    #[serde(skip_serializing_if = "crate::tactics::is_default")]
    pub is_at_peace: bool,
    #[serde(skip_serializing_if = "crate::tactics::is_default")]
    pub jumps: Vec<Jump>,
    #[serde(rename = "decks", skip_serializing_if = "crate::tactics::is_default")]
    pub platforms: Vec<MovingPlatform>,
    /// The cells that are walls only because a solid interactable, such as a shut gate, stands on
    /// them.
    #[serde(rename = "filled", skip_serializing_if = "crate::tactics::is_default")]
    pub(in crate::tactics) solid_cells: BTreeSet<Cell>,
    /// The cells that a gate, brambles or a moving platform may yet turn to floor.
    #[serde(skip_serializing_if = "crate::tactics::is_default")]
    pub openable: Vec<Cell>,
    /// The cells that fire has touched. The site reads and clears this list.
    #[serde(skip_serializing_if = "crate::tactics::is_default")]
    pub kindled: Vec<Cell>,
    /// The cells that units have entered, in order. The site reads and clears this list.
    #[serde(skip_serializing_if = "crate::tactics::is_default")]
    pub entered: Vec<(UnitId, Cell)>,
    /// When anyone was last hurt, or a fight last began.
    #[serde(rename = "last_blow")]
    pub quiet_since: Ticks,

    /// The cells that the party started on.
    pub home: Vec<Cell>,
    pub(in crate::tactics) history: MoveHistory,
    pub(in crate::tactics) spent_slots: Vec<SpentSlot>,
    #[serde(rename = "units")]
    roster: Roster,
}

/// All units by id, the dead included, and an index of the living by cell.
#[derive(Clone, Debug, Deserialize)]
#[serde(from = "Vec<Unit>")]
struct Roster {
    units: Vec<Unit>,
    by_cell: CellMap<UnitId>,
}

impl Roster {
    fn push(&mut self, unit: Unit) {
        // A unit that an edited save puts off the map is left out of the index, and refused by
        // validation.
        let on_a_map = |at| (0..limits::MAP_SIDE as i32).contains(&at);
        let is_placed =
            on_a_map(unit.cell.x) && on_a_map(unit.cell.y) && unit.mover.size <= limits::BODY;
        if is_placed && unit.is_alive() {
            for cell in unit.footprint() {
                self.by_cell.replace(cell, Some(unit.id));
            }
        }
        self.units.push(unit);
    }
}

impl PartialEq for Roster {
    fn eq(&self, other: &Self) -> bool {
        self.units == other.units
    }
}

impl From<Vec<Unit>> for Roster {
    fn from(units: Vec<Unit>) -> Self {
        let mut roster = Self {
            units: Vec::new(),
            by_cell: CellMap::default(),
        };
        for unit in units {
            roster.push(unit);
        }
        roster
    }
}

impl Default for Roster {
    fn default() -> Self {
        Vec::new().into()
    }
}

impl Serialize for Roster {
    fn serialize<S: Serializer>(&self, writer: S) -> Result<S::Ok, S::Error> {
        self.units.serialize(writer)
    }
}

impl Battlefield {
    pub fn new(
        level: &Level,
        combat: Combat,
        party: &[Spawn],
        enemies: &[Spawn],
        content: &Content,
    ) -> Self {
        let in_turns = combat == Combat::Turns && enemies.iter().any(|enemy| enemy.alert);
        let mut field = Self {
            grid: level.grid.clone(),
            combat,
            phase: if in_turns { Phase::Party } else { Phase::Live },
            now: Ticks(0),
            exploration_rounds: 0,
            led_hero: None,
            checkpoints: Checkpoints::new(&level.checkpoints),
            objective: level.objective,
            waves: level.waves.clone(),
            telegraphs: Vec::new(),
            hazards: Vec::new(),
            is_at_peace: level.is_won_from_the_start,
            jumps: level
                .jumps
                .iter()
                .flat_map(|marker| marker.directions())
                .collect(),
            platforms: Vec::new(),
            solid_cells: BTreeSet::new(),
            openable: Vec::new(),
            kindled: Vec::new(),
            entered: Vec::new(),
            quiet_since: Ticks(0),

            home: party.iter().map(|hero| hero.cell).collect(),
            history: MoveHistory::default(),
            spent_slots: Vec::new(),
            roster: Roster::default(),
        };
        for spawn in party.iter().chain(enemies) {
            field.spawn_unit(spawn, content);
        }
        if in_turns {
            field.living_mut().for_each(Unit::give_first_turn);
        } else {
            field.restore_actions();
        }
        field
    }

    /// Adds a unit, whose cells must be free. Every hero must be added before the first enemy.
    pub(in crate::tactics) fn spawn_unit(&mut self, spawn: &Spawn, content: &Content) -> UnitId {
        let id = UnitId(self.roster.units.len() as u32);
        self.roster.push(Unit::new(id, spawn, content));
        id
    }

    /// Returns the current round, counted from 1.
    pub fn round(&self) -> u32 {
        self.now.0 / Ticks::ROUND.0 + 1
    }

    /// Returns the current round, counted from 1 and without the rounds of exploring.
    pub fn round_of_battle(&self) -> u32 {
        self.round() - self.exploration_rounds
    }

    /// Returns every unit that has taken part, dead or alive, in the order of their ids.
    pub fn all_units(&self) -> &[Unit] {
        &self.roster.units
    }

    pub(in crate::tactics) fn living_mut(&mut self) -> impl Iterator<Item = &mut Unit> {
        self.roster.units.iter_mut().filter(|unit| unit.is_alive())
    }

    pub fn get(&self, id: UnitId) -> Option<&Unit> {
        self.roster.units.get(id.0 as usize)
    }

    pub fn living(&self) -> impl Iterator<Item = &Unit> {
        self.roster.units.iter().filter(|unit| unit.is_alive())
    }

    /// Returns the heroes, the dead included.
    pub fn party(&self) -> impl Iterator<Item = &Unit> {
        let units = self.roster.units.iter();
        units.take_while(|unit| unit.side == Side::Party)
    }

    pub fn heroes(&self) -> impl Iterator<Item = &Unit> {
        self.party().filter(|unit| unit.is_alive())
    }

    pub(in crate::tactics) fn lead(&mut self, hero: UnitId) {
        self.led_hero = Some(hero);
        self[hero].motion.post = None;
    }

    /// Returns the next living hero after `hero`, wrapping round.
    pub fn hero_after(&self, hero: UnitId) -> Option<UnitId> {
        self.heroes()
            .map(|other| other.id)
            .min_by_key(|&id| (id <= hero, id))
    }

    pub fn enemies(&self) -> impl Iterator<Item = &Unit> {
        self.living().filter(|unit| unit.side == Side::Enemy)
    }

    /// Returns the living members of a pack, its leader among them.
    pub fn pack(&self, leader: UnitId) -> impl Iterator<Item = &Unit> {
        self.enemies().filter(move |unit| unit.leader == leader)
    }

    pub(super) fn replace_units(&mut self, units: Vec<Unit>) {
        self.roster = units.into();
    }

    pub(super) fn holder_of(&self, cell: Cell) -> Option<UnitId> {
        self.roster.by_cell.get(cell)
    }

    pub fn unit_at(&self, cell: Cell) -> Option<&Unit> {
        self.holder_of(cell).map(|id| &self[id])
    }

    pub fn side_at(&self, cell: Cell) -> Option<Side> {
        self.unit_at(cell).map(|unit| unit.side)
    }

    /// Returns another unit that would overlap `unit` if it stopped on `cell`.
    pub fn obstructing(&self, unit: &Unit, cell: Cell) -> Option<&Unit> {
        cell.footprint(unit.mover.size)
            .filter_map(|part| self.unit_at(part))
            .find(|other| other.id != unit.id)
    }

    /// Returns the grid as `side` meets it: friends can be passed through, and foes cannot.
    pub fn search_space(
        &self,
        side: Side,
        mover: Mover,
    ) -> SearchSpace<'_, impl Fn(Cell) -> bool + Copy + use<'_>> {
        let blocked = move |cell| self.side_at(cell).is_some_and(|other| other != side);
        SearchSpace {
            grid: &self.grid,
            mover,
            blocked,
        }
    }

    /// Teleports a unit to the centre of a free cell.
    pub fn teleport(&mut self, id: UnitId, cell: Cell) {
        self.vacate(id);
        self.occupy(id, cell);
        self[id].snap_to_cell();
    }

    /// Gives a free cell to a unit that holds none, and leaves its continuous position as it is.
    pub(in crate::tactics) fn occupy(&mut self, id: UnitId, cell: Cell) {
        let unit = &mut self.roster.units[id.0 as usize];
        assert!(
            self.grid.carries(cell, unit.mover),
            "a unit only stands where it can"
        );
        unit.cell = cell;

        for part in unit.footprint() {
            let before = self.roster.by_cell.replace(part, Some(id));
            assert_eq!(before, None, "two units never share a cell");
        }
    }

    /// Frees the cells that a unit covers.
    pub(in crate::tactics) fn vacate(&mut self, id: UnitId) {
        for part in self[id].footprint() {
            self.roster.by_cell.replace(part, None);
        }
    }
}

impl Index<UnitId> for Battlefield {
    type Output = Unit;

    fn index(&self, id: UnitId) -> &Unit {
        &self.roster.units[id.0 as usize]
    }
}

impl IndexMut<UnitId> for Battlefield {
    fn index_mut(&mut self, id: UnitId) -> &mut Unit {
        &mut self.roster.units[id.0 as usize]
    }
}
