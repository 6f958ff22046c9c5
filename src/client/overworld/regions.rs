//! The land round a site takes the ground and the trees of its level, so that a world's regions show on its map.

use std::collections::HashMap;

use bevy::prelude::*;
use fastnoise_lite::FastNoiseLite;

use super::height_map::HeightMap;
use super::projection::MapProjection;
use crate::client::render::palette::linear;
use crate::content::{Level, Rgb, WorldMap};

/// A region reaches about this far from its site.
const REACH: f32 = 7.0;
/// Its edge strays by up to this much, or it would be a disc.
const STRAY: f32 = 2.6;
/// It fades out over this distance.
const FRINGE: f32 = 2.5;
const MAX_TINT: f32 = 0.8;
/// A region's colour is made at least this bright beside the usual one, or a dark interior would be a stain.
const MIN_BRIGHTNESS: f32 = 0.45;

/// The level of the nearest site for each sample of the height map that has one in reach, with how far inside it lies.
pub(super) struct Regions<'a>(HashMap<IVec2, (&'a Level, f32)>);

impl<'a> Regions<'a> {
    pub fn new(world: &'a WorldMap, projection: &MapProjection, heights: &HeightMap) -> Self {
        let mut noise = FastNoiseLite::new();
        noise.set_frequency(Some(0.22));
        let mut nearest = HashMap::<IVec2, (&Level, f32)>::new();
        let sites = world
            .locations
            .iter()
            .filter_map(|it| Some((it.level.as_deref()?, projection.point(it.at).xz())));
        for (level, site) in sites {
            for sample in heights.samples_round(site, REACH + STRAY) {
                let at = heights.sample(sample).at.xz();
                let depth = REACH + STRAY * noise.get_noise_2d(at.x, at.y) - at.distance(site);
                if depth > nearest.get(&sample).map_or(0.0, |&(_, depth)| depth) {
                    nearest.insert(sample, (level, depth));
                }
            }
        }
        Self(nearest)
    }

    /// Returns the level whose region a sample is in, and its share there, from 0 to 1.
    pub fn at(&self, sample: IVec2) -> Option<(&'a Level, f32)> {
        let &(level, depth) = self.0.get(&sample)?;
        Some((level, (depth / FRINGE).min(1.0)))
    }

    /// Returns what a sample's region makes of a `usual` colour, and the region's share there.
    pub fn color_at(
        &self,
        sample: IVec2,
        usual: Vec3,
        own: fn(&Level) -> Option<Rgb>,
    ) -> (Vec3, f32) {
        let own = self
            .at(sample)
            .and_then(|(level, share)| Some((linear(own(level)?), share)));
        own.map_or((usual, 0.0), |(own, share)| {
            let lift =
                (MIN_BRIGHTNESS * usual.max_element() / own.max_element().max(1e-3)).max(1.0);
            (usual.lerp(own * lift, MAX_TINT), share)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::content::{LoadedScenario, Scenario};
    use crate::overworld::Atlas;
    use crate::testing::valid;

    #[test]
    fn each_site_lies_in_its_own_region_and_the_open_sea_in_none() {
        let loaded = valid(|found| LoadedScenario::open("builtin:march".as_ref(), found));
        let Scenario::World(world) = loaded.scenario else {
            panic!("the march is a world");
        };
        let atlas = Atlas::new(world);
        let projection = MapProjection::new(&atlas);
        let heights = HeightMap::new(&atlas, &projection);
        let regions = Regions::new(&atlas.world, &projection, &heights);
        for site in atlas.world.locations.iter().filter(|it| it.level.is_some()) {
            let (level, share) = regions
                .at(heights.nearest(projection.point(site.at).xz()))
                .unwrap();
            assert_eq!(
                (&level.name, share),
                (&site.level.as_ref().unwrap().name, 1.0)
            );
        }
        assert!(regions.at(IVec2::ZERO).is_none());
    }
}
