//! One hero or enemy in a battle.

use std::borrow::Cow;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Motion, Patrol, Sighting};
use crate::content::{Brain, Content, Id, Reach, Side, Skill, Spawn, StatusEffect};
use crate::grid::{Cell, Mover};
use crate::step::Ticks;

/// Names a unit. It counts from 0 in each battle, heroes first, and is never used twice. It breaks every tie.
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
    pub kind: Id,
    pub side: Side,
    pub mover: Mover,
    /// Before statuses: see [`Unit::pace`].
    pub speed: u32,
    /// The top left cell of its body, which it alone holds. Only the `Battlefield` writes it.
    pub(super) cell: Cell,
    /// The middle of its body. On the turn clock it follows from the cell, and on the live one it
    /// is never far from it.
    pub(super) position: Vec2,
    pub health: u32,
    pub max_health: u32,
    pub skills: Vec<KnownSkill>,
    pub feats: Vec<Id>,
    pub statuses: Vec<ActiveStatus>,
    pub moves_left: u8,
    pub has_acted: bool,
    /// A leader follows itself, and so does a hero.
    pub leader: UnitId,
    pub banner: bool,
    /// Heroes always are. An enemy that is not is dormant, or on patrol.
    pub alert: bool,
    /// Only a leader's counts. An alert pack without one always knows where the party is.
    pub sighting: Option<Sighting>,
    /// Only a leader's counts.
    pub patrol: Option<Patrol>,
    /// It meant to come closer, and the crowd was in its way.
    pub waiting: bool,
    pub motion: Motion,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct KnownSkill {
    pub id: Id,
    pub ready_at: Ticks,
    pub uses_left: Option<u32>,
}

impl KnownSkill {
    fn new(id: &Id, feats: &[Id], content: &Content) -> Self {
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
    pub id: Id,
    #[serde(default)]
    pub until: Ticks,
    #[serde(default = "one_dose")]
    pub doses: u32,
}

fn one_dose() -> u32 {
    1
}

impl Unit {
    pub(super) fn new(id: UnitId, spawn: &Spawn, content: &Content) -> Self {
        let kind = &content.units[&spawn.kind];
        let learn = |id: &Id| KnownSkill::new(id, &spawn.feats, content);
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
            motion: Motion::default(),
        }
    }

    /// In the order of its kind's own skills, so that each comes to lie on its usual key.
    pub fn learn(&mut self, skill: &Id, content: &Content) {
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

    pub fn knows(&self, skill: &Id) -> bool {
        self.skills.iter().any(|known| known.id == *skill)
    }

    /// As a fight in turns begins. A hero has a second move, to take its ground.
    pub(super) fn give_first_turn(&mut self) {
        let hero = self.side == Side::Party;
        (self.moves_left, self.has_acted) = (if hero { 2 } else { 0 }, !hero);
    }

    pub fn cell(&self) -> Cell {
        self.cell
    }

    pub fn position(&self) -> Vec2 {
        self.position
    }

    pub fn body(&self) -> impl Iterator<Item = Cell> + use<> {
        self.cell.body(self.mover.size)
    }

    /// The cell of its body that is nearest to `other`.
    pub fn part_nearest(&self, other: Cell) -> Cell {
        let last = i32::from(self.mover.size) - 1;
        self.cell + (other - self.cell).clamp(IVec2::ZERO, IVec2::splat(last))
    }

    /// A copy that stands on `cell`, to ask the rules what it could do from there.
    pub fn supposed_on(&self, cell: Cell) -> Self {
        Self {
            cell,
            ..self.clone()
        }
    }

    pub fn brain<'a>(&self, content: &'a Content) -> &'a Brain {
        let kind = &content.units[&self.kind];
        kind.brain.as_ref().expect("every enemy has a brain")
    }

    pub fn is_standing(&self) -> bool {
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
                .map(|effect| effect.times(status.doses))
        })
    }

    pub fn is_under(&self, effect: StatusEffect, content: &Content) -> bool {
        self.effects(content).any(|other| other == effect)
    }

    /// Its speed as it is now.
    pub fn pace(&self, content: &Content) -> u32 {
        self.effects(content)
            .fold(self.speed, |speed, effect| match effect {
                StatusEffect::Slow(by) => speed.saturating_sub(by).max(speed.min(1)),
                _ => speed,
            })
    }

    /// A skill as its feats have changed it.
    pub fn skill<'a>(&self, content: &'a Content, id: &Id) -> Cow<'a, Skill> {
        content.skill_with(id, &self.feats)
    }

    /// The longest reach among its melee skills.
    pub fn reach(&self, content: &Content) -> Option<Reach> {
        self.skills
            .iter()
            .filter_map(|skill| content.skills[&skill.id].melee_reach())
            .max()
    }
}
