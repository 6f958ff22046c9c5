//! The colour of a glTF material at a point.

use std::collections::BTreeMap;
use std::io::Cursor;

use bevy::math::{Vec2, Vec3};
use gltf::json::{Index, Texture};
use image::{ImageReader, Limits, RgbImage};

use super::accessors::{DAMAGED, Fetch, GltfFile, resolve};
use crate::content::Rgb;

const MAX_TEXTURE_SIDE: u32 = 4096;
/// The limit on pixels, summed over a file's textures.
const MAX_PIXELS: u64 = 1 << 27;

/// The textures that have been decoded so far, by image index.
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

            let image = decode(&bytes).filter(|image| !image.is_empty()).ok_or_else(|| {
                format!(
                    "a texture must be a PNG or a JPEG, at most {MAX_TEXTURE_SIDE} pixels a side"
                )
            })?;
            self.0.insert(index.value(), image);
        }
        Ok(&self.0[&index.value()])
    }
}

/// Decodes a PNG or a JPEG.
fn decode(bytes: &[u8]) -> Option<RgbImage> {
    let mut reader = ImageReader::new(Cursor::new(bytes))
        .with_guessed_format()
        .ok()?;
    let mut limits = Limits::default();
    (limits.max_image_width, limits.max_image_height) =
        (Some(MAX_TEXTURE_SIDE), Some(MAX_TEXTURE_SIDE));
    reader.limits(limits);
    Some(reader.decode().ok()?.into_rgb8())
}

/// Returns the linear colour of the texel at `at`. The texture repeats.
pub(super) fn sample(image: &RgbImage, at: Vec2) -> Vec3 {
    let pixel =
        |share: f32, side: u32| ((share.rem_euclid(1.0) * side as f32) as u32).min(side - 1);
    let color = image.get_pixel(pixel(at.x, image.width()), pixel(at.y, image.height()));
    Rgb(color.0).to_linear()
}

#[cfg(test)]
mod tests {
    use image::ImageFormat;

    use super::*;

    fn encoded(width: u32, format: ImageFormat) -> Vec<u8> {
        let mut bytes = Cursor::new(Vec::new());
        let image = RgbImage::from_pixel(width, 1, image::Rgb([200, 100, 10]));
        image.write_to(&mut bytes, format).unwrap();
        bytes.into_inner()
    }

    #[test]
    fn a_png_or_a_jpeg_keeps_its_colour_unless_it_is_too_large() {
        for (format, loss) in [(ImageFormat::Png, 0), (ImageFormat::Jpeg, 3)] {
            let image = decode(&encoded(8, format)).unwrap();
            let color = Rgb::from_linear(sample(&image, Vec2::ZERO)).0;
            let errors = color.iter().zip([200, 100, 10]).map(|(a, b)| a.abs_diff(b));
            assert!(errors.max() <= Some(loss), "{format:?}: {color:?}");
            assert_eq!(decode(&encoded(MAX_TEXTURE_SIDE + 1, format)), None);
        }
    }
}
