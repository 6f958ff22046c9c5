//! Turns the lights and the marked empties of sculpted ground into a level's lights and prefabs.

use bevy::math::{Mat4, Rect, Vec2, Vec3, Vec3Swizzles, ops};

use super::file::LevelFile;
use super::lighting::Light;
use super::map::MapRows;
use super::prefabs::Placement;
use crate::content::gltf::{GltfLight, GltfLightKind, Marker};
use crate::content::{Rgb, limits};

/// Blender exports a sun of strength 1 as this many lux.
const SUN_LUX: f32 = 683.0;
/// Blender exports a lamp of 100 watts as this many candela.
const LAMP_CANDELA: f32 = 5435.0;

/// Adds what a marker stands for to the file, if anything, and returns its field path.
pub(super) fn add(
    marker: &Marker,
    transform: Mat4,
    ground_height: impl Fn(Vec2) -> f32,
    file: &mut LevelFile,
) -> Option<String> {
    if let Some(light) = &marker.light {
        file.lights.push(light_of(light, transform, ground_height));
        return Some(format!("lights.{}", file.lights.len() - 1));
    }
    let (word, id) = marker.name.split_once([' ', '_', '.', ':', '-'])?;
    word.eq_ignore_ascii_case("prefab").then_some(())?;
    // Blender numbers the copies of an object, as in `prefab hut.001`.
    let id = id.split('.').next()?.trim();
    // Joined levels may share one file, and each takes the prefabs that stand on its own map.
    let (at, size) = (
        transform.w_axis.truncate().xz().map(rounded),
        MapRows::new("map", &file.map).size(),
    );
    Rect::from_corners(Vec2::splat(-0.5), size.as_vec2() - 0.5)
        .contains(at)
        .then_some(())?;
    let east = transform.transform_vector3(Vec3::X).xz();
    file.place.push(Placement {
        turn: rounded(ops::atan2(-east.y, east.x).to_degrees()),
        scale: rounded(east.length()),
        ..Placement::new(id.into(), at)
    });
    Some(format!("place.{}", file.place.len() - 1))
}

/// Rounds away the error of an exported transform, which would move a thing that stands between two cells.
fn rounded(value: f32) -> f32 {
    (value * 256.0).round() / 256.0
}

fn light_of(light: &GltfLight, transform: Mat4, ground_height: impl Fn(Vec2) -> f32) -> Light {
    let (place, direction) = (
        transform.w_axis.truncate(),
        transform
            .transform_vector3(Vec3::NEG_Z)
            .normalize_or(Vec3::NEG_Y),
    );
    let (at, color) = (
        place.xz(),
        Rgb::from_linear(light.color.unwrap_or(Vec3::ONE)),
    );
    let lift = (place.y - ground_height(at)).clamp(-16.0, limits::REACH as f32);
    let strength = |unit: f32| (light.intensity.unwrap_or(1.0) / unit).clamp(0.5, 3.0);
    let range = |usual: f32| {
        light
            .range
            .unwrap_or(usual + lift)
            .clamp(0.5, limits::REACH as f32)
    };
    match light.kind {
        GltfLightKind::Directional => Light::Directional {
            bearing: ops::atan2(-direction.x, direction.z).to_degrees(),
            elevation: ops::asin((-direction.y).clamp(-1.0, 1.0))
                .to_degrees()
                .clamp(1.0, 90.0),
            color,
            strength: strength(SUN_LUX),
        },
        GltfLightKind::Point => Light::Point {
            at,
            lift,
            range: range(4.0),
            color,
            strength: strength(LAMP_CANDELA),
        },
        GltfLightKind::Spot => {
            let angle = light
                .spot
                .outer_cone_angle
                .map_or(90.0, |half| 2.0 * half.to_degrees())
                .clamp(1.0, 179.0);
            Light::Spot {
                at,
                lift,
                aim: at + direction.xz() * lift.max(0.1) / (-direction.y).max(0.1),
                angle,
                inner_angle: Some(
                    (2.0 * light.spot.inner_cone_angle.to_degrees()).clamp(0.0, angle),
                ),
                range: range(10.0),
                color,
                strength: strength(LAMP_CANDELA),
            }
        }
    }
}
