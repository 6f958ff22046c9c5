//! Soak tests: random levels, played by the bot on both clocks.

use std::collections::BTreeMap;

use proptest::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};

use super::saves::restored;
use super::*;
use crate::content::{Combat, Diagnostics, Level};
use crate::step::Ticks;
use crate::testing::{seeded, source};

const ROUNDS: u32 = 25;
/// The limit is the ticks of a round in real time, and all the orders that could be given in one.
const MAX_STEPS_PER_ROUND: u32 = Ticks::ROUND.0 + 100;

/// Generates a level. It may have mistakes, such as a giant with no room.
fn level_text(seed: u64) -> String {
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
    let (width, height) = (rng.random_range(8..32), rng.random_range(6..24));
    let palette = *["..........,#", "......,,##~_", "....#", "...,~", "."]
        .choose(rng)
        .unwrap();
    let mut glyphs: Vec<u8> = (0..width * height)
        .map(|_| *palette.as_bytes().choose(rng).unwrap())
        .collect();
    let mut places: Vec<usize> = (0..glyphs.len()).collect();
    places.shuffle(rng);
    let mut place = || {
        let index = places.pop().unwrap();
        glyphs[index] = b'.';
        (index % width, index / width)
    };

    let content = content();
    let relics = Vec::from_iter(content.relics.iter().map(|relic| &relic.id));
    let mut heroes = ["warden", "reaver", "ember", "gale", "hunter", "rowan"];
    heroes.shuffle(rng);
    // No relic is given twice.
    let relics: Vec<_> = relics.sample(rng, 8).collect();
    let party: String = (heroes[..rng.random_range(1..=4)]
        .iter()
        .zip(relics.chunks(2)))
    .map(|(kind, relics)| {
        let relics = &relics[..rng.random_range(0..=2)];
        format!("(kind: {kind:?}, at: {:?}, relics: {relics:?}),", place())
    })
    .collect();
    let objects: String = (0..rng.random_range(0..4))
        .map(|_| {
            let kind = ["keg", "barricade", "ice_block", "snare"]
                .choose(rng)
                .unwrap();
            format!(
                "(kind: {kind:?}, at: {:?}, count: {}),",
                place(),
                rng.random_range(1..4)
            )
        })
        .collect();
    let goal = place();
    let charge = format!(
        r#"(kind: "pedlar", at: {:?}, id: "charge", goes_to: {goal:?}),"#,
        place()
    );
    let guard = format!(r#"(kind: "watchman", at: {:?}),"#, place());
    let chief = ["troll", "barrow_king", "fen_hag", "salt_queen", "seer"]
        .choose(rng)
        .unwrap();
    let chief = format!(r#"(kind: {chief:?}, at: {:?}, id: "chief"),"#, place());
    let mut pack = |rng: &mut Xoshiro256PlusPlus, may_idle: bool| {
        let kinds = [
            ("draugr", 30),
            ("draugr", 8),
            ("wolf", 6),
            ("archer", 4),
            ("wight", 2),
            ("jotunn", 1),
            ("bloater", 4),
            ("shieldman", 5),
            ("raven", 5),
            ("seer", 1),
        ];
        let (kind, most) = *kinds.choose(rng).unwrap();
        let mood = match rng.random_range(0..3) {
            _ if !may_idle => String::new(),
            0 => format!("patrol: [{:?}, {:?}]", place(), place()),
            mood => format!("alert: {}", mood == 1),
        };
        format!(
            "(kind: {kind:?}, at: {:?}, count: {}, {mood}),",
            place(),
            rng.random_range(1..=most)
        )
    };
    let enemies: String = (0..rng.random_range(1..6))
        .map(|_| pack(rng, true))
        .collect();
    let waves: String = (0..rng.random_range(0..3))
        .map(|i| {
            format!(
                "(when: Round({}), {} enemies: [{}]),",
                2 + 3 * i,
                ["", "until: 7, every: 2,"].choose(rng).unwrap(),
                pack(rng, false)
            )
        })
        .collect();
    let ground: String = (0..rng.random_range(0..3))
        .map(|i| {
            format!(
                "Plateau(at: {:?}, size: (5, 4), height: {}),",
                place(),
                1 + i
            )
        })
        .collect();
    let things = [
        "Crystal(points: 1)",
        "Brambles",
        r#"Plate(sets: "a")"#,
        r#"Gate, when: ["a"]"#,
    ];
    let things: String = (things.iter().filter(|_| rng.random_bool(0.3)))
        .map(|thing| format!("(at: {:?}, is: {thing}),", place()))
        .collect();
    // Each objective comes with the enemies and the allies that it names.
    let objectives = [
        ("DefeatAll".into(), "", ""),
        ("Banners".into(), "", &*guard),
        ("Survive(rounds: 8)".into(), &*chief, &*guard),
        (format!("ReachExit(at: {goal:?}, radius: 2)"), "", ""),
        (format!("Hold(at: {goal:?}, radius: 2, rounds: 4)"), "", ""),
        (r#"Slay("chief")"#.into(), &*chief, ""),
        (
            format!(r#"Escort(unit: "charge", at: {goal:?})"#),
            "",
            &*charge,
        ),
    ];
    let (objective, chief, allies) = objectives.choose(rng).unwrap();
    let rules = ["", "deployment: 4, routing: true"].choose(rng).unwrap();
    let edge = ["Wall", "Cliff"].choose(rng).unwrap();
    let map: Vec<_> = glyphs.chunks(width).map(String::from_utf8_lossy).collect();
    format!(
        "Level(map: {map:?}, edge: {edge}, ground: [{ground}], party: [{party}], enemies: [{enemies}{chief}],
            allies: [{allies}], objects: [{objects}], rules: ({rules}),
            waves: [{waves}], things: [{things}], objective: {objective})"
    )
}

fn valid_levels() -> impl Strategy<Value = String> {
    let is_valid = |text: &String| {
        Level::read(&source(text), &content(), &mut Diagnostics::default()).is_some()
    };
    any::<u64>()
        .no_shrink()
        .prop_map(level_text)
        .prop_filter("it has mistakes", is_valid)
}

fn play(text: &str, combat: Combat) -> Result<(), TestCaseError> {
    let loaded = LoadedScenario {
        combat: Some(combat),
        ..loaded(content(), Scenario::Level(level(text)))
    };
    let (mut round, mut steps, mut attacks) = (0, 0, BTreeMap::new());
    let watch = |session: &HeadlessSession, outcomes: &[Outcome], _: Option<&Order>| {
        let field = session.field().expect("one level is never left");
        for outcome in outcomes {
            if let Outcome::UsedSkill {
                unit,
                targets,
                melee: true,
                ..
            } = outcome
                && field[*unit].mover.size == 1
                && let Some(&(hero, _)) = targets
                    .first()
                    .filter(|(id, _)| field.party().any(|hero| hero.id == *id))
            {
                *attacks.entry(hero).or_insert(0) += 1;
            }
        }
        prop_assert!(
            attacks.values().all(|&count| count <= 12),
            "{attacks:?} in round {round}"
        );
        for unit in field.living() {
            prop_assert!(
                unit.footprint()
                    .all(|cell| field.unit_at(cell).is_some_and(|it| it.id == unit.id))
            );
            prop_assert!(
                field.grid.carries(unit.cell(), unit.mover) && unit.health <= unit.max_health
            );
        }
        steps += 1;
        prop_assert!(steps <= MAX_STEPS_PER_ROUND, "round {round} never ends");
        if field.round() > round {
            (round, steps, attacks) = (field.round(), 0, BTreeMap::new());
            restored(session.snapshot(), session.world().resource());
        }
        Ok(())
    };
    HeadlessSession::idle()
        .play_out(&loaded, 1, Some(BotStyle::Fight), ROUNDS, watch)
        .map(drop)
}

proptest! {
    #![proptest_config(seeded(25))]

    #[test]
    fn the_bot_plays_any_level_on_both_clocks_with_no_hang_and_no_rule_broken(text in valid_levels()) {
        play(&text, Combat::Turns)?;
        play(&text, Combat::Live)?;
    }
}
