//! What can be asked of a battle, and why it may be refused.

use serde::{Deserialize, Serialize};
use thiserror::Error;

use super::{Battlefield, Controls, Outcome, Phase, Resolver, StandingOrder, UnitId, Verdict};
use crate::content::{Content, Id, Side, Skill, counted};
use crate::grid::Cell;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum BattleOrder {
    /// Moves a unit through each cell of `via` in turn. It stops on the last.
    Move {
        unit: UnitId,
        via: Vec<Cell>,
    },
    UseSkill {
        unit: UnitId,
        skill: Id<Skill>,
        aim: Cell,
    },
    Undo,
    /// Undoes every move that can still be undone.
    UndoAll,
    EndTurn,
    /// On the live clock, gives a hero an order that lasts for as many ticks as it takes.
    #[serde(rename = "Send")]
    GiveStandingOrder {
        unit: UnitId,
        #[serde(rename = "errand")]
        order: StandingOrder,
    },
    /// Makes a hero the one that the others follow.
    Lead(UnitId),
    /// After a defeat in real time: the party rises at its last checkpoint.
    Respawn,
    /// Sets the controls that the player holds down from now on. The hero becomes the one that
    /// leads.
    Steer {
        unit: UnitId,
        controls: Controls,
    },
    /// Tells a follower to go to a cell and wait there or, without a cell, to follow again.
    #[serde(rename = "Post")]
    HoldPosition {
        unit: UnitId,
        at: Option<Cell>,
    },
    /// After a victory: the party stays to look round.
    #[serde(rename = "Linger")]
    StayAfterVictory,
    /// Puts a hero on a cell of the deployment, at no cost.
    Deploy {
        unit: UnitId,
        to: Cell,
    },
    EndDeployment,
}

/// Why an order was refused. The text of each variant is shown to the player.
#[derive(Clone, Copy, Debug, PartialEq, Error)]
pub(crate) enum Refusal {
    #[error("It is not your turn")]
    OutOfTurn,
    #[error("That is for a fight in turns")]
    NotInTurns,
    #[error("That is for real time")]
    NotLive,

    #[error("That slot has struck this round")]
    SlotSpent,
    #[error("That unit takes no orders from you")]
    NotYours,
    #[error("No move left this round")]
    NoMoveLeft,
    #[error("No action left this round")]
    NoActionLeft,
    #[error("Cannot do that in this condition")]
    Disabled,
    #[error("This hero does not know that skill")]
    UnknownSkill,
    #[error("Ready in {}", counted(*.0, "round"))]
    CoolingDown(u32),
    #[error("Ready in {0:.1} s")]
    Recharging(f32),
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
    UndoLockedBySkill,
    #[error("That move woke a pack, and cannot be taken back")]
    UndoLockedByWaking,
    #[error("That move set something off, and cannot be taken back")]
    UndoLockedByTrigger,
    #[error("Not while an enemy is alert")]
    NotInPeace,
    #[error("There is nothing to be done with that")]
    NoUse,
    #[error("It does not answer. Something else must be done first")]
    Locked,
    #[error("That takes fire")]
    NeedsFire,
    #[error("Nobody in the party has that to learn")]
    NothingToLearn,
    #[error("There is more to do here first")]
    NotDone,
    #[error("Nothing has been done in this turn")]
    NothingToRewind,
    #[error("A turn can be taken back only once in a battle")]
    RewindSpent,
    #[error("That answer is not on offer")]
    NotOnOffer,
    #[error("Heroes deploy only on the marked ground")]
    NotInDeployment,
}

/// Checks an order from `side`, then carries it out. A refused order changes nothing.
pub(crate) fn apply(
    field: &mut Battlefield,
    content: &Content,
    side: Side,
    order: &BattleOrder,
) -> Result<Vec<Outcome>, Refusal> {
    check_permission(field, side, order)?;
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
        BattleOrder::GiveStandingOrder { unit, order } => {
            resolver.give_standing_order(*unit, order)?
        }
        BattleOrder::Lead(unit) => resolver.field.lead(*unit),
        BattleOrder::Respawn => resolver.respawn(),
        BattleOrder::Steer { unit, controls } => resolver.set_controls(*unit, *controls),
        BattleOrder::HoldPosition { unit, at } => resolver.set_post(*unit, *at)?,
        BattleOrder::StayAfterVictory => resolver.stay_after_victory(),
        BattleOrder::Deploy { unit, to } => resolver.deploy(*unit, *to)?,
        BattleOrder::EndDeployment => {}
    }
    let is_a_turn = matches!(
        order,
        BattleOrder::Move { .. }
            | BattleOrder::UseSkill { .. }
            | BattleOrder::EndTurn
            | BattleOrder::EndDeployment
    );
    if is_a_turn {
        resolver.field.deployment.clear();
    }
    Ok(resolver.finish())
}

/// Whether `side` may give an order of this sort now, and to that unit.
fn check_permission(field: &Battlefield, side: Side, order: &BattleOrder) -> Result<(), Refusal> {
    use BattleOrder::*;

    let live = field.phase == Phase::Live;
    match order {
        Respawn => return field.may_respawn().then_some(()).ok_or(Refusal::OutOfTurn),
        StayAfterVictory => {
            return (field.phase == Phase::Over(Verdict::Victory))
                .then_some(())
                .ok_or(Refusal::OutOfTurn);
        }
        Steer { .. } => {}
        _ if !live && field.phase.side() != Some(side) => return Err(Refusal::OutOfTurn),
        Move { .. } | Undo | UndoAll | EndTurn | Deploy { .. } | EndDeployment if live => {
            return Err(Refusal::NotInTurns);
        }
        GiveStandingOrder { .. } | HoldPosition { .. } if !live => return Err(Refusal::NotLive),
        _ => {}
    }
    let (Move { unit, .. }
    | Deploy { unit, .. }
    | UseSkill { unit, .. }
    | GiveStandingOrder { unit, .. }
    | Steer { unit, .. }
    | HoldPosition { unit, .. }
    | Lead(unit)) = order
    else {
        return Ok(());
    };
    let own = field
        .get(*unit)
        .filter(|unit| unit.side == side && unit.is_alive());
    own.map(|_| ()).ok_or(Refusal::NotYours)
}

/// Applies the party's order to a copy of the battle. It runs the real rules, so a preview cannot
/// be wrong.
pub(crate) fn preview(
    field: &Battlefield,
    content: &Content,
    order: &BattleOrder,
) -> Result<(Battlefield, Vec<Outcome>), Refusal> {
    let mut after = field.clone();
    let outcomes = apply(&mut after, content, Side::Party, order)?;
    Ok((after, outcomes))
}
