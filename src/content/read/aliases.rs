//! Where in its file an entry was written, once legends and prefabs have moved or multiplied it.

use std::collections::HashMap;

/// A field, as in `party.0.at`, and perhaps a character within the string that it holds.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Spot {
    pub path: String,
    pub character: Option<usize>,
}

#[derive(Default)]
pub(crate) struct Aliases(HashMap<String, Spot>);

impl Aliases {
    /// The fields within `path` are those within `written`.
    pub fn add(&mut self, path: String, written: String) {
        self.add_place(
            path,
            Spot {
                path: written,
                character: None,
            },
        );
    }

    pub fn add_character(&mut self, path: String, string: String, character: usize) {
        self.add_place(
            path,
            Spot {
                path: string,
                character: Some(character),
            },
        );
    }

    pub fn add_place(&mut self, path: String, written: Spot) {
        self.0.insert(path, written);
    }

    /// By the longest beginning of `path` that has an alias.
    pub fn resolve(&self, path: &str) -> Spot {
        let dots = path.rmatch_indices('.').map(|(i, _)| i);
        let mut splits = [path.len()]
            .into_iter()
            .chain(dots)
            .map(|i| path.split_at(i));
        match splits.find_map(|(head, tail)| Some((self.0.get(head)?, tail))) {
            Some((spot, _)) if spot.character.is_some() => spot.clone(),
            Some((spot, tail)) => Spot {
                path: format!("{}{tail}", spot.path),
                character: None,
            },
            None => Spot {
                path: path.to_owned(),
                character: None,
            },
        }
    }
}
