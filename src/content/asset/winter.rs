//! How hard a generated march is.

use serde::Deserialize;

use super::{AssetRole, Definition};
use crate::content::read::{Report, Version};
use crate::content::{Content, Id, limits};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Winter {
    #[serde(default, rename = "version")]
    _version: Version,
    pub id: Id<Self>,
    pub name: String,
    pub about: String,
    /// The winter that must be won before the title offers this one.
    #[serde(default)]
    pub after: Option<Id<Self>>,
    /// The size of its hordes, in percent.
    pub strength: u32,
    pub provisions: u32,
    pub growth: u32,
}

impl Winter {
    /// The id of the winter that is used unless another is chosen.
    pub const USUAL: &str = "first";
}

impl Definition for Winter {
    const NOUN: &str = "winter";
    const ROLE: AssetRole = AssetRole::Template;

    fn id(&self) -> &Id<Self> {
        &self.id
    }

    fn validate(&self, content: &Content, report: &mut Report) {
        report.within("strength", self.strength, 25..=300);
        report.within("provisions", self.provisions, 0..=limits::PROVISIONS);
        report.within("growth", self.growth, 0..=100);
        if let Some(first) = &self.after {
            content.winters.resolve(first, "after", report);
        }
    }
}
