//! The whole state of a battle.

use std::collections::{BTreeSet, VecDeque};
use std::ops::{Index, IndexMut};
use std::sync::Arc;

use bevy::prelude::Resource;
use serde::{Deserialize, Serialize};

use super::roster::Roster;
use crate::content::{
    Combat, Content, Flag, Id, Level, Objective, ScriptAction, Side, Spawn, UnitLabel, Wave,
};
use crate::grid::{Cell, Grid, Jump, Mover, SearchSpace};
use crate::step::Ticks;
use crate::tactics::events::Response;
use crate::tactics::live::platforms::MovingPlatform;
use crate::tactics::objectives::ObjectiveProgress;
use crate::tactics::reactions::ReactionCounts;
use crate::tactics::skills::hazards::Hazard;
use crate::tactics::skills::telegraphs::Telegraph;
use crate::tactics::slots::SpentSlot;
use crate::tactics::triggers::LevelScript;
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
    /// Saves once held a copy of the level's one objective.
    #[serde(rename = "objective", skip_serializing)]
    pub(super) _objective: Option<Objective>,
    /// The level's objectives and triggers, which a save takes from its copy of the level.
    #[serde(skip)]
    pub(in crate::tactics) script: LevelScript,
    #[serde(skip_serializing_if = "crate::content::is_default")]
    pub progress: ObjectiveProgress,
    /// The indices of the triggers that wait for their events.
    #[serde(skip_serializing_if = "crate::content::is_default")]
    pub armed_triggers: BTreeSet<usize>,
    /// The flags that hold. The site owns them, and keeps this copy true.
    #[serde(skip_serializing_if = "crate::content::is_default")]
    pub flags: BTreeSet<Id<Flag>>,
    /// The script actions that only the site can do. It does them before the step ends.
    #[serde(skip)]
    pub site_actions: Vec<ScriptAction>,
    /// The reactions and triggers that have been set off. None is left when a step ends.
    #[serde(skip)]
    pub(in crate::tactics) responses: VecDeque<Response>,
    #[serde(skip_serializing_if = "crate::content::is_default")]
    pub(in crate::tactics) reactions_used: ReactionCounts,
    /// Whether the start of the first round has yet to be announced.
    #[serde(skip_serializing_if = "crate::content::is_default")]
    pub is_opening: bool,
    /// Whether the party has taken a turn back in this battle.
    #[serde(skip_serializing_if = "crate::content::is_default")]
    pub has_rewound: bool,
    /// The cells that heroes may still deploy on. The first other order of the turn ends that.
    #[serde(skip_serializing_if = "crate::content::is_default")]
    pub deployment: BTreeSet<Cell>,
    /// The waves that have yet to arrive.
    pub waves: Vec<Wave>,
    #[serde(rename = "marks")]
    pub telegraphs: Vec<Telegraph>,
    pub hazards: Vec<Hazard>,
    /// Whether the battle is won or has no objective, so that the party is free to stay.
    #[serde(skip_serializing_if = "crate::content::is_default")]
    pub is_at_peace: bool,
    #[serde(skip_serializing_if = "crate::content::is_default")]
    pub jumps: Vec<Jump>,
    #[serde(rename = "decks", skip_serializing_if = "crate::content::is_default")]
    pub platforms: Vec<MovingPlatform>,
    /// The cells that are walls only because a solid interactable, such as a shut gate, stands on
    /// them.
    #[serde(rename = "filled", skip_serializing_if = "crate::content::is_default")]
    pub(in crate::tactics) solid_cells: BTreeSet<Cell>,
    /// The cells that a gate, brambles or a moving platform may yet turn to floor.
    #[serde(skip_serializing_if = "crate::content::is_default")]
    pub openable: Vec<Cell>,
    /// The cells that fire has touched. The site reads and clears this list.
    #[serde(skip_serializing_if = "crate::content::is_default")]
    pub kindled: Vec<Cell>,
    /// The cells that units have entered, in order. The site reads and clears this list.
    #[serde(skip_serializing_if = "crate::content::is_default")]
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
    /// The bodies of the level's `Person` things. Their ids follow those of all other units.
    #[serde(skip_serializing_if = "crate::content::is_default")]
    pub(in crate::tactics) people: Vec<Unit>,
}

