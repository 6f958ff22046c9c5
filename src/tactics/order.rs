//! What can be asked of a battle, and why it may be refused.

use serde::{Deserialize, Serialize};
use thiserror::Error;

use super::{Battlefield, Outcome, Resolver, UnitId};
use crate::content::{Content, Id, Side, counted};
use crate::grid::Cell;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum BattleOrder {
    /// Through each cell of `via` in turn, and the last is where it stops.
    Move {
        unit: UnitId,
        via: Vec<Cell>,
    },
    UseSkill {
        unit: UnitId,
        skill: Id,
        aim: Cell,
    },
    Undo,
    /// Every move that can still be taken back.
    UndoAll,
    EndTurn,
}

/// The text of each is shown to the player.
#[derive(Clone, Copy, Debug, PartialEq, Error)]
pub(crate) enum Refusal {
    #[error("It is not your turn")]
    OutOfTurn,
    #[error("That unit takes no orders from you")]
    NotYours,
    #[error("No move left this round")]
    NoMoveLeft,
    #[error("No action left this round")]
    NoActionLeft,
    #[error("Cannot do that in this condition")]
    Hindered,
    #[error("This hero does not know that skill")]
    UnknownSkill,
    #[error("Ready in {}", counted(*.0, "round"))]
    CoolingDown(u32),
    #[error("No uses left until the party camps")]
    UsedUp,
    #[error("Out of range")]
    OutOfRange,
    #[error("Out of reach")]
    OutOfReach,
    #[error("Out of sight")]
    OutOfSight,
    #[error("Someone stands there")]
    Taken,
    #[error("Nowhere to stand there")]
    NoFooting,
    #[error("Aim at an enemy")]
    NeedsFoe,
    #[error("Aim at a friend")]
    NeedsFriend,
    #[error("Aim at a unit")]
    NeedsUnit,
    #[error("Aim at the top of a cliff, with a friend at its foot")]
    NeedsLedge,
    #[error("Aim away from the hero")]
    NeedsDirection,
    #[error("A friend is in the way")]
    FriendInTheWay,
    #[error("An enemy is in the way")]
    FoeInTheWay,
    #[error("A wall is in the way")]
    WallInTheWay,
    #[error("A cliff is in the way")]
    CliffInTheWay,
    #[error("There is no ground to run on")]
    GapInTheWay,
    #[error("No move to take back")]
    NothingToUndo,
    #[error("A move cannot be taken back once a skill is used")]
    SealedBySkill,
    #[error("That move woke a pack, and cannot be taken back")]
    SealedByWaking,
    #[error("That move set something off, and cannot be taken back")]
    SealedByTrigger,
}

/// Checks an order from `side`, then carries it out. A refused order changes nothing.
pub(crate) fn apply(
    field: &mut Battlefield,
    content: &Content,
    side: Side,
    order: &BattleOrder,
) -> Result<Vec<Outcome>, Refusal> {
    if field.phase.side() != Some(side) {
        return Err(Refusal::OutOfTurn);
    }
    if let BattleOrder::Move { unit, .. } | BattleOrder::UseSkill { unit, .. } = order
        && !field
            .get(*unit)
            .is_some_and(|unit| unit.side == side && unit.is_standing())
    {
        return Err(Refusal::NotYours);
    }
    let mut resolver = Resolver::new(field, content);
    match order {
        BattleOrder::Move { unit, via } => resolver.walk(*unit, via)?,
        BattleOrder::UseSkill { unit, skill, aim } => resolver.use_skill(*unit, skill, *aim)?,
        BattleOrder::Undo => resolver.undo()?,
        BattleOrder::UndoAll => {
            resolver.undo()?;
            while resolver.undo().is_ok() {}
        }
        BattleOrder::EndTurn => resolver.next_phase(),
    }
    Ok(resolver.finish())
}

/// What the party's order would do. It is the real thing, done to a copy, so it cannot be wrong.
pub(crate) fn preview(
    field: &Battlefield,
    content: &Content,
    order: &BattleOrder,
) -> Result<(Battlefield, Vec<Outcome>), Refusal> {
    let mut after = field.clone();
    let outcomes = apply(&mut after, content, Side::Party, order)?;
    Ok((after, outcomes))
}
