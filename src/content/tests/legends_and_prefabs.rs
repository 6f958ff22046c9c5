//! Legends, prefabs, lights, and the assets that a folder brings.

use super::*;
use crate::testing::{folder, open};

const DRAWN: &str = r###"Level(
    map: [
        "W.d#b..",
        "..c.d..",
    ],
    legend: {
        'W': "warden",
        "d": (kind: "draugr", alert: true, on: Difficult),
        'b': (prop: "brazier"),
        'c': (prefab: "camp"),
    },
    prefabs: [
        (id: "camp", enemies: [(kind: "wolf", at: (3, 0))]),
    ],
)"###;

#[test]
fn a_legend_means_the_same_as_the_lists_that_it_stands_for() {
    let listed = r###"(map: ["..,#...", "....,.."], party: [(kind: "warden", at: (0, 0))],
        enemies: [(kind: "draugr", at: (2, 0), alert: true), (kind: "draugr", at: (4, 1), alert: true), (kind: "wolf", at: (5, 1))],
        props: [(model: "brazier", at: (4, 0))])"###;
    assert_eq!(
        format!("{:?}", level(DRAWN)),
        format!("{:?}", level(listed))
    );
}

#[test]
fn a_count_fills_no_cell_that_is_drawn_on() {
    let level = level(
        r#"(map: ["W..w."], legend: {'W': "warden", 'w': "wolf"}, enemies: [(kind: "draugr", at: (4, 0), count: 2)])"#,
    );
    let cells: Vec<_> = level
        .units
        .iter()
        .map(|it| (it.character.kind.as_str(), it.cell.x))
        .collect();
    assert_eq!(cells, [("wolf", 3), ("draugr", 4), ("draugr", 2)]);
}

#[test]
fn a_mistake_in_a_legend_a_prefab_or_a_light_is_named_once_where_it_was_written() {
    for (from, to, fault) in [
        (
            "\"warden\",",
            "\"warden\", 'x': \"dragr\",",
            "7:29 unknown unit `dragr`; did you mean `draugr`?",
        ),
        (
            "warden",
            "wardn",
            "7:14 unknown unit `wardn`; did you mean `warden`?",
        ),
        (
            "alert",
            "alart",
            "8:31 unknown field `alart`; did you mean `alert`?",
        ),
        (
            "alert: true",
            "health: 3",
            "8:39 `health` is only for a hero",
        ),
        (
            "on: Difficult",
            "on: Floor, count: 0, patrol: [(3, 0)]",
            "8:74 (3, 0) is a wall",
        ),
        (
            "\"warden\"",
            "(kind: \"warden\", on: Water)",
            "3:10 (0, 0) is deep water",
        ),
        (
            "\"warden\",",
            "\"warden\", '#': \"wolf\",",
            "7:29 `#` already means terrain",
        ),
        (
            "\"warden\",",
            "\"warden\", 'W': \"warden\",",
            "7:29 `W` is in the legend twice",
        ),
        ("\"brazier\"", "\"brasier\"", "9:21 unknown model `brasier`"),
        (
            "(prop: \"brazier\")",
            "(on: Water)",
            "9:14 a letter stands for one",
        ),
        (
            "prefab: \"camp\"",
            "prefab: \"cump\"",
            "10:23 unknown prefab `cump`; did you mean `camp`?",
        ),
        ("(3, 0)", "(30, 0)", "4:12 (32, 1) is outside the map"),
        (
            "prefabs: [",
            "prefabs: [(id: \"spare\", props: [(model: \"pin\", at: (0, 0))]),",
            "12:45 unknown model `pin`",
        ),
        (
            "enemies:",
            "place: [(prefab: \"camp\", at: (0, 0))], enemies:",
            "13:29 the prefab `camp` places itself",
        ),
        (
            "prefabs:",
            "enemies: [(kind: \"wolf\", at: (3, 0))], prefabs:",
            "12:34 (3, 0) is a wall",
        ),
        (
            "prefabs:",
            "lights: [Spot(at: (1, 1), aim: (2, 2), angle: 200)], prefabs:",
            "12:51 `angle` must be a number from 1 to 179",
        ),
        (
            "prefabs:",
            "sky: (horizon: \"red\"), prefabs:",
            "12:21 a colour is written as",
        ),
    ] {
        let found = load_errors(|found| read(DRAWN.replacen(from, to, 1).as_bytes(), found));
        assert!(
            found.len() == 1 && found[0].starts_with(fault),
            "{to}: {found:?}"
        );
    }
}

