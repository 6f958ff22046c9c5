//! No mangled file panics or hangs, and whatever `check` accepts, the bot can play.

use super::*;
use crate::campaign::HeadlessSession;
use crate::lint;
use crate::testing::{loaded, play_on};

const EVERY_FIELD: &str = include_str!("../../../tests/fixtures/v1-made/shrine.level.ron");

const EVERY_THING: &str = include_str!("../../../tests/fixtures/v1-site/hamlet.level.ron");

fn check_and_play(loaded: &LoadedScenario, steps: usize) {
    lint::check(loaded, &mut Diagnostics::default());
    play_on(&mut HeadlessSession::new(loaded, 1), steps);
}

fn mangled_levels() -> impl Strategy<Value = String> {
    let every_field = EVERY_FIELD
        .replace("models/obelisk.gltf", "runestone")
        .replace("\"imp\"", "\"wolf\"");
    prop_oneof![
        mutations(LEVEL),
        mutations(&every_field),
        mutations(&EVERY_THING.replace(r#"to: "crypt", arrive: (1, 0)"#, ""))
    ]
}

fn mangled_assets() -> impl Strategy<Value = (String, String)> {
    let assets = files::embedded_assets().into_iter().filter(|file| {
        let rules = [
            "skills/",
            "feats/",
            "statuses/",
            "units/",
            "trees/",
            "tuning",
        ];
        rules
            .iter()
            .any(|sort| file.path().to_string_lossy().contains(sort))
    });
    prop::strategy::Union::new(assets.map(|file| {
        (
            Just(file.lowercase_name()),
            mutations(&file.read().unwrap().text),
        )
    }))
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn a_mangled_level_either_plays_or_says_what_is_wrong(text in mangled_levels()) {
        let mut found = Diagnostics::default();
        match read(text.as_bytes(), &mut found) {
            Some(level) => {
                prop_assert!(Level::read_baked("a", &level.bake(), &content(), &mut found).is_some(), "{}", found);
                check_and_play(&loaded(content(), Scenario::Level(level.into())), 30);
            }
            None => prop_assert!(found.to_string().contains("test.ron")),
        }
    }

    #[test]
    fn a_mangled_world_either_plays_or_says_what_is_wrong(text in mutations(include_str!("../starters/start.world.ron"))) {
        let (mut found, site) = (Diagnostics::default(), level(&TestGame::level_text("..W.. ....d", "")));
        let world = found.keep(Source::decode("test.ron", text.as_bytes())).and_then(|source| {
            WorldMap::read(&source, &content(), &mut |_, _| Ok(Some(site.clone())), &mut found)
        });
        match world {
            Some(world) => check_and_play(&loaded(content(), Scenario::World(world.into())), 80),
            None => prop_assert!(found.to_string().contains("test.ron")),
        }
    }
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn a_mangled_skill_unit_or_tree_either_plays_or_says_what_is_wrong((name, text) in mangled_assets()) {
        let mut found = Diagnostics::default();
        let picture = "W.d.~.w.J. R..d..X... E.#d.3..a. G....._...";
        let read = with_assets(&[(&name, &text)], &mut found).and_then(|content| {
            let level = Level::read(&source(&TestGame::level_text(picture, "")), &content, &mut found)?;
            Some(loaded(content.into(), Scenario::Level(level.into())))
        });
        match read {
            Some(loaded) => check_and_play(&loaded, 30),
            None => prop_assert!(found.has_errors()),
        }
    }
}
