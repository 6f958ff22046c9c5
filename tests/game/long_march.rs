//! Generated marches are fair. `BARROWMARCH_MARCHES` sets how many are played, and the test prints
//! the figures of `docs/balance.md`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::{env, fs, thread};

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::{run, run_json};

const USUAL_COUNT: usize = 12;
/// From this many marches on, the figures are steady enough to be held to the aims themselves.
const FULL_COUNT: usize = 400;

#[derive(Deserialize)]
#[serde(rename = "World")]
struct Party {
    party: Vec<String>,
}

#[derive(Deserialize)]
#[serde(rename = "Level")]
struct Words {
    name: String,
    briefing: String,
}

#[derive(Deserialize)]
struct Run {
    outcome: String,
    rounds: u32,
    battles: Vec<Battle>,
}

#[derive(Deserialize)]
struct Battle {
    level: String,
    outcome: String,
    rounds: u32,
    damage_taken: u32,
    /// The first sentence of its briefing.
    #[serde(skip)]
    task: String,
    /// How long a party that does nothing lasts in it.
    #[serde(skip)]
    idle_rounds: u32,
}

struct March {
    seed: String,
    heroes: Vec<String>,
    bot: Run,
    rush: Run,
}

fn read<T: DeserializeOwned>(path: &Path) -> T {
    ron::from_str(&fs::read_to_string(path).unwrap()).unwrap()
}

fn sim(folder: &Path, arguments: &[&str]) -> Run {
    let mut report = run_json(folder, &[&["sim"], arguments].concat());
    serde_json::from_value(report["runs"][0].take()).unwrap()
}

fn play(seed: usize) -> March {
    let folder = tempfile::tempdir().unwrap();
    let (folder, seed) = (folder.path(), seed.to_string());
    let made = run(
        folder,
        &["generate", "march", "--seed", &seed, "--out", "march"],
    );
    assert!(made.status.success(), "{made:?}");
    let sim = |path: &Path, party: &str| sim(folder, &[path.to_str().unwrap(), "--party", party]);
    let world = folder.join("march/march.world.ron");
    let levels: Vec<(Words, PathBuf)> = fs::read_dir(folder.join("march"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| *path != world)
        .map(|path| (read(&path), path))
        .collect();
    let (mut bot, rush) = (sim(&world, "bot"), sim(&world, "rush"));
    for battle in &mut bot.battles {
        let (words, path) = levels
            .iter()
            .find(|(it, _)| it.name == battle.level)
            .unwrap();
        battle.task = words.briefing.split('.').next().unwrap().into();
        battle.idle_rounds = sim(path, "idle").rounds;
    }
    March {
        seed,
        heroes: read::<Party>(&world).party,
        bot,
        rush,
    }
}

fn percent_won<'a>(runs: impl Iterator<Item = &'a Run>) -> usize {
    let won: Vec<bool> = runs.map(|run| run.outcome == "victory").collect();
    100 * won.iter().filter(|&&it| it).count() / won.len().max(1)
}

fn print_battles<K: Ord + std::fmt::Debug>(marches: &[March], title: &str, key: fn(&Battle) -> K) {
    let mut groups = BTreeMap::<K, Vec<&Battle>>::new();
    for battle in marches.iter().flat_map(|march| &march.bot.battles) {
        groups.entry(key(battle)).or_default().push(battle);
    }
    for (key, battles) in groups {
        let fought = battles.len();
        let lost = battles.iter().filter(|it| it.outcome != "victory").count();
        let damage = battles
            .iter()
            .map(|it| it.damage_taken as usize)
            .sum::<usize>()
            / fought;
        let mut rounds: Vec<u32> = battles.iter().map(|it| it.rounds).collect();
        rounds.sort_unstable();
        let [median, high, most] = [fought / 2, fought * 9 / 10, fought - 1].map(|i| rounds[i]);
        println!("{title} {key:?}: {fought} fought, {lost} lost, {damage} damage");
        println!("    rounds: median {median}, nine in ten within {high}, at most {most}");
    }
}

