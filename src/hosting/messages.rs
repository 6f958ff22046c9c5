//! The Bevy messages that a host reads. They translate the rules' own outcomes, whose types stay
//! private so that they can change.

use bevy::prelude::*;

use super::Error;
use crate::campaign;
use crate::content::Side;
use crate::grid::Cell;
use crate::overworld::{Atlas, TravelOutcome};
use crate::step::{Step, StepSystems};
use crate::tactics::{Outcome, UnitId, Verdict};

/// A host that runs this many steps in a row has no frames, in which Bevy would drop old messages.
const STEPS_WITHOUT_FRAMES: u32 = 1000;

pub(super) fn plugin(app: &mut App) {
    let publish = (
        publish_travel.run_if(resource_exists::<Atlas>),
        publish_battle,
        drop_old_messages,
    );
    app.add_message::<BattleMessage>()
        .add_message::<TravelMessage>()
        .init_resource::<StepsSinceFrame>()
        .add_systems(First, |mut steps: ResMut<StepsSinceFrame>| steps.0 = 0)
        .add_systems(Step, publish.chain().after(StepSystems::RecordCsv));
}

/// Something that happened in a battle. Messages come in the order that things took effect.
#[derive(Message, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum BattleMessage {
    /// A battle began, or started over. Unit ids start again from 0.
    Began,
    /// A new round began, after the first.
    #[non_exhaustive]
    RoundBegan {
        /// The round, counted from 1.
        round: u32,
    },
    /// A unit joined the battle under way, or a dead hero was revived.
    #[non_exhaustive]
    Spawned {
        /// The new unit.
        unit: UnitId,
    },
    /// A unit walked in turns, dashed, leapt or was pushed, or it was put back after an undo or a
    /// fall. Walks in real time are not reported.
    #[non_exhaustive]
    Moved {
        /// The unit that moved.
        unit: UnitId,
        /// The cell that it ended on.
        to: Cell,
    },
    /// A skill took effect. The messages of its results follow.
    #[non_exhaustive]
    SkillUsed {
        /// The skill's user.
        unit: UnitId,
        /// The skill's id, such as `"strike"`.
        skill: String,
        /// The cell that the skill was aimed at.
        aim: Cell,
    },
    /// A unit took damage.
    #[non_exhaustive]
    Damaged {
        /// The unit that was hit.
        unit: UnitId,
        /// The damage, after any guard.
        amount: u32,
    },
    /// A unit was healed.
    #[non_exhaustive]
    Healed {
        /// The unit that was healed.
        unit: UnitId,
        /// The health that it gained.
        amount: u32,
    },
    /// A unit got a status.
    #[non_exhaustive]
    StatusApplied {
        /// The unit that has the status.
        unit: UnitId,
        /// The status's id, such as `"burning"`.
        status: String,
    },
    /// A unit died.
    #[non_exhaustive]
    Died {
        /// The dead unit.
        unit: UnitId,
    },
    /// An order was legal when it was given, but no longer when its step came.
    Refused(Error),
    /// The battle is over.
    Ended(Verdict),
}

/// Something that happened on the overworld.
#[derive(Message, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum TravelMessage {
    /// The party reached its goal.
    #[non_exhaustive]
    Arrived {
        /// The location's id.
        location: String,
    },
    /// An encounter stopped the party on the road.
    #[non_exhaustive]
    Ambushed {
        /// The name of the encounter's level.
        level: String,
    },
    /// An event stopped the party on the road. The next order leaves it unanswered.
    #[non_exhaustive]
    Halted {
        /// The event's id.
        event: String,
    },
    /// The party's camp is over, and its heroes are healed.
    Rested,
    /// An order was legal when it was given, but no longer when its step came.
    Refused(Error),
}

#[derive(Resource, Default)]
struct StepsSinceFrame(u32);

