//! Draws a small top-down picture of a level or a world. It needs no scene, so any number can be
//! made off the main thread.

use bevy::math::{Rect, Vec2};
use bevy_egui::egui::{Color32, ColorImage};
use fastnoise_lite::FastNoiseLite;
use image::imageops::FilterType;
use image::{DynamicImage, RgbImage};

use crate::client::render::{hash_noise, palette};
use crate::client::widgets::theme;
use crate::client::widgets::theme::color;
use crate::content::{Level, Objective, Scenario, SceneryFeature, Side};
use crate::grid::{Cell, Terrain};
use crate::overworld::Atlas;

pub(super) const SIZE: [usize; 2] = [450, 300];

const VELLUM: Color32 = Color32::from_rgb(0xe6, 0xd8, 0xb4);
const LAKE: Color32 = Color32::from_rgb(0x7f, 0xa3, 0xa8);
const INK: Color32 = Color32::from_rgb(0x4a, 0x3a, 0x2e);
const PINE: Color32 = Color32::from_rgb(0x27, 0x44, 0x3f);

pub(super) fn of(scenario: &Scenario) -> ColorImage {
    match scenario {
        Scenario::Level(level) => of_level(level),
        Scenario::World(world) => match world.picture() {
            Some(picture) => cropped(picture),
            None => of_world(&Atlas::new(world.clone())),
        },
    }
}

/// Scales a maker's picture until it fills the frame.
fn cropped(picture: RgbImage) -> ColorImage {
    let [width, height] = SIZE.map(|side| side as u32);
    let picture = DynamicImage::from(picture).resize_to_fill(width, height, FilterType::Triangle);
    ColorImage::from_rgb(SIZE, &picture.into_rgb8())
}

struct PreviewCanvas {
    image: ColorImage,
    /// The point of the map at the picture's top left corner.
    corner: Vec2,
    pixels_a_unit: f32,
}

impl PreviewCanvas {
    /// Returns a canvas that `shown` fills, apart from a margin.
    fn new(shown: Rect, ground: impl Fn(Vec2) -> Color32) -> Self {
        let size = Vec2::new(SIZE[0] as f32, SIZE[1] as f32);
        let pixels_a_unit = ((size - 24.0) / shown.size().max(Vec2::splat(0.001))).min_element();
        let corner = shown.center() - size / 2.0 / pixels_a_unit;
        let pixel = |i: usize| Vec2::new((i % SIZE[0]) as f32, (i / SIZE[0]) as f32) + 0.5;
        let pixels = (0..SIZE[0] * SIZE[1]).map(|i| ground(corner + pixel(i) / pixels_a_unit));
        Self {
            image: ColorImage::new(SIZE, pixels.collect()),
            corner,
            pixels_a_unit,
        }
    }

    /// Paints a dot, whose `radius` is in pixels.
    fn dot(&mut self, at: Vec2, radius: f32, color: Color32) {
        self.paint(at, radius, |offset| (radius - offset.length(), color));
    }

    /// Paints a shape. For each offset within `radius`, `shape` returns how many pixels inside the
    /// shape that is, and its colour.
    fn paint(&mut self, at: Vec2, radius: f32, shape: impl Fn(Vec2) -> (f32, Color32)) {
        let centre = (at - self.corner) * self.pixels_a_unit;
        let span = |axis: usize| {
            (centre[axis] - radius - 1.0) as usize
                ..((centre[axis] + radius + 2.0) as usize).min(SIZE[axis])
        };
        for (x, y) in span(1).flat_map(|y| span(0).map(move |x| (x, y))) {
            let (inside, color) = shape(Vec2::new(x as f32, y as f32) + 0.5 - centre);
            self.image[(x, y)] =
                self.image[(x, y)].lerp_to_gamma(color, (inside + 0.5).clamp(0.0, 1.0));
        }
    }

    /// Paints a triangle `height` pixels tall, lit from the left.
    fn peak(&mut self, at: Vec2, height: f32, color: Color32) {
        self.paint(at, height / 2.0, |offset| {
            let inside =
                (0.55 * (offset.y + height / 2.0) - offset.x.abs()).min(height / 2.0 - offset.y);
            (
                inside,
                color.lerp_to_gamma(Color32::WHITE, if offset.x < 0.0 { 0.3 } else { 0.0 }),
            )
        });
    }

    fn ringed(&mut self, at: Vec2, radius: f32, color: Color32) {
        self.dot(at, radius + 1.2, theme::SLATE);
        self.dot(at, radius, color);
    }
}

