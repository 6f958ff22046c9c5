//! The formats under `assets/`: one definition a file, known by its id.

mod animation;
mod difficulty;
mod feat;
mod model;
mod particles;
mod references;
mod skill;
mod sound;
mod status;
mod tree;
mod tuning;
mod unit_kind;

use serde::de::DeserializeOwned;

pub(crate) use animation::{Animation, Key};
pub(crate) use difficulty::{Difficulty, Odds};
pub(crate) use feat::{Change, Feat};
pub(crate) use model::{Limb, Model, Part, Rgb, Shape, rotation};
pub(crate) use particles::Particles;
pub(super) use references::{check_subtrees, check_summonings};
pub(crate) use skill::{ActionEvent, Affects, Blocker, KnockDirection, Reach, Skill, Targeting};
pub(crate) use sound::{Note, Sound, Voice, Waveform};
pub(crate) use status::{Stacking, Status, StatusEffect};
pub(crate) use tree::{Condition, Intent, Node, Tree};
pub(crate) use tuning::{Tuning, check_step_rules};
pub(crate) use unit_kind::{Brain, Flame, Side, UnitKind};

use super::read::Report;
use super::{Content, Id};

pub(super) const ASSET_NOUNS: [&str; 10] = [
    Skill::NOUN,
    Feat::NOUN,
    Status::NOUN,
    UnitKind::NOUN,
    Tree::NOUN,
    Model::NOUN,
    Animation::NOUN,
    Particles::NOUN,
    Sound::NOUN,
    Tuning::NOUN,
];

pub(crate) trait Definition: DeserializeOwned {
    /// `skill` for a file named `*.skill.ron`. Messages use it too.
    const NOUN: &str;

    fn id(&self) -> &Id;

    /// Called once every file has been read, so that ids can be resolved.
    fn validate(&self, content: &Content, report: &mut Report);
}
