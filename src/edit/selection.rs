//! A selection of entries, letters and ground, and moving, turning and deleting it as one.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use bevy::math::{Rect, Vec2};

use super::map::{Ground, rectangle};
use super::positions::kept_in_sight;
use super::schema::{FieldSchema, has_list};
use super::{EditContext, Handle, HandleKind, MapPosition, RonNode, RonTree, number};
use crate::grid::Cell;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Selection {
    /// The paths of whole entries, such as `enemies.2`.
    pub entries: BTreeSet<String>,
    pub letters: BTreeSet<Cell>,
    /// The cells whose terrain and height are selected.
    pub ground: BTreeSet<Cell>,
}

impl Selection {
    pub fn of_entry(path: &str) -> Self {
        Self {
            entries: [MapPosition::owner_of(path).to_owned()].into(),
            ..Self::default()
        }
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Whether this is more than one entry or one letter.
    pub fn is_a_group(&self) -> bool {
        self.entries.len() + self.letters.len() > 1 || !self.ground.is_empty()
    }

    pub fn has(&self, handle: &Handle) -> bool {
        match handle.kind {
            HandleKind::Letter => self.letters.contains(&Cell::containing(handle.at)),
            _ => self.entries.contains(MapPosition::owner_of(&handle.path)),
        }
    }

    /// Adds what a handle belongs to, or takes it out.
    pub fn toggle(&mut self, handle: &Handle) {
        let (cell, entry) = (
            Cell::containing(handle.at),
            MapPosition::owner_of(&handle.path),
        );
        match (handle.kind, self.has(handle)) {
            (HandleKind::Letter, true) => self.letters.remove(&cell),
            (HandleKind::Letter, false) => self.letters.insert(cell),
            (_, true) => self.entries.remove(entry),
            (_, false) => self.entries.insert(entry.into()),
        };
    }

    fn holds(&self, position: &MapPosition) -> bool {
        !position.is_reference() && self.entries.contains(MapPosition::owner_of(&position.path))
    }
}

/// Returns the whole cell nearest to the middle of `bounds`, about which cells turn onto cells.
pub(super) fn pivot_of(bounds: Rect) -> Vec2 {
    bounds.center().round()
}

/// Turns an offset a quarter anticlockwise, as seen from above where y runs down.
fn quarter_turned(offset: Vec2) -> Vec2 {
    -offset.perp()
}

impl RonTree {
    /// Adds all that lies in a marquee to `selection`. An entry lies where its first position does.
    pub fn select_within(
        &self,
        fields: &'static [FieldSchema],
        area: Rect,
        with_ground: bool,
        selection: &mut Selection,
    ) {
        let (first, last) = (Cell::containing(area.min), Cell::containing(area.max));
        let cells = Rect::from_corners(first.centre(), last.centre()).inflate(0.5);
        let mut seen = BTreeSet::new();
        for position in self
            .positions(fields)
            .iter()
            .filter(|it| !it.is_reference())
        {
            let entry = MapPosition::owner_of(&position.path);
            // Lines and the legend only mention places, and lie nowhere themselves.
            let lies_somewhere = !entry.starts_with("dialogue.") && !entry.starts_with("legend.");
            if seen.insert(entry.to_owned()) && lies_somewhere && cells.contains(position.at) {
                selection.entries.insert(entry.into());
            }
        }
        let letters = self.letters().into_iter().map(|(cell, _)| cell);
        selection
            .letters
            .extend(letters.filter(|cell| cells.contains(cell.centre())));
        let ground = self.ground_of(rectangle(first, last).filter(|_| with_ground));
        selection.ground.extend(ground.iter().map(|it| it.cell));
    }

    /// Returns the bounds of the positions and the cells of a selection, unless it has none.
    pub fn bounds_of(&self, fields: &'static [FieldSchema], selection: &Selection) -> Option<Rect> {
        let positions = self
            .positions(fields)
            .into_iter()
            .filter(|it| selection.holds(it));
        let cells = selection
            .letters
            .iter()
            .chain(&selection.ground)
            .map(|cell| cell.centre());
        let points = positions.map(|it| it.at).chain(cells);
        points
            .map(|at| Rect::from_corners(at, at))
            .reduce(|all, one| all.union(one))
    }

    /// Shortens a move in whole cells, so that what lies within `bounds` goes no farther off the map.
    pub(super) fn shift_on_map(&self, bounds: Rect, by: Vec2) -> Vec2 {
        let (size, by) = (self.map_size().as_vec2(), by.round());
        match size == Vec2::ZERO {
            true => by,
            false => by
                .min((size - 1.0 - bounds.max).round())
                .max((-bounds.min).round()),
        }
    }

    /// Moves a selection, and returns what is selected afterwards.
    pub fn move_selection(
        &mut self,
        fields: &'static [FieldSchema],
        selection: &Selection,
        by: Vec2,
    ) -> Selection {
        let size = self.map_size().as_vec2();
        let Some(mut bounds) = self.bounds_of(fields, selection) else {
            return selection.clone();
        };
        // A prop in the wilderness must not push the rest away from it.
        if size != Vec2::ZERO {
            bounds = bounds.intersect(Rect::from_corners(Vec2::ZERO, size - 1.0));
        }
        let by = self.shift_on_map(bounds, by);
        self.relocate(fields, selection, |at| at + by)
            .unwrap_or(selection.clone())
    }

