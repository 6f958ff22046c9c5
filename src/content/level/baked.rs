//! `*.level.bin`: a level with its grid baked and its glTF props inside it.
//!
//! ```text
//! 8 bytes of magic | version, u16 | xxh3 of the rest, u64 | deflated postcard of `Payload`, of any images, and of any textures
//! ```
//!
//! Everything small stays RON inside the payload, so that a new level field needs no new version.

use std::collections::BTreeMap;

use bevy::math::IVec2;
use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::decompress_to_vec_with_limit;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::file::LevelFile;
use super::shaping::MapCanvas;
use super::{Level, UncheckedLevel};
use crate::content::read::{Diagnostic, Diagnostics, Report, Source, Version};
use crate::content::{Content, GltfMesh, Id, Model, limits, to_ron};
use crate::grid::{Cell, Terrain};

/// The magic bytes are not text, and any conversion of line endings breaks them.
const MAGIC: &[u8; 8] = b"\x89BML\r\n\x1a\n";
const VERSION: u16 = 1;
const DAMAGED: &str =
    "this baked level is cut short or damaged; bake it again from its `.level.ron`";
const HEIGHTS: u8 = 10;
const UNDER_A_PROP: u8 = 0x80;

#[derive(Serialize, Deserialize)]
struct Payload<'a> {
    /// The level's RON without its map, and with its legend and prefabs expanded.
    fields: String,
    width: u16,
    /// A byte for each cell: ten times its terrain's index, plus its height, plus `UNDER_A_PROP`.
    cells: &'a [u8],
    gltf_meshes: BTreeMap<Id<Model>, GltfMesh>,
}

pub(crate) fn is_baked(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC)
}

/// Returns the RON that a baked level holds.
pub(crate) fn baked_fields(bytes: &[u8]) -> Option<String> {
    Some(
        postcard::from_bytes::<Payload>(&strip_header(bytes).ok()?)
            .ok()?
            .fields,
    )
}

impl Level {
    pub fn bake(&self) -> Vec<u8> {
        let mut file = LevelFile {
            name: Some(self.name.clone()),
            ..self.origin.file.clone()
        };
        file.props.iter_mut().for_each(|prop| prop.blocks = false);
        let pack = |cell| {
            let is_it = |&terrain: &Terrain| terrain == self.grid.terrain(cell);
            let terrain = Terrain::ALL.iter().position(is_it).unwrap_or_default() as u8;
            let under_a_prop = u8::from(self.under_props.contains(&cell)) * UNDER_A_PROP;
            terrain * HEIGHTS + self.grid.height(cell) + under_a_prop
        };
        let cells: Vec<u8> = self.grid.cells().map(pack).collect();
        let payload = Payload {
            fields: to_ron(&file, 2),
            width: self.grid.size().x as u16,
            cells: &cells,
            gltf_meshes: self.gltf_meshes.clone(),
        };
        let textures: Vec<_> = self.gltf_meshes.values().map(|it| &it.texturing).collect();
        let has_textures = textures.iter().any(|it| !it.faces.is_empty());
        let bytes = match (self.images.is_empty(), has_textures) {
            (true, false) => postcard::to_allocvec(&payload),
            (false, false) => postcard::to_allocvec(&(payload, &self.images)),
            (_, true) => postcard::to_allocvec(&(payload, &self.images, textures)),
        };
        add_header(&bytes.expect("a level holds only plain data"))
    }

    pub(crate) fn read_baked(
        name: &str,
        bytes: &[u8],
        content: &Content,
        diagnostics: &mut Diagnostics,
    ) -> Option<Self> {
        let about = |fault: &str| Diagnostic::about(name, fault);
        let payload = diagnostics.keep(strip_header(bytes).map_err(|fault| about(&fault)))?;
        let opened = postcard::take_from_bytes(&payload).ok().and_then(
            |(mut payload, rest): (Payload, _)| {
                let (images, rest) = take_or_default(rest)?;
                let (textures, _): (Vec<_>, _) = take_or_default(rest)?;
                for (mesh, texturing) in payload.gltf_meshes.values_mut().zip(textures) {
                    mesh.texturing = texturing;
                }
                Some((canvas_of(&payload)?, payload, images))
            },
        );
        let (canvas, payload, images): (_, Payload, _) =
            diagnostics.keep(opened.ok_or_else(|| about(DAMAGED)))?;
        let source = diagnostics.keep(Source::decode(name, payload.fields.as_bytes()))?;
        let draft = UncheckedLevel {
            file: diagnostics.keep(source.parse())?,
            canvas: Some(canvas),
            gltf_meshes: payload.gltf_meshes,
            sculpted: None,
            images,
            report: Report::default(),
            is_self_contained: false,
        };
        draft.finish(&source, content, diagnostics)
    }
}

/// Reads a section that a file may end before.
fn take_or_default<T: Default + DeserializeOwned>(bytes: &[u8]) -> Option<(T, &[u8])> {
    match bytes {
        [] => Some(Default::default()),
        bytes => postcard::take_from_bytes(bytes).ok(),
    }
}

pub(crate) fn add_header(payload: &[u8]) -> Vec<u8> {
    let body = compress_to_vec(payload, 6);
    let (version, sum) = (VERSION.to_le_bytes(), xxh3_64(&body).to_le_bytes());
    [MAGIC.as_slice(), &version, &sum, &body].concat()
}

pub(crate) fn strip_header(bytes: &[u8]) -> Result<Vec<u8>, String> {
    let Some(rest) = bytes.strip_prefix(MAGIC) else {
        let foreign = "this is not a baked Barrowmarch level; `barrowmarch bake` writes those";
        return Err(if MAGIC.starts_with(bytes) {
            DAMAGED
        } else {
            foreign
        }
        .into());
    };
    let (version, rest) = rest.split_first_chunk().ok_or(DAMAGED)?;
    <Version>::try_from(u64::from(u16::from_le_bytes(*version)))?;
    let (sum, body) = rest.split_first_chunk().ok_or(DAMAGED)?;
    if u64::from_le_bytes(*sum) != xxh3_64(body) {
        return Err(DAMAGED.into());
    }
    decompress_to_vec_with_limit(body, limits::SAVE_BYTES as usize).map_err(|_| DAMAGED.into())
}

fn canvas_of(payload: &Payload) -> Option<MapCanvas> {
    let width = usize::from(payload.width);
    let height = payload.cells.len().checked_div(width)?;
    let fits = |side| (1..=limits::MAP_SIDE).contains(&side);
    if !fits(width) || !fits(height) || width * height != payload.cells.len() {
        return None;
    }
    let cells = payload.cells.iter().map(|cell| cell & !UNDER_A_PROP);
    let kind = |cell: u8| usize::from(cell / HEIGHTS);
    if kind(cells.clone().max()?) >= Terrain::ALL.len() {
        return None;
    }
    let under_props = (0..payload.cells.len()).filter(|&i| payload.cells[i] >= UNDER_A_PROP);
    Some(MapCanvas {
        size: IVec2::new(width as i32, height as i32),
        terrain: cells.clone().map(|cell| Terrain::ALL[kind(cell)]).collect(),
        heights: cells.map(|cell| cell % HEIGHTS).collect(),
        under_props: under_props
            .map(|i| Cell::new((i % width) as i32, (i / width) as i32))
            .collect(),
    })
}
