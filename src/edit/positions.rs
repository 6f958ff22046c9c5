//! Finds, through the schema, every value in a file that is a position on its map.

use bevy::math::{IVec2, Vec2};

use super::schema::{FieldSchema, ValueShape};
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
        Self::lies_within(&self.path, path)
    }

    /// Whether `inner` is the path `outer`, or that of a value inside it.
    pub fn lies_within(inner: &str, outer: &str) -> bool {
        inner
            .strip_prefix(outer)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    }

    /// Whether the position only refers to an interactable by its cell, as a script action does.
    pub fn is_reference(&self) -> bool {
        self.path.ends_with(".person")
            || matches!(self.path.rsplit('.').nth(2), Some("deeds" | "reward"))
                && self.path.ends_with(".0")
    }
}

/// Rounds a position as files write it. A cell is kept on a map of that `size`, and any other point
/// near enough to be seen. A world and a prefab have no map.
pub(super) fn kept_in_sight(at: Vec2, snaps: bool, size: IVec2) -> Vec2 {
    const WILDERNESS: f32 = 6.0;

    let (at, margin) = if snaps {
        (at.round(), 0.0)
    } else {
        ((at * 10.0).round() / 10.0, WILDERNESS)
    };
    match size.min_element() {
        0 => at,
        _ => at.clamp(Vec2::splat(-margin), size.as_vec2() - 1.0 + margin),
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
        let size = self.map_size();
        self.move_positions(fields, |position| {
            position
                .is_within(path)
                .then(|| kept_in_sight(position.at + near, position.snaps, size))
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
