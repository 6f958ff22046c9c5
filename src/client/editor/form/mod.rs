//! The form on the right. It is built from the schema, and shows the fields of the selection or
//! else of the whole file.

mod curves;
mod picks;
mod values;

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Ui};

use super::commands::Command;
use super::toolbar::Saver;
use super::{Editor, panels};
use crate::client::state::{EditorRequest, Request};
use crate::client::widgets::theme;
use crate::content::counted;
use crate::edit::schema::{FieldSchema, LEGEND_ENTRY, ValueShape, required};
use crate::edit::{EditContext, MapPosition, RonNode, RonTree, model_name, title};
use crate::step::Queue;

/// A longer list shows only this many entries. The rest are picked on the map.
const MAX_LISTED: usize = 100;

/// An edit, which may return the path of the value to select afterwards.
type FormEdit = Box<dyn FnOnce(&mut RonTree, &EditContext) -> Option<String>>;

struct Form<'a> {
    tree: &'a RonTree,
    context: &'a EditContext,
    /// Whether the file has yet to be saved, so that nothing names its id.
    is_new: bool,
    selected: &'a str,
    /// The position that a newly added value is placed at, if it has one.
    near: Vec2,
    /// The edit that was made in this frame, with the name of its gesture.
    change: Option<(String, FormEdit)>,
    action: Option<FormAction>,
}

enum FormAction {
    Select(Option<String>),
    Command(Command),
    Request(EditorRequest),
    /// Shows the dialogue, with this line selected.
    Talk(String),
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
    if !editor.document.tree().is_valid {
        return Ok(());
    }
    let context = editor.context();
    // A letter has the form of the entry that it stands for, and becomes that entry when it is edited.
    let letter = editor.letter().and_then(|cell| {
        let (_, entry) = editor
            .tree()
            .letters()
            .into_iter()
            .find(|&(at, _)| at == cell)?;
        let mut written = editor.tree().clone();
        let path = written.write_out_letter(cell, &context.content)?;
        Some((written, path, format!("legend.{entry}")))
    });
    let (tree, selected) = match &letter {
        Some((written, path, _)) => (written, path.as_str()),
        None => (editor.tree(), editor.selected.as_deref().unwrap_or("")),
    };
    let (owner, kind) = (MapPosition::owner_of(selected), editor.document.kind);
    let own_place = tree
        .get(owner)
        .and_then(|entry| entry.get("at")?.point())
        .filter(|_| !owner.is_empty());
    let mut form = Form {
        tree,
        context: &context,
        is_new: editor.document.is_unnamed && editor.placing.is_none(),
        selected,
        near: own_place.map_or((tree.map_size() / 2).as_vec2(), |at| at + Vec2::ONE),
        change: None,
        action: None,
    };
    let whole = if editor.placing.is_some() {
        "prefab"
    } else {
        kind.noun()
    };
    panels::right(ctx, |ui| {
        if editor.placing.is_some() {
            panels::muted_text(
                ui,
                &format!(
                    "You are editing the prefab {}. Every placing of it changes.",
                    tree.root.word_at("id")
                ),
            );
            form.commands(ui, &[Command::LeavePrefab]);
        }
        let entry = tree
            .get(owner)
            .filter(|_| owner.contains('.') && !kind.is_an_asset());
        if entry.is_none() && !editor.selection.is_a_group() {
            return form.whole(ui, whole, kind.is_an_asset());
        }
        if panels::chip(ui, &format!("‹ The whole {whole}"), false) {
            form.action = Some(FormAction::Select(None));
        }
        form.commands(ui, &Command::for_selection(editor));
        match entry {
            Some(entry) => form.entry(ui, owner, entry),
            None => group(ui, editor),
        }
        if let Some((.., legend)) = &letter {
            panels::muted_text(
                ui,
                "It is drawn as a letter. An edit here writes it out as an entry of its own.",
            );
            if panels::chip(ui, "Edit every letter like it", false) {
                form.action = Some(FormAction::Select(Some(legend.clone())));
            }
        }
    });

    let Form { change, action, .. } = form;
    let is_under_way = ctx.input(|input| input.pointer.any_down())
        || ctx.memory(|memory| memory.focused().is_some());
    if let Some((name, change)) = change {
        editor.write_out_letter(&name);
        if let Some(path) = editor
            .document
            .draft
            .continue_gesture(&name, |tree| change(tree, &context))
        {
            editor.select(Some(path));
        }
    }
    if !is_under_way && !editor.pointer.is_dragging() {
        editor.document.draft.end_gesture();
    }
    let level = match action {
        Some(FormAction::EditLevel(location)) => {
            editor.document.editable_level(location, &saver.data)
        }
        Some(FormAction::NewLevel(location)) => editor.document.add_level(location, &saver.data),
        other => {
            match other {
                Some(FormAction::Select(path)) => editor.select(path),
                Some(FormAction::Command(command)) => editor.commands.push((command, None)),
                Some(FormAction::Request(request)) => requests.push_back(Request::Edit(request)),
                Some(FormAction::Talk(line)) => {
                    editor.shows_dialogue = true;
                    editor.select(Some(line));
                }
                _ => {}
            }
            return Ok(());
        }
    };
    match level {
        Ok(path) => requests.push_back(Request::Edit(EditorRequest::OpenNested(path))),
        Err(error) => saver.report_failure(&error),
    }
    Ok(())
}

