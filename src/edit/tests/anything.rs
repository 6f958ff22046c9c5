//! What holds for every field, and for any run of edits.

use super::*;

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
