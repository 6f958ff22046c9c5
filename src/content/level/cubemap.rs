//! Cubemaps for the skybox and the environment: an image beside the level, or a sky painted by code.

use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::file::LevelFile;
use crate::content::Rgb;
use crate::content::gltf::{ReferencedFiles, decode_image, portable_path};
use crate::content::read::Report;

/// The bytes of each image that a level names, by its name.
pub(super) type ImageFiles = std::collections::BTreeMap<String, Vec<u8>>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) enum CubemapSource {
    /// A panorama that is twice as wide as it is tall, or six square faces in a row or a column.
    Image(String),
    /// The level's `sky`, with weather.
    Painted {
        /// The share of the sky that is clouded, from 0 to 1.
        #[serde(default)]
        clouds: f32,
        /// How many stars there are, from 0 to 1.
        #[serde(default)]
        stars: f32,
        #[serde(default)]
        aurora: Option<Rgb>,
        /// The colour of a range of mountains along the horizon.
        #[serde(default)]
        peaks: Option<Rgb>,
    },
}

/// A cubemap's source, with its image decoded if it has one.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Cubemap {
    pub source: CubemapSource,
    pub image: Option<Arc<image::RgbImage>>,
}

impl LevelFile {
    fn cubemaps(&self) -> [(&'static str, Option<&CubemapSource>); 2] {
        [
            ("skybox", self.skybox.as_ref()),
            ("environment_map", self.environment_map.as_ref()),
        ]
    }
}

pub(super) fn read_images(
    file: &LevelFile,
    referenced_files: &mut ReferencedFiles,
    report: &mut Report,
) -> ImageFiles {
    let read = |(path, source): (_, Option<&CubemapSource>)| {
        let CubemapSource::Image(name) = source? else {
            return None;
        };
        let bytes = referenced_files.read(Path::new(&portable_path(name)));
        Some((
            name.clone(),
            bytes.map_err(|fault| report.error(path, fault)).ok()?,
        ))
    };
    file.cubemaps().into_iter().filter_map(read).collect()
}

/// Checks the skybox and the environment map, and returns each that is valid.
pub(super) fn check(
    file: &LevelFile,
    images: &ImageFiles,
    report: &mut Report,
) -> [Option<Cubemap>; 2] {
    file.cubemaps().map(|(path, source)| {
        let image = match source? {
            CubemapSource::Painted { clouds, stars, .. } => {
                let is_valid = report.within(format!("{path}.clouds"), *clouds, 0.0..=1.0)
                    & report.within(format!("{path}.stars"), *stars, 0.0..=1.0);
                is_valid.then_some(None)?
            }
            CubemapSource::Image(name) => {
                let image = decode_image(images.get(name)?).and_then(check_layout);
                Some(Arc::new(
                    image
                        .map_err(|fault| report.error(path, format!("`{name}` {fault}")))
                        .ok()?,
                ))
            }
        };
        Some(Cubemap {
            source: source?.clone(),
            image,
        })
    })
}

fn check_layout(image: image::RgbImage) -> Result<image::RgbImage, String> {
    match image.dimensions() {
        (width, height) if width == 2 * height || width == 6 * height || height == 6 * width => {
            Ok(image)
        }
        (width, height) => Err(format!(
            "is {width} × {height}; it must be a panorama of 2 × 1, or six square faces in a row or a column"
        )),
    }
}
