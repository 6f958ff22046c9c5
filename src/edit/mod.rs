//! What the editors do to a file, with no window.
//!
//! The text is the only copy of the truth. Every edit is a splice into it, so whatever was not touched
//! stays as it was written, comments included.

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

pub(crate) use document::{Document, Kind};
pub(crate) use handles::{Frame, Grip, Handle};
pub(crate) use outline::{Node, Outline, number, pair, quoted};
pub(crate) use places::Place;
pub(crate) use recovery::Recovery;
pub(crate) use stamps::Stamp;

/// From `one_way` to `One way`.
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
