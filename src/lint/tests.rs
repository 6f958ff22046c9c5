//! The warnings that `check` gives.

use std::path::Path;

use crate::content::{Diagnostics, Level, Scenario};
use crate::testing::{
    TestGame, content, folder, level, loaded, open, source, valid, with_assets, world,
};

fn warnings(scenario: Scenario) -> Vec<String> {
    let mut found = Diagnostics::default();
    super::check(&loaded(content(), scenario), &mut found);
    assert!(!found.has_errors());
    found.0.into_iter().map(|warning| warning.message).collect()
}

#[test]
fn what_no_hero_can_get_to_is_warned_of() {
    let exit = "objective: ReachExit(at: (8, 0), radius: 0)";
    let trigger = r#"waves: [(when: Entering(at: (3, 0), radius: 0), enemies: [])]"#;
    for (picture, fields, expected) in [
        (
            "W.#.d",
            "",
            &["no hero can get at the `draugr` on (4, 0)"][..],
        ),
        ("G.#.d", "", &["no hero can get at the `draugr` on (4, 0)"]),
        ("W_______.", exit, &["`warden` has no way to the exit"]),
        (
            "W.#..",
            "checkpoints: [(4, 0)]",
            &["no hero can get to this checkpoint"],
        ),
        ("W.#..", trigger, &["no hero can get to this trigger"]),
        // The target can be shot, flown to, leapt to, frozen across to or lifted up to, in that
        // order.
        ("E___d", "", &[]),
        ("G_______.", exit, &[]),
        ("R.__.__..", exit, &[]),
        ("WG~~~~~..", "objective: ReachExit(at: (8, 0))", &[]),
        ("WG.555555", "objective: ReachExit(at: (8, 0))", &[]),
    ] {
        let level = level(&TestGame::level_text(picture, fields));
        assert_eq!(warnings(Scenario::Level(level)), expected, "{picture}");
    }
}

#[test]
fn a_hero_placed_as_an_enemy_is_warned_of() {
    let text = TestGame::level_text(
        "W..",
        r#"waves: [(when: Round(2), enemies: [(kind: "gale", at: (2, 0))])]"#,
    );
    let mut found = Diagnostics::default();
    Level::read(&source(&text), &content(), &mut found).unwrap();
    let messages: Vec<_> = found.0.into_iter().map(|it| it.message).collect();
    assert_eq!(
        messages,
        ["`gale` has no `brain`, so as an enemy it never acts"]
    );
}

#[test]
fn a_patrol_with_no_way_to_its_stop_is_warned_of() {
    let text = TestGame::level_text("G.d~.", "").replace("alert: true", "patrol: [(1, 0), (4, 0)]");
    assert_eq!(
        warnings(Scenario::Level(level(&text))),
        ["the patrol has no way from (2, 0) to (4, 0)"]
    );
}

#[test]
fn a_world_is_checked_for_roads_and_its_levels_with_its_own_party() {
    let text = r#"(start: "a", party: ["warden"], roads: [(from: "b", to: "c")],
        locations: [(id: "a", at: (0, 0)), (id: "b", at: (9, 0), level: "x"), (id: "c", at: (0, 9))])"#;
    assert_eq!(
        warnings(Scenario::World(world(
            text,
            &TestGame::level_text("G________d", "")
        ))),
        [
            "the world's `party` leaves out a hero of the level `x`: `gale`",
            "no road leads from `a` to `b`, so the world cannot be won",
            "no road leads from `a` to `c`",
            "no hero can get at the `draugr` on (9, 0)"
        ]
    );
}

