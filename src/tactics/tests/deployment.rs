//! Placing heroes before the first turn.

use crate::grid::Cell;
use crate::tactics::{BattleOrder, Outcome, Phase, Refusal, UnitId};
use crate::testing::TestGame;

const RULES: &str = "rules: (deployment: 3)";

fn deploy(battle: &mut TestGame, x: i32) -> Result<Vec<Outcome>, Refusal> {
    battle.order(BattleOrder::Deploy {
        unit: UnitId(0),
        to: Cell::new(x, 0),
    })
}

#[test]
fn a_hero_is_placed_anywhere_in_the_zone_for_free_and_trades_places_with_another() {
    let mut battle = TestGame::with_fields("WR..........d", RULES);
    assert_eq!(deploy(&mut battle, 5), Err(Refusal::NotInDeployment));
    deploy(&mut battle, 4).unwrap();
    deploy(&mut battle, 1).unwrap();
    assert_eq!(
        [0, 1].map(|id| battle.cell_of(UnitId(id))),
        [(1, 0), (4, 0)]
    );

    battle.order(BattleOrder::EndDeployment).unwrap();
    assert!(deploy(&mut battle, 2).is_err());
    battle.walk(2, 0).unwrap();
    assert!(
        battle.walk(3, 0).is_err(),
        "deployment takes the place of the second move"
    );
}

#[test]
fn the_zone_keeps_off_enemies_and_does_not_cross_water() {
    let zone = |picture| {
        let battle = TestGame::with_fields(picture, RULES);
        battle
            .field()
            .deployment
            .iter()
            .map(|cell| cell.x)
            .collect::<Vec<_>>()
    };
    assert_eq!(zone(".~.W....d"), [2, 3, 4, 5]);
}

#[test]
fn a_level_that_does_not_ask_for_deployment_keeps_its_second_move() {
    let mut battle = TestGame::from_picture("W..........d");
    assert!(!battle.field().is_deploying());
    battle.walk(1, 0).unwrap();
    battle.walk(2, 0).unwrap();
}

#[test]
fn being_spotted_gives_nothing_and_a_first_strike_gives_a_deployment() {
    let mut spotted = TestGame::with_fields("W...........z", RULES);
    spotted.set_out(8, 0);
    spotted.until(|field| field.phase == Phase::Party);
    assert!(!spotted.field().is_deploying());
    assert_eq!(spotted.field()[UnitId(0)].moves_left, 1);

    // The leader is round the corner, so nobody sees Ember take aim at its follower.
    let mut striking = TestGame::with_fields("######z.. ######z.. E.....z..", RULES);
    assert_eq!(striking.field().phase, Phase::Live);
    striking.use_skill("fire_bolt", 6, 2).unwrap();
    striking.until(|field| field.phase == Phase::Party);
    assert!(striking.field().is_deploying());
}
