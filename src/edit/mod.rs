//! What the editors do to a file, with no window.
//!
//! The text is the single source of truth. Every edit is a splice into it, so whatever was not
//! touched stays as it was written, comments included.

mod document;
mod draft;
mod handles;
pub(crate) mod map;
mod outline;
mod places;
mod recovery;
pub(crate) mod roads;
pub(crate) mod schema;
mod splice;
mod stamps;
#[cfg(test)]
mod tests;

pub(crate) use document::{Document, DocumentKind};
pub(crate) use handles::{EntryTransform, Handle, HandleKind};
pub(crate) use outline::{RonNode, RonTree, number, pair, quoted};
pub(crate) use places::MapPosition;
pub(crate) use recovery::RecoveryDraft;
pub(crate) use stamps::PaletteItem;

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
