//! Times work on the largest map, to show that its cost follows the job.

use std::time::Duration;

use bevy::prelude::Result;

use crate::hordes;
use crate::timing::{heading, row, time};

const SIDE: usize = 1024;

pub fn compare() -> Result {
    heading("Patrols across the largest map", ["100", "1,000"]);
    let [few, many] = [100, 1_000].map(|count| time_of(&hordes::patrols(count), 2));
    row("the first two rounds", [few?, many?], 1);

    const ROUNDS: u32 = 20;
    heading(
        "A horde at the far end of a maze",
        ["played in", "real time"],
    );
    let real_time = Duration::from_secs_f32(1.5) * ROUNDS;
    row(
        "twenty rounds of 1,000 draugr",
        [time_of(&maze(), ROUNDS)?, real_time],
        1,
    );
    Ok(())
}

fn time_of(level: &str, rounds: u32) -> Result<Duration> {
    let game = hordes::open(level)?;
    let mut played = Ok(());
    let taken = time(|| played = hordes::play(&game, rounds, |work| work()).map(drop));
    played.map(|()| taken)
}

/// Returns a level that is one winding passage, with a hero at one end and a horde at the other.
fn maze() -> String {
    let row = |y: usize| match y % 8 {
        3 => format!("{}...", "#".repeat(SIDE - 3)),
        7 => format!("...{}", "#".repeat(SIDE - 3)),
        _ => ".".repeat(SIDE),
    };
    let map: Vec<_> = (0..SIDE - 1).map(row).collect();
    format!(
        r#"Level(map: {map:?}, combat: Live, party: [(kind: "warden", at: (0, 0))],
            enemies: [(kind: "draugr", at: (0, {}), count: 1000, alert: true)])"#,
        SIDE - 2
    )
}
