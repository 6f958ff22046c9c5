//! The results of orders. Each outcome holds all that a view needs, because the rules have moved on
//! by the time that it is shown.

// No wildcard arms here, so that the compiler lists each place that a new variant needs.
#![warn(clippy::wildcard_enum_match_arm)]

use bevy::prelude::Message;

use super::{Battlefield, Refusal, Unit, UnitId, Verdict};
use crate::content::{Animation, Id, Particles, Side, Skill, Sound, Status};
use crate::grid::{Cell, Terrain};
use bevy::math::IVec2;

#[derive(Message, Clone, Debug, PartialEq)]
pub(crate) enum Outcome {
    /// A battle opened, or started over.
    Began(Box<Battlefield>),
    /// A side's phase began. On the live clock, each round begins as the party's.
    PhaseBegan {
        round: u32,
        side: Side,
    },
    /// Everyone has settled on a cell, and the party's phase follows.
    TurnsBegan,
    /// No enemy is alert, or the party stays on after its victory, so the live clock runs again.
    TurnsEnded,
    Moved {
        unit: UnitId,
        path: Vec<Cell>,
    },
    MoveUndone {
        unit: UnitId,
        to: Cell,
    },
    /// A hero took its place before the fight.
    Deployed {
        unit: UnitId,
        to: Cell,
    },
    /// A skill took effect. The outcomes that follow, up to those of the next order, are its
    /// results.
    UsedSkill {
        unit: UnitId,
        skill: Id<Skill>,
        from: Cell,
        aim: Cell,
        targets: Vec<(UnitId, Cell)>,
        melee: bool,
    },
    /// A skill with a delay was begun. `UsedSkill` follows when it falls due.
    Telegraphed {
        unit: UnitId,
        skill: Id<Skill>,
        cells: Vec<Cell>,
    },
    TelegraphInterrupted {
        unit: UnitId,
    },
    Cued(Cue),
    Dashed {
        unit: UnitId,
        path: Vec<Cell>,
    },
    Leapt {
        unit: UnitId,
        from: Cell,
        to: Cell,
    },
    /// A unit was pushed. `to` can be a cell that it does not survive, or one just off the map.
    KnockedBack {
        unit: UnitId,
        from: Cell,
        to: Cell,
    },
    /// `by` is the user of the skill that did it, if a skill did.
    Damaged {
        unit: UnitId,
        amount: u32,
        left: u32,
        by: Option<UnitId>,
    },
    Healed {
        unit: UnitId,
        amount: u32,
        left: u32,
    },
    StatusApplied {
        unit: UnitId,
        status: Id<Status>,
    },
    StatusExpired {
        unit: UnitId,
        status: Id<Status>,
    },
    Died {
        unit: UnitId,
        cause: DeathCause,
    },
    Woke {
        units: Vec<UnitId>,
    },
    LostSight {
        leader: UnitId,
    },
    GaveUp {
        units: Vec<UnitId>,
    },
    /// A boss began a new phase. `phase` is an index into its brain's `phases`.
    BossPhaseBegan {
        unit: UnitId,
        phase: usize,
    },
    /// A hero's own flame threw it back.
    Recoiled {
        unit: UnitId,
    },
    /// A hero fell into water or a chasm, and is back on safe ground.
    Slipped {
        unit: UnitId,
        from: Cell,
        to: Cell,
    },
    /// A hero has no path to where it was sent, or to its leader.
    FoundNoPath {
        unit: UnitId,
    },

    CheckpointReached(Cell),
    /// A hero is back on its feet.
    Revived {
        unit: UnitId,
        at: Cell,
        health: u32,
    },
    TerrainChanged {
        cells: Vec<Cell>,
        terrain: Terrain,
    },
    TrailLaid {
        cells: Vec<Cell>,
        status: Id<Status>,
    },
    WaveAnnounced {
        enemies: u64,
    },
    /// Units joined the battle, in a wave or by a skill.
    Spawned(Vec<Unit>),
    Ended(Verdict),
    Refused(Refusal),
    /// A reaction was set off, and covers these cells. `UsedSkill` or `Telegraphed` follows.
    Reacted {
        unit: UnitId,
        skill: Id<Skill>,
        cells: Vec<Cell>,
    },
    /// An immune unit was hit, and took no damage.
    Resisted {
        unit: UnitId,
    },
    /// These cells have new heights.
    HeightsChanged(Vec<(Cell, u8)>),
    /// One objective among several was met, or can no longer be.
    ObjectiveSettled {
        objective: usize,
        is_met: bool,
    },
    /// The battle that has just begun is the last one, at the start of the party's turn.
    Rewound,
    /// The battle that has just begun was walked into. This turns a cell of the last into one of it.
    Crossed(IVec2),
}

impl Outcome {
    /// Returns the unit that the outcome happens to, if there is just one.
    pub fn subject(&self) -> Option<UnitId> {
        use Outcome::*;

        match *self {
            Moved { unit, .. }
            | MoveUndone { unit, .. }
            | Deployed { unit, .. }
            | Dashed { unit, .. }
            | Leapt { unit, .. }
            | KnockedBack { unit, .. }
            | Damaged { unit, .. }
            | Healed { unit, .. }
            | StatusApplied { unit, .. }
            | StatusExpired { unit, .. }
            | BossPhaseBegan { unit, .. }
            | Revived { unit, .. }
            | Recoiled { unit }
            | Resisted { unit }
            | Slipped { unit, .. }
            | Died { unit, .. } => Some(unit),
            Began(_)
            | PhaseBegan { .. }
            | TurnsBegan
            | TurnsEnded
            | UsedSkill { .. }
            | Telegraphed { .. }
            | TelegraphInterrupted { .. }
            | Cued(_)
            | Woke { .. }
            | LostSight { .. }
            | GaveUp { .. }
            | FoundNoPath { .. }
            | CheckpointReached(_)
            | TerrainChanged { .. }
            | TrailLaid { .. }
            | WaveAnnounced { .. }
            | Spawned(_)
            | Ended(_)
            | Reacted { .. }
            | HeightsChanged(_)
            | ObjectiveSettled { .. }
            | Rewound
            | Crossed(_)
            | Refused(_) => None,
        }
    }
}

/// How a skill is shown. Cues change nothing in the rules.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Cue {
    Animate {
        unit: UnitId,
        animation: Id<Animation>,
    },
    Projectile {
        particles: Id<Particles>,
        from: Cell,
        to: Cell,
    },
    Particles {
        particles: Id<Particles>,
        from: Cell,
        cells: Vec<Cell>,
    },
    Sound(Id<Sound>),
    Shake(f32),
    Wait(f32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum DeathCause {
    Slain,
    /// The unit's banner fell beside it, it was sealed away, or the battle was won.
    Crumbled,
    /// The unit fell into water or a chasm.
    Plunged,
    /// The unit fled the field.
    Routed,
}
