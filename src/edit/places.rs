//! Every value in a file that is a place on its map, found by the schema.

use bevy::math::Vec2;

use super::schema::{Field, Shape, Variant};
use super::splice::moving;
use super::{Node, Outline};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Place {
    pub path: String,
    pub at: Vec2,
    /// Whether it is a whole cell.
    pub snaps: bool,
}

impl Place {
    /// The entry of the file that a path belongs to, such as `enemies.2` for `enemies.2.patrol.0`.
    pub fn owner_of(path: &str) -> &str {
        let mut ends = path.match_indices('.').map(|(i, _)| i).chain([path.len()]);
        let (first, second) = (ends.next().unwrap_or(0), ends.next().unwrap_or(path.len()));
        let is_an_item = path
            .get(first + 1..second)
            .is_some_and(|key| key.parse::<usize>().is_ok());
        &path[..if is_an_item { second } else { first }]
    }

    pub fn is_within(&self, path: &str) -> bool {
        self.path
            .strip_prefix(path)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    }

    /// Whether it only names a thing by its cell, as a deed does.
    pub fn is_a_mention(&self) -> bool {
        self.path.ends_with(".person")
            || self.path.rsplit('.').nth(2) == Some("deeds") && self.path.ends_with(".0")
    }
}

impl Outline {
    pub fn places(&self, fields: &'static [Field]) -> Vec<Place> {
        let mut places = Vec::new();
        self.visit(fields, &mut |path, shape, node| {
            let at = node
                .point()
                .filter(|_| matches!(shape, Shape::Cell | Shape::Spot));
            places.extend(at.map(|at| Place {
                path: path.into(),
                at,
                snaps: matches!(shape, Shape::Cell),
            }));
        });
        places
    }

    /// The deeds that name a thing by its cell go with it.
    pub fn move_place(&mut self, fields: &'static [Field], path: &str, to: Vec2) {
        let from = self
            .get(path)
            .and_then(Node::point)
            .filter(|_| path.starts_with("things."));
        self.move_places(fields, |place| {
            (place.path == path || (place.is_a_mention() && Some(place.at) == from)).then_some(to)
        });
    }

    /// Moves a new value, whose places are written as if it lay on `(0, 0)`, to `near`.
    pub fn settle(&mut self, fields: &'static [Field], path: &str, near: Vec2) {
        self.move_places(fields, |place| {
            let to = place.at + near;
            place.is_within(path).then(|| {
                if place.snaps {
                    to.round()
                } else {
                    (to * 10.0).round() / 10.0
                }
            })
        });
    }

    /// Makes a value another of its variants, with the places that the two have in common.
    pub fn switch(&mut self, fields: &'static [Field], path: &str, variant: Variant, near: Vec2) {
        let before = self.places(fields);
        self.set(path, variant.0);
        self.settle(fields, path, near);
        self.move_places(fields, |place| {
            let old = before
                .iter()
                .find(|old| old.path == place.path && old.snaps == place.snaps)?;
            place.is_within(path).then_some(old.at)
        });
    }

    pub(super) fn move_places(
        &mut self,
        fields: &'static [Field],
        to: impl Fn(&Place) -> Option<Vec2>,
    ) {
        let moves = self
            .places(fields)
            .into_iter()
            .filter_map(|place| Some(moving(self.get(&place.path)?, to(&place)?)));
        self.splice(moves.flatten().collect());
    }
}
