//! One unit in a battle, on any side.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::content::{
    Brain, Character, Content, Id, MeleeReach, Modifiers, Relic, Side, Skill, Spawn, Stats, Status,
    StatusEffect, UnitLabel,
};
use crate::grid::{Cell, Grid, Mover, in_disc};
use crate::step::Ticks;
use crate::tactics::{Motion, Patrol, Sighting};

/// Names a unit. It counts from 0 in each battle, heroes first, and is never used twice. It breaks
/// every tie.
#[derive(
    Component,
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Hash,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
)]
#[serde(transparent)]
pub struct UnitId(pub(crate) u32);

/// A [`Character`], which it dereferences to, and all that is true of it in this battle only.
#[derive(Clone, Debug, Default, PartialEq, Deref, DerefMut, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Unit {
    pub id: UnitId,
    #[deref]
    pub character: Character,
    pub side: Side,
    pub mover: Mover,
    /// The speed before modifiers. See [`Unit::current_speed`].
    pub speed: u32,
    /// The top left cell of the unit's body, which no other unit shares. Only the `Battlefield`
    /// writes it.
    pub(in crate::tactics) cell: Cell,
    /// The centre of the unit's body. On the turn clock it follows from the cell, and on the live
    /// clock it is never far from it.
    pub(in crate::tactics) position: Vec2,
    /// The character's full health, and what a banner adds to it.
    pub max_health: u32,
    /// When each skill that has been used is ready again.
    pub cooldowns: BTreeMap<Id<Skill>, Ticks>,
    pub statuses: Vec<ActiveStatus>,
    pub moves_left: u8,
    pub has_acted: bool,
    /// The leader of the unit's pack. A leader is its own leader, and so is whoever is no enemy.
    pub leader: UnitId,
    pub banner: bool,
    /// Only an enemy is ever not alert. It is then dormant, or on patrol.
    pub alert: bool,
    /// The pack's last sighting, which counts only on a leader. An alert pack without one always
    /// knows where the party is.
    pub sighting: Option<Sighting>,
    /// The pack's patrol route, which counts only on a leader.
    pub patrol: Option<Patrol>,
    /// Whether the unit tried to come closer, and the crowd was in its way.
    pub waiting: bool,
    /// Whether the pack has given up a fight in which nobody could be hurt, so that the mere sight
    /// of a hero no longer wakes it. It counts only on a leader.
    #[serde(
        rename = "resigned",
        skip_serializing_if = "crate::content::is_default"
    )]
    pub is_resigned: bool,
    pub motion: Motion,
    /// The `id` of the unit's entry, by which triggers and objectives know it.
    #[serde(skip_serializing_if = "crate::content::is_default")]
    pub label: Option<Id<UnitLabel>>,
    /// The unit's own name, if its entry gives one.
    #[serde(skip_serializing_if = "crate::content::is_default")]
    pub name: Option<Arc<str>>,
    /// The side of whoever placed this object, which its skills then spare.
    #[serde(skip_serializing_if = "crate::content::is_default")]
    pub placed_by: Option<Side>,
    /// Where an ally is walking to.
    #[serde(skip_serializing_if = "crate::content::is_default")]
    pub goes_to: Option<Cell>,
    /// Whether a hero stays behind when the party leaves the level.
    #[serde(skip_serializing_if = "crate::content::is_default")]
    pub is_guest: bool,
    /// For someone who can be talked to, the index among the level's things.
    #[serde(skip_serializing_if = "crate::content::is_default")]
    pub thing: Option<usize>,
    /// The way that the unit's shield faces. It is zero if there is none, or it has been knocked aside.
    #[serde(skip_serializing_if = "crate::content::is_default")]
    pub(in crate::tactics) facing: IVec2,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ActiveStatus {
    pub id: Id<Status>,
    #[serde(default)]
    pub until: Ticks,
    #[serde(rename = "doses", default = "default_stacks")]
    pub stacks: u32,
}

fn default_stacks() -> u32 {
    1
}

