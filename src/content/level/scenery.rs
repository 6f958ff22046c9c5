//! The colours and the plants of a level's land, which set one region apart from another. They change no rule.

use serde::{Deserialize, Serialize};

use crate::content::read::Report;
use crate::content::{Content, Id, Model, Rgb};

/// Each field that is left out has the look of the snowfields.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Scenery {
    pub ground: Option<Rgb>,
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
}

impl Scenery {
    pub fn is_default(&self) -> bool {
        *self == Self::default()
    }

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
    }

    /// Makes the scenery of a draft that has errors safe to draw.
    pub(super) fn forget_unknown_models(&mut self, content: &Content) {
        for model in [&mut self.tree, &mut self.boulder, &mut self.reeds] {
            model.take_if(|id| content.models.get(id).is_none());
        }
    }
}
