//! Input on the map: what the pointer is on, and the clicks and keys that become travel orders.

use bevy::prelude::*;

use super::chart::{Chart, ROAD_LEVEL};
use super::routes::arrows;
use crate::campaign::Order;
use crate::client::camera::{FreeCamera, Viewer};
use crate::client::input::{Action, Pointer, Stops, Taps};
use crate::client::ui::{Haste, Menu};
use crate::content::LocationId;
use crate::overworld::{Atlas, Journey, Leg, Navigation, PartyPlace, Route, TravelOrder};
use crate::step::Queue;

/// How near the pointer must come to an arrow, in the scene's units.
const ARROW_RADIUS: f32 = 1.3;
const LOCATION_RADIUS: f32 = 2.7;

#[derive(Resource, Default, PartialEq)]
pub(crate) struct Hover {
    pub target: Option<Target>,
    /// The route to the target. It is `None` if no road leads there, or if the party is already
    /// there.
    pub route: Option<Route>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Target {
    Road(Leg),
    Location(LocationId),
}

pub(crate) fn point(
    (pointer, viewer): (Res<Pointer>, Viewer),
    (journey, atlas, chart): (Res<Journey>, Res<Atlas>, Res<Chart>),
    (free, menu): (Query<(), With<FreeCamera>>, Res<Menu>),
    mut hover: ResMut<Hover>,
    mut last_ground: Local<Option<Vec3>>,
) {
    let ground = pointer
        .on_map()
        .filter(|_| free.is_empty() && *menu == Menu::Closed)
        .and_then(|pixel| viewer.point_under(pixel, ROAD_LEVEL));
    if std::mem::replace(&mut *last_ground, ground) == ground
        && !journey.is_changed()
        && !hover.is_changed()
    {
        return;
    }
    let target = ground.and_then(|ground| {
        let roads = arrows(&journey, &atlas, &chart).map(|arrow| {
            (
                arrow.at.distance(ground) / ARROW_RADIUS,
                Target::Road(arrow.leg),
            )
        });
        let from_location = |id: LocationId| chart.point(atlas.world[id].at).distance(ground);
        let near = atlas
            .world
            .location_ids()
            .filter(|&id| from_location(id) < 3.0 * LOCATION_RADIUS);
        // A landmark is tall, so pointing at it meets the ground behind it.
        let from_landmark =
            |id| (chart.landmark(&atlas, id) - Vec3::Z * 0.6).distance(ground) * 1.3;
        let locations = near.map(|id| {
            (
                from_location(id).min(from_landmark(id)) / LOCATION_RADIUS,
                Target::Location(id),
            )
        });
        let nearest = |a: &(f32, Target), b: &(f32, Target)| a.0.total_cmp(&b.0);
        let hit = |&(distance, _): &(f32, Target)| distance < 1.0;
        roads
            .filter(hit)
            .min_by(nearest)
            .or(locations.filter(hit).min_by(nearest))
            .map(|(_, target)| target)
    });
    if target == hover.target && !journey.is_changed() {
        return;
    }
    let route = target.and_then(|target| match target {
        Target::Road(leg) => Some(Route {
            hours: atlas.hours(journey.place, &[leg]),
            legs: vec![leg],
        }),
        Target::Location(goal) => atlas
            .route(journey.place, goal)
            .filter(|route| !route.legs.is_empty()),
    });
    hover.set_if_neq(Hover { target, route });
}

pub(crate) fn obey(
    taps: Res<Taps>,
    journey: Res<Journey>,
    hover: Res<Hover>,
    mut orders: ResMut<Queue<Order>>,
    mut haste: ResMut<Haste>,
) {
    for action in taps.peek() {
        let order = match (action, hover.target) {
            (Action::Click, Some(Target::Road(leg))) => Order::Travel(TravelOrder::TakeRoad(leg)),
            (Action::Click, Some(Target::Location(here)))
                if journey.place == PartyPlace::At(here) =>
            {
                Order::EnterSite
            }
            (Action::Click, Some(Target::Location(goal))) => Order::Travel(TravelOrder::GoTo(goal)),
            (Action::Confirm, _) => Order::EnterSite,
            (Action::StopOrGo, _) if journey.is_travelling() => Order::Travel(TravelOrder::Stop),
            (Action::StopOrGo, _) if journey.navigation == Navigation::Stopped => {
                Order::Travel(TravelOrder::GoOn)
            }
            (Action::TurnBack, _) => Order::Travel(TravelOrder::TurnBack),
            (Action::Camp, _) => Order::Travel(TravelOrder::Camp),
            (Action::Party, _) if journey.is_travelling() => Order::Travel(TravelOrder::Stop),
            (Action::Hasten, _) => {
                haste.0 = !haste.0;
                continue;
            }
            _ => continue,
        };
        // Only a party that has stopped can turn or camp, and one key does both.
        if journey.is_travelling() && matches!(action, Action::TurnBack | Action::Camp) {
            orders.push_back(Order::Travel(TravelOrder::Stop));
        }
        orders.push_back(order);
    }
}

pub(crate) fn offer_stops(
    viewer: Viewer,
    (atlas, chart, menu): (Res<Atlas>, Res<Chart>, Res<Menu>),
    mut stops: ResMut<Stops>,
) {
    let places = atlas
        .world
        .locations
        .iter()
        .filter(|_| *menu == Menu::Closed);
    stops.on_map = places
        .filter_map(|place| viewer.pixel_of(chart.point(place.at)))
        .collect();
}
