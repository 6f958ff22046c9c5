//! People who walk.

use crate::grid::Cell;
use crate::tactics::{BattleOrder, UnitId};
use crate::testing::TestGame;

fn crossing(picture: &str) -> TestGame {
    TestGame::roaming(
        picture,
        r#"things: [(is: Person(talk: "a"), at: (0, 1))], dialogue: [(id: "a", text: "")],
        triggers: [(deeds: [Walk(person: (0, 1), to: (8, 1))])]"#,
    )
}

#[test]
fn a_person_gets_past_followers_who_stand_on_a_bridge() {
    let mut battle = crossing("..~~W~~.. ...R.E... ..~~~~~..");
    for _ in 0..300 {
        battle.tick(1);
        let field = battle.field();
        assert!(
            field
                .heroes()
                .all(|hero| field.grid.carries(hero.cell(), hero.mover))
        );
    }
    assert_eq!(battle.site().things[0].cell, Cell::new(8, 1));
    assert_eq!(battle.cell_of(UnitId(0)), (4, 0));
}

#[test]
fn a_person_waits_for_a_follower_who_was_told_to_stand_there() {
    let mut battle = crossing("..~~~~W.. ...RE.... ..~~~~...");
    let post = |at| BattleOrder::HoldPosition {
        unit: UnitId(1),
        at,
    };
    battle.order(post(Some(Cell::new(3, 1)))).unwrap();
    battle.tick(300);
    assert!(battle.site().things[0].cell.x < 3);
    battle.order(post(None)).unwrap();
    battle.tick(300);
    assert_eq!(battle.site().things[0].cell, Cell::new(8, 1));
}

#[test]
fn a_walking_person_always_blocks_the_cell_that_they_are_drawn_on() {
    let mut battle = crossing("........W ......... .........");
    for _ in 0..120 {
        battle.tick(1);
        let person = &battle.field().people()[0];
        assert!(
            battle
                .field()
                .grid
                .is_wall(Cell::containing(person.position()))
        );
    }
    assert_eq!(battle.site().things[0].cell, Cell::new(8, 1));
}
