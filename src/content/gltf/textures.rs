//! The colour of a glTF material at a point.

use std::collections::BTreeMap;
use std::io::Cursor;

use bevy::math::{Vec2, Vec3, ops};
use gltf::json::{Index, Texture};
use image::{ImageFormat, ImageReader, Limits, RgbImage};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::accessors::{DAMAGED, Fetch, GltfFile, resolve};

const MAX_TEXTURE_SIDE: u32 = 4096;
/// Summed over a file's textures.
const MAX_PIXELS: u64 = 1 << 27;
/// Near enough to sRGB's curve for a flat colour.
const GAMMA: f32 = 2.2;

/// The textures decoded so far, by image.
#[derive(Default)]
pub(super) struct Textures(BTreeMap<usize, RgbImage>);

impl Textures {
    pub fn get(
        &mut self,
        document: &GltfFile,
        texture: Index<Texture>,
        fetch: &mut Fetch,
    ) -> Result<&RgbImage, String> {
        let index = document.get(texture)?.source;
        if !self.0.contains_key(&index.value()) {
            let image = document.get(index)?;
            let bytes = match (&image.uri, image.buffer_view) {
                (Some(uri), _) => resolve(uri, fetch)?,
                (None, view) => view
                    .and_then(|view| document.view(view))
                    .ok_or(DAMAGED)?
                    .into(),
            };
            let pixels = self.0.values().map(|image| image.pixels().len() as u64);
            if pixels.sum::<u64>() > MAX_PIXELS {
                return Err("its textures are too many and too large".into());
            }
            let image = png(&bytes).or_else(|| jpeg(&bytes));
            let image = image.filter(|image| !image.is_empty()).ok_or_else(|| {
                format!(
                    "a texture must be a PNG or a JPEG, at most {MAX_TEXTURE_SIDE} pixels a side"
                )
            })?;
            self.0.insert(index.value(), image);
        }
        Ok(&self.0[&index.value()])
    }
}

fn png(bytes: &[u8]) -> Option<RgbImage> {
    let mut reader = ImageReader::with_format(Cursor::new(bytes), ImageFormat::Png);
    let mut limits = Limits::default();
    (limits.max_image_width, limits.max_image_height) =
        (Some(MAX_TEXTURE_SIDE), Some(MAX_TEXTURE_SIDE));
    reader.limits(limits);
    Some(reader.decode().ok()?.into_rgb8())
}

fn jpeg(bytes: &[u8]) -> Option<RgbImage> {
    let options = DecoderOptions::default()
        .set_max_width(MAX_TEXTURE_SIDE as usize)
        .set_max_height(MAX_TEXTURE_SIDE as usize)
        .jpeg_set_out_colorspace(ColorSpace::RGB);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
    let pixels = decoder.decode().ok()?;
    let (width, height) = decoder.dimensions()?;
    RgbImage::from_raw(width as u32, height as u32, pixels)
}

/// In linear light. The texture repeats.
pub(super) fn sample(image: &RgbImage, at: Vec2) -> Vec3 {
    let pixel =
        |share: f32, side: u32| ((share.rem_euclid(1.0) * side as f32) as u32).min(side - 1);
    let color = image.get_pixel(pixel(at.x, image.width()), pixel(at.y, image.height()));
    color
        .0
        .map(|part| ops::powf(f32::from(part) / 255.0, GAMMA))
        .into()
}

pub(super) fn to_srgb(linear: Vec3) -> [u8; 3] {
    let encode = |part: f32| (ops::powf(part, GAMMA.recip()) * 255.0).round() as u8;
    linear.to_array().map(encode)
}
