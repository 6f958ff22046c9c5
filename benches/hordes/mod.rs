//! Battles of any size, for both benchmarks to run.

use barrowmarch::{Battle, Game, SimulationPlugin, Step};
use bevy::prelude::*;

pub const ROUNDS: u32 = 10;
pub const HEALTH: u32 = 1_000_000;

#[derive(Clone, Copy, PartialEq)]
pub enum Horde {
    InTurns,
    Live,
    /// In real time, and too far off to arrive.
    Far,
    Dormant,
}

/// Returns a battle of draugr on open ground, whose front is 16 cells from four heroes that never
/// act and never die. That of a far horde is 64 cells off.
pub fn game(enemies: u32, horde: Horde) -> Result<Game> {
    let radius = (enemies / 3).isqrt() + 1;
    let gap = if horde == Horde::Far { 64 } else { 16 };
    let (side, front) = (2 * radius + gap + 20, 2 * radius + 2);
    let map = format!("{:?},", ".".repeat(side as usize)).repeat(side as usize);
    let party: String = (0..)
        .zip(["warden", "reaver", "ember", "gale"])
        .map(|(i, kind)| {
            format!(
                "(kind: {kind:?}, at: ({}, {}), health: {HEALTH}),",
                front + gap,
                side / 2 + 3 * i - 4
            )
        })
        .collect();
    let combat = if horde == Horde::InTurns {
        "Turns"
    } else {
        "Live"
    };
    let (alert, x, y) = (horde != Horde::Dormant, radius + 2, side / 2);
    open(&format!(
        r#"Level(map: [{map}], combat: {combat}, party: [{party}],
            enemies: [(kind: "draugr", at: ({x}, {y}), count: {enemies}, alert: {alert})])"#
    ))
}

/// Returns the largest map, with `count` sentries whose patrols each cross its middle.
pub fn patrols(count: u32) -> String {
    let map = format!("{:?},", ".".repeat(1024)).repeat(1024);
    let sentry = |i: u32| {
        let (x, y) = (30 + i % 32 * 30, 30 + i / 32 * 30);
        format!(
            r#"(kind: "draugr", at: ({x}, {y}), patrol: [({}, {}), ({x}, {y})]),"#,
            1023 - x,
            1023 - y
        )
    };
    let enemies: String = (0..count).map(sentry).collect();
    format!(r#"Level(map: [{map}], party: [(kind: "warden", at: (0, 0))], enemies: [{enemies}])"#)
}

pub fn open(level: &str) -> Result<Game> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("bench.level.ron");
    std::fs::write(&path, level)?;
    Ok(Game::open(path)?)
}

/// Plays that many rounds. `run` is given each piece of work to do: a tick, or the horde's whole
/// phase.
pub fn play(game: &Game, rounds: u32, mut run: impl FnMut(&mut dyn FnMut())) -> Result<App> {
    let mut app = App::new();
    app.add_plugins(SimulationPlugin);
    let world = app.world_mut();
    game.start(world);
    world.run_schedule(Step);
    let go_on = move |mut battle: Battle| {
        assert_eq!(
            battle.verdict(),
            None,
            "a battle that is over costs nothing"
        );
        // Ending the turn, the horde's advance and its attacks take two steps in all.
        let steps = if battle.is_partys_turn() && battle.end_turn().is_ok() {
            2
        } else {
            1
        };
        (battle.round() <= rounds).then_some(steps)
    };
    let go_on = world.register_system(go_on);
    while let Some(steps) = world.run_system(go_on)? {
        run(&mut || (0..steps).for_each(|_| world.run_schedule(Step)));
    }
    Ok(app)
}
