//! Travel between locations: roads, routes, the navigation states, encounters and warbands.
//!
//! It does not know that battles exist. An encounter stops the party and is reported.

mod atlas;
mod daytime;
mod encounters;
mod journey;
mod navigation;
mod outlook;
mod spline;
#[cfg(test)]
mod tests;
mod validate;
mod warbands;

pub(crate) use atlas::{Atlas, Leg, PartyPlace, Route};
use bevy::prelude::*;
pub(crate) use daytime::Daytime;
pub(crate) use encounters::EncounterId;
pub(crate) use journey::{Journey, TravelOutcome};
pub(crate) use navigation::{Navigation, TravelOrder, TravelRefusal, WAIT_HOURS};
pub(crate) use spline::Spline;
pub(crate) use validate::WorldEdit;
pub(crate) use warbands::Meeting;

use crate::content::GameContent;
use crate::step::{Queue, Step, StepSystems, TICKS_PER_SECOND};

/// How long a camp takes to watch, whatever its hours.
const REST_SECONDS: f64 = 2.0;

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(
        Step,
        travel
            .run_if(resource_exists::<Journey>)
            .in_set(StepSystems::Travel),
    );
}

fn travel(
    mut journey: ResMut<Journey>,
    atlas: Res<Atlas>,
    content: Res<GameContent>,
    mut orders: ResMut<Queue<TravelOrder>>,
    mut outcomes: MessageWriter<TravelOutcome>,
) {
    let camp_hours = content.tuning().camp_hours;
    for order in orders.drain(..) {
        if order == TravelOrder::Skip {
            outcomes.write_batch(journey.advance_time(&atlas, f64::INFINITY));
            return;
        }
        if let Err(refusal) = journey.apply_order(&atlas, order, camp_hours) {
            outcomes.write(TravelOutcome::Refused(refusal));
        }
    }
    let hours_a_second = match journey.navigation {
        Navigation::OnLocation | Navigation::Stopped => return,
        Navigation::TravelingConnection | Navigation::TravelingPath => atlas.world.pace,
        Navigation::PartyResting { .. } | Navigation::Waiting { .. } => camp_hours / REST_SECONDS,
    };
    outcomes
        .write_batch(journey.advance_time(&atlas, hours_a_second / f64::from(TICKS_PER_SECOND)));
}
