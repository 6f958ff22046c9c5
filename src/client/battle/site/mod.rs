//! The view of a site's interactables and people, and of dialogue with them.

// No wildcard arms here, so that the compiler lists each place that a new interactable needs.
#![warn(clippy::wildcard_enum_match_arm)]

pub(super) mod dialogue;
pub(super) mod interactables;
pub(super) mod picking;
