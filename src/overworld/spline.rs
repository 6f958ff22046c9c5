//! A road's curve, with a table between its parameter `t` and the distance along it.

use bevy::math::Vec2;
use bevy::math::cubic_splines::{CubicCardinalSpline, CubicCurve, CubicGenerator};

/// The number of chords that measure each piece of the curve. Their sum falls short of its length
/// by far less than 0.1%.
const CHORDS: usize = 128;

#[derive(Debug)]
pub(crate) struct Spline {
    /// The curve relative to `origin`, so that a short road far from (0, 0) loses no precision.
    curve: CubicCurve<Vec2>,
    origin: Vec2,
    /// The distance at `t = i / CHORDS`.
    distances: Vec<f64>,
}

impl Spline {
    /// The uniform Catmull-Rom curve through `points`, with mirrored ends.
    pub fn through(points: &[Vec2]) -> Self {
        let origin = points[0];
        let curve =
            CubicCardinalSpline::new_catmull_rom(points.iter().map(|&point| point - origin))
                .to_curve()
                .expect("a road has two ends");
        let samples: Vec<Vec2> = curve.iter_positions(CHORDS * (points.len() - 1)).collect();
        let mut distances = vec![0.0];
        for chord in samples.windows(2) {
            distances.push(distances[distances.len() - 1] + f64::from(chord[0].distance(chord[1])));
        }
        Self {
            curve,
            origin,
            distances,
        }
    }

    pub fn length(&self) -> f64 {
        self.distances[self.distances.len() - 1]
    }

    pub fn position(&self, t: f64) -> Vec2 {
        self.origin + self.curve.position(t as f32)
    }

    pub fn position_at_distance(&self, distance: f64) -> Vec2 {
        self.position(self.t_at(distance))
    }

    pub fn distance_at(&self, t: f64) -> f64 {
        let chords = t * CHORDS as f64;
        let i = (chords as usize).min(self.distances.len() - 2);
        self.distances[i] + (chords - i as f64) * (self.distances[i + 1] - self.distances[i])
    }

    pub fn t_at(&self, distance: f64) -> f64 {
        let distance = distance.clamp(0.0, self.length());
        let i = self
            .distances
            .partition_point(|&passed| passed < distance)
            .max(1)
            - 1;
        let chord = self.distances[i + 1] - self.distances[i];
        let within = if chord > 0.0 {
            (distance - self.distances[i]) / chord
        } else {
            0.0
        };
        (i as f64 + within) / CHORDS as f64
    }
}
