//! What the editors do to a file, with no window.
//!
//! The text is the single source of truth. Every edit is a splice into it, so whatever was not
//! touched stays as it was written, comments included.

mod document;
mod draft;
mod handles;
pub(crate) mod map;
mod palette;
mod positions;
mod recovery;
pub(crate) mod roads;
mod ron_tree;
pub(crate) mod schema;
mod splice;
#[cfg(test)]
mod tests;

pub(crate) use document::{Document, DocumentKind};
pub(crate) use handles::{EntryTransform, Handle, HandleKind};
pub(crate) use palette::PaletteItem;
pub(crate) use positions::MapPosition;
pub(crate) use recovery::RecoveryDraft;
pub(crate) use ron_tree::{RonNode, RonTree, number, pair, quoted};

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
