//! Writes coloured triangles as a binary glTF file.

use std::collections::BTreeMap;

use bevy::color::{ColorToComponents, LinearRgba, Srgba};
use bevy::math::Vec3;
use serde_json::{Value, json};

/// A colour in hex, and its brightness in percent.
pub type Paint = (&'static str, u8);
/// The triangles of each named mesh, by their paint.
pub type Meshes = BTreeMap<&'static str, BTreeMap<Paint, Vec<[Vec3; 3]>>>;

/// Returns each corner once, and the index of each in turn. That halves the file, which the game embeds.
fn indexed(corners: &[Vec3]) -> (Vec<Vec3>, Vec<u16>) {
    let (mut unique, mut seen) = (Vec::new(), BTreeMap::new());
    let index = |corner: &Vec3| {
        *seen
            .entry(corner.to_array().map(f32::to_bits))
            .or_insert_with(|| {
                unique.push(*corner);
                u16::try_from(unique.len() - 1).expect("no colour has so many corners")
            })
    };
    let order = corners.iter().map(index).collect();
    (unique, order)
}

/// Returns a binary glTF file of the meshes, and of the `nodes` that have none.
pub fn glb(meshes: &Meshes, mut nodes: Vec<Value>) -> Vec<u8> {
    let (mut bytes, mut accessors, mut materials, mut listed) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    let mut indices = Vec::new();
    for (name, by_color) in meshes {
        let mut primitives = Vec::new();
        for (&(color, brightness), triangles) in by_color {
            let (corners, order) = indexed(triangles.as_flattened());
            let [min, max] =
                [Vec3::min, Vec3::max].map(|pick| corners.iter().copied().reduce(pick));
            let linear = LinearRgba::from(Srgba::hex(color).expect("it is six hex digits"));
            let linear = (linear * f32::from(brightness) / 100.0)
                .to_vec3()
                .min(Vec3::ONE)
                .extend(1.0);
            primitives.push(json!({ "attributes": { "POSITION": accessors.len() }, "indices": accessors.len() + 1, "material": materials.len() }));
            materials.push(json!({ "pbrMetallicRoughness": { "baseColorFactor": linear, "metallicFactor": 0 } }));
            accessors.push(json!({ "bufferView": 0, "byteOffset": bytes.len(), "componentType": 5126, "type": "VEC3", "count": corners.len(), "min": min, "max": max }));
            accessors.push(json!({ "bufferView": 1, "byteOffset": indices.len(), "componentType": 5123, "type": "SCALAR", "count": order.len() }));
            indices.extend(order.into_iter().flat_map(u16::to_le_bytes));
            bytes.extend(
                corners
                    .iter()
                    .flat_map(Vec3::to_array)
                    .flat_map(f32::to_le_bytes),
            );
        }
        nodes.push(json!({ "name": name, "mesh": listed.len() }));
        listed.push(json!({ "primitives": primitives }));
    }
    let views = json!([
        { "buffer": 0, "byteLength": bytes.len(), "byteStride": 12 },
        { "buffer": 0, "byteOffset": bytes.len(), "byteLength": indices.len() },
    ]);
    bytes.extend(indices);
    bytes.resize(bytes.len().next_multiple_of(4), 0);
    let lantern = json!({ "type": "point", "color": [1.0, 0.45, 0.12], "intensity": 4000 });
    let mut text = json!({
        "asset": { "version": "2.0" },
        "extensionsUsed": ["KHR_lights_punctual"],
        "extensions": { "KHR_lights_punctual": { "lights": [lantern] } },
        "scenes": [{ "nodes": Vec::from_iter(0..nodes.len()) }],
        "nodes": nodes,
        "meshes": listed,
        "materials": materials,
        "accessors": accessors,
        "bufferViews": views,
        "buffers": [{ "byteLength": bytes.len() }],
    })
    .to_string()
    .into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let length = |length: usize| (length as u32).to_le_bytes();
    let header = [
        *b"glTF",
        length(2),
        length(28 + text.len() + bytes.len()),
        length(text.len()),
        *b"JSON",
    ];
    [
        header.as_flattened(),
        &text,
        &length(bytes.len()),
        b"BIN\0",
        &bytes,
    ]
    .concat()
}