impl ActiveStatus {
    /// The end of a status that lasts until it is cured.
    pub const LASTING: Ticks = Ticks(u32::MAX);

    pub fn is_lasting(&self) -> bool {
        self.until == Self::LASTING
    }
}

impl Unit {
    pub fn new(id: UnitId, spawn: &Spawn, content: &Content) -> Self {
        let mut character = spawn.character.clone();
        // An id that shares its text with the catalog's is quicker to look up.
        character.kind = content.units[&character.kind].id.clone();
        let max_health = character.full_health(content);
        character.health = character.health.min(max_health);
        Self {
            id,
            side: spawn.side,
            mover: spawn.mover,
            speed: content.units[&character.kind].speed,
            cell: spawn.cell,
            position: spawn.mover.position_on(spawn.cell),
            character,
            max_health,
            has_acted: true,
            leader: id,
            alert: spawn.side != Side::Enemy || spawn.alert,
            patrol: Patrol::along(&spawn.patrol),
            label: spawn.label.clone(),
            name: spawn.name.clone(),
            goes_to: spawn.goes_to,
            is_guest: spawn.is_guest,
            thing: spawn.thing,
            ..Self::default()
        }
    }

    /// Adds a relic, with the health that it brings.
    pub fn take_relic(&mut self, relic: &Id<Relic>, content: &Content) {
        self.relics.push(relic.clone());
        let full = self.full_health(content);
        if self.is_alive() {
            self.health += full.saturating_sub(self.max_health);
        }
        self.max_health = full;
    }

    pub fn ready_at(&self, skill: &Id<Skill>) -> Ticks {
        self.cooldowns.get(skill).copied().unwrap_or_default()
    }

    pub fn cell(&self) -> Cell {
        self.cell
    }

    pub fn position(&self) -> Vec2 {
        self.position
    }

    pub fn footprint(&self) -> impl Iterator<Item = Cell> + use<> {
        self.cell.footprint(self.mover.size)
    }

    /// Returns the cell of the unit's body that is nearest to `other`.
    pub fn part_nearest(&self, other: Cell) -> Cell {
        let last = i32::from(self.mover.size) - 1;
        self.cell + (other - self.cell).clamp(IVec2::ZERO, IVec2::splat(last))
    }

    /// Returns the cell of the unit's body that it looks at `other` from, which is also the cell
    /// that `other` aims at. That is the nearest one with a clear line, or else just the nearest.
    pub fn part_facing(&self, grid: &Grid, other: Cell) -> Cell {
        let nearest = self.part_nearest(other);
        if self.mover.size == 1 || grid.in_sight(nearest, other) {
            return nearest;
        }
        self.footprint()
            .filter(|&part| grid.in_sight(part, other))
            .min_by_key(|part| part.distance_squared(other))
            .unwrap_or(nearest)
    }

    /// Whether some part of the unit's body has `other` within `range`, with no wall between.
    pub fn sees(&self, grid: &Grid, other: Cell, range: u32) -> bool {
        in_disc(other - self.part_nearest(other), range)
            && grid.is_around(self.part_facing(grid, other), range, other)
    }

    /// Returns a copy that stands on `cell`, to ask the rules what the unit could do from there.
    pub fn as_if_on(&self, cell: Cell) -> Self {
        Self {
            cell,
            ..self.clone()
        }
    }

