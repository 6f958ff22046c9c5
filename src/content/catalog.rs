//! The definitions of one asset type, read from layers of files and looked up by id.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::ops::Index;

use bevy::platform::collections::HashMap;

use super::files::DataFile;
use super::read::{Diagnostics, Report, Source};
use super::{AssetRole, Content, Definition, Id, unknown};

/// All definitions of one asset type, each with the text that it came from.
#[derive(Debug)]
pub(crate) struct Catalog<T> {
    /// The definitions, in the order of their ids.
    entries: Vec<(T, Source)>,
    /// The index of each id in `entries`. It is a hash map because the rules look something up for
    /// every unit that decides.
    indices: HashMap<Id<T>, usize>,
}

impl<T: Definition> Catalog<T> {
    pub fn get(&self, id: &Id<T>) -> Option<&T> {
        Some(&self.entries[*self.indices.get(id)?].0)
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.entries.iter().map(|(definition, _)| definition)
    }

    pub fn source(&self, id: &Id<T>) -> &Source {
        &self.entries[self.indices[id]].1
    }

    pub fn resolve(&self, id: &Id<T>, path: impl Display, report: &mut Report) -> Option<&T> {
        if !self.indices.contains_key(id) && !report.is_full() {
            report.error(
                path,
                unknown(T::NOUN, id.as_str(), self.iter().map(|it| it.id().as_str())),
            );
        }
        self.get(id)
    }

    /// Resolves a list in which no id may come twice.
    pub fn resolve_each(&self, ids: &[Id<T>], path: &str, report: &mut Report) {
        let mut seen = BTreeSet::new();
        for (i, id) in ids.iter().enumerate() {
            self.resolve(id, format!("{path}.{i}"), report);
            if !seen.insert(id) {
                report.error(
                    format!("{path}.{i}"),
                    format!("the {} `{id}` is given twice", T::NOUN),
                );
            }
        }
    }

    pub(super) fn read(layers: &[Vec<DataFile>], diagnostics: &mut Diagnostics) -> Self {
        let suffix = format!(".{}.ron", T::NOUN);
        let mut catalog: BTreeMap<Id<T>, (T, Source)> = BTreeMap::new();
        for layer in layers {
            let mut in_layer = BTreeSet::new();
            for file in layer
                .iter()
                .filter(|file| file.lowercase_name().ends_with(&suffix))
            {
                let Some(source) = diagnostics.keep(file.read()) else {
                    continue;
                };
                let Some(mut definition) = diagnostics.keep(source.parse::<T>()) else {
                    continue;
                };
                let id = definition.id().clone();
                if !in_layer.insert(id.clone()) {
                    let mut report = Report::default();
                    report.error(
                        "id",
                        format!(
                            "the {} `{id}` is already defined in {}",
                            T::NOUN,
                            catalog[&id].1.name
                        ),
                    );
                    report.finish(&source, diagnostics);
                }
                if let Some((overridden, _)) = catalog.remove(&id) {
                    definition.inherit(overridden);
                }
                catalog.insert(id, (definition, source));
            }
        }
        Self {
            indices: catalog.keys().cloned().zip(0..).collect(),
            entries: catalog.into_values().collect(),
        }
    }
}

impl<T: Definition> Index<&Id<T>> for Catalog<T> {
    type Output = T;

    fn index(&self, id: &Id<T>) -> &T {
        self.get(id).expect("validation resolves every id")
    }
}

/// What [`Content`] asks of each of its catalogs, whatever their types.
pub(super) trait AnyCatalog {
    fn role(&self) -> AssetRole;

    /// Returns the text of each definition, in the order of their ids.
    fn sources(&self) -> Vec<&Source>;

    fn validate(&self, content: &Content, diagnostics: &mut Diagnostics);
}

impl<T: Definition> AnyCatalog for Catalog<T> {
    fn role(&self) -> AssetRole {
        T::ROLE
    }

    fn sources(&self) -> Vec<&Source> {
        self.entries.iter().map(|(_, source)| source).collect()
    }

    fn validate(&self, content: &Content, diagnostics: &mut Diagnostics) {
        for (definition, source) in &self.entries {
            let mut report = Report::default();
            definition.validate(content, &mut report);
            report.finish(source, diagnostics);
        }
    }
}
