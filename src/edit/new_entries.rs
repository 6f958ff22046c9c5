//! Adding values so that they start valid: with names that exist, ids that are free, and places on the map.

use bevy::math::Vec2;

use super::naming::free_id;
use super::schema::{
    FieldSchema, IdSource, SiblingRule, ValueShape, VariantSchema, WhenAbsent, has_list,
    targetings_for, with_style_models,
};
use super::{EditContext, MapPosition, RonTree, pair, quoted};

impl RonTree {
    /// Adds an item to a list, near a point, and returns its path.
    pub fn add_item(
        &mut self,
        list: &str,
        item: &str,
        near: Vec2,
        context: &EditContext,
    ) -> String {
        let path = self.push(list, &with_style_models(item, &context.content));
        self.settle(&path, near, context);
        path
    }

    /// Adds the schema's new item to one of the file's own lists, if it has that list.
    pub fn add_usual_item(
        &mut self,
        list: &str,
        near: Vec2,
        context: &EditContext,
    ) -> Option<String> {
        match context
            .fields
            .iter()
            .find(|field| field.name == list)?
            .shape
        {
            ValueShape::List(_, new) => Some(self.add_item(list, new, near, context)),
            _ => None,
        }
    }

    /// Gives a field that is left out its first value.
    pub fn add_field(&mut self, path: &str, value: &str, near: Vec2, context: &EditContext) {
        self.set(path, &with_style_models(value, &context.content));
        self.settle(path, near, context);
        if let Some(entry) = path.strip_suffix(".id") {
            self.label_unit(entry);
        }
    }

