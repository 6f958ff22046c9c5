use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bevy::math::{IVec2, Vec2};
use proptest::prelude::*;
use proptest::sample::Index;

use super::map::{Ink, rectangle};
use super::schema::{Absent, Field, LEVEL, Shape, WORLD};
use super::*;
use crate::campaign::{DataFolder, opening};
use crate::content::{Diagnostics, Loaded, Unsaved, builtin_path, file_name};
use crate::grid::{Cell, Terrain};
use crate::overworld::Atlas;
use crate::testing::{content, folder, seeded, valid};

const HAND_WRITTEN: &str = r###"// The yard behind the mill.
Level(
    name:   "Yard", // Kept short for the top bar.
    map: [
        "......", // The lane.
        "..##..",
        "....d.",
    ],
    legend: {'d': "draugr"},
    party: [
        (kind: "warden", at: ( 0,0 )), /* leads */
        (kind: "gale", at: (0, 1)),
    ],
    props: [(model: "pine", at: (5.250, 0.0), scale: 0.50)],
    things: [(is: Gate, at: (1, 2))],
    triggers: [(at: (1, 0), deeds: [Open((1, 2))])],
)
"###;

const THREE_PLACES: &str = r#"(start: "a",
    locations: [(id: "a", at: (0, 0)), (id: "b", at: (30, 0)), (id: "c", at: (0, 30))],
    roads: [(from: "a", to: "b", via: [(10, 5), (20, 5)]), (from: "c", to: "a"), (from: "b", to: "c")])"#;

fn open(path: &Path) -> Document {
    valid(|found| Document::open(path, found))
}

fn data_in(folder: &Path) -> DataFolder {
    DataFolder::new(Some(folder.join("data")))
}

fn shipped() -> Vec<PathBuf> {
    let files = ["levels", "assets/particles"]
        .into_iter()
        .flat_map(|folder| {
            fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap()
        });
    let mut files: Vec<_> = files.map(|file| file.unwrap().path()).collect();
    files.sort();
    files
}

fn changed_lines(outline: &Outline) -> Vec<&str> {
    assert_eq!(outline.text.lines().count(), HAND_WRITTEN.lines().count());
    let pairs = outline.text.lines().zip(HAND_WRITTEN.lines());
    pairs
        .filter(|(now, was)| now != was)
        .map(|(now, _)| now.trim())
        .collect()
}

fn pulled(path: &str, grip: Grip, to: Vec2) -> Outline {
    let mut outline = Outline::new(HAND_WRITTEN.into());
    let handles = outline.handles(LEVEL, Some(path));
    let handle = handles
        .iter()
        .find(|it| it.grip == grip && it.path.starts_with(path))
        .unwrap();
    outline.pull(LEVEL, handle, to);
    outline
}

