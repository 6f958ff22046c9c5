//! Measures the peak heap of a battle, from opening its level to the end of its last round.

mod hordes;

use barrowmarch::Game;
use bevy::prelude::Result;
use hordes::{HEALTH, Horde, ROUNDS};
use peak_alloc::PeakAlloc;

/// Counting slows every allocation, which is why nothing is timed here.
#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

fn main() -> Result {
    for (clock, horde) in [("live", Horde::Live), ("in turns", Horde::InTurns)] {
        let [few, many] = [1_000, 10_000].map(|enemies| mebibytes(|| hordes::game(enemies, horde)));
        let (few, many) = (few?, many?);
        println!(
            "{clock:<9} 1,000 enemies {few:.1} MiB, 10,000 {many:.1} MiB: {:.1}×",
            many / few
        );
    }
    for combat in ["Live", "Turns"] {
        let most = mebibytes(|| hordes::open(&at_the_limits(combat)))?;
        println!("at the limits, {combat}: {most:.0} MiB");
    }
    let patrols = mebibytes(|| hordes::open(&hordes::patrols(1_000)))?;
    println!("1,000 patrols across the largest map: {patrols:.0} MiB");

    let props = "(model: \"pine\", at: (-3, -3), blocks: false),\n".repeat(220_000);
    let broken =
        format!(r#"Level(map: ["."], props: [{props}], party: [(kind: "dragon", at: (0, 0))])"#);
    HEAP.reset_peak_usage();
    assert!(hordes::open(&broken).is_err());
    println!(
        "reporting a mistake in a level of 10 MB: {:.0} MiB",
        HEAP.peak_usage_as_mb()
    );
    Ok(())
}

fn mebibytes(open: impl FnOnce() -> Result<Game>) -> Result<f32> {
    HEAP.reset_peak_usage();
    drop(hordes::play(&open()?, ROUNDS, |work| work())?);
    Ok(HEAP.peak_usage_as_mb())
}

/// Returns the largest map, with as many heroes, enemies of every kind, and props as a level may
/// have.
fn at_the_limits(combat: &str) -> String {
    let map = format!("{:?},", ".".repeat(1024)).repeat(1024);
    let party: String = (0..16)
        .map(|i| {
            format!(
                r#"(kind: "warden", at: ({}, 512), health: {HEALTH}),"#,
                480 + 4 * i
            )
        })
        .collect();
    let kinds = [
        ("draugr", 12_000),
        ("wolf", 3_000),
        ("archer", 3_000),
        ("wight", 1_980),
        ("jotunn", 4),
    ];
    let places = [(512, 440), (512, 560), (60, 60), (960, 960), (430, 512)];
    let enemies: String = (kinds.into_iter().zip(places))
        .map(|((kind, count), at)| {
            format!("(kind: {kind:?}, at: {at:?}, count: {count}, alert: true),")
        })
        .collect();
    let props: String = (0..100_000)
        .map(|i| {
            format!(
                r#"(model: "pine", at: ({}, {}), blocks: false),"#,
                i % 320 * 3,
                i / 320 * 3
            )
        })
        .collect();
    format!(
        "Level(map: [{map}], combat: {combat}, party: [{party}], enemies: [{enemies}], props: [{props}])"
    )
}
