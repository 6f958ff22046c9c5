//! Moving, turning, copying and deleting many things at once, and making a prefab of them.

use super::*;
use crate::content::Level;
use crate::testing::level;

const CAMP: &str = r###"Level(
    map: [
        "..........",
        ".#~.......",
        ".d........",
        "..........",
        "..........",
        "..........",
    ],
    heights: ["0000000000", "0000000000", "0020000000", "0000000000", "0000000000", "0000000000"],
    legend: {'d': "draugr"},
    party: [(kind: "warden", at: (9, 5))],
    enemies: [(kind: "wolf", at: (3, 2))],
    props: [(model: "pine", at: (3, 1))],
    things: [(is: Person(talk: "hello"), at: (0, 4))],
    dialogue: [(id: "hello", text: "Hello.", next: "bye"), (id: "bye", text: "Bye.")],
)"###;

fn marquee(level: &RonTree, from: (f32, f32), to: (f32, f32)) -> Selection {
    let mut selection = Selection::default();
    level.select_within(
        LEVEL,
        Rect::from_corners(from.into(), to.into()),
        true,
        &mut selection,
    );
    selection
}

/// Returns the camp, with its wall, water, rise, letter, wolf and pine selected.
fn camp() -> (RonTree, Selection, EditContext) {
    let camp = RonTree::new(CAMP.into());
    let selection = marquee(&camp, (1.0, 1.0), (3.0, 2.0));
    (camp, selection, context(DocumentKind::Level))
}

/// Lists what the game finds on each cell that is not plain floor, but for the heroes.
fn played(tree: &RonTree) -> Vec<String> {
    let level: Arc<Level> = level(&tree.text);
    let field = initial_battle(&level, &content());
    let describe = |cell: Cell| {
        let (terrain, height) = (level.grid.terrain(cell), level.grid.height(cell));
        let what = match field.unit_at(cell) {
            Some(unit) if field.heroes().any(|hero| hero.id == unit.id) => return None,
            Some(unit) => unit.kind.to_string(),
            None if level.under_props.contains(&cell) => "prop".into(),
            None if terrain != Terrain::Floor => format!("{terrain:?}"),
            None if height > 0 => format!("height {height}"),
            None => return None,
        };
        Some(format!("{} {} {what}", cell.x, cell.y))
    };
    level.grid.cells().filter_map(describe).collect()
}

fn camp_at(x: i32, y: i32) -> Vec<String> {
    let rows = [["Wall", "Water", "prop"], ["draugr", "height 2", "wolf"]];
    let row = |(row, y): ([&'static str; 3], i32)| {
        row.into_iter()
            .zip(x..)
            .map(move |(what, x)| format!("{x} {y} {what}"))
    };
    rows.into_iter().zip(y..).flat_map(row).collect()
}

#[test]
fn a_selection_moves_as_one_and_stops_at_the_edge_of_the_map() {
    for (by, (x, y)) in [
        ((1.0, 0.0), (2, 1)),
        ((4.0, 2.0), (5, 3)),
        ((50.0, -50.0), (7, 0)),
    ] {
        let (mut tree, selection, _) = camp();
        tree.move_selection(LEVEL, &selection, by.into());
        assert_eq!(played(&tree), camp_at(x, y));
    }
}

#[test]
fn a_selection_turns_with_its_ground_and_its_props() {
    let (mut tree, selection, context) = camp();
    tree.turn_selection(&selection, &context).unwrap();
    assert_eq!(
        played(&tree),
        [
            "1 1 prop",
            "2 1 wolf",
            "1 2 Water",
            "2 2 height 2",
            "1 3 Wall",
            "2 3 draugr"
        ]
    );
    assert_eq!(tree.root.word_at("props.0.turn"), "90");
}

#[test]
fn a_cut_selection_pastes_into_a_level_that_has_no_legend() {
    let (mut tree, selection, context) = camp();
    let clip = tree.copy(&selection, &context).unwrap();
    tree.delete_selection(LEVEL, &selection);
    assert!(
        tree.letters().is_empty() && tree.items("enemies").is_empty() && !tree.text.contains('~')
    );

    let mut other = RonTree::new(DocumentKind::Level.blank().into());
    let pasted = other.paste(&clip, Vec2::new(10.0, 7.0), &context);
    assert_eq!(played(&other), camp_at(9, 6));
    assert_eq!((pasted.entries.len(), pasted.ground.len()), (3, 6));
}

#[test]
fn a_pasted_person_brings_their_talk_and_takes_over_no_other() {
    let (tree, _, context) = camp();
    let clip = tree
        .copy(&Selection::of_entry("things.0"), &context)
        .unwrap();
    let mut other = RonTree::new(CAMP.replace("Bye.", "Begone."));
    other.paste(&clip, Vec2::new(5.0, 5.0), &context);
    assert_eq!(
        other.ids_in("dialogue"),
        ["hello", "bye", "hello_2", "bye_2"]
    );
    let words = ["things.1.is.talk", "dialogue.2.next", "dialogue.3.text"]
        .map(|path| other.root.word_at(path));
    assert_eq!(words, ["hello_2", "bye_2", "Bye."]);
}

#[test]
fn a_prefab_of_a_selection_plays_as_the_selection_did_and_an_edit_reaches_each_placing() {
    let (tree, selection, context) = camp();
    let mut draft = Draft::new(tree.text);
    let placing = draft
        .edit(|tree| tree.make_prefab(&selection, &context))
        .unwrap();
    assert!(draft.tree().items("enemies").is_empty());
    assert_eq!(played(draft.tree()), camp_at(1, 1));

    let clip = draft
        .tree()
        .copy(&Selection::of_entry(&placing), &context)
        .unwrap();
    draft.edit(|tree| tree.paste(&clip, Vec2::new(6.0, 4.0), &context));
    draft.set_scope(Some("prefabs.0".into()));
    draft.edit(|prefab| prefab.set("enemies.0.kind", r#""archer""#));
    let expected = [camp_at(1, 1), camp_at(5, 3)].concat();
    assert_eq!(
        played(draft.tree()),
        Vec::from_iter(expected.iter().map(|it| it.replace("wolf", "archer")))
    );
}
