//! The formats under `assets/`: one definition a file, known by its id.

// No wildcard arms here, so that the compiler lists each place that a new variant needs.
#![warn(clippy::wildcard_enum_match_arm)]

mod action_event;
mod animation;
mod difficulty;
mod feat;
mod icon;
mod mission;
mod model;
mod modifiers;
mod particles;
mod piece;
mod reaction;
mod references;
mod region;
mod relic;
mod skill;
mod sound;
mod status;
mod style;
mod tree;
mod tuning;
mod unit_kind;
mod winter;

pub(crate) use action_event::{ActionEvent, KnockDirection, Movement};
pub(crate) use animation::{Animation, Keyframe, Swoosh};
pub(crate) use difficulty::{Difficulty, DifficultyScale};
pub(crate) use feat::Feat;
pub(crate) use icon::{Icon, IconLayer, IconPath};
pub(crate) use mission::{Mission, Task};
pub(crate) use model::{Limb, Model, ModelPart, PartShape, Rgb, Stonework, rotation};
pub(crate) use modifiers::{Modifiers, SkillModifier, Stats};
pub(crate) use particles::Particles;
pub(crate) use piece::{Piece, PieceRole};
pub(crate) use reaction::{Reaction, ReactionEvent};
pub(super) use references::{check_subtrees, check_summon_cycles};
pub(crate) use region::Region;
pub(crate) use relic::{Relic, RelicHolder};
use serde::de::DeserializeOwned;
pub(crate) use skill::{Affects, Blocker, MeleeReach, Skill, Targeting};
pub(crate) use sound::{Note, Sound, Voice, Waveform};
pub(crate) use status::{Stacking, Status, StatusEffect};
pub(crate) use style::{AnimationRole, ModelRole, ParticlesRole, SoundRole, Style};
pub(crate) use tree::{BehaviourTree, Condition, Intent, TreeNode};
pub(crate) use tuning::{Tuning, check_step_rules};
pub(crate) use unit_kind::{Brain, FlameJet, Side, UnitKind};
pub(crate) use winter::Winter;

use super::read::Report;
use super::{Content, Id};

pub(crate) trait Definition: DeserializeOwned + Sized {
    /// The asset type's word in file names and messages: `skill` for `*.skill.ron`.
    const NOUN: &str;

    const ROLE: AssetRole;

    fn id(&self) -> &Id<Self>;

    /// Takes what it needs from the definition that it overrides. Most replace that one whole.
    fn inherit(&mut self, _overridden: Self) {}

    /// Returns the fields that name a model, and so may hold a path from the asset's own folder.
    fn models_mut(&mut self) -> Vec<&mut Id<Model>> {
        Vec::new()
    }

    /// Checks the definition. It is called once every file has been read, so that ids can be
    /// resolved.
    fn validate(&self, content: &Content, report: &mut Report);
}

/// Whether an asset can change how a game goes. Saves and replays keep a copy of all that can.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum AssetRole {
    Rules,
    Art,
    /// Only the generator reads it, and writes files that do not need it.
    Template,
}
