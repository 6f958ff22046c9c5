use crate::content::{Diagnostics, Scenario};
use crate::testing::{TestGame, content, level, loaded, world};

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
