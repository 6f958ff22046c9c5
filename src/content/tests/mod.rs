//! Tests of reading files, and the helpers that they share.

mod art;
mod figures;
mod fuzzing;
mod gltf_and_baking;
mod gltf_looks;
mod interactables;
mod legends_and_prefabs;
mod props;
mod sculpture;
mod syntax;
mod zips;

use std::sync::Arc;

use proptest::prelude::*;
use proptest::sample::Index;

use super::*;
use crate::grid::Cell;
use crate::tactics::UnitId;
use crate::testing::{TestGame, content, level, mutations, seeded, source, valid, with_assets};

const LEVEL: &str = r###"Level(
    name: "Ærø",
    map: [
        "#......#",
        "#..,,..#",
    ],
    party: [(kind: "warden", at: (1, 1))],
    enemies: [(kind: "draugr", at: (6, 1), count: 3)],
)
"###;

const WORLD: &str = r#"World(
    start: "harbor",
    locations: [(id: "harbor", at: (0, 0)), (id: "barrow", at: (40, 0))],
    roads: [(from: "harbor", to: "barrow", via: [(20, 5)], speed: 2)],
)
"#;

fn read(bytes: &[u8], found: &mut Diagnostics) -> Option<Level> {
    let source = found.keep(Source::decode("test.ron", bytes))?;
    Level::read(&source, &content(), found)
}

fn read_world(text: &str, found: &mut Diagnostics) -> Option<WorldMap> {
    let source = found.keep(Source::decode("test.ron", text.as_bytes()))?;
    WorldMap::read(
        &source,
        &content(),
        &mut |_, _| Err("no such level".into()),
        found,
    )
}

/// Returns the errors of a load that must fail, each as `line:column message`.
fn load_errors<T>(load: impl FnOnce(&mut Diagnostics) -> Option<T>) -> Vec<String> {
    let mut found = Diagnostics::default();
    assert!(load(&mut found).is_none());
    found
        .0
        .iter()
        .map(|fault| format!("{}:{} {}", fault.line, fault.column, fault.message))
        .collect()
}

#[test]
fn a_level_reads_the_same_however_it_was_saved() {
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{LEVEL}")
            .encode_utf16()
            .flat_map(bytes)
            .collect()
    };
    let variants: [Vec<u8>; 9] = [
        format!("\u{feff}{LEVEL}").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        encoding_rs::WINDOWS_1252.encode(LEVEL).0.into(),
        format!("// notes\n{LEVEL}// the end")
            .replace('\n', "\r")
            .into(),
        LEVEL.replacen("Level", "", 1).into(),
        LEVEL.replace("warden", " WARDEN").into(),
        LEVEL
            .replace("map: [", "map: [\"\",")
            .replace("\"#..,", "\" #..,")
            .into(),
        LEVEL.replace("\"Ærø\"", "Some(\"Ærø\")").into(),
    ];
    let expected = format!("{:?}", level(LEVEL));
    for bytes in variants {
        assert_eq!(
            format!("{:?}", valid(|found| read(&bytes, found))),
            expected
        );
    }
}

#[test]
fn a_count_fills_the_nearest_free_cells() {
    let cells: Vec<_> = level(LEVEL).units.iter().map(|enemy| enemy.cell).collect();
    assert_eq!(cells, [(6, 1), (5, 1), (6, 0)].map(Cell::from));
}

