//! The kinds of file that can be edited.

use std::path::Path;

use strum::VariantArray;

use super::schema::{self, FieldSchema};
use crate::content::file_name;

#[derive(Clone, Copy, Debug, PartialEq, VariantArray)]
pub(crate) enum DocumentKind {
    Level,
    World,
    Unit,
    Skill,
    Status,
    Feat,
    Relic,
    Particles,
}

impl DocumentKind {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Level => "level",
            Self::World => "world",
            Self::Unit => "unit",
            Self::Skill => "skill",
            Self::Status => "status",
            Self::Feat => "feat",
            Self::Relic => "relic",
            Self::Particles => "particles",
        }
    }

    pub fn fields(self) -> &'static [FieldSchema] {
        match self {
            Self::Level => schema::LEVEL,
            Self::World => schema::WORLD,
            Self::Unit => schema::UNIT,
            Self::Skill => schema::SKILL,
            Self::Status => schema::STATUS,
            Self::Feat => schema::FEAT,
            Self::Relic => schema::RELIC,
            Self::Particles => schema::PARTICLES,
        }
    }

    pub fn blank(self) -> &'static str {
        match self {
            Self::Level => include_str!("blanks/blank.level.ron"),
            Self::World => include_str!("blanks/blank.world.ron"),
            Self::Unit => include_str!("blanks/blank.unit.ron"),
            Self::Skill => include_str!("blanks/blank.skill.ron"),
            Self::Status => include_str!("blanks/blank.status.ron"),
            Self::Feat => include_str!("blanks/blank.feat.ron"),
            Self::Relic => include_str!("blanks/blank.relic.ron"),
            Self::Particles => include_str!("blanks/blank.particles.ron"),
        }
    }

    pub fn is_an_asset(self) -> bool {
        !matches!(self, Self::Level | Self::World)
    }

    pub fn named_by(path: &Path) -> Option<Self> {
        let name = file_name(path).to_lowercase();
        let mut kinds = Self::VARIANTS.iter().copied();
        kinds.find(|kind| name.ends_with(&format!(".{}.ron", kind.noun())))
    }
}
