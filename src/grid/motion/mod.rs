//! Continuous movement: the spatial grid, local avoidance, and the character controller.

pub(super) mod avoidance;
pub(super) mod crossing;
pub(super) mod jump;
pub(super) mod spatial;
