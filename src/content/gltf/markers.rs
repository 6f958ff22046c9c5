//! What a glTF scene holds besides triangles: its lights, and the empty nodes that mark places.

use bevy::math::{Mat4, Vec3};
use gltf::json::{Node, Root};
use serde::Deserialize;

pub(super) const LIGHTS: &str = "KHR_lights_punctual";

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Marker {
    pub name: String,
    pub transform: Mat4,
    pub light: Option<GltfLight>,
}

/// A light as the file defines it. It shines along its node's -z.
#[derive(Clone, Debug, PartialEq, Deserialize)]
pub(crate) struct GltfLight {
    #[serde(rename = "type")]
    pub kind: GltfLightKind,
    /// The colour, which is linear.
    pub color: Option<Vec3>,
    /// The intensity, in lux for a sun and otherwise in candela.
    pub intensity: Option<f32>,
    pub range: Option<f32>,
    #[serde(default)]
    pub spot: GltfCone,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum GltfLightKind {
    Directional,
    Point,
    Spot,
}

/// The angles from a spot light's axis, in radians.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct GltfCone {
    pub inner_cone_angle: f32,
    pub outer_cone_angle: Option<f32>,
}

impl Marker {
    pub(super) fn of(node: &Node, transform: Mat4, root: &Root) -> Self {
        let light = || {
            let index = node.extensions.as_ref()?.others.get(LIGHTS)?["light"].as_u64()?;
            let lights = &root.extensions.as_ref()?.others.get(LIGHTS)?["lights"];
            GltfLight::deserialize(lights.get(index as usize)?).ok()
        };
        Self {
            name: node.name.clone().unwrap_or_default(),
            transform,
            light: light(),
        }
    }
}
