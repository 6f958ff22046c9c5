//! Each hero has a way to make ground.

use crate::grid::{Cell, Terrain};
use crate::tactics::UnitId;
use crate::testing::TestGame;

#[test]
fn a_palisade_and_a_wall_of_ice_keep_the_horde_off_and_do_not_last() {
    for (picture, skill, pieces) in [("W.....d", "palisade", 2), ("G.....d", "ice_wall", 3)] {
        let mut battle = TestGame::from_picture(picture);
        battle.use_skill(skill, 2, 0).unwrap();
        assert_eq!(battle.field().objects().count(), pieces);
        let nearest = battle
            .field()
            .objects()
            .min_by_key(|it| it.cell().x)
            .unwrap()
            .id;
        battle.pass_rounds(2);
        assert_eq!(
            (battle.health_lost(UnitId(0)), battle.health_lost(nearest)),
            (0, 4),
            "{skill}"
        );
        battle.pass_rounds(4);
        assert_eq!(battle.field().objects().count(), 0, "{skill}");
    }
}

#[test]
fn a_furrow_leaves_difficult_ground() {
    let mut battle = TestGame::from_picture("R.........d");
    battle.use_skill("furrow", 4, 0).unwrap();
    assert!((1..=4).all(|x| battle.field().grid.terrain(Cell::new(x, 0)) == Terrain::Difficult));
}

#[test]
fn a_line_of_fire_burns_those_who_come_to_it_later() {
    let mut battle = TestGame::from_picture("E.........d");
    let draugr = battle.at(10, 0);
    battle.use_skill("fire_line", 6, 0).unwrap();
    battle.pass_rounds(1);
    assert_eq!(battle.health_lost(draugr), 0);
    battle.pass_rounds(2);
    assert!(battle.health_lost(draugr) > 0);
}

#[test]
fn gale_can_act_in_every_round() {
    let mut battle = TestGame::from_picture("G~~d");
    let draugr = battle.at(3, 0);
    battle.edit(draugr, |unit| (unit.health, unit.max_health) = (50, 50));
    for _ in 0..3 {
        battle.use_skill("hail", 3, 0).unwrap();
        battle.pass_rounds(1);
    }
}

#[test]
fn stakes_that_work_loose_do_not_put_off_a_stalemate() {
    let mut battle = TestGame::from_picture("W...#d");
    battle.use_skill("palisade", 2, 0).unwrap();
    let quiet_since = battle.field().quiet_since;
    battle.pass_rounds(2);
    assert!(battle.field().objects().all(|it| it.health < it.max_health));
    assert_eq!(battle.field().quiet_since, quiet_since);
}
