//! The level editor's palette: what can be put down with a click or a drag.

use bevy::math::Vec2;

use super::positions::kept_in_sight;
use super::schema::{IdSource, ValueShape, VariantSchema, has_list};
use super::{EditContext, MapPosition, RonNode, RonTree, number, pair, quoted, schema};
use crate::content::{Content, GltfMesh, Id, Model, Side, UnitKind};
use crate::grid::Cell;

const NEW_PACK_SIZE: u32 = 6;
/// A shorter drag is a click, and leaves a shape at its usual size.
const MIN_DRAG: f32 = 0.7;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct PaletteItem {
    pub group: &'static str,
    pub label: String,
    pub picture: Picture,
    /// The level field that the item goes in.
    field: &'static str,
    /// The item's RON, as if it were put down on `(0, 0)`.
    item: String,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Picture {
    /// A model's id, or the path of a glTF file.
    Model(Id<Model>),
    Icon(&'static str),
}

/// The items that are the same in every folder: the group, the label, the icon, the field and the RON.
const FIXED: &[[&str; 5]] = &[
    ["Battle", "Patrol stop", "footprints", "patrol", "(0, 0)"],
    ["Battle", "Ally's goal", "signpost", "goes_to", "(0, 0)"],
    [
        "Battle",
        "Escort",
        "shield",
        "objectives",
        r#"(is: Escort(unit: "", at: (0, 0)))"#,
    ],
    [
        "Battle",
        "Ground to hold",
        "banner",
        "objectives",
        "(is: Hold(at: (0, 0), rounds: 3))",
    ],
    ["Battle", "Wave", "skull", "waves", schema::NEW_WAVE],
    [
        "Battle",
        "Exit",
        "door_open",
        "objective",
        "ReachExit(at: (0, 0))",
    ],
    ["Battle", "Checkpoint", "flag", "checkpoints", "(0, 0)"],
    [
        "Things",
        "Jump",
        "leap",
        "jumps",
        "(at: (0, 0), to: (2, 0))",
    ],
    [
        "Things",
        "Trigger",
        "lightning",
        "triggers",
        "(at: (0, 0), deeds: [])",
    ],
];

impl PaletteItem {
    /// Lists all that can be put down in `level`, or in a prefab of it.
    pub fn all(level: &RonTree, context: &EditContext) -> Vec<Self> {
        let (content, mut all) = (&*context.content, Vec::new());
        let mut add = |group, label: &str, picture, field, item: &str| {
            let (label, item) = (super::title(label), item.into());
            all.push(Self {
                group,
                label,
                picture,
                field,
                item,
            })
        };
        let kinds = |side| {
            content
                .units
                .iter()
                .filter(move |kind| kind.likely_side() == side)
        };
        // A shrine to defend is made like an object, and a friend who fights like a hero.
        let groups = [
            ("Heroes", Side::Party, &[Side::Party][..]),
            ("Packs", Side::Enemy, &[Side::Enemy]),
            (
                "Allies",
                Side::Ally,
                &[Side::Ally, Side::Object, Side::Party],
            ),
            ("Objects", Side::Object, &[Side::Object]),
        ];
        for (group, side, offered) in groups {
            for kind in offered.iter().copied().flat_map(kinds) {
                add(
                    group,
                    &kind.name,
                    Picture::Model(kind.model.clone()),
                    side.list(),
                    &unit_entry(kind, side),
                );
            }
        }
        for thing in variants(schema::INTERACTABLE_KIND) {
            let mut roles = content.style().models.iter();
            let model = roles.find(|(role, _)| format!("{role:?}") == thing.name());
            let picture = model.map_or(Picture::Icon("cube"), |(_, model)| {
                Picture::Model(model.clone())
            });
            add(
                "Things",
                thing.name(),
                picture,
                "things",
                &format!("(is: {}, at: (0, 0))", thing.0),
            );
        }
        for &[group, label, icon, field, item] in FIXED {
            add(group, label, Picture::Icon(icon), field, item);
        }
        let mut models = context.names(level, IdSource::Models);
        models.sort_by_key(|model| {
            content
                .units
                .iter()
                .any(|kind| kind.model.as_str() == model)
        });
        for model in &models {
            let item = format!("(model: {}, at: (0, 0))", quoted(model));
            add(
                "Props",
                super::model_name(model),
                Picture::Model(model.as_str().into()),
                "props",
                &item,
            );
        }
        for id in context.names(level, IdSource::Prefabs) {
            let item = format!("(prefab: {}, at: (0, 0))", quoted(&id));
            add(
                "Prefabs",
                &id,
                prefab_picture(&id, level, content),
                "place",
                &item,
            );
        }
        for (group, field, icon, shape) in [
            ("Shapes", "volumes", "cube", schema::VOLUME),
            ("Shapes", "ground", "mountains", schema::GROUND),
            ("Lights", "lights", "lightbulb", schema::LIGHT),
        ] {
            let can_be_made =
                |it: &&VariantSchema| it.name() != "Mesh" || !context.folder.gltf_files.is_empty();
            for it in variants(shape).iter().filter(can_be_made) {
                add(group, it.name(), Picture::Icon(icon), field, it.0);
            }
        }
        // A prefab holds only some lists, and no dialogue for a person to begin with.
        let is_a_level = has_list(context.fields, "dialogue");
        all.retain(|it| {
            let fits =
                has_list(context.fields, it.field) || matches!(it.field, "patrol" | "goes_to");
            is_a_level || (fits && !matches!(it.label.as_str(), "Person" | "Mesh"))
        });
        all
    }

    /// Returns the item with the scale at which a glTF prop fits a cell, since a file may be in any unit.
    pub fn fitted(mut self, content: &Content) -> Self {
        if let (Picture::Model(model), "props") = (&self.picture, self.field)
            && GltfMesh::is_gltf_path(model)
            && let Some(figure) = content.preview_figure(model)
        {
            let mut item = RonTree::new(self.item);
            let decimals = (2.0 - figure.scale.log10()).max(0.0) as usize;
            item.set("scale", &format!("{:.decimals$}", figure.scale));
            self.item = item.text;
        }
        self
    }

    /// Whether the item is a part of the selected unit's entry, such as its route.
    pub fn is_for_the_selected(&self) -> bool {
        matches!(self.field, "patrol" | "goes_to") || self.is_an_escort()
    }

    fn is_an_escort(&self) -> bool {
        let tree = RonTree::new(self.item.clone());
        tree.get("is").is_some_and(|it| it.word == "Escort")
    }

    pub fn shapes_the_ground(&self) -> bool {
        self.field == "ground"
    }

    pub fn hint(&self) -> &'static str {
        match self.field {
            "patrol" => "Select a pack, then click each place that it walks to.",
            "goes_to" => "Select an ally, then click the place that it walks to.",
            "objectives" if self.is_an_escort() => {
                "Select an ally, then click the place that it must reach."
            }
            "volumes" | "ground" => "Drag to draw it.",
            "jumps" => "Drag from where it starts to where it lands.",
            _ => "Click to put it down.",
        }
    }
}

fn unit_entry(kind: &UnitKind, side: Side) -> String {
    let is_a_pack = side == Side::Enemy && kind.size == 1 && !kind.is_a_boss();
    let count = if is_a_pack {
        format!(", count: {NEW_PACK_SIZE}")
    } else {
        String::new()
    };
    format!("(kind: {}, at: (0, 0){count})", quoted(kind.id.as_str()))
}

/// Returns a prefab's first prop, or else its first unit.
fn prefab_picture(id: &str, level: &RonTree, content: &Content) -> Picture {
    let own = level.own_prefab(id).and_then(|path| level.text_at(&path));
    let text = own.unwrap_or_else(|| &content.prefabs.source(&id.into()).text);
    let prefab = RonTree::new(text.into());
    let prop = prefab
        .get("props.0.model")
        .map(|it| it.word.as_str().into());
    let unit = || {
        Some(
            content
                .units
                .get(&prefab.get("enemies.0.kind")?.word.as_str().into())?
                .model
                .clone(),
        )
    };
    prop.or_else(unit)
        .map_or(Picture::Icon("stack"), Picture::Model)
}

fn variants(shape: ValueShape) -> &'static [VariantSchema] {
    match shape {
        ValueShape::OneOf(variants) => variants,
        _ => &[],
    }
}

