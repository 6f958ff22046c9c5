//! Adding values so that they start valid: with names that exist, ids that are free, and places on the map.

use bevy::math::Vec2;

use super::map::rectangle;
use super::naming::free_id;
use super::schema::{IdSource, ValueShape, VariantSchema, has_list, with_style_models};
use super::{EditContext, MapPosition, RonTree, pair, quoted};
use crate::grid::{Cell, Terrain, disc};

/// A new entry is moved no farther than this to find a free cell.
const SEARCH_RADIUS: u32 = 12;
const NEW_PLATFORM_SIZE: f32 = 2.0;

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
        match path.rsplit_once('.') {
            // A trigger waits for a place or for an event, and never for both.
            Some((trigger, "on")) if trigger.starts_with("triggers.") => {
                self.remove(&format!("{trigger}.at"))
            }
            Some((trigger, "at"))
                if trigger == MapPosition::owner_of(path) && trigger.starts_with("triggers.") =>
            {
                self.remove(&format!("{trigger}.on"))
            }
            Some((door, "arrive")) if self.get(&format!("{door}.to")).is_none() => {
                self.add_field(&format!("{door}.to"), r#""""#, near, context)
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
        self.make_room_for(MapPosition::owner_of(path));
    }

    fn settle(&mut self, path: &str, near: Vec2, context: &EditContext) {
        self.move_near(context.fields, path, near);
        let positions = self.positions(context.fields).into_iter();
        for position in positions.filter(|it| it.is_within(path) && it.snaps) {
            let to = match position.is_reference() {
                true => self.thing_for(&position, context),
                false => self.free_cell_near(position.at, Some(&position.path), context),
            };
            self.set_point(&position.path, to);
        }
        self.fill_blanks(path, near, context);
    }

    /// Digs a chasm under the track of a new platform, unless it is over one already, or over water.
    pub(super) fn make_room_for(&mut self, entry: &str) {
        let point = |key: &str| self.get(&format!("{entry}.{key}"))?.point();
        let Some((at, by)) = point("at").zip(point("is.by")) else {
            return;
        };
        let far_corner = at + by + Vec2::splat(NEW_PLATFORM_SIZE - 1.0);
        let mut track = self.ground_of(rectangle(
            Cell::containing(at),
            Cell::containing(far_corner),
        ));
        let height = track.first().map_or(0, |it| it.height);
        for it in &mut track {
            it.height = height;
            if it.terrain != Terrain::Water {
                it.terrain = Terrain::Chasm;
            }
        }
        self.set_ground(&track);
    }

    /// Returns the nearest floor on which nothing stands, but perhaps the value at `own`.
    fn free_cell_near(&self, at: Vec2, own: Option<&str>, context: &EditContext) -> Vec2 {
        let positions = self.positions(context.fields).into_iter();
        let positions = positions
            .filter(|it| Some(it.path.as_str()) != own)
            .map(|it| Cell::containing(it.at));
        let taken =
            Vec::from_iter(positions.chain(self.letters().into_iter().map(|(cell, _)| cell)));
        let cells = self
            .ground_of(disc(Cell::containing(at), SEARCH_RADIUS))
            .into_iter();
        let free = cells.filter(|it| it.terrain == Terrain::Floor && !taken.contains(&it.cell));
        let nearest = free
            .map(|it| it.cell.centre())
            .min_by(|a, b| a.distance(at).total_cmp(&b.distance(at)));
        nearest.unwrap_or(at)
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
