//! An icon, as layers of shapes in one colour.

use kurbo::{BezPath, Rect, Shape};
use serde::Deserialize;

use super::{AssetRole, Definition};
use crate::content::read::{Report, Version};
use crate::content::{Content, Id};

const MAX_LAYERS: usize = 16;
const MAX_SEGMENTS: usize = 200;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Icon {
    #[serde(default, rename = "version")]
    _version: Version,
    pub id: Id<Self>,
    pub layers: Vec<IconLayer>,
}

/// A shape that is added to the layers before it, or taken out of them.
#[derive(Debug, Deserialize)]
pub(crate) enum IconLayer {
    Fill(IconPath),
    /// Adds a line of this width.
    Line(IconPath, f32),
    Cut(IconPath),
    /// Takes out a line of this width.
    Groove(IconPath, f32),
}

/// A path, written as SVG writes one, with y down.
#[derive(Debug, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct IconPath(pub BezPath);

impl Icon {
    /// The width and the height of the square that an icon is drawn in.
    pub const SIZE: f64 = 24.0;
}

impl TryFrom<String> for IconPath {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let path = BezPath::from_svg(&text).map_err(|error| {
            format!("this is no SVG path, such as \"M2 2 H22 L12 22 Z\": {error}")
        })?;
        // A little may stand out, so that a cut can run over the edge.
        let square = Rect::new(0.0, 0.0, Icon::SIZE, Icon::SIZE).inflate(2.0, 2.0);
        if !(2..=MAX_SEGMENTS).contains(&path.elements().len()) {
            Err(format!("a path has from 2 to {MAX_SEGMENTS} points"))
        } else if !path.is_finite() || !square.contains_rect(path.bounding_box()) {
            Err(format!("a path must stay between 0 and {}", Icon::SIZE))
        } else {
            Ok(Self(path))
        }
    }
}

impl Definition for Icon {
    const NOUN: &str = "icon";
    const ROLE: AssetRole = AssetRole::Art;

    fn id(&self) -> &Id<Self> {
        &self.id
    }

    fn validate(&self, _: &Content, report: &mut Report) {
        let fault = format!("an icon has from 1 to {MAX_LAYERS} layers");
        report.require(
            (1..=MAX_LAYERS).contains(&self.layers.len()),
            "layers",
            &fault,
        );
        for (i, layer) in self.layers.iter().enumerate() {
            if let IconLayer::Line(_, width) | IconLayer::Groove(_, width) = layer {
                report.within(format!("layers.{i}.1"), *width, 0.2..=8.0);
            }
        }
    }
}