    /// Adds an optional field with the schema's first value, and obeys its rule for a sibling.
    pub fn add_optional_field(
        &mut self,
        path: &str,
        field: FieldSchema,
        near: Vec2,
        context: &EditContext,
    ) {
        let WhenAbsent::Unset(first) = field.absent else {
            return;
        };
        self.add_field(path, first, near, context);
        let sibling = |name: &str| [&path[..path.len() - field.name.len()], name].concat();
        match field.sibling {
            Some(SiblingRule::Excludes(name)) => self.remove(&sibling(name)),
            Some(SiblingRule::Needs(name)) if self.get(&sibling(name)).is_none() => {
                self.add_field(&sibling(name), r#""""#, near, context)
            }
            _ => {}
        }
    }

    /// Changes a value to another of its variants, and keeps the positions that the two have in common.
    pub fn switch_variant(
        &mut self,
        path: &str,
        variant: VariantSchema,
        near: Vec2,
        context: &EditContext,
    ) {
        let before = self.positions(context.fields);
        self.set(path, variant.0);
        self.settle(path, near, context);
        self.move_positions(context.fields, |position| {
            let is_alike =
                |old: &&MapPosition| old.path == position.path && old.snaps == position.snaps;
            let old = before.iter().find(is_alike)?;
            (position.is_within(path) && !position.is_reference()).then_some(old.at)
        });
        self.make_room_for(MapPosition::owner_of(path), context);
        self.suit_skill_to(variant);
    }

    /// Gives a skill a targeting that suits an event which moves its user. Such a skill has no delay.
    fn suit_skill_to(&mut self, event: VariantSchema) {
        let suitable = targetings_for(event);
        let Some(first) = suitable.first() else {
            return;
        };
        if suitable
            .iter()
            .all(|it| it.name() != self.root.word_at("targeting"))
        {
            self.set("targeting", first.0);
        }
        self.remove("delay");
    }

    fn settle(&mut self, path: &str, near: Vec2, context: &EditContext) {
        self.move_near(context.fields, path, near);
        let positions = self.positions(context.fields).into_iter();
        for position in positions.filter(|it| it.is_within(path) && it.snaps) {
            let to = match position.is_reference() {
                true => self.thing_for(&position, context),
                false => self.free_cell_near(&position, context),
            };
            self.set_point(&position.path, to);
        }
        self.fill_blanks(path, near, context);
    }

    /// Returns the cell of the nearest gate or person for a deed to name, which is added if there is none.
    fn thing_for(&mut self, reference: &MapPosition, context: &EditContext) -> Vec2 {
        let (kind, new) = match reference.path.ends_with(".person") {
            true => ("Person", r#"(is: Person(talk: ""), at: (0, 0))"#),
            false => ("Gate", "(is: Gate, at: (0, 0))"),
        };
        if self
            .items("things")
            .iter()
            .all(|thing| thing.word_at("is") != kind)
        {
            self.add_item("things", new, reference.at, context);
        }
        let things = self
            .items("things")
            .iter()
            .filter(|thing| thing.word_at("is") == kind);
        let gap = |at: &Vec2| at.distance(reference.at);
        let cells = things.filter_map(|thing| thing.get("at")?.point());
        cells
            .min_by(|a, b| gap(a).total_cmp(&gap(b)))
            .unwrap_or(reference.at)
    }

    /// Fills in each name under `path` that is empty, and makes its own id one that is free.
    pub(super) fn fill_blanks(&mut self, path: &str, near: Vec2, context: &EditContext) {
        let is_an_entry = matches!(
            path.rsplit('.').nth(1),
            Some("locations" | "events" | "dialogue")
        );
        if is_an_entry {
            let id = free_id(self.id_at(path), &self.ids_beside(path));
            self.set(&format!("{path}.id"), &quoted(&id));
        }
        let mut blanks = Vec::new();
        self.visit(context.fields, &mut |inner, shape, node| {
            if let (ValueShape::Pick(source), "") = (shape, node.word.as_str()) {
                blanks.extend(
                    MapPosition::lies_within(inner, path).then(|| (inner.to_owned(), source)),
                );
            }
        });
        for (blank, source) in blanks {
            if let Some(name) = self.name_for(&blank, source, near, context) {
                self.set(&blank, &quoted(&name));
            }
        }
        if path.starts_with("warbands.") && self.get("battleground").is_none() {
            self.set("battleground", r#""builtin:ambush""#);
        }
    }

    /// Returns a name for the empty value at `path`. What it needs is added if the file lacks it.
    fn name_for(
        &mut self,
        path: &str,
        source: IdSource,
        near: Vec2,
        context: &EditContext,
    ) -> Option<String> {
        let names = context.names(self, source);
        let mut add = |list: &str| {
            let path = self.add_usual_item(list, near, context)?;
            Some(self.id_at(&path).to_owned())
        };
        match source {
            IdSource::Own(list @ ("dialogue" | "events")) => add(list),
            IdSource::Own(list) if path.ends_with(".to") && names.len() < 2 => add(list),
            IdSource::Own(_) if path.ends_with(".to") => names.last().cloned(),
            IdSource::Flags => Some(self.new_flag(path, &names)),
            IdSource::Conditions => Some(names.first().cloned().unwrap_or("flag".into())),
            IdSource::Labels => self.unit_for(path, near, context),
            _ => {
                // A list takes no name twice.
                let list = self.items(path.rsplit_once('.').map_or("", |(list, _)| list));
                names
                    .into_iter()
                    .find(|name| list.iter().all(|it| it.word != *name))
            }
        }
    }

    /// Returns the id of a unit that suits the objective, event or deed whose field is at `path`.
    fn unit_for(&mut self, path: &str, near: Vec2, context: &EditContext) -> Option<String> {
        let variant = path.rsplit_once('.')?.0;
        let (list, new) = match self.root.word_at(variant) {
            "Protect" | "Escort" | "Send" | "Reaches" => {
                ("allies", r#"(kind: "pedlar", at: (0, 0))"#)
            }
            _ => ("enemies", r#"(kind: "draugr", at: (0, 0))"#),
        };
        if self.items(list).is_empty() && has_list(context.fields, list) {
            self.add_item(list, new, near - 3.0 * Vec2::X, context);
        }
        let entry = format!("{list}.{}", self.items(list).len().checked_sub(1)?);
        let goal = self
            .get(variant)
            .filter(|it| it.word == "Escort")
            .and_then(|it| it.get("at")?.point());
        if let Some(goal) = goal.filter(|_| self.get(&format!("{entry}.goes_to")).is_none()) {
            self.set(&format!("{entry}.goes_to"), &pair(goal));
        }
        Some(self.label_unit(&entry))
    }
}
