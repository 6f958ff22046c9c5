//! The shipped levels reward what they are meant to.

use std::fs;

use serde_json::{Value, json};

use crate::{in_project, run_json};

#[test]
fn every_shipped_battle_is_won_by_fighting_and_by_nothing_cheaper() {
    let folder = in_project("levels");
    let names = fs::read_dir(&folder)
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let is_a_battle = |name: &String| {
        name.ends_with(".level.ron")
            && !name.starts_with("thousand")
            && !name.starts_with("village")
            && !name.starts_with("fell")
    };
    for name in names.filter(is_a_battle) {
        assert_eq!(
            run_json(&folder, &["check", &name])["diagnostics"],
            json!([])
        );
        let is_live = fs::read_to_string(folder.join(&name))
            .unwrap()
            .contains("combat: Live");
        let runs = run_json(&folder, &["sim", &name, "--runs", "5"])["runs"].take();
        // The jötunn is meant to beat the bot up to three times in five.
        let (least_wins, most_rounds) = if name.starts_with("frost_hall") {
            (2, 18)
        } else {
            (3, 12)
        };
        let good = |run: &&Value| {
            let fought = run["rounds"].as_u64().unwrap() - run["rounds_explored"].as_u64().unwrap();
            run["outcome"] == "victory" && (is_live || (6..=most_rounds).contains(&fought))
        };
        assert!(
            runs.as_array().unwrap().iter().filter(good).count() >= least_wins,
            "{name}: {runs}"
        );
        for party in ["idle", "perch", "flee"] {
            assert_ne!(
                run_json(&folder, &["sim", &name, "--party", party, "--rounds", "60"])["runs"][0]["outcome"],
                "victory",
                "{name}, {party}"
            );
        }
    }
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
fn holding_the_doorway_beats_fighting_in_the_open() {
    let damage_taken = |party| -> u64 {
        let answer = run_json(
            &in_project("levels"),
            &["sim", "doorway.level.ron", "--party", party, "--runs", "20"],
        );
        answer["runs"]
            .as_array()
            .unwrap()
            .iter()
            .map(|run| run["damage_taken"].as_u64().unwrap())
            .sum()
    };
    let (holding, rushing) = (damage_taken("hold"), damage_taken("rush"));
    assert!(3 * holding < 2 * rushing, "{holding} against {rushing}");
}

#[test]
fn on_normal_the_bot_can_finish_the_campaign_and_the_jotunn_comes_last() {
    let runs = (1..=8).map(|seed: u32| {
        run_json(
            &in_project("levels"),
            &["sim", "march.world.ron", "--seed", &seed.to_string()],
        )["runs"][0]
            .take()
    });
    let won = runs
        .into_iter()
        .find(|run| run["outcome"] == "victory")
        .expect("one of eight is won");
    let battles = won["battles"].as_array().unwrap();
    assert_eq!(
        [&battles[0]["level"], &battles[battles.len() - 1]["level"]],
        ["Cold Ford", "The Frost Hall"]
    );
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