#[test]
fn opening_and_saving_each_shipped_file_changes_no_byte() {
    for original in shipped() {
        let (files, name) = (folder(&[]), original.file_name().unwrap());
        let (bytes, data) = (fs::read(&original).unwrap(), data_in(files.path()));
        // First as one of the game's own, which is copied, and then as that copy, with an edit undone.
        let mut document = open(&builtin_path(name.to_str().unwrap()));
        document.save(&data).unwrap();
        assert!(document.path.starts_with(data.levels()) && document.path.ends_with(name));
        let mut document = open(&document.path);
        document
            .draft
            .edit(|outline| outline.set("name", r#""Another""#));
        document.draft.undo();
        document.save(&data).unwrap();
        assert_eq!(fs::read(&document.path).unwrap(), bytes, "{name:?}");
        assert!(!document.check().1.has_errors(), "{name:?}");
    }
}

#[test]
fn moving_one_unit_is_a_diff_of_one_line() {
    let moved = pulled("party.0", Grip::Cell, Vec2::new(3.2, -0.1));
    assert_eq!(
        changed_lines(&moved),
        [r#"(kind: "warden", at: ( 3,0 )), /* leads */"#]
    );
    let moved = pulled("legend.0", Grip::Letter, Vec2::new(5.0, 2.0));
    assert_eq!(changed_lines(&moved), [r#"".....d","#]);
}

#[test]
fn a_prop_is_turned_and_scaled_with_its_other_fields_as_they_were_written() {
    let turned = pulled("props.0", Grip::Turn, Vec2::new(9.0, 0.0));
    assert_eq!(
        changed_lines(&turned),
        [r#"props: [(model: "pine", at: (5.250, 0.0), scale: 0.50, turn: 90)],"#]
    );
    let scaled = pulled("props.0", Grip::Scale, Vec2::new(5.25, 2.2));
    assert_eq!(
        changed_lines(&scaled),
        [r#"props: [(model: "pine", at: (5.250, 0.0), scale: 2)],"#]
    );
}

#[test]
fn a_deed_follows_the_gate_that_it_opens() {
    let moved = pulled("things.0", Grip::Cell, Vec2::new(2.0, 2.0));
    assert_eq!(
        moved.get("triggers.0.deeds.0.0").and_then(Node::point),
        Some(Vec2::new(2.0, 2.0))
    );
}

#[test]
fn brushes_keep_letters_and_comments_and_a_fill_stops_at_other_ground() {
    let mut outline = Outline::new(HAND_WRITTEN.into());
    outline.fill(Ink::Terrain(Terrain::Water), Cell::new(2, 1));
    outline.paint(
        Ink::Terrain(Terrain::Wall),
        rectangle(Cell::new(9, 9), Cell::new(4, -3)),
    );
    assert_eq!(
        changed_lines(&outline),
        ["\"....##\", // The lane.", "\"..~~##\",", "\"....d#\","]
    );
}

#[test]
fn moving_the_left_or_top_edge_leaves_everything_on_its_ground() {
    let mut outline = Outline::new(HAND_WRITTEN.into());
    outline.move_edge(IVec2::NEG_X, 2);
    outline.move_edge(IVec2::NEG_Y, 1);
    assert_eq!(outline.map_size(), IVec2::new(8, 4));
    assert_eq!(outline.letters(), [(Cell::new(6, 3), 0)]);
    assert_eq!(
        outline.get("party.1.at").and_then(Node::point),
        Some(Vec2::new(2.0, 2.0))
    );
    assert_eq!(
        outline.text.lines().nth(5).unwrap().trim(),
        r#""........", // The lane."#
    );
}

#[test]
fn a_control_point_goes_into_the_segment_that_it_is_nearest() {
    for (x, index) in [(4.0, 0), (15.0, 1), (27.0, 2)] {
        let mut world = Outline::new(THREE_PLACES.into());
        assert_eq!(
            world.add_control_point(0, Vec2::new(x, 4.0)),
            format!("roads.0.via.{index}")
        );
    }
}

#[test]
fn renaming_or_removing_a_location_sees_to_all_that_names_it() {
    let mut world = Outline::new(THREE_PLACES.into());
    assert!(!world.rename_location(0, "B") && world.rename_location(0, "home"));
    assert_eq!(world.text, THREE_PLACES.replace(r#""a""#, r#""home""#));
    world.delete("locations.0.at");
    assert_eq!(
        (
            world.root.word_at("start"),
            world.items("roads").len(),
            world.root.word_at("roads.0.to")
        ),
        ("b", 1, "c")
    );
}

#[test]
fn an_edited_file_keeps_its_line_endings_and_its_mark() {
    let text = format!("\u{feff}{}", HAND_WRITTEN.replace('\n', "\r\n"));
    let files = folder(&[("a.level.ron", &text)]);
    let mut document = open(&files.path().join("a.level.ron"));
    document
        .draft
        .edit(|outline| outline.set("name", r#""Mill""#));
    document.save(&data_in(files.path())).unwrap();
    assert_eq!(
        fs::read_to_string(&document.path).unwrap(),
        text.replace("\"Yard\"", "\"Mill\"")
    );
}

#[test]
fn a_second_copy_of_a_built_in_level_never_replaces_the_first() {
    let files = folder(&[]);
    let copies = [(); 2].map(|()| {
        let mut document = open(&builtin_path("ford"));
        document.save(&data_in(files.path())).unwrap();
        document.file_name()
    });
    assert_eq!(copies, ["ford.level.ron", "ford_2.level.ron"]);
}

#[test]
fn unsaved_edits_are_offered_again_until_they_are_saved() {
    let files = folder(&[("a.level.ron", HAND_WRITTEN)]);
    let (path, data) = (files.path().join("a.level.ron"), data_in(files.path()));
    let mut lost = open(&path);
    lost.draft.edit(|outline| outline.delete("party.1.at"));
    Recovery::keep(&lost, &data).unwrap();

    let mut document = open(&path);
    Recovery::of(&document, &data)
        .unwrap()
        .restore(&mut document);
    assert_eq!(document.outline().text, lost.outline().text);
    document.save(&data).unwrap();
    assert!(Recovery::all(&data).is_empty());
}

#[test]
fn loading_a_file_that_changed_under_unsaved_edits_can_be_undone() {
    let files = folder(&[("a.level.ron", HAND_WRITTEN)]);
    let mut document = open(&files.path().join("a.level.ron"));
    document
        .draft
        .edit(|outline| outline.set("name", r#""Mine""#));
    assert!(!document.has_changed_on_disk());
    fs::write(
        &document.path,
        HAND_WRITTEN.replace("\"Yard\"", "\"Theirs\""),
    )
    .unwrap();
    assert!(document.has_changed_on_disk());
    document.catch_up(false);
    assert_eq!(
        (
            document.outline().root.word_at("name"),
            document.has_unsaved_edits()
        ),
        ("Theirs", false)
    );
    document.draft.undo();
    assert_eq!(
        (
            document.outline().root.word_at("name"),
            document.has_unsaved_edits()
        ),
        ("Mine", true)
    );
}

#[test]
fn a_location_is_given_a_level_beside_its_world_and_a_pack_makes_that_playable() {
    let files = folder(&[("a.world.ron", THREE_PLACES)]);
    let data = data_in(files.path());
    let mut world = open(&files.path().join("a.world.ron"));
    let mut level = open(&world.add_level(1, &data).unwrap());
    let pack = Stamp::all(&content())
        .into_iter()
        .find(|it| it.group == "Packs")
        .unwrap();
    level
        .draft
        .edit(|outline| outline.stamp(&pack, Vec2::splat(8.0), Vec2::splat(8.0), ""));
    level.save(&data).unwrap();
    world.save(&data).unwrap();
    assert_eq!(
        valid(|found| Loaded::open(&world.path, found))
            .scenario
            .levels()[0]
            .enemies
            .len(),
        6
    );
}

/// A value that has every field of its shape, and the `choice`th of each set of variants.
fn sample(shape: Shape, choice: usize) -> String {
    let record = |fields: &[Field]| {
        let field = |field: &Field| match field.name {
            "0" => sample(field.shape, choice / 3),
            name => format!("{name}: {}", sample(field.shape, choice)),
        };
        format!(
            "({})",
            fields.iter().map(field).collect::<Vec<_>>().join(", ")
        )
    };
    match shape {
        Shape::Whole(_, high) => high.to_string(),
        Shape::Number(_, high) => number(high),
        Shape::Flag => "true".into(),
        Shape::Text | Shape::Paragraph | Shape::Pick(_) => r#""word""#.into(),
        Shape::Color => r##""#102030""##.into(),
        Shape::Cell | Shape::WholePair => "(1, 2)".into(),
        Shape::Spot | Shape::Pair => "(1.5, 2.5)".into(),
        Shape::List(item, new) => format!("[{}, {new}]", sample(*item, choice)),
        Shape::Record(fields) => record(fields),
        Shape::OneOf(variants) => match variants[choice % variants.len()] {
            variant if variant.1.is_empty() || choice >= 30 => variant.0.into(),
            variant => format!("{}{}", variant.name(), record(variant.1)),
        },
        Shape::Curve => "[(0, 1), (1, 0)]".into(),
        Shape::Gradient => r##"[(1, "#102030")]"##.into(),
    }
}

#[test]
fn the_reader_knows_every_field_and_variant_that_a_form_can_write() {
    let files = folder(&[]);
    for (kind, choice) in [Kind::Level, Kind::World, Kind::Particles]
        .into_iter()
        .flat_map(|kind| (0..40).map(move |i| (kind, i)))
    {
        let mut outline = Outline::new(kind.blank().into());
        for field in kind.fields() {
            match field.absent {
                Absent::Means(value) | Absent::Nothing(value) if choice == 39 => {
                    outline.set(field.name, value)
                }
                _ => outline.set(field.name, &sample(field.shape, choice)),
            }
        }
        let (path, content) = (
            files.path().join(format!("a.{}.ron", kind.noun())),
            content(),
        );
        let draft = Unsaved {
            path: &path,
            name: file_name(&path).into(),
            text: &outline.text,
            content: &content,
        };
        let mut found = Diagnostics::default();
        match kind {
            Kind::Particles => drop(draft.particles(&mut found)),
            _ => drop(draft.load(&mut found)),
        }
        // Its ids and places are made up, so only what stops the reader counts.
        let words = found.to_string();
        assert!(
            outline.is_sound
                && !["unknown field", "unknown variant", "is missing", "invalid"]
                    .iter()
                    .any(|fault| words.to_lowercase().contains(fault)),
            "{words}"
        );
    }
}

/// Which edit, what it picks, and two points.
type Whim = (u8, Index, [(f32, f32); 2]);

fn whims() -> impl Strategy<Value = Vec<Whim>> {
    let point = || (-3.0..24.0_f32, -3.0..16.0_f32);
    prop::collection::vec((0..9_u8, any::<Index>(), [point(), point()]), 1..14)
}

fn indulge(outline: &mut Outline, kind: Kind, stamps: &[Stamp], (edit, pick, [from, to]): Whim) {
    let (from, to, fields) = (Vec2::from(from), Vec2::from(to), kind.fields());
    let places = outline.places(fields);
    let selected = if places.is_empty() {
        ""
    } else {
        &pick.get(&places).path
    };
    let ink = if pick.index(2) == 0 {
        Ink::Height(pick.index(10) as u8)
    } else {
        Ink::Terrain(*pick.get(&Terrain::ALL))
    };
    let locations = outline.items("locations").len().max(1);
    match (edit, kind) {
        (0, _) => outline.delete(selected),
        (1 | 2, _) => {
            let handles = outline.handles(fields, Some(selected));
            let from_the_end = handles
                .iter()
                .rev()
                .nth(pick.index(6))
                .filter(|_| edit == 2);
            outline.pull(
                fields,
                from_the_end.unwrap_or(&handles[pick.index(handles.len().min(8))]),
                to,
            );
        }
        (3, _) => outline.set("name", &quoted("\"Å\\ // )")),
        (4, Kind::Level) => {
            outline.paint(ink, rectangle(Cell::containing(from), Cell::containing(to)))
        }
        (5, Kind::Level) => outline.fill(ink, Cell::containing(from)),
        (_, Kind::Level) => _ = outline.stamp(pick.get(stamps), from, to, selected),
        (4, _) => _ = outline.add_location(to),
        (5, _) => _ = outline.connect(pick.index(locations), from.x.abs() as usize % locations),
        (6, _) => _ = outline.rename_location(pick.index(locations), &format!("{:.0}", to.x)),
        _ if outline.items("roads").is_empty() => {}
        _ => _ = outline.add_control_point(pick.index(outline.items("roads").len()), to),
    }
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn any_run_of_edits_can_be_drawn_and_undone_gives_the_starting_document(
        name in prop::sample::select(vec!["ford", "village", "doorway", "march"]),
        whims in whims(),
    ) {
        let mut document = open(&builtin_path(name));
        let (start, kind, stamps) = (document.outline().text.clone(), document.kind, Stamp::all(&document.content));
        for whim in whims {
            document.draft.edit(|outline| indulge(outline, kind, &stamps, whim));
            prop_assert!(document.outline().is_sound, "{}", document.outline().text);
            match kind {
                Kind::Level => drop(document.as_unsaved().sketch_of_level().map(|level| opening(&Arc::new(level), &document.content))),
                _ => drop(document.as_unsaved().sketch_of_world().map(|world| Atlas::new(Arc::new(world)))),
            }
        }
        let end = document.outline().text.clone();
        while document.draft.can_undo() {
            document.draft.undo();
        }
        prop_assert_eq!(&document.outline().text, &start);
        while document.draft.can_redo() {
            document.draft.redo();
        }
        prop_assert_eq!(&document.outline().text, &end);
    }
}

#[test]
fn a_drag_of_many_moves_is_one_step() {
    let mut draft = draft::Draft::new(THREE_PLACES.into());
    for x in 1..9 {
        draft.go_on("drag", |world| {
            world.move_place(WORLD, "locations.0.at", Vec2::splat(x as f32))
        });
    }
    draft.undo();
    assert_eq!(
        (draft.outline().text.as_str(), draft.can_undo()),
        (THREE_PLACES, false)
    );
}
