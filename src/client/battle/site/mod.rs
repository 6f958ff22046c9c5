//! The view of what a site holds: its things and people, and the talk with them.

pub(super) mod dialogue;
pub(super) mod pointing;
pub(super) mod things;
