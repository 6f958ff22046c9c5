//! The form on the right. It is built from the schema, and shows the fields of the selection or
//! else of the whole file.

mod curves;
mod values;

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Ui};

use super::toolbar::Saver;
use super::{Editor, panels};
use crate::client::state::{EditorRequest, Request};
use crate::client::widgets::theme;
use crate::content::Content;
use crate::edit::schema::{FieldSchema, LEGEND_ENTRY, ValueShape, with_style_models};
use crate::edit::{DocumentKind, MapPosition, RonNode, RonTree, title};
use crate::step::Queue;

/// A longer list shows only this many entries. The rest are picked on the map.
const MAX_LISTED: usize = 100;

/// An edit, which may return the path of the value to select afterwards.
type FormEdit = Box<dyn FnOnce(&mut RonTree) -> Option<String>>;

struct Form<'a> {
    tree: &'a RonTree,
    fields: &'static [FieldSchema],
    content: &'a Content,
    level_names: &'a [String],
    selected: &'a str,
    /// The position that a newly added value is placed at, if it has one.
    near: Vec2,
    /// The edit that was made in this frame, with the name of its gesture.
    change: Option<(String, FormEdit)>,
    action: Option<FormAction>,
}

enum FormAction {
    Select(Option<String>),
    Delete,
    EditLevel(usize),
    NewLevel(usize),
}

pub(super) fn draw(
    mut egui: EguiContexts,
    mut editor: ResMut<Editor>,
    mut requests: ResMut<Queue<Request>>,
    mut saver: Saver,
) -> Result {
    let (ctx, editor) = (egui.ctx_mut()?, &mut *editor);
    let (document, selected) = (&editor.document, editor.selected.as_deref().unwrap_or(""));
    let (tree, owner) = (document.tree(), MapPosition::owner_of(selected));
    if !tree.is_valid {
        return Ok(());
    }
    let own_place = tree
        .get(owner)
        .and_then(|entry| entry.get("at")?.point())
        .filter(|_| !owner.is_empty());
    let mut form = Form {
        tree,
        fields: document.kind.fields(),
        content: &document.content,
        level_names: &editor.background.level_names,
        selected,
        near: own_place.map_or((tree.map_size() / 2).as_vec2(), |at| at + Vec2::ONE),
        change: None,
        action: None,
    };
    panels::right(ctx, |ui| {
        match tree.get(owner).filter(|_| owner.contains('.')) {
            Some(entry) => form.entry(ui, owner, entry, document.kind),
            None => form.whole(ui, document.kind),
        }
    });

    let Form { change, action, .. } = form;
    let is_under_way = ctx.input(|input| input.pointer.any_down())
        || ctx.memory(|memory| memory.focused().is_some());
    if let Some(path) =
        change.and_then(|(name, change)| editor.document.draft.continue_gesture(&name, change))
    {
        editor.select(Some(path));
    }
    if !is_under_way && !editor.pointer.is_dragging() {
        editor.document.draft.end_gesture();
    }
    let level = match action {
        Some(FormAction::EditLevel(location)) => {
            Some(editor.document.editable_level(location, &saver.data))
        }
        Some(FormAction::NewLevel(location)) => {
            Some(editor.document.add_level(location, &saver.data))
        }
        Some(FormAction::Select(path)) => {
            editor.select(path);
            None
        }
        Some(FormAction::Delete) => {
            editor.delete_selected();
            None
        }
        None => None,
    };
    let level = level.and_then(|path| path.inspect_err(|error| saver.report_failure(error)).ok());
    requests.extend(level.map(|path| Request::Edit(EditorRequest::OpenNested(path))));
    Ok(())
}

