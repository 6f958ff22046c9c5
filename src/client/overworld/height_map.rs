//! The height map round a world's roads: coast, mountains and woods.
//!
//! A world's `scenery` places them. If it has none, noise does.

use bevy::prelude::*;
use fastnoise_lite::FastNoiseLite;

use super::projection::{MapProjection, ROAD_LEVEL};
use crate::client::render::hash_noise;
use crate::content::{RoadKind, SceneryFeature};
use crate::overworld::Atlas;

/// The width of land and sea on each side of the roads. The fog is opaque beyond it.
pub(crate) const MARGIN: f32 = 24.0;
const MAX_SAMPLES_PER_SIDE: f32 = 160.0;
/// How far the coast lies from the roads, give or take the noise.
const COAST_DISTANCE: f32 = 7.5;

/// A lattice of samples of the land's height.
pub(crate) struct HeightMap {
    pub area: Rect,
    pub spacing: f32,
    pub size: IVec2,
    samples: Vec<HeightSample>,
}

#[derive(Clone, Copy)]
pub(crate) struct HeightSample {
    /// The sample's position. The sea is at a height of 0.
    pub at: Vec3,
    /// The chance of a tree, if one can stand here.
    pub woods: Option<f32>,
}

impl HeightMap {
    pub fn new(atlas: &Atlas, projection: &MapProjection) -> Self {
        let area = projection.bounds.inflate(MARGIN);
        let spacing = (area.size().max_element() / MAX_SAMPLES_PER_SIDE).max(1.1);
        let mut heights = Self {
            area,
            spacing,
            size: (area.size() / spacing).as_ivec2() + 2,
            samples: Vec::new(),
        };
        let points_of = |of_ice: bool| {
            let roads = atlas
                .world
                .road_ids()
                .filter(move |&road| matches!(atlas.world[road].kind, RoadKind::Ice) == of_ice);
            roads
                .flat_map(|road| projection.whole_road(atlas, road, spacing / 2.0))
                .map(|point| (point, 0.0))
        };
        let locations = atlas
            .world
            .locations
            .iter()
            .map(|it| (projection.point(it.at), 0.4));
        let places = locations.chain(projection.landmarks.iter().map(|&at| (at, 1.3)));
        let from_roads = heights.distances_from(points_of(false).chain(places));
        let from_ice = heights.distances_from(points_of(true));
        let mut noise = FastNoiseLite::with_seed(atlas.world.locations.len() as i32);
        noise.set_frequency(Some(0.07));
        heights.samples = heights
            .lattice()
            .zip(from_roads.into_iter().zip(from_ice))
            .map(|(sample, from)| heights.sample_at(sample, from, &noise, atlas, projection))
            .collect();
        heights
    }

    pub fn lattice(&self) -> impl Iterator<Item = IVec2> + use<> {
        let size = self.size;
        (0..size.y).flat_map(move |y| (0..size.x).map(move |x| IVec2::new(x, y)))
    }

    pub fn sample(&self, sample: IVec2) -> HeightSample {
        self.samples[self.index(sample)]
    }

    pub fn height_near(&self, point: Vec2) -> f32 {
        self.sample(self.nearest(point)).at.y
    }

    fn index(&self, sample: IVec2) -> usize {
        let sample = sample.clamp(IVec2::ZERO, self.size - 1);
        (sample.y * self.size.x + sample.x) as usize
    }

    /// Returns the samples of a square that reaches this far each way from a point.
    pub fn samples_round(&self, point: Vec2, reach: f32) -> impl Iterator<Item = IVec2> + use<> {
        let [low, high] = [-reach, reach].map(|by| self.nearest(point + by));
        (low.y..=high.y).flat_map(move |y| (low.x..=high.x).map(move |x| IVec2::new(x, y)))
    }

    pub fn nearest(&self, point: Vec2) -> IVec2 {
        ((point - self.area.min) / self.spacing).round().as_ivec2()
    }

    fn sample_at(
        &self,
        sample: IVec2,
        (from_road, from_ice): (f32, f32),
        noise: &FastNoiseLite,
        atlas: &Atlas,
        projection: &MapProjection,
    ) -> HeightSample {
        let random = |salt| hash_noise(sample.x, sample.y, salt) - 0.5;
        let at = self.area.min
            + (sample.as_vec2() + Vec2::new(random(1), random(2)) * 0.55) * self.spacing;
        let wave =
            |scale: f32, offset: f32| noise.get_noise_2d(at.x * scale + offset, at.y * scale);

        let mut inland = COAST_DISTANCE + 3.5 * wave(1.0, 0.0) + 1.2 * wave(3.0, 50.0) - from_road;
        // A road of ice lies on water.
        let (mut lake, mut peak, mut woods) =
            (1.9 - from_ice, 0.0_f32, 0.25 * wave(1.6, 200.0) - 0.02);
        if atlas.world.scenery.is_empty() {
            peak = 7.0 * (wave(1.2, 300.0) - 0.15).max(0.0) * (inland / 3.0).clamp(0.0, 1.0);
            woods *= 3.0;
        }
        for &feature in &atlas.world.scenery {
            let (centre, radius) = feature.circle();
            let depth = radius * projection.scale - at.distance(projection.point(centre).xz())
                + 0.9 * wave(3.5, 100.0);
            match feature {
                SceneryFeature::Water { .. } => lake = lake.max(depth),
                SceneryFeature::Mountain { .. } => {
                    peak = peak.max(
                        depth.min(9.0) * (0.95 - 0.4 * wave(2.2, 400.0).abs() + 0.3 * random(3)),
                    )
                }
                SceneryFeature::Forest { .. } => woods = woods.max((depth * 0.3).min(0.62)),
            }
            if !matches!(feature, SceneryFeature::Water { .. }) {
                inland = inland.max(depth + 2.5);
            }
        }

        let wild = ((from_road - 1.4 * self.spacing) / 1.6).clamp(0.0, 1.0);
        let land = ROAD_LEVEL + 0.18 * wave(2.5, 500.0) + 0.08 * random(4) + peak * wild;
        let height = land
            .min(0.5 * inland.min(-lake) + peak)
            .min(from_ice - 1.0)
            .max(-2.0);
        let wooded = from_road > 1.3 && (0.15..1.7).contains(&height);
        HeightSample {
            at: Vec3::new(at.x, (ROAD_LEVEL - 0.05).lerp(height, wild.sqrt()), at.y),
            woods: wooded.then_some(woods),
        }
    }

    /// Returns each sample's distance from the nearest circle, given as a point and a radius. It is
    /// exact beside a circle, and spread from there in two sweeps.
    fn distances_from(&self, circles: impl Iterator<Item = (Vec3, f32)>) -> Vec<f32> {
        let mut distances = vec![1e6_f32; self.size.element_product() as usize];
        for (point, radius) in circles {
            let sample = self.nearest(point.xz());
            let distance = &mut distances[self.index(sample)];
            *distance = distance.min(
                point
                    .xz()
                    .distance(self.area.min + sample.as_vec2() * self.spacing)
                    * 0.5
                    - radius,
            );
        }
        let samples: Vec<_> = self.lattice().collect();
        for &sample in samples.iter().chain(samples.iter().rev()) {
            for side in crate::grid::DIRECTIONS {
                let through =
                    distances[self.index(sample + side)] + side.as_vec2().length() * self.spacing;
                distances[self.index(sample)] = distances[self.index(sample)].min(through);
            }
        }
        distances
    }
}