#[test]
fn the_bot_finishes_about_half_of_all_marches_with_any_heroes_and_the_rush_does_not() {
    let count = env::var("BARROWMARCH_MARCHES").map_or(USUAL_COUNT, |it| it.parse().unwrap());
    let threads = thread::available_parallelism().unwrap().get();
    let marches: Vec<March> = thread::scope(|scope| {
        let share =
            |first| scope.spawn(move || Vec::from_iter((first..=count).step_by(threads).map(play)));
        let shares: Vec<_> = (1..=threads).map(share).collect();
        shares
            .into_iter()
            .flat_map(|it| it.join().unwrap())
            .collect()
    });

    let bot = percent_won(marches.iter().map(|it| &it.bot));
    let rush = percent_won(marches.iter().map(|it| &it.rush));
    println!("The bot finishes {bot}%, and the rush {rush}%.");
    let mut widest_gap = 0;
    for hero in BTreeSet::from_iter(marches.iter().flat_map(|it| &it.heroes)) {
        let [with, without] = [true, false].map(|is_there| {
            let chosen = marches
                .iter()
                .filter(|it| it.heroes.contains(hero) == is_there);
            percent_won(chosen.map(|it| &it.bot))
        });
        println!("{hero}: {with}% with, {without}% without");
        widest_gap = widest_gap.max(with.abs_diff(without));
    }
    print_battles(&marches, "task", |it| it.task.clone());
    print_battles(&marches, "idle rounds", |it| it.idle_rounds);

    let is_unfinished = |march: &&March| {
        [&march.bot, &march.rush]
            .iter()
            .any(|run| run.outcome == "unfinished")
    };
    let unfinished = Vec::from_iter(marches.iter().filter(is_unfinished).map(|it| &it.seed));
    assert!(unfinished.is_empty(), "seeds {unfinished:?}");
    if count >= FULL_COUNT {
        assert!((35..=70).contains(&bot) && rush < 10 && widest_gap <= 20);
    } else {
        assert!((20..=85).contains(&bot) && rush < 20);
    }
}

#[test]
fn a_last_hero_on_a_crag_does_not_fight_for_ever() {
    // Gale is out of the king's reach, and his seers heal him as fast as she hurts him.
    let (row, heights) = (r#""...........","#, r#""44000000000","#);
    let level = format!(
        r#"Level(map: [{}], heights: [{}], party: [(kind: "gale", at: (0, 2))], objective: Slay("king"),
        enemies: [(kind: "barrow_king", at: (3, 2), id: "king", alert: true), (kind: "seer", at: (9, 2), count: 3, alert: true)],
        waves: [(when: Round(2), until: 150, enemies: [(kind: "draugr", at: (10, 2))])])"#,
        row.repeat(5),
        heights.repeat(5),
    );
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("crag.level.ron"), level).unwrap();
    let run = sim(folder.path(), &["crag.level.ron", "--rounds", "200"]);
    assert_eq!(run.outcome, "defeat");
    // She dodges until the bot gives that up, in round 60.
    assert!(run.rounds > 60, "{}", run.rounds);
}

#[test]
fn a_last_hero_who_can_sink_the_ground_comes_down_from_a_crag() {
    // The troll cannot get at Rowan, and stays beyond the range of every skill.
    let level = r#"Level(map: ["....................", "...................."], heights: ["20000000000000000000", "00000000000000000000"],
        party: [(kind: "rowan", at: (0, 0))], enemies: [(kind: "troll", at: (18, 0), alert: true)])"#;
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("crag.level.ron"), level).unwrap();
    let run = sim(folder.path(), &["crag.level.ron", "--rounds", "200"]);
    assert_ne!(run.outcome, "unfinished");
}

#[test]
fn the_bot_breaks_what_bars_an_escorts_only_way_though_the_party_is_past_it() {
    let level = r#"Level(map: ["....#.........", "..............", "....#........."], party: [(kind: "warden", at: (12, 0))],
        allies: [(kind: "drover", at: (1, 1), id: "drover", goes_to: (13, 1))], objects: [(kind: "barricade", at: (4, 1))],
        objective: Escort(unit: "drover", at: (13, 1)))"#;
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("gap.level.ron"), level).unwrap();
    assert_eq!(
        sim(folder.path(), &["gap.level.ron", "--rounds", "60"]).outcome,
        "victory"
    );
}
