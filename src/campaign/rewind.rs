//! Taking a whole turn back, which the party may do once in a battle.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Fight, Order, progress, transitions};
use crate::site::Site;
use crate::step::{Queue, Step, StepSystems};
use crate::tactics::{BattleOrder, Battlefield, Outcome, Phase, Refusal};

pub(super) fn plugin(app: &mut App) {
    let is_remembered = || resource_exists::<TurnStart>;
    app.add_systems(
        Step,
        (
            remember_turn_start
                .run_if(not(is_remembered()))
                .before(progress::dispatch_order)
                .in_set(StepSystems::Dispatch),
            forget_turn_start
                .run_if(is_remembered().and_then(resource_exists_and_changed::<Battlefield>))
                .in_set(StepSystems::Progress),
        )
            .run_if(resource_exists::<Battlefield>),
    );
}

/// The battle as it was before the party's first order of this turn. It exists only while there is
/// something to take back.
#[derive(Resource, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct TurnStart {
    pub(super) battle: Battlefield,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) site: Option<Site>,
}

pub(crate) fn may_rewind(field: &Battlefield, start: Option<&TurnStart>) -> Result<(), Refusal> {
    match start {
        _ if field.phase != Phase::Party => Err(Refusal::OutOfTurn),
        _ if field.has_rewound => Err(Refusal::RewindSpent),
        None => Err(Refusal::NothingToRewind),
        Some(_) => Ok(()),
    }
}

pub(super) fn rewind(world: &mut World, fight: Fight) {
    if let Err(refusal) = may_rewind(world.resource(), world.get_resource()) {
        world.write_message(Outcome::Refused(refusal));
    } else if let Some(TurnStart { mut battle, site }) = world.remove_resource() {
        battle.has_rewound = true;
        transitions::enter_battle(world, fight, battle, site);
        world.write_message(Outcome::Rewound);
    }
}

fn remember_turn_start(
    mut commands: Commands,
    orders: Res<Queue<Order>>,
    field: Res<Battlefield>,
    site: Option<Res<Site>>,
) {
    let is_part_of_the_turn = match orders.front() {
        Some(Order::Battle(order)) => !matches!(
            order,
            BattleOrder::EndTurn | BattleOrder::Deploy { .. } | BattleOrder::EndDeployment
        ),
        order => matches!(order, Some(Order::Site(_))),
    };
    if is_part_of_the_turn && field.phase == Phase::Party && !field.has_rewound {
        commands.insert_resource(TurnStart {
            battle: field.clone(),
            site: site.as_deref().cloned(),
        });
    }
}

fn forget_turn_start(
    mut commands: Commands,
    start: Res<TurnStart>,
    field: Res<Battlefield>,
    site: Option<Res<Site>>,
) {
    if field.phase != Phase::Party
        || (start.battle == *field && start.site.as_ref() == site.as_deref())
    {
        commands.remove_resource::<TurnStart>();
    }
}
