//! Chooses where each location's landmark stands.

use std::f32::consts::FRAC_PI_8;

use bevy::platform::collections::HashMap;
use bevy::prelude::*;

use super::MapProjection;
use crate::overworld::Atlas;

/// A landmark stands this far from its location.
const DISTANCE: f32 = 3.2;
/// It needs no more room than this round it.
const ROOM: f32 = 3.0;
/// Another landmark, or the paving of a location, is about this much wider than a road.
const WIDTH: f32 = 1.0;
/// About where a location's name lies on the ground, from the location.
const NAME: Vec3 = Vec3::new(0.0, 0.0, 2.6);
/// The room that it is worth to stand one step farther back, and so behind the party.
const WORTH_OF_BEHIND: f32 = 0.12;

/// The points that landmarks keep off, each with its width, by the square that they lie in.
#[derive(Default)]
struct Obstacles(HashMap<IVec2, Vec<(Vec3, f32)>>);

impl Obstacles {
    fn square_of(point: Vec3) -> IVec2 {
        (point.xz() / (ROOM + WIDTH)).floor().as_ivec2()
    }

    fn add(&mut self, point: Vec3, width: f32) {
        /// A square with this many is full anyway, and more would make a dense world slow to open.
        const FULL: usize = 48;

        let square = self.0.entry(Self::square_of(point)).or_default();
        square.extend((square.len() < FULL).then_some((point, width)));
    }

    fn room_round(&self, spot: Vec3) -> f32 {
        let squares = (0..9).map(|i| Self::square_of(spot) + IVec2::new(i % 3, i / 3) - 1);
        let near = squares.filter_map(|square| self.0.get(&square)).flatten();
        near.map(|&(point, width)| point.distance(spot) - width)
            .fold(ROOM, f32::min)
    }
}

fn road_points(atlas: &Atlas, projection: &MapProjection) -> impl Iterator<Item = Vec3> {
    atlas
        .world
        .road_ids()
        .flat_map(|road| projection.whole_road(atlas, road, 1.0))
}

/// Returns a place beside each location that is clear of roads, names and the other landmarks, as far as one is.
pub(super) fn place_all(atlas: &Atlas, projection: &MapProjection) -> Vec<Vec3> {
    let mut obstacles = Obstacles::default();
    for point in road_points(atlas, projection) {
        obstacles.add(point, 0.0);
    }
    let locations = Vec::from_iter(
        atlas
            .world
            .locations
            .iter()
            .map(|it| projection.point(it.at)),
    );
    for &at in &locations {
        obstacles.add(at, WIDTH);
        obstacles.add(at + NAME, WIDTH / 2.0);
    }
    let place = |at: Vec3| {
        let ways = (0..16u8)
            .map(|i| Quat::from_rotation_y(f32::from(i) * FRAC_PI_8) * Vec3::NEG_Z * DISTANCE);
        let scored = ways.map(|way| {
            (
                obstacles.room_round(at + way) - WORTH_OF_BEHIND * way.z,
                at + way,
            )
        });
        let spot = scored
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .map_or(at, |(_, spot)| spot);
        obstacles.add(spot, WIDTH);
        spot
    };
    locations.into_iter().map(place).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::content::Scenario;
    use crate::testing::open;

    #[test]
    fn the_landmarks_of_the_saga_stand_clear_of_its_roads_and_of_each_other() {
        let Scenario::World(world) = open("builtin:march".as_ref()).scenario else {
            panic!("the march is a world");
        };
        let atlas = Atlas::new(world);
        let projection = MapProjection::new(&atlas);
        let roads = Vec::from_iter(road_points(&atlas, &projection));
        for (i, landmark) in projection.landmarks.iter().enumerate() {
            let nearest = |points: &[Vec3]| {
                points
                    .iter()
                    .map(|it| it.distance(*landmark))
                    .fold(f32::MAX, f32::min)
            };
            assert!(
                nearest(&roads) > 1.5 && nearest(&projection.landmarks[..i]) > 2.5,
                "{i}"
            );
        }
    }
}
