//! Ids and flags: making them from names, and renaming them wherever they are used.

use std::collections::BTreeSet;

use super::schema::{FieldSchema, IdSource, is_same_id};
use super::{MapPosition, RonNode, RonTree, quoted};
use crate::campaign::slug;

/// An id is made from no more of a name's words than this, since a line of dialogue is its own name.
const MAX_WORDS: usize = 4;

/// Returns the id that a name gives: `old_mill` for "Old Mill".
pub(super) fn id_for(name: &str) -> Option<String> {
    let slug = slug(&name.replace(['\'', '’'], ""));
    let words: Vec<_> = slug
        .split('-')
        .filter(|word| !word.is_empty())
        .take(MAX_WORDS)
        .collect();
    Some(words.join("_")).filter(|id| !id.is_empty())
}

/// Returns `stem`, and then `stem_2`, `stem_3` and so on.
pub(super) fn numbered(stem: &str) -> impl Iterator<Item = String> {
    [stem.to_owned()]
        .into_iter()
        .chain((2..).map(move |n: u32| format!("{stem}_{n}")))
}

pub(super) fn free_id(stem: &str, taken: &[String]) -> String {
    let is_free = |id: &String| !taken.iter().any(|other| is_same_id(other, id));
    numbered(stem)
        .find(is_free)
        .expect("the names never run out")
}

/// Returns what refers to the entry at a path by its id. A file's own id has nothing.
fn source_of(entry: &str) -> Option<IdSource> {
    let list = entry.rsplit('.').nth(1)?;
    let own = ["locations", "events", "dialogue"]
        .into_iter()
        .find(|own| *own == list);
    Some(match own {
        Some(list) => IdSource::Own(list),
        None if list == "prefabs" => IdSource::Prefabs,
        None => IdSource::Labels,
    })
}

impl RonTree {
    pub fn ids_in(&self, list: &str) -> Vec<String> {
        self.items(list)
            .iter()
            .map(|it| it.word_at("id").into())
            .collect()
    }

    /// Returns the path of every entry that brings units.
    pub fn unit_entries(&self) -> Vec<String> {
        let (mut paths, mut open) = (Vec::new(), vec![(String::new(), &self.root)]);
        while let Some((path, node)) = open.pop() {
            let inner = node
                .children
                .iter()
                .rev()
                .filter(|child| child.key != "prefabs");
            let dot = if path.is_empty() { "" } else { "." };
            open.extend(inner.map(|child| (format!("{path}{dot}{}", child.key), child)));
            let is_on_the_map = node.get("at").is_some() || path.starts_with("legend.");
            paths.extend((node.get("kind").is_some() && is_on_the_map).then_some(path));
        }
        paths
    }

    /// Returns the ids that the level gives its units.
    pub fn unit_ids(&self) -> BTreeSet<String> {
        let ids = self
            .unit_entries()
            .into_iter()
            .map(|path| self.id_at(&path).to_owned());
        ids.filter(|id| !id.is_empty()).collect()
    }

    pub(super) fn id_at(&self, entry: &str) -> &str {
        let id = self.get(entry).and_then(|entry| entry.get("id"));
        id.filter(|id| !id.is_none()).map_or("", |id| &id.word)
    }

    /// Returns the id of a unit's entry, which is given one after its name or its kind if it has none.
    pub fn label_unit(&mut self, entry: &str) -> String {
        if self.id_at(entry).is_empty() {
            let word = |key: &str| id_for(self.root.word_at(&format!("{entry}.{key}")));
            let stem = word("name").or(word("kind")).unwrap_or("unit".into());
            let id = free_id(&stem, &Vec::from_iter(self.unit_ids()));
            self.set(&format!("{entry}.id"), &quoted(&id));
        }
        self.id_at(entry).into()
    }

    /// Returns the ids of the others of an entry's sort.
    pub(super) fn ids_beside(&self, entry: &str) -> Vec<String> {
        let list = entry.rsplit_once('.').map_or("", |(list, _)| list);
        let paths = match source_of(entry) {
            None => Vec::new(),
            Some(IdSource::Labels) => self.unit_entries(),
            Some(_) => (0..self.items(list).len())
                .map(|i| format!("{list}.{i}"))
                .collect(),
        };
        paths
            .iter()
            .filter(|path| *path != entry)
            .map(|path| self.id_at(path).into())
            .collect()
    }

