//! The definitions of one asset type, read from layers of files and looked up by id.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::ops::Index;

use bevy::platform::collections::HashMap;
use elsa::sync::FrozenMap;

use super::files::DataFile;
use super::model_files::ModelFiles;
use super::read::{Diagnostics, Report, Source};
use super::{AssetRole, Content, Definition, GltfMesh, Id};

/// All definitions of one asset type, each with the text that it came from.
#[derive(Debug)]
pub(crate) struct Catalog<T> {
    /// The definitions, in the order of their ids.
    entries: Vec<(T, Source)>,
    /// The index of each id in `entries`. It is a hash map because the rules look something up for
    /// every unit that decides.
    indices: HashMap<Id<T>, usize>,
    /// The definitions that have no text, and are added as files name them: the glTF models.
    added: FrozenMap<Id<T>, Box<T>>,
}

impl<T: Definition> Catalog<T> {
    pub fn get(&self, id: &Id<T>) -> Option<&T> {
        match self.indices.get(id) {
            Some(&index) => Some(&self.entries[index].0),
            None => self.added.get(id),
        }
    }

    pub(super) fn add(&self, definition: T) -> &T {
        self.added
            .insert(definition.id().clone(), Box::new(definition))
    }

    /// Returns what has been added so far, which `iter` leaves out.
    pub fn added(&self) -> impl Iterator<Item = &T> {
        let ids = self.added.keys_cloned().into_iter();
        ids.filter_map(|id| self.added.get(&id))
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.entries.iter().map(|(definition, _)| definition)
    }

    pub fn source(&self, id: &Id<T>) -> &Source {
        &self.entries[self.indices[id]].1
    }

    pub fn resolve(&self, id: &Id<T>, path: impl Display, report: &mut Report) -> Option<&T> {
        if self.get(id).is_none() {
            report.unknown_id(path, T::NOUN, id, self.iter().map(T::id));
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

    pub(super) fn read(
        layers: &[Vec<DataFile>],
        model_files: &mut ModelFiles,
        diagnostics: &mut Diagnostics,
    ) -> Self {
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
                for model in definition
                    .models_mut()
                    .into_iter()
                    .filter(|it| GltfMesh::is_gltf_path(it))
                {
                    *model = model_files.path_from_root(file.path(), model);
                }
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
            added: FrozenMap::new(),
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
