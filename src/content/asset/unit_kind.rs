//! A kind of unit, and the sides that a unit can be on.

use serde::{Deserialize, Serialize};

use super::model::default_scale;
use super::reaction::check_reactions;
use super::{AssetRole, Definition};
use crate::content::read::{Report, Version};
use crate::content::{
    BehaviourTree, Content, Feat, Id, Model, Modifiers, Particles, Reaction, Skill, limits,
};
use crate::grid::{Mover, TOP_SPEED};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Side {
    Party,
    #[default]
    Enemy,
    Ally,
    Object,
}

impl Side {
    /// Whether the two sides fight together. An object is nobody's friend.
    pub fn is_with(self, other: Self) -> bool {
        matches!(
            (self, other),
            (Self::Party | Self::Ally, Self::Party | Self::Ally) | (Self::Enemy, Self::Enemy)
        )
    }

    /// Returns the word for one unit of the side, with its article.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Party => "a hero",
            Self::Enemy => "an enemy",
            Self::Ally => "an ally",
            Self::Object => "an object",
        }
    }

    /// Returns the name of the level's list for the side.
    pub fn list(self) -> &'static str {
        match self {
            Self::Party => "party",
            Self::Enemy => "enemies",
            Self::Ally => "allies",
            Self::Object => "objects",
        }
    }
}

#[derive(Debug, Deserialize)]
#[serde(rename = "Unit", deny_unknown_fields)]
pub(crate) struct UnitKind {
    #[serde(default, rename = "version")]
    _version: Version,
    pub id: Id<Self>,
    pub name: String,
    #[serde(default)]
    pub about: String,
    #[serde(default)]
    pub icon: String,
    pub model: Id<Model>,
    /// How large the model is drawn, which changes no rule.
    #[serde(default = "default_scale")]
    pub scale: f32,
    pub health: u32,
    pub speed: u32,
    #[serde(default = "default_size")]
    pub size: u8,
    #[serde(default)]
    pub flies: bool,
    /// Whether the unit is immune to knockback.
    #[serde(default)]
    pub anchored: bool,
    #[serde(default)]
    pub skills: Vec<Id<Skill>>,
    /// The feats that the unit can spend points on.
    #[serde(default)]
    pub feats: Vec<Id<Feat>>,
    /// What an enemy or an ally of this kind decides by. An enemy without one never acts.
    #[serde(default)]
    pub brain: Option<Brain>,
    /// The behaviour tree of a hero that follows another on the live clock.
    #[serde(default = "default_following")]
    pub following: Id<BehaviourTree>,
    #[serde(default)]
    pub flame: Option<FlameJet>,
    #[serde(default)]
    pub reactions: Vec<Reaction>,
    /// What the unit takes off each blow that comes from in front of it.
    #[serde(default)]
    pub shield: u32,
    /// The words with which a boss makes its entrance. Only a boss has them.
    #[serde(default)]
    pub entrance: Option<String>,
}

/// A jet of fire that a hero aims freely in real time.
#[derive(Debug, Deserialize)]
#[serde(rename = "Flame", deny_unknown_fields)]
pub(crate) struct FlameJet {
    /// The length of the jet, in cells.
    pub range: u32,
    /// A surface within this many cells throws the hero back, at `push` cells a second.
    pub near: f32,
    pub push: f32,
    /// The skill that is used on a foe in the jet, whenever it is ready.
    pub skill: Id<Skill>,
    pub particles: Id<Particles>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Brain {
    /// How far the unit sees, in cells.
    pub sight: u32,
    /// This field and the next four name the behaviour tree for each state of awareness.
    pub dormant: Id<BehaviourTree>,
    #[serde(default = "default_patrolling")]
    pub patrolling: Id<BehaviourTree>,
    #[serde(default = "default_searching")]
    pub searching: Id<BehaviourTree>,
    pub engaged: Id<BehaviourTree>,
    /// Without a `waiting` tree, the unit waits by its `engaged` tree.
    #[serde(default)]
    pub waiting: Option<Id<BehaviourTree>>,
    /// Whether the unit prefers the slots of the most wounded hero, on the side away from the
    /// horde.
    #[serde(default)]
    pub flanks: bool,
    /// A boss's phases, in the order that they come.
    #[serde(default)]
    pub phases: Vec<BossPhase>,
}

#[derive(Debug, Deserialize)]
#[serde(rename = "Phase", deny_unknown_fields)]
pub(crate) struct BossPhase {
    /// The phase begins below this percentage of the unit's health.
    pub below: u32,
    /// The tree that replaces the `engaged` and `waiting` trees.
    pub tree: Id<BehaviourTree>,
    /// The text that is shown over the unit as the phase begins.
    #[serde(default)]
    pub cry: String,
}

impl Brain {
    /// Returns the index in `phases` of the phase that applies at this health.
    pub fn phase_at(&self, health: u32, max_health: u32) -> Option<usize> {
        let has_begun = |phase: &BossPhase| health * 100 < phase.below * max_health;
        self.phases.iter().rposition(has_begun)
    }

