//! Travel along roads.

use bevy::math::Vec2;
use proptest::prelude::*;

use super::navigation::TravelRefusal;
use super::spline::Spline;
use super::*;
use crate::content::{LocationId, RoadId};
use crate::testing::{TestGame, seeded, world};

const FORD: LocationId = LocationId(0);
const KEEP: LocationId = LocationId(1);
const QUAY: LocationId = LocationId(2);
const ISLE: LocationId = LocationId(3);
const CAMP_HOURS: f64 = 8.0;

/// Makes a world with a slow track from the ford to the keep, and a quicker way round by the quay
/// and the river.
fn atlas(track_encounters: &str) -> Atlas {
    let text = format!(
        r#"(start: "ford",
            locations: [(id: "ford", at: (0, 0)), (id: "keep", at: (100, 0)), (id: "quay", at: (0, 40)), (id: "isle", at: (0, 90))],
            roads: [
                (from: "ford", to: "keep", via: [(30, 0), (40, 0)], encounters: [{track_encounters}]),
                (from: "ford", to: "quay"),
                (from: "keep", to: "quay", speed: 5),
            ])"#
    );
    Atlas::new(world(&text, &TestGame::level_text("W....d", "")))
}

const TRACK: Leg = Leg {
    road: RoadId(0),
    forward: true,
};

fn set_out(atlas: &Atlas, order: TravelOrder) -> Journey {
    let mut journey = Journey::new(FORD, 7);
    journey.apply_order(atlas, order, CAMP_HOURS).unwrap();
    journey
}

fn assert_near(got: f64, want: f64) {
    assert!((got - want).abs() < 0.02, "{got}, not {want}");
}

#[test]
fn a_road_passes_through_its_points_with_mirrored_ends() {
    let points = [Vec2::ZERO, Vec2::new(10.0, 8.0), Vec2::new(30.0, -6.0)];
    let spline = Spline::through(&points);
    for (t, point) in points.into_iter().enumerate() {
        assert!(spline.position(t as f64).distance(point) < 1e-4);
    }
    // A mirrored end makes the first tangent the whole first chord; a doubled end would halve it.
    assert!((spline.position(0.001) / 0.001).distance(points[1]) < 0.05);
}

#[test]
fn the_pace_is_even_however_the_points_are_spaced() {
    let atlas = atlas("");
    let mut journey = set_out(&atlas, TravelOrder::TakeRoad(TRACK));
    for hour in 1..100 {
        journey.advance_time(&atlas, 1.0);
        assert_near(atlas.position(journey.place).x.into(), hour.into());
    }
}

#[test]
fn a_long_fast_river_beats_a_short_slow_track() {
    let atlas = atlas("");
    let route = atlas.route(PartyPlace::At(FORD), KEEP).unwrap();
    assert_eq!(
        route
            .legs
            .iter()
            .map(|&leg| atlas.end_of(leg))
            .collect::<Vec<_>>(),
        [QUAY, KEEP]
    );
    assert_near(route.hours, 40.0 + 100f64.hypot(40.0) / 5.0);
    assert_eq!(atlas.route(PartyPlace::At(FORD), ISLE), None);
}

#[test]
fn a_route_from_mid_road_sets_out_in_either_direction() {
    let atlas = atlas("");
    let first_leg = |distance| {
        let place = PartyPlace::OnRoad {
            road: TRACK.road,
            t: atlas.spline(TRACK.road).t_at(distance),
        };
        atlas.route(place, KEEP).unwrap().legs[0]
    };
    assert_eq!(
        [first_leg(10.0), first_leg(30.0)],
        [TRACK.reversed(), TRACK]
    );
}

#[test]
fn the_hours_to_every_location_are_those_of_its_route() {
    let atlas = atlas("");
    for from in [
        PartyPlace::At(FORD),
        PartyPlace::OnRoad {
            road: TRACK.road,
            t: 1.5,
        },
    ] {
        let hours = atlas.hours_from(from);
        assert!(!hours.contains_key(&ISLE));
        for goal in [FORD, KEEP, QUAY] {
            assert_near(hours[&goal], atlas.route(from, goal).unwrap().hours);
        }
    }
}

#[test]
fn each_state_takes_just_the_orders_that_it_offers() {
    use TravelOrder::*;

    let atlas = atlas("");
    let orders = [TakeRoad(TRACK), GoTo(QUAY), Stop, GoOn, TurnBack, Camp];
    let taken = |journey: &Journey| {
        orders.map(|order| {
            journey
                .clone()
                .apply_order(&atlas, order, CAMP_HOURS)
                .is_ok()
        })
    };
    let mut journey = Journey::new(FORD, 1);
    assert_eq!(taken(&journey), [true, true, false, false, false, true]);
    for (order, state, offers) in [
        (
            TakeRoad(TRACK),
            Navigation::TravelingConnection,
            [false, true, true, false, false, false],
        ),
        (
            GoTo(KEEP),
            Navigation::TravelingPath,
            [false, true, true, false, false, false],
        ),
        (
            Stop,
            Navigation::Stopped,
            [false, true, false, true, true, true],
        ),
        (
            Camp,
            Navigation::PartyResting { until: CAMP_HOURS },
            [false; 6],
        ),
    ] {
        journey.apply_order(&atlas, order, CAMP_HOURS).unwrap();
        assert_eq!((journey.navigation, taken(&journey)), (state, offers));
    }
}

