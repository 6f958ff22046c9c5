//! The shipped levels reward what they are meant to. These tests play a few seeds, so their margins
//! are wider than the figures in `docs/balance.md`.

use std::collections::BTreeMap;
use std::fs;
use std::ops::RangeInclusive;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::{in_project, run_json};

const ROUNDS: RangeInclusive<u64> = 6..=12;
const BOSS_ROUNDS: RangeInclusive<u64> = 6..=16;

const BOSS_BATTLES: [&str; 2] = ["howe", "frost_hall"];
/// The first battle and those of The Salt Road, in which a rush may do as well as care.
const PLAIN_BATTLES: [&str; 4] = ["ford", "salt_crossing", "salt_shrine", "salt_mine"];
const TESTED_BY_NAME: [&str; 6] = [
    "last_stand",
    "wolf_pass",
    "thousand",
    "fell_foot",
    "fell_top",
    "fell_cairn",
];
const PEACEFUL: [&str; 2] = ["village", "village_cellar"];

/// The part of a unit's file that lists its skills.
#[derive(Deserialize)]
#[serde(rename = "Unit")]
struct Skills {
    skills: Vec<String>,
}

/// Returns the runs of `sim` on the first `seeds` seeds of a file in `levels/`.
fn sim(file: &str, seeds: u32, flags: &[&str]) -> Vec<Value> {
    let seeds = seeds.to_string();
    let args = [&["sim", file, "--runs", &seeds], flags].concat();
    serde_json::from_value(run_json(&in_project("levels"), &args)["runs"].take()).unwrap()
}

fn wins(runs: &[Value]) -> impl Iterator<Item = &Value> {
    runs.iter().filter(|run| run["outcome"] == "victory")
}

fn total(runs: &[Value], field: &str) -> u64 {
    runs.iter().map(|run| run[field].as_u64().unwrap()).sum()
}

fn assert_nothing_cheap_wins(file: &str) {
    for party in ["idle", "perch", "flee"] {
        let runs = sim(file, 1, &["--party", party, "--rounds", "60"]);
        assert_eq!(wins(&runs).count(), 0, "{file}, {party}");
    }
}

/// Checks that the bot wins most of four runs of a battle in its `rounds`, and returns those runs.
fn assert_fighting_wins(file: &str, rounds: RangeInclusive<u64>) -> Vec<Value> {
    let runs = sim(file, 4, &[]);
    let fought =
        |run: &Value| run["rounds"].as_u64().unwrap() - run["rounds_explored"].as_u64().unwrap();
    let in_time = wins(&runs).filter(|run| rounds.contains(&fought(run)));
    assert!(in_time.count() >= 3, "{file}: {runs:?}");
    assert_nothing_cheap_wins(file);
    runs
}

fn assert_ground_wins(level: &str, rounds: RangeInclusive<u64>) {
    let file = format!("{level}.level.ron");
    let (bot, rush) = (
        assert_fighting_wins(&file, rounds),
        sim(&file, 4, &["--party", "rush"]),
    );
    let damage = [&bot, &rush].map(|runs| total(runs, "damage_taken"));
    assert!(
        2 * wins(&rush).count() <= wins(&bot).count() || 2 * damage[1] >= 3 * damage[0],
        "{level}: the bot and the rush take {damage:?}"
    );
}

#[test]
fn the_shipped_files_have_no_warnings() {
    assert_eq!(
        run_json(&in_project(""), &["check", "levels"])["diagnostics"],
        json!([])
    );
}

/// This takes every level that no list above names, so that a new one is held to the usual aims.
#[test]
fn ground_wins_every_ordinary_battle() {
    let apart = [
        &BOSS_BATTLES[..],
        &PLAIN_BATTLES,
        &TESTED_BY_NAME,
        &PEACEFUL,
    ]
    .concat();
    let mut played = 0;
    for entry in fs::read_dir(in_project("levels")).unwrap() {
        let file = entry.unwrap().file_name().into_string().unwrap();
        if let Some(level) = file
            .strip_suffix(".level.ron")
            .filter(|level| !apart.contains(level))
        {
            assert_ground_wins(level, ROUNDS);
            played += 1;
        }
    }
    assert!(played >= 7);
}

#[test]
fn holding_the_doorway_beats_fighting_in_the_open() {
    let damage_taken = |party| {
        total(
            &sim("doorway.level.ron", 20, &["--party", party]),
            "damage_taken",
        )
    };
    let (holding, rushing) = (damage_taken("hold"), damage_taken("rush"));
    assert!(3 * holding < 2 * rushing, "{holding} against {rushing}");
}

#[test]
fn ground_wins_against_the_king_and_the_jotunn() {
    for level in BOSS_BATTLES {
        assert_ground_wins(level, BOSS_ROUNDS);
    }
}

#[test]
fn the_last_stand_has_a_thousand_and_ground_wins_it() {
    let file = "last_stand.level.ron";
    let (bot, rush) = (sim(file, 2, &[]), sim(file, 2, &["--party", "rush"]));
    assert_eq!(bot[0]["enemies"], 1001);
    assert!(wins(&bot).count() > wins(&rush).count());
    assert_nothing_cheap_wins(file);
}