    /// Returns the tree for each state of awareness, with its field's name.
    fn state_trees(&self) -> impl Iterator<Item = (&'static str, &Id<BehaviourTree>)> {
        let always = [
            ("dormant", &self.dormant),
            ("patrolling", &self.patrolling),
            ("searching", &self.searching),
            ("engaged", &self.engaged),
        ];
        always
            .into_iter()
            .chain(self.waiting.iter().map(|tree| ("waiting", tree)))
    }

    /// Returns every tree that the brain names.
    pub fn trees(&self) -> impl Iterator<Item = &Id<BehaviourTree>> {
        self.state_trees()
            .map(|(_, tree)| tree)
            .chain(self.phases.iter().map(|phase| &phase.tree))
    }

    fn validate(&self, content: &Content, report: &mut Report) {
        report.within("brain.sight", self.sight, 0..=limits::REACH);
        for (state, tree) in self.state_trees() {
            content
                .trees
                .resolve(tree, format!("brain.{state}"), report);
        }
        let mut most = 100;
        for (i, phase) in self.phases.iter().enumerate() {
            let path = format!("brain.phases.{i}");
            content
                .trees
                .resolve(&phase.tree, format!("{path}.tree"), report);
            if report.within(format!("{path}.below"), phase.below, 1..=most) {
                most = phase.below;
            }
        }
    }
}

fn default_following() -> Id<BehaviourTree> {
    "follower".into()
}

fn default_patrolling() -> Id<BehaviourTree> {
    "patrol".into()
}

fn default_searching() -> Id<BehaviourTree> {
    "search".into()
}

fn default_size() -> u8 {
    1
}

impl UnitKind {
    /// Whether a unit of this kind keeps a crowd that is being placed on one side of it, as a barricade does.
    pub fn is_a_fence(&self, side: Side) -> bool {
        side == Side::Object && self.anchored
    }

    pub fn is_a_boss(&self) -> bool {
        self.entrance.is_some()
    }

    pub fn mover(&self) -> Mover {
        Mover {
            size: self.size,
            flies: self.flies,
        }
    }

    pub fn may_learn(&self, skill: &Id<Skill>) -> bool {
        self.skills.contains(skill)
    }

    /// Returns the skills that the kind knows, and those of its reactions.
    pub fn all_skills(&self) -> impl Iterator<Item = &Id<Skill>> {
        self.skills
            .iter()
            .chain(self.reactions.iter().map(|reaction| &reaction.skill))
    }

    /// Returns the kind's reactions, in the form that feats, relics and statuses give theirs.
    pub fn modifiers(&self) -> Modifiers<'_> {
        Modifiers {
            source: (Self::NOUN, self.id.as_str()),
            reactions: &self.reactions,
            ..Modifiers::default()
        }
    }

    /// Returns the side that a legend's letter is on unless it says otherwise.
    pub fn default_side(&self) -> Side {
        if self.brain.is_some() {
            Side::Enemy
        } else {
            Side::Party
        }
    }

    /// Returns the side that the kind seems to be made for, by which the editors sort it.
    pub fn likely_side(&self) -> Side {
        match (&self.brain, self.skills.is_empty(), self.speed) {
            (None, true, 0) => Side::Object,
            (None, true, _) => Side::Ally,
            _ => self.default_side(),
        }
    }
}

impl Definition for UnitKind {
    const NOUN: &str = "unit";
    const ROLE: AssetRole = AssetRole::Rules;

    fn id(&self) -> &Id<Self> {
        &self.id
    }

    fn models_mut(&mut self) -> Vec<&mut Id<Model>> {
        vec![&mut self.model]
    }

    fn validate(&self, content: &Content, report: &mut Report) {
        content.resolve_model(&self.model, "model", report);
        report.within("scale", self.scale, 0.1..=10.0);
        report.within("health", self.health, 1..=limits::HEALTH);
        report.within("speed", self.speed, 0..=limits::REACH);
        report.within("shield", self.shield, 0..=limits::HEALTH);
        // Attack slots surround one cell, so a hero cannot be larger.
        report.within(
            "size",
            self.size,
            1..=if self.brain.is_some() {
                limits::BODY
            } else {
                1
            },
        );
        for (i, skill) in self.skills.iter().enumerate() {
            let path = format!("skills.{i}");
            let skill = content.skills.resolve(skill, &path, report);
            if self.size > 1 && skill.is_some_and(|skill| skill.melee_reach().is_some()) {
                report.warning(path, "a large enemy takes no slot, and so never uses a melee skill; give it one with a `delay`");
            }
        }
        for (i, feat) in self.feats.iter().enumerate() {
            content.feats.resolve(feat, format!("feats.{i}"), report);
        }
        content.trees.resolve(&self.following, "following", report);
        check_reactions(&self.reactions, content, report);
        if let Some(flame) = &self.flame {
            report.within("flame.range", flame.range, 1..=limits::REACH);
            report.within("flame.near", flame.near, 0.0..=flame.range as f32);
            report.within("flame.push", flame.push, 0.0..=TOP_SPEED);
            content.skills.resolve(&flame.skill, "flame.skill", report);
            content
                .particles
                .resolve(&flame.particles, "flame.particles", report);
        }
        if let Some(brain) = &self.brain {
            brain.validate(content, report);
        }
    }
}