impl Form<'_> {
    fn whole(&mut self, ui: &mut Ui, kind: DocumentKind) {
        panels::heading(ui, &title(kind.noun()));
        for field in self.fields {
            match field.shape {
                ValueShape::List(
                    ValueShape::Record(_) | ValueShape::OneOf(_) | ValueShape::Cell,
                    new,
                ) => self.contents(ui, field.name, new),
                _ => self.field(ui, "", field, &self.tree.root),
            }
        }
    }

    /// Shows one of the file's top-level lists, whose entries each have a page.
    fn contents(&mut self, ui: &mut Ui, list: &'static str, new: &'static str) {
        let (count, id) = (self.tree.items(list).len(), egui::Id::new("open list"));
        let is_open = ui.data(|data| data.get_temp(id)) == Some(list);
        if panels::fold(ui, &format!("{} ({count})", title(list)), is_open) {
            ui.data_mut(|data| data.insert_temp(id, if is_open { "" } else { list }));
        }
        if !is_open {
            return;
        }
        for path in (0..count.min(MAX_LISTED)).map(|i| format!("{list}.{i}")) {
            if ui
                .add(egui::Button::selectable(false, summary(self.tree, &path)).truncate())
                .clicked()
            {
                self.action = Some(FormAction::Select(Some(path)));
            }
        }
        match (panels::chip(ui, "Add", false), list) {
            (false, _) => {}
            (true, "locations") => {
                let at = Vec2::new(6.0 * count as f32, 8.0);
                self.change = Some((
                    list.into(),
                    Box::new(move |world| Some(world.add_location(at))),
                ));
            }
            (true, _) => self.add(list, new, true),
        }
    }

    fn entry(&mut self, ui: &mut Ui, path: &str, entry: &RonNode, kind: DocumentKind) {
        ui.horizontal(|ui| {
            if panels::chip(ui, &format!("‹ The whole {}", kind.noun()), false) {
                self.action = Some(FormAction::Select(None));
            }
            if panels::chip(ui, "Delete", false) {
                self.action = Some(FormAction::Delete);
            }
        });
        panels::heading(ui, &summary(self.tree, path));
        match self.tree.shape_at(self.fields, path) {
            Some(shape) => self.value(ui, path, shape, entry),
            None if path.starts_with("legend.") => self.legend_entry(ui, path, entry),
            None => panels::muted_text(ui, "This has no form. Edit it in a text editor."),
        }
        if let Some(location) = path
            .strip_prefix("locations.")
            .and_then(|index| index.parse().ok())
        {
            ui.horizontal(|ui| {
                let level = entry.word_at("level");
                if !level.is_empty() && panels::chip(ui, "Edit its level", true) {
                    self.action = Some(FormAction::EditLevel(location));
                }
                if panels::chip(ui, "Make it a new level", level.is_empty()) {
                    self.action = Some(FormAction::NewLevel(location));
                }
            });
        }
        let lines = self.tree.items("dialogue").iter();
        let is_being_renamed = |line: &RonNode| {
            ui.memory(|memory| {
                memory.has_focus(values::text_id(&format!("dialogue.{}.id", line.key)))
            })
        };
        let lines: Vec<_> = lines
            .filter(|line| {
                entry
                    .get("is.talk")
                    .is_some_and(|talk| talk.word == line.word_at("id") || is_being_renamed(line))
            })
            .collect();
        for line in lines {
            let path = format!("dialogue.{}", line.key);
            ui.separator();
            panels::heading(ui, "Says");
            self.tree
                .shape_at(self.fields, &path)
                .inspect(|&shape| self.value(ui, &path, shape, line));
        }
    }

    fn legend_entry(&mut self, ui: &mut Ui, path: &str, entry: &RonNode) {
        panels::muted_text(
            ui,
            &format!(
                "It is the letter '{}' in the map. These fields are shared by every one of them.",
                entry.label
            ),
        );
        if !entry.has_brackets {
            return self.value(ui, path, LEGEND_ENTRY[0].shape, entry);
        }
        for field in LEGEND_ENTRY
            .iter()
            .filter(|field| entry.get(field.name).is_some())
        {
            self.field(ui, path, field, entry);
        }
    }

    fn edit(&mut self, path: &str, change: impl FnOnce(&mut RonTree, &str) + 'static) {
        let own = path.to_owned();
        let change = move |tree: &mut RonTree| {
            change(tree, &own);
            None
        };
        self.change = Some((path.into(), Box::new(change)));
    }

    fn set(&mut self, path: &str, value: String) {
        self.edit(path, move |tree, path| tree.set(path, &value));
    }

    fn add(&mut self, list: &str, item: &str, selects_it: bool) {
        let item = with_style_models(item, self.content);
        let (own, fields, near) = (list.to_owned(), self.fields, self.near);
        let change = move |tree: &mut RonTree| {
            let path = tree.push(&own, &item);
            tree.move_near(fields, &path, near);
            selects_it.then_some(path)
        };
        self.change = Some((list.into(), Box::new(change)));
    }

    fn label_color(&self, path: &str) -> egui::Color32 {
        if self.selected == path {
            theme::AMBER
        } else {
            theme::MUTED
        }
    }
}

/// Returns a few words that tell an entry from the others.
pub(super) fn summary(tree: &RonTree, path: &str) -> String {
    let Some(entry) = tree.get(path) else {
        return String::new();
    };
    let list = title(path.split('.').next().unwrap_or_default());
    if entry.get("from").is_some() {
        return format!("{} – {}", entry.word_at("from"), entry.word_at("to"));
    }
    let words = [
        "name", "kind", "is", "thing", "model", "prop", "prefab", "id", "",
    ]
    .map(|key| entry.word_at(key));
    let number = entry
        .key
        .parse::<usize>()
        .map_or(String::new(), |i| format!(" {}", i + 1));
    let name = words
        .into_iter()
        .find(|word| !word.is_empty())
        .map_or(format!("{}{number}", list.trim_end_matches('s')), title);
    match entry.word_at("count") {
        "" | "1" => name,
        count => format!("{name} × {count}"),
    }
}
