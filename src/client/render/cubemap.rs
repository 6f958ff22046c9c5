//! Turns a level's cubemap into what is drawn: the skybox's texture, ambient light and reflections.

use std::f32::consts::{PI, TAU};

use bevy::asset::RenderAssetUsages;
use bevy::prelude::*;
use bevy::render::render_resource::{
    Extent3d, TextureDimension, TextureFormat, TextureViewDescriptor, TextureViewDimension,
};
use fastnoise_lite::{FastNoiseLite, FractalType};
use image::RgbImage;

use super::hash_noise;
use super::palette::linear;
use crate::content::{Cubemap, CubemapSource, Rgb, Sky};

/// The side of each face of the skybox's texture, in pixels.
const SIDE: u32 = 512;
/// Water reflects a table of this many bearings, at each of `ELEVATIONS`.
pub(super) const BEARINGS: usize = 12;
pub(super) const ELEVATIONS: usize = 4;
/// Each face's outward, right and down directions, in the order +x, -x, +y, -y, +z, -z. A cubemap's
/// +z is the top of the map, which is the scene's -z.
const FACES: [[Vec3; 3]; 6] = [
    [Vec3::X, Vec3::Z, Vec3::NEG_Y],
    [Vec3::NEG_X, Vec3::NEG_Z, Vec3::NEG_Y],
    [Vec3::Y, Vec3::X, Vec3::NEG_Z],
    [Vec3::NEG_Y, Vec3::X, Vec3::Z],
    [Vec3::NEG_Z, Vec3::X, Vec3::NEG_Y],
    [Vec3::Z, Vec3::NEG_X, Vec3::NEG_Y],
];

/// Gives a cubemap's linear colour in any direction.
pub(super) struct CubemapSampler<'a> {
    cubemap: &'a Cubemap,
    sky: Sky,
    noise: FastNoiseLite,
}

impl<'a> CubemapSampler<'a> {
    pub fn new(cubemap: &'a Cubemap, sky: Sky) -> Self {
        let mut noise = FastNoiseLite::with_seed(7);
        noise.set_frequency(Some(1.0));
        noise.set_fractal_type(Some(FractalType::FBm));
        Self {
            cubemap,
            sky,
            noise,
        }
    }

    pub fn texture(&self) -> Image {
        let texel = |[out, right, down]: [Vec3; 3], i: u32| {
            let at = (UVec2::new(i % SIDE, i / SIDE).as_vec2() + 0.5) * 2.0 / SIDE as f32 - 1.0;
            let [red, green, blue] =
                Rgb::from_linear(self.color((out + at.x * right + at.y * down).normalize())).0;
            [red, green, blue, u8::MAX]
        };
        let bytes = FACES
            .into_iter()
            .flat_map(|face| (0..SIDE * SIDE).flat_map(move |i| texel(face, i)));
        let size = Extent3d {
            width: SIDE,
            height: SIDE,
            depth_or_array_layers: 6,
        };
        Image {
            texture_view_descriptor: Some(TextureViewDescriptor {
                dimension: Some(TextureViewDimension::Cube),
                ..default()
            }),
            ..Image::new(
                size,
                TextureDimension::D2,
                bytes.collect(),
                TextureFormat::Rgba8UnormSrgb,
                RenderAssetUsages::RENDER_WORLD,
            )
        }
    }

    /// Returns the light that falls on a surface which faces `normal`.
    pub fn irradiance(&self, normal: Vec3) -> Vec3 {
        const SAMPLES: u32 = 256;
        // The golden angle spreads the directions evenly over a sphere.
        let direction = |i: u32| {
            direction_of(
                i as f32 * 2.399_963,
                ((i as f32 + 0.5) * 2.0 / SAMPLES as f32 - 1.0).asin(),
            )
        };
        let light = (0..SAMPLES)
            .map(direction)
            .map(|it| self.color(it) * it.dot(normal).max(0.0));
        light.sum::<Vec3>() * 4.0 / SAMPLES as f32
    }

    pub fn horizon(&self) -> Rgb {
        let ring = (0..32).map(|i| self.color(direction_of(i as f32 * TAU / 32.0, -0.02)));
        Rgb::from_linear(ring.sum::<Vec3>() / 32.0)
    }

    /// Returns the colours of the upper half, a ring of bearings at a time from the horizon up.
    pub fn reflections(&self) -> [Vec4; BEARINGS * ELEVATIONS] {
        const SPREAD: u8 = 16;

        std::array::from_fn(|i| {
            let height = ((i / BEARINGS) as f32 + 0.5) / ELEVATIONS as f32;
            // Each colour is a mean, or one star or cloud would whiten a whole lake.
            let colors = (0..SPREAD).map(|step| {
                let bearing =
                    (i % BEARINGS) as f32 + (f32::from(step) + 0.5) / f32::from(SPREAD) - 0.5;
                self.color(direction_of(bearing * TAU / BEARINGS as f32, height.asin()))
            });
            (colors.sum::<Vec3>() / f32::from(SPREAD)).extend(1.0)
        })
    }

    fn color(&self, direction: Vec3) -> Vec3 {
        match (&self.cubemap.image, &self.cubemap.source) {
            (Some(image), _) => linear(Rgb(pixel_towards(image, direction))),
            (
                None,
                &CubemapSource::Painted {
                    clouds,
                    stars,
                    aurora,
                    peaks,
                },
            ) if direction.y > 0.0 => self.painted(direction, (clouds, stars), (aurora, peaks)),
            (None, _) => linear(self.sky.horizon),
        }
    }

