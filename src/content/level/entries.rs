//! The entries of a level's lists of units. The list that an entry stands in decides its side.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::file::{LevelFile, one};
use crate::content::{
    Character, DialogueLine, Feat, Id, Relic, ScriptAction, Side, Skill, UnitKind,
};
use crate::grid::Cell;

/// What the `id` of an entry names: all the units that the entries with that id bring.
pub(crate) enum UnitLabel {}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Hero", deny_unknown_fields)]
pub(crate) struct HeroEntry {
    pub kind: Id<UnitKind>,
    pub at: Cell,
    #[serde(default)]
    pub health: Option<u32>,
    #[serde(default)]
    pub skills: Option<Vec<Id<Skill>>>,
    #[serde(default)]
    pub feats: Vec<Id<Feat>>,
    #[serde(default)]
    pub relics: Vec<Id<Relic>>,
    /// Whether the hero joins a party that comes from elsewhere, for this level alone.
    #[serde(default)]
    pub guest: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<Id<UnitLabel>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<Arc<str>>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Enemy", deny_unknown_fields)]
pub(crate) struct EnemyEntry {
    pub kind: Id<UnitKind>,
    pub at: Cell,
    #[serde(default = "one")]
    pub count: u64,
    #[serde(default)]
    pub alert: bool,
    #[serde(default)]
    pub patrol: Vec<Cell>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<Id<UnitLabel>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<Arc<str>>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Ally", deny_unknown_fields)]
pub(crate) struct AllyEntry {
    pub kind: Id<UnitKind>,
    pub at: Cell,
    #[serde(default = "one")]
    pub count: u64,
    #[serde(default)]
    pub goes_to: Option<Cell>,
    /// The id of the line that a dialogue with the ally begins with.
    #[serde(default)]
    pub talk: Option<Id<DialogueLine>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<Id<UnitLabel>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<Arc<str>>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Object", deny_unknown_fields)]
pub(crate) struct ObjectEntry {
    pub kind: Id<UnitKind>,
    pub at: Cell,
    #[serde(default = "one")]
    pub count: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<Id<UnitLabel>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<Arc<str>>,
}

/// Enemies that come later, in a wave or by a deed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Enemy", deny_unknown_fields)]
pub(crate) struct Reinforcement {
    pub kind: Id<UnitKind>,
    pub at: Cell,
    #[serde(default = "one")]
    pub count: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<Id<UnitLabel>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<Arc<str>>,
}

/// What the entries for enemies, allies and objects have in common.
#[derive(Clone, Copy)]
pub(crate) struct UnitGroup<'a> {
    pub kind: &'a Id<UnitKind>,
    pub side: Side,
    pub at: Cell,
    pub count: u64,
    pub id: Option<&'a Id<UnitLabel>>,
    pub name: Option<&'a Arc<str>>,
}

impl<'a> UnitGroup<'a> {
    pub fn nameless(kind: &'a Id<UnitKind>, side: Side, at: Cell, count: u64) -> Self {
        Self {
            kind,
            side,
            at,
            count,
            id: None,
            name: None,
        }
    }
}

macro_rules! groups {
    ($($entry:ty: $side:ident),+) => {$(
        impl $entry {
            pub fn group(&self) -> UnitGroup<'_> {
                UnitGroup {
                    kind: &self.kind,
                    side: Side::$side,
                    at: self.at,
                    count: self.count,
                    id: self.id.as_ref(),
                    name: self.name.as_ref(),
                }
            }
        }
    )+};
}

groups!(EnemyEntry: Enemy, AllyEntry: Ally, ObjectEntry: Object, Reinforcement: Enemy);

impl HeroEntry {
    /// Returns the hero that the entry describes. Its health is not yet filled in.
    pub(super) fn character(&self) -> Character {
        Character {
            kind: self.kind.clone(),
            own_health: self.health,
            own_skills: self.skills.clone(),
            feats: self.feats.clone(),
            relics: self.relics.clone(),
            ..Character::default()
        }
    }
}

impl LevelFile {
    /// Returns the enemies, allies and objects that the level starts with, each with its field path.
    pub fn groups(&self) -> impl Iterator<Item = (String, UnitGroup<'_>)> {
        let enemies = self.enemies.iter().map(EnemyEntry::group).enumerate();
        let allies = self.allies.iter().map(AllyEntry::group).enumerate();
        let objects = self.objects.iter().map(ObjectEntry::group).enumerate();
        let all = enemies.chain(allies).chain(objects);
        all.map(|(i, group)| (format!("{}.{i}", group.side.list()), group))
    }

    /// Returns the enemies that waves and deeds bring, each with its field path.
    pub fn reinforcements(&self) -> impl Iterator<Item = (String, UnitGroup<'_>)> {
        let waves = self
            .waves
            .iter()
            .enumerate()
            .map(|(i, wave)| (format!("waves.{i}.enemies"), &wave.enemies));
        let fights = self
            .script_actions()
            .filter_map(|(path, action)| match action {
                ScriptAction::Fight(enemies) => Some((format!("{path}.0"), enemies)),
                _ => None,
            });
        waves.chain(fights).flat_map(|(path, entries)| {
            entries
                .iter()
                .enumerate()
                .map(move |(i, entry)| (format!("{path}.{i}"), entry.group()))
        })
    }

    /// Returns each id that an entry has, with the sides of the entries that have it.
    pub fn labels(&self) -> BTreeMap<&Id<UnitLabel>, Vec<Side>> {
        let heroes = self
            .party
            .iter()
            .map(|hero| (hero.id.as_ref(), Side::Party));
        let others = self
            .groups()
            .chain(self.reinforcements())
            .map(|(_, group)| (group.id, group.side));
        let mut labels = BTreeMap::<_, Vec<_>>::new();
        for (id, side) in heroes
            .chain(others)
            .filter_map(|(id, side)| Some((id?, side)))
        {
            labels.entry(id).or_default().push(side);
        }
        labels
    }
}
