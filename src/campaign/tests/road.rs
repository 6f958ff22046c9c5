//! Warbands, villages, provisions, events and rewards, through the real plugins.

use proptest::prelude::*;

use super::saves::reloaded;
use super::*;
use crate::overworld::TravelOutcome;
use crate::site::CurrentLevel;
use crate::testing::{folder, open, seeded};

const FARM: LocationId = LocationId(1);
const CAVE: LocationId = LocationId(2);

/// A warband takes 20 hours from the cave to the farm, and the party 10 from its home.
const ROAD: &str = r#"(start: "home", party: ["warden"], provisions: 1, battleground: "field",
    rewards: ["wolf_tooth", "thorn_mail", "blood_torc", "war_drum", "tar_pot"],
    locations: [(id: "home", at: (0, 0)), (id: "farm", at: (10, 0), village: true, event: "barn"), (id: "cave", at: (20, 0), level: "field")],
    roads: [(from: "home", to: "farm"), (from: "farm", to: "cave", encounters: [Ground(at: 0.1, level: "bridge"), Ground(at: 0.9, level: "field")])],
    warbands: [(name: "Host", from: "cave", raids: ["farm"], enemies: [(kind: "wolf", count: 2)])],
    events: [(id: "barn", title: "Barn", text: "It is full.", choices: [
        (text: "Eat", deeds: [Provisions(2), Health(-100), Points(3), Relic("salt_loaf"), Set("fed")]),
        (text: "Pay", deeds: [Provisions(-2)]),
        (text: "Greet", when: ["fed"]),
        (text: "Dig", deeds: [Hours(3), Delay(30)]),
    ])])"#;

