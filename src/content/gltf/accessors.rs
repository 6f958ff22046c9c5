//! A glTF file's bytes and numbers. The `gltf` crate's own readers trust the file, and panic on a
//! damaged one, so only its types are used.

use base64::prelude::{BASE64_STANDARD, Engine};
use bevy::math::Vec4;
use gltf::json::accessor::{ComponentType, GenericComponentType};
use gltf::json::root::Get;
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Index, Root, buffer};
use percent_encoding::percent_decode_str;

use crate::content::limits;

pub(super) const DAMAGED: &str = "the file is damaged; export it again as glTF 2.0";

/// Gives the bytes of a file beside the glTF one.
pub(super) type Fetch<'a> = dyn FnMut(&str) -> Result<Vec<u8>, String> + 'a;

pub(super) struct GltfFile {
    pub root: Root,
    buffers: Vec<Vec<u8>>,
}

impl GltfFile {
    pub fn parse(bytes: &[u8], fetch: &mut Fetch) -> Result<Self, String> {
        const HEADER: usize = 12;
        let (json, mut binary) = if bytes.starts_with(b"glTF") {
            let length = bytes.get(8..HEADER).and_then(|four| four.try_into().ok());
            if length.map_or(0, u32::from_le_bytes) < HEADER as u32 {
                return Err(DAMAGED.into());
            }
            let glb = gltf::Glb::from_slice(bytes).map_err(|_| DAMAGED)?;
            (glb.json, glb.bin)
        } else {
            let unmarked = bytes.strip_prefix("\u{feff}".as_bytes());
            (unmarked.unwrap_or(bytes).into(), None)
        };
        let root =
            Root::from_slice(&json).map_err(|error| format!("it is not glTF 2.0: {error}"))?;
        let packed = |name: &&String| name.contains("compression");
        if let Some(name) = root.extensions_required.iter().find(packed) {
            return Err(format!("it needs {name}; export it without compression"));
        }
        let (mut buffers, mut total) = (Vec::new(), 0);
        for buffer in &root.buffers {
            let bytes = match &buffer.uri {
                Some(uri) => resolve(uri, fetch)?,
                None => binary.take().ok_or(DAMAGED)?.into_owned(),
            };
            total += bytes.len() as u64;
            if total > limits::FILE_BYTES {
                let limit = limits::FILE_BYTES >> 20;
                return Err(format!(
                    "its buffers are larger than the limit of {limit} MiB"
                ));
            }
            buffers.push(bytes);
        }
        Ok(Self { root, buffers })
    }

    pub fn get<T>(&self, index: Index<T>) -> Result<&T, &'static str>
    where
        Root: Get<T>,
    {
        self.root.get(index).ok_or(DAMAGED)
    }

    pub fn view(&self, index: Index<buffer::View>) -> Option<&[u8]> {
        let view = self.root.get(index)?;
        let start = usize::try_from(view.byte_offset.unwrap_or_default().0).ok()?;
        let rest = self.buffers.get(view.buffer.value())?.get(start..)?;
        rest.get(..usize::try_from(view.byte_length.0).ok()?)
    }

    /// Each element's first four numbers, with 1 for those that it lacks.
    pub fn elements(&self, index: Index<Accessor>) -> Result<Vec<Vec4>, String> {
        let accessor = self.get(index)?;
        if accessor.count.0 > 3 * limits::TRIANGLES as u64 {
            return Err(too_many_triangles());
        }
        self.read(accessor).ok_or(DAMAGED.into())
    }

    fn read(&self, accessor: &Accessor) -> Option<Vec<Vec4>> {
        let (Valid(GenericComponentType(number)), Valid(shape)) =
            (accessor.component_type, accessor.type_)
        else {
            return None;
        };
        let (view, size) = (accessor.buffer_view?, number.size());
        let start = usize::try_from(accessor.byte_offset.unwrap_or_default().0).ok()?;
        let bytes = self.view(view)?.get(start..)?;
        let length = size * shape.multiplicity();
        let stride = self.root.get(view)?.byte_stride.map_or(length, |by| by.0);
        let element = |i: usize| {
            let bytes = bytes.get(i.checked_mul(stride)?..)?.get(..length)?;
            let mut element = Vec4::ONE;
            for (axis, bytes) in bytes.chunks(size).take(4).enumerate() {
                let (value, most) = decode(number, bytes)?;
                element[axis] = if accessor.normalized {
                    value / most
                } else {
                    value
                };
            }
            Some(element)
        };
        (0..accessor.count.0 as usize).map(element).collect()
    }
}

/// A number, and what stands for 1 where it is normalised.
fn decode(number: ComponentType, bytes: &[u8]) -> Option<(f32, f32)> {
    Some(match number {
        ComponentType::I8 => (i8::from_le_bytes(bytes.try_into().ok()?).into(), 127.0),
        ComponentType::U8 => (u8::from_le_bytes(bytes.try_into().ok()?).into(), 255.0),
        ComponentType::I16 => (i16::from_le_bytes(bytes.try_into().ok()?).into(), 32767.0),
        ComponentType::U16 => (u16::from_le_bytes(bytes.try_into().ok()?).into(), 65535.0),
        ComponentType::U32 => (u32::from_le_bytes(bytes.try_into().ok()?) as f32, 1.0),
        ComponentType::F32 => (f32::from_le_bytes(bytes.try_into().ok()?), 1.0),
    })
}

pub(super) fn resolve(uri: &str, fetch: &mut Fetch) -> Result<Vec<u8>, String> {
    match uri
        .strip_prefix("data:")
        .and_then(|data| data.split_once(";base64,"))
    {
        Some((_, data)) => BASE64_STANDARD.decode(data).map_err(|_| DAMAGED.into()),
        None => fetch(&percent_decode_str(uri).decode_utf8_lossy()),
    }
}

pub(super) fn too_many_triangles() -> String {
    format!(
        "it has more triangles than the limit of {}",
        limits::TRIANGLES
    )
}
