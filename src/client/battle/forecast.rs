//! Keeps the forecasts that the screen shows in step with the battle and the pointer.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::prelude::*;

use super::input::plan::{ClickResult, Planner};
use super::{Plan, Playback, Selection};
use crate::campaign::{Forecast, ForecastWorker, Order, Situation};
use crate::client::graphics::request_frame;
use crate::client::state::Screen;
use crate::client::widgets::HealthForecast;
use crate::content::GameContent;
use crate::grid::Cell;
use crate::site::Site;
use crate::step::Queue;
use crate::tactics::{BattleOrder, Battlefield, Phase, UnitId, targets_of};

/// The forecasts for the battle as it is now. One that is not ready yet is absent, and never an
/// older one.
#[derive(Resource, Default, PartialEq)]
pub(crate) struct Forecasts {
    /// Whether it is the party's turn, as far as the player has seen.
    is_due: bool,
    /// What will happen if the turn ends with no further order.
    pub as_it_stands: Option<Arc<Forecast>>,
    /// The same, after the orders under the pointer if there are any.
    pub shown: Option<Arc<Forecast>>,
    /// What the selected hero would suffer on each cell of its range, while the player asks.
    pub by_cell: BTreeMap<Cell, HealthForecast>,
}

impl Forecasts {
    pub fn health_of(&self, unit: UnitId) -> HealthForecast {
        match &self.shown {
            Some(forecast) => health_in(forecast, unit),
            None if self.is_due => HealthForecast::Pending,
            None => HealthForecast::None,
        }
    }

    /// Returns the forecast that tells what a unit means to do. For one that the orders under the
    /// pointer would fell, that is what it will do if it is left alone.
    pub fn intent_of(&self, unit: UnitId, plan: &Plan) -> Option<&Forecast> {
        let is_felled = plan.preview.units.get(&unit).is_some_and(|it| it.dies);
        if is_felled {
            &self.as_it_stands
        } else {
            &self.shown
        }
        .as_deref()
    }
}

fn health_in(forecast: &Forecast, unit: UnitId) -> HealthForecast {
    match forecast.fates.get(&unit) {
        Some(fate) if fate.left == 0 => HealthForecast::Falls {
            damage: fate.damage,
        },
        Some(fate) if fate.damage > 0 => HealthForecast::Hurt {
            damage: fate.damage,
            left: fate.left,
        },
        _ => HealthForecast::Unhurt,
    }
}

#[derive(Resource, Deref, DerefMut)]
pub(crate) struct BackgroundForecaster(ForecastWorker);

impl Default for BackgroundForecaster {
    fn default() -> Self {
        Self(ForecastWorker::spawn(request_frame))
    }
}

pub(crate) fn battle_is_another(
    (field, site): (Option<Res<Battlefield>>, Option<Res<Site>>),
    (content, screen): (Res<GameContent>, Res<State<Screen>>),
) -> bool {
    field.is_some_and(|it| it.is_changed())
        || site.is_some_and(|it| it.is_changed())
        || content.is_changed()
        || screen.is_changed()
}

pub(crate) fn copy_situation(world: &mut World) {
    let situation = Situation::of(world);
    world
        .resource_mut::<BackgroundForecaster>()
        .set_situation(situation);
}

pub(crate) fn update(
    (field, content, queued): (Res<Battlefield>, Res<GameContent>, Res<Queue<Order>>),
    (plan, selection, playback): (Res<Plan>, Res<Selection>, Res<Playback>),
    (mut worker, mut forecasts): (ResMut<BackgroundForecaster>, ResMut<Forecasts>),
    mut was_steady: Local<(bool, bool)>,
) {
    // A queued order is about to change the battle, so what is known of it no longer counts.
    let is_due = field.phase == Phase::Party && !playback.horde_is_unseen();
    let steady = (is_due && queued.is_empty(), playback.is_caught_up());
    let has_new_wants = plan.is_changed() || worker.is_changed();
    let worker = worker.bypass_change_detection();
    let has_news = worker.receive() | (std::mem::replace(&mut *was_steady, steady) != steady);
    if !has_new_wants && !has_news && forecasts.is_due == is_due {
        return;
    }

    let hovered = match &plan.click {
        ClickResult::Orders(orders) => &orders[..],
        _ => &[],
    };
    let hero = selection.actor().map(|id| &field[id]);
    let planner = hero.map(|hero| Planner {
        field: &field,
        content: &content,
        hero,
        selection: &selection,
    });
    let mut likely = planner.map_or(Vec::new(), |planner| likely_orders(&planner, &plan));
    if has_new_wants {
        // The cells near the pointer are forecast ahead, so that moving it seldom has to wait.
        likely
            .sort_by_key(|(cell, _)| selection.cursor.map(|cursor| cell.distance_squared(cursor)));
        let ahead = likely.iter().map(|(_, orders)| orders.clone());
        let now = [hovered.to_vec()]
            .into_iter()
            .chain((!hovered.is_empty()).then(Vec::new));
        worker.ask(now.chain(ahead));
    }

    let get = |orders: &[BattleOrder]| worker.get(orders).filter(|_| steady.0).cloned();
    let shaded = hero.filter(|_| selection.shows_threat() && selection.skill.is_none());
    let by_cell = shaded.into_iter().flat_map(|hero| {
        let staying = (hero.cell(), Vec::new());
        let cells = likely.iter().cloned().chain([staying]);
        cells.filter_map(move |(cell, orders)| Some((cell, health_in(&*get(&orders)?, hero.id))))
    });
    forecasts.set_if_neq(Forecasts {
        is_due,
        as_it_stands: get(&[]),
        // The plan is not drawn until the playback has caught up.
        shown: get(if steady.1 { hovered } else { &[] }),
        by_cell: by_cell.collect(),
    });
}

/// Returns the orders that a click would give on each cell of the hero's range, or of its skill's.
fn likely_orders(planner: &Planner, plan: &Plan) -> Vec<(Cell, Vec<BattleOrder>)> {
    let Planner {
        field,
        hero,
        content,
        selection,
    } = *planner;
    let moves = plan.range.iter().filter(|&&cell| cell != hero.cell());
    let moves = moves.map(|&cell| (cell, vec![planner.move_to(cell)]));
    let aimed = |&aim: &Cell| {
        let skill = selection.skill.clone()?;
        targets_of(field, hero, &hero.skill(content, &skill), aim).ok()?;
        Some((
            aim,
            vec![BattleOrder::UseSkill {
                unit: hero.id,
                skill,
                aim,
            }],
        ))
    };
    moves.chain(plan.aims.iter().filter_map(aimed)).collect()
}
