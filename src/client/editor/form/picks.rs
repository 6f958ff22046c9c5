//! The widgets for values that name something: an asset, a unit, a line or a flag. None is typed.

use std::path::PathBuf;

use bevy_egui::egui::{self, Ui};

use super::values::{NEEDS_A_FILE, typed};
use super::{Form, FormAction, summary};
use crate::client::editor::panels::{self, named};
use crate::client::state::EditorRequest;
use crate::content::{Content, builtin_path, file_name};
use crate::edit::schema::{IdSource, ValueShape};
use crate::edit::{DocumentKind, RonNode, flag_in, pair, quoted};

impl Form<'_> {
    pub(super) fn pick(&mut self, ui: &mut Ui, path: &str, source: IdSource, node: &RonNode) {
        match source {
            IdSource::Flags | IdSource::Conditions => self.pick_flag(ui, path, source, &node.word),
            IdSource::Labels => self.pick_unit(ui, path, &node.word),
            _ => self.pick_name(ui, path, source, &node.word),
        }
    }

    fn pick_name(&mut self, ui: &mut Ui, path: &str, source: IdSource, name: &str) {
        if self.context.lacks_file_for(ValueShape::Pick(source)) {
            return panels::muted_text(ui, NEEDS_A_FILE);
        }
        let mut names = self.context.names(self.tree, source);
        let (count, kind) = (names.len(), kind_of(source));
        if let Some(file) = kind.and_then(|kind| file_of(kind, name, &self.context.content))
            && named(
                ui.button("…").on_hover_text(format!("Edit {name}")),
                ui,
                &format!("edit {path}"),
            )
            .clicked()
        {
            self.action = Some(FormAction::Request(EditorRequest::OpenNested(file)));
        }
        names.extend(match source {
            IdSource::Own("dialogue") => Some("New line".into()),
            IdSource::Own("events") => Some("New event".into()),
            _ => kind.map(|kind| format!("New {}", kind.noun())),
        });
        let near = self.near;
        match (panels::drop_down(ui, path, name, &names), kind) {
            (Some(i), _) if i < count => self.set(path, quoted(&names[i])),
            (Some(_), Some(kind)) => {
                self.action = Some(FormAction::Request(EditorRequest::NewNested(kind)))
            }
            (Some(_), None) => self.edit(path, move |tree, path, context| {
                tree.add_field(path, r#""""#, near, context)
            }),
            (None, _) => {}
        }
    }

    /// Offers every unit of the level. One that has no id is given one as it is picked.
    fn pick_unit(&mut self, ui: &mut Ui, path: &str, label: &str) {
        let units = self.tree.unit_entries();
        let describe = |unit: &String| {
            let at = self
                .tree
                .get(&format!("{unit}.at"))
                .and_then(RonNode::point);
            match self.tree.root.word_at(&format!("{unit}.id")) {
                "" => format!(
                    "{} {}",
                    summary(self.tree, unit),
                    at.map_or("(letters)".into(), pair)
                ),
                id => id.into(),
            }
        };
        if let Some(i) =
            panels::drop_down(ui, path, label, &Vec::from_iter(units.iter().map(describe)))
        {
            let unit = units[i].clone();
            self.edit(path, move |tree, path, _| {
                let id = tree.label_unit(&unit);
                tree.set(path, &quoted(&id));
            });
        }
    }

    fn pick_flag(&mut self, ui: &mut Ui, path: &str, source: IdSource, written: &str) {
        let (flag, is_negated) = (flag_in(written).to_owned(), written.trim().starts_with('!'));
        let write = |flag: &str, is_negated: bool| {
            quoted(&format!("{}{flag}", if is_negated { "!" } else { "" }))
        };
        if source == IdSource::Conditions
            && named(
                ui.selectable_label(is_negated, "not"),
                ui,
                &format!("not {path}"),
            )
            .clicked()
        {
            self.set(path, write(&flag, !is_negated));
        }
        let renamed = egui::Id::new("renamed flag");
        let is_renaming = ui
            .data(|data| data.get_temp::<String>(renamed))
            .is_some_and(|it| it == path);
        let button = ui
            .selectable_label(is_renaming, "…")
            .on_hover_text("Rename the flag in this file");
        if named(button, ui, &format!("rename {path}")).clicked() {
            ui.data_mut(|data| {
                data.insert_temp(
                    renamed,
                    if is_renaming {
                        String::new()
                    } else {
                        path.into()
                    },
                )
            });
        }
        if is_renaming {
            if let Some(new) = typed(ui, path, ValueShape::Text, &flag) {
                self.edit(path, move |tree, _, context| {
                    tree.rename_flag(context.fields, &flag, &new)
                });
            }
            return;
        }
        let known = self.context.names(self.tree, source);
        if let Some(i) = panels::drop_down(
            ui,
            path,
            &flag,
            &[&known[..], &["New flag".into()]].concat(),
        ) {
            let flag = known
                .get(i)
                .cloned()
                .unwrap_or_else(|| self.tree.new_flag(path, &known));
            self.set(path, write(&flag, is_negated));
        }
    }
}

/// Returns the kind of file that defines such names, if there is an editor for it.
fn kind_of(source: IdSource) -> Option<DocumentKind> {
    Some(match source {
        IdSource::Heroes | IdSource::Kinds(_) => DocumentKind::Unit,
        IdSource::Skills => DocumentKind::Skill,
        IdSource::Statuses => DocumentKind::Status,
        IdSource::Feats => DocumentKind::Feat,
        IdSource::Relics => DocumentKind::Relic,
        IdSource::Particles => DocumentKind::Particles,
        _ => return None,
    })
}

/// Returns the path at which an asset can be edited.
fn file_of(kind: DocumentKind, id: &str, content: &Content) -> Option<PathBuf> {
    macro_rules! source_in {
        ($catalog:ident) => {
            content
                .$catalog
                .source(&content.$catalog.get(&id.into())?.id)
        };
    }
    let source = match kind {
        DocumentKind::Unit => source_in!(units),
        DocumentKind::Skill => source_in!(skills),
        DocumentKind::Status => source_in!(statuses),
        DocumentKind::Feat => source_in!(feats),
        DocumentKind::Relic => source_in!(relics),
        DocumentKind::Particles => source_in!(particles),
        DocumentKind::Level | DocumentKind::World => return None,
    };
    // An edited file's own folder is absolute, and the names of the game's assets are not.
    let path = PathBuf::from(&source.name);
    Some(if path.is_absolute() {
        path
    } else {
        builtin_path(&file_name(&path))
    })
}
