//! The textures of imported models, as the layers of one array. So the one material draws them all,
//! and a chunk of scenery can hold any number.

use std::sync::Arc;

use bevy::asset::RenderAssetUsages;
use bevy::image::{ImageAddressMode, ImageSampler, ImageSamplerDescriptor};
use bevy::prelude::*;
use bevy::render::render_resource::{
    Extent3d, TextureDimension, TextureFormat, TextureViewDescriptor, TextureViewDimension,
};
use image::RgbImage;
use image::imageops::{FilterType, resize};

use super::{Materials, SceneMaterial};
use crate::client::state::{AddFrameSystems, FrameSystems};
use crate::content::decode_image;

/// Every texture is scaled to a square of this side, which is more than a model covers on the screen.
const SIDE: u32 = 512;
/// A face whose texture would be past this many gets its one colour.
const MAX_TEXTURES: usize = 63;

pub(super) fn plugin(app: &mut App) {
    app.add_frame_systems(
        FrameSystems::AfterCamera,
        upload.run_if(resource_changed::<TextureArray>),
    );
}

/// The files of the layers that follow the first, which is white for faces that have no texture.
#[derive(Resource, Default)]
pub(crate) struct TextureArray(Vec<Arc<[u8]>>);

impl TextureArray {
    /// Returns the layer of a PNG or a JPEG, which is added if it is new.
    pub(super) fn layer_of(&mut self, file: &Arc<[u8]>) -> Option<f32> {
        if !self.0.contains(file) && self.0.len() < MAX_TEXTURES {
            self.0.push(file.clone());
        }
        Some(self.0.iter().position(|it| it == file)? as f32 + 1.0)
    }
}

fn upload(
    (array, materials): (Res<TextureArray>, Res<Materials>),
    (mut images, mut assets): (ResMut<Assets<Image>>, ResMut<Assets<SceneMaterial>>),
    mut uploaded: Local<Vec<Arc<[u8]>>>,
) {
    if uploaded.starts_with(&array.0) {
        return;
    }
    uploaded.clone_from(&array.0);
    let image = images.add(array_of(&array.0));
    for MeshMaterial3d(handle) in materials.lit() {
        if let Some(mut material) = assets.get_mut(handle) {
            material.textures = Some(image.clone());
        }
    }
}

fn array_of(files: &[Arc<[u8]>]) -> Image {
    let white = || RgbImage::from_pixel(1, 1, image::Rgb([255; 3]));
    let pictures = files
        .iter()
        .map(|file| decode_image(file).unwrap_or_else(|_| white()));
    let levels = SIDE.ilog2() + 1;
    let mut data = Vec::new();
    for mut picture in [white()].into_iter().chain(pictures) {
        for side in (0..levels).map(|level| SIDE >> level) {
            // A small texture is a palette or pixel art, whose colours must not run together.
            let filter = if picture.width() < side / 4 {
                FilterType::Nearest
            } else {
                FilterType::Triangle
            };
            picture = resize(&picture, side, side, filter);
            data.extend(
                picture
                    .pixels()
                    .flat_map(|it| [it[0], it[1], it[2], u8::MAX]),
            );
        }
    }
    let size = Extent3d {
        width: SIDE,
        height: SIDE,
        depth_or_array_layers: files.len() as u32 + 1,
    };
    let format = TextureFormat::Rgba8UnormSrgb;
    let mut image = Image::new_uninit(
        size,
        TextureDimension::D2,
        format,
        RenderAssetUsages::RENDER_WORLD,
    );
    (image.data, image.texture_descriptor.mip_level_count) = (Some(data), levels);
    image.texture_view_descriptor = Some(TextureViewDescriptor {
        dimension: Some(TextureViewDimension::D2Array),
        ..default()
    });
    image.sampler = ImageSampler::Descriptor(ImageSamplerDescriptor {
        address_mode_u: ImageAddressMode::Repeat,
        address_mode_v: ImageAddressMode::Repeat,
        ..ImageSamplerDescriptor::linear()
    });
    image
}