#[test]
fn a_mistake_in_a_level_is_named_with_its_place() {
    for (from, to, fault) in [
        (
            "enemies",
            "enemys",
            "8:5 unknown field `enemys`; did you mean `enemies`?",
        ),
        (
            "draugr",
            "draugur",
            "8:22 unknown kind `draugur`; did you mean `draugr`?",
        ),
        ("\"Ærø\",", "\"Ærø\"", "3:5 expected a comma"),
        ("\"warden\"", "“warden”", "7:20 this is a curly quote"),
        (
            "\"warden\"",
            "warden",
            "7:20 expected text in double quotes",
        ),
        ("#..,,", "#..é,", "5:13 `é` means nothing in `map`"),
        (
            ",,..#",
            ",,..",
            "5:9 this row of `map` has 7 cells, but the map is 8 wide",
        ),
        ("(1, 1)", "(0, 1)", "7:34 (0, 1) is a wall"),
        ("(6, 1)", "(6, -1)", "8:36 (6, -1) is outside the map"),
        ("count: 3", "count: 12", "8:51 there is room for only 11"),
        (
            "count: 3",
            "count: 20000",
            "8:51 this makes more units than the limit of 20000",
        ),
        ("count: 3", "count: -3", "8:52 this number is negative"),
        (
            "(1, 1))",
            "(1, 1), health: 0)",
            "7:50 `health` must be a number from 1 to 1000000",
        ),
        (
            "name:",
            "rules: (diagonal: 7), name:",
            "2:23 `diagonal` must be a number from 3 to 6",
        ),
        (
            "name:",
            "weather: Fog, version: 2, name:",
            "2:28 this file is version 2, from a newer",
        ),
        ("3)],\n)", "3)],", "8:55 the file ends too soon"),
        (
            "name:",
            "waves: [(when: Round(1), enemies: [])], name:",
            "2:20 `when` must be a number from 2",
        ),
        (
            "name:",
            "waves: [(when: Round(2), enemies: [])], objective: Survive(rounds: 1), name:",
            "2:20 the battle ends with round 1, before this wave lands",
        ),
        (
            "name:",
            "waves: [(when: Round(2), enemies: [(kind: \"wolf\", at: (1, 1), count: 13)])], name:",
            "2:74 there is room for only 12",
        ),
        (
            "name:",
            "objective: ReachExit(at: (0, 0)), name:",
            "2:30 (0, 0) is a wall",
        ),
        (
            "name:",
            "volumes: [Sphere(at: (1, 1), radius: NaN)], name:",
            "2:15 its `size` or `radius` must be",
        ),
        (
            "name:",
            "volumes: [Sphere(at: (1, 1), radius: 0.5)], name:",
            "7:34 (1, 1) is a wall",
        ),
        (
            "(1, 1))",
            "(1, 1), feats: [\"wide_ark\"])",
            "7:50 unknown feat `wide_ark`; did you mean `wide_arc`?",
        ),
        (LEVEL, " \n", "1:1 the file is empty"),
        (LEVEL, "PK\0\0", "1:1 this is not a text file"),
    ] {
        let found = load_errors(|found| read(LEVEL.replace(from, to).as_bytes(), found));
        assert!(
            found.len() == 1 && found[0].starts_with(fault),
            "{to}: {found:?}"
        );
    }
}

#[test]
fn all_mistakes_in_content_are_reported_at_once() {
    let text = LEVEL
        .replace("draugr", "dragon")
        .replace("(1, 1)", "(0, 0)")
        .replace(",,", "?,");
    let lines: Vec<_> = load_errors(|found| read(text.as_bytes(), found))
        .iter()
        .map(|fault| fault[..1].to_owned())
        .collect();
    assert_eq!(lines, ["5", "7", "8"]);
}

#[test]
fn a_mistake_in_a_world_is_named_with_its_place() {
    for (from, to, fault) in [
        (
            "to: \"barrow\"",
            "to: \"barow\"",
            "4:34 unknown location `barow`; did you mean `barrow`?",
        ),
        ("speed: 2", "speed: 0", "4:67 `speed` must be a number"),
        ("(20, 5)", "(NaN, 5)", "4:51 `via` must be a number"),
        ("(40, 0))", "(40, 0), level: \"x\")", "3:80 no such level"),
        (
            "to: \"barrow\", via: [(20, 5)]",
            "to: \"harbor\"",
            "4:13 this road has no length",
        ),
        (
            "start:",
            "party: [], start:",
            "2:12 the party needs at least one hero",
        ),
    ] {
        let found = load_errors(|found| read_world(&WORLD.replace(from, to), found));
        assert!(
            found.len() == 1 && found[0].starts_with(fault),
            "{to}: {found:?}"
        );
    }
}

#[test]
fn a_message_is_laid_out_like_rustcs() {
    let mut found = Diagnostics::default();
    read(LEVEL.replace("warden", "wardn").as_bytes(), &mut found);
    let expected = [
        "error: unknown kind `wardn`; did you mean `warden`?",
        " --> test.ron:7:20",
        "  |",
        "7 |     party: [(kind: \"wardn\", at: (1, 1))],",
        "  |                    ^^^^^^^",
    ];
    assert_eq!(found.to_string().trim_end(), expected.join("\n"));
}

#[test]
fn a_long_line_is_clipped_but_its_column_is_true() {
    let mut found = Diagnostics::default();
    read(
        format!(
            "(map: [\"{}?\"], party: [(kind: \"warden\", at: (0, 0))])",
            ".".repeat(900)
        )
        .as_bytes(),
        &mut found,
    );
    let message = found.to_string();
    assert!(
        message.contains("test.ron:1:909") && message.len() < 700,
        "{message}"
    );
}

