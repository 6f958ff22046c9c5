//! Bends one stride round the bodies in its way.

use std::hint::select_unpredictable;

use bevy::math::Vec2;
use smallvec::SmallVec;

use super::{Body, SpatialGrid};

/// The share of what a body keeps another from, that goes into stepping round it.
const SIDESTEP: f32 = 0.7;
/// Cells. Closing by this much more than there is room for is only rounding.
const TOLERANCE: f32 = 1e-5;

impl<T: PartialEq> SpatialGrid<T> {
    /// As much of `wish` as runs `body` into no other, with the rest turned aside. All may take such
    /// a stride at once.
    #[inline]
    pub fn steer(&self, body: &Body<T>, wish: Vec2) -> Vec2 {
        let (stride, safe_share) = self.bend(body, wish, |_| {});
        stride * safe_share
    }

    /// Turns `wish` aside from each body in turn, and calls `brushed` with it. Turning from one may
    /// turn it into another, so it also gives the share of the stride that is safe.
    #[inline]
    pub(crate) fn bend(
        &self,
        body: &Body<T>,
        wish: Vec2,
        mut brushed: impl FnMut(&Body<T>),
    ) -> (Vec2, f32) {
        let (length, mut stride) = (wish.length(), wish);
        let mut walls = SmallVec::<[(Vec2, f32); 16]>::new();
        let others = self.near(body.position, body.radius + 2.0 * length);
        others
            .filter(|other| other.owner != body.owner)
            .for_each(|other| {
                let (towards, distance) = (other.position - body.position).normalize_and_length();
                // Half, because the other may be closing too.
                let room = (distance - body.radius - other.radius).max(0.0) / 2.0;
                walls.push((towards, room));
                let excess = stride.dot(towards) - room;
                // In a crowd each of these choices is a toss-up, and a branch would cost more than the sums.
                let side =
                    select_unpredictable(wish.dot(towards.perp()) < 0.0, -SIDESTEP, SIDESTEP);
                stride += (towards.perp() * side - towards) * excess.max(0.0);
                if excess > 0.0 {
                    brushed(other);
                }
            });

        let stride = stride.clamp_length_max(length);
        let share = |&(towards, room): &(Vec2, f32)| {
            let closing = stride.dot(towards);
            select_unpredictable(closing > room + TOLERANCE, room / closing, 1.0)
        };
        (stride, walls.iter().map(share).fold(1.0, f32::min))
    }
}
