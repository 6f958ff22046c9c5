//! The colour at each corner of a model's parts.

use bevy::prelude::*;

use super::mesh::{Finish, MeshBuilder, normal_of};
use super::palette::linear;
use crate::content::{ModelPart, Rgb};

/// A face has its part's `cap` if its normal rises by more than this.
const TURNED_UP: f32 = 0.72;
/// An upright face keeps this share of its colour at the ground, and all of it from this height. That seats a
/// model on the ground, as ambient occlusion would.
const AT_THE_GROUND: f32 = 0.62;
const CLEAR_OF_THE_GROUND: f32 = 0.4;

/// Adds one face of a part. It is coloured where it lies in the model, and then `moved`.
pub(super) fn add_face(
    mesh: &mut MeshBuilder,
    part: &ModelPart,
    face: &[Vec3],
    moved: impl Fn(Vec3) -> Vec3,
) {
    let (corners, normal) = (
        Vec::from_iter(face.iter().copied().map(moved)),
        normal_of(face),
    );
    mesh.face_by_corner(&corners, |i| corner_color(part, face[i], normal));
}

fn corner_color(part: &ModelPart, at: Vec3, normal: Vec3) -> Vec4 {
    let height = (0.5 + 0.5 * (at.y - part.at.y) / part.half_extent().y).clamp(0.0, 1.0);
    if part.flame {
        return flame_color(part.color, height);
    }
    let color = match part.cap {
        Some(cap) if normal.y > TURNED_UP => linear(cap),
        _ => linear(part.color).lerp(linear(part.top.unwrap_or(part.color)), height),
    };
    if part.glow {
        return color.extend(Finish::GLOW);
    }
    let nearness = (1.0 - at.y / CLEAR_OF_THE_GROUND).clamp(0.0, 1.0);
    (color * 1.0.lerp(AT_THE_GROUND, nearness * normal.xz().length())).extend(Finish::SUNLIT)
}

/// Returns the colour at a share of a flame's height.
fn flame_color(tip: Rgb, height: f32) -> Vec4 {
    const HEART_OF_A_FLAME: Rgb = Rgb::hex(0xffdc5e);

    let color = linear(HEART_OF_A_FLAME).lerp(linear(tip), 0.25 + 0.75 * height.powf(0.75));
    color.extend(Finish::flame(height))
}

pub(super) fn finished(color: Rgb, glow: bool) -> Vec4 {
    linear(color).extend(if glow { Finish::GLOW } else { Finish::SUNLIT })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn part(fields: &str) -> ModelPart {
        let text =
            format!(r##"#![enable(implicit_some)] (size: (1, 2, 1), color: "#ff0000", {fields})"##);
        ron::from_str(&text).unwrap()
    }

    #[test]
    fn a_part_blends_to_its_top_and_has_its_cap_only_where_it_is_turned_up() {
        let part = part(r##"at: (0, 2, 0), top: "#00ff00", cap: "#0000ff""##);
        let color = |y, normal| corner_color(&part, Vec3::Y * y, normal).xyz();
        assert_eq!(color(1.0, Vec3::X), Vec3::X);
        assert_eq!(color(2.0, Vec3::X), Vec3::new(0.5, 0.5, 0.0));
        assert_eq!(color(3.0, Vec3::X), Vec3::Y);
        assert_eq!(color(3.0, Vec3::Y), Vec3::Z);
    }

    #[test]
    fn a_side_darkens_at_the_ground_but_a_floor_and_a_glow_do_not() {
        let red = |fields, normal| corner_color(&part(fields), Vec3::ZERO, normal).x;
        assert_eq!(red("at: (0, 1, 0)", Vec3::X), AT_THE_GROUND);
        assert_eq!(red("at: (0, 1, 0)", Vec3::Y), 1.0);
        assert_eq!(red("at: (0, 1, 0), glow: true", Vec3::X), 1.0);
    }
}
