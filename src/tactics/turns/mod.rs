//! The turn clock: phases, moves and their undoing, and walking up to a target.

pub(super) mod approach;
pub(super) mod movement;
pub(super) mod rounds;
