//! Knockback, collisions and falls.

use crate::tactics::{DeathCause, Outcome, Refusal, UnitId};
use crate::testing::{TestGame, content};

const HERO: UnitId = UnitId(0);
const BASH: u32 = 2;

/// A battle in which no enemy falls to plain damage.
fn sturdy(picture: &str, further_fields: &str) -> TestGame {
    let mut battle = TestGame::with_fields(picture, further_fields);
    for id in battle
        .field()
        .enemies()
        .map(|unit| unit.id)
        .collect::<Vec<_>>()
    {
        battle.edit(id, |unit| (unit.health, unit.max_health) = (100, 100));
    }
    battle
}

/// Bashes the enemy right of the warden, and returns where it ends up and the health that it loses.
fn bashed(picture: &str) -> ((i32, i32), u32) {
    let mut battle = sturdy(picture, "");
    let x = battle.cell_of(HERO).0 + 1;
    let enemy = battle.at(x, 0);
    battle.use_skill("bash", x, 0).unwrap();
    (battle.cell_of(enemy), battle.health_lost(enemy))
}

#[test]
fn knockback_stops_at_a_wall_a_cliff_face_or_the_edge_and_deals_damage() {
    let collision = content().tuning().knocks.collision;
    assert_eq!(bashed("Wd..."), ((3, 0), BASH));
    for picture in ["Wd.#", "Wd.2", "Wd."] {
        assert_eq!(bashed(picture), ((2, 0), BASH + collision), "{picture}");
    }
}

#[test]
fn knockback_into_a_unit_damages_both() {
    let mut battle = sturdy("Wd.R", "");
    battle.use_skill("bash", 1, 0).unwrap();
    let collision = content().tuning().knocks.collision;
    assert_eq!(
        [battle.at(2, 0), battle.at(3, 0)].map(|id| battle.health_lost(id)),
        [BASH + collision, collision]
    );
}

#[test]
fn knockback_off_a_cliff_deals_damage_by_the_drop() {
    assert_eq!(
        bashed("3Wd.."),
        ((3, 0), BASH + 3 * content().tuning().knocks.fall_per_level)
    );
}

#[test]
fn knockback_into_water_a_chasm_or_over_a_cliff_edge_kills_an_enemy() {
    for (picture, edge) in [("Wd~", "Wall"), ("Wd._", "Wall"), ("Wd", "Cliff")] {
        let outcomes = sturdy(picture, &format!("edge: {edge}"))
            .use_skill("bash", 1, 0)
            .unwrap();
        assert!(
            outcomes.contains(&Outcome::Died {
                unit: UnitId(1),
                cause: DeathCause::Plunged
            }),
            "{picture}"
        );
    }
}

#[test]
fn a_hero_knocked_at_water_is_hurt_and_stays_on_the_brink() {
    let mut battle = sturdy("dW~", "");
    battle.edit(UnitId(1), |draugr| {
        draugr.own_skills = Some(vec!["bash".into()])
    });
    battle.pass_rounds(1);
    assert_eq!(
        (battle.cell_of(HERO), battle.health_lost(HERO)),
        ((1, 0), BASH + content().tuning().knocks.brink)
    );
    assert_eq!(
        battle.use_skill("strike", 0, 0),
        Err(Refusal::Disabled),
        "the stun lasts into its own phase"
    );
}

#[test]
fn the_farthest_is_knocked_first_so_that_a_file_does_not_collide() {
    let mut battle = sturdy("Gdd...", "");
    let file = [battle.at(1, 0), battle.at(2, 0)];
    battle.use_skill("gust", 1, 0).unwrap();
    assert_eq!(file.map(|id| battle.cell_of(id)), [(3, 0), (4, 0)]);
}

#[test]
fn a_charge_knocks_every_foe_on_its_line_aside() {
    let mut battle = sturdy(
        "
        .....
        .....
        W.d.d
        ..#..
        .....",
        "",
    );
    let foes = [battle.at(2, 2), battle.at(4, 2)];
    battle.use_skill("charge", 4, 2).unwrap();
    assert_eq!(battle.cell_of(HERO), (4, 2));
    assert_eq!(
        foes.map(|id| (battle.cell_of(id), battle.health_lost(id))),
        [((2, 0), 4), ((4, 4), 4)]
    );
}

#[test]
fn a_charge_stops_short_of_the_first_foe_with_nowhere_to_go() {
    let mut battle = sturdy(
        "
        ...#..
        W..dd.
        ...#..",
        "",
    );
    let [blocker, behind] = [battle.at(3, 1), battle.at(4, 1)];
    battle.use_skill("charge", 5, 1).unwrap();
    assert_eq!(
        [HERO, blocker].map(|id| battle.cell_of(id)),
        [(2, 1), (3, 1)]
    );
    assert!(battle.health_lost(blocker) > 0 && battle.health_lost(behind) == 0);
}

#[test]
fn a_charge_says_what_is_in_its_way() {
    for (obstacle, refusal) in [
        ('R', Refusal::FriendInTheWay),
        ('#', Refusal::WallInTheWay),
        ('2', Refusal::CliffInTheWay),
        ('~', Refusal::GapInTheWay),
    ] {
        assert_eq!(
            sturdy(&format!("W.{obstacle}.d"), "").use_skill("charge", 4, 0),
            Err(refusal)
        );
    }
}

#[test]
fn a_charge_along_a_cliff_throws_its_foe_off_it() {
    let mut battle = sturdy(
        "
        ####
        3Wd3
        ....
        ....",
        "",
    );
    let foe = battle.at(2, 1);
    battle.use_skill("charge", 3, 1).unwrap();
    assert_eq!(
        (battle.cell_of(foe), battle.health_lost(foe)),
        ((2, 3), 4 + 3 * content().tuning().knocks.fall_per_level)
    );
}

#[test]
fn a_charge_along_the_maps_edge_is_stopped_by_a_wall_and_not_by_a_cliff() {
    for (edge, ends_on, foe_stands) in [("Wall", (1, 0), true), ("Cliff", (3, 0), false)] {
        let mut battle = sturdy("W.d.", &format!("edge: {edge}"));
        battle.use_skill("charge", 3, 0).unwrap();
        assert_eq!(
            (battle.cell_of(HERO), battle.field()[UnitId(1)].is_alive()),
            (ends_on, foe_stands),
            "{edge}"
        );
    }
}
