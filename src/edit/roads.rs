//! Edits to a world that touch more than one value.

use bevy::math::Vec2;

use super::naming::free_id;
use super::schema::{IdSource, WORLD};
use super::{RonNode, RonTree, pair, quoted};
use crate::content::{Id, Location};
use crate::overworld::Spline;

const SAMPLES_PER_SEGMENT: usize = 24;
/// The speed of a new road. With a length in tens of units, it takes a few hours.
const NEW_ROAD_SPEED: u32 = 4;

/// A road's curve as it is written, whatever else is wrong with its world.
pub(crate) struct RoadCurve {
    pub road: usize,
    pub samples: Vec<Vec2>,
}

impl RoadCurve {
    /// Returns the length of the curve up to each sample.
    fn lengths(&self) -> Vec<f32> {
        let steps = self
            .samples
            .windows(2)
            .map(|pair| pair[0].distance(pair[1]));
        [0.0]
            .into_iter()
            .chain(steps)
            .scan(0.0, |sum, step| {
                *sum += step;
                Some(*sum)
            })
            .collect()
    }

    /// Returns the fraction of the curve's length at which it comes nearest to a point.
    pub fn fraction_at(&self, point: Vec2) -> f32 {
        let (lengths, gap) = (self.lengths(), |i: &usize| self.samples[*i].distance(point));
        let nearest = (0..lengths.len())
            .min_by(|a, b| gap(a).total_cmp(&gap(b)))
            .unwrap_or(0);
        lengths[nearest] / lengths[lengths.len() - 1].max(f32::MIN_POSITIVE)
    }

    pub fn point_at(&self, fraction: f32) -> Vec2 {
        let lengths = self.lengths();
        let passed =
            lengths.partition_point(|&length| length < fraction * lengths[lengths.len() - 1]);
        self.samples[passed.min(lengths.len() - 1)]
    }

    pub fn middle(&self) -> Vec2 {
        self.samples[self.samples.len() / 2]
    }

    /// Returns the distance to the curve's nearest point, and the index in `via` that a new point
    /// there should have.
    pub fn nearest(&self, to: Vec2) -> (f32, usize) {
        let distances = self
            .samples
            .windows(2)
            .map(|pair| distance_to_segment(to, pair[0], pair[1]));
        let nearest = distances.enumerate().min_by(|a, b| a.1.total_cmp(&b.1));
        nearest.map_or((f32::INFINITY, 0), |(i, distance)| {
            (distance, i / SAMPLES_PER_SEGMENT)
        })
    }
}

fn distance_to_segment(point: Vec2, from: Vec2, to: Vec2) -> f32 {
    let along = (point - from).dot(to - from) / from.distance_squared(to).max(f32::MIN_POSITIVE);
    point.distance(from.lerp(to, along.clamp(0.0, 1.0)))
}

impl RonTree {
    pub fn location_called(&self, id: &str) -> Option<usize> {
        self.items("locations")
            .iter()
            .position(|it| Id::<Location>::from(it.word_at("id")) == Id::from(id))
    }

    pub fn id_of(&self, location: usize) -> &str {
        self.root.word_at(&format!("locations.{location}.id"))
    }

    pub fn name_of(&self, location: usize) -> &str {
        let name = self.root.word_at(&format!("locations.{location}.name"));
        if name.is_empty() {
            self.id_of(location)
        } else {
            name
        }
    }

    pub fn curve(&self, road: usize) -> Option<RoadCurve> {
        let node = self.items("roads").get(road)?;
        let end = |key| {
            self.items("locations")[self.location_called(node.word_at(key))?]
                .get("at")?
                .point()
        };
        let via = node
            .get("via")
            .into_iter()
            .flat_map(|via| &via.children)
            .map(RonNode::point);
        let points: Vec<_> = [end("from")]
            .into_iter()
            .chain(via)
            .chain([end("to")])
            .collect::<Option<_>>()?;
        let spline = Spline::through(&points);
        let samples = (0..=(points.len() - 1) * SAMPLES_PER_SEGMENT)
            .map(|i| spline.position(i as f64 / SAMPLES_PER_SEGMENT as f64));
        Some(RoadCurve {
            road,
            samples: samples.collect(),
        })
    }

