//! Meshes the relief map: land, sea, woods, roads and landmarks.

use std::collections::BTreeMap;
use std::f32::consts::TAU;

use bevy::prelude::*;

use super::chart::Chart;
use super::relief::Relief;
use crate::client::diorama::palette::{self, linear};
use crate::client::diorama::{
    Daylight, Finish, InScene, MeshBuilder, Models, Paints, Shade, scatter,
};
use crate::content::{Id, Model, RoadId, RoadKind};
use crate::overworld::Atlas;

/// The map is cut into square chunks of this side, so that those out of view are not drawn.
const PIECE: f32 = 20.0;
const LANDMARK_SCALE: f32 = 1.15;

#[derive(Default)]
struct Pieces(BTreeMap<[i32; 2], MeshBuilder>);

impl Pieces {
    fn at(&mut self, point: Vec3) -> &mut MeshBuilder {
        self.0
            .entry((point.xz() / PIECE).floor().as_ivec2().into())
            .or_default()
    }
}

pub(crate) fn spawn(world: &mut World, atlas: &Atlas, chart: &Chart) {
    let models = world.resource::<Models>();
    let relief = Relief::new(atlas, chart);
    let standing = standing(atlas, chart, &relief);
    let mut shade = Shade::of_ground(
        Daylight::default().to_sun(),
        relief.area,
        relief.spacing / 2.0,
        |point| relief.height_near(point) - 0.15,
    );
    for (model, place) in &standing {
        shade.add(models[model].still.outline, *place);
    }

    let mut pieces = Pieces::default();
    add_land_and_sea(&mut pieces, &relief, &shade);
    add_roads(&mut pieces, atlas, chart);
    for (model, place) in standing {
        let own_radius = 2.0 * models[&model].still.outline.foot_radius * place.scale.x;
        pieces
            .at(place.translation)
            .stamp(&models[&model].still.mesh, place, |point| {
                shade.sunlight(point, own_radius)
            });
    }
    for piece in pieces.0.into_values() {
        let mesh = Mesh3d(world.add_asset(piece.build()));
        world.spawn((mesh, world.resource::<Paints>().scenery.clone(), InScene));
    }
}

fn standing(atlas: &Atlas, chart: &Chart, relief: &Relief) -> Vec<(Id<Model>, Transform)> {
    let landmarks = atlas.world.location_ids().map(|id| {
        let place = Transform::from_translation(chart.landmark(atlas, id))
            .with_rotation(Quat::from_rotation_y(-0.25));
        (
            atlas.world[id].landmark.clone(),
            place.with_scale(Vec3::splat(LANDMARK_SCALE)),
        )
    });
    let pine = Id::from("pine");
    let trees = relief
        .lattice()
        .filter(|&post| scatter(post.x, post.y, 5) < relief.post(post).woods)
        .map(|post| {
            let place = Transform::from_translation(relief.post(post).at)
                .with_rotation(Quat::from_rotation_y(TAU * scatter(post.x, post.y, 6)));
            (
                pine.clone(),
                place.with_scale(Vec3::splat(0.7 + 0.4 * scatter(post.x, post.y, 7))),
            )
        });
    landmarks.chain(trees).collect()
}