#[test]
fn arcs_that_do_not_land_things_out_of_reach_and_flags_that_nothing_sets_are_warned_of() {
    for (picture, fields, expected) in [
        (
            "W__..",
            "jumps: [(at: (0, 0), to: (3, 0))], things: [(is: Crystal(), at: (4, 0))]",
            &[][..],
        ),
        (
            "W___..",
            "jumps: [(at: (0, 0), to: (4, 0))], things: [(is: Crystal(), at: (5, 0))]",
            &[
                "the arc of `warden` from (0, 0) does not land on (4, 0)",
                "no hero can get to the crystal on (5, 0)",
            ],
        ),
        (
            "W#.",
            "jumps: [(at: (0, 0), to: (2, 0))]",
            &["the arc of `warden` from (0, 0) does not land on (2, 0)"],
        ),
        (
            "3W0",
            "jumps: [(at: (1, 0), to: (2, 0))]",
            &[
                "the arc of `warden` from (2, 0) does not land on (1, 0); `one_way: true` leaves out the way back",
            ],
        ),
        (
            "3W0",
            "jumps: [(at: (1, 0), to: (2, 0), one_way: true)]",
            &[],
        ),
        (
            "W____..",
            "things: [(is: Platform(by: (3, 0), size: 1), at: (1, 0)), (is: Crystal(), at: (6, 0))]",
            &[],
        ),
        (
            "W..",
            r#"things: [(is: Lever(sets: "north"), at: (1, 0)), (is: Gate, at: (2, 0), when: ["!nroth"])]"#,
            &["nothing sets this: unknown flag `nroth`; did you mean `north`?"],
        ),
        (
            "W",
            r#"dialogue: [(id: "a", text: "")]"#,
            &["nothing leads to the line `a`"],
        ),
    ] {
        let level = level(&TestGame::level_text(picture, fields));
        assert_eq!(
            warnings(Scenario::Level(level)),
            expected,
            "{picture} {fields}"
        );
    }
}

