//! Input on the map: what the pointer is on, and the clicks and keys that become travel orders.

use bevy::prelude::*;

use super::projection::{MapProjection, ROAD_LEVEL};
use super::routes::arrows;
use crate::campaign::Order;
use crate::client::camera::{FreeCamera, ScreenProjection};
use crate::client::input::{Action, Pointer, SnapTargets, Taps};
use crate::client::state::{FastForward, Menu};
use crate::client::widgets::Hud;
use crate::content::LocationId;
use crate::overworld::{Atlas, Journey, Leg, Navigation, PartyPlace, Route, TravelOrder};
use crate::step::Queue;

/// How near the pointer must come to an arrow, in the scene's units.
const ARROW_RADIUS: f32 = 1.3;
const LOCATION_RADIUS: f32 = 2.7;

#[derive(Resource, Default, PartialEq)]
pub(crate) struct Hover {
    pub target: Option<HoverTarget>,
    /// The route to the target. It is `None` if no road leads there, or if the party is already
    /// there.
    pub route: Option<Route>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum HoverTarget {
    Road(Leg),
    Location(LocationId),
}

pub(crate) fn update_hover(
    (pointer, viewer): (Res<Pointer>, ScreenProjection),
    (journey, atlas, projection): (Res<Journey>, Res<Atlas>, Res<MapProjection>),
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
        let roads = arrows(&journey, &atlas, &projection).map(|arrow| {
            (
                arrow.at.distance(ground) / ARROW_RADIUS,
                HoverTarget::Road(arrow.leg),
            )
        });
        let from_location = |id: LocationId| projection.point(atlas.world[id].at).distance(ground);
        let near = (atlas.world.location_ids().zip(&projection.landmarks))
            .filter(|&(id, _)| from_location(id) < 3.0 * LOCATION_RADIUS);
        let locations = near.map(|(id, &landmark)| {
            // A landmark is tall, so pointing at it meets the ground behind it.
            let from_landmark = (landmark - Vec3::Z * 0.6).distance(ground) * 1.3;
            (
                from_location(id).min(from_landmark) / LOCATION_RADIUS,
                HoverTarget::Location(id),
            )
        });
        let nearest = |a: &(f32, HoverTarget), b: &(f32, HoverTarget)| a.0.total_cmp(&b.0);
        let hit = |&(distance, _): &(f32, HoverTarget)| distance < 1.0;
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
        HoverTarget::Road(leg) => Some(Route {
            hours: atlas.hours(journey.place, &[leg]),
            legs: vec![leg],
        }),
        HoverTarget::Location(goal) => atlas
            .route(journey.place, goal)
            .filter(|route| !route.legs.is_empty()),
    });
    hover.set_if_neq(Hover { target, route });
}

pub(crate) fn handle_map_input(
    taps: Res<Taps>,
    journey: Res<Journey>,
    (hover, hud): (Res<Hover>, Res<Hud>),
    mut orders: ResMut<Queue<Order>>,
    mut fast_forward: ResMut<FastForward>,
) {
    for action in taps.peek() {
        if let Some(prompt) = &hud.prompt {
            if let (Action::Skill(key), true) = (action, orders.is_empty()) {
                orders.extend(
                    prompt
                        .cards
                        .get(usize::from(key))
                        .and_then(|card| card.order.clone()),
                );
            }
            continue;
        }
        let order = match (action, hover.target) {
            (Action::Click, Some(HoverTarget::Road(leg))) => {
                Order::Travel(TravelOrder::TakeRoad(leg))
            }
            (Action::Click, Some(HoverTarget::Location(here)))
                if journey.place == PartyPlace::At(here) =>
            {
                Order::EnterSite
            }
            (Action::Click, Some(HoverTarget::Location(goal))) => {
                Order::Travel(TravelOrder::GoTo(goal))
            }
            (Action::Confirm, _) => Order::EnterSite,
            (Action::StopOrGo, _) if journey.is_travelling() => Order::Travel(TravelOrder::Stop),
            (Action::StopOrGo, _) if journey.navigation == Navigation::Stopped => {
                Order::Travel(TravelOrder::GoOn)
            }
            (Action::TurnBack, _) => Order::Travel(TravelOrder::TurnBack),
            (Action::Wait, _) => Order::Travel(TravelOrder::Wait),
            (Action::Camp, _) => Order::Travel(TravelOrder::Camp),
            (Action::Party, _) if journey.is_travelling() => Order::Travel(TravelOrder::Stop),
            (Action::Hasten, _) => {
                fast_forward.0 = !fast_forward.0;
                continue;
            }
            _ => continue,
        };
        // Only a party that has stopped can turn, camp or wait, and one key does both.
        if journey.is_travelling()
            && matches!(action, Action::TurnBack | Action::Camp | Action::Wait)
        {
            orders.push_back(Order::Travel(TravelOrder::Stop));
        }
        orders.push_back(order);
    }
}

pub(crate) fn update_snap_targets(
    viewer: ScreenProjection,
    (atlas, projection, menu): (Res<Atlas>, Res<MapProjection>, Res<Menu>),
    mut targets: ResMut<SnapTargets>,
) {
    let places = atlas
        .world
        .locations
        .iter()
        .filter(|_| *menu == Menu::Closed);
    targets.on_map = places
        .filter_map(|place| viewer.pixel_of(projection.point(place.at)))
        .collect();
}
