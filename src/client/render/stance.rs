//! The small differences between the members of a crowd, which make it a mob and not a grid.

use std::f32::consts::PI;

use bevy::prelude::*;

use super::hash_noise;

#[derive(Clone, Copy)]
pub(super) struct Stance {
    /// How far the body stands from the middle of its cell. It never looks as if it were on the next.
    pub shift: Vec3,
    pub turn: Quat,
    pub scale: f32,
    /// The speed of looping animations.
    pub pace: f32,
    /// How much darker the model is than its own colours, from 0 to 1.
    pub grime: f32,
    /// Which variant of the model is worn, from 0 to 1.
    pub pick: f32,
}

impl Stance {
    pub const UPRIGHT: Self = Self {
        shift: Vec3::ZERO,
        turn: Quat::IDENTITY,
        scale: 1.0,
        pace: 1.0,
        grime: 0.0,
        pick: 0.0,
    };

    /// Returns a stance that is always the same for one who first appears at `at`, turned by `facing`. It leans
    /// to its neighbours, so that a crowd has knots and gaps, but less the greater its `radius`, or it would fuse with them.
    pub fn ragged(at: Vec3, facing: Quat, radius: f32) -> Self {
        let random = |salt| hash_noise(at.x as i32, at.z as i32, salt);
        let either_way = |salt| 2.0 * random(salt) - 1.0;
        let shift = (nearest_knot(at.xz()) - at.xz())
            .clamp_length_max((0.56 - radius).clamp(0.0, 0.26))
            + 0.08 * Vec2::from_angle(PI * either_way(21));
        // Neighbours are mostly of one band, with like gear and grime, or a large horde would be an even speckle.
        let band = (nearest_knot(at.xz() / 1.8) * 9.0).as_ivec2();
        let of_the_band = |salt| hash_noise(band.x, band.y, salt);
        // Most are of a middling size, and a few stand a head over the rest.
        let scale = 0.86 + 0.2 * random(26) + 0.44 * random(30).powi(9);
        Self {
            shift: facing.inverse() * shift.extend(0.0).xzy() * 1.1 / scale,
            turn: Quat::from_euler(
                EulerRot::YXZ,
                0.55 * either_way(23),
                0.22 * random(24),
                0.13 * either_way(25),
            ),
            scale,
            pace: 1.0 + 0.25 * either_way(27),
            grime: 0.1 * random(28) + 0.4 * of_the_band(33).powi(2),
            pick: if random(34) < 0.5 {
                of_the_band(35)
            } else {
                random(29)
            },
        }
    }
}

/// Returns the nearest of the points, scattered over all the ground, that a crowd gathers round.
fn nearest_knot(at: Vec2) -> Vec2 {
    const SPACING: f32 = 2.3;

    let own = (at / SPACING).floor().as_ivec2();
    let squares = (0..9).map(|i| own + IVec2::new(i % 3 - 1, i / 3 - 1));
    let knots = squares.map(|it| {
        let stray = [31, 32].map(|salt| hash_noise(it.x, it.y, salt));
        (it.as_vec2() + Vec2::from(stray)) * SPACING
    });
    knots
        .min_by(|a, b| a.distance_squared(at).total_cmp(&b.distance_squared(at)))
        .unwrap_or(at)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_draugr_is_narrow_enough_to_stand_in_knots_whatever_it_holds_and_a_troll_is_not() {
        let world = crate::client::render::tests::world_with_models();
        let models = world.resource::<crate::client::render::Models>();
        let [draugr, troll] = ["draugr", "troll"].map(|id| models[&id.into()].body_radius);
        assert!(draugr < 0.3 && troll > 0.56, "{draugr} {troll}");
    }

    #[test]
    fn a_broad_body_keeps_near_the_middle_of_its_cell() {
        let stances =
            (0..50u8).map(|x| Stance::ragged(Vec3::X * f32::from(x), Quat::IDENTITY, 0.6));
        assert!(
            stances
                .into_iter()
                .all(|it| it.shift.length() * it.scale < 0.1)
        );
    }

    #[test]
    fn a_ragged_crowd_stands_in_knots_but_each_body_stays_on_its_own_cell() {
        let facing = Quat::from_rotation_y(2.0);
        let crowd: Vec<_> = (0..400)
            .map(|i| {
                Stance::ragged(
                    Vec3::new((i % 20) as f32, 0.0, (i / 20) as f32),
                    facing,
                    0.2,
                )
            })
            .collect();
        assert!(crowd.iter().all(|it| it.shift.length() * it.scale < 0.4));
        assert!(crowd.windows(2).all(|pair| pair[0].shift != pair[1].shift));
        let gap = |pair: &[Stance]| 1.0 + (facing * (pair[1].shift - pair[0].shift)).x;
        let gaps = Vec::from_iter(crowd.chunks(20).flat_map(|row| row.windows(2).map(gap)));
        let [close, far] =
            [0.0..0.8, 1.2..2.0].map(|it| gaps.iter().filter(|&gap| it.contains(gap)).count());
        assert!(close > 80 && far > 80, "{close} {far}");
    }
}