fn publish_travel(
    atlas: Res<Atlas>,
    mut outcomes: MessageReader<TravelOutcome>,
    mut messages: MessageWriter<TravelMessage>,
) {
    messages.write_batch(outcomes.read().filter_map(|outcome| {
        Some(match *outcome {
            TravelOutcome::Arrived(id) => TravelMessage::Arrived {
                location: atlas.world[id].id.to_string(),
            },
            TravelOutcome::Ambushed(id, _) => TravelMessage::Ambushed {
                level: id.level(&atlas.world)?.name.clone(),
            },
            TravelOutcome::EventBegan(event) => TravelMessage::Halted {
                event: atlas.world.events[event].id.to_string(),
            },
            TravelOutcome::WarbandSetOut(_) | TravelOutcome::VillageLost(_) => return None,
            TravelOutcome::Rested => TravelMessage::Rested,
            TravelOutcome::Refused(refusal) => TravelMessage::Refused(Error::new(refusal)),
        })
    }));
}

fn publish_battle(
    mut outcomes: MessageReader<Outcome>,
    mut messages: MessageWriter<BattleMessage>,
) {
    for outcome in outcomes.read() {
        messages.write(match *outcome {
            Outcome::Began(_) => BattleMessage::Began,
            Outcome::PhaseBegan {
                round,
                side: Side::Party,
            } => BattleMessage::RoundBegan { round },
            Outcome::Spawned(ref units) => {
                messages.write_batch(
                    units
                        .iter()
                        .map(|it| BattleMessage::Spawned { unit: it.id }),
                );
                continue;
            }
            Outcome::Revived { unit, .. } => BattleMessage::Spawned { unit },
            Outcome::Moved { unit, ref path } | Outcome::Dashed { unit, ref path } => {
                BattleMessage::Moved {
                    unit,
                    to: path[path.len() - 1],
                }
            }
            Outcome::MoveUndone { unit, to }
            | Outcome::Deployed { unit, to }
            | Outcome::Leapt { unit, to, .. }
            | Outcome::KnockedBack { unit, to, .. }
            | Outcome::Slipped { unit, to, .. } => BattleMessage::Moved { unit, to },
            Outcome::UsedSkill {
                unit,
                ref skill,
                aim,
                ..
            } => BattleMessage::SkillUsed {
                unit,
                skill: skill.to_string(),
                aim,
            },
            Outcome::Damaged { unit, amount, .. } => BattleMessage::Damaged { unit, amount },
            Outcome::Healed { unit, amount, .. } => BattleMessage::Healed { unit, amount },
            Outcome::StatusApplied { unit, ref status } => BattleMessage::StatusApplied {
                unit,
                status: status.to_string(),
            },
            Outcome::Died { unit, .. } => BattleMessage::Died { unit },
            Outcome::Refused(refusal) => BattleMessage::Refused(Error::new(refusal)),
            Outcome::Ended(verdict) => BattleMessage::Ended(verdict),
            Outcome::PhaseBegan { .. }
            | Outcome::TurnsBegan
            | Outcome::TurnsEnded
            | Outcome::Telegraphed { .. }
            | Outcome::TelegraphInterrupted { .. }
            | Outcome::Cued(_)
            | Outcome::StatusExpired { .. }
            | Outcome::Woke { .. }
            | Outcome::LostSight { .. }
            | Outcome::GaveUp { .. }
            | Outcome::BossPhaseBegan { .. }
            | Outcome::Recoiled { .. }
            | Outcome::FoundNoPath { .. }
            | Outcome::CheckpointReached(_)
            | Outcome::TerrainChanged { .. }
            | Outcome::TrailLaid { .. }
            | Outcome::Reacted { .. }
            | Outcome::Resisted { .. }
            | Outcome::HeightsChanged(_)
            | Outcome::ObjectiveSettled { .. }
            | Outcome::Rewound
            | Outcome::Crossed(_)
            | Outcome::WaveAnnounced { .. } => continue,
        });
    }
}

/// Keeps the message buffers bounded for a host that runs [`Step`] and never updates its app.
fn drop_old_messages(world: &mut World) {
    // Nothing else in a host can name the outcomes' types, so they have been read by now.
    campaign::clear_outcomes(world);

    let steps = &mut world.resource_mut::<StepsSinceFrame>().0;
    *steps = (*steps + 1) % STEPS_WITHOUT_FRAMES;
    if *steps == 0 {
        world.resource_mut::<Messages<BattleMessage>>().update();
        world.resource_mut::<Messages<TravelMessage>>().update();
    }
}
