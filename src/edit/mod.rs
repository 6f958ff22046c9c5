//! What the editors do to a file, with no window.
//!
//! The text is the single source of truth. Every edit is a splice into it, so whatever was not
//! touched stays as it was written, comments included.

mod clipboard;
mod context;
mod dialogue;
mod document;
mod draft;
mod free_cells;
mod handles;
mod kind;
mod letters;
mod links;
pub(crate) mod map;
mod naming;
mod new_entries;
mod palette;
mod positions;
mod prefabs;
mod recovery;
pub(crate) mod roads;
mod ron_tree;
pub(crate) mod schema;
mod selection;
mod splice;
mod stage;
#[cfg(test)]
mod tests;

pub(crate) use clipboard::Clip;
pub(crate) use context::{EditContext, FolderIndex};
pub(crate) use dialogue::DialogueNode;
pub(crate) use document::Document;
pub(crate) use draft::Draft;
pub(crate) use handles::{EntryTransform, Handle, HandleKind};
pub(crate) use kind::DocumentKind;
pub(crate) use links::{Link, LinkKind};
pub(crate) use naming::flag_in;
pub(crate) use palette::{PaletteItem, Picture};
pub(crate) use positions::MapPosition;
pub(crate) use recovery::RecoveryDraft;
pub(crate) use ron_tree::{RonNode, RonTree, number, pair, quoted};
pub(crate) use selection::Selection;
pub(crate) use stage::Demonstration;

/// Turns a field's name into a label: `one_way` becomes `One way`.
pub(crate) fn title(name: &str) -> String {
    let mut letters = name
        .chars()
        .map(|letter| if letter == '_' { ' ' } else { letter });
    letters
        .next()
        .into_iter()
        .flat_map(char::to_uppercase)
        .chain(letters)
        .collect()
}

/// Returns a model's id, or the name of its file without its folders and endings.
pub(crate) fn model_name(model: &str) -> &str {
    let file = model.rsplit(['/', '\\']).next().unwrap_or(model);
    file.split('.').next().unwrap_or(file)
}