impl RonTree {
    /// Puts a palette item down by a drag, and returns its path. A patrol's stop needs its pack to
    /// be `selected`, and a goal its ally.
    pub fn place_item(
        &mut self,
        palette_item: &PaletteItem,
        from: Vec2,
        to: Vec2,
        selected: &str,
        context: &EditContext,
    ) -> Option<String> {
        let path = match palette_item.field {
            "patrol" => {
                let pack = Some(MapPosition::owner_of(selected))
                    .filter(|owner| owner.starts_with("enemies."))?;
                let list = format!("{pack}.patrol");
                if self.items(&list).is_empty() {
                    // The pack's own cell is the first stop, so that one click makes a route out
                    // and back.
                    let post = self.get(pack)?.get("at")?.point()?;
                    self.push(&list, &pair(post));
                }
                self.push(&list, &palette_item.item)
            }
            "goes_to" => {
                let ally = Some(MapPosition::owner_of(selected))
                    .filter(|owner| owner.starts_with("allies."))?;
                let path = format!("{ally}.goes_to");
                self.set(&path, &palette_item.item);
                path
            }
            "objective" => {
                self.set(palette_item.field, &palette_item.item);
                palette_item.field.into()
            }
            list => self.push(list, &palette_item.item),
        };
        let entry = self.get(&path)?.clone();
        let (far_end, is_a_drag) = (
            ["to", "aim"]
                .into_iter()
                .find(|key| entry.get(key).is_some()),
            from.distance(to) >= MIN_DRAG,
        );
        let snaps = !matches!(
            palette_item.field,
            "props" | "volumes" | "ground" | "lights" | "place"
        );
        let [first, last] = [from, to]
            .map(|end| kept_in_sight(Cell::containing(end).centre(), snaps, self.map_size()));
        if entry.get("size").is_some() && is_a_drag {
            self.set_point(&format!("{path}.at"), first.midpoint(last));
            self.set_point(&format!("{path}.size"), (last - first).abs() + 1.0);
        } else if entry.get("radius").and_then(RonNode::number).is_some() && is_a_drag {
            self.move_near(context.fields, &path, first);
            self.set(
                &format!("{path}.radius"),
                &number((from.distance(to) * 10.0).round() / 10.0),
            );
        } else if let Some(key) = far_end.filter(|_| is_a_drag) {
            self.move_near(context.fields, &path, first);
            self.set_point(&format!("{path}.{key}"), last);
        } else {
            self.move_near(
                context.fields,
                &path,
                if palette_item.field == "props" {
                    to
                } else {
                    last
                },
            );
        }
        if entry.word_at("is") == "Escort" && selected.starts_with("allies.") {
            let ally = MapPosition::owner_of(selected);
            let id = self.label_unit(ally);
            self.set(&format!("{path}.is.unit"), &quoted(&id));
            self.set_point(&format!("{ally}.goes_to"), last);
        }
        // A new gate is opened by the newest lever, plate or brazier.
        let newest_flag = self
            .items("things")
            .iter()
            .rev()
            .find_map(|thing| thing.get("is.sets"));
        if let Some(flag) = newest_flag
            .filter(|_| entry.word_at("is") == "Gate")
            .map(|it| quoted(&it.word))
        {
            self.push(&format!("{path}.when"), &flag);
        }
        self.fill_blanks(&path, last, context);
        self.make_room_for(&path, context);
        Some(path)
    }
}
