//! The colours and the plants of a level's land, which set one region apart from another. They change no rule.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::content::read::Report;
use crate::content::{Content, Id, Model, Rgb};

/// Each field that is left out has the look of the snowfields.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Scenery {
    pub ground: Option<Rgb>,
    /// The colour that the ground turns to as it rises. Without one, it only grows brighter.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub upland: Option<Rgb>,
    /// The colour of cliffs and of the sides of chasms.
    pub rock: Option<Rgb>,
    pub water: Option<Rgb>,
    /// The colour of difficult ground.
    pub marsh: Option<Rgb>,
    /// This model and the next are scattered round the map.
    pub tree: Option<Id<Model>>,
    pub boulder: Option<Id<Model>>,
    /// The model that stands on difficult ground.
    pub reeds: Option<Id<Model>>,
    /// Whether the wilderness has no crags.
    pub flat: bool,
    /// Whether the map is a room, with rock all round it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub underground: bool,
    /// What lies here and there on open ground, in place of the style's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub litter: Option<Vec<Litter>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Litter {
    pub model: Id<Model>,
    /// What multiplies the usual number of pieces.
    #[serde(default = "usual_density")]
    pub density: f32,
}

fn usual_density() -> f32 {
    1.0
}

const DENSITIES: RangeInclusive<f32> = 0.0..=4.0;
/// Each cell may have one piece of each kind, so there are few kinds.
const MAX_KINDS_OF_LITTER: usize = 8;

impl Scenery {
    pub fn check(&self, content: &Content, report: &mut Report) {
        for (field, model) in [
            ("tree", &self.tree),
            ("boulder", &self.boulder),
            ("reeds", &self.reeds),
        ] {
            if let Some(model) = model {
                content.resolve_model(model, format!("scenery.{field}"), report);
            }
        }
        let litter = self.litter.as_deref().unwrap_or_default();
        let most = format!("there are at most {MAX_KINDS_OF_LITTER} kinds of litter");
        report.require(litter.len() <= MAX_KINDS_OF_LITTER, "scenery.litter", &most);
        for (i, kind) in litter.iter().take(MAX_KINDS_OF_LITTER).enumerate() {
            content.resolve_model(&kind.model, format!("scenery.litter.{i}.model"), report);
            report.within(
                format!("scenery.litter.{i}.density"),
                kind.density,
                DENSITIES,
            );
        }
    }

    /// Makes the scenery of a draft that has errors safe to draw.
    pub(super) fn forget_invalid(&mut self, content: &Content) {
        for model in [&mut self.tree, &mut self.boulder, &mut self.reeds] {
            model.take_if(|id| content.models.get(id).is_none());
        }
        if let Some(litter) = &mut self.litter {
            litter.truncate(MAX_KINDS_OF_LITTER);
            litter.retain(|it| content.models.get(&it.model).is_some());
        }
    }
}
