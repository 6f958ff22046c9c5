//! Whatever an editor adds starts valid, and each kind of asset has a preview.

use super::*;
use crate::tactics::Outcome;

/// Returns a new file of this kind in a folder of its own. A level is given something to fight.
fn blank(kind: DocumentKind, folder: &Path) -> Document {
    let mut document = valid(|found| Document::new(kind, folder, &data_in(folder), found));
    match kind {
        DocumentKind::Level => {
            _ = document
                .draft
                .edit(|level| put(level, "Packs", Vec2::new(14.0, 8.0), ""))
        }
        DocumentKind::World => document
            .draft
            .edit(|world| world.set("locations.0.level", r#""builtin:ford""#)),
        _ => {}
    }
    document
}

struct Explorer {
    document: Document,
    context: EditContext,
    faults: Vec<String>,
    /// The new item of each list that is being explored, from the outermost in.
    open_lists: Vec<&'static str>,
}

impl Explorer {
    const NEAR: Vec2 = Vec2::new(7.0, 2.0);

    /// Makes an edit that returns the path of a value, checks the file, explores that value, and undoes it all.
    fn try_edit(
        &mut self,
        shape: ValueShape,
        edit: impl FnOnce(&mut RonTree, &EditContext) -> String,
    ) {
        let before = self.document.tree().text.clone();
        let path = self.document.draft.edit(|tree| edit(tree, &self.context));
        let found = self.document.check().1;
        match found.has_errors() {
            true => self.faults.push(format!("{path}: {found}")),
            false => self.explore(&path, shape),
        }
        self.document.draft.replace(before);
    }

    /// Tries all that a form offers to add to the value at `path`.
    fn explore(&mut self, path: &str, shape: ValueShape) {
        match shape {
            // An event can hold events without end, so the search stops at the second list of them.
            ValueShape::List(item, new)
                if self.open_lists.iter().filter(|&&it| it == new).count() < 2 =>
            {
                self.open_lists.push(new);
                self.try_edit(*item, |tree, context| {
                    tree.add_item(path, new, Self::NEAR, context)
                });
                self.open_lists.pop();
            }
            ValueShape::OneOf(variants) => {
                for variant in self.context.variants_offered(path, variants) {
                    self.try_edit(ValueShape::Record(variant.1), |tree, context| {
                        tree.switch_variant(path, variant, Self::NEAR, context);
                        path.into()
                    });
                }
            }
            ValueShape::Record(fields) => {
                for field in fields {
                    let path = format!("{path}.{}", field.name)
                        .trim_start_matches('.')
                        .to_owned();
                    match (field.absent, self.document.tree().get(&path)) {
                        (WhenAbsent::Unset(_), None)
                            if self.context.lacks_file_for(field.shape) => {}
                        (WhenAbsent::Unset(_), None) => {
                            self.try_edit(field.shape, |tree, context| {
                                tree.add_optional_field(&path, *field, Self::NEAR, context);
                                path
                            })
                        }
                        (WhenAbsent::Default(value), None) => {
                            self.try_edit(field.shape, |tree, _| {
                                tree.set(&path, value);
                                path
                            })
                        }
                        _ => self.explore(&path, field.shape),
                    }
                }
            }
            _ => {}
        }
    }
}

/// Checks all that the form of a blank file in `folder` offers to add.
fn assert_additions_are_valid(kind: DocumentKind, folder: &Path) {
    let document = blank(kind, folder);
    let folder = Arc::new(FolderIndex::read(Some(folder), &document.path));
    let mut explorer = Explorer {
        document,
        context: EditContext {
            folder,
            ..context(kind)
        },
        faults: Vec::new(),
        open_lists: Vec::new(),
    };
    explorer.explore("", ValueShape::Record(kind.fields()));
    assert!(
        explorer.faults.is_empty(),
        "{kind:?}: {}",
        explorer.faults.join("\n")
    );
}

#[test]
fn all_that_any_form_adds_starts_valid_in_an_empty_folder() {
    let files = folder(&[]);
    for &kind in DocumentKind::VARIANTS {
        assert_additions_are_valid(kind, files.path());
    }
}

#[test]
fn what_names_a_picture_or_a_mesh_is_offered_once_the_folder_has_one_and_starts_valid() {
    let files = folder(&[]);
    let shapes_offered = || {
        let ValueShape::OneOf(shapes) = super::super::schema::GROUND else {
            panic!("ground has variants");
        };
        let folder = Arc::new(FolderIndex::read(Some(files.path()), Path::new("")));
        let context = EditContext {
            folder,
            ..context(DocumentKind::Level)
        };
        Vec::from_iter(
            context
                .variants_offered("ground.0", shapes)
                .iter()
                .map(|it| it.name()),
        )
    };
    assert_eq!(shapes_offered(), ["Hill", "Plateau", "Ramp"]);
    fs::write(
        files.path().join("hill.glb"),
        include_bytes!("../../../levels/fell.glb"),
    )
    .unwrap();
    image::RgbImage::new(8, 4)
        .save(files.path().join("sky.png"))
        .unwrap();
    assert_eq!(shapes_offered(), ["Hill", "Plateau", "Ramp", "Mesh"]);
    for kind in [DocumentKind::Level, DocumentKind::World] {
        assert_additions_are_valid(kind, files.path());
    }
}

#[test]
fn a_platform_put_down_on_a_unit_or_at_the_edge_moves_to_where_it_has_room() {
    let files = folder(&[]);
    let mut document = blank(DocumentKind::Level, files.path());
    document
        .draft
        .edit(|level| level.push("enemies", r#"(kind: "jotunn", at: (8, 2))"#));
    let hero = document.tree().get("party.0.at").unwrap().point().unwrap();
    for at in [
        hero,
        Vec2::new(9.0, 3.0),
        Vec2::new(5.0, 3.0),
        Vec2::splat(500.0),
    ] {
        document.draft.edit(|level| put(level, "Platform", at, ""));
        let found = document.check().1;
        assert!(!found.has_errors(), "{at}: {found}");
        document.draft.undo();
    }
}

#[test]
fn every_palette_item_starts_valid_and_in_sight_wherever_it_is_put_down() {
    let files = folder(&[]);
    let (mut document, context) = (
        blank(DocumentKind::Level, files.path()),
        context(DocumentKind::Level),
    );
    let ally = document
        .draft
        .edit(|level| put(level, "Allies", Vec2::new(1.0, 1.0), ""));
    for item in PaletteItem::all(document.tree(), &context) {
        let selected = if item.label == "Patrol stop" {
            "enemies.0"
        } else {
            &ally
        };
        let place = |level: &mut RonTree, at: Vec2| {
            level.place_item(&item, at, at, selected, &context).unwrap()
        };
        document
            .draft
            .edit(|level| place(level, Vec2::new(8.0, 4.0)));
        let found = document.check().1;
        assert!(
            item.group == "Prefabs" || !found.has_errors(),
            "{}: {found}",
            item.label
        );
        document.draft.undo();

        let mut far = document.tree().clone();
        let path = place(&mut far, Vec2::splat(500.0));
        // The sun has no position, and so nothing to check.
        let first = far
            .positions(LEVEL)
            .into_iter()
            .find(|it| it.is_within(&path));
        let is_lost = |it: &MapPosition| it.at.max_element() >= if it.snaps { 16.0 } else { 40.0 };
        assert!(!first.as_ref().is_some_and(is_lost), "{}", item.label);
    }
}

#[test]
fn a_new_asset_of_each_kind_is_valid_and_is_played_on_dummies() {
    let files = folder(&[]);
    for &kind in DocumentKind::VARIANTS
        .iter()
        .filter(|kind| kind.is_an_asset() && **kind != DocumentKind::Particles)
    {
        let mut document = blank(kind, files.path());
        document.content = Arc::new(valid(|found| document.content_with_draft(found)));
        let played = Demonstration::of(&document, None).unwrap();
        assert!(
            played
                .outcomes
                .iter()
                .any(|it| matches!(it, Outcome::Damaged { .. })),
            "{kind:?}"
        );
    }
}

#[test]
fn the_preview_of_a_skill_deals_the_damage_that_the_draft_has() {
    let files = folder(&[]);
    let mut document = blank(DocumentKind::Skill, files.path());
    document
        .draft
        .edit(|skill| skill.set("sequence", "[Damage(amount: 7)]"));
    document.content = Arc::new(valid(|found| document.content_with_draft(found)));
    let played = Demonstration::of(&document, None).unwrap();
    let lost = played
        .after
        .enemies()
        .map(|unit| unit.max_health - unit.health);
    assert_eq!(lost.max(), Some(7));
}

#[test]
fn a_new_level_has_deployment_and_routing_and_a_new_world_has_provisions_and_rewards() {
    let files = folder(&[]);
    let level = blank(DocumentKind::Level, files.path())
        .as_unsaved()
        .preview_level()
        .unwrap();
    let rules = &level.origin.file.rules;
    assert_eq!((rules.deployment, rules.routing), (Some(4), true));
    let world = blank(DocumentKind::World, files.path())
        .as_unsaved()
        .preview_world()
        .unwrap();
    assert_eq!((world.provisions, world.rewards.len()), (Some(3), 6));
}
