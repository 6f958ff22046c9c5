//! Copying a selection, and pasting it into the same level or another.

use bevy::math::{Rect, Vec2};

use super::map::Ground;
use super::naming::free_id;
use super::positions::kept_in_sight;
use super::schema::{FieldSchema, IdSource, has_list, is_same_id};
use super::selection::{list_and_index, pivot_of};
use super::{EditContext, MapPosition, RonTree, Selection};
use crate::grid::Cell;

/// The lists whose entries are copied with whatever names them.
const NAMED: [(&str, IdSource); 2] = [
    ("dialogue", IdSource::Own("dialogue")),
    ("prefabs", IdSource::Prefabs),
];

#[derive(Clone)]
pub(crate) struct Clip {
    /// The entries, as a file of their own with no map.
    pub(super) tree: RonTree,
    fields: &'static [FieldSchema],
    pub(super) ground: Vec<Ground>,
    pub bounds: Rect,
}

impl Clip {
    /// Returns the entries that were selected, which leaves out those that they only name.
    pub(super) fn entries(&self) -> Selection {
        let lists = self
            .tree
            .root
            .children
            .iter()
            .filter(|list| NAMED.iter().all(|(name, _)| *name != list.key));
        let paths = lists.flat_map(|list| {
            list.children
                .iter()
                .map(|it| format!("{}.{}", list.key, it.key))
        });
        Selection {
            entries: paths.collect(),
            ..Selection::default()
        }
    }

    pub(super) fn moved(mut self, by: Vec2) -> Self {
        self.tree
            .relocate(self.fields, &self.entries(), |at| at + by);
        for it in &mut self.ground {
            it.cell = Cell::containing(it.cell.centre() + by);
        }
        self
    }

    /// Adds each line and prefab of `source` that the entries lead to.
    fn add_named(&mut self, source: &RonTree) {
        for (list, ids) in NAMED {
            let mut taken = Vec::new();
            loop {
                let mentions = self
                    .tree
                    .mentions(self.fields, &[ids])
                    .into_iter()
                    .map(|(_, id)| id);
                let inner = self
                    .tree
                    .items("prefabs")
                    .iter()
                    .filter_map(|prefab| prefab.get("place"));
                let inner = inner
                    .flat_map(|place| &place.children)
                    .map(|it| it.word_at("prefab").to_owned());
                let wanted = Vec::from_iter(mentions.chain(inner));
                let is_due = |(i, id): &(usize, String)| {
                    !taken.contains(i) && wanted.iter().any(|it| is_same_id(it, id))
                };
                let Some((i, _)) = source.ids_in(list).into_iter().enumerate().find(is_due) else {
                    break;
                };
                taken.push(i);
                self.tree.push(
                    list,
                    source.text_at(&format!("{list}.{i}")).unwrap_or_default(),
                );
            }
        }
    }

    /// Renames each line and prefab whose id means something else in `target`.
    fn avoid_ids_of(&mut self, target: &RonTree) {
        for (list, source) in NAMED {
            let clashes = |own: &RonTree, (i, id): &(usize, String)| {
                target.ids_in(list).contains(id)
                    && !target.has_item(list, own.text_at(&format!("{list}.{i}")))
            };
            // A renaming changes the lines that lead to it, which may then clash in their turn.
            while let Some((_, old)) = self
                .tree
                .ids_in(list)
                .into_iter()
                .enumerate()
                .find(|it| clashes(&self.tree, it))
            {
                let own = self.tree.ids_in(list);
                let new =
                    super::quoted(&free_id(&old, &[target.ids_in(list), own.clone()].concat()));
                let sharing = (0..own.len())
                    .filter(|&i| own[i] == old)
                    .map(|i| format!("{list}.{i}.id"));
                for path in self
                    .tree
                    .references(self.fields, source, &old)
                    .into_iter()
                    .chain(sharing)
                {
                    self.tree.set(&path, &new);
                }
            }
        }
    }
}

impl RonTree {
    /// Copies a selection, unless nothing in it has a place. Letters become entries, which need no legend.
    pub fn copy(&self, selection: &Selection, context: &EditContext) -> Option<Clip> {
        let mut source = self.clone();
        let mut clip = Clip {
            tree: RonTree::new("(\n)".into()),
            fields: context.fields,
            ground: self.ground_of(selection.ground.iter().copied()),
            bounds: self.bounds_of(context.fields, selection)?,
        };
        let mut entries = Vec::from_iter(
            source
                .write_out_letters(selection, context, |_| true)
                .entries,
        );
        entries.sort_by(|a, b| list_and_index(a).cmp(&list_and_index(b)));
        for path in entries {
            // A road would only join the same two places again.
            let (list, _) = list_and_index(&path);
            if has_list(context.fields, list) && !matches!(list, "roads" | "dialogue") {
                clip.tree.push(list, source.text_at(&path)?);
            }
        }
        clip.add_named(self);
        Some(clip)
    }

    /// Pastes a clip with its middle on a point, or as near to that as keeps it on the map. Returns what
    /// was added. Whatever this kind of file has no list for is left out.
    pub fn paste(&mut self, clip: &Clip, at: Vec2, context: &EditContext) -> Selection {
        let mut clip = clip
            .clone()
            .moved(self.shift_on_map(clip.bounds, at - pivot_of(clip.bounds)));
        clip.avoid_ids_of(self);
        self.set_ground(&clip.ground);
        let ground = self.ground_of(clip.ground.iter().map(|it| it.cell));
        let mut pasted = Selection {
            ground: ground.iter().map(|it| it.cell).collect(),
            ..Selection::default()
        };
        let is_a_level = has_list(context.fields, "dialogue");
        for list in &clip.tree.root.children {
            let (name, is_named) = (&list.key, NAMED.iter().any(|(name, _)| *name == list.key));
            for text in list
                .children
                .iter()
                .filter_map(|it| clip.tree.text_at(&format!("{name}.{}", it.key)))
            {
                if is_named && is_a_level && !self.has_item(name, Some(text)) {
                    self.push(name, text);
                } else if !is_named && has_list(context.fields, name) {
                    let path = self.push(name, text);
                    self.fill_blanks(&path, at, context);
                    pasted.entries.insert(path);
                }
            }
        }
        // A clip may be larger than this map.
        let size = self.map_size();
        self.move_positions(context.fields, |it| {
            pasted
                .entries
                .contains(MapPosition::owner_of(&it.path))
                .then(|| kept_in_sight(it.at, it.snaps, size))
        });
        pasted
    }

    fn has_item(&self, list: &str, text: Option<&str>) -> bool {
        (0..self.items(list).len()).any(|i| self.text_at(&format!("{list}.{i}")) == text)
    }
}
