//! Projects a world's own units into the scene, so that any world comes out at a size that looks
//! right.

use bevy::prelude::*;

use super::landmarks;
use crate::content::RoadId;
use crate::overworld::{Atlas, Leg};

/// The height of all roads. The land is levelled to meet them.
pub(crate) const ROAD_LEVEL: f32 = 0.35;
/// The length in the scene of the longer side of a world with a handful of locations.
const SMALL_WORLD: f32 = 42.0;
const LARGEST_WORLD: f32 = 400.0;
const MIN_BOUNDS: Vec2 = Vec2::splat(10.0);

#[derive(Resource)]
pub(crate) struct MapProjection {
    centre: Vec2,
    pub scale: f32,
    /// The bounds of all the roads and locations, in the scene.
    pub bounds: Rect,
    /// Where the landmarks stand, in the order of their locations.
    pub landmarks: Vec<Vec3>,
}

impl MapProjection {
    pub fn new(atlas: &Atlas) -> Self {
        let world = &atlas.world;
        let bounds = extent(atlas);
        let side = (SMALL_WORLD * (world.locations.len() as f32 / 8.0).sqrt())
            .clamp(SMALL_WORLD, LARGEST_WORLD);
        let scale = match bounds.size().max_element() {
            0.0 => 1.0,
            longest => side / longest.max(1e-3),
        };
        let mut projection = Self {
            centre: bounds.center(),
            scale,
            bounds: Rect::from_center_size(Vec2::ZERO, (bounds.size() * scale).max(MIN_BOUNDS)),
            landmarks: Vec::new(),
        };
        projection.landmarks = landmarks::place_all(atlas, &projection);
        projection
    }

    /// Converts a point in the scene back to the world's units, as the inverse of [`Self::point`].
    pub fn place_of(&self, point: Vec3) -> Vec2 {
        point.xz() / self.scale + self.centre
    }

    pub fn point(&self, at: Vec2) -> Vec3 {
        let at = (at - self.centre) * self.scale;
        Vec3::new(at.x, ROAD_LEVEL, at.y)
    }

    /// Returns points along a road between two distances, about `spacing` apart in the scene.
    pub fn along(
        &self,
        atlas: &Atlas,
        road: RoadId,
        (from, to): (f64, f64),
        spacing: f32,
    ) -> Vec<Vec3> {
        let most = (200_000 / atlas.world.roads.len()).clamp(4, 600);
        let steps = (((to - from).abs() as f32 * self.scale / spacing) as usize).clamp(1, most);
        let distance = |i: usize| from + (to - from) * i as f64 / steps as f64;
        (0..=steps)
            .map(|i| self.point(atlas.spline(road).position_at_distance(distance(i))))
            .collect()
    }

    pub fn whole_road(&self, atlas: &Atlas, road: RoadId, spacing: f32) -> Vec<Vec3> {
        self.along(atlas, road, (0.0, atlas.spline(road).length()), spacing)
    }

    /// Returns the point that lies `distance` along a leg in the scene, but never past its middle.
    pub fn out_along(&self, atlas: &Atlas, leg: Leg, distance: f32) -> Vec3 {
        let (start, end) = atlas.span(leg, None);
        let distance = f64::from(distance / self.scale).min((end - start).abs() / 2.0);
        self.point(
            atlas
                .spline(leg.road)
                .position_at_distance(start + distance.copysign(end - start)),
        )
    }
}

fn extent(atlas: &Atlas) -> Rect {
    let locations = atlas.world.locations.iter().map(|location| location.at);
    let bends = atlas
        .world
        .roads
        .iter()
        .flat_map(|road| road.points.iter().copied());
    locations
        .chain(bends)
        .fold(Rect::EMPTY, |bounds, point| bounds.union_point(point))
}