fn of_level(level: &Level) -> ColorImage {
    let grid = &level.grid;
    let board = Rect::from_corners(Vec2::splat(-0.5), grid.size().as_vec2() - 0.5);
    let mut canvas = PreviewCanvas::new(board, |point| {
        let cell = Cell::containing(point);
        let ground = match grid.terrain(cell) {
            _ if !grid.contains(cell) => return color(palette::NIGHT),
            Terrain::Wall => return color(palette::ROCK),
            Terrain::Floor => level.scenery.ground.unwrap_or(palette::SNOW),
            Terrain::Difficult => level.scenery.marsh.unwrap_or(palette::MARSH),
            Terrain::Water => level.scenery.water.unwrap_or(palette::WATER),
            Terrain::Chasm => return color(palette::NIGHT),
        };
        let lowness = 0.4 / (1.0 + f32::from(grid.height(cell)));
        color(ground).lerp_to_gamma(color(palette::SHADOW), lowness)
    });
    let cell = canvas.pixels_a_unit;
    for (at, radius) in level.required().filter_map(Objective::area) {
        canvas.dot(
            at.centre(),
            (cell * (radius as f32 + 0.5)).max(4.0),
            theme::GOOD.gamma_multiply(0.9),
        );
    }
    for thing in &level.things {
        canvas.dot(
            thing.at.centre(),
            (cell * 0.35).max(1.5),
            color(palette::RANGE),
        );
    }
    for unit in &level.units {
        let (size, at) = (f32::from(unit.mover.size), unit.cell.centre());
        canvas.dot(
            at + (size - 1.0) / 2.0,
            (0.36 * cell * size).max(1.0),
            match unit.side {
                Side::Ally => theme::GOOD_FILL,
                Side::Object => color(palette::EARTH),
                Side::Party | Side::Enemy => theme::DANGER_FILL,
            },
        );
    }
    for hero in &level.party {
        canvas.ringed(hero.cell.centre(), (0.36 * cell).max(3.0), theme::AMBER);
    }
    canvas.image
}

/// Returns the colour at each point of a chart on vellum: an island over `bounds`, with the lakes among its
/// `features`, and with capes under the rest.
fn chart(bounds: Rect, features: &[SceneryFeature]) -> impl Fn(Vec2) -> Color32 {
    let (noise, span) = (FastNoiseLite::new(), bounds.size().max_element().max(1.0));
    let rounding = span / 16.0;
    move |point| {
        let at = (point - bounds.center()) / span;
        let ragged = noise.get_noise_2d(1500.0 * at.x, 1500.0 * at.y);
        let beyond =
            ((point - bounds.center()).abs() - bounds.half_size() + rounding).max(Vec2::ZERO);
        let (mut coast, mut lake) = (rounding * (0.8 + 0.3 * ragged) - beyond.length(), f32::MAX);
        for feature in features {
            let (centre, radius) = feature.circle();
            let outside = point.distance(centre) - radius * (0.9 + 0.25 * ragged);
            match feature {
                SceneryFeature::Water { .. } => lake = lake.min(outside),
                _ => coast = coast.max(0.4 * rounding - outside),
            }
        }
        let inland = coast.min(lake) / span;
        // The shore has a firm line, and a faint one follows it out at sea.
        let line = |out: f32| (1.3 - (inland + out).abs() / 0.002).clamp(0.0, 1.0);
        let paper = match inland {
            ..0.0 => LAKE,
            _ => VELLUM.lerp_to_gamma(
                color(palette::EARTH),
                (0.06 * (1.0 + ragged) + at.length_squared()).min(0.6),
            ),
        };
        paper.lerp_to_gamma(INK, line(0.0).max(0.25 * line(0.014)))
    }
}

fn of_world(atlas: &Atlas) -> ColorImage {
    const MAX_DOTS: usize = 100_000;
    const MAX_FEATURES: usize = 100;
    let world = &atlas.world;
    let points = world
        .roads
        .iter()
        .flat_map(|road| road.points.iter().copied());
    let points = points.chain(world.locations.iter().map(|location| location.at));
    let bounds = points.fold(Rect::EMPTY, |bounds, point| bounds.union_point(point));
    let bounds = bounds.inflate(bounds.size().max_element() / 16.0);
    let features = &world.scenery[..world.scenery.len().min(MAX_FEATURES)];
    let mut canvas = PreviewCanvas::new(bounds, chart(bounds, features));
    for (i, &feature) in (0..).zip(features) {
        let (at, radius) = feature.circle();
        let pixels = radius * canvas.pixels_a_unit;
        let (count, height, tint) = match feature {
            SceneryFeature::Mountain { .. } => (5, 0.7 * pixels, color(palette::ROCK)),
            SceneryFeature::Forest { .. } => (22, 0.3 * pixels, PINE),
            SceneryFeature::Water { .. } => continue,
        };
        // The peaks are painted from the back to the front.
        for j in 0..count {
            let down = 1.6 * (j as f32 + 0.5) / count as f32 - 0.8;
            let across = (1.6 * hash_noise(i, j, 0) - 0.8) * (1.0 - down * down).sqrt();
            canvas.peak(at + Vec2::new(across, down) * radius, height, tint);
        }
    }
    for spline in world.road_ids().map(|road| atlas.spline(road)) {
        let dots = (spline.length() * f64::from(canvas.pixels_a_unit)) as usize;
        let dots = dots.min(MAX_DOTS / world.roads.len()) + 1;
        for i in 0..=dots {
            let at = spline.position_at_distance(spline.length() * i as f64 / dots as f64);
            canvas.dot(at, 1.5, INK);
        }
    }
    for location in &world.locations {
        let tint = if location.level.is_some() {
            theme::DANGER_FILL
        } else {
            theme::AMBER
        };
        canvas.ringed(location.at, 7.0, tint);
    }
    canvas.image
}
