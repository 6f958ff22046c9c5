//! The view of a site's interactables and people, and of dialogue with them.

pub(super) mod dialogue;
pub(super) mod interactables;
pub(super) mod picking;
