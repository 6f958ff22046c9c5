//! Local avoidance: steers one body's movement round the bodies in its way.

use std::hint::select_unpredictable;

use bevy::math::Vec2;
use smallvec::SmallVec;

use crate::grid::{Body, SpatialGrid};

/// The share of blocked movement that is turned into a sidestep.
const SIDESTEP: f32 = 0.7;
/// An overlap of up to this many cells is only a rounding error.
const TOLERANCE: f32 = 1e-5;

impl<T: PartialEq> SpatialGrid<T> {
    /// Returns as much of the movement `wish` as keeps `body` clear of the others, with the rest
    /// turned aside. All bodies may move by their results at once without overlapping.
    #[inline]
    pub fn steer(&self, body: &Body<T>, wish: Vec2) -> Vec2 {
        let (movement, safe_share) = self.deflect(body, wish, |_| {});
        movement * safe_share
    }

    /// Deflects `wish` from each nearby body in turn, and calls `on_contact` with those that
    /// deflect it. Avoiding one body may lead into another, so the share of the result that is safe
    /// is returned too.
    #[inline]
    pub(crate) fn deflect(
        &self,
        body: &Body<T>,
        wish: Vec2,
        mut on_contact: impl FnMut(&Body<T>),
    ) -> (Vec2, f32) {
        let (length, mut movement) = (wish.length(), wish);
        let mut walls = SmallVec::<[(Vec2, f32); 16]>::new();
        let others = self.near(body.position, body.radius + 2.0 * length);
        others
            .filter(|other| other.owner != body.owner)
            .for_each(|other| {
                let (towards, distance) = (other.position - body.position).normalize_and_length();
                // Each body gets half of the gap, because the other may be closing too.
                let room = (distance - body.radius - other.radius).max(0.0) / 2.0;
                walls.push((towards, room));
                let excess = movement.dot(towards) - room;
                // In a crowd this choice is unpredictable, so a branch would cost more than the
                // arithmetic.
                let side =
                    select_unpredictable(wish.dot(towards.perp()) < 0.0, -SIDESTEP, SIDESTEP);
                movement += (towards.perp() * side - towards) * excess.max(0.0);
                if excess > 0.0 {
                    on_contact(other);
                }
            });

        let movement = movement.clamp_length_max(length);
        let share = |&(towards, room): &(Vec2, f32)| {
            let closing = movement.dot(towards);
            select_unpredictable(closing > room + TOLERANCE, room / closing, 1.0)
        };
        (movement, walls.iter().map(share).fold(1.0, f32::min))
    }
}
