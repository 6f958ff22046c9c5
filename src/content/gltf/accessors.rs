//! Reads a glTF file's buffers and accessors.
//!
//! The `gltf` crate's mesh and accessor readers panic on a damaged file, and its validation refuses
//! files that open well enough. So this module follows each index with a bounds check, and gives
//! the crate's `ItemIter` only slices that are known to be whole.

use base64::prelude::{BASE64_STANDARD, Engine};
use bevy::math::{Mat4, Vec4};
use gltf::Gltf;
use gltf::accessor::Item;
use gltf::accessor::util::ItemIter;
use gltf::json::accessor::{ComponentType, GenericComponentType};
use gltf::json::root::Get;
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Index, Root, buffer};
use percent_encoding::percent_decode_str;

use crate::content::limits;

pub(super) const DAMAGED: &str = "the file is damaged; export it again as glTF 2.0";

/// Reads a file beside the glTF one, by its relative path.
pub(super) type Fetch<'a> = dyn FnMut(&str) -> Result<Vec<u8>, String> + 'a;

pub(super) struct GltfFile {
    pub root: Root,
    buffers: Vec<Vec<u8>>,
}

impl GltfFile {
    pub fn parse(bytes: &[u8], fetch: &mut Fetch) -> Result<Self, String> {
        const HEADER: usize = 12;
        let is_binary = bytes.starts_with(b"glTF");
        // The crate subtracts the header's size from this length without checking it.
        let length = bytes.get(8..HEADER).and_then(|four| four.try_into().ok());
        if is_binary && length.map_or(0, u32::from_le_bytes) < HEADER as u32 {
            return Err(DAMAGED.into());
        }
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        let Gltf { document, mut blob } =
            Gltf::from_slice_without_validation(bytes).map_err(|error| match error {
                gltf::Error::Deserialize(error) => format!("it is not glTF 2.0: {error}"),
                _ => DAMAGED.into(),
            })?;
        let root = document.into_json();
        let packed = |name: &&String| name.contains("compression");
        if let Some(name) = root.extensions_required.iter().find(packed) {
            return Err(format!("it needs {name}; export it without compression"));
        }
        let (mut buffers, mut total) = (Vec::new(), 0);
        for buffer in &root.buffers {
            let bytes = match &buffer.uri {
                Some(uri) => resolve(uri, fetch)?,
                None => blob.take().ok_or(DAMAGED)?,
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

    /// Returns each element's first four components, with 1 for those that it lacks.
    pub fn elements(&self, index: Index<Accessor>) -> Result<Vec<Vec4>, String> {
        Ok(self
            .components(index)?
            .into_iter()
            .map(Vec4::from_array)
            .collect())
    }

    pub fn matrices(&self, index: Index<Accessor>) -> Result<Vec<Mat4>, String> {
        Ok(self
            .components(index)?
            .iter()
            .map(Mat4::from_cols_array)
            .collect())
    }

    fn components<const N: usize>(&self, index: Index<Accessor>) -> Result<Vec<[f32; N]>, String> {
        let accessor = self.get(index)?;
        if accessor.count.0 > 3 * limits::TRIANGLES as u64 {
            return Err(too_many_triangles());
        }
        if accessor.sparse.is_some() && accessor.buffer_view.is_none() {
            return Err("it needs sparse accessors; export it without them".into());
        }
        self.read(accessor).ok_or(DAMAGED.into())
    }

    fn read<const N: usize>(&self, accessor: &Accessor) -> Option<Vec<[f32; N]>> {
        let (Valid(GenericComponentType(number)), Valid(shape)) =
            (accessor.component_type, accessor.type_)
        else {
            return None;
        };
        let view = accessor.buffer_view?;
        let start = usize::try_from(accessor.byte_offset.unwrap_or_default().0).ok()?;
        let bytes = self.view(view)?.get(start..)?;
        let length = number.size() * shape.multiplicity();
        let stride = self.root.get(view)?.byte_stride.map_or(length, |by| by.0);
        // An accessor that is not normalised keeps its whole numbers as they are.
        let scale = |max: f32| if accessor.normalized { max } else { 1.0 };
        let element = |i: usize| {
            let bytes = bytes.get(i.checked_mul(stride)?..)?.get(..length)?;
            Some(match number {
                ComponentType::I8 => components(bytes, |it: i8| f32::from(it) / scale(127.0)),
                ComponentType::U8 => components(bytes, |it: u8| f32::from(it) / scale(255.0)),
                ComponentType::I16 => components(bytes, |it: i16| f32::from(it) / scale(32767.0)),
                ComponentType::U16 => components(bytes, |it: u16| f32::from(it) / scale(65535.0)),
                ComponentType::U32 => components(bytes, |it: u32| it as f32),
                ComponentType::F32 => components(bytes, |it: f32| it),
            })
        };
        (0..accessor.count.0 as usize).map(element).collect()
    }
}

/// Reads the first `N` components of one element, and pads them with 1.
fn components<T: Item, const N: usize>(element: &[u8], to_f32: impl Fn(T) -> f32) -> [f32; N] {
    let mut values = ItemIter::new(element, size_of::<T>()).map(to_f32);
    std::array::from_fn(|_| values.next().unwrap_or(1.0))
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