#[test]
fn a_new_skill_and_a_new_enemy_need_only_ron() {
    let files = [
        (
            "drain.skill.ron",
            r#"(id: "drain", name: "Drain", targeting: Melee(reach: Long), sequence: [Damage(amount: 7), Wait(0.1)])"#,
        ),
        (
            "ghoul.unit.ron",
            r#"(id: "ghoul", name: "Ghoul", model: "wolf", health: 3, speed: 2, skills: ["drain"], brain: (sight: 3, dormant: "sleep", engaged: "lurk"))"#,
        ),
        (
            "lurk.tree.ron",
            r#"(id: "lurk", root: Select([Sequence([Unless(InSlot), Do(Wait)]), Do(Attack)]))"#,
        ),
    ];
    let mut battle = TestGame::with_assets(
        &files,
        &TestGame::level_text("W.d..d", "").replace("draugr", "ghoul"),
    );
    battle.pass_rounds(3);
    assert_eq!(
        battle.health_lost(UnitId(0)),
        21,
        "one strikes each round, and the other lurks"
    );
}

#[test]
fn a_file_on_disk_overrides_an_embedded_one_by_id() {
    let skill = r#"(id: "Strike", name: "Smite", targeting: Self, sequence: [])"#;
    let content = valid(|found| {
        with_assets(
            &[("mine.skill.ron", skill), ("notes.ron", "not ours")],
            found,
        )
    });
    assert_eq!(content.skills[&"strike".into()].name, "Smite");
}

