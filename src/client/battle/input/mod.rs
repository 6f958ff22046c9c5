//! Turns the player's clicks, keys and sticks into battle orders.

pub(super) mod followers;
pub(super) mod gamepad;
pub(super) mod live;
pub(super) mod picking;
pub(super) mod plan;
pub(super) mod preview;
pub(super) mod selection;
pub(super) mod skill_keys;
pub(super) mod steering;
pub(super) mod turns;
