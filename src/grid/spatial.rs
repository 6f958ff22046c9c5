//! The spatial grid: round bodies sorted into square buckets, so that each looks only at its neighbours.

use std::iter::successors;

use bevy::math::{FloatPow, IVec2, Rect, Vec2};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Body<T> {
    pub owner: T,
    pub position: Vec2,
    pub radius: f32,
}

/// Filling and clearing it take time by the number of bodies, whatever the size of the map.
pub(crate) struct SpatialGrid<T> {
    columns: IVec2,
    /// For each bucket, the last body that was put in it.
    heads: Vec<Option<u32>>,
    /// Each with its bucket, and the body that was put in that before it.
    bodies: Vec<(Body<T>, usize, Option<u32>)>,
    largest_radius: f32,
}

impl<T> Default for SpatialGrid<T> {
    fn default() -> Self {
        Self {
            columns: IVec2::ONE,
            heads: vec![None],
            bodies: Vec::new(),
            largest_radius: 0.0,
        }
    }
}

impl<T> SpatialGrid<T> {
    /// In cells.
    const SIDE: f32 = 2.0;

    /// `size` is that of the map, in cells.
    pub fn refill(&mut self, size: IVec2, bodies: impl IntoIterator<Item = Body<T>>) {
        for (_, bucket, _) in self.bodies.drain(..) {
            self.heads[bucket] = None;
        }
        self.columns = (size.as_vec2() / Self::SIDE).ceil().as_ivec2();
        self.heads
            .resize(self.columns.element_product() as usize, None);
        self.largest_radius = 0.0;
        for body in bodies {
            let bucket = self.index(self.bucket_of(body.position));
            let before = self.heads[bucket].replace(self.bodies.len() as u32);
            self.largest_radius = self.largest_radius.max(body.radius);
            self.bodies.push((body, bucket, before));
        }
    }

    /// The bodies whose edges are within `reach` of `point`.
    pub fn near(&self, point: Vec2, reach: f32) -> impl Iterator<Item = &Body<T>> {
        let span = reach + self.largest_radius;
        let (low, high) = (self.bucket_of(point - span), self.bucket_of(point + span));
        (low.y..=high.y)
            .flat_map(move |y| (low.x..=high.x).map(move |x| IVec2::new(x, y)))
            .flat_map(|bucket| self.within(self.index(bucket)))
            .filter(move |body| {
                body.position.distance_squared(point) <= (reach + body.radius).squared()
            })
    }

    /// The ground that each bucket with anyone in it covers, and how many are.
    pub fn buckets(&self) -> impl Iterator<Item = (Rect, usize)> {
        let firsts = self.bodies.iter().filter(|(.., before)| before.is_none());
        firsts.map(|(body, bucket, _)| {
            let corner = self.bucket_of(body.position).as_vec2() * Self::SIDE - 0.5;
            (
                Rect::from_corners(corner, corner + Self::SIDE),
                self.within(*bucket).count(),
            )
        })
    }

    fn within(&self, bucket: usize) -> impl Iterator<Item = &Body<T>> {
        let entry = |index: Option<u32>| index.map(|index| &self.bodies[index as usize]);
        successors(entry(self.heads[bucket]), move |&&(.., before)| {
            entry(before)
        })
        .map(|(body, ..)| body)
    }

    fn bucket_of(&self, point: Vec2) -> IVec2 {
        ((point + 0.5) / Self::SIDE)
            .as_ivec2()
            .clamp(IVec2::ZERO, self.columns - 1)
    }

    fn index(&self, bucket: IVec2) -> usize {
        (bucket.y * self.columns.x + bucket.x) as usize
    }
}
