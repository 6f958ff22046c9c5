//! Meshes the relief map: land, sea, woods, roads and landmarks.

use std::collections::BTreeMap;
use std::f32::consts::TAU;

use bevy::prelude::*;

use super::height_map::{HeightMap, HeightSample};
use super::projection::MapProjection;
use super::regions::Regions;
use crate::client::render::palette::linear;
use crate::client::render::{
    Daylight, Finish, InScene, Materials, MeshBuilder, Models, Shade, between_heights, hash_noise,
    palette,
};
use crate::content::{Content, GameContent, Id, Model, ModelRole, RoadKind};
use crate::overworld::Atlas;

/// The map is cut into square chunks of this side, so that those out of view are not drawn.
const CHUNK_SIDE: f32 = 20.0;
const LANDMARK_SCALE: f32 = 1.03;
/// A glTF model is fitted to one cell, and the game's own landmarks are this much larger.
const GLTF_LANDMARK_SCALE: f32 = 3.0;

#[derive(Default)]
struct Chunks(BTreeMap<[i32; 2], MeshBuilder>);

impl Chunks {
    fn at(&mut self, point: Vec3) -> &mut MeshBuilder {
        self.0
            .entry((point.xz() / CHUNK_SIDE).floor().as_ivec2().into())
            .or_default()
    }
}

pub(crate) fn spawn(world: &mut World, atlas: &Atlas, projection: &MapProjection) {
    let models = world.resource::<Models>();
    let heights = HeightMap::new(atlas, projection);
    let regions = Regions::new(&atlas.world, projection, &heights);
    let content = world.resource::<GameContent>();
    let standing = Vec::from_iter(
        landmarks(atlas, projection, content).chain(trees(&heights, &regions, content)),
    );
    let mut shade = Shade::of_ground(
        Daylight::default().to_sun(),
        heights.area,
        heights.spacing / 2.0,
        |point| heights.height_near(point) - 0.15,
    );
    for (model, place) in &standing {
        shade.add(models[model].static_model.shadow_proxy, *place);
    }

    let mut chunks = Chunks::default();
    for (model, place) in standing {
        let own_radius = 2.0 * models[&model].static_model.shadow_proxy.foot_radius * place.scale.x;
        chunks.at(place.translation).append_baked(
            &models[&model].static_model.mesh,
            place,
            |point| shade.sunlight(point, own_radius),
        );
    }
    // The land comes last, so that the depth test spares whatever of it is hidden.
    add_roads(&mut chunks, atlas, projection);
    add_land_and_sea(&mut chunks, &heights, &regions, &shade);
    for chunk in chunks.0.into_values() {
        let mesh = Mesh3d(world.add_asset(chunk.build()));
        world.spawn((mesh, world.resource::<Materials>().scenery.clone(), InScene));
    }
}

fn landmarks(
    atlas: &Atlas,
    projection: &MapProjection,
    content: &Content,
) -> impl Iterator<Item = (Id<Model>, Transform)> {
    let locations = atlas.world.locations.iter();
    locations.zip(&projection.landmarks).map(|(location, &at)| {
        let place = Transform::from_translation(at).with_rotation(Quat::from_rotation_y(-0.25));
        let model = &location.landmark;
        let scale = content.models[model]
            .figure()
            .map_or(LANDMARK_SCALE, |_| GLTF_LANDMARK_SCALE);
        (model.clone(), place.with_scale(Vec3::splat(scale)))
    })
}

fn trees(
    heights: &HeightMap,
    regions: &Regions,
    content: &Content,
) -> impl Iterator<Item = (Id<Model>, Transform)> {
    /// The least chance of a tree in a region that has one of its own.
    const IN_A_REGION: f32 = 0.2;

    heights.lattice().filter_map(|sample| {
        let random = |salt| hash_noise(sample.x, sample.y, salt);
        let HeightSample { at, woods } = heights.sample(sample);
        let (model, chance) = match regions
            .at(sample)
            .and_then(|(level, _)| level.scenery.tree.as_ref())
        {
            Some(own) => (own, woods?.max(IN_A_REGION)),
            None => (content.model_for(ModelRole::Tree), woods?),
        };
        let place = Transform::from_translation(at)
            .with_rotation(Quat::from_rotation_y(TAU * random(6)))
            .with_scale(Vec3::splat(0.7 + 0.4 * random(7)));
        (random(5) < chance).then(|| (model.clone(), place))
    })
}

fn add_land_and_sea(chunks: &mut Chunks, heights: &HeightMap, regions: &Regions, shade: &Shade) {
    let [snow, sea] = [palette::SNOW, palette::WATER].map(linear);
    for sample in heights
        .lattice()
        .filter(|sample| sample.cmplt(heights.size - 1).all())
    {
        let [a, b, c, d] = [IVec2::ZERO, IVec2::Y, IVec2::ONE, IVec2::X]
            .map(|offset| heights.sample(sample + offset).at);
        let halves = if hash_noise(sample.x, sample.y, 8) < 0.5 {
            [[a, b, c], [a, c, d]]
        } else {
            [[a, b, d], [b, c, d]]
        };
        for (half, corners) in halves.into_iter().enumerate() {
            let grain = 0.96 + 0.08 * hash_noise(sample.x, sample.y, 9 + half as u64);
            let height = corners.iter().map(|corner| corner.y).sum::<f32>() / 3.0;
            if corners.iter().any(|corner| corner.y > 0.0) {
                let slope = (corners[1] - corners[0])
                    .cross(corners[2] - corners[0])
                    .normalize_or(Vec3::Y)
                    .y;
                let bare = (0.75..2.9).contains(&(height * grain.powi(3))) && slope < 0.86;
                // Each facet has one colour, or a mountain would be a flat patch, and a region a stain.
                let random = hash_noise(sample.x, sample.y, 11 + half as u64);
                let middle = corners.iter().sum::<Vec3>() / 3.0;
                let color = match bare {
                    true => linear(palette::ROCK) * (0.7 + 1.3 * random),
                    false => {
                        let (ground, share) =
                            regions.color_at(heights.nearest(middle.xz()), snow, |it| {
                                it.scenery.ground
                            });
                        let is_inside = share > 0.15 + 0.3 * random;
                        0.95 * snow.lerp(ground, f32::from(is_inside) * (0.75 + 0.25 * share))
                    }
                };
                chunks.at(a).face(&corners, |point| {
                    (color * grain).extend(shade.sunlight(point, heights.spacing / 2.0))
                });
            }
            if corners.iter().any(|corner| corner.y < 0.0) {
                let water = |at: Vec3| {
                    let (own, share) =
                        regions.color_at(heights.nearest(at.xz()), sea, |it| it.scenery.water);
                    sea.lerp(own, share) * grain
                };
                add_sea(chunks.at(a), corners, water);
            }
        }
    }
}

