//! Saves and replays of every version still open, play by their own rules, and end as they did.
//!
//! The files under `tests/fixtures` were written by the game of their version, and never change.

use std::fs;
use std::path::{Path, PathBuf};

use crate::campaign::replay::Replay;
use crate::campaign::{HeadlessSession, Order, RunConfig, RunFile, Save, resume};
use crate::content::{Diagnostics, Side};
use crate::overworld::TravelOrder;
use crate::site::SiteOrder;
use crate::tactics::{BattleOrder, Phase, UnitId};
use crate::testing::source;

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/fixtures")
        .join(name)
}

/// Reads a save or a replay, which must give no error, warning or note.
fn read_whole<T: RunFile>(text: &str) -> (T, RunConfig) {
    let mut found = Diagnostics::default();
    let read = T::read(&source(text), &mut found);
    assert_eq!(found.to_string(), "");
    read.unwrap()
}

fn text_of(name: &str) -> String {
    fs::read_to_string(fixture(name)).unwrap()
}

/// Describes where a run is, its heroes' health, and how many enemies have died in it.
fn outcome(session: &HeadlessSession) -> String {
    let (campaign, place) = (session.campaign(), Save::of(session.world(), "", 0).place);
    let units = session.field().map_or(&[][..], |field| field.all_units());
    let [heroes, enemies] = [Side::Party, Side::Enemy]
        .map(|side| Vec::from_iter(units.iter().filter(|unit| unit.side == side)));
    let health: Vec<_> = match session.field() {
        Some(_) => heroes.iter().map(|hero| hero.health).collect(),
        None => campaign.party.iter().map(|hero| hero.health).collect(),
    };
    let dead = campaign.tally.slain as usize + enemies.iter().filter(|it| !it.is_alive()).count();
    format!("{place}; health {health:?}; {dead} dead")
}

#[test]
fn every_replay_verifies_and_ends_as_it_did() {
    for (name, expected) in [
        (
            "v1-made/pilgrimage",
            "shrine, won; health [56, 44, 26, 26]; 6 dead",
        ),
        (
            "v1-runs/turns",
            "Cold Ford, won; health [56, 22, 26, 24]; 40 dead",
        ),
        (
            "v1-runs/own_assets",
            "keep, won; health [56, 44, 26, 26]; 37 dead",
        ),
        (
            "v1-runs/played_campaign",
            "Cold Ford, round 3; health [50, 44, 26, 26]; 0 dead",
        ),
        (
            "v1-runs/played_live",
            "The Doorway, round 6; health [30, 30, 24, 24]; 36 dead",
        ),
        (
            "v1-runs/played_site",
            "Crypt, round 1; health [26, 56, 26]; 0 dead",
        ),
        (
            "v1-runs/from_save",
            "Cold Ford, round 5; health [28, 40, 26, 26]; 0 dead",
        ),
        (
            "v2/turns",
            "Cold Ford, round 4; health [40, 44, 26, 26]; 1 dead",
        ),
        (
            "v2/reactions",
            "The Salt Shrine, round 4; health [56, 44, 26, 26]; 35 dead",
        ),
        (
            "v3/turns",
            "The Queen's Mine, won; health [50, 34, 24, 26]; 26 dead",
        ),
    ] {
        let (replay, config) = read_whole(&text_of(&format!("{name}.replay.ron")));
        let mut session = HeadlessSession::idle();
        assert_eq!(session.verify(replay, &config), None, "{name}");
        assert_eq!(outcome(&session), expected, "{name}");
    }
}

#[test]
fn a_replay_that_a_change_to_real_time_sends_another_way_opens_and_names_the_step() {
    for (name, step, reason) in [
        // The recorded party walks through a person's cell. The rules send it round, and so it
        // misses the answer that starts a fight.
        ("v1-runs/site", 316, "not on offer"),
        // These were recorded with paths over cells, and the rules use the navmesh in real time.
        ("v1-runs/campaign", 2126, "not your turn"),
        ("v2/live", 2, "WalkTo"),
    ] {
        let (replay, config) = read_whole(&text_of(&format!("{name}.replay.ron")));
        let divergence = HeadlessSession::idle().verify(replay, &config).unwrap();
        assert_eq!(divergence.step, step, "{name}");
        assert!(divergence.to_string().contains(reason), "{divergence}");
    }
    // This one goes another way with every order still legal, so only its first walk can be named.
    let (replay, config) = read_whole::<Replay>(&text_of("v1-runs/live.replay.ron"));
    assert_eq!(replay.first_walk_in_real_time(), Some(6));
    assert_eq!(HeadlessSession::idle().verify(replay, &config), None);
}

/// Plays on by orders that need no thought, so that the result depends on the rules and not the
/// bot.
fn wait_passively(session: &mut HeadlessSession, steps: u32) {
    for _ in 0..steps {
        session.step(match session.field().map(|field| field.phase) {
            Some(Phase::Party) => Some(Order::Battle(BattleOrder::EndTurn)),
            Some(Phase::Live) => Some(Order::Site(SiteOrder::Answer(2))),
            Some(_) => None,
            None => Some(Order::Travel(TravelOrder::GoOn)),
        });
    }
}

