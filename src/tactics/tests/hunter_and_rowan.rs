//! The skills of the hunter and of the tree sprite.

use crate::grid::{Cell, Terrain};
use crate::testing::{TestGame, reactors};

#[test]
fn overwatch_shoots_four_times_and_lasts_one_round() {
    let mut battle = TestGame::from_picture("H.....Bddddd");
    let hunter = battle.at(0, 0);
    battle.use_skill("overwatch", 0, 0).unwrap();
    assert_eq!(reactors(&battle.pass_rounds(1)), [hunter; 4]);
    assert_eq!(reactors(&battle.pass_rounds(1)), []);
}

#[test]
fn a_snare_springs_once_on_a_foe_that_passes_it() {
    let mut battle = TestGame::from_picture("H.......B .........");
    let foe = battle.at(8, 0);
    battle.use_skill("set_snare", 3, 1).unwrap();
    let snare = battle.at(3, 1);
    battle.pass_rounds(2);
    assert_eq!(battle.health_lost(foe), 4);
    assert!(!battle.field()[snare].is_alive());
}

#[test]
fn a_grapple_hauls_a_foe_up_to_the_hunter() {
    let mut battle = TestGame::from_picture("H....B");
    let foe = battle.at(5, 0);
    battle.use_skill("grapple", 5, 0).unwrap();
    assert_eq!(battle.cell_of(foe), (1, 0));
}

#[test]
fn roots_hold_a_foe_for_two_rounds() {
    let mut battle = TestGame::from_picture("T....B");
    let foe = battle.at(5, 0);
    battle.use_skill("roots", 5, 0).unwrap();
    battle.pass_rounds(2);
    assert_eq!(battle.cell_of(foe), (5, 0));
    battle.pass_rounds(1);
    assert_ne!(battle.cell_of(foe), (5, 0));
}

#[test]
fn the_tree_sprite_raises_a_cliff_and_sinks_it_into_a_bog() {
    let mut battle = TestGame::from_picture("T..........B ............");
    let cell = Cell::new(3, 0);
    battle.use_skill("raise_ground", 3, 0).unwrap();
    assert_eq!(battle.field().grid.height(cell), 2);
    battle.pass_rounds(1);
    battle.use_skill("sink_ground", 3, 0).unwrap();
    let grid = &battle.field().grid;
    assert_eq!(
        (grid.height(cell), grid.terrain(cell)),
        (0, Terrain::Difficult)
    );
}
