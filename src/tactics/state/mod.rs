//! The state of a battle: the battlefield, its units, what each pack knows, and the validation of a
//! saved one.

pub(super) mod awareness;
pub(super) mod battlefield;
mod roster;
pub(super) mod unit;
pub(super) mod validate;

pub(super) mod watch;
