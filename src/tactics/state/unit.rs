//! One hero or enemy in a battle.

use std::borrow::Cow;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::content::{
    Brain, Content, Feat, Id, MeleeReach, Side, Skill, Spawn, Status, StatusEffect, UnitKind,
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

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Unit {
    pub id: UnitId,
    pub kind: Id<UnitKind>,
    pub side: Side,
    pub mover: Mover,
    /// The speed before statuses. See [`Unit::current_speed`].
    pub speed: u32,
    /// The top left cell of the unit's body, which no other unit shares. Only the `Battlefield`
    /// writes it.
    pub(in crate::tactics) cell: Cell,
    /// The centre of the unit's body. On the turn clock it follows from the cell, and on the live
    /// clock it is never far from it.
    pub(in crate::tactics) position: Vec2,
    pub health: u32,
    pub max_health: u32,
    pub skills: Vec<KnownSkill>,
    pub feats: Vec<Id<Feat>>,
    pub statuses: Vec<ActiveStatus>,
    pub moves_left: u8,
    pub has_acted: bool,
    /// The leader of the unit's pack. A leader is its own leader, and so is a hero.
    pub leader: UnitId,
    pub banner: bool,
    /// Heroes are always alert. An enemy that is not alert is dormant, or on patrol.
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
        skip_serializing_if = "crate::tactics::is_default"
    )]
    pub is_resigned: bool,
    pub motion: Motion,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct KnownSkill {
    pub id: Id<Skill>,
    pub ready_at: Ticks,
    pub uses_left: Option<u32>,
}

impl KnownSkill {
    fn new(id: &Id<Skill>, feats: &[Id<Feat>], content: &Content) -> Self {
        Self {
            id: id.clone(),
            ready_at: Ticks(0),
            uses_left: content.skill_with(id, feats).uses,
        }
    }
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

impl Unit {
    pub(super) fn new(id: UnitId, spawn: &Spawn, content: &Content) -> Self {
        let kind = &content.units[&spawn.kind];
        let learn = |id: &Id<Skill>| KnownSkill::new(id, &spawn.feats, content);
        let hero = kind.side() == Side::Party;
        Self {
            id,
            kind: spawn.kind.clone(),
            side: kind.side(),
            mover: kind.mover(),
            speed: kind.speed,
            cell: spawn.cell,
            position: kind.mover().position_on(spawn.cell),
            health: spawn.health,
            max_health: spawn.health,
            skills: spawn.skills.iter().map(learn).collect(),
            feats: spawn.feats.clone(),
            statuses: Vec::new(),
            moves_left: 0,
            has_acted: true,
            leader: id,
            banner: false,
            alert: hero || spawn.alert,
            sighting: None,
            patrol: Patrol::along(&spawn.patrol),
            waiting: false,
            is_resigned: false,
            motion: Motion::default(),
        }
    }

    /// Adds a skill. Skills are sorted as in the unit's kind, so that each lands on its usual key.
    pub fn learn(&mut self, skill: &Id<Skill>, content: &Content) {
        let order = &content.units[&self.kind].skills;
        self.skills
            .push(KnownSkill::new(skill, &self.feats, content));
        self.skills.sort_by_key(|known| {
            order
                .iter()
                .position(|id| *id == known.id)
                .unwrap_or(usize::MAX)
        });
    }

    pub fn knows(&self, skill: &Id<Skill>) -> bool {
        self.skills.iter().any(|known| known.id == *skill)
    }

    /// Prepares a unit as a fight in turns begins. A hero gets a second move, to take its ground.
    pub(in crate::tactics) fn give_first_turn(&mut self) {
        let hero = self.side == Side::Party;
        (self.moves_left, self.has_acted) = (if hero { 2 } else { 0 }, !hero);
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

    pub fn brain<'a>(&self, content: &'a Content) -> &'a Brain {
        let kind = &content.units[&self.kind];
        kind.brain.as_ref().expect("every enemy has a brain")
    }

    pub fn is_alive(&self) -> bool {
        self.health > 0
    }

    pub fn is_leader(&self) -> bool {
        self.side == Side::Enemy && self.leader == self.id
    }

    pub fn effects<'a>(&'a self, content: &'a Content) -> impl Iterator<Item = StatusEffect> + 'a {
        self.statuses.iter().flat_map(|status| {
            content.statuses[&status.id]
                .effects
                .iter()
                .map(|effect| effect.times(status.stacks))
        })
    }

    pub fn has_effect(&self, effect: StatusEffect, content: &Content) -> bool {
        self.effects(content).any(|other| other == effect)
    }

    /// Returns the unit's speed after statuses.
    pub fn current_speed(&self, content: &Content) -> u32 {
        self.effects(content)
            .fold(self.speed, |speed, effect| match effect {
                StatusEffect::Slow(by) => speed.saturating_sub(by).max(speed.min(1)),
                StatusEffect::NoMove
                | StatusEffect::NoAction
                | StatusEffect::Burn(_)
                | StatusEffect::Guard(_) => speed,
            })
    }

    /// Returns a skill with the unit's feats applied.
    pub fn skill<'a>(&self, content: &'a Content, id: &Id<Skill>) -> Cow<'a, Skill> {
        content.skill_with(id, &self.feats)
    }

    /// Returns the skills that have uses left, with the unit's feats applied.
    pub fn usable_skills<'a>(
        &'a self,
        content: &'a Content,
    ) -> impl Iterator<Item = Cow<'a, Skill>> {
        let usable = self
            .skills
            .iter()
            .filter(|known| known.uses_left != Some(0));
        usable.map(|known| self.skill(content, &known.id))
    }

    /// Returns the longest reach among the unit's melee skills.
    pub fn reach(&self, content: &Content) -> Option<MeleeReach> {
        self.skills
            .iter()
            .filter_map(|skill| content.skills[&skill.id].melee_reach())
            .max()
    }
}
