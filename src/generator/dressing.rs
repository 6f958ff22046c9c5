//! What a generated battle has only for its looks: footpaths that lead to its camp, and landmarks behind it. Neither draws a random number,
//! so neither changes a fight.

use bevy::math::Vec2;

use super::ground::Ground;
use crate::content::{Paving, PavingPattern, Prop, Region, Rgb};
use crate::grid::{Cell, Grid, Mover};

const FOOTPATH_WIDTH: f32 = 1.3;
/// A straight stretch of footpath passes within this many cells of each step that it stands for.
const SLACK: f32 = 0.6;
/// Each landmark stands this share of the way along the map, and is turned by this many degrees.
const PLACES: [(f32, f32); 3] = [(0.2, 25.0), (0.52, -10.0), (0.82, -30.0)];
/// A landmark stands this far behind the map's first row.
const BEHIND: f32 = 2.4;

/// Returns the footpaths that the horde would wear on its way from each of its `entries` to the `camp`.
pub(super) fn footpaths(grid: &Grid, entries: [Cell; 2], camp: Cell, color: Rgb) -> Vec<Paving> {
    let paths = entries
        .into_iter()
        .filter_map(|entry| grid.path(entry, camp, Mover::WALKER).map(|it| (entry, it)));
    let stretches = paths.flat_map(|(entry, path)| {
        let cells = std::iter::once(entry).chain(path.cells);
        straighten(&Vec::from_iter(cells.map(Cell::centre)))
    });
    let paving = |[from, to]: [Vec2; 2]| Paving {
        at: from.midpoint(to),
        size: Vec2::new(
            (from.distance(to) + 0.8 * FOOTPATH_WIDTH).round(),
            FOOTPATH_WIDTH,
        ),
        color,
        drift: 0.0,
        pattern: PavingPattern::Plain,
        turn: -(to - from).to_angle().to_degrees().round(),
    };
    stretches.map(paving).collect()
}

/// Splits a line at its farthest point until each piece is nearly straight, and returns the ends of the pieces.
fn straighten(points: &[Vec2]) -> Vec<[Vec2; 2]> {
    let &[first, .., last] = points else {
        return Vec::new();
    };
    let way = (last - first).normalize_or_zero();
    let offsets = points.iter().map(|at| way.perp_dot(at - first).abs());
    match offsets.enumerate().max_by(|a, b| a.1.total_cmp(&b.1)) {
        Some((bend, offset)) if offset > SLACK => {
            [straighten(&points[..=bend]), straighten(&points[bend..])].concat()
        }
        _ => vec![[first, last]],
    }
}

impl Ground {
    /// Returns the region's landmarks for the land behind the map, and its boat for the water there. `first` picks among them.
    pub fn landmarks(&self, region: &Region, first: u64) -> Vec<Prop> {
        let rim = self.map[0].as_bytes();
        // The last landmark is the boss's alone.
        let common = &region.landmarks[..region.landmarks.len().saturating_sub(1)];
        let models = common
            .iter()
            .cycle()
            .skip(first as usize % common.len().max(1));
        let mut boat = region.offshore.as_ref();
        let placed = PLACES
            .into_iter()
            .zip(models)
            .filter_map(|((share, turn), landmark)| {
                let x = (share * rim.len() as f32) as usize;
                let before = &rim[x.saturating_sub(2)..(x + 3).min(rim.len())];
                let model = match () {
                    _ if before.iter().all(|&it| it == b'~') => boat.take()?,
                    _ if before.iter().any(|it| b"~_".contains(it)) => return None,
                    _ => landmark,
                };
                Some(Prop {
                    model: model.clone(),
                    at: Vec2::new(x as f32, -BEHIND),
                    turn,
                    scale: 1.1,
                    lift: 0.0,
                    blocks: false,
                })
            });
        placed.collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{TestGame, level};

    #[test]
    fn a_footpath_leads_through_the_gap_in_a_wall_and_not_over_the_wall() {
        let map = "d....#....W .....#..... .....#..... .....#..... ...........";
        let level = level(&TestGame::level_text(map, ""));
        let footpaths = footpaths(
            &level.grid,
            [Cell::new(0, 0); 2],
            Cell::new(10, 0),
            Rgb([0; 3]),
        );
        let is_paved = |&(x, y): &(i32, i32)| {
            let at = Cell::new(x, y).centre();
            footpaths
                .iter()
                .any(|it| it.local(at).abs().cmple(it.size / 2.0).all())
        };
        assert!(
            [(0, 0), (5, 4), (10, 0)].iter().all(is_paved),
            "{footpaths:?}"
        );
        assert!(
            ![(5, 0), (5, 1), (5, 2), (0, 4)].iter().any(is_paved),
            "{footpaths:?}"
        );
    }
}