#[test]
fn the_fingerprint_follows_the_rules_and_not_their_layout_or_the_art() {
    let fingerprint = |name, text| {
        valid(|found| with_assets(&[(name, text)], found))
            .rules_fingerprint()
            .to_owned()
    };
    let plain = fingerprint("a.tree.ron", r#"(id: "a", root: Do(Wait))"#);
    assert_eq!(
        fingerprint(
            "b.tree.ron",
            "// Idle.\n(\n  id: \"a\",\n  root: Do(Wait), /* always */\n)"
        ),
        plain
    );
    assert_ne!(
        fingerprint("a.tree.ron", r#"(id: "a", root: Do(Attack))"#),
        plain
    );
    assert_eq!(
        fingerprint("a.animation.ron", r#"(id: "a", seconds: 1, limbs: {})"#),
        content().rules_fingerprint()
    );
}

#[test]
fn a_mistake_in_an_asset_is_named_with_its_place() {
    let skill = r#"(id: "x", name: "X", targeting: Self, sequence: [Dash, Status(id: "stuned", rounds: 1)])"#;
    assert_eq!(
        load_errors(|found| with_assets(&[("x.skill.ron", skill)], found)),
        [
            "1:50 `Dash` needs the targeting `Line`",
            "1:67 unknown status `stuned`; did you mean `stunned`?"
        ]
    );
    let twice =
        load_errors(|found| with_assets(&[("a.skill.ron", skill), ("b.skill.ron", skill)], found));
    assert!(twice[0].contains("already defined in"), "{twice:?}");
}

/// Returns the terrain and the heights that a blank 7 × 5 map bakes to, given `fields`.
fn baked(fields: &str) -> (String, String) {
    let grid = level(&TestGame::level_text(
        "W...... ....... ....... ....... .......",
        fields,
    ))
    .grid
    .clone();
    let rows = |glyph: &dyn Fn(Cell) -> String| {
        (0..5)
            .map(|y| (0..7).map(|x| glyph(Cell::new(x, y))).collect::<String>())
            .collect::<Vec<_>>()
            .join(" ")
    };
    (
        rows(&|cell| grid.terrain(cell).glyph().into()),
        rows(&|cell| grid.height(cell).to_string()),
    )
}

#[test]
fn volumes_are_baked_into_terrain_and_a_later_one_wins() {
    let volumes = "volumes: [Sphere(at: (2, 2), radius: 1.2, terrain: Water), Box(at: (4, 2), size: (4.4, 0.5), turn: 45)]";
    assert_eq!(baked(volumes).0, "....... ..~..#. .~~~#.. ..~#... .......");
}

#[test]
fn shapes_of_ground_add_up_and_a_volume_can_keep_to_some_levels() {
    let ground = "ground: [Ramp(at: (3, 2), size: (6, 5), height: 6), Plateau(at: (5.5, 0.5), size: (2, 2), height: 4)]";
    assert_eq!(baked(ground).1, "0123499 0123499 0123456 0123456 0123456");
    let pond = "ground: [Hill(at: (3, 2), radius: 3, height: 4)], volumes: [Box(at: (3, 2), size: (9, 9), terrain: Chasm, levels: (3, 9))]";
    assert_eq!(
        baked(pond),
        (
            "....... ..._... ..___.. ..._... .......".into(),
            "0011100 0123210 0134310 0123210 0011100".into()
        )
    );
}

#[test]
fn a_prop_blocks_the_cells_under_it_as_it_is_placed_turned_and_scaled() {
    let stone = |fields: &str| baked(&format!("props: [(model: \"runestone\", {fields})]")).0;
    assert_eq!(
        stone("at: (3.3, 1.8), scale: 0.2"),
        "....... ....... ...#... ....... ......."
    );
    assert_eq!(
        stone("at: (3.5, 2), scale: 1.3"),
        "....... ....... ...##.. ....... ......."
    );
    assert_eq!(
        stone("at: (3, 2), scale: 2.4, turn: 90"),
        "....... ...#... ...#... ...#... ......."
    );
    assert!(!stone("at: (3, 2), blocks: false").contains('#'));
}

#[test]
fn a_chain_of_doors_is_opened_once_from_its_first_level() {
    let level = |to: usize| {
        TestGame::level_text(
            "W.",
            &format!(r#"things: [(is: Door(to: "l{to}"), at: (1, 0))]"#),
        )
    };
    let levels: Vec<_> = (0..9_usize)
        .map(|i| (format!("l{i}.level.ron"), level(i.saturating_sub(1))))
        .collect();
    let files: Vec<_> = levels
        .iter()
        .map(|(name, text)| (name.as_str(), text.as_str()))
        .collect();
    let (root, mut opened) = (crate::testing::folder(&files), Vec::new());
    open_together(
        root.path(),
        &content(),
        &scan_folder(root.path()),
        &mut Diagnostics::default(),
        |loaded, _| opened.push((loaded.scenario.name().to_owned(), loaded.levels().len())),
    );
    assert_eq!(opened, [("l8".into(), 9)]);
}

#[test]
fn every_id_that_an_entry_a_trigger_or_an_objective_names_is_resolved() {
    let ids = r#"objects: [(kind: "keg", at: (1, 0), id: "kegs")]"#;
    let unit = "unknown unit id `keg`; did you mean `kegs`?";
    for (field, expected) in [
        (r#"objectives: [(is: Slay("keg"))]"#, unit),
        (r#"objective: Protect("keg")"#, unit),
        (
            r#"objectives: [(is: Escort(unit: "keg", at: (0, 0)))]"#,
            unit,
        ),
        (r#"triggers: [(on: Falls("keg"), deeds: [])]"#, unit),
        (
            r#"triggers: [(on: Wounded(unit: "keg", below: 5), deeds: [])]"#,
            unit,
        ),
        (
            r#"triggers: [(deeds: [Damage(unit: "keg", amount: 1)])]"#,
            unit,
        ),
        (
            r#"objectives: [(is: DefeatAll, reward: [Cure(unit: "keg", id: "warded")])]"#,
            unit,
        ),
        (
            r#"triggers: [(deeds: [Cure(unit: "kegs", id: "wardd")])]"#,
            "unknown status `wardd`; did you mean `warded`?",
        ),
        (
            r#"triggers: [(deeds: [Give(Relic("salt_lof"))])]"#,
            "unknown relic `salt_lof`; did you mean `salt_loaf`?",
        ),
        (
            r#"triggers: [(deeds: [Send(unit: "kegs", to: (0, 0))])]"#,
            "only an ally can be sent",
        ),
        (
            r#"allies: [(kind: "pedler", at: (2, 0))]"#,
            "unknown kind `pedler`; did you mean `pedlar`?",
        ),
        (
            r#"allies: [(kind: "pedlar", at: (2, 0), talk: "a")]"#,
            "unknown line `a`",
        ),
    ] {
        let text = crate::testing::TestGame::level_text("W..d", &format!("{ids}, {field}"));
        let mut found = Diagnostics::default();
        assert!(Level::read(&source(&text), &content(), &mut found).is_none());
        assert!(found.0[0].message.starts_with(expected), "{field}: {found}");
    }
}
