//! Property tests over random boards whose kinds, statuses, feats and relics have random reactions.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::saves::reloaded;
use super::*;
use crate::content::{GameContent, Side};
use crate::tactics::{Outcome, StandingOrder, preview};
use crate::testing::random_play::{follow, pick_order, state_of};
use crate::testing::{folder, open, reactors, seeded};

const SIDE: usize = 8;
const SKILLS: usize = 6;
const REACTIONS: usize = 2;
const MOST_PER_ROUND: usize = 3;

/// The kinds that have random reactions, each with its other fields.
const KINDS: [(&str, &str); 4] = [
    ("post", "health: 5, speed: 0"),
    (
        "brute",
        r#"health: 12, speed: 3, skills: ["spear", "s0"], brain: (sight: 7, dormant: "sleep", engaged: "horde")"#,
    ),
    (
        "caster",
        r#"health: 7, speed: 3, flies: true, skills: ["s1"], brain: (sight: 7, dormant: "sleep", engaged: "breaker")"#,
    ),
    (
        "ogre",
        r#"health: 20, speed: 2, size: 2, skills: ["s2"], brain: (sight: 7, dormant: "sleep", engaged: "breaker")"#,
    ),
];

const LEGEND: &str = r#"{
    'W': (kind: "warden", id: "hero", skills: ["strike", "charge", "s3", "s4"], relics: ["charm"]),
    'G': (kind: "gale", skills: ["gust", "s5", "s0"], feats: ["knack"]),
    'V': (kind: "pedlar", side: Ally, id: "walker", goes_to: (0, 0)),
    'B': (kind: "brute", id: "boss", alert: true),
    'a': (kind: "brute", side: Ally), 's': (kind: "post", side: Ally),
    'o': (kind: "post", side: Object), 'k': (kind: "keg", side: Object), 't': (kind: "post", side: Enemy),
    'b': "brute", 'c': "caster", 'd': "draugr",
}"#;

const SCRIPT: &str = r#"
    objectives: [(is: Survive(rounds: 30)), (is: Protect("walker"), optional: true), (is: Slay("boss"), optional: true)],
    waves: [(when: Round(3), enemies: [(kind: "ogre", at: (3, 8)), (kind: "brute", at: (3, 8), count: 2)])],
    triggers: [
        (deeds: [Status(unit: "walker", id: "hex")]),
        (on: Wounded(unit: "hero", below: 90), deeds: [Status(unit: "boss", id: "warded", rounds: 1), Set("hurt")]),
        (on: Falls("walker"), deeds: [Damage(unit: "boss", amount: 5), Give(Relic("salt_loaf"))]),
        (on: Reaches(unit: "walker", at: (0, 0), radius: 2), deeds: [Send(unit: "walker", to: (0, 8))]),
    ]"#;

fn skill() -> impl Strategy<Value = String> {
    let aim = select(vec![
        ("targeting: Self", ""),
        ("targeting: Melee(reach: Long)", "Swap,"),
        ("targeting: Unit(range: 4)", ""),
        ("targeting: Unit(range: 4)", "Swap,"),
        ("targeting: Around(radius: 1)", ""),
        ("targeting: Around(radius: 2)", ""),
        ("targeting: Burst(range: 4, radius: 1)", ""),
        ("targeting: Burst(range: 4, radius: 1), delay: 1", ""),
        ("targeting: Cone(range: 3, angle: 90)", ""),
        ("targeting: Line(range: 4)", "Dash,"),
        ("targeting: Landing(range: 4, radius: 1)", "Leap,"),
    ]);
    let event = select(vec![
        "Damage(amount: 1)",
        "Damage(amount: 2)",
        "Damage(amount: 5)",
        "Heal(amount: 2)",
        "Knock(cells: 2)",
        "Knock(cells: 2, direction: Toward)",
        "Knock(cells: 1, direction: Aside)",
        r#"Status(id: "hex", rounds: 2)"#,
        r#"Status(id: "stunned", rounds: 1)"#,
        r#"Status(id: "warded", rounds: 1)"#,
        r#"Trail(status: "burning", rounds: 2)"#,
        r#"Place(kind: "keg")"#,
        r#"Place(kind: "wolf")"#,
        "ChangeHeight(by: 2)",
        "ChangeTerrain(from: Floor, to: Water)",
        "Only(Friends, [Knock(cells: 1)])",
        "Only(Foes, [Damage(amount: 3)])",
    ]);
    let affects = select(vec!["Foes", "Foes", "All", "All", "Friends"]);
    (
        aim,
        affects,
        prop::collection::vec(event, 1..4),
        any::<Index>(),
    )
        .prop_map(|((targeting, movement), affects, mut events, at)| {
            if !movement.is_empty() {
                events.insert(at.index(events.len() + 1), movement.trim_end_matches(','));
            }
            format!(
                "{targeting}, affects: {affects}, sequence: [{}]",
                events.join(", ")
            )
        })
}