fn on_the_road() -> TestGame {
    let ground = |name| {
        TestGame::level_text(
            "Wd......",
            &format!(r#"name: "{name}", rules: (deployment: 2)"#),
        )
    };
    let files = folder(&[
        ("a.world.ron", ROAD),
        ("field.level.ron", &ground("Field")),
        ("bridge.level.ron", &ground("Bridge")),
    ]);
    TestGame::new(open(&files.path().join("a.world.ron")))
}

fn at_the_farm() -> TestGame {
    let mut run = on_the_road();
    travel(&mut run, TravelOrder::GoTo(FARM));
    run
}

fn wait_for_a_fight(run: &mut TestGame) {
    for _ in 0..20 {
        if stage(run) == Stage::Overworld {
            travel(run, TravelOrder::Wait);
        }
    }
    run.session.step(None);
}

fn ground(run: &TestGame) -> String {
    run.session.world().resource::<CurrentLevel>().name.clone()
}

fn offer(run: &TestGame) -> Vec<String> {
    let (atlas, content) = (run.session.world().resource::<Atlas>(), content());
    let relics = run
        .session
        .campaign()
        .reward_offer(&atlas.world, 1, &content);
    relics.iter().map(|relic| relic.id.to_string()).collect()
}

#[test]
fn a_village_gives_its_event_to_a_party_that_comes_first_and_is_lost_to_one_that_does_not() {
    let early = journey(&at_the_farm());
    assert!(early.event.is_some() && early.lost.is_empty());

    let mut late = on_the_road();
    for _ in 0..6 {
        travel(&mut late, TravelOrder::Wait);
    }
    assert_eq!(journey(&late).lost, [FARM].into());
    wait_for_a_fight(&mut late);
    win_the_battle(&mut late);
    travel(&mut late, TravelOrder::GoTo(FARM));
    assert_eq!(
        (journey(&late).place, journey(&late).event),
        (PartyPlace::At(FARM), None)
    );
}

fn win_the_battle(run: &mut TestGame) {
    let mut bot = Bot::new(BotStyle::Fight, 1);
    while stage(run) != Stage::Overworld {
        let order = bot.next_order(run.session.world());
        run.session.step(order);
    }
}

#[test]
fn a_choice_does_its_deeds_once_and_is_refused_without_its_flags_or_its_price() {
    let mut run = at_the_farm();
    for refused in [1, 2, 9] {
        run.session.step(Some(Order::Choose(refused)));
        assert!(journey(&run).event.is_some(), "{refused}");
    }
    for _ in 0..2 {
        run.session.step(Some(Order::Choose(0)));
    }
    let campaign = run.session.campaign();
    assert_eq!(
        (journey(&run).provisions, campaign.story.points),
        (Some(3), 3)
    );
    assert_eq!(campaign.party[0].relics, ["salt_loaf".into()]);
    assert!(
        (1..=7).contains(&campaign.party[0].health) && campaign.story.flags.contains(&"fed".into())
    );
}

#[test]
fn a_camp_takes_a_provision_and_there_is_none_without() {
    let mut run = on_the_road();
    for _ in 0..2 {
        travel(&mut run, TravelOrder::Camp);
        assert_eq!(
            (journey(&run).provisions, journey(&run).hours),
            (Some(0), 8.0)
        );
    }
}

#[test]
fn where_a_warband_is_met_decides_the_ground_and_only_a_party_on_its_feet_deploys() {
    let mut waiting = at_the_farm();
    wait_for_a_fight(&mut waiting);
    assert_eq!(
        (ground(&waiting).as_str(), journey(&waiting).hours.round()),
        ("Bridge", 20.0)
    );
    assert!(waiting.field().is_deploying());
    assert_eq!(waiting.field().enemies().count(), 3);

    let mut asleep = at_the_farm();
    travel(&mut asleep, TravelOrder::Wait);
    travel(&mut asleep, TravelOrder::Camp);
    asleep.session.step(None);
    assert!(!asleep.field().is_deploying());
}

#[test]
fn a_delay_halts_a_warband_for_just_that_long() {
    let mut run = at_the_farm();
    run.session.step(Some(Order::Choose(3)));
    travel(&mut run, TravelOrder::Skip);
    assert_eq!(journey(&run).hours.round(), 13.0);
    wait_for_a_fight(&mut run);
    assert_eq!(journey(&run).hours.round(), 50.0);
}

#[test]
fn the_outlook_of_a_route_names_the_hour_at_which_its_warband_is_really_met() {
    let mut run = at_the_farm();
    let (before, atlas) = (journey(&run), run.session.world().resource::<Atlas>());
    let (_, hours, _) = before
        .outlook(atlas, &atlas.route(before.place, CAVE).unwrap().legs)
        .warband
        .unwrap();
    travel(&mut run, TravelOrder::GoTo(CAVE));
    assert!(matches!(stage(&run), Stage::Battle(Fight::Ambush(_))));
    assert!((journey(&run).hours - before.hours - hours).abs() < 1e-4);
}

#[test]
fn an_ambush_pays_one_relic_of_three_and_a_save_rolls_no_others() {
    let mut run = at_the_farm();
    assert_eq!(offer(&run), [""; 0]);
    wait_for_a_fight(&mut run);
    win_the_battle(&mut run);
    let three = offer(&run);
    assert!(
        three.len() == 3 && !three.contains(&"tar_pot".into()),
        "{three:?}"
    );
    run.session = reloaded(&run.session);
    assert_eq!(offer(&run), three);

    for relic in ["tar_pot", &three[1], &three[0]] {
        run.session.step(Some(Order::TakeReward(relic.into())));
    }
    assert_eq!(
        run.session.campaign().party[0].relics,
        [three[1].as_str().into()]
    );
    assert_eq!(offer(&run), [""; 0]);
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn a_save_in_the_middle_of_a_road_meets_the_same_warband_at_the_same_hour(steps in 1..90usize) {
        let mut run = on_the_road();
        run.session.step(Some(Order::Travel(TravelOrder::GoTo(FARM))));
        (0..steps).for_each(|_| _ = run.session.step(None));
        let mut loaded = TestGame { session: reloaded(&run.session) };
        for run in [&mut run, &mut loaded] {
            travel(run, TravelOrder::Skip);
            wait_for_a_fight(run);
        }
        prop_assert!(matches!(stage(&run), Stage::Battle(_)));
        prop_assert_eq!(run.session.snapshot(), loaded.session.snapshot());
    }

    #[test]
    fn a_warband_is_met_at_the_same_hour_however_time_is_cut(step in 0.01..9.0f64) {
        let run = at_the_farm();
        let (mut journey, atlas) = (journey(&run), run.session.world().resource::<Atlas>());
        journey.apply_order(atlas, TravelOrder::GoTo(CAVE), 8.0).unwrap();
        let met = (0..1000).find_map(|_| journey.advance_time(atlas, step));
        prop_assert!(matches!(met, Some(TravelOutcome::Ambushed(_, Some(_)))));
        // The five that are left between them close at one and a half an hour.
        prop_assert!((journey.hours - 10.0 - 5.0 / 1.5).abs() < 1e-3);
    }
}
