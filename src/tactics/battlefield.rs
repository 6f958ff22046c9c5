//! The whole state of a battle.

use std::collections::BTreeSet;
use std::ops::{Index, IndexMut};
use std::sync::Arc;

use bevy::prelude::Resource;
use serde::{Deserialize, Serialize, Serializer};

use super::decks::Deck;
use super::ground::Hazard;
use super::marks::Mark;
use super::movement::MoveHistory;
use super::slots::SpentSlot;
use super::{Checkpoints, Phase, Unit, UnitId};
use crate::content::{Combat, Content, Level, Objective, Side, Spawn, Wave, limits};
use crate::grid::{Cell, CellMap, Grid, Ground, Jump, Mover};
use crate::step::Ticks;

/// Cheap to clone, which is how a preview is made.
#[derive(Resource, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Battlefield {
    pub grid: Arc<Grid>,
    pub combat: Combat,
    pub phase: Phase,
    pub now: Ticks,
    /// The rounds that went by in exploring, which waves do not count.
    pub lull: u32,
    /// The hero that the others follow on the live clock. Until there is one, they stand idle.
    pub led: Option<UnitId>,
    pub checkpoints: Checkpoints,
    pub objective: Objective,
    /// Those yet to arrive.
    pub waves: Vec<Wave>,
    pub marks: Vec<Mark>,
    pub hazards: Vec<Hazard>,
    /// It was won, or asks nothing, and the party is free to stay.
    #[serde(skip_serializing_if = "super::is_default")]
    pub is_at_peace: bool,
    #[serde(skip_serializing_if = "super::is_default")]
    pub jumps: Vec<Jump>,
    #[serde(skip_serializing_if = "super::is_default")]
    pub decks: Vec<Deck>,
    /// The walls that are really things, such as a shut gate.
    #[serde(skip_serializing_if = "super::is_default")]
    pub(super) filled: BTreeSet<Cell>,
    /// The cells that a gate, brambles or a deck may yet make floor.
    #[serde(skip_serializing_if = "super::is_default")]
    pub openable: Vec<Cell>,
    /// The cells that fire has touched, until the site has seen to them.
    #[serde(skip_serializing_if = "super::is_default")]
    pub kindled: Vec<Cell>,
    /// When anyone was last hurt.
    pub(super) last_blow: Ticks,
    /// The cells that the party started on.
    pub home: Vec<Cell>,
    pub(super) history: MoveHistory,
    pub(super) spent_slots: Vec<SpentSlot>,
    #[serde(rename = "units")]
    roster: Roster,
}

/// The units by id, the fallen included, and an index of those that stand.
#[derive(Clone, Debug, Deserialize)]
#[serde(from = "Vec<Unit>")]
struct Roster {
    units: Vec<Unit>,
    by_cell: CellMap<UnitId>,
}