fn reactions() -> impl Strategy<Value = String> {
    let on = select(vec![
        "Falls",
        "Hit",
        "Kills",
        "Collides",
        "FoeMoves(within: 2)",
        "PhaseStart",
    ]);
    let reaction = (on, 0..SKILLS, 1..=MOST_PER_ROUND).prop_map(|(on, skill, most)| {
        format!(r#"(on: {on}, skill: "s{skill}", per_round: {most}),"#)
    });
    prop::collection::vec(reaction, REACTIONS)
        .prop_map(|all| format!("reactions: [{}]", all.concat()))
}

fn level_text() -> impl Strategy<Value = String> {
    let glyph = select(
        "....................,#~asookktbbcdd"
            .chars()
            .collect::<Vec<_>>(),
    );
    let places = prop::sample::subsequence((1..SIDE * SIDE).collect::<Vec<_>>(), 4).prop_shuffle();
    (
        prop::collection::vec(glyph, SIDE * SIDE),
        places,
        select(vec!["Turns", "Live"]),
    )
        .prop_map(|(mut glyphs, places, combat)| {
            glyphs[0] = '.';
            for (place, letter) in places.into_iter().zip("WGVB".chars()) {
                glyphs[place] = letter;
            }
            // The last two rows are open, so that the wave has room to land.
            glyphs.extend(['.'; 2 * SIDE]);
            let rows: Vec<_> = glyphs.chunks(SIDE).map(String::from_iter).collect();
            format!("(combat: {combat}, map: {rows:?}, legend: {LEGEND}, {SCRIPT})")
        })
}

/// Returns the names and the texts of a level's file and of its assets.
fn files() -> impl Strategy<Value = Vec<(String, String)>> {
    let others = [
        (
            "hex.status",
            r##"id: "hex", color: "#ffffff", effects: [Power(1)]"##,
        ),
        ("knack.feat", r#"id: "knack""#),
        ("charm.relic", r#"id: "charm", effects: [Haste(1)]"#),
    ];
    let skills = prop::collection::vec(skill(), SKILLS);
    let reactions = prop::collection::vec(reactions(), KINDS.len() + others.len());
    (level_text(), skills, reactions).prop_map(move |(level, skills, reactions)| {
        let kinds = KINDS.map(|(id, fields)| {
            (
                format!("{id}.unit"),
                format!(r#"id: "{id}", model: "keg", {fields}"#),
            )
        });
        let carriers = kinds
            .into_iter()
            .chain(others.map(|(name, fields)| (name.into(), fields.into())));
        let carriers = carriers
            .zip(reactions)
            .map(|((name, fields), reactions)| (name, format!("{fields}, {reactions}")));
        let skills = (0..)
            .zip(skills)
            .map(|(i, fields)| (format!("s{i}.skill"), format!(r#"id: "s{i}", {fields}"#)));
        let assets = carriers
            .chain(skills)
            .map(|(name, fields)| (format!("{name}.ron"), format!(r#"(name: "", {fields})"#)));
        assets.chain([("a.level.ron".into(), level)]).collect()
    })
}

fn start_run(files: &[(String, String)]) -> HeadlessSession {
    let files: Vec<_> = files
        .iter()
        .map(|(name, text)| (name.as_str(), text.as_str()))
        .collect();
    HeadlessSession::new(&open(folder(&files).path()), 1)
}

/// Picks the party's order for a step, if it gives one.
fn next_order(session: &HeadlessSession, pick: [Index; 5]) -> Option<BattleOrder> {
    let (field, [whether, pick @ ..]) = (session.field()?, pick);
    let order = || pick_order(field, session.world().resource::<GameContent>(), pick);
    match field.phase {
        Phase::Party => Some(order()),
        Phase::Live if whether.index(8) == 0 => Some(match order() {
            BattleOrder::Move { unit, via } => BattleOrder::GiveStandingOrder {
                unit,
                order: StandingOrder::WalkTo(via[0]),
            },
            order => order,
        }),
        _ => None,
    }
}

proptest! {
    #![proptest_config(seeded(80))]

    #[test]
    fn chains_end_previews_are_right_and_no_cell_is_shared(files in files(), picks in prop::collection::vec(any::<[Index; 5]>(), 250)) {
        let mut session = start_run(&files);
        session.step(None);
        let content = session.world().resource::<GameContent>().0.clone();
        let (mut view, mut counts) = (state_of(session.field().unwrap()), BTreeMap::new());
        for pick in picks {
            let before = session.field().unwrap().clone();
            let order = next_order(&session, pick);
            let foreseen = order.as_ref().map(|order| preview(&before, &content, order));
            let outcomes = session.step(order.map(Order::Battle));
            let field = session.field().unwrap();
            match foreseen {
                Some(Ok((after, foreseen))) => {
                    prop_assert!(outcomes.starts_with(&foreseen), "foresaw {foreseen:?}, got {outcomes:?}");
                    // In the party's phase nobody else acts, so the preview is the whole of it.
                    if after.phase == Phase::Party && field.phase == Phase::Party {
                        prop_assert_eq!(reactors(&outcomes), reactors(&foreseen));
                    }
                }
                Some(Err(refusal)) => prop_assert_eq!(outcomes.first(), Some(&Outcome::Refused(refusal))),
                None => {}
            }

            let mut round = before.round();
            for outcome in &outcomes {
                match *outcome {
                    Outcome::PhaseBegan { round: next, .. } => round = next,
                    Outcome::Reacted { unit, .. } => *counts.entry((round, unit)).or_insert(0) += 1,
                    _ => {}
                }
            }
            // A unit has the reactions of its kind, its feat or its relic, and those of one status.
            prop_assert!(counts.values().all(|&count| count <= 2 * REACTIONS * MOST_PER_ROUND));

            let mut held = std::collections::BTreeSet::new();
            for unit in field.living() {
                prop_assert!(field.grid.carries(unit.cell(), unit.mover), "{unit:?}");
                prop_assert!(unit.footprint().all(|cell| held.insert(cell)), "{unit:?}");
            }
            // Walks in real time are not outcomes, and a relic's health comes from the site.
            outcomes.iter().for_each(|outcome| follow(&mut view, outcome));
            let state = state_of(field);
            prop_assert!(view.keys().eq(state.keys()));
            if before.phase != Phase::Live {
                prop_assert!(view.values().map(|it| it.0).eq(state.values().map(|it| it.0)), "{outcomes:?}");
            }
            view = state;
        }
    }
}

proptest! {
    #![proptest_config(seeded(30))]

    #[test]
    fn a_run_with_reactions_that_is_cut_by_saves_goes_on_the_same(files in files(), picks in prop::collection::vec(any::<[Index; 5]>(), 150), first_cut in 0..25_usize) {
        let [mut whole, mut cut] = [(); 2].map(|()| start_run(&files));
        for (step, pick) in picks.into_iter().enumerate() {
            if step % 25 == first_cut {
                cut = reloaded(&cut);
            }
            let order = next_order(&whole, pick).map(Order::Battle);
            whole.step(order.clone());
            cut.step(order);
            prop_assert!(whole.snapshot() == cut.snapshot(), "step {step}");
        }
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn what_was_forecast_for_an_order_is_what_happens_after_giving_it_and_ending_the_turn(mut files in files(), picks in prop::collection::vec(any::<[Index; 4]>(), 8)) {
        let level = &mut files.last_mut().unwrap().1;
        *level = level.replace("combat: Live", "combat: Turns");
        let (mut game, mut forecaster) = (TestGame { session: start_run(&files) }, Forecaster::default());
        game.tick(3);
        for pick in picks {
            let Some(situation) = Situation::of(game.session.world()) else { break };
            let order = pick_order(game.field(), game.session.world().resource::<GameContent>(), pick);
            let orders = Vec::from_iter((order != BattleOrder::EndTurn).then_some(order));
            let forecast = forecaster.forecast(&situation, &orders);

            let mut outcomes = Vec::new();
            for order in orders {
                outcomes.extend(game.order(order).unwrap_or_default());
                if game.field().phase == Phase::Party {
                    outcomes.extend(game.tick(3));
                }
            }
            let ordered = outcomes.len();
            if game.field().phase == Phase::Party {
                outcomes.extend(game.order(BattleOrder::EndTurn).unwrap());
                outcomes.extend(game.until(|field| field.phase == Phase::Party || field.phase.side().is_none()));
            }

            let (mut blows, mut arrivals) = (BTreeMap::new(), Vec::new());
            for (i, outcome) in outcomes.iter().enumerate() {
                match outcome {
                    &Outcome::Damaged { unit, amount, by, .. } => *blows.entry((unit, by)).or_default() += amount,
                    Outcome::Died { unit, .. } => prop_assert_eq!(forecast.fates[unit].left, 0),
                    Outcome::Moved { unit, path } if i >= ordered => prop_assert!(path.iter().all(|cell| forecast.fates[unit].path.contains(cell))),
                    Outcome::Spawned(units) if i >= ordered => arrivals.extend(units.iter().filter(|it| it.side == Side::Enemy).flat_map(|it| it.footprint())),
                    _ => {}
                }
            }
            prop_assert_eq!((&forecast.blows, &forecast.arrivals), (&blows, &arrivals));
            for (&id, fate) in &forecast.fates {
                prop_assert_eq!(fate.left, game.field()[id].health);
            }
            prop_assert_eq!(forecast.verdict.map(Phase::Over), Some(game.field().phase).filter(|it| it.is_over()));
        }
    }
}
