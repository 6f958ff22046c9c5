//! Chooses who decides for each unit. Player, follower, ally, enemy and boss all leave an intent in
//! the unit's [`Mind`].

use bevy::prelude::*;

use super::crowd::flow_field::FlowField;
use super::slots::{ScreenedBearers, Slot};
use super::{EnemyAiEnabled, Mind, behaviour, skill_choice, who_is_due};
use crate::content::{BehaviourTree, Condition, Content, GameContent, Id, Intent, Side};
use crate::grid::disc;
use crate::tactics::{Battlefield, EnemyState, StandingOrder, Target, Unit, UnitId};

#[derive(Debug, PartialEq)]
pub(crate) enum Controller<'a> {
    /// The player, with the unit's standing order if it has one.
    Player(Option<&'a StandingOrder>),
    Follower {
        tree: &'a Id<BehaviourTree>,
    },
    Enemy {
        state: EnemyState,
        tree: &'a Id<BehaviourTree>,
    },
    /// A boss in one of its phases. `phase` is an index into its brain's `phases`.
    Boss {
        phase: usize,
        tree: &'a Id<BehaviourTree>,
    },
    Ally {
        tree: &'a Id<BehaviourTree>,
    },
    /// An ally that is on its way to where it was sent.
    Sent,
    /// A unit with nothing to decide by.
    Idle,
}

impl<'a> Controller<'a> {
    pub fn of(unit: &'a Unit, field: &Battlefield, content: &'a Content) -> Self {
        if unit.side == Side::Party {
            let order = unit.motion.standing_order.as_ref();
            let follows = order.is_none() && field.led_hero.is_some_and(|led| led != unit.id);
            let tree = &content.units[&unit.kind].following;
            return if follows {
                Self::Follower { tree }
            } else {
                Self::Player(order)
            };
        }
        if unit.side == Side::Ally {
            return Self::of_ally(unit, field, content);
        }
        let (Side::Enemy, Some(brain), state) =
            (unit.side, unit.brain(content), field.state_of(unit))
        else {
            return Self::Idle;
        };
        let tree = match (state, brain.phase_at(unit.health, unit.max_health)) {
            (EnemyState::Dormant, _) => &brain.dormant,
            (EnemyState::Patrolling, _) => &brain.patrolling,
            (EnemyState::Searching, _) => &brain.searching,
            (_, Some(phase)) => {
                return Self::Boss {
                    phase,
                    tree: &brain.phases[phase].tree,
                };
            }
            (EnemyState::Engaged, None) => &brain.engaged,
            (EnemyState::Waiting, None) => brain.waiting.as_ref().unwrap_or(&brain.engaged),
        };
        Self::Enemy { state, tree }
    }

    fn of_ally(ally: &Unit, field: &Battlefield, content: &'a Content) -> Self {
        let kind = &content.units[&ally.kind];
        let tree = match &kind.brain {
            _ if ally.goes_to.is_some() => return Self::Sent,
            Some(brain) if !field.is_anyone_alert() => &brain.dormant,
            Some(brain) => brain
                .phase_at(ally.health, ally.max_health)
                .map_or(&brain.engaged, |phase| &brain.phases[phase].tree),
            None if ally.known_skills(content).is_empty() => return Self::Idle,
            None => &kind.following,
        };
        Self::Ally { tree }
    }
}

pub(super) fn decide(
    field: Res<Battlefield>,
    content: Res<GameContent>,
    screened: Res<ScreenedBearers>,
    flow_field: Res<FlowField>,
    enemy_ai: Option<Res<EnemyAiEnabled>>,
    mut minds: Query<(&UnitId, &mut Mind, Option<&Slot>)>,
) {
    let is_due = who_is_due(&field);
    for (&id, mut mind, slot) in &mut minds {
        let unit = &field[id];
        if !is_due(unit) || (unit.side == Side::Enemy && enemy_ai.is_none()) {
            continue;
        }
        let barricade = flow_field.barricade_of(unit);
        let holds = |condition: &Condition| match condition {
            // An ally holds no slots, so it is in one whenever it could strike.
            Condition::InSlot if unit.side == Side::Ally => {
                let mut rested = unit.clone();
                rested.has_acted = false;
                skill_choice::melee_attack(&field, &content, &rested).is_some()
            }
            Condition::CutOff
            | Condition::CanBackAway(_)
            | Condition::FarOff
            | Condition::InReach
            | Condition::QueueAhead
                if unit.side == Side::Ally =>
            {
                false
            }
            Condition::InSlot => slot.is_some_and(|slot| slot.cell == unit.cell()),
            Condition::FarOff => flow_field.is_far(unit, &content),
            Condition::InReach => flow_field.is_slot(unit.cell()),
            Condition::QueueAhead => flow_field.has_a_queue_ahead(&field, &content, unit),
            Condition::HasSlot => slot.is_some(),
            Condition::Screened => screened.contains(&id),
            Condition::CutOff => flow_field.is_cut_off(unit),
            Condition::CanShoot => {
                skill_choice::ranged_attack(&field, &content, unit, barricade).is_some()
            }
            Condition::CanUse(skill) => {
                skill_choice::aim_skill(&field, &content, unit, skill, barricade).is_some()
            }
            Condition::CanFight => skill_choice::best_skill_use(&field, &content, unit).is_some(),
            Condition::CanBackAway(cells) => {
                flow_field.can_back_away(&field, &content, unit, *cells)
            }
            Condition::PackUnder(size) => {
                field.pack(unit.leader).take(*size as usize).count() < *size as usize
            }
            Condition::Leads => unit.is_leader(),
            Condition::OnMark => field.is_telegraphed_against(unit.side, unit.cell()),
            Condition::Flag(flag) => field.flags.contains(flag),
            Condition::HealthBelow(percent) => unit.is_below(*percent),
            &Condition::FriendBelow { percent, within } => {
                let mut near = disc(unit.cell(), within).filter_map(|cell| field.unit_at(cell));
                near.any(|other| {
                    other.id != unit.id && unit.befriends(other) && other.is_below(percent)
                })
            }
        };
        *mind = match Controller::of(unit, &field, &content) {
            Controller::Player(order) => order.map(mind_for_order).unwrap_or_default(),
            Controller::Sent => Mind {
                intent: Intent::Walk,
                ..default()
            },
            Controller::Idle => Mind::default(),
            Controller::Ally { tree }
            | Controller::Follower { tree }
            | Controller::Enemy { tree, .. }
            | Controller::Boss { tree, .. } => {
                let (intent, answers) = behaviour::run(&content.trees[tree].root, &content, holds);
                Mind {
                    intent,
                    answers,
                    target: None,
                    tree: Some(tree.clone()),
                }
            }
        };
    }
}

fn mind_for_order(order: &StandingOrder) -> Mind {
    let (intent, target) = match order {
        StandingOrder::WalkTo(cell) => (Intent::Walk, Target::Cell(*cell)),
        StandingOrder::Approach { at, .. } => (Intent::Walk, Target::Cell(*at)),
        StandingOrder::Use { skill, target } => (Intent::Use(skill.clone()), *target),
    };
    Mind {
        intent,
        target: Some(target),
        ..default()
    }
}
