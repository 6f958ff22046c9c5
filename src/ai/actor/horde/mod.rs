//! Carries out the enemies' intents: their attacks, their moves, the waiting queue, and surrounding
//! the party.

pub(super) mod attacks;
pub(super) mod movement;
pub(super) mod queue;
pub(super) mod surround;
