//! Tests that the game's own art is complete. References between files are checked as they load.

use std::collections::{BTreeMap, BTreeSet};

use super::load_errors;
use crate::content::{ActionEvent, Level, ModelRole, builtin_path};
use crate::grid::{Mover, Regions};
use crate::testing::{TestGame, content, open, source, valid, with_assets};

#[test]
fn every_skill_has_an_animation_a_sound_and_an_effect_of_its_own() {
    let content = content();
    let mut effects = BTreeMap::new();
    for skill in content.skills.iter() {
        let has = |is_it: fn(&ActionEvent) -> bool| skill.sequence.iter().any(is_it);
        assert!(
            has(|it| matches!(it, ActionEvent::Animate(_)))
                && has(|it| matches!(it, ActionEvent::Sound(_))),
            "{}",
            skill.id
        );
        let mut shown = skill.sequence.iter().filter_map(|event| match event {
            ActionEvent::Particles(id) | ActionEvent::Projectile(id) => Some(id),
            _ => None,
        });
        let last = shown
            .next_back()
            .unwrap_or_else(|| panic!("{} shows nothing", skill.id));
        assert_eq!(
            effects.insert(last, &skill.id),
            None,
            "{} looks like another",
            skill.id
        );
    }
}

#[test]
fn every_kind_moves_in_each_of_the_games_own_animations() {
    let content = content();
    for kind in content.units.iter() {
        let model = &content.models[&kind.model];
        for usual in content.style().animations.values() {
            let limbs = &content.animations[model.animation(usual)].limbs;
            assert!(
                model
                    .parts
                    .iter()
                    .any(|part| limbs.contains_key(&part.limb)),
                "{}: {usual}",
                kind.id
            );
        }
    }
}

/// A prop blocks what its parts cover, so a model that is redrawn can change how a level plays.
#[test]
fn the_props_of_the_games_battles_leave_open_the_ground_that_they_were_balanced_with() {
    let open_cells = [
        ("ambush", 180),
        ("ambush_bridge", 196),
        ("ambush_gorge", 188),
        ("ambush_ice", 207),
        ("doorway", 325),
        ("fen", 366),
        ("ford", 231),
        ("frost_hall", 266),
        ("high_barrow", 310),
        ("last_stand", 2105),
        ("salt_crossing", 313),
        ("salt_shrine", 297),
        ("thousand", 2343),
    ];
    let count = |name| {
        let level = open(&builtin_path(name)).levels()[0].clone();
        Regions::of(&level.grid, Mover::FLYER).size_at()(level.party[0].cell)
    };
    assert_eq!(open_cells.map(|(name, _)| (name, count(name))), open_cells);
}

#[test]
fn a_style_changes_the_roles_that_it_names_and_keeps_the_rest() {
    let style = r#"(id: "game", models: {Wall: "ice_wall", Lever: "pillar"})"#;
    let own = valid(|found| with_assets(&[("game.style.ron", style)], found));
    let text = r#"(map: ["W#."], legend: {'W': "warden"}, objective: Roam, things: [(is: Lever(sets: "a"), at: (2, 0))])"#;
    let level = valid(|found| Level::read(&source(text), &own, found));
    assert_eq!(level.walls, ["ice_wall".into()]);
    assert_eq!(level.things[0].model(&own).as_str(), "pillar");
    assert_eq!(
        own.model_for(ModelRole::Tree),
        content().model_for(ModelRole::Tree)
    );
    assert_eq!(own.style().sounds, content().style().sounds);
    assert_eq!(own.rules_fingerprint(), content().rules_fingerprint());
}

#[test]
fn a_mistake_in_a_style_is_named_with_its_place() {
    for (style, expected) in [
        (
            r#"(id: "game", sounds: {Click: "clik"})"#,
            "1:30 unknown sound `clik`; did you mean `click`?",
        ),
        (
            r#"(id: "game", particles: {Spawned: "pine"})"#,
            "1:35 unknown particles `pine`",
        ),
        (
            r#"(id: "game", models: {Tre: "pine"})"#,
            "1:23 unknown name `Tre`; did you mean `Tree`?",
        ),
        (
            r#"(id: "mine")"#,
            "1:6 the game reads only the style whose id is `game`",
        ),
    ] {
        let errors = load_errors(|found| with_assets(&[("a.style.ron", style)], found));
        assert!(
            matches!(&errors[..], [error] if error.starts_with(expected)),
            "{errors:?}"
        );
    }
}

#[test]
fn a_mistake_in_litter_or_stonework_is_named() {
    let nine = format!("[{}]", r#"(model: "tuft"),"#.repeat(9));
    for (litter, expected) in [
        (r#"[(model: "tuff")]"#, "did you mean `tuft`?"),
        (r#"[(model: "tuft", density: 5)]"#, "`density`"),
        (&nine, "at most 8 kinds"),
    ] {
        let text = TestGame::level_text("W.d", &format!("scenery: (litter: {litter})"));
        let found = load_errors(|found| Level::read(&source(&text), &content(), found));
        assert!(found.len() == 1 && found[0].contains(expected), "{found:?}");
    }
    let wall = r##"(id: "x", stonework: (height: 1, stone: 0, side: "#000000", top: "#000000", cap: "#000000"),
        parts: [(size: (1, 1, 1), at: (0, 0, 0), color: "#000000")])"##;
    let found = load_errors(|found| with_assets(&[("x.model.ron", wall)], found));
    assert!(
        found.len() == 1 && found[0].contains("`stone`"),
        "{found:?}"
    );
}

#[test]
fn each_kind_of_enemy_has_a_standard_of_its_own() {
    let content = content();
    let enemies = content.units.iter().filter(|kind| kind.brain.is_some());
    let standards = Vec::from_iter(enemies.map(|kind| content.banner_of(&kind.model)));
    assert!(standards.len() > 10);
    assert_eq!(
        BTreeSet::from_iter(&standards).len(),
        standards.len(),
        "{standards:?}"
    );
}