#[test]
fn a_goal_with_no_road_is_refused_and_the_old_one_kept() {
    let atlas = atlas("");
    let mut journey = set_out(&atlas, TravelOrder::GoTo(KEEP));
    assert_eq!(
        journey.apply_order(&atlas, TravelOrder::GoTo(ISLE), CAMP_HOURS),
        Err(TravelRefusal::NoRoad)
    );
    assert_eq!(
        journey.advance_time(&atlas, 1000.0),
        Some(TravelOutcome::Arrived(KEEP))
    );
}

#[test]
fn a_camp_ends_where_it_began_with_the_goal_remembered() {
    let atlas = atlas("");
    let mut journey = set_out(&atlas, TravelOrder::Camp);
    assert_eq!(
        (journey.advance_time(&atlas, 99.0), journey.navigation),
        (Some(TravelOutcome::Rested), Navigation::OnLocation)
    );

    journey
        .apply_order(&atlas, TravelOrder::GoTo(KEEP), CAMP_HOURS)
        .unwrap();
    journey.advance_time(&atlas, 5.0);
    let place = journey.place;
    for order in [TravelOrder::Stop, TravelOrder::Camp] {
        journey.apply_order(&atlas, order, CAMP_HOURS).unwrap();
    }
    journey.advance_time(&atlas, 99.0);
    assert_eq!(
        (journey.navigation, journey.place, journey.goal(&atlas)),
        (Navigation::Stopped, place, Some(KEEP))
    );
    assert_near(journey.hours, 21.0);
}

#[test]
fn turning_back_takes_as_long_as_coming() {
    let atlas = atlas("");
    let mut journey = set_out(&atlas, TravelOrder::TakeRoad(TRACK));
    journey.advance_time(&atlas, 35.0);
    for order in [TravelOrder::Stop, TravelOrder::TurnBack] {
        journey.apply_order(&atlas, order, CAMP_HOURS).unwrap();
    }
    assert_eq!(
        journey.advance_time(&atlas, 1000.0),
        Some(TravelOutcome::Arrived(FORD))
    );
    assert_near(journey.hours, 70.0);
}

/// Where the party is ambushed on its way along the track, in steps of `hours`.
fn ambushes(atlas: &Atlas, hours: f64) -> Vec<f64> {
    let mut journey = set_out(atlas, TravelOrder::TakeRoad(TRACK));
    let mut places = Vec::new();
    while journey.navigation != Navigation::OnLocation {
        if let Some(TravelOutcome::Ambushed(_, _)) = journey.advance_time(atlas, hours) {
            places.push(atlas.position(journey.place).x.into());
            journey
                .apply_order(atlas, TravelOrder::GoOn, CAMP_HOURS)
                .unwrap();
        }
    }
    places
}

#[test]
fn placed_encounters_are_each_met_once_even_in_one_long_step() {
    let places = ambushes(
        &atlas(
            r#"Placed(at: 1, level: "a"), Placed(at: 0.25, level: "a"), Placed(at: 0, level: "a")"#,
        ),
        1e6,
    );
    assert_eq!(
        places.iter().map(|place| place.round()).collect::<Vec<_>>(),
        [0.0, 25.0, 100.0]
    );
}

#[test]
fn rolled_encounters_come_as_often_as_the_road_says() {
    let count = ambushes(&atlas(r#"Rolled(every: 0.2, level: "a")"#), 1.0).len();
    assert!(
        (430..570).contains(&count),
        "{count} in 100, where 500 are expected"
    );
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn encounters_do_not_depend_on_the_length_of_a_step(hours in 0.02..200.0) {
        let atlas = atlas(r#"Rolled(every: 15, level: "a"), Placed(at: 0.5, level: "a")"#);
        let (at_once, stepped) = (ambushes(&atlas, 1e6), ambushes(&atlas, hours));
        prop_assert!(at_once.len() > 2 && at_once.len() == stepped.len());
        prop_assert!(at_once.iter().zip(stepped).all(|(a, b)| (a - b).abs() < 1e-3));
    }

    #[test]
    fn a_length_is_good_to_a_thousandth(points in prop::collection::vec((-100f32..100.0, -100f32..100.0).prop_map(Vec2::from), 2..7)) {
        let spline = Spline::through(&points);
        let fine: Vec<_> = (0..=2000 * (points.len() - 1)).map(|i| spline.position(i as f64 / 2000.0)).collect();
        let length: f64 = fine.windows(2).map(|chord| f64::from(chord[0].distance(chord[1]))).sum();
        prop_assert!((spline.length() / length - 1.0).abs() < 1e-3);
    }
}