fn add_land_and_sea(pieces: &mut Pieces, relief: &Relief, shade: &Shade) {
    for post in relief
        .lattice()
        .filter(|post| post.cmplt(relief.size - 1).all())
    {
        let [a, b, c, d] = [IVec2::ZERO, IVec2::Y, IVec2::ONE, IVec2::X]
            .map(|offset| relief.post(post + offset).at);
        let halves = if scatter(post.x, post.y, 8) < 0.5 {
            [[a, b, c], [a, c, d]]
        } else {
            [[a, b, d], [b, c, d]]
        };
        for (half, corners) in halves.into_iter().enumerate() {
            let grain = 0.96 + 0.08 * scatter(post.x, post.y, 9 + half as u64);
            let height = corners.iter().map(|corner| corner.y).sum::<f32>() / 3.0;
            if corners.iter().any(|corner| corner.y > 0.0) {
                let slope = (corners[1] - corners[0])
                    .cross(corners[2] - corners[0])
                    .normalize_or(Vec3::Y)
                    .y;
                let bare = (0.75..2.9).contains(&(height * grain.powi(3))) && slope < 0.93;
                let color = linear(if bare { palette::ROCK } else { palette::SNOW })
                    * grain
                    * if bare { 1.35 } else { 0.95 };
                pieces.at(a).face(&corners, |point| {
                    color.extend(shade.sunlight(point, relief.spacing / 2.0))
                });
            }
            if corners.iter().any(|corner| corner.y < 0.0) {
                let color = linear(palette::WATER).lerp(
                    linear(palette::ICE),
                    0.45 * (1.0 + height).clamp(0.0, 1.0).powi(2),
                ) * grain;
                pieces
                    .at(a)
                    .face(&corners.map(|corner| corner.with_y(0.0)), |_| {
                        color.extend(Finish::WATER)
                    });
            }
        }
    }
}

fn add_roads(pieces: &mut Pieces, atlas: &Atlas, chart: &Chart) {
    for road in (0..atlas.world.roads.len()).map(RoadId) {
        let mut points = chart.whole_road(atlas, road, 0.7);
        let (earth, breadth) = match atlas.world[road].kind {
            RoadKind::Dirt => (linear(palette::EARTH), 1.0),
            RoadKind::Paved => (linear(palette::ROCK) * 1.7, 1.2),
            RoadKind::Trail => (linear(palette::EARTH), 0.55),
            RoadKind::Ice => (linear(palette::WATER).lerp(linear(palette::ICE), 0.45), 1.0),
        };
        if matches!(atlas.world[road].kind, RoadKind::Ice) {
            add_floes(pieces, &points);
        }
        // A locked road lies under snow.
        let earth = if atlas.is_locked(road) {
            earth.lerp(linear(palette::SNOW), 0.55)
        } else {
            earth
        };
        for (width, color) in [(0.95, earth.lerp(linear(palette::SNOW), 0.5)), (0.6, earth)] {
            pieces
                .at(points[0])
                .ribbon(&points, width * breadth, color.extend(Finish::SUNLIT));
            points.iter_mut().for_each(|point| point.y += 0.02);
        }
    }
    for location in &atlas.world.locations {
        let at = chart.point(location.at) + Vec3::Y * 0.035;
        pieces
            .at(at)
            .disc(at, 1.45, 12, palette::EARTH, Finish::SUNLIT);
        pieces.at(at).disc(
            at + Vec3::Y * 0.015,
            1.2,
            12,
            palette::PAVING,
            Finish::SUNLIT,
        );
    }
}

/// Adds slabs of ice for a road to lie on.
fn add_floes(pieces: &mut Pieces, road: &[Vec3]) {
    for (i, &point) in (0..).zip(road) {
        let dice = |salt| scatter(i, point.x as i32, salt);
        let middle = point
            + Vec3::new(dice(0) - 0.5, -0.06 - 0.1 * dice(1), dice(2) - 0.5)
                * Vec3::new(0.4, 1.0, 0.4);
        let corner = |side: u8| {
            middle
                + Quat::from_rotation_y(TAU * (f32::from(side) + dice(3)) / 5.0)
                    * Vec3::Z
                    * (0.7 + 0.3 * dice(4))
        };
        let top = linear(palette::ICE).lerp(linear(palette::SNOW), 0.3 + 0.6 * dice(5));
        let mesh = pieces.at(point);
        mesh.face(&[0, 1, 2, 3, 4].map(corner), |_| top.extend(Finish::SUNLIT));
        for [from, to] in (0..5).map(|side| [side, side + 1].map(corner)) {
            mesh.face(&[from, from.with_y(-0.1), to.with_y(-0.1), to], |_| {
                (linear(palette::ICE) * 0.8).extend(Finish::SUNLIT)
            });
        }
    }
}