    /// Turns a selection a quarter anticlockwise about its middle. Returns what is selected afterwards,
    /// unless there is no room to turn it.
    pub fn turn_selection(
        &mut self,
        selection: &Selection,
        context: &EditContext,
    ) -> Option<Selection> {
        let (fields, mut turned) = (context.fields, self.clone());
        let bounds = self.bounds_of(fields, selection)?;
        let about = |at: Vec2| pivot_of(bounds) + quarter_turned(at - pivot_of(bounds));
        let by = self.shift_on_map(
            Rect::from_corners(about(bounds.min), about(bounds.max)),
            Vec2::ZERO,
        );
        // The letters of one legend entry share a turn, so those that have one are written out.
        let has_a_turn = |entry: &RonNode| entry.has_brackets && entry.get("kind").is_none();
        let selection = turned.write_out_letters(selection, context, has_a_turn);
        let selection = turned.relocate(fields, &selection, |at| about(at) + by)?;
        for path in &selection.entries {
            let entry = turned.get(path)?.clone();
            let own = turned
                .shape_at(fields, path)
                .map_or(&[][..], |shape| shape.fields_of(&entry));
            if own.iter().any(|field| field.name == "turn") {
                let turn = entry.get("turn").and_then(RonNode::number).unwrap_or(0.0);
                turned.set(&format!("{path}.turn"), &number((turn + 90.0) % 360.0));
            }
            if let Some(track) = entry.get("is.by").and_then(RonNode::point) {
                turned.set_point(&format!("{path}.is.by"), quarter_turned(track));
            }
        }
        *self = turned;
        Some(selection)
    }

    /// Writes out the selected letters whose legend entries are `wanted`, and returns the selection with
    /// the new entries in their place.
    pub(super) fn write_out_letters(
        &mut self,
        selection: &Selection,
        context: &EditContext,
        wanted: impl Fn(&RonNode) -> bool,
    ) -> Selection {
        let mut after = selection.clone();
        for (cell, entry) in self
            .letters()
            .into_iter()
            .filter(|(cell, _)| selection.letters.contains(cell))
        {
            if wanted(&self.items("legend")[entry])
                && let Some(path) = self.write_out_letter(cell, &context.content)
            {
                after.letters.remove(&cell);
                after.entries.insert(path);
            }
        }
        after
    }

    /// Puts each part of a selection where `to` says. Nothing changes if a cell would leave the map, or a
    /// letter land on another.
    pub(super) fn relocate(
        &mut self,
        fields: &'static [FieldSchema],
        selection: &Selection,
        to: impl Fn(Vec2) -> Vec2,
    ) -> Option<Selection> {
        let (mut moved, size) = (self.clone(), self.map_size());
        let cell_to = |cell: Cell| Cell::containing(to(cell.centre()));
        let letters = Vec::from_iter(
            self.letters()
                .into_iter()
                .filter(|(cell, _)| selection.letters.contains(cell)),
        );
        let ground = self.ground_of(selection.ground.iter().copied());
        let ground = Vec::from_iter(ground.into_iter().map(|it| Ground {
            cell: cell_to(it.cell),
            ..it
        }));
        moved.clear_cells(selection);
        moved.set_ground(&ground);
        let fits = self.ground_of(ground.iter().map(|it| it.cell)).len() == ground.len()
            && letters
                .iter()
                .all(|&(cell, entry)| moved.draw_letter(entry, cell_to(cell)));

        let things = self
            .positions(fields)
            .into_iter()
            .filter(|it| selection.holds(it) && it.is_within("things"));
        let named = Vec::from_iter(
            things
                .map(|it| it.at)
                .chain(letters.iter().map(|(cell, _)| cell.centre())),
        );
        moved.move_positions(fields, |it| {
            let follows = selection.holds(it) || (it.is_reference() && named.contains(&it.at));
            follows.then(|| kept_in_sight(to(it.at), it.snaps, size))
        });
        *self = fits.then_some(moved)?;
        Some(Selection {
            entries: selection.entries.clone(),
            letters: letters.iter().map(|&(cell, _)| cell_to(cell)).collect(),
            ground: ground.iter().map(|it| it.cell).collect(),
        })
    }

    /// Erases a selection's letters, and leaves level floor in place of its ground.
    fn clear_cells(&mut self, selection: &Selection) {
        for &cell in &selection.letters {
            self.move_letter(cell, None);
        }
        self.set_ground(&Vec::from_iter(
            selection.ground.iter().copied().map(Ground::plain),
        ));
    }

    pub fn delete_selection(&mut self, fields: &'static [FieldSchema], selection: &Selection) {
        self.clear_cells(selection);
        let mut entries = Vec::from_iter(
            selection
                .entries
                .iter()
                .map(|path| (list_and_index(path), path)),
        );
        // Later entries go first, so that the paths of the rest hold. A location takes roads with it.
        entries.sort_by_key(|&((list, index), _)| (list == "locations", Reverse(index)));
        for ((list, _), path) in entries {
            if has_list(fields, list) || list == "objective" {
                self.delete(path);
            }
        }
    }
}

pub(super) fn list_and_index(entry: &str) -> (&str, usize) {
    let (list, index) = entry.split_once('.').unwrap_or((entry, ""));
    (list, index.parse().unwrap_or(0))
}