#[test]
fn no_party_hides_through_the_last_stand_behind_relics_that_strike_back() {
    let text = fs::read_to_string(in_project("levels/last_stand.level.ron")).unwrap();
    let text = text.replace("\"thorn_mail\"", "\"aurochs_horn\"");
    let armed = text.replace("relics: [", "relics: [\"thorn_mail\", \"storm_bell\", ");
    assert_ne!(armed, text);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("armed.level.ron");
    fs::write(&path, armed).unwrap();
    assert_nothing_cheap_wins(path.to_str().unwrap());
}

#[test]
fn the_other_battles_are_won_by_fighting_and_by_nothing_cheaper() {
    for level in PLAIN_BATTLES {
        assert_fighting_wins(&format!("{level}.level.ron"), ROUNDS);
    }
    assert_fighting_wins("wolf_pass.level.ron", 1..=60);
}

#[test]
fn on_normal_the_bot_finishes_the_saga_with_every_skill_and_the_rush_does_not() {
    let runs = sim("march.world.ron", 8, &[]);
    assert!(wins(&runs).count() >= 4);
    for won in wins(&runs) {
        let battles = won["battles"].as_array().unwrap();
        assert_eq!(
            [&battles[0]["level"], &battles[battles.len() - 1]["level"]],
            ["Cold Ford", "The Last Fire"]
        );
    }
    assert!(8 * total(&runs, "idle_turns") < total(&runs, "hero_turns"));

    let by_skill = |field: &str| {
        let mut sums = BTreeMap::<&str, u64>::new();
        for (skill, amount) in runs.iter().flat_map(|run| run[field].as_object().unwrap()) {
            *sums.entry(skill).or_default() += amount.as_u64().unwrap();
        }
        sums
    };
    let (damage, uses) = (by_skill("damage_by_skill"), by_skill("skills"));
    let all = damage.values().sum::<u64>() + total(&runs, "other_damage");
    assert!(
        damage.values().all(|amount| 4 * amount <= all),
        "{damage:?}"
    );
    for hero in ["warden", "reaver", "ember", "gale"] {
        let text =
            fs::read_to_string(in_project(&format!("assets/units/{hero}.unit.ron"))).unwrap();
        let unit: Skills = ron::from_str(&text).unwrap();
        for skill in unit.skills {
            assert!(uses.contains_key(skill.as_str()), "{skill} is never used");
        }
    }

    let rush = sim("march.world.ron", 4, &["--party", "rush"]);
    assert_eq!(wins(&rush).count(), 0);
}

#[test]
fn the_saga_is_won_on_easy_and_mostly_lost_on_hard() {
    let won = |difficulty, seeds| {
        wins(&sim(
            "march.world.ron",
            seeds,
            &["--difficulty", difficulty],
        ))
        .count()
    };
    assert_eq!(won("easy", 2), 2);
    assert!(won("hard", 4) <= 2);
}

#[test]
fn the_thousand_have_five_banners_and_can_be_beaten_on_both_clocks() {
    for clock in ["turns", "live"] {
        let sim = |more: &[&str]| {
            run_json(
                &in_project("levels"),
                &[&["sim", "thousand.level.ron", "--combat", clock], more].concat(),
            )["runs"]
                .take()
        };
        let idle = sim(&["--party", "idle"]);
        assert_eq!(
            json!([idle[0]["enemies"], idle[0]["leaders"], idle[0]["outcome"]]),
            json!([1000, 5, "defeat"])
        );
        let is_won = |seed: u32| sim(&["--seed", &seed.to_string()])[0]["outcome"] == "victory";
        assert!((1..=5).any(is_won), "{clock}");
    }
}

#[test]
fn the_bot_walks_up_the_fell_and_lights_its_fire() {
    let folder = in_project("levels");
    assert_eq!(
        run_json(&folder, &["check", "builtin:fell_foot"])["diagnostics"],
        json!([])
    );
    let run = run_json(&folder, &["sim", "builtin:fell_foot"])["runs"][0].take();
    assert_eq!(
        (&run["outcome"], &run["reason"]),
        (&json!("victory"), &Value::Null),
        "{run}"
    );
}

#[test]
fn the_bot_does_not_stand_in_the_way_of_the_one_whom_it_escorts() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("lane.level.ron");
    let text = r#"Level(
        map: ["..........######....", "....................", "..........######...."],
        party: [(kind: "reaver", at: (13, 1)), (kind: "gale", at: (16, 1))],
        allies: [(kind: "pedlar", at: (14, 1), id: "osk", goes_to: (0, 1))],
        objectives: [(is: Escort(unit: "osk", at: (0, 1), radius: 2))],
    )"#;
    fs::write(&path, text).unwrap();
    let runs = sim(path.to_str().unwrap(), 2, &["--rounds", "30"]);
    assert_eq!(wins(&runs).count(), 2);
}
