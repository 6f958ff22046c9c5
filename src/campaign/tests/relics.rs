//! Relics, guests and allies, from one battle of a world to the next.

use super::*;

/// Enters the first of two sites that both play `level`.
fn entered(world_fields: &str, level: &str) -> TestGame {
    let text = format!(
        r#"(start: "home", party: ["warden", "gale"], {world_fields} roads: [(from: "home", to: "barrow")],
        locations: [(id: "home", at: (0, 0), level: "a"), (id: "barrow", at: (9, 0), level: "a")])"#
    );
    let mut run = TestGame::new(loaded(content(), Scenario::World(world(&text, level))));
    run.session.step(Some(Order::EnterSite));
    run.tick(1);
    run
}

fn holders(run: &TestGame, relic: &str) -> Vec<bool> {
    let party = run.session.campaign().party.iter();
    party
        .map(|hero| hero.relics.contains(&relic.into()))
        .collect()
}

#[test]
fn a_reward_is_kept_and_only_a_heros_own_relic_can_be_handed_on() {
    let reward = r#"objectives: [(is: DefeatAll, reward: [Give(Relic("wolf_tooth")), Give(Relic("salt_loaf"))])]"#;
    let mut run = entered("", &TestGame::level_text("..Wd", reward));
    win(&mut run);
    assert_eq!(
        [holders(&run, "wolf_tooth"), holders(&run, "salt_loaf")],
        [[true, false], [true, true]]
    );
    for relic in ["wolf_tooth", "salt_loaf"] {
        run.session.step(Some(Order::PassRelic {
            relic: relic.into(),
            from: 0,
            to: 1,
        }));
    }
    assert_eq!(
        [holders(&run, "wolf_tooth"), holders(&run, "salt_loaf")],
        [[false, true], [true, true]]
    );

    travel(&mut run, TravelOrder::GoTo(BARROW));
    run.session.step(Some(Order::EnterSite));
    let health: Vec<_> = run
        .field()
        .heroes()
        .map(|hero| (hero.health, hero.max_health))
        .collect();
    assert_eq!(health, [(62, 62), (32, 32)]);
}

#[test]
fn a_guest_fights_for_one_level_and_shares_the_partys_relics() {
    let level = r#"(map: ["......"], party: [(kind: "warden", at: (2, 0)), (kind: "ember", at: (5, 0), guest: true, id: "a")],
        enemies: [(kind: "draugr", at: (3, 0), alert: true)])"#;
    let mut run = entered(r#"relics: ["salt_loaf"],"#, level);
    assert_eq!(
        (run.field().heroes().count(), run.labelled("a").max_health),
        (3, 32)
    );
    win(&mut run);
    assert_eq!(holders(&run, "salt_loaf"), [true, true]);
}

#[test]
fn a_broken_object_stays_broken_and_a_ward_stays_lifted_on_the_next_visit() {
    let level = r#"(map: ["....#.", "......"], party: [(kind: "warden", at: (2, 0))], objective: Roam,
        objects: [(kind: "barricade", at: (3, 0), id: "totem"), (kind: "barricade", at: (5, 0), id: "a"), (kind: "barricade", at: (5, 1), id: "b")],
        triggers: [(deeds: [Status(unit: "a", id: "warded"), Status(unit: "b", id: "warded")]),
            (on: Falls("totem"), deeds: [Cure(unit: "a", id: "warded")])])"#;
    let mut run = entered("", level);
    run.edit(run.labelled("totem").id, |totem| totem.health = 1);
    run.use_skill("strike", 3, 0).unwrap();
    run.session.step(Some(Order::Leave));
    run.session.step(Some(Order::EnterSite));
    run.tick(5);
    let wards: Vec<_> = run.field().objects().map(|it| it.statuses.len()).collect();
    assert_eq!(wards, [0, 1]);
}
