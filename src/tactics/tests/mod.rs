mod invariants;
mod knocks;
mod skills;
mod turns;
