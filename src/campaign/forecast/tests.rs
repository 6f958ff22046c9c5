//! The forecast comes true.

use std::time::{Duration, Instant};

use super::*;
use crate::grid::Cell;
use crate::tactics::{UnitId, Verdict};
use crate::testing::TestGame;

const HERO: UnitId = UnitId(0);

fn forecast_of(battle: &TestGame, orders: &[BattleOrder]) -> Forecast {
    Forecaster::default().forecast(&Situation::of(battle.session.world()).unwrap(), orders)
}

fn walk_to(x: i32, y: i32) -> BattleOrder {
    BattleOrder::Move {
        unit: HERO,
        via: vec![Cell::new(x, y)],
    }
}

#[test]
fn it_says_who_walks_where_and_strikes_whom_and_changes_nothing() {
    let battle = TestGame::from_picture("....W....d");
    let (before, draugr) = (battle.session.snapshot(), battle.at(9, 0));
    let forecast = forecast_of(&battle, &[]);
    assert_eq!(
        forecast.blows_on(HERO).collect::<Vec<_>>(),
        [(Some(draugr), 2)]
    );
    assert_eq!(forecast.fates[&draugr].path.last(), Some(&Cell::new(6, 0)));
    assert_eq!(forecast_of(&battle, &[walk_to(0, 0)]).wounds().count(), 0);
    assert_eq!(battle.session.snapshot(), before);
}

#[test]
fn an_enemy_that_burns_to_death_is_doomed_and_one_that_the_order_kills_is_not() {
    let mut battle = TestGame::from_picture("Eddw....B");
    let [slain, burnt, scorched] = [1, 2, 3].map(|x| battle.at(x, 0));
    battle.edit(slain, |it| it.health = 1);
    battle.edit(burnt, |it| it.health = 3);
    let fan = BattleOrder::UseSkill {
        unit: HERO,
        skill: "flame_fan".into(),
        aim: Cell::new(3, 0),
    };
    let fates = forecast_of(&battle, &[fan]).fates;
    let told = [slain, burnt, scorched].map(|id| (fates[&id].left, fates[&id].doom().is_some()));
    assert_eq!(told, [(0, false), (0, true), (3, false)]);
}

#[test]
fn it_tells_of_a_death_a_defeat_and_where_a_wave_will_land() {
    let wave = r#"waves: [(when: Round(2), enemies: [(kind: "wolf", at: (0, 0), count: 2)])]"#;
    let mut battle = TestGame::with_fields(".W.d", wave);
    assert_eq!(forecast_of(&battle, &[]).arrivals.len(), 2);
    battle.edit(HERO, |hero| hero.health = 1);
    let forecast = forecast_of(&battle, &[]);
    assert_eq!(
        (forecast.losses().collect(), forecast.verdict),
        (vec![HERO], Some(Verdict::Defeat))
    );
}

#[test]
fn it_includes_the_triggers_that_a_move_sets_off_one_after_another() {
    let fields = r#"allies: [(kind: "shrine", at: (0, 0), id: "a")], triggers: [
        (when: ["b"], deeds: [Damage(unit: "a", amount: 7)]), (when: ["a"], deeds: [Set("b")]), (at: (3, 0), radius: 0, deeds: [Set("a")])]"#;
    let battle = TestGame::with_fields(".W....................d", fields);
    let wounds: Vec<_> = forecast_of(&battle, &[walk_to(3, 0)]).wounds().collect();
    assert_eq!(wounds, [(battle.labelled("a").id, 7)]);
}

#[test]
fn the_worker_never_returns_a_forecast_of_an_earlier_situation() {
    let mut battle = TestGame::from_picture("....W....d");
    let mut worker = ForecastWorker::spawn(|| {});
    let mut wounds = Vec::new();
    for _ in 0..2 {
        worker.set_situation(Situation::of(battle.session.world()));
        worker.ask([Vec::new(), vec![walk_to(3, 0)]]);
        let start = Instant::now();
        while worker.get(&[]).is_none() {
            assert!(
                start.elapsed() < Duration::from_secs(120),
                "the worker has stopped"
            );
            std::thread::yield_now();
            worker.receive();
        }
        wounds.push(worker.get(&[]).unwrap().wounds().count());
        _ = battle.walk(0, 0);
    }
    assert_eq!(wounds, [1, 0]);
}
