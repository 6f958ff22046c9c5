//! The colour of a glTF material at a point.

use std::collections::BTreeMap;
use std::io::Cursor;
use std::sync::Arc;

use bevy::math::{Affine2, Vec2, Vec3};
use gltf::json::texture::{Info, WrappingMode};
use gltf::json::validation::Checked;
use gltf::json::{Image, Index};
use image::{ImageReader, Limits, RgbImage};

use super::accessors::{DAMAGED, Fetch, GltfFile, resolve};
use crate::content::Rgb;

const MAX_TEXTURE_SIDE: u32 = 4096;
/// The limit on pixels, summed over a file's textures.
const MAX_PIXELS: u64 = 1 << 27;
/// Texels whose sRGB channels differ by more than this make a pattern.
const PATTERN_CONTRAST: u8 = 64;

/// The textures that have been decoded so far, each with its file's bytes, by image index.
#[derive(Default)]
pub(super) struct Textures(BTreeMap<u32, (RgbImage, Vec<u8>)>);

impl Textures {
    pub fn into_files(self) -> BTreeMap<u32, Arc<[u8]>> {
        self.0
            .into_iter()
            .map(|(index, (_, bytes))| (index, bytes.into()))
            .collect()
    }

    /// Returns a material's texture, unless its image is only given by an extension.
    pub fn sampler(
        &mut self,
        document: &GltfFile,
        info: &Info,
        fetch: &mut Fetch,
    ) -> Result<Option<Sampler<'_>>, String> {
        let texture = document.get(info.index)?;
        if document.root.get(texture.source).is_none() && texture.extensions.is_some() {
            return Ok(None);
        }
        let sampler = texture
            .sampler
            .map(|index| document.get(index))
            .transpose()?;
        let moved = info
            .extensions
            .as_ref()
            .and_then(|all| all.texture_transform.as_ref());
        Ok(Some(Sampler {
            image: self.image(document, texture.source, fetch)?,
            index: texture.source.value() as u32,
            uv_set: moved.and_then(|it| it.tex_coord).unwrap_or(info.tex_coord),
            // A positive rotation is anticlockwise, and v runs down.
            transform: moved.map_or(Affine2::IDENTITY, |it| {
                Affine2::from_scale_angle_translation(
                    it.scale.0.into(),
                    -it.rotation.0,
                    it.offset.0.into(),
                )
            }),
            wrap: sampler.map_or([Checked::Invalid; 2], |it| [it.wrap_s, it.wrap_t]),
        }))
    }

    fn image(
        &mut self,
        document: &GltfFile,
        index: Index<Image>,
        fetch: &mut Fetch,
    ) -> Result<&RgbImage, String> {
        let key = index.value() as u32;
        if !self.0.contains_key(&key) {
            let image = document.get(index)?;
            let bytes = match (&image.uri, image.buffer_view) {
                (Some(uri), _) => resolve(uri, fetch)?,
                (None, view) => view
                    .and_then(|view| document.view(view))
                    .ok_or(DAMAGED)?
                    .into(),
            };
            let pixels = self
                .0
                .values()
                .map(|(image, _)| image.pixels().len() as u64);
            if pixels.sum::<u64>() > MAX_PIXELS {
                return Err("its textures are too many and too large".into());
            }

            let image = decode_image(&bytes).map_err(|fault| format!("a texture {fault}"))?;
            self.0.insert(key, (image, bytes));
        }
        Ok(&self.0[&key].0)
    }
}

/// Decodes a PNG or a JPEG, or says what it must be.
pub(crate) fn decode_image(bytes: &[u8]) -> Result<RgbImage, String> {
    let image = decode(bytes).filter(|image| !image.is_empty());
    image
        .ok_or_else(|| format!("must be a PNG or a JPEG, at most {MAX_TEXTURE_SIDE} pixels a side"))
}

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

/// A texture, as one material lays it on.
pub(super) struct Sampler<'a> {
    image: &'a RgbImage,
    /// The index of the image in its file.
    pub index: u32,
    pub uv_set: u32,
    transform: Affine2,
    wrap: [Checked<WrappingMode>; 2],
}

impl Sampler<'_> {
    /// Returns the linear colour at the middle of a triangle, and whether the texture has a pattern
    /// within it. A gradient is no pattern, since its middle stands for it well.
    pub fn paint(&self, uvs: [Vec2; 3]) -> (Vec3, bool) {
        let middle = uvs.into_iter().sum::<Vec2>() / 3.0;
        let color = self.texel(middle);
        let differs =
            |other: Rgb| (0..3).any(|i| other.0[i].abs_diff(color.0[i]) > PATTERN_CONTRAST);
        let near_corners = uvs
            .into_iter()
            .flat_map(|uv| [0.3, 0.55, 0.8].map(|share| middle.lerp(uv, share)));
        (
            color.to_linear(),
            near_corners.map(|uv| self.texel(uv)).any(differs),
        )
    }

    /// Returns a triangle's coordinates for a sampler that repeats. There are none where that would
    /// show something else, or where the triangle lies within a texel, as on a palette.
    pub fn repeating(&self, uvs: [Vec2; 3]) -> Option<[Vec2; 3]> {
        let [a, b, c] = uvs.map(|uv| self.transform.transform_point2(uv));
        let (low, high) = (a.min(b).min(c), a.max(b).max(c));
        let repeats = |axis: usize| {
            matches!(
                self.wrap[axis],
                Checked::Invalid | Checked::Valid(WrappingMode::Repeat)
            ) || (low[axis] > -0.01 && high[axis] < 1.01)
        };
        let texels =
            (high - low) * Vec2::new(self.image.width() as f32, self.image.height() as f32);
        (texels.is_finite() && texels.max_element() > 1.0 && (0..2).all(repeats))
            .then_some([a, b, c])
    }

    fn texel(&self, uv: Vec2) -> Rgb {
        let at = self.transform.transform_point2(uv);
        let pixel = |axis: usize, side: u32| {
            let share = match self.wrap[axis] {
                Checked::Valid(WrappingMode::ClampToEdge) => at[axis],
                Checked::Valid(WrappingMode::MirroredRepeat) => {
                    1.0 - (at[axis].rem_euclid(2.0) - 1.0).abs()
                }
                _ => at[axis].rem_euclid(1.0),
            };
            ((share * side as f32) as u32).min(side - 1)
        };
        Rgb(self
            .image
            .get_pixel(pixel(0, self.image.width()), pixel(1, self.image.height()))
            .0)
    }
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
            let color = image.get_pixel(0, 0).0;
            let errors = color.iter().zip([200, 100, 10]).map(|(a, b)| a.abs_diff(b));
            assert!(errors.max() <= Some(loss), "{format:?}: {color:?}");
            assert_eq!(decode(&encoded(MAX_TEXTURE_SIDE + 1, format)), None);
        }
    }
}
