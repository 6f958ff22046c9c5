//! The turn clock: phases, moves and their undoing, and the threat of the horde's next phase.

pub(super) mod movement;
pub(super) mod rounds;
pub(super) mod threat;
