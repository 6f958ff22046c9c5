//! The library, as another Bevy app uses it.

use barrowmarch::grid::Cell;
use barrowmarch::{Battle, Game, SimulationPlugin, Step};
use bevy::prelude::*;

use crate::in_project;

#[test]
fn a_host_moves_a_hero_is_told_of_a_refusal_and_sees_the_horde_answer() {
    let mut app = App::new();
    let world = app.add_plugins(SimulationPlugin).world_mut();
    let cells =
        |battle: Option<Battle>| battle.map(|it| Vec::from_iter(it.fighters().map(|it| it.cell)));
    assert_eq!(world.run_system_cached(cells).unwrap(), None);

    Game::open(in_project("examples/skirmish.level.ron"))
        .unwrap()
        .start(world);
    let before = world.run_system_cached(cells).unwrap().unwrap();
    let give_orders = |mut battle: Battle| {
        let hero = battle.fighters().next().unwrap().id;
        let refusal = battle.walk(hero, Cell::new(0, 0)).unwrap_err();
        assert_eq!(refusal.to_string(), "Nowhere to stand there");
        battle.walk(hero, Cell::new(2, 3)).unwrap();
        battle.end_turn().unwrap();
    };
    world.run_system_cached(give_orders).unwrap();
    (0..3).for_each(|_| world.run_schedule(Step));

    let after = world.run_system_cached(cells).unwrap().unwrap();
    assert_eq!(after[0], Cell::new(2, 3));
    assert_ne!(after[1..], before[1..]);
    let turn = |battle: Battle| (battle.round(), battle.is_partys_turn(), battle.verdict());
    assert_eq!(world.run_system_cached(turn).unwrap(), (2, true, None));
}

#[test]
fn a_world_or_a_missing_file_is_refused_in_words() {
    for (path, words) in [
        ("builtin:march", "is a world"),
        ("none.level.ron", "no such file"),
    ] {
        let error = Game::open(path).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}