#[test]
fn a_prefab_is_moved_and_turned_whole_and_may_place_others() {
    let fields = r#"prefabs: [
        (id: "wall", volumes: [Box(at: (1, 0), size: (3, 1))], lights: [Spot(at: (0, 0), aim: (2, 0))]),
        (id: "post", place: [(prefab: "wall", at: (1, 0))], enemies: [(kind: "wolf", at: (0, 1), patrol: [(2, 1)])]),
    ], place: [(prefab: "post", at: (3, 4), turn: 90)]"#;
    assert_eq!(baked(fields).0, "....... ...#... ...#... ...#... .......");
    let level = level(&TestGame::level_text(
        "W...... ....... ....... ....... .......",
        fields,
    ));
    assert_eq!(
        (level.units[0].cell, level.units[0].patrol[0]),
        (Cell::new(4, 4), Cell::new(4, 2))
    );
    assert!(
        matches!(level.lights[..], [Light::Spot { at, aim, .. }] if (at.y, aim.x, aim.y) == (3.0, 3.0, 1.0))
    );
}

#[test]
fn prefabs_that_double_at_each_step_meet_a_limit() {
    let prefab = |i: u32| {
        let inner = format!("(prefab: \"p{}\", at: (0, 0)),", i + 1);
        format!("(id: \"p{i}\", place: [{}]),", inner.repeat(2))
    };
    let prefabs: String = (0..60).map(prefab).collect();
    let fields =
        format!("prefabs: [{prefabs} (id: \"p60\")], place: [(prefab: \"p0\", at: (0, 0))]");
    let found = load_errors(|found| read(TestGame::level_text("W", &fields).as_bytes(), found));
    assert!(
        found[0].ends_with("more things than the limit of 100000"),
        "{found:?}"
    );
}

#[test]
fn a_folders_assets_are_for_its_own_levels_alone() {
    let smite =
        |name: &str| format!(r#"(id: "strike", name: "{name}", targeting: Self, sequence: [])"#);
    let files = folder(&[
        ("loose/a.level.ron", LEVEL),
        ("loose/a.skill.ron", &smite("Loose")),
        ("sorted/a.level.ron", LEVEL),
        ("sorted/assets/skills/a.skill.ron", &smite("Sorted")),
        ("pack/levels/a.level.ron", LEVEL),
        ("pack/assets/a.skill.ron", &smite("Packed")),
        ("plain/a.level.ron", LEVEL),
    ]);
    let name_in = |path: &str| {
        open(&files.path().join(path)).content.skills[&"strike".into()]
            .name
            .clone()
    };
    assert_eq!(
        ["loose", "sorted/a.level.ron", "pack", "plain"].map(name_in),
        ["Loose", "Sorted", "Packed", "Strike"]
    );
}

#[test]
fn a_tree_or_a_skill_that_refers_to_itself_is_an_error() {
    let tree = |id: &str, runs: &str| {
        format!(r#"(id: "{id}", root: Select([Run("{runs}"), Run("{runs}")]))"#)
    };
    let first = |files: &[(&str, &str)]| load_errors(|found| with_assets(files, found)).remove(0);
    assert_eq!(
        first(&[("a.tree.ron", &tree("a", "a"))]),
        "1:25 the tree `a` refers to itself"
    );
    assert_eq!(
        first(&[
            ("a.tree.ron", &tree("a", "b")),
            ("b.tree.ron", &tree("b", "a"))
        ]),
        "1:25 the tree `a` refers to itself, through `b`"
    );
    let bite = r#"(id: "bite", name: "Bite", targeting: Self, sequence: [Summon(kind: "wolf", count: 1)])"#;
    assert!(
        first(&[("a.skill.ron", bite)])
            .starts_with("1:69 the skill `bite` refers to itself: it summons `wolf`")
    );

    let doubling: Vec<_> = (0..40)
        .map(|i| {
            let next = if i == 39 {
                "horde".into()
            } else {
                format!("t{}", i + 1)
            };
            (format!("t{i}.tree.ron"), tree(&format!("t{i}"), &next))
        })
        .collect();
    let doubling: Vec<_> = doubling
        .iter()
        .map(|(name, text)| (name.as_str(), text.as_str()))
        .collect();
    assert!(first(&doubling).contains("past the limit of 10000 nodes"));
}

#[test]
fn a_tree_runs_another_as_if_it_were_written_there() {
    let files = [
        (
            "a.tree.ron",
            r#"(id: "horde", root: Select([Run("strike_if_near"), Do(Wait)]))"#,
        ),
        (
            "b.tree.ron",
            r#"(id: "strike_if_near", root: Sequence([If(InSlot), Do(Attack)]))"#,
        ),
    ];
    let mut battle = TestGame::with_assets(&files, &TestGame::level_text("Wd....d", ""));
    assert_eq!(
        (battle.attacks_after(1), battle.cell_of(UnitId(2))),
        (1, (6, 0))
    );
}
