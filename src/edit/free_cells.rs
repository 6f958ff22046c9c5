//! Finding room on a level's map for a new entry, clear of what already stands there.

use std::collections::BTreeSet;

use bevy::math::Vec2;

use super::map::rectangle;
use super::{EditContext, MapPosition, RonNode, RonTree};
use crate::grid::{Cell, Terrain, disc};

/// A new entry is moved no farther than this to find room.
const SEARCH_RADIUS: u32 = 12;

impl RonTree {
    /// Returns the nearest floor to a position on which nothing else stands.
    pub(super) fn free_cell_near(&self, position: &MapPosition, context: &EditContext) -> Vec2 {
        let (at, taken) = (position.at, self.taken_cells(&position.path, context));
        let cells = self
            .ground_of(disc(Cell::containing(at), SEARCH_RADIUS))
            .into_iter();
        let free = cells.filter(|it| it.terrain == Terrain::Floor && !taken.contains(&it.cell));
        let nearest = free
            .map(|it| it.cell.centre())
            .min_by(|a, b| a.distance(at).total_cmp(&b.distance(at)));
        nearest.unwrap_or(at)
    }

    /// Moves a new platform to the nearest place where its whole track is free, and digs a chasm under
    /// the part of it that is not water. Any other entry is left as it is.
    pub(super) fn make_room_for(&mut self, entry: &str, context: &EditContext) {
        let Some(platform) = self.get(entry) else {
            return;
        };
        let point = |key: &str| platform.get(key)?.point();
        let (Some(at), Some(by), Some(size)) = (
            point("at"),
            point("is.by"),
            platform.get("is.size").and_then(RonNode::number),
        ) else {
            return;
        };
        let (at, span) = (Cell::containing(at), (by + size - 1.0).as_ivec2());
        let (taken, last) = (self.taken_cells(entry, context), self.map_size() - 1);
        let fits = |&corner: &Cell| {
            rectangle(corner, corner + span).all(|cell| {
                (0..=last.x).contains(&cell.x)
                    && (0..=last.y).contains(&cell.y)
                    && !taken.contains(&cell)
            })
        };
        let places = disc(at, SEARCH_RADIUS).filter(fits);
        let Some(corner) = places.min_by_key(|corner| corner.distance_squared(at)) else {
            return;
        };
        self.set_point(&format!("{entry}.at"), corner.centre());
        let mut track = self.ground_of(rectangle(corner, corner + span));
        let height = track.first().map_or(0, |it| it.height);
        for it in &mut track {
            it.height = height;
            if it.terrain != Terrain::Water {
                it.terrain = Terrain::Chasm;
            }
        }
        self.set_ground(&track);
    }

    /// Returns the cells that letters and positions lie on, but for those of the value at `own`. A
    /// large unit takes all the cells under it.
    fn taken_cells(&self, own: &str, context: &EditContext) -> BTreeSet<Cell> {
        let under = |cell: Cell, entry: &str| {
            let kind = self
                .get(entry)
                .map_or("", |it| &it.get("kind").unwrap_or(it).word);
            cell.footprint(
                context
                    .content
                    .units
                    .get(&kind.into())
                    .map_or(1, |it| it.size),
            )
        };
        let positions = self.positions(context.fields).into_iter();
        let entries = positions
            .filter(|it| !it.is_within(own))
            .flat_map(|it| under(Cell::containing(it.at), it.path.trim_end_matches(".at")));
        let letters = self.letters().into_iter();
        entries
            .chain(letters.flat_map(|(cell, entry)| under(cell, &format!("legend.{entry}"))))
            .collect()
    }
}
