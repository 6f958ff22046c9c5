//! Times two ways of doing the same work, and prints the ratio.

use std::hint::black_box;
use std::time::{Duration, Instant};

const LEAST_TRIES: u32 = 5;
const LEAST_TIME: Duration = Duration::from_millis(1500);

pub fn time<T>(work: impl FnOnce() -> T) -> Duration {
    let start = Instant::now();
    black_box(work());
    start.elapsed()
}

pub fn race<A, B>(ours: impl Fn() -> A, theirs: impl Fn() -> B) -> [Duration; 2] {
    best_of([&|| time(&ours), &|| time(&theirs)])
}

/// Returns the best time of each. They take turns, so that a busy machine slows them all alike.
pub fn best_of<const N: usize>(timings: [&dyn Fn() -> Duration; N]) -> [Duration; N] {
    let (start, mut best) = (Instant::now(), [Duration::MAX; N]);
    let mut tries = 0;
    while tries < LEAST_TRIES || start.elapsed() < LEAST_TIME {
        for (best, timing) in best.iter_mut().zip(timings) {
            *best = timing().min(*best);
        }
        tries += 1;
    }
    best
}

pub fn heading(title: &str, [left, right]: [&str; 2]) {
    println!("\n{title}\n{:<36}{left:>12}{right:>12}{:>9}", "", "ratio");
}

/// Prints a row. `times` are for `count` pieces of work.
pub fn row(name: &str, times: [Duration; 2], count: usize) {
    let [left, right] = times.map(|time| time / count as u32);
    let ratio = times[1].div_duration_f64(times[0]);
    println!("{name:<36}{left:>12.2?}{right:>12.2?}{ratio:>8.1}×");
}