/// Lists what a group holds.
fn group(ui: &mut Ui, editor: &Editor) {
    let selection = &editor.selection;
    let counts = [
        (selection.entries.len() + selection.letters.len(), "thing"),
        (selection.ground.len(), "cell"),
    ];
    let counts = counts.into_iter().filter(|&(count, _)| count > 0);
    panels::heading(
        ui,
        &Vec::from_iter(counts.map(|(count, noun)| counted(count as u32, noun))).join(" and "),
    );
    panels::muted_text(ui, "Drag any of it to move it all.");
    for path in selection.entries.iter().take(MAX_LISTED) {
        ui.label(summary(editor.tree(), path));
    }
}

impl Form<'_> {
    /// Shows the file's own fields. In a level or a world, each entry of a list has a page of its own.
    fn whole(&mut self, ui: &mut Ui, noun: &str, is_one_page: bool) {
        panels::heading(ui, &title(noun));
        for field in self.context.fields {
            match field.shape {
                ValueShape::List(
                    ValueShape::Record(_) | ValueShape::OneOf(_) | ValueShape::Cell,
                    new,
                ) if !is_one_page => self.contents(ui, field.name, new),
                _ => self.field(ui, "", field, &self.tree.root),
            }
        }
    }

    fn commands(&mut self, ui: &mut Ui, commands: &[Command]) {
        let mut chosen = None;
        panels::chips(
            ui,
            &mut chosen,
            commands.iter().map(|&it| (it.label(), Some(it))),
        );
        self.action = chosen.map(FormAction::Command).or(self.action.take());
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
                    Box::new(move |world, _| Some(world.add_location(at))),
                ));
            }
            (true, _) => self.add(list, new, true),
        }
    }

    fn entry(&mut self, ui: &mut Ui, path: &str, entry: &RonNode) {
        panels::heading(ui, &summary(self.tree, path));
        match self.tree.shape_at(self.context.fields, path) {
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
        if let Some(prefab) = entry
            .get("prefab")
            .and_then(|id| self.tree.own_prefab(&id.word))
        {
            const NAME: FieldSchema = required("id", ValueShape::Text);
            panels::heading(ui, "Its prefab");
            self.tree
                .get(&prefab)
                .inspect(|node| self.field(ui, &prefab, &NAME, node));
        }
        let talk = entry.get("is.talk").or(entry.get("talk"));
        let line = talk.and_then(|talk| {
            self.tree
                .items("dialogue")
                .iter()
                .find(|it| it.word_at("id") == talk.word)
        });
        if let Some(line) = line {
            panels::muted_text(ui, &format!("“{}”", line.word_at("text")));
            if panels::chip(ui, "Edit the talk", true) {
                self.action = Some(FormAction::Talk(format!("dialogue.{}", line.key)));
            }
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

    fn edit(
        &mut self,
        path: &str,
        change: impl FnOnce(&mut RonTree, &str, &EditContext) + 'static,
    ) {
        let own = path.to_owned();
        let change = move |tree: &mut RonTree, context: &EditContext| {
            change(tree, &own, context);
            None
        };
        self.change = Some((path.into(), Box::new(change)));
    }

    fn set(&mut self, path: &str, value: String) {
        self.edit(path, move |tree, path, _| tree.set(path, &value));
    }

    fn add(&mut self, list: &str, item: &str, selects_it: bool) {
        let (own, item, near) = (list.to_owned(), item.to_owned(), self.near);
        let change = move |tree: &mut RonTree, context: &EditContext| {
            let path = tree.add_item(&own, &item, near, context);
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
    if entry.get("from").and(entry.get("to")).is_some() {
        return format!("{} – {}", entry.word_at("from"), entry.word_at("to"));
    }
    if let Some(text) = entry.get("text").filter(|_| path.starts_with("dialogue.")) {
        return format!("“{}”", text.word.lines().next().unwrap_or_default());
    }
    let words = [
        "name", "title", "kind", "is", "thing", "model", "prop", "prefab", "id", "",
    ]
    .map(|key| match key {
        "model" | "prop" => model_name(entry.word_at(key)),
        _ => entry.word_at(key),
    });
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
