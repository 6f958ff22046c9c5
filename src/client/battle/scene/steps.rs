//! A rise that can be walked. It is a smooth riser of earth under a pale lip, so that nobody takes it for a cliff of rock.

use bevy::prelude::*;

use super::covers::Cover;
use super::land::Land;
use super::sides::turn_away;
use crate::client::render::palette::{self, linear};
use crate::client::render::{MeshBuilder, Shade};
use crate::grid::Cell;

/// The points of a step's profile from its top to its foot, each as its shares of the run and of the drop. The bands between
/// them are the lip, the riser and the shade at its foot.
const PROFILE: [Vec2; 4] = [
    Vec2::ZERO,
    Vec2::new(0.16, 0.12),
    Vec2::new(0.4, 0.94),
    Vec2::ONE,
];
/// The usual camera cannot see a riser that is turned away, so that one slopes more, and shows as a dark line.
const TURNED_AWAY: [Vec2; 4] = [
    Vec2::ZERO,
    Vec2::new(0.12, 0.0),
    Vec2::new(0.42, 0.06),
    Vec2::ONE,
];
/// Earth has this share of the brightness of the ground.
const EARTH_TONE: f32 = 0.15;
/// A riser has this share of the sun whatever shades it, so that it is one band all round its hill.
const RISER_SUN: f32 = 0.55;
/// A road climbs a riser by this many treads.
const TREADS: u8 = 2;

impl Land {
    /// Returns the colour of the earth under the ground, which is warmer than the rock.
    pub(super) fn earth_color(&self) -> Vec3 {
        let hue = |color: Vec3| color / color.y.max(1e-3);
        let earth = hue(self.rock_color()).lerp(hue(linear(palette::EARTH)), 0.62);
        earth * Vec3::new(0.95, 1.0, 0.9) * self.ground_color().y * EARTH_TONE
    }
}

/// Adds the bands between two cells. They are lit as level ground is, and their colours show which way they face.
pub(super) fn add_step(
    mesh: &mut MeshBuilder,
    (land, shade): (&Land, &Shade),
    (cell, side): (Cell, IVec2),
    [top_left, bottom_left, bottom_right, top_right]: [Vec3; 4],
) {
    let ends = [(top_left, bottom_left), (top_right, bottom_right)].map(|it| profile(land, it));
    // A place is a number from 0 at the top to 3 at the foot, which is whole at each point of the profile.
    let mut band = |(high, above): (f32, Paint), (low, below): (f32, Paint)| {
        let corners = [
            (0, high, above),
            (0, low, below),
            (1, low, below),
            (1, high, above),
        ];
        mesh.polygon(corners.into_iter().map(|(end, place, (color, sun))| {
            let (points, i) = (ends[end], (place as usize).min(2));
            let at = points[i].lerp(points[i + 1], place - i as f32);
            (
                at,
                color.extend(sun.unwrap_or_else(|| shade.sunlight(at, 0.3))),
            )
        }));
    };
    let middle = top_left.midpoint(bottom_right).xz();
    let paving = |cell| {
        land.cover_at(cell, middle)
            .filter(|it| matches!(it, Cover::Paving(_)))
    };
    let [upper, lower] = [cell, cell + side].map(|it| land.surface_color(it, middle, paving(it)));
    let facing = (top_right - top_left).normalize_or_zero().z;
    let earth = land.earth_color() * (1.0 + 0.3 * facing);
    let riser = |tone: f32| (earth * tone, Some(RISER_SUN));

    band((0.0, (upper, None)), (1.0, (upper * 1.14, None)));
    if paving(cell).is_some_and(|it| land.is_a_way(it, cell)) {
        // The treads are only painted, so that they meet the riser beside them.
        let stripes = 2 * TREADS + 1;
        for stripe in 0..stripes {
            let [high, low] =
                [stripe, stripe + 1].map(|it| 1.0 + f32::from(it) / f32::from(stripes));
            let paint = if stripe % 2 == 0 {
                riser(0.8)
            } else {
                (upper, None)
            };
            band((high, paint), (low, paint));
        }
    } else {
        band((1.0, riser(0.75)), (2.0, riser(1.1)));
    }
    band((2.0, (lower * 0.4, None)), (3.0, (lower, None)));
}

/// A colour, and its share of the sun if no shade changes that.
type Paint = (Vec3, Option<f32>);

/// Returns the points of a step's profile at one corner. They depend on that corner alone, so that two sides agree on them.
fn profile(land: &Land, (top, bottom): (Vec3, Vec3)) -> [Vec3; 4] {
    let turn = turn_away(top, bottom);
    [0, 1, 2, 3].map(|i| {
        let along = PROFILE[i].lerp(TURNED_AWAY[i], turn);
        // The lip hangs lower in some reaches, or a hill would look like a stack of plates.
        let sag = 1.4 * along.y * (1.0 - along.y).powi(2);
        let drop = along.y + sag * land.noise_at(top.xz(), Vec2::splat(6.5));
        top.lerp(bottom, along.x).with_y(top.y.lerp(bottom.y, drop))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns the brightness at the top of each band of a step to the south.
    fn bands(fields: &str) -> Vec<f32> {
        let land = Land::of_map("11111 W...d", fields);
        let shade = Shade::of_ground(Vec3::ONE.normalize(), land.bounds(), 0.25, |at| {
            land.height_at(at)
        });
        let corners = [
            (1.5, 0.6, 0.3),
            (1.5, 0.0, 0.8),
            (2.5, 0.0, 0.8),
            (2.5, 0.6, 0.3),
        ];
        let mut mesh = MeshBuilder::default();
        add_step(
            &mut mesh,
            (&land, &shade),
            (Cell::new(2, 0), IVec2::Y),
            corners.map(Vec3::from),
        );
        Vec::from_iter(mesh.triangles().step_by(2).map(|(.., color)| color.y))
    }

    #[test]
    fn a_step_has_a_pale_lip_over_a_dark_riser_with_shade_at_its_foot() {
        let bands = bands("");
        let [lip, riser, foot] = bands[..] else {
            panic!("{bands:?}");
        };
        assert!(lip > 3.0 * riser.max(foot), "{bands:?}");
    }

    #[test]
    fn a_road_climbs_a_step_by_treads_and_a_wide_paving_does_not() {
        let paved = |width| {
            bands(&format!(
                r##"paving: [(at: (2, 0), size: ({width}, 9), color: "#a8957e")]"##
            ))
        };
        let road = paved(2);
        let treads = road.windows(3).filter(|it| it[1] > 1.5 * it[0].max(it[2]));
        assert_eq!(treads.count(), usize::from(TREADS), "{road:?}");
        assert_eq!(paved(9).len(), 3);
    }
}
