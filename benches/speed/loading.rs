//! Times opening a large level from its baked file and from its text.

use std::fs;
use std::path::Path;
use std::process::Command;

use barrowmarch::grid::Grid;
use barrowmarch::{Battle, Game};
use bevy::prelude::Result;

use crate::timing::{best_of, heading, row, time};
use crate::{hordes, maps};

const SIDE: usize = 512;

pub fn compare() -> Result {
    let folder = tempfile::tempdir()?;
    heading("Opening a level of 512 × 512", ["baked", "RON"]);
    // Opening any level also reads the game's skills, units and art, which is all that this tiny
    // one costs.
    let least = folder.path().join("least.level.ron");
    fs::write(&least, level("..", ""))?;

    let heights: Vec<_> = maps::patches(SIDE, 0.5, 3)
        .into_iter()
        .map(|is_high| ['0', '1'][usize::from(is_high)])
        .collect();
    let heights: String = heights
        .chunks(SIDE)
        .map(|row| format!("{:?},", String::from_iter(row)))
        .collect();
    let hills: String = (0..256)
        .map(|i| {
            format!(
                "Hill(at: ({}, {}), radius: 24, height: 3),",
                16 + i % 16 * 32,
                16 + i / 16 * 32
            )
        })
        .collect();
    for (name, fields) in [
        (
            "rows of terrain and heights",
            format!("heights: [{heights}]"),
        ),
        (
            "rows of terrain, and 256 hills",
            format!("ground: [{hills}]"),
        ),
    ] {
        let (text, baked) = (
            folder.path().join("cave.level.ron"),
            folder.path().join("cave.level.bin"),
        );
        fs::write(&text, level(&maps::picture(SIDE, true, true), &fields))?;
        let baking = Command::new(env!("CARGO_BIN_EXE_barrowmarch"))
            .arg("bake")
            .arg(&text)
            .output()?;
        assert!(
            baking.status.success(),
            "{}",
            String::from_utf8_lossy(&baking.stderr)
        );
        assert!(grid_of(&text)? == grid_of(&baked)?);
        let open = |path: &Path| time(|| Game::open(path).expect("it is sound"));
        let [assets, times @ ..] = best_of([&|| open(&least), &|| open(&baked), &|| open(&text)]);
        row(name, times.map(|time| time.saturating_sub(assets)), 1);
        row("  with the game's assets", times, 1);
    }
    Ok(())
}

/// Returns a level's text. The hero stands on the first cell, which is made floor.
fn level(picture: &str, fields: &str) -> String {
    let picture = format!(".{}", &picture[1..]);
    let map: String = picture.lines().map(|row| format!("{row:?},\n")).collect();
    format!(
        r#"Level(map: [{map}], party: [(kind: "warden", at: (0, 0))], objective: Roam, {fields})"#
    )
}

fn grid_of(path: &Path) -> Result<Grid> {
    let mut app = hordes::play(&Game::open(path)?, 0, |_| {})?;
    Ok(app
        .world_mut()
        .run_system_cached(|battle: Battle| battle.grid().clone())?)
}
