//! Another Bevy app hosts a battle, plays the hero with a system of its own, and draws it as text.
//!
//! `cargo run --example skirmish --no-default-features`

use barrowmarch::grid::Cell;
use barrowmarch::{Battle, BattleMessage, Game, RealTimePlugin, SimulationPlugin};
use bevy::prelude::*;

fn main() -> Result {
    let game = Game::open(concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/examples/skirmish.level.ron"
    ))?;
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, SimulationPlugin, RealTimePlugin))
        .add_systems(FixedPostUpdate, (report, play).chain());
    game.start(app.world_mut());
    app.run();
    Ok(())
}

/// Strikes if it can, and otherwise walks to the cell in range that is nearest to an enemy.
fn play(mut battle: Battle) -> Result {
    if !battle.is_partys_turn() {
        return Ok(());
    }
    let (heroes, enemies): (Vec<_>, Vec<_>) = battle.fighters().partition(|it| it.is_hero);
    let (Some(hero), Some(enemy)) = (heroes.first(), enemies.first()) else {
        return Ok(battle.end_turn()?);
    };
    let (id, foes): (_, Vec<Cell>) = (hero.id, enemies.iter().map(|it| it.cell).collect());
    let to_enemy = battle.grid().distances_to(enemy.cell, hero.mover);
    let mut range = battle.grid().range(hero.cell, hero.mover, hero.speed).cells;
    range.retain(|&(cell, _)| to_enemy.get(cell) < to_enemy.get(hero.cell));
    range.sort_by_key(|&(cell, _)| to_enemy.get(cell));

    let has_acted = foes
        .iter()
        .any(|&foe| battle.use_skill(id, "strike", foe).is_ok())
        || range.iter().any(|&(cell, _)| battle.walk(id, cell).is_ok());
    if !has_acted {
        draw(&battle);
        battle.end_turn()?;
    }
    Ok(())
}

fn draw(battle: &Battle) {
    println!("Round {}", battle.round());
    let grid = battle.grid();
    for cell in grid.cells() {
        let initial = battle
            .fighters()
            .find(|it| it.cell == cell)
            .and_then(|it| it.kind.chars().next());
        let end = if cell.x == grid.size().x - 1 {
            "\n"
        } else {
            ""
        };
        print!("{}{end}", initial.unwrap_or(grid.terrain(cell).glyph()));
    }
}

fn report(mut messages: MessageReader<BattleMessage>, mut exit: MessageWriter<AppExit>) {
    for message in messages.read() {
        match message {
            BattleMessage::Died { unit, .. } => println!("{unit:?} dies"),
            BattleMessage::Ended(verdict) => {
                println!("{verdict:?}");
                exit.write(AppExit::Success);
            }
            _ => {}
        }
    }
}