    /// Changes an entry's id, and every mention of it. Lines and units may share an id, and the mentions
    /// of a shared one stay. For anything else an empty or taken id is refused, or two entries could
    /// never be told apart again.
    pub fn rename(&mut self, fields: &'static [FieldSchema], entry: &str, id: &str) -> bool {
        let (old, others, source) = (self.id_at(entry), self.ids_beside(entry), source_of(entry));
        let is_taken = |id: &str| others.iter().any(|other| is_same_id(other, id));
        let may_share = matches!(
            source,
            None | Some(IdSource::Labels | IdSource::Own("dialogue"))
        );
        if !may_share && (id.trim().is_empty() || is_taken(id)) {
            return false;
        }
        let source = source.filter(|_| !is_taken(old) && !is_taken(id));
        let mut paths = source.map_or(Vec::new(), |source| self.references(fields, source, old));
        paths.push(format!("{entry}.id").trim_start_matches('.').into());
        paths.iter().for_each(|path| self.set(path, &quoted(id)));
        true
    }

    /// Sets a text. An id that was made from that text follows it, though a file's own only if it `is_new`.
    pub fn set_text(
        &mut self,
        fields: &'static [FieldSchema],
        path: &str,
        text: &str,
        is_new: bool,
    ) {
        let (entry, key) = path.rsplit_once('.').unwrap_or(("", path));
        if key == "id" && entry != "area" {
            self.rename(fields, entry, text);
            return;
        }
        let (id, old) = (
            self.id_at(entry),
            self.get(path).map(|old| id_for(&old.word)),
        );
        let stem = old.unwrap_or_else(|| id_for(self.get(entry)?.word_at("kind")));
        let was_made_from = |stem: String| numbered(&stem).take(99).any(|made| made == id);
        let names_it = matches!(key, "name" | "title")
            || (key == "text" && source_of(entry) == Some(IdSource::Own("dialogue")));
        let others = self.ids_beside(entry);
        let follows = names_it
            && (is_new || !entry.is_empty())
            && !id.is_empty()
            && !others.iter().any(|other| other == id)
            && stem.is_none_or(was_made_from);
        self.set(path, &quoted(text));
        if let Some(stem) = id_for(text).filter(|_| follows) {
            self.rename(fields, entry, &free_id(&stem, &others));
        }
    }

    /// Returns every flag that the file sets or asks for.
    pub fn flags(&self, fields: &'static [FieldSchema]) -> BTreeSet<String> {
        let mentions = self
            .mentions(fields, &[IdSource::Flags, IdSource::Conditions])
            .into_iter();
        mentions
            .map(|(_, name)| flag_in(&name).to_owned())
            .filter(|flag| !flag.is_empty())
            .collect()
    }

    /// Returns an unused name for a flag that the value at `path` sets, after what it belongs to.
    pub fn new_flag(&self, path: &str, taken: &[String]) -> String {
        let owner = self.get(MapPosition::owner_of(path));
        let word = |key| {
            owner
                .map(|owner: &RonNode| owner.word_at(key))
                .and_then(id_for)
        };
        let stem = ["name", "is", "id"].into_iter().find_map(word);
        free_id(&stem.unwrap_or("flag".into()), taken)
    }

    /// Renames a flag throughout the file. An empty or taken name is refused.
    pub fn rename_flag(&mut self, fields: &'static [FieldSchema], old: &str, new: &str) {
        if new.trim().is_empty()
            || flag_in(new) != new.trim()
            || self.flags(fields).iter().any(|it| is_same_id(it, new))
        {
            return;
        }
        for (path, name) in self.mentions(fields, &[IdSource::Flags, IdSource::Conditions]) {
            if is_same_id(flag_in(&name), old) {
                self.set(&path, &quoted(&name.replace(flag_in(&name), new)));
            }
        }
    }
}

/// Returns the flag of a condition, without its `!`.
pub(crate) fn flag_in(condition: &str) -> &str {
    condition.trim().trim_start_matches('!').trim()
}
