//! The live clock: real-time movement, direct control, the flame jet, moving platforms and
//! checkpoints.

mod carry_over;
pub(super) mod checkpoints;
pub(super) mod clock;
pub(super) mod direct_control;
pub(super) mod flame;
pub(super) mod movement;
pub(super) mod platforms;
