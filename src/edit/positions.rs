//! Finds, through the schema, every value in a file that is a position on its map.

use bevy::math::Vec2;

use super::schema::{FieldSchema, ValueShape, VariantSchema};
use super::splice::moving;
use super::{RonNode, RonTree};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct MapPosition {
    pub path: String,
    pub at: Vec2,
    /// Whether the position is a whole cell.
    pub snaps: bool,
}

impl MapPosition {
    /// Returns the entry of the file that a path belongs to, such as `enemies.2` for
    /// `enemies.2.patrol.0`.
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

    /// Whether the position only refers to an interactable by its cell, as a script action does.
    pub fn is_reference(&self) -> bool {
        self.path.ends_with(".person")
            || matches!(self.path.rsplit('.').nth(2), Some("deeds" | "reward"))
                && self.path.ends_with(".0")
    }
}

impl RonTree {
    pub fn positions(&self, fields: &'static [FieldSchema]) -> Vec<MapPosition> {
        let mut positions = Vec::new();
        self.visit(fields, &mut |path, shape, node| {
            let at = node
                .point()
                .filter(|_| matches!(shape, ValueShape::Cell | ValueShape::Point));
            positions.extend(at.map(|at| MapPosition {
                path: path.into(),
                at,
                snaps: matches!(shape, ValueShape::Cell),
            }));
        });
        positions
    }

    /// Moves a position. The script actions that refer to an interactable by its cell move with it.
    pub fn move_position(&mut self, fields: &'static [FieldSchema], path: &str, to: Vec2) {
        let from = self
            .get(path)
            .and_then(RonNode::point)
            .filter(|_| path.starts_with("things."));
        self.move_positions(fields, |position| {
            (position.path == path || (position.is_reference() && Some(position.at) == from))
                .then_some(to)
        });
    }

    /// Moves a new value to `near`. Its positions are written as if it lay on `(0, 0)`.
    pub fn move_near(&mut self, fields: &'static [FieldSchema], path: &str, near: Vec2) {
        self.move_positions(fields, |position| {
            let to = position.at + near;
            position.is_within(path).then(|| {
                if position.snaps {
                    to.round()
                } else {
                    (to * 10.0).round() / 10.0
                }
            })
        });
    }

    /// Changes a value to another of its variants, and keeps the positions that the two have in
    /// common.
    pub fn switch_variant(
        &mut self,
        fields: &'static [FieldSchema],
        path: &str,
        variant: VariantSchema,
        near: Vec2,
    ) {
        let before = self.positions(fields);
        self.set(path, variant.0);
        self.move_near(fields, path, near);
        self.move_positions(fields, |position| {
            let old = before
                .iter()
                .find(|old| old.path == position.path && old.snaps == position.snaps)?;
            position.is_within(path).then_some(old.at)
        });
    }

    pub(super) fn move_positions(
        &mut self,
        fields: &'static [FieldSchema],
        to: impl Fn(&MapPosition) -> Option<Vec2>,
    ) {
        let moves = self
            .positions(fields)
            .into_iter()
            .filter_map(|position| Some(moving(self.get(&position.path)?, to(&position)?)));
        self.splice(moves.flatten().collect());
    }
}
