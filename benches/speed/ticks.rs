//! The whole simulation, with hordes of three sizes.

use std::time::Duration;

use barrowmarch::Battle;
use bevy::prelude::Result;

use crate::hordes::{self, Horde, ROUNDS};
use crate::timing::{heading, row, time};

const TRIES: usize = 5;

pub fn compare() -> Result {
    let sizes = [100, 1_000, 10_000];
    let of_each = |horde| {
        sizes
            .iter()
            .map(|&enemies| times(enemies, horde))
            .collect::<Result<Vec<_>>>()
    };
    let (ticks, phases) = (of_each(Horde::Live)?, of_each(Horde::InTurns)?);
    println!("\nTen rounds of a horde that closes on four heroes");
    println!(
        "{:<12}{:>12}{:>12}{:>12}{:>12}",
        "enemies", "mean tick", "slowest", "mean phase", "slowest"
    );
    for ((enemies, tick), phase) in sizes.iter().zip(&ticks).zip(&phases) {
        println!(
            "{enemies:<12}{:>12.2?}{:>12.2?}{:>12.2?}{:>12.2?}",
            tick.mean, tick.slowest, phase.mean, phase.slowest
        );
    }
    heading("Ten times the enemies", ["1,000", "10,000"]);
    row("a live tick", [ticks[1].mean, ticks[2].mean], 1);
    row("a horde phase", [phases[1].mean, phases[2].mean], 1);
    heading("10,000 enemies", ["dormant", "engaged"]);
    row(
        "a live tick",
        [times(10_000, Horde::Dormant)?.mean, ticks[2].mean],
        1,
    );
    Ok(())
}

struct Times {
    mean: Duration,
    slowest: Duration,
}

/// Every try does the same work, so each tick or phase is given the best of its times.
fn times(enemies: u32, horde: Horde) -> Result<Times> {
    let (game, mut best) = (hordes::game(enemies, horde)?, Vec::new());
    for _ in 0..TRIES {
        let mut times = Vec::new();
        let mut app = hordes::play(&game, ROUNDS, |work| times.push(time(work)))?;
        let has_fought = |battle: Battle| {
            battle
                .fighters()
                .any(|it| it.is_hero && it.health < hordes::HEALTH)
        };
        assert_eq!(
            app.world_mut().run_system_cached(has_fought)?,
            horde != Horde::Dormant
        );
        best.resize(times.len(), Duration::MAX);
        best = best
            .into_iter()
            .zip(times)
            .map(|(best, time)| best.min(time))
            .collect();
    }
    Ok(Times {
        mean: best.iter().sum::<Duration>() / best.len() as u32,
        slowest: best.into_iter().max().unwrap_or_default(),
    })
}
