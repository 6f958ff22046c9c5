//! Times the whole simulation with hordes of three sizes.

use std::time::Duration;

use barrowmarch::{Battle, Game};
use bevy::prelude::Result;

use crate::hordes::{self, Horde, ROUNDS};
use crate::timing::{heading, row, time};

const TRIES: usize = 12;

pub fn compare() -> Result {
    let sizes = [100, 1_000, 10_000];
    let of_each =
        |horde| Result::<Vec<_>>::from_iter(sizes.map(|enemies| TimedBattle::new(enemies, horde)));
    let (mut ticks, mut phases) = (of_each(Horde::Live)?, of_each(Horde::InTurns)?);
    let mut far = [
        TimedBattle::new(1_000, Horde::Far)?,
        TimedBattle::new(10_000, Horde::Far)?,
    ];
    let mut dormant = TimedBattle::new(10_000, Horde::Dormant)?;
    // The cases take turns, so that a busy machine slows them all alike.
    for _ in 0..TRIES {
        ticks
            .iter_mut()
            .chain(&mut phases)
            .chain(&mut far)
            .chain([&mut dormant])
            .try_for_each(TimedBattle::try_again)?;
    }
    println!("\nTen rounds of a horde that closes on four heroes");
    println!(
        "{:<12}{:>12}{:>12}{:>12}{:>12}",
        "enemies", "mean tick", "slowest", "mean phase", "slowest"
    );
    for ((enemies, tick), phase) in sizes.iter().zip(&ticks).zip(&phases) {
        println!(
            "{enemies:<12}{:>12.2?}{:>12.2?}{:>12.2?}{:>12.2?}",
            tick.mean(),
            tick.slowest(),
            phase.mean(),
            phase.slowest()
        );
    }
    heading("Ten times the enemies", ["1,000", "10,000"]);
    row("a live tick", [ticks[1].mean(), ticks[2].mean()], 1);
    row(
        "a live tick, far from the party",
        [far[0].mean(), far[1].mean()],
        1,
    );
    row("a horde phase", [phases[1].mean(), phases[2].mean()], 1);
    heading("10,000 enemies", ["dormant", "engaged"]);
    row("a live tick", [dormant.mean(), ticks[2].mean()], 1);
    Ok(())
}

/// One timed battle. Every try does the same work, so each tick or phase is given the best of its
/// times.
struct TimedBattle {
    game: Game,
    horde: Horde,
    best: Vec<Duration>,
}

impl TimedBattle {
    fn new(enemies: u32, horde: Horde) -> Result<Self> {
        Ok(Self {
            game: hordes::game(enemies, horde)?,
            horde,
            best: Vec::new(),
        })
    }

    fn try_again(&mut self) -> Result {
        let mut times = Vec::new();
        let mut app = hordes::play(&self.game, ROUNDS, |work| times.push(time(work)))?;
        let has_fought = |battle: Battle| {
            battle
                .fighters()
                .any(|it| it.is_hero && it.health < hordes::HEALTH)
        };
        assert_eq!(
            app.world_mut().run_system_cached(has_fought)?,
            matches!(self.horde, Horde::Live | Horde::InTurns)
        );
        self.best.resize(times.len(), Duration::MAX);
        for (best, time) in self.best.iter_mut().zip(times) {
            *best = time.min(*best);
        }
        Ok(())
    }

    fn mean(&self) -> Duration {
        self.best.iter().sum::<Duration>() / self.best.len() as u32
    }

    fn slowest(&self) -> Duration {
        self.best.iter().copied().max().unwrap_or_default()
    }
}
