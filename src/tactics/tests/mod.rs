mod ground;
mod invariants;
mod knocks;
mod marks;
mod objectives;
mod skills;
mod statuses;
mod turns;
