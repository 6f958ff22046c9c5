//! The spatial grid: round bodies sorted into square buckets, so that each looks only at its neighbours.

use bevy::math::{FloatPow, IVec2, Rect, Vec2};

/// The limit on buckets for each body. Where bodies are spread more thinly, buckets grow larger
/// than a cell.
const BUCKETS_PER_BODY: f32 = 16.0;

/// A circle on the map, such as a unit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Body<T> {
    /// The id that tells this body from the others.
    pub owner: T,
    /// The centre of the body. The centre of a cell is at whole numbers.
    pub position: Vec2,
    /// The radius, in cells.
    pub radius: f32,
}

/// Finds the bodies near a point, and steers round them.
///
/// The time to fill it depends on the number of bodies, not on how far apart they are.
pub struct SpatialGrid<T> {
    corner: Vec2,
    /// The side of a bucket, in cells.
    side: f32,
    size: IVec2,
    /// The bodies, sorted by bucket and row by row, so that neighbours lie together in memory.
    bodies: Vec<Body<T>>,
    /// Where each bucket's bodies begin, and then where the last one's end.
    starts: Vec<u32>,
    largest_radius: f32,
}

impl<T> Default for SpatialGrid<T> {
    fn default() -> Self {
        Self {
            corner: Vec2::ZERO,
            side: 1.0,
            size: IVec2::ONE,
            bodies: Vec::new(),
            starts: vec![0; 2],
            largest_radius: 0.0,
        }
    }
}

impl<T: Copy> FromIterator<Body<T>> for SpatialGrid<T> {
    fn from_iter<I: IntoIterator<Item = Body<T>>>(bodies: I) -> Self {
        let unsorted = Vec::from_iter(bodies);
        let Some(first) = unsorted
            .first()
            .map(|body| Rect::from_corners(body.position, body.position))
        else {
            return Self::default();
        };
        let bounds = unsorted
            .iter()
            .fold(first, |bounds, body| bounds.union_point(body.position));
        let corner = (bounds.min + 0.5).floor() - 0.5;
        let (span, most) = (
            bounds.max - corner,
            BUCKETS_PER_BODY * unsorted.len() as f32,
        );
        let side = (span.max_element() / most.sqrt()).ceil().max(1.0);
        let size = (span / side).as_ivec2().max(IVec2::ZERO) + 1;
        let mut grid = Self {
            corner,
            side,
            size,
            bodies: unsorted.clone(),
            starts: vec![0; size.element_product() as usize + 1],
            largest_radius: unsorted.iter().map(|body| body.radius).fold(0.0, f32::max),
        };

        // This is a counting sort. Each start begins as its bucket's end, and moves down as the
        // bucket fills.
        let buckets: Vec<_> = unsorted
            .iter()
            .map(|body| grid.index(grid.bucket_of(body.position)))
            .collect();
        for &bucket in &buckets {
            grid.starts[bucket] += 1;
        }
        let mut total = 0;
        for start in &mut grid.starts {
            total += *start;
            *start = total;
        }
        for (body, bucket) in unsorted.into_iter().zip(buckets) {
            grid.starts[bucket] -= 1;
            grid.bodies[grid.starts[bucket] as usize] = body;
        }
        grid
    }
}

impl<T> SpatialGrid<T> {
    /// The bodies whose edges are within `reach` of `point`.
    #[inline]
    pub fn near(&self, point: Vec2, reach: f32) -> impl Iterator<Item = &Body<T>> {
        let span = reach.max(0.0) + self.largest_radius;
        let (low, high) = (self.bucket_of(point - span), self.bucket_of(point + span));
        (low.y..high.y + 1)
            .flat_map(move |y| self.between(low.with_y(y), high.with_y(y)))
            .filter(move |body| {
                body.position.distance_squared(point) <= (reach + body.radius).squared()
            })
    }

    /// Returns the area of each occupied bucket, and the number of bodies in it.
    pub(crate) fn buckets(&self) -> impl Iterator<Item = (Rect, usize)> {
        let together =
            |a: &Body<T>, b: &Body<T>| self.bucket_of(a.position) == self.bucket_of(b.position);
        self.bodies.chunk_by(together).map(|bodies| {
            let corner = self.corner + self.bucket_of(bodies[0].position).as_vec2() * self.side;
            (Rect::from_corners(corner, corner + self.side), bodies.len())
        })
    }

    /// Returns the bodies in a run of buckets along one row.
    #[inline]
    fn between(&self, first: IVec2, last: IVec2) -> &[Body<T>] {
        let (start, end) = (
            self.starts[self.index(first)],
            self.starts[self.index(last) + 1],
        );
        self.bodies
            .get(start as usize..end as usize)
            .unwrap_or_default()
    }

    #[inline]
    fn bucket_of(&self, point: Vec2) -> IVec2 {
        ((point - self.corner) / self.side)
            .as_ivec2()
            .clamp(IVec2::ZERO, self.size - 1)
    }

    #[inline]
    fn index(&self, bucket: IVec2) -> usize {
        (bucket.y * self.size.x + bucket.x) as usize
    }
}
