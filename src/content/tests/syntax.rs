//! Mistakes of form, files of other sorts, and finding a field in its text.

use super::*;

#[test]
fn a_syntax_mistake_shows_the_right_form() {
    for (field, advice) in [
        (
            "checkpoints: [(6.5, 1)]",
            "expected a whole number, such as `6`",
        ),
        (
            "objective: Survive(6)",
            "each value here needs its field's name: `Survive(rounds: …)`",
        ),
        (
            "objective: Survive",
            "with the fields in them: `Survive(rounds: …)`",
        ),
        (
            "things: [(is: Crystal, at: (3, 1))]",
            "with the fields in them: `Crystal(points: …)`",
        ),
        (
            "things: [(is: Gate(), at: (3, 1))]",
            "`Gate` has no fields, and is written without brackets",
        ),
        (
            "waves: [(when: Round 2, enemies: [])]",
            "`Round` needs its value in round brackets: `Round(…)`",
        ),
        (
            "objective: \"Roam\"",
            "a name is written without quotes: `Roam`",
        ),
        (
            "checkpoints: [[3, 1]]",
            "a cell or a point is written `(3, 4)`",
        ),
        (
            "waves: [(when: 3, enemies: [])]",
            "expected one of `Round`, `Entering`",
        ),
        ("triggers: [(deeds: [Open(1, 0)])]", "`Open((3, 4))`"),
        ("checkpoints: (3, 1)", "expected a list in square brackets"),
        (
            "area: {id: \"a\"}",
            "with the fields in them: `Area(id: …, offset: …, joined: …)`",
        ),
        (
            "snowfall = 1",
            "expected a colon after the name: `snowfall: …`",
        ),
        ("snowfall: heavy", "expected a number"),
        (
            "\"snowfall\": 1",
            "a name is written without quotes: `snowfall`",
        ),
        (
            "jumps: [(at: (1, 1), to: (2, 1), one_way: True)]",
            "expected `true` or `false`",
        ),
        ("# A note\n", "a comment begins with `//`"),
        (
            "waves: [(when: Round(2), enemies: [(kind: \"jotunn\", at: (6, 1))])]",
            "would reach off the map",
        ),
    ] {
        let text = LEVEL.replace("name:", &format!("{field}, name:"));
        let found = load_errors(|found| read(text.as_bytes(), found));
        assert!(
            found.len() == 1 && found[0].starts_with("2:") && found[0].contains(advice),
            "{field}: {found:?}"
        );
    }
}

#[test]
fn a_file_of_another_sort_is_named_for_what_it_is() {
    for (bytes, sort) in [
        (
            &b"<?xml version=\"1.0\"?>\n<map version=\"1.8\"></map>"[..],
            "a Tiled map",
        ),
        (b"\xef\xbb\xbf{\"tiledversion\": \"1.8\"}", "a Tiled map"),
        (b"glTF\x02\0\0\0", "a glTF model"),
        (b"\x89PNG\r\n\x1a\n\0", "a picture"),
        (b"PK\x03\x04\0", "a zip archive"),
        (b"{\\rtf1 Level(", "a word processor's document"),
        (b" {\"map\": []}", "JSON, and not RON"),
        (b"<!DOCTYPE html><html>", "a web page"),
        (
            WORLD.as_bytes(),
            "a `World`, whose file's name must end in `.world.ron`",
        ),
        (
            b"Skill(id: \"a\")",
            "a `Skill`, whose file's name must end in `.skill.ron`",
        ),
    ] {
        let found = load_errors(|found| read(bytes, found));
        assert!(found[0].contains(&format!("this is {sort}")), "{found:?}");
    }
}

#[test]
fn a_mistake_is_found_past_brackets_in_strings_characters_and_comments() {
    let text = r####"#![enable(implicit_some)]
/* ( /* [ */ " */ Level(
    name: Some("a \" ) ]"), briefing: r#"" ( // "#, // ) "
    legend: {'(': "draugr", '\'': (kind: "wolf"), '"': (kind: "dragon")},
    map: [".."], party: [(kind: "warden", at: (0, 0))],
)"####;
    let found = load_errors(|found| read(text.as_bytes(), found));
    assert!(
        found.len() == 1 && found[0].starts_with("4:63 unknown unit `dragon`"),
        "{found:?}"
    );
}
