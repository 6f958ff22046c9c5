//! Slots, leaders and the horde's phase, on the turn clock.

use proptest::prelude::*;

use super::{HERO, besieged, open_field, rough_ground};
use crate::content::Side;
use crate::tactics::{DeathCause, Outcome, UnitId, open_slots};
use crate::testing::{TestGame, seeded};

fn leaders(battle: &TestGame) -> Vec<UnitId> {
    battle
        .field()
        .enemies()
        .filter(|unit| unit.is_leader())
        .map(|unit| unit.id)
        .collect()
}

#[test]
fn a_doorway_leaves_two_slots() {
    let mut battle = TestGame::from_picture(
        "
        .#.ddd
        .W.ddd
        .#.ddd",
    );
    assert_eq!(battle.attacks_after(3), 2);
}

#[test]
fn twelve_reach_a_hero_in_the_open_and_the_rest_come_to_rest() {
    let mut battle = besieged(&open_field(6, 15), 50, "draugr");
    assert_eq!(battle.attacks_after(15), 12);
    assert!(
        !battle
            .pass_rounds(1)
            .iter()
            .any(|outcome| matches!(outcome, Outcome::Moved { .. }))
    );
}

#[test]
fn short_reach_uses_only_the_inner_eight() {
    assert_eq!(
        besieged(&open_field(6, 15), 30, "wolf").attacks_after(10),
        8
    );
}

#[test]
fn a_friend_closes_its_own_slot_and_the_one_behind_it() {
    let battle = besieged("..... ..... ..WR. ..... .....", 1, "draugr");
    assert_eq!(
        open_slots(battle.field(), &battle.field()[HERO], &mut 0).len(),
        10
    );
}

#[test]
fn a_spear_reaches_over_water_but_not_up_a_cliff() {
    assert_eq!(TestGame::from_picture("W~.d").attacks_after(2), 1);
    assert_eq!(TestGame::from_picture("2W..d").attacks_after(2), 0);
}

#[test]
fn a_short_reach_keeps_out_of_an_outer_slot_that_a_spear_could_use() {
    for picture in ["G~w..wd", "Www.w.d"] {
        let mut battle = TestGame::from_picture(picture);
        battle.pass_rounds(4);
        assert_eq!(
            battle.field()[battle.at(2, 0)].kind,
            "draugr".into(),
            "{picture}"
        );
    }
}

fn with_a_giant(picture: &str) -> TestGame {
    let giant = r#"(id: "wolf", name: "Giant", model: "wolf", health: 50, speed: 3, size: 2, skills: [], brain: (sight: 1, dormant: "sleep", engaged: "horde"))"#;
    TestGame::with_assets(
        &[("giant.unit.ron", giant)],
        &TestGame::level_text(picture, ""),
    )
}

#[test]
fn a_large_enemy_comes_to_a_hero_in_any_corner() {
    let mut battle = with_a_giant("w....... ........ .......W");
    battle.pass_rounds(3);
    assert!(
        battle.field()[UnitId(1)]
            .footprint()
            .any(|part| part.distance_squared(battle.field()[HERO].cell()) <= 2)
    );
}

#[test]
fn a_large_enemy_is_never_pushed_half_over_a_cliff() {
    let mut battle = with_a_giant("3Ww3.. 3333..");
    battle.use_skill("bash", 2, 0).unwrap();
    assert_eq!(battle.cell_of(UnitId(1)), (2, 0));
}

#[test]
fn holders_move_up_so_that_no_slot_stays_empty_behind_their_backs() {
    let mut battle = TestGame::from_picture(
        "
        ..W..ddddd
        ,,,,,ddddd",
    );
    assert_eq!(battle.attacks_after(14), 7);
}

#[test]
fn a_slot_freed_by_a_death_is_filled_in_the_same_round() {
    let mut battle = TestGame::from_picture("Wdddd.B");
    battle.use_skill("strike", 1, 0).unwrap();
    assert_eq!(battle.attacks_after(1), 2);
}

#[test]
fn the_horde_goes_round_to_a_slot_that_it_can_walk_to() {
    let mut battle = TestGame::from_picture(
        "
        .........
        .#######.
        ...W..ddd
        ######ddd",
    );
    assert_eq!(battle.attacks_after(12), 4);
}

#[test]
fn neighbours_share_a_leader_and_a_wall_or_distance_splits_them() {
    assert_eq!(leaders(&TestGame::from_picture("W.d.......d")).len(), 1);
    assert_eq!(leaders(&TestGame::from_picture("W.d........d")).len(), 2);
    assert_eq!(leaders(&TestGame::from_picture("W.d#d")).len(), 2);
}

#[test]
fn a_banner_keeps_behind_while_its_followers_can_fill_the_slots() {
    let mut battle = TestGame::from_picture("W....Bdd");
    let bearer = battle.at(5, 0);
    battle.pass_rounds(4);
    assert_eq!(battle.cell_of(bearer), (3, 0));
    battle.use_skill("strike", 1, 0).unwrap();
    assert_eq!(
        battle.attacks_after(1),
        2,
        "with one follower left, it steps up"
    );
}

#[test]
fn a_falling_banner_crumbles_the_near_and_shakes_the_rest() {
    let mut battle = TestGame::from_picture("WBddd");
    let [bearer, near, far] = [1, 3, 4].map(|x| battle.at(x, 0));
    battle.edit(bearer, |unit| unit.health = 1);
    let outcomes = battle.use_skill("strike", 1, 0).unwrap();
    assert!(outcomes.contains(&Outcome::Died {
        unit: near,
        cause: DeathCause::Crumbled
    }));
    assert_eq!(leaders(&battle), [far]);
    assert!(!battle.field()[far].banner);
    assert_eq!([battle.attacks_after(1), battle.attacks_after(1)], [0, 1]);
}

#[test]
fn each_standing_unit_has_one_entity() {
    let mut battle = TestGame::from_picture("Wd.Bd");
    battle.use_skill("strike", 1, 0).unwrap();
    let world = battle.session.world_mut();
    assert_eq!(world.query::<&UnitId>().iter(world).count(), 3);
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn on_rough_ground_every_open_slot_is_filled_and_strikes_once(rough in rough_ground("......,#")) {
        let mut battle = besieged(&rough, 36, "draugr");
        let hits = battle.attacks_after(30);
        let field = battle.field();
        let open = open_slots(field, &field[HERO], &mut 0);
        prop_assert_eq!(hits, open.len(), "{}", rough);
        prop_assert!(open.iter().all(|&(cell, _)| field.side_at(cell) == Some(Side::Enemy)));
    }
}
