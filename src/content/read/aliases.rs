//! Maps an expanded entry back to where it was written, after legends and prefabs have moved or
//! copied it.

use std::collections::HashMap;

/// A field path such as `party.0.at`, and perhaps a character within the string that the field
/// holds.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct FieldPath {
    pub path: String,
    pub character: Option<usize>,
}

#[derive(Default)]
pub(crate) struct Aliases(HashMap<String, FieldPath>);

impl Aliases {
    /// Records that `path` and the fields within it were written at `written`.
    pub fn add(&mut self, path: String, written: String) {
        self.add_place(
            path,
            FieldPath {
                path: written,
                character: None,
            },
        );
    }

    pub fn add_character(&mut self, path: String, string: String, character: usize) {
        self.add_place(
            path,
            FieldPath {
                path: string,
                character: Some(character),
            },
        );
    }

    pub fn add_place(&mut self, path: String, written: FieldPath) {
        self.0.insert(path, written);
    }

    /// Returns where `path` was written, by its longest prefix that has an alias.
    pub fn resolve(&self, path: &str) -> FieldPath {
        let dots = path.rmatch_indices('.').map(|(i, _)| i);
        let mut splits = [path.len()]
            .into_iter()
            .chain(dots)
            .map(|i| path.split_at(i));
        match splits.find_map(|(head, tail)| Some((self.0.get(head)?, tail))) {
            Some((field, _)) if field.character.is_some() => field.clone(),
            Some((field, tail)) => FieldPath {
                path: format!("{}{tail}", field.path),
                character: None,
            },
            None => FieldPath {
                path: path.to_owned(),
                character: None,
            },
        }
    }
}
