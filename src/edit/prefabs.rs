//! Making a prefab of a selection, and moving a prefab between a level and a file of its own.

use std::io;
use std::path::Path;

use bevy::math::Vec2;

use super::map::Ground;
use super::naming::{free_id, id_for};
use super::schema::{IdSource, PREFAB, has_list, is_same_id};
use super::selection::{list_and_index, pivot_of};
use super::{Document, EditContext, RonTree, Selection, model_name, pair, quoted};
use crate::content::{Content, Id, write_atomic, write_new};
use crate::grid::Terrain;

impl RonTree {
    /// Replaces a selection with a prefab of it, and returns the path of the placing. Whatever no prefab
    /// can hold stays as it is.
    pub fn make_prefab(&mut self, selection: &Selection, context: &EditContext) -> Option<String> {
        let mut level = self.clone();
        let mut selection = level.write_out_letters(selection, context, |_| true);
        selection.entries.retain(|path| {
            has_list(PREFAB, list_and_index(path).0) && level.root.word_at(path) != "Mesh"
        });
        let clip = level.copy(&selection, context)?;
        let middle = pivot_of(clip.bounds);
        let clip = clip.moved(-middle);

        let mut prefab = RonTree::new("(\n    id: \"\",\n)".into());
        add_shapes(&mut prefab, &clip.ground);
        let mut entries = Vec::from_iter(clip.entries().entries);
        entries.sort_by(|a, b| list_and_index(a).cmp(&list_and_index(b)));
        for path in &entries {
            prefab.push(list_and_index(path).0, clip.tree.text_at(path)?);
        }
        let first = entries.first().and_then(|path| clip.tree.get(path));
        let stem = ["model", "kind", "is"]
            .iter()
            .find_map(|key| id_for(model_name(first?.word_at(key))));
        let stem = format!("{}_group", stem.unwrap_or("ground".into()));
        let id = quoted(&free_id(&stem, &context.names(self, IdSource::Prefabs)));
        prefab.set("id", &id);

        level.delete_selection(context.fields, &selection);
        level.push("prefabs", &indented(&prefab.text));
        let path = level.push("place", &format!("(prefab: {id}, at: {})", pair(middle)));
        *self = level;
        Some(path)
    }

    /// Returns the path of the level's own prefab of that id.
    pub fn own_prefab(&self, id: &str) -> Option<String> {
        let index = self
            .ids_in("prefabs")
            .iter()
            .position(|own| is_same_id(own, id))?;
        Some(format!("prefabs.{index}"))
    }

    /// Returns the path at which a prefab can be edited. One from a file is copied into the level first.
    pub fn editable_prefab(&mut self, id: &str, content: &Content) -> Option<String> {
        self.own_prefab(id).or_else(|| {
            let id = &content.prefabs.get(&id.into())?.id;
            let file = RonTree::new(content.prefabs.source(id).text.clone());
            Some(self.push("prefabs", &indented(file.text_at("")?)))
        })
    }
}

/// Indents a prefab as an item of a level's list.
fn indented(prefab: &str) -> String {
    prefab.replace('\n', "\n        ")
}

/// Adds a prefab's volumes and plateaus for some ground, since a prefab has no rows of its own.
fn add_shapes(prefab: &mut RonTree, ground: &[Ground]) {
    let mut ground = ground.to_vec();
    ground.sort_by_key(|it| (it.cell.y, it.cell.x));
    let is_next = |a: &Ground, b: &Ground| b.cell.centre() - a.cell.centre() == Vec2::X;
    let place = |run: &[Ground]| {
        let middle = run[0]
            .cell
            .centre()
            .midpoint(run[run.len() - 1].cell.centre());
        format!("at: {}, size: ({}, 1)", pair(middle), run.len())
    };
    for run in ground
        .chunk_by(|a, b| is_next(a, b) && a.height == b.height)
        .filter(|run| run[0].height > 0)
    {
        prefab.push(
            "ground",
            &format!("Plateau({}, height: {})", place(run), run[0].height),
        );
    }
    for run in ground
        .chunk_by(|a, b| is_next(a, b) && a.terrain == b.terrain)
        .filter(|run| run[0].terrain != Terrain::Floor)
    {
        prefab.push(
            "volumes",
            &format!("Box({}, terrain: {:?})", place(run), run[0].terrain),
        );
    }
}

impl Document {
    /// Moves the level's own prefab of that id to a file, for all the levels of its folder. It goes back
    /// into the file that it came from, if that is one of the folder's.
    pub fn share_prefab(&mut self, id: &str) -> io::Result<()> {
        let folder = self
            .folder()
            .ok_or(io::Error::other("save the level first"))?;
        let path = self.tree().own_prefab(id).ok_or(io::ErrorKind::NotFound)?;
        let text = self.tree().text_at(&path).unwrap_or_default();
        let margin = text
            .lines()
            .last()
            .map_or("", |line| &line[..line.len() - line.trim_start().len()]);
        let text = text.replace(&format!("\n{margin}"), "\n");
        let (prefabs, id) = (&self.content.prefabs, Id::from(id));
        let source = prefabs.get(&id).map(|_| prefabs.source(&id));
        match source.filter(|source| Path::new(&source.name).starts_with(&folder)) {
            Some(source) => {
                let mut file = RonTree::new(source.text.clone());
                file.set("", &text);
                write_atomic(source.name.as_ref(), file.text.as_bytes())?;
            }
            None => {
                let name = format!("{}.prefab.ron", id_for(id.as_str()).unwrap_or("my".into()));
                write_new(
                    &folder.join("assets").join(name),
                    format!("{text}\n").as_bytes(),
                )?;
            }
        }
        self.draft.set_scope(None);
        self.draft.edit(|tree| tree.remove(&path));
        Ok(())
    }
}
