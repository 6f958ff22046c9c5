//! What a generated battle has only for its looks: a road across it, and landmarks behind it. Neither draws a random number,
//! so neither changes a fight.

use bevy::math::Vec2;

use super::ground::Ground;
use crate::content::{Paving, PavingPattern, Piece, Prop, Region};
use crate::grid::Cell;

/// The road passes within this many rows of the party's camp.
const NEAR_THE_CAMP: i32 = 4;
/// Each landmark stands this share of the way along the map, and is turned by this many degrees.
const PLACES: [(f32, f32); 3] = [(0.2, 25.0), (0.52, -10.0), (0.82, -30.0)];
/// A landmark stands this far behind the map's first row.
const BEHIND: f32 = 2.4;

impl Ground {
    /// Returns a road along the row near the camp that has the most open, level ground.
    pub fn old_road(&self, region: &Region) -> Option<Paving> {
        let camp = self.at(Piece::HERO);
        let openness = |row: i32| {
            let (map, heights) = (self.map.get(row as usize)?, &self.heights[row as usize]);
            let cells = map.chars().zip(heights.chars());
            let open = cells.filter(|&cell| cell == ('.', '0')).count();
            let props = self
                .props
                .iter()
                .filter(|(_, at, blocks)| *blocks && at.y == row);
            Some(open as i32 - props.count() as i32)
        };
        let rows = (camp.y - NEAR_THE_CAMP).max(1)..=camp.y + NEAR_THE_CAMP;
        let row =
            rows.max_by_key(|&row| (-1..=1).filter_map(|by| openness(row + by)).sum::<i32>())?;
        Some(Paving {
            at: Cell::new(camp.x, row).centre(),
            size: Vec2::new(200.0, 2.0),
            color: region.track?,
            drift: 0.36,
            pattern: PavingPattern::Road,
        })
    }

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