#[test]
fn every_save_opens_whole_and_plays_on_as_it_did() {
    for (name, steps, expected) in [
        (
            "v1-made/ambushed",
            9,
            "Ambushed: The road from home to shrine, round 6; health [38, 23, 20, 26]; 0 dead",
        ),
        (
            "v1-runs/road",
            200,
            "Cold Ford; health [56, 44, 26, 26]; 0 dead",
        ),
        (
            "v1-runs/turns",
            6,
            "Cold Ford, round 6; health [16, 28, 26, 24]; 0 dead",
        ),
        (
            "v1-runs/live",
            90,
            "The Doorway, round 8; health [31, 24, 24, 24]; 40 dead",
        ),
        (
            "v1-runs/dialogue",
            10,
            "hamlet, exploring; health [26, 56, 26]; 0 dead",
        ),
        (
            "v1-runs/room",
            9,
            "Crypt, round 5; health [26, 48, 26]; 0 dead",
        ),
        (
            "v1-runs/gltf",
            12,
            "Shrine, round 7; health [0, 29, 76]; 0 dead",
        ),
        (
            "v2/turns",
            6,
            "Cold Ford, round 7; health [4, 28, 26, 24]; 1 dead",
        ),
        ("v2/live", 45, "Yard, round 4; health [50, 26]; 4 dead"),
        (
            "v2/reactions",
            10,
            "The Salt Shrine, round 5; health [54, 44, 26, 26]; 35 dead",
        ),
        (
            "v3/turns",
            6,
            "The Queen's Mine, round 6; health [21, 12, 26, 12]; 1 dead",
        ),
        ("v3/road", 20, "home; health [56, 44, 26, 26]; 0 dead"),
    ] {
        let (save, config): (Save, _) = read_whole(&text_of(&format!("{name}.save.ron")));
        let mut session = HeadlessSession::idle();
        resume(session.world_mut(), &config, save.state);
        assert_eq!(Save::of(session.world(), "", 0).place, save.place, "{name}");
        wait_passively(&mut session, steps);
        assert_eq!(outcome(&session), expected, "{name}");
    }
}

#[test]
fn version_1_plays_by_the_rule_files_that_were_released_with_it() {
    let (_, config): (Save, _) = read_whole(&text_of("v1-runs/road.save.ron"));
    let content = config.loaded.content;
    assert!(
        content
            .skills
            .source(&"strike".into())
            .name
            .starts_with("released/v1/")
    );
    // This fails if one of those files is edited, or the way of hashing them changes.
    assert_eq!(content.rules_fingerprint(), "05325f4699137b74");
}

#[test]
fn a_version_1_replay_differs_at_an_order_that_is_newly_refused() {
    for (name, from, to, step, reason) in [
        (
            "played_campaign",
            "via: [(10, 6)]",
            "via: [(20, 6)]",
            148,
            "Someone stands there",
        ),
        (
            "played_campaign",
            "(57, Travel(GoOn))",
            "(57, EnterSite)",
            57,
            "It does not belong",
        ),
        (
            "played_live",
            "(217, Battle(Lead(1)))",
            "(217, Battle(Lead(9)))",
            217,
            "That unit takes no orders",
        ),
        (
            "played_live",
            "(217, Battle(Lead(1)))",
            "(217, Travel(Stop))",
            217,
            "It does not belong",
        ),
    ] {
        let text = text_of(&format!("v1-runs/{name}.replay.ron")).replacen(from, to, 1);
        let (replay, config): (Replay, _) = read_whole(&text);
        let divergence = HeadlessSession::idle().verify(replay, &config).expect(to);
        assert_eq!(divergence.step, step, "{to}");
        let words = divergence.to_string();
        assert!(words.contains(&format!("now refused: {reason}")), "{words}");
    }
}

#[test]
fn a_hero_in_an_older_save_keeps_its_skills_its_uses_and_its_own_health() {
    let text = text_of("v2/turns.save.ron")
        .replace("uses_left: 3", "uses_left: 1")
        .replace("max_health: 56,", "max_health: 70,");
    let (save, config): (Save, _) = read_whole(&text);
    let (field, content) = (save.state.battle.unwrap(), &config.loaded.content);
    let [warden, reaver, gale] = [0, 1, 3].map(|id| &field[UnitId(id)].character);
    assert_eq!([warden.own_health, reaver.own_health], [Some(70), None]);
    assert_eq!(gale.uses_left(&"mend".into(), content), Some(1));
    assert_eq!(gale.uses_spent.len(), 1);
}

#[test]
fn a_mistake_in_a_unit_of_an_older_save_is_reported_on_its_own_line() {
    let text = text_of("v2/turns.save.ron");
    let at = text.rfind("banner: false").unwrap();
    let edited = text[..at].to_owned() + &text[at..].replacen("banner:", "baner:", 1);
    let mut found = Diagnostics::default();
    assert!(Save::read(&source(&edited), &mut found).is_none());
    let (said, line) = (found.to_string(), text[..at].lines().count());
    assert!(
        said.contains(&format!(":{line}:")) && said.contains("`baner`"),
        "{said}"
    );
}
