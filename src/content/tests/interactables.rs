//! Mistakes in a level's things, jumps and script.

use super::*;
use crate::testing::folder;

#[test]
fn each_mistake_is_named() {
    for (fields, fault) in [
        (
            "things: [(is: Gate, at: (0, 0))]",
            "a unit starts on (0, 0)",
        ),
        (
            "things: [(is: Gate, at: (1, 0)), (is: Crystal(), at: (1, 0))]",
            "another thing is already on (1, 0)",
        ),
        (
            "things: [(is: Crystal(), at: (3, 0))]",
            "(3, 0) is a chasm, which cannot be stood on",
        ),
        (
            r#"things: [(is: Altar(skill: "bite"), at: (1, 0))]"#,
            "no kind of hero has `bite`",
        ),
        (
            "things: [(is: Platform(by: (1, 1), size: 1), at: (3, 0))]",
            "a platform goes along a row or a column",
        ),
        (
            "things: [(is: Platform(by: (2, 0), size: 1), at: (3, 0))]",
            "a platform moves over water or a chasm of one height, and (5, 0)",
        ),
        (
            r#"things: [(is: Door(to: "crpt"), at: (1, 0))]"#,
            "unknown level `crpt`; did you mean `crypt`?",
        ),
        (
            r#"things: [(is: Door(to: "crypt", arrive: (9, 9)), at: (1, 0))]"#,
            "`crypt` has no room there for a party of 1",
        ),
        (
            r#"things: [(is: Person(talk: "helo"), at: (1, 0))], dialogue: [(id: "hello", text: "")]"#,
            "unknown line `helo`; did you mean `hello`?",
        ),
        (
            "triggers: [(deeds: [Open((1, 0))])]",
            "there is no gate on (1, 0)",
        ),
        (
            "triggers: [(deeds: [Walk(person: (1, 0), to: (2, 0))])]",
            "there is no person on (1, 0)",
        ),
        (
            r#"triggers: [(deeds: [Fight([(kind: "wolff", at: (2, 0))])])]"#,
            "unknown kind `wolff`",
        ),
        (
            "jumps: [(at: (2, 0), to: (4, 0))]",
            "(4, 0) is a chasm, which cannot be stood on",
        ),
    ] {
        let files = folder(&[
            ("a.level.ron", &TestGame::level_text("W..__.", fields)),
            ("crypt.level.ron", &TestGame::level_text("W", "")),
        ]);
        let mut found = Diagnostics::default();
        assert!(
            LoadedScenario::open(&files.path().join("a.level.ron"), &mut found).is_none(),
            "{fields}"
        );
        assert!(
            found.0.iter().any(|it| it.message.starts_with(fault)),
            "{fields}: {found}"
        );
    }
}

#[test]
fn a_crowd_is_never_placed_on_a_thing_or_beyond_a_shut_gate() {
    let text = r#"(map: ["W.....", "..#.##"], legend: {'W': "warden"}, things: [(is: Gate, at: (2, 0))], enemies: [(kind: "draugr", at: (3, 0), count: 4)])"#;
    assert!(level(text).units.iter().all(|enemy| enemy.cell.x > 2));
}
