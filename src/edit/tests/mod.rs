//! Tests of editing, and the helpers that they share.

mod files;
mod new_entries;
mod properties;
mod schema;
mod selections;
mod splices;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bevy::math::{IVec2, Rect, Vec2};
use proptest::prelude::*;
use proptest::sample::Index;
use strum::VariantArray;

use super::map::{BrushValue, rectangle};
use super::schema::{FieldSchema, LEVEL, ValueShape, WORLD, WhenAbsent};
use super::*;
use crate::campaign::{DataFolder, initial_battle};
use crate::content::{Diagnostics, LoadedScenario, UnsavedFile, builtin_path, file_name};
use crate::grid::{Cell, Terrain};
use crate::overworld::Atlas;
use crate::testing::{content, folder, seeded, valid};

const HAND_WRITTEN: &str = r###"// The yard behind the mill.
Level(
    name:   "Yard", // Kept short for the top bar.
    map: [
        "......", // The lane.
        "..##..",
        "....d.",
    ],
    legend: {'d': "draugr"},
    party: [
        (kind: "warden", at: ( 0,0 )), /* leads */
        (kind: "gale", at: (0, 1)),
    ],
    props: [(model: "pine", at: (5.250, 0.0), scale: 0.50)],
    things: [(is: Gate, at: (1, 2))],
    triggers: [(at: (1, 0), deeds: [Open((1, 2))])],
)
"###;

const THREE_PLACES: &str = r#"(start: "a",
    locations: [(id: "a", at: (0, 0)), (id: "b", at: (30, 0)), (id: "c", at: (0, 30))],
    roads: [(from: "a", to: "b", via: [(10, 5), (20, 5)]), (from: "c", to: "a"), (from: "b", to: "c")])"#;

fn open(path: &Path) -> Document {
    valid(|found| Document::open(path, found))
}

fn data_in(folder: &Path) -> DataFolder {
    DataFolder::new(Some(folder.join("data")))
}

fn context(kind: DocumentKind) -> EditContext {
    EditContext {
        fields: kind.fields(),
        content: content(),
        folder: Arc::default(),
    }
}

/// Puts down the first palette item of a group or a label, and returns its path.
fn put(level: &mut RonTree, name: &str, at: Vec2, selected: &str) -> String {
    let context = context(DocumentKind::Level);
    let items = PaletteItem::all(level, &context);
    let item = items
        .iter()
        .find(|it| it.group == name || it.label == name)
        .unwrap();
    level.place_item(item, at, at, selected, &context).unwrap()
}