    fn painted(
        &self,
        direction: Vec3,
        (clouds, stars): (f32, f32),
        (aurora, peaks): (Option<Rgb>, Option<Rgb>),
    ) -> Vec3 {
        let noise = |at: Vec2| self.noise.get_noise_2d(at.x, at.y);
        let (horizon, height, around) = (
            linear(self.sky.horizon),
            direction.y,
            direction.xz().normalize_or_zero(),
        );
        let mut color = linear(self.sky.zenith.unwrap_or(self.sky.horizon))
            .lerp(horizon, (1.0 - height).powi(6));
        let star = (direction * 300.0).floor().as_ivec3();
        if hash_noise(star.x, star.z, star.y as u64) < 0.004 * stars {
            color = color.lerp(Vec3::ONE, (3.0 * height).min(0.9));
        }
        if let Some(aurora) = aurora {
            let over_the_hem = height - 0.15 - 0.11 * noise(around * 1.1);
            let curtain =
                (over_the_hem * 40.0).clamp(0.0, 1.0) * (-over_the_hem * 9.0).exp().min(1.0);
            color += linear(aurora) * curtain * (0.45 + 0.4 * noise(around * 14.0));
        }
        if clouds > 0.0 {
            let cover = (noise(direction.xz() / (height + 0.12) * 0.45) + 1.4 * clouds - 0.7) * 3.0;
            color = color.lerp(
                (horizon * 1.35).min(Vec3::ONE),
                cover.clamp(0.0, 0.85) * (12.0 * height).min(1.0),
            );
        }
        if let Some(peaks) = peaks.filter(|_| height < 0.1) {
            // The nearer range is lower and darker, and both rise out of the fog.
            for (scale, top, share) in [(4.0, 0.095, 0.5), (2.5, 0.055, 1.0)] {
                let ridge = top * (1.0 - 1.3 * noise(around * scale + scale).abs());
                let rock = horizon.lerp(linear(peaks), share * (height / 0.035).min(1.0));
                // The ridge is blurred over two texels, or its steps would show.
                color = color.lerp(rock, ((ridge - height) / 0.008).clamp(0.0, 1.0));
            }
        }
        color
    }
}

/// Returns the direction at a bearing, clockwise from the top of the map, and an elevation.
fn direction_of(bearing: f32, elevation: f32) -> Vec3 {
    Quat::from_euler(EulerRot::YXZ, -bearing, elevation, 0.0) * Vec3::NEG_Z
}

fn pixel_towards(image: &RgbImage, direction: Vec3) -> [u8; 3] {
    let size = UVec2::from(image.dimensions());
    let pixel = |share: Vec2, size: UVec2| (share * size.as_vec2()).as_uvec2().min(size - 1);
    let at = if size.x == 2 * size.y {
        pixel(
            Vec2::new(
                0.5 + direction.x.atan2(-direction.z) / TAU,
                direction.y.clamp(-1.0, 1.0).acos() / PI,
            ),
            size,
        )
    } else {
        let facing = |i: &usize| FACES[*i][0].dot(direction);
        let face = (0..FACES.len())
            .max_by(|a, b| facing(a).total_cmp(&facing(b)))
            .unwrap_or_default();
        let (side, [_, right, down]) = (size.min_element(), FACES[face]);
        let along = if size.x > size.y { UVec2::X } else { UVec2::Y };
        along * side * face as u32
            + pixel(
                0.5 + 0.5 * Vec2::new(right.dot(direction), down.dot(direction)) / facing(&face),
                UVec2::splat(side),
            )
    };
    image.get_pixel(at.x, at.y).0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stars_hardly_brighten_what_water_reflects() {
        let brightest = |stars| {
            let source = CubemapSource::Painted {
                clouds: 0.0,
                stars,
                aurora: None,
                peaks: None,
            };
            let sky = Sky {
                horizon: Rgb([0; 3]),
                zenith: None,
            };
            let colors = CubemapSampler::new(
                &Cubemap {
                    source,
                    image: None,
                },
                sky,
            )
            .reflections();
            colors.iter().map(|it| it.y).fold(0.0, f32::max)
        };
        assert!(
            brightest(0.0) == 0.0 && brightest(1.0) < 0.12,
            "{}",
            brightest(1.0)
        );
    }

    #[test]
    fn each_layout_of_an_image_faces_the_same_way() {
        let shade = |value: u32| image::Rgb([value as u8; 3]);
        let row = RgbImage::from_fn(24, 4, |x, _| shade(x / 4));
        let column = RgbImage::from_fn(4, 24, |_, y| shade(y / 4));
        let panorama = RgbImage::from_fn(16, 8, |x, y| {
            shade(match y {
                0 => 2,
                7 => 3,
                _ => [5, 1, 4, 0, 5][(x as usize + 2) / 4],
            })
        });
        for (face, direction) in [
            Vec3::X,
            Vec3::NEG_X,
            Vec3::Y,
            Vec3::NEG_Y,
            Vec3::NEG_Z,
            Vec3::Z,
        ]
        .into_iter()
        .enumerate()
        {
            assert_eq!(
                [&row, &column, &panorama].map(|image| pixel_towards(image, direction)[0]),
                [face as u8; 3],
                "{direction}"
            );
        }
    }
}
