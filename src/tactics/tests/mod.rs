//! Tests of the rules of battle.

mod clocks;
mod deployment;
mod direct_control;
mod enemies;
mod ground;
mod hazards;
mod hunter_and_rowan;
mod invariants;
mod knockback;
mod modifiers;
mod objective_lists;
mod objectives;
mod reactions;
mod routing;
mod sight;
mod skills;
mod statuses;
mod streams;
mod telegraphs;
mod triggers;
mod turns;