    pub fn brain<'a>(&self, content: &'a Content) -> Option<&'a Brain> {
        content.units[&self.kind].brain.as_ref()
    }

    /// Returns how far the unit sees when it looks for the party.
    pub fn sight(&self, content: &Content) -> u32 {
        self.brain(content).map_or(0, |brain| brain.sight)
    }

    pub fn flanks(&self, content: &Content) -> bool {
        self.brain(content).is_some_and(|brain| brain.flanks)
    }

    pub fn name<'a>(&'a self, content: &'a Content) -> &'a str {
        self.name
            .as_deref()
            .unwrap_or_else(|| &content.units[&self.kind].name)
    }

    /// Returns the side that the unit's skills serve.
    pub fn allegiance(&self) -> Side {
        self.placed_by.unwrap_or(self.side)
    }

    /// Whether the unit's skills count `other` as a friend. All the rest are its foes.
    pub fn befriends(&self, other: &Self) -> bool {
        self.id == other.id || self.allegiance().is_with(other.side)
    }

    /// Whether a unit of `side` must go round this one. Friends pass through each other, but not
    /// through an ally that cannot stand aside, such as a shrine.
    pub fn blocks(&self, side: Side) -> bool {
        !side.is_with(self.side)
            || (self.side == Side::Ally && (self.speed == 0 || self.is_a_person()))
    }

    pub fn is_below(&self, percent: u32) -> bool {
        u64::from(self.health) * 100 < u64::from(percent) * u64::from(self.max_health)
    }

    /// Whether the unit neither walks nor acts, as a shrine or a totem does not.
    pub fn is_inert(&self, content: &Content) -> bool {
        self.speed == 0 && self.known_skills(content).is_empty()
    }

    pub fn is_alive(&self) -> bool {
        self.health > 0
    }

    pub fn is_leader(&self) -> bool {
        self.side == Side::Enemy && self.leader == self.id
    }

    /// Whether this follower would crumble, were `leader` to fall where it stands.
    pub fn would_crumble_with(&self, leader: &Self, content: &Content) -> bool {
        leader.banner
            && self.id != leader.id
            && in_disc(
                self.cell - leader.cell,
                content.tuning().packs.crumble_range,
            )
            && !self.is_immune(content)
    }

    /// Most of a horde has no modifier, and this says so far sooner than an empty iterator does.
    pub fn has_modifiers(&self) -> bool {
        !(self.statuses.is_empty() && self.feats.is_empty() && self.relics.is_empty())
    }

    /// Returns all that changes the unit's numbers and skills: its feats, relics and statuses.
    pub fn modifiers<'a>(&'a self, content: &'a Content) -> impl Iterator<Item = Modifiers<'a>> {
        let statuses = self.statuses.iter();
        let statuses = statuses.map(|status| content.statuses[&status.id].modifiers(status.stacks));
        self.character.modifiers(content).chain(statuses)
    }

    pub fn effects<'a>(&'a self, content: &'a Content) -> impl Iterator<Item = StatusEffect> + 'a {
        self.modifiers(content).flat_map(Modifiers::effects)
    }

    pub fn stats(&self, content: &Content) -> Stats {
        match self.has_modifiers() {
            true => Stats::of(self.effects(content)),
            false => Stats::default(),
        }
    }

    pub fn is_immune(&self, content: &Content) -> bool {
        self.has_effect(StatusEffect::Immune, content)
    }

    pub fn has_status(&self, status: &Id<Status>) -> bool {
        self.statuses.iter().any(|active| active.id == *status)
    }

    pub fn has_effect(&self, effect: StatusEffect, content: &Content) -> bool {
        self.has_modifiers() && self.effects(content).any(|other| other == effect)
    }

    /// Returns the unit's speed after its modifiers.
    pub fn current_speed(&self, content: &Content) -> u32 {
        self.stats(content).speed(self.speed)
    }

    /// Returns a skill with the unit's modifiers applied.
    pub fn skill<'a>(&self, content: &'a Content, id: &Id<Skill>) -> Cow<'a, Skill> {
        content.skill_with(id, self.modifiers(content))
    }

    /// Returns the skills that have uses left, with the unit's modifiers applied.
    pub fn usable_skills<'a>(
        &'a self,
        content: &'a Content,
    ) -> impl Iterator<Item = Cow<'a, Skill>> {
        let has_uses = move |id: &&Id<Skill>| self.uses_left(id, content) != Some(0);
        let usable = self.known_skills(content).iter().filter(has_uses);
        usable.map(|id| self.skill(content, id))
    }

    /// Returns the longest reach among the unit's melee skills.
    pub fn reach(&self, content: &Content) -> Option<MeleeReach> {
        self.known_skills(content)
            .iter()
            .filter_map(|skill| content.skills[skill].melee_reach())
            .max()
    }
}
