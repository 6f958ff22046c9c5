//! What holds for every field, and for any run of edits.

use super::*;

/// Writes a value that has every field of `shape`, and the `choice`th of each set of variants.
fn sample(shape: ValueShape, choice: usize) -> String {
    let record = |fields: &[FieldSchema]| {
        let field = |field: &FieldSchema| match field.name {
            "0" | "1" => sample(field.shape, choice / 3),
            name => format!("{name}: {}", sample(field.shape, choice)),
        };
        format!(
            "({})",
            fields.iter().map(field).collect::<Vec<_>>().join(", ")
        )
    };
    match shape {
        ValueShape::Whole(_, high) => high.to_string(),
        ValueShape::Number(_, high) => number(high),
        ValueShape::Flag => "true".into(),
        ValueShape::Text | ValueShape::Paragraph | ValueShape::Pick(_) => r#""word""#.into(),
        ValueShape::Color => r##""#102030""##.into(),
        ValueShape::Cell | ValueShape::WholePair => "(1, 2)".into(),
        ValueShape::Point | ValueShape::Pair => "(1.5, 2.5)".into(),
        ValueShape::List(item, new) => format!("[{}, {new}]", sample(*item, choice)),
        ValueShape::Record(fields) => record(fields),
        ValueShape::OneOf(variants) => match variants[choice % variants.len()] {
            variant if variant.1.is_empty() || choice >= 30 => variant.0.into(),
            variant => format!("{}{}", variant.name(), record(variant.1)),
        },
        ValueShape::Curve => "[(0, 1), (1, 0)]".into(),
        ValueShape::Gradient => r##"[(1, "#102030")]"##.into(),
    }
}

#[test]
fn the_reader_knows_every_field_and_variant_that_a_form_can_write() {
    let files = folder(&[]);
    for (kind, choice) in DocumentKind::VARIANTS
        .iter()
        .flat_map(|&kind| (0..40).map(move |i| (kind, i)))
    {
        let mut tree = RonTree::new(kind.blank().into());
        for field in kind.fields() {
            match field.absent {
                WhenAbsent::Default(value) | WhenAbsent::Unset(value) if choice == 39 => {
                    tree.set(field.name, value)
                }
                _ => tree.set(field.name, &sample(field.shape, choice)),
            }
        }
        let (path, content) = (
            files.path().join(format!("a.{}.ron", kind.noun())),
            content(),
        );
        let draft = UnsavedFile {
            path: &path,
            name: file_name(&path).into(),
            text: &tree.text,
            content: &content,
        };
        let mut found = Diagnostics::default();
        match kind {
            DocumentKind::Level | DocumentKind::World => drop(draft.load(&mut found)),
            DocumentKind::Particles => drop(draft.particles(&mut found)),
            _ => drop(draft.among_assets(None, &[], &mut found)),
        }
        // The sample's ids and positions are made up, so only parse errors count.
        let words = found.to_string();
        assert!(
            tree.is_valid
                && !["unknown field", "unknown variant", "is missing", "invalid"]
                    .iter()
                    .any(|fault| words.to_lowercase().contains(fault)),
            "{words}"
        );
    }
}

/// A random edit: which kind it is, what it picks, and two points.
type RandomEdit = (u8, Index, [(f32, f32); 2]);

fn random_edits() -> impl Strategy<Value = Vec<RandomEdit>> {
    let point = || (-3.0..24.0_f32, -3.0..16.0_f32);
    prop::collection::vec((0..13_u8, any::<Index>(), [point(), point()]), 1..14)
}

fn apply_edit(
    tree: &mut RonTree,
    kind: DocumentKind,
    palette: &[PaletteItem],
    (edit, pick, [from, to]): RandomEdit,
) {
    let (from, to, fields) = (Vec2::from(from), Vec2::from(to), kind.fields());
    let places = tree.positions(fields);
    let selected = if places.is_empty() {
        ""
    } else {
        &pick.get(&places).path
    };
    let value = if pick.index(2) == 0 {
        BrushValue::Height(pick.index(10) as u8)
    } else {
        BrushValue::Terrain(*pick.get(&Terrain::ALL))
    };
    let locations = tree.items("locations").len().max(1);
    let (context, mut marquee) = (context(kind), Selection::default());
    tree.select_within(
        fields,
        Rect::from_corners(from, to),
        pick.index(2) == 0,
        &mut marquee,
    );
    match (edit, kind) {
        (9, _) => _ = tree.move_selection(fields, &marquee, to - from),
        (10, _) => _ = tree.turn_selection(&marquee, &context),
        (11, _) => {
            _ = tree
                .copy(&marquee, &context)
                .map(|clip| tree.paste(&clip, to, &context))
        }
        (12, DocumentKind::Level) => _ = tree.make_prefab(&marquee, &context),
        (0, _) => tree.delete(selected),
        (1 | 2, _) => {
            let handles = tree.handles(fields, Some(selected));
            let from_the_end = handles
                .iter()
                .rev()
                .nth(pick.index(6))
                .filter(|_| edit == 2);
            tree.drag_handle(
                fields,
                from_the_end.unwrap_or(&handles[pick.index(handles.len().min(8))]),
                to,
            );
        }
        (3, _) => tree.set("name", &quoted("\"Å\\ // )")),
        (4, DocumentKind::Level) => tree.paint(
            value,
            rectangle(Cell::containing(from), Cell::containing(to)),
        ),
        (5, DocumentKind::Level) => tree.fill(value, Cell::containing(from)),
        (_, DocumentKind::Level) => {
            _ = tree.place_item(pick.get(palette), from, to, selected, &context)
        }
        (4, _) => _ = tree.add_location(to),
        (5, _) => _ = tree.connect(pick.index(locations), from.x.abs() as usize % locations),
        (6, _) => {
            _ = tree.rename(
                fields,
                &format!("locations.{}", pick.index(locations)),
                &format!("{:.0}", to.x),
            )
        }
        _ if tree.items("roads").is_empty() => {}
        _ => _ = tree.add_control_point(pick.index(tree.items("roads").len()), to),
    }
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn any_run_of_edits_can_be_drawn_and_undone_gives_the_starting_document(
        name in prop::sample::select(vec!["ford", "village", "doorway", "march"]),
        random_edits in random_edits(),
    ) {
        let mut document = open(&builtin_path(name));
        let (start, kind, palette) = (document.tree().text.clone(), document.kind, PaletteItem::all(document.tree(), &context(DocumentKind::Level)));
        for edit in random_edits {
            document.draft.edit(|tree| apply_edit(tree, kind, &palette, edit));
            prop_assert!(document.tree().is_valid, "{}", document.tree().text);
            match kind {
                DocumentKind::Level => drop(document.as_unsaved().preview_level().map(|level| initial_battle(&Arc::new(level), &document.content))),
                _ => drop(document.as_unsaved().preview_world().map(|world| Atlas::new(Arc::new(world)))),
            }
        }
        let end = document.tree().text.clone();
        while document.draft.can_undo() {
            document.draft.undo();
        }
        prop_assert_eq!(&document.tree().text, &start);
        while document.draft.can_redo() {
            document.draft.redo();
        }
        prop_assert_eq!(&document.tree().text, &end);
    }
}