#[test]
fn the_story_is_followed_through_gates_fire_people_and_triggers() {
    let gate = r#"(is: Gate, at: (3, 0), when: ["g"])"#;
    let cut_off = "no hero can get at the `draugr` on (6, 0)";
    let waits = "this gate waits for ever: the party cannot get to what sets its flags";
    let person = r#"(is: Person(talk: "a"), at: (3, 0))"#;
    for (hero, things, more, expected) in [
        (
            'W',
            "(is: Gate, at: (3, 0))",
            "",
            &[
                cut_off,
                "the gate on (3, 0) never opens: it has no `when`, and the story never leads to an `Open` for it",
            ][..],
        ),
        (
            'W',
            "(is: Gate, at: (3, 0))",
            "triggers: [(at: (1, 0), deeds: [Open((3, 0))])]",
            &[],
        ),
        (
            'W',
            &format!(r#"{gate}, (is: Lever(sets: "g"), at: (1, 1))"#),
            "",
            &[],
        ),
        (
            'W',
            &format!(r#"{gate}, (is: Lever(sets: "g"), at: (5, 1))"#),
            "",
            &[cut_off, waits, "no hero can get to the lever on (5, 1)"],
        ),
        (
            'W',
            &format!(r#"{gate}, (is: Plate(sets: "g"), at: (5, 1))"#),
            "",
            &[cut_off, waits, "no hero can get to the plate on (5, 1)"],
        ),
        (
            'W',
            &format!(r#"{gate}, (is: Plate(sets: "g"), at: (6, 0))"#),
            "",
            &[],
        ),
        (
            'W',
            "(is: Brambles, at: (3, 0))",
            "",
            &[cut_off, "no hero has fire for the brambles on (3, 0)"],
        ),
        ('E', "(is: Brambles, at: (3, 0))", "", &[]),
        (
            'E',
            &format!(r#"{gate}, (is: Brazier(sets: "g"), at: (1, 1))"#),
            "",
            &[],
        ),
        (
            'W',
            person,
            r#"dialogue: [(id: "a", text: "No.")]"#,
            &[cut_off],
        ),
        (
            'W',
            person,
            r#"dialogue: [(id: "a", text: "Go.", deeds: [Walk(person: (3, 0), to: (5, 1))])]"#,
            &[],
        ),
        // The first line hides the second.
        (
            'W',
            person,
            r#"dialogue: [(id: "a", text: "No."), (id: "a", text: "Go.", deeds: [Walk(person: (3, 0), to: (5, 1))])]"#,
            &[cut_off],
        ),
    ] {
        let text = TestGame::level_text(
            &format!("{hero}.....d ...#..."),
            &format!("things: [{things}], {more}"),
        );
        assert_eq!(
            warnings(Scenario::Level(level(&text))),
            expected,
            "{things} {more}"
        );
    }
}

#[test]
fn a_skill_counts_only_once_its_altar_can_be_reached() {
    for (altar, count) in [("(0, 1)", 0), ("(4, 1)", 2)] {
        let fields = format!(
            r#"things: [(is: Altar(skill: "leap"), at: {altar})], objective: ReachExit(at: (4, 0), radius: 0)"#
        );
        let text =
            TestGame::level_text("R.__. ..__.", &fields).replace("health: 1000", "skills: []");
        assert_eq!(
            warnings(Scenario::Level(level(&text))).len(),
            count,
            "{altar}"
        );
    }
}

#[test]
fn a_question_that_must_be_answered_needs_a_way_out() {
    let trap = "the question `a` must be answered, and no answer leads out of the dialogue";
    let (trigger, person) = (
        r#"triggers: [(deeds: [Talk("a")])]"#,
        r#"things: [(is: Person(talk: "a"), at: (1, 0))]"#,
    );
    for (asker, choices, expected) in [
        (trigger, r#"(text: "x", next: "b")"#, &[trap][..]),
        (
            trigger,
            r#"(text: "x", next: "b"), (text: "y", when: ["f", "!f"], next: "b")"#,
            &[
                "nothing sets this: unknown flag `f`",
                "nothing sets this: unknown flag `f`",
                trap,
            ],
        ),
        (trigger, r#"(text: "x", next: "b"), (text: "y")"#, &[]),
        (
            trigger,
            r#"(text: "x", deeds: [Set("f")], next: "b"), (text: "y", when: ["f"])"#,
            &[],
        ),
        (person, r#"(text: "x", next: "b")"#, &[]),
    ] {
        let fields = format!(
            r#"{asker}, dialogue: [(id: "a", text: "?", choices: [{choices}]), (id: "b", text: "", next: "a")]"#
        );
        let mut found = warnings(Scenario::Level(level(&TestGame::level_text("W.", &fields))));
        found.sort();
        assert_eq!(found, expected, "{asker} {choices}");
    }
}

#[test]
fn the_story_is_followed_across_the_levels_of_a_world() {
    let roam = |triggers: &str| {
        TestGame::level_text("W....", &format!("objective: Roam, triggers: [{triggers}]"))
    };
    let (gives, needs) = (
        roam(r#"(deeds: [Unlock("k"), Win])"#),
        roam(r#"(when: ["k"], deeds: [Win])"#),
    );
    let never_won = [
        "the level cannot be won: the story never leads to a `Win`",
        "this trigger waits for ever: the party cannot get to what sets its flags",
    ];
    for (second, road, expected) in [
        ("", "", vec![]),
        (
            "",
            r#"locked: "k""#,
            vec![
                "every road to `b` stays locked, so the world cannot be won",
                "this road never opens: nothing that the party can get to first sets `k`",
                never_won[1],
                never_won[0],
            ],
        ),
        (
            r#"after: ["a"]"#,
            "",
            vec![
                "`b` comes after `a`, which cannot be cleared first, so the world cannot be won",
                never_won[1],
                never_won[0],
            ],
        ),
    ] {
        let world = format!(
            r#"(start: "a", locations: [(id: "a", at: (0, 0), level: "needs"), (id: "b", at: (9, 0), level: "gives", {second})],
            roads: [(from: "a", to: "b", {road})])"#
        );
        let files = folder(&[
            ("w.world.ron", &world),
            ("gives.level.ron", &gives),
            ("needs.level.ron", &needs),
        ]);
        let messages = |path: &Path| {
            let mut found = Diagnostics::default();
            super::check(&open(path), &mut found);
            found
                .0
                .into_iter()
                .map(|warning| warning.message)
                .collect::<Vec<_>>()
        };
        assert_eq!(messages(files.path()), expected);
        assert_eq!(
            messages(&files.path().join("needs.level.ron")),
            [""; 0],
            "the level beside it sets its flag"
        );
    }
}

#[test]
fn a_plate_counts_as_pressed_by_whoever_may_wander_over_it() {
    let gate = r#"objective: ReachExit(at: (5, 0), radius: 0), things: [(is: Gate, at: (3, 0), when: ["g"]), (is: Plate(sets: "g"), at: (5, 1))"#;
    for fields in [
        r#"], enemies: [(kind: "draugr", at: (4, 1), patrol: [(6, 1), (4, 1)])]"#,
        r#"], waves: [(when: Round(2), enemies: [(kind: "draugr", at: (6, 1))])]"#,
        r#", (is: Person(talk: "a"), at: (4, 1))], dialogue: [(id: "a", text: "")], triggers: [(deeds: [Walk(person: (4, 1), to: (6, 1))])]"#,
    ] {
        let text = format!(
            r#"(map: [".......", "...#..."], party: [(kind: "warden", at: (0, 0))], {gate}{fields})"#
        );
        assert_eq!(warnings(Scenario::Level(level(&text))), [""; 0], "{fields}");
    }
}

#[test]
fn a_worlds_party_may_take_a_feat_and_a_wave_need_not_be_reached_unless_it_must_be_beaten() {
    let text = r#"(start: "a", party: ["reaver"], locations: [(id: "a", at: (0, 0), level: "x")])"#;
    let fields = r#"objective: ReachExit(at: (5, 0), radius: 0), waves: [(when: Round(2), enemies: [(kind: "wolf", at: (7, 0))])]"#;
    assert_eq!(
        warnings(Scenario::World(world(
            text,
            &TestGame::level_text("R____.#.", fields)
        ))),
        [""; 0]
    );
}

#[test]
fn an_objective_that_can_never_be_met_is_warned_of() {
    let pedlar = |more| format!(r#"allies: [(kind: "pedlar", at: (1, 0), id: "a", {more})]"#);
    let escort = r#"objectives: [(is: Escort(unit: "a", at: (4, 0), radius: 0))]"#;
    let ward = r#"objects: [(kind: "keg", at: (1, 0), id: "a")], objectives: [(is: Slay("a"))],
        triggers: [(deeds: [Status(unit: "a", id: "warded")])]"#;
    for (picture, fields, expected) in [
        (
            "W....",
            format!("{}, {escort}", pedlar("goes_to: (4, 0)")),
            &[][..],
        ),
        (
            "W....",
            format!("{}, {escort}", pedlar("")),
            &["nothing sends `a` to (4, 0): give it a `goes_to`, or a `Send` deed"],
        ),
        (
            "W.~..",
            format!("{}, {escort}", pedlar("goes_to: (4, 0)")),
            &["`a` has no way from (1, 0) to (4, 0)"],
        ),
        (
            "W....",
            ward.into(),
            &["`a` is made immune by `warded`, and no `Cure` takes that away"],
        ),
        (
            "W.#..",
            "objectives: [(is: Hold(at: (4, 0), rounds: 2))]".into(),
            &["no hero can get to (4, 0)"],
        ),
        (
            "W...d",
            "triggers: [(on: Victory, deeds: [Lose])]".into(),
            &["this does nothing, since the battle is over by then"],
        ),
    ] {
        let level = level(&TestGame::level_text(picture, &fields));
        assert_eq!(warnings(Scenario::Level(level)), expected, "{fields}");
    }
}

#[test]
fn a_node_of_a_tree_that_can_never_act_is_warned_of() {
    for (root, reason) in [
        (
            r#"Select([Sequence([If(CanUse("mend")), Do(Use("mend"))]), Do(Attack)])"#,
            None,
        ),
        (
            r#"Select([Sequence([If(Leads), Do(Use("arrow"))]), Do(Attack)])"#,
            Some("`it` does not know `arrow`"),
        ),
        (
            r#"Select([Sequence([If(Leads), Do(Use("spear"))]), Do(Attack)])"#,
            Some("an enemy uses a melee skill such as `spear` only by `Attack`"),
        ),
        (
            "Select([Sequence([If(Leads), Do(Dodge)]), Do(Attack)])",
            Some("it is only for heroes and allies"),
        ),
        ("Select([Do(Attack), Do(Wait)])", None),
        (
            "Select([Do(Attack), Do(ComeCloser)])",
            Some("the one before it always decides"),
        ),
    ] {
        let kind = r#"(id: "it", name: "", model: "seer", health: 1, speed: 1, skills: ["spear", "mend"],
            brain: (sight: 1, dormant: "sleep", engaged: "it"))"#;
        let tree = format!(r#"(id: "it", root: {root})"#);
        let content =
            valid(|found| with_assets(&[("a.unit.ron", kind), ("a.tree.ron", &tree)], found));
        let mut found = Diagnostics::default();
        super::check_trees(&content, &Default::default(), &mut found);
        let messages: Vec<_> = found.0.into_iter().map(|it| it.message).collect();
        assert_eq!(
            messages,
            Vec::from_iter(reason.map(|it| format!("this node can never act: {it}")))
        );
    }
}