/// Adds the water over a triangle of the sea's bed, in bands by its depth, and the rocks of its shore.
fn add_sea(mesh: &mut MeshBuilder, bed: [Vec3; 3], water: impl Fn(Vec3) -> Vec3) {
    /// Each band lies between two heights of the bed, and has a share of foam.
    const BANDS: [(f32, f32, f32); 4] = [
        (-0.14, 0.12, 0.9),
        (-0.5, -0.14, 0.2),
        (-1.1, -0.5, 0.06),
        (-9.0, -1.1, 0.0),
    ];
    const ROCKS: (f32, f32) = (0.0, 0.17);

    for (low, high, foam) in BANDS {
        mesh.polygon(between_heights(&bed, low, high).into_iter().map(|at| {
            let color = water(at).lerp(linear(palette::ICE), foam);
            (at.with_y(0.0), color.extend(Finish::WATER))
        }));
    }
    let rock = (linear(palette::ROCK) * 0.8).extend(Finish::SUNLIT);
    let shore = between_heights(&bed, ROCKS.0, ROCKS.1).into_iter();
    mesh.polygon(shore.map(|at| (at + Vec3::Y * 0.02, rock)));
}

fn add_roads(chunks: &mut Chunks, atlas: &Atlas, projection: &MapProjection) {
    for road in atlas.world.road_ids() {
        let mut points = projection.whole_road(atlas, road, 0.7);
        let (earth, breadth) = match atlas.world[road].kind {
            RoadKind::Dirt => (linear(palette::EARTH), 1.0),
            RoadKind::Paved => (
                linear(palette::ROCK).lerp(linear(palette::EARTH), 0.6) * 1.7,
                1.2,
            ),
            RoadKind::Trail => (linear(palette::EARTH), 0.55),
            RoadKind::Ice => (linear(palette::WATER).lerp(linear(palette::ICE), 0.45), 1.0),
        };
        if matches!(atlas.world[road].kind, RoadKind::Ice) {
            add_floes(chunks, &points);
        }
        // A locked road lies under snow.
        let earth = if atlas.is_locked(road) {
            earth.lerp(linear(palette::SNOW), 0.22)
        } else {
            earth
        };
        for (width, color) in [
            (0.82, earth.lerp(linear(palette::SNOW), 0.5)),
            (0.52, earth),
        ] {
            chunks
                .at(points[0])
                .ribbon(&points, width * breadth, color.extend(Finish::SUNLIT));
            points.iter_mut().for_each(|point| point.y += 0.02);
        }
    }
    for location in &atlas.world.locations {
        let at = projection.point(location.at) + Vec3::Y * 0.035;
        let mesh = chunks.at(at);
        mesh.disc(at, 1.04, 12, palette::EARTH, Finish::SUNLIT);
        // A ring of flagstones lies round one in the middle.
        let ring = (0..7u8)
            .map(|i| Quat::from_rotation_y(TAU * f32::from(i) / 7.0 + at.x) * Vec3::Z * 0.68);
        for (offset, sides) in ring.map(|it| (it, 5)).chain([(Vec3::ZERO, 7)]) {
            let radius = 0.4 - 0.16 * offset.length();
            mesh.disc(
                at + offset + Vec3::Y * 0.015,
                radius,
                sides,
                palette::PAVING,
                Finish::SUNLIT,
            );
        }
    }
}

/// Adds slabs of ice for a road to lie on.
fn add_floes(chunks: &mut Chunks, road: &[Vec3]) {
    for (i, &point) in (0..).zip(road) {
        let random = |salt| hash_noise(i, point.x as i32, salt);
        let middle = point
            + Vec3::new(random(0) - 0.5, -0.06 - 0.1 * random(1), random(2) - 0.5)
                * Vec3::new(0.4, 1.0, 0.4);
        let corner = |side: u8| {
            middle
                + Quat::from_rotation_y(TAU * (f32::from(side) + random(3)) / 5.0)
                    * Vec3::Z
                    * (0.7 + 0.3 * random(4))
        };
        let top = linear(palette::ICE).lerp(linear(palette::SNOW), 0.3 + 0.6 * random(5));
        let mesh = chunks.at(point);
        mesh.face(&[0, 1, 2, 3, 4].map(corner), |_| top.extend(Finish::SUNLIT));
        for [from, to] in (0..5).map(|side| [side, side + 1].map(corner)) {
            mesh.face(&[from, from.with_y(-0.1), to.with_y(-0.1), to], |_| {
                (linear(palette::ICE) * 0.8).extend(Finish::SUNLIT)
            });
        }
    }
}
