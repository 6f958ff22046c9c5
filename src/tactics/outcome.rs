//! What came of orders. Each outcome holds all that a view needs, because the rules have moved on
//! by the time that it is shown.

use super::{Battlefield, Refusal, Unit, UnitId, Verdict};
use crate::content::{Id, Side};
use crate::grid::{Cell, Terrain};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Outcome {
    /// A battle opened, or started over.
    Began(Box<Battlefield>),
    /// On the live clock, each round begins as the party's.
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
    /// What follows, up to the next order's outcomes, came of this use.
    UsedSkill {
        unit: UnitId,
        skill: Id,
        from: Cell,
        aim: Cell,
        targets: Vec<(UnitId, Cell)>,
        melee: bool,
    },
    /// A skill with a delay was begun. `UsedSkill` follows when it falls due.
    Marked {
        unit: UnitId,
        skill: Id,
        cells: Vec<Cell>,
    },
    MarkBroken {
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
    /// `to` can be a cell that it does not survive, or one just off the map.
    Knocked {
        unit: UnitId,
        from: Cell,
        to: Cell,
    },
    Wounded {
        unit: UnitId,
        amount: u32,
        left: u32,
    },
    Healed {
        unit: UnitId,
        amount: u32,
        left: u32,
    },
    Afflicted {
        unit: UnitId,
        status: Id,
    },
    Recovered {
        unit: UnitId,
        status: Id,
    },
    Fell {
        unit: UnitId,
        fate: Fate,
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
    /// `phase` is an index into those of its brain.
    Enraged {
        unit: UnitId,
        phase: usize,
    },
    /// Its own flame threw it back.
    Recoiled {
        unit: UnitId,
    },
    /// It fell into water or a chasm, and is back on safe ground.
    Slipped {
        unit: UnitId,
        from: Cell,
        to: Cell,
    },
    /// A hero cannot get to where it was sent, or to its leader.
    FoundNoWay {
        unit: UnitId,
    },

    CheckpointReached(Cell),
    /// A hero is back on its feet.
    Rose {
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
        status: Id,
    },
    WaveAnnounced {
        enemies: u64,
    },
    /// In a wave, or by a summons.
    Arrived(Vec<Unit>),
    Ended(Verdict),
    Refused(Refusal),
}

impl Outcome {
    /// The one unit that it happens to.
    pub fn subject(&self) -> Option<UnitId> {
        use Outcome::*;

        match *self {
            Moved { unit, .. }
            | MoveUndone { unit, .. }
            | Dashed { unit, .. }
            | Leapt { unit, .. }
            | Knocked { unit, .. }
            | Wounded { unit, .. }
            | Healed { unit, .. }
            | Afflicted { unit, .. }
            | Recovered { unit, .. }
            | Enraged { unit, .. }
            | Rose { unit, .. }
            | Recoiled { unit }
            | Slipped { unit, .. }
            | Fell { unit, .. } => Some(unit),
            _ => None,
        }
    }
}

/// How a skill is shown. Cues change nothing in the rules.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Cue {
    Animate { unit: UnitId, animation: Id },
    Projectile { particles: Id, from: Cell, to: Cell },
    Particles { particles: Id, cells: Vec<Cell> },
    Sound(Id),
    Shake(f32),
    Wait(f32),
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Fate {
    Slain,
    /// Its banner fell beside it, it was sealed away, or the battle was won.
    Crumbled,
    /// Into water or a chasm.
    Plunged,
}