    /// This method and the next two return the path of what they added.
    pub fn add_location(&mut self, at: Vec2) -> String {
        let number = (self.items("locations").len() + 1..)
            .find(|n| self.location_called(&format!("place_{n}")).is_none());
        let number = number.expect("the names never run out");
        self.push(
            "locations",
            &format!(
                r#"(id: "place_{number}", name: "Place {number}", at: {})"#,
                pair(at)
            ),
        )
    }

    pub fn connect(&mut self, from: usize, to: usize) -> String {
        let [from, to] = [from, to].map(|end| quoted(self.id_of(end)));
        self.push(
            "roads",
            &format!("(from: {from}, to: {to}, speed: {NEW_ROAD_SPEED})"),
        )
    }

    pub fn add_control_point(&mut self, road: usize, at: Vec2) -> String {
        let segment = self
            .curve(road)
            .map_or(usize::MAX, |curve| curve.nearest(at).1);
        self.insert(&format!("roads.{road}.via"), segment, &pair(at))
    }

    /// Adds an event, and puts it on a road at the point nearest to `at`.
    pub fn add_event(&mut self, road: usize, at: Vec2) -> String {
        let id = free_id("an_event", &self.ids_in("events"));
        self.add_encounter(road, at, "Event", &format!("id: {}", quoted(&id)));
        let choices =
            r#"[(text: "Stop and help.", deeds: [Hours(4), Points(1)]), (text: "Go on.")]"#;
        self.push("events", &format!(r#"(id: "{id}", title: "An event", text: "Someone waits by the road.", choices: {choices})"#))
    }

    pub fn add_encounter(&mut self, road: usize, at: Vec2, variant: &str, fields: &str) -> String {
        let fraction = self.curve(road).map_or(0.5, |curve| curve.fraction_at(at));
        self.push(
            &format!("roads.{road}.encounters"),
            &format!("{variant}(at: {fraction:.2}, {fields})"),
        )
    }

    /// Adds a warband that sets out from a location, and a battleground if the world has none.
    pub fn add_warband(&mut self, from: usize) -> String {
        if self.get("battleground").is_none() {
            self.set("battleground", r#""builtin:ambush""#);
        }
        let (name, from) = (
            quoted(&format!("Warband of {}", self.name_of(from))),
            quoted(self.id_of(from)),
        );
        self.push(
            "warbands",
            &format!(r#"(name: {name}, from: {from}, enemies: [(kind: "draugr", count: 12)])"#),
        )
    }

    /// Removes a location with its roads. The last location stays, since a world starts somewhere.
    pub fn remove_location(&mut self, location: usize) {
        if self.items("locations").len() < 2 || location >= self.items("locations").len() {
            return;
        }
        // A road or a warband is removed whole, but a list of places loses only this one.
        let mut references = self.references_to(location);
        for path in references
            .iter_mut()
            .filter(|path| path.starts_with("roads.") || path.ends_with(".from"))
        {
            path.truncate(path.rfind('.').unwrap_or(path.len()));
        }
        // A warband that goes takes its raids with it.
        let whole = references.clone();
        references.retain(|path| {
            !whole
                .iter()
                .any(|other| path.starts_with(&format!("{other}.")))
        });
        references.dedup();
        let other = quoted(self.id_of(usize::from(location == 0)));
        for path in references.iter().rev() {
            if path == "start" {
                self.set(path, &other)
            } else {
                self.remove(path)
            }
        }
        self.remove(&format!("locations.{location}"));
    }

    /// Returns the names of the levels that the world's locations and encounters use.
    pub fn level_names(&self) -> Vec<String> {
        let encounters = self
            .items("roads")
            .iter()
            .filter_map(|road| road.get("encounters"))
            .flat_map(|list| &list.children);
        self.items("locations")
            .iter()
            .chain(encounters)
            .filter_map(|it| it.get("level"))
            .chain(self.get("battleground"))
            .map(|level| level.word.clone())
            .collect()
    }

    fn references_to(&self, location: usize) -> Vec<String> {
        self.references(WORLD, IdSource::Own("locations"), self.id_of(location))
    }
}
