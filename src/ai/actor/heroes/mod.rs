//! Carries out the heroes' intents on the live clock: standing orders, and following the leader.

pub(super) mod following;
pub(super) mod orders;
