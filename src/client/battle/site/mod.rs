//! The view of a site's interactables and people, and of dialogue with them.

pub(super) mod dialogue;
pub(super) mod pointing;
pub(super) mod things;