impl Roster {
    fn push(&mut self, unit: Unit) {
        // One that a file has put off any map is left out of the index, and refused when it is checked.
        let on_a_map = |at| (0..limits::MAP_SIDE as i32).contains(&at);
        let is_placed =
            on_a_map(unit.cell.x) && on_a_map(unit.cell.y) && unit.mover.size <= limits::BODY;
        if is_placed && unit.is_standing() {
            for cell in unit.body() {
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
            lull: 0,
            led: None,
            checkpoints: Checkpoints::new(&level.checkpoints),
            objective: level.objective,
            waves: level.waves.clone(),
            marks: Vec::new(),
            hazards: Vec::new(),
            is_at_peace: level.is_won_from_the_start,
            jumps: level
                .jumps
                .iter()
                .flat_map(|marker| marker.ways())
                .collect(),
            decks: Vec::new(),
            filled: BTreeSet::new(),
            openable: Vec::new(),
            kindled: Vec::new(),
            last_blow: Ticks(0),
            home: party.iter().map(|hero| hero.cell).collect(),
            history: MoveHistory::default(),
            spent_slots: Vec::new(),
            roster: Roster::default(),
        };
        for spawn in party.iter().chain(enemies) {
            field.enrol(spawn, content);
        }
        if in_turns {
            field.standing_mut().for_each(Unit::give_first_turn);
        } else {
            field.recover();
        }
        field
    }

    /// Adds a unit, on cells that are free. Every hero comes before the first enemy.
    pub(super) fn enrol(&mut self, spawn: &Spawn, content: &Content) -> UnitId {
        let id = UnitId(self.roster.units.len() as u32);
        self.roster.push(Unit::new(id, spawn, content));
        id
    }

    /// From 1.
    pub fn round(&self) -> u32 {
        self.now.0 / Ticks::ROUND.0 + 1
    }

    /// From 1, without the rounds of exploring.
    pub fn round_of_battle(&self) -> u32 {
        self.round() - self.lull
    }

    /// Everyone who has taken part, in the order of their ids.
    pub fn everyone(&self) -> &[Unit] {
        &self.roster.units
    }

    pub(super) fn standing_mut(&mut self) -> impl Iterator<Item = &mut Unit> {
        self.roster
            .units
            .iter_mut()
            .filter(|unit| unit.is_standing())
    }

    pub fn get(&self, id: UnitId) -> Option<&Unit> {
        self.roster.units.get(id.0 as usize)
    }

    pub fn standing(&self) -> impl Iterator<Item = &Unit> {
        self.roster.units.iter().filter(|unit| unit.is_standing())
    }

    /// The heroes, the fallen included.
    pub fn party(&self) -> impl Iterator<Item = &Unit> {
        let units = self.roster.units.iter();
        units.take_while(|unit| unit.side == Side::Party)
    }

    pub fn heroes(&self) -> impl Iterator<Item = &Unit> {
        self.party().filter(|unit| unit.is_standing())
    }

    pub(super) fn lead(&mut self, hero: UnitId) {
        self.led = Some(hero);
        self[hero].motion.post = None;
    }

    /// The next standing hero, going round.
    pub fn hero_after(&self, hero: UnitId) -> Option<UnitId> {
        self.heroes()
            .map(|other| other.id)
            .min_by_key(|&id| (id <= hero, id))
    }

    pub fn enemies(&self) -> impl Iterator<Item = &Unit> {
        self.standing().filter(|unit| unit.side == Side::Enemy)
    }

    /// The standing members of a pack, its leader among them.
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

    /// Someone other than `unit` who is in the way of its stopping on `cell`.
    pub fn obstructing(&self, unit: &Unit, cell: Cell) -> Option<&Unit> {
        cell.body(unit.mover.size)
            .filter_map(|part| self.unit_at(part))
            .find(|other| other.id != unit.id)
    }

    /// The grid as `side` meets it: friends can be passed through, and foes cannot.
    pub fn ground(
        &self,
        side: Side,
        mover: Mover,
    ) -> Ground<'_, impl Fn(Cell) -> bool + Copy + use<'_>> {
        let barred = move |cell| self.side_at(cell).is_some_and(|other| other != side);
        Ground {
            grid: &self.grid,
            mover,
            barred,
        }
    }

    /// Puts a unit in the middle of a free cell, whatever lies between.
    pub fn place(&mut self, id: UnitId, cell: Cell) {
        self.lift(id);
        self.set_down(id, cell);
        self[id].halt_in_the_middle();
    }

    /// Gives a unit that holds no cell a free one, and leaves its position as it is.
    pub(super) fn set_down(&mut self, id: UnitId, cell: Cell) {
        let unit = &mut self.roster.units[id.0 as usize];
        assert!(
            self.grid.carries(cell, unit.mover),
            "a unit only stands where it can"
        );
        unit.cell = cell;

        for part in unit.body() {
            let before = self.roster.by_cell.replace(part, Some(id));
            assert_eq!(before, None, "two units never share a cell");
        }
    }

    /// Frees the cells that a unit covers.
    pub(super) fn lift(&mut self, id: UnitId) {
        for part in self[id].body() {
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
