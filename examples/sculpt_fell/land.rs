//! The shape of the fell: a valley, a moor, and a tor and a crag on that, with a cliff between each and the next.

use bevy::math::{FloatExt, Vec2, Vec3};

use crate::shapes::{random, swell};

/// The last cell of the two maps together.
pub const LAST: Vec2 = Vec2::new(55.0, 19.0);
pub const TARN: Vec2 = Vec2::new(13.0, 14.5);
pub const BECK_X: f32 = 39.0;
/// The beck rises at the first of these rows, and falls off the fell at the second.
pub const BECK_ROWS: (f32, f32) = (3.0, 21.0);
pub const TARN_LEVEL: f32 = VALLEY - 0.27;
pub const BECK_LEVEL: f32 = VALLEY + TIER - 0.32;

const VALLEY: f32 = 0.1;
/// Two tiers fill the game's nine levels. With more, each would be too low to read from above.
pub const TIER: f32 = 4.5 * 0.36;
/// The western brink of the moor. It runs to the south-east, so that its cliff faces the camera.
const BRINK: [(f32, f32); 9] = [
    (9.5, 0.0),
    (10.5, 4.0),
    (13.0, 5.5),
    (13.5, 9.0),
    (18.0, 10.5),
    (20.5, 14.0),
    (21.0, 16.0),
    (26.0, 17.5),
    (27.0, 19.0),
];
/// The middle and the radii of the tor, which cannot be climbed.
const TOR: (Vec2, Vec2) = (Vec2::new(30.0, -0.5), Vec2::new(7.4, 4.4));
/// The foot and the head of each ramp, and the tier of its foot.
pub const RAMPS: [(Vec2, Vec2, f32); 2] = [
    (Vec2::new(10.0, 8.5), Vec2::new(16.0, 8.5), 0.0),
    (Vec2::new(51.5, 17.0), Vec2::new(51.5, 11.0), 1.0),
];

/// Returns a corner of the lattice, which has one at the middle of each cell. Its y is in tiers.
pub fn corner(at: Vec2) -> Vec3 {
    let is_by_a_ramp = [Vec2::X, Vec2::Y, Vec2::ONE, Vec2::new(1.0, -1.0)]
        .iter()
        .any(|way| on_a_ramp(at + way).or(on_a_ramp(at - way)).is_some());
    // A corner strays within its tier, so that the cliffs are jagged.
    let jitter = (0.45 * random(at, 17) - 0.27) * f32::from(!is_by_a_ramp);
    let tier = on_a_ramp(at).unwrap_or_else(|| tier(at) + jitter);
    let wild = (distance_outside(at) / 3.0).min(1.0) * f32::from((at.x - BECK_X).abs() > 1.0);
    let stray = (Vec2::new(random(at, 4), random(at, 5)) - 0.5) * 0.6 * wild;
    // The beck winds, though never so far that a cell's middle changes sides.
    let wind = 0.42 * (at.y * 0.8).sin();
    let bend = match at.x - BECK_X {
        -1.0 => wind.max(0.0),
        0.0 => 0.6 * wind,
        1.0 => wind.min(0.0),
        _ => 0.0,
    };
    Vec3::new(at.x + stray.x + bend, tier, at.y + stray.y)
}

/// Returns the point of the ground at a corner of the lattice.
pub fn ground(at: Vec2) -> Vec3 {
    let tier = on_a_ramp(at).unwrap_or_else(|| tier(at));
    corner(at).with_y(height_of(tier) - hollow(at) + hillside(at))
}

pub fn height_of(tier: f32) -> f32 {
    VALLEY + TIER * tier
}

fn tier(at: Vec2) -> f32 {
    let inside = at.clamp(Vec2::ZERO, LAST);
    let piece = BRINK
        .windows(2)
        .find(|it| inside.y <= it[1].1)
        .unwrap_or(&BRINK);
    let [(west, north), (east, south)] = [piece[0], piece[1]];
    let is_on_the_moor = inside.x > inside.y.remap(north, south, west, east);
    let is_on_the_tor = ((inside - TOR.0) / TOR.1).length() < 1.0;
    let is_on_the_crag = inside.x >= 45.0 + (inside.y * 0.8).sin().round() && inside.y <= 11.0;
    let own = f32::from(is_on_the_moor) + f32::from(is_on_the_tor || is_on_the_crag);
    let (outside, ragged) = (distance_outside(at), swell(at * 2.1));
    // The camera looks from the south, so the land falls away there, and rises on the other sides.
    let steps =
        |first: f32, apart: f32| ((outside - first + ragged) / apart).ceil().clamp(0.0, 2.0);
    match () {
        _ if outside == 0.0 || (at.x < 0.0 && off_the_path(at) < 1.5) => own,
        _ if at.y > LAST.y && (at.x - BECK_X).abs() <= 1.0 => {
            own - 2.0 * f32::from(at.y > BECK_ROWS.1)
        }
        _ if at.y > LAST.y => (own - steps(2.1, 1.5) * f32::from(outside > 1.0)).max(-1.0),
        _ if at.x < 0.0 && at.y >= 0.0 => own + steps(1.4, 4.0),
        _ => own + steps(0.3, 4.0),
    }
}

/// Returns the tier of a corner that lies on a ramp, which is no whole number.
pub fn on_a_ramp(at: Vec2) -> Option<f32> {
    RAMPS.into_iter().find_map(|(foot, head, tier)| {
        let along = (at - foot).dot(head - foot) / foot.distance_squared(head);
        let aside = at.distance(foot.lerp(head, along));
        ((0.0..=1.0).contains(&along) && aside < 1.0).then_some(tier + along)
    })
}

/// Returns how deep the bed of the tarn or of the beck lies at a corner.
pub fn hollow(at: Vec2) -> f32 {
    let at = at.round();
    let is_the_beck = at.x == BECK_X && at.y > BECK_ROWS.0 && at.y <= BECK_ROWS.1;
    let shore = 4.3 + 0.7 * swell(at * 2.3 + 4.0) + 0.3 * random(at, 19);
    let inward = (shore - at.distance(TARN)).clamp(0.0, 1.0);
    0.87 * inward + f32::from(is_the_beck)
}

/// Returns how far the land behind and beside the maps rises over its tier. Level ground there would look like more of them.
pub fn hillside(at: Vec2) -> f32 {
    let at = at.round();
    let room = (distance_outside(at) - 2.0)
        .min(off_the_path(at) - 2.0)
        .min(LAST.y - at.y);
    room.clamp(0.0, 5.0) * 0.45 + room.clamp(0.0, 1.0) * 0.9 * random(at, 26)
}

/// Returns how far a point lies outside the path, which is negative on it.
pub fn off_the_path(at: Vec2) -> f32 {
    across_the_path(at).abs() - half_width_of_the_path(at)
}

pub fn across_the_path(at: Vec2) -> f32 {
    at.y - 8.0 - 0.6 * (at.x * 0.24 - 1.5).sin()
}

pub fn half_width_of_the_path(at: Vec2) -> f32 {
    // The path goes on over the beck, and fades out under the crag.
    (0.55 + 0.5 * random(at, 20)).min(0.3 * (BECK_X + 5.0 - at.x))
}

pub fn distance_outside(at: Vec2) -> f32 {
    at.distance(at.clamp(Vec2::ZERO, LAST))
}