impl Battlefield {
    pub fn new(
        level: &Level,
        combat: Combat,
        party: &[Spawn],
        others: &[Spawn],
        content: &Content,
    ) -> Self {
        let in_turns = combat == Combat::Turns && others.iter().any(|unit| unit.alert);
        let mut field = Self {
            grid: level.grid.clone(),
            combat,
            phase: if in_turns { Phase::Party } else { Phase::Live },

            checkpoints: Checkpoints::new(&level.checkpoints),
            script: LevelScript::of(level),
            armed_triggers: (0..level.triggers.len())
                .filter(|&i| level.triggers[i].on.is_some())
                .collect(),
            is_opening: true,
            waves: level.waves.clone(),

            is_at_peace: level.is_won_from_the_start,
            jumps: level
                .jumps
                .iter()
                .flat_map(|marker| marker.directions())
                .collect(),

            home: party.iter().map(|hero| hero.cell).collect(),
            ..Self::default()
        };
        for spawn in party.iter().chain(others) {
            field.spawn_unit(spawn, content);
        }
        if in_turns {
            field.give_first_turn();
        } else {
            field.restore_actions();
        }
        field
    }

    /// Adds a unit, whose cells must be free. Every hero must be added before any other unit.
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

    pub fn enemies_slain(&self) -> usize {
        let units = self.roster.units.iter();
        units
            .filter(|unit| unit.side == Side::Enemy && !unit.is_alive())
            .count()
    }

    pub fn allies(&self) -> impl Iterator<Item = &Unit> {
        self.living_among(&self.roster.allies)
    }

    pub fn objects(&self) -> impl Iterator<Item = &Unit> {
        self.living_among(&self.roster.objects)
    }

    /// Returns those whom the horde hunts: the living heroes, and then the living allies.
    pub fn defenders(&self) -> impl Iterator<Item = &Unit> {
        self.heroes().chain(self.allies())
    }

    /// Returns the units whose entry has this `id`, the dead included.
    pub fn labelled<'a>(
        &'a self,
        label: &Id<UnitLabel>,
    ) -> impl Iterator<Item = &'a Unit> + use<'a> {
        self.roster
            .by_label
            .get(label)
            .into_iter()
            .flatten()
            .map(|&id| &self[id])
    }

    fn living_among<'a>(&'a self, ids: &'a [UnitId]) -> impl Iterator<Item = &'a Unit> {
        ids.iter()
            .map(|&id| &self[id])
            .filter(|unit| unit.is_alive())
    }

    /// Returns the living members of a pack, its leader among them.
    pub fn pack(&self, leader: UnitId) -> impl Iterator<Item = &Unit> {
        self.enemies().filter(move |unit| unit.leader == leader)
    }

    pub(super) fn replace_units(&mut self, units: Vec<Unit>) {
        self.roster = units.into();
    }

    #[inline(always)]
    pub(super) fn holder_of(&self, cell: Cell) -> Option<UnitId> {
        self.roster.by_cell.get(cell)
    }

    #[inline(always)]
    pub fn unit_at(&self, cell: Cell) -> Option<&Unit> {
        self.holder_of(cell).map(|id| &self[id])
    }

    pub fn side_at(&self, cell: Cell) -> Option<Side> {
        self.unit_at(cell).map(|unit| unit.side)
    }

    /// Returns another unit that would overlap `unit` if it stopped on `cell`.
    #[inline(always)]
    pub fn obstructing(&self, unit: &Unit, cell: Cell) -> Option<&Unit> {
        let other_on = |part| self.holder_of(part).filter(|&id| id != unit.id);
        let other = match unit.mover.size {
            1 => other_on(cell),
            size => cell.footprint(size).find_map(other_on),
        };
        other.map(|id| &self[id])
    }

    /// Returns the grid as `side` meets it: friends can be passed through, and foes cannot.
    pub fn search_space(
        &self,
        side: Side,
        mover: Mover,
    ) -> SearchSpace<'_, impl Fn(Cell) -> bool + Copy + use<'_>> {
        let blocked = move |cell| self.unit_at(cell).is_some_and(|other| other.blocks(side));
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
        assert!(
            self.grid.carries(cell, self[id].mover),
            "a unit only stands where it can"
        );
        self[id].cell = cell;
        for part in self[id].footprint() {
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

    #[inline(always)]
    fn index(&self, id: UnitId) -> &Unit {
        self.get(id)
            .unwrap_or_else(|| &self.people[id.person_index()])
    }
}

impl IndexMut<UnitId> for Battlefield {
    fn index_mut(&mut self, id: UnitId) -> &mut Unit {
        self.roster
            .units
            .get_mut(id.0 as usize)
            .unwrap_or_else(|| &mut self.people[id.person_index()])
    }
}
