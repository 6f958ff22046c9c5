//! Times how long a forecast takes to follow the pointer to a new cell.

use std::thread::sleep;
use std::time::Duration;

use barrowmarch::grid::Cell;
use barrowmarch::{Battle, Forecaster, UnitId};
use bevy::prelude::*;

use crate::hordes::{self, Horde, ROUNDS};
use crate::timing::time;

/// How often the answer is asked for, as a quick frame would.
const POLL: Duration = Duration::from_millis(1);

pub fn follow_the_pointer() -> Result {
    println!("\nFrom pointing at a cell to having its forecast, in each of ten rounds");
    println!(
        "{:<12}{:>12}{:>12}{:>12}{:>16}",
        "enemies", "forecasts", "median", "slowest", "of it in frame"
    );
    for enemies in [100, 1_000, 10_000] {
        let (game, mut forecaster) = (
            hordes::game(enemies, Horde::InTurns)?,
            Forecaster::default(),
        );
        let (mut waits, mut in_frame) = (Vec::new(), Duration::ZERO);
        for round in 0..ROUNDS {
            let mut app = hordes::play(&game, round, |work| work())?;
            for walk in app.world_mut().run_system_cached(walks)? {
                let mut ask = || {
                    let mut wounds = None;
                    in_frame =
                        in_frame.max(time(|| wounds = forecaster.wounds(app.world(), Some(walk))));
                    wounds
                };
                waits.push(time(|| {
                    while ask().is_none() {
                        sleep(POLL);
                    }
                }));
            }
        }
        waits.sort_unstable();
        let (median, slowest) = (waits[waits.len() / 2], waits[waits.len() - 1]);
        println!(
            "{enemies:<12}{:>12}{median:>12.2?}{slowest:>12.2?}{in_frame:>16.2?}",
            waits.len()
        );
    }
    Ok(())
}

/// Returns a step to each cell beside each hero. One that is refused is forecast all the same.
fn walks(battle: Battle) -> Vec<(UnitId, Cell)> {
    let heroes = battle.fighters().filter(|it| it.is_hero);
    let sides = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
    heroes
        .flat_map(|hero| sides.map(|side| (hero.id, hero.cell + side)))
        .collect()
}
