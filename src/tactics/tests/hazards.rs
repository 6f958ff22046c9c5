//! Cells that give a status to whoever enters them.

use crate::grid::{Cell, Terrain};
use crate::tactics::{Outcome, Refusal, UnitId};
use crate::testing::TestGame;

#[test]
fn an_ice_bridge_can_be_walked_at_once_by_both_sides() {
    let mut battle = TestGame::from_picture("WG~~....w");
    assert_eq!(battle.walk(4, 0), Err(Refusal::OutOfRange));
    let outcomes = battle.use_skill("ice_bridge", 4, 0).unwrap();
    assert!(outcomes.contains(&Outcome::TerrainChanged {
        cells: vec![Cell::new(2, 0), Cell::new(3, 0)],
        terrain: Terrain::Floor
    }));
    battle.walk(2, 0).unwrap();
    battle.pass_rounds(2);
    assert_eq!(battle.cell_of(UnitId(2)), (3, 0));
}

fn battle_with_terrain_skill(from: &str, to: &str, picture: &str) -> TestGame {
    let skill = format!(
        r#"(id: "strike", name: "Shape", targeting: Line(range: 3), sequence: [ChangeTerrain(from: {from}, to: {to})])"#
    );
    TestGame::with_assets(
        &[("a.skill.ron", &skill)],
        &TestGame::level_text(picture, ""),
    )
}

#[test]
fn a_wall_that_falls_opens_sight_at_once() {
    let mut battle = battle_with_terrain_skill("Wall", "Floor", "EW#.z ##### d####");
    assert_eq!(
        battle.use_skill("fire_bolt", 4, 0),
        Err(Refusal::OutOfSight)
    );
    let outcomes = battle.use_skill("strike", 2, 0).unwrap();
    assert!(
        outcomes
            .iter()
            .any(|outcome| matches!(outcome, Outcome::Woke { .. }))
    );
    assert!(battle.use_skill("fire_bolt", 4, 0).is_ok());
}

#[test]
fn terrain_does_not_change_under_someone_who_could_not_stand_on_it() {
    let mut battle = battle_with_terrain_skill("Floor", "Wall", "W.d.");
    battle.use_skill("strike", 3, 0).unwrap();
    assert_eq!(
        [1, 2, 3].map(|x| battle.field().grid.is_wall(Cell::new(x, 0))),
        [true, false, true]
    );
}

#[test]
fn a_fire_jump_leaves_fire_that_burns_foes_and_then_goes_out() {
    let mut battle = TestGame::from_picture("WE.......d");
    battle.walk(2, 0).unwrap();
    battle.use_skill("fire_jump", 4, 0).unwrap();
    assert_eq!(
        battle
            .field()
            .hazards
            .iter()
            .map(|hazard| hazard.cell.x)
            .collect::<Vec<_>>(),
        [1, 2, 3]
    );
    assert!(battle.field()[UnitId(0)].statuses.is_empty());
    battle.pass_rounds(2);
    assert!(battle.field().hazards.is_empty());

    let mut battle = TestGame::from_picture("...E.d");
    battle.use_skill("fire_jump", 0, 0).unwrap();
    assert!(battle.pass_rounds(1).contains(&Outcome::StatusApplied {
        unit: UnitId(1),
        status: "burning".into()
    }));
}

#[test]
fn an_ice_bridge_can_be_walked_whichever_way_it_is_cast() {
    for y in 0..4 {
        let mut battle = TestGame::roaming("W~~~~\nG~~~~\n~~~~~\n~~~~~", "");
        battle.use_skill("ice_bridge", 3, y).unwrap();
        battle.walk(3, y).unwrap();
        assert_eq!(battle.cell_of(UnitId(0)), (3, y));
    }
}

#[test]
fn a_fire_jump_lands_two_levels_up_and_not_three() {
    let mut battle = TestGame::from_picture("3.E222d");
    assert!(battle.use_skill("fire_jump", 0, 0).is_err());
    assert!(battle.use_skill("fire_jump", 3, 0).is_ok());
}
