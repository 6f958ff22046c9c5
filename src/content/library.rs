//! Every definition under `assets/`, read, resolved and ready to look up.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{Debug, Display};
use std::ops::Index;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bevy::platform::collections::HashMap;
use bevy::prelude::{Deref, Resource};
use xxhash_rust::xxh3::xxh3_64;

use super::asset::{check_subtrees, check_summon_cycles};
use super::files::{self, DataFile};
use super::read::{Diagnostics, Report, Source};
use super::{
    Animation, BehaviourTree, Definition, Difficulty, DifficultyScale, Feat, Id, Model, Particles,
    Side, Skill, Sound, Status, Tuning, UnitKind, limits, unknown,
};

/// All loaded assets of the running game: rules, art and sound. A reload replaces the whole value.
#[derive(Resource, Clone, Deref)]
pub(crate) struct GameContent(pub Arc<Content>);

#[derive(Debug)]
pub(crate) struct Content {
    pub skills: Catalog<Skill>,
    pub feats: Catalog<Feat>,
    pub statuses: Catalog<Status>,
    pub units: Catalog<UnitKind>,
    pub trees: Catalog<BehaviourTree>,
    pub models: Catalog<Model>,
    pub animations: Catalog<Animation>,
    pub particles: Catalog<Particles>,
    pub sounds: Catalog<Sound>,
    tunings: Catalog<Tuning>,
}

impl Content {
    /// Loads the embedded assets, overridden by id by those under `assets/` in each of `roots`.
    pub fn load(roots: &[PathBuf], diagnostics: &mut Diagnostics) -> Option<Self> {
        Self::of(&files::asset_layers(roots, None), diagnostics)
    }

    /// Loads the assets that the levels in the folder `own` play by. With no folder, they are the
    /// game's own.
    pub fn for_folder(own: Option<&Path>, diagnostics: &mut Diagnostics) -> Option<Self> {
        Self::of(
            &files::asset_layers(&files::override_roots(), own),
            diagnostics,
        )
    }

    pub(super) fn of(layers: &[Vec<DataFile>], diagnostics: &mut Diagnostics) -> Option<Self> {
        let content = Self {
            skills: Catalog::read(layers, diagnostics),
            feats: Catalog::read(layers, diagnostics),
            statuses: Catalog::read(layers, diagnostics),
            units: Catalog::read(layers, diagnostics),
            trees: Catalog::read(layers, diagnostics),
            models: Catalog::read(layers, diagnostics),
            animations: Catalog::read(layers, diagnostics),
            particles: Catalog::read(layers, diagnostics),
            sounds: Catalog::read(layers, diagnostics),
            tunings: Catalog::read(layers, diagnostics),
        };
        // A file that did not parse would make every mention of its id a second, false error.
        if diagnostics.has_errors() {
            return None;
        }
        content.skills.validate(&content, diagnostics);
        content.feats.validate(&content, diagnostics);
        content.statuses.validate(&content, diagnostics);
        content.units.validate(&content, diagnostics);
        content.trees.validate(&content, diagnostics);
        content.models.validate(&content, diagnostics);
        content.animations.validate(&content, diagnostics);
        content.particles.validate(&content, diagnostics);
        content.sounds.validate(&content, diagnostics);
        content.tunings.validate(&content, diagnostics);
        check_summon_cycles(&content, diagnostics);
        check_subtrees(&content, diagnostics);
        (!diagnostics.has_errors()).then_some(content)
    }

    pub(super) fn sources(&self) -> impl Iterator<Item = &Source> {
        (self.skills.sources())
            .chain(self.feats.sources())
            .chain(self.statuses.sources())
            .chain(self.units.sources())
            .chain(self.trees.sources())
            .chain(self.models.sources())
            .chain(self.animations.sources())
            .chain(self.particles.sources())
            .chain(self.sounds.sources())
            .chain(self.tunings.sources())
    }

    /// Whether both were loaded from the same texts.
    pub fn has_same_sources(&self, other: &Self) -> bool {
        self.sources()
            .map(|source| &source.text)
            .eq(other.sources().map(|source| &source.text))
    }

    /// Of all but the art. It goes by what the files mean, so a comment makes no difference.
    pub fn rules_fingerprint(&self) -> String {
        fn all<T: Definition + Debug>(catalog: &Catalog<T>) -> String {
            catalog
                .iter()
                .map(|definition| format!("{definition:?}"))
                .collect()
        }
        let rules = [
            all(&self.skills),
            all(&self.feats),
            all(&self.statuses),
            all(&self.units),
            all(&self.trees),
            all(&self.tunings),
        ];
        format!("{:016x}", xxh3_64(rules.concat().as_bytes()))
    }

    pub(super) fn tuning_source(&self) -> &Source {
        self.tunings.source(&Tuning::GAME.into())
    }

    pub fn tuning(&self) -> &Tuning {
        &self.tunings[&Tuning::GAME.into()]
    }

    pub fn difficulty_scale(&self, difficulty: Difficulty) -> DifficultyScale {
        self.tuning().difficulties.of(difficulty)
    }

    /// Returns a skill with the changes of `feats` applied.
    pub fn skill_with(&self, id: &Id, feats: &[Id]) -> Cow<'_, Skill> {
        let mut skill = Cow::Borrowed(&self.skills[id]);
        for feat in feats
            .iter()
            .map(|feat| &self.feats[feat])
            .filter(|feat| feat.skill == *id)
        {
            for change in &feat.changes {
                change.apply(skill.to_mut());
            }
        }
        skill
    }

    /// Looks up the unit kind `id`, and reports an error unless it exists and is on `side`.
    pub fn resolve_kind(
        &self,
        id: &Id,
        side: Side,
        path: impl Display,
        report: &mut Report,
    ) -> Option<&UnitKind> {
        match (self.units.get(id), side) {
            (Some(kind), _) if kind.side() == side => return Some(kind),
            (Some(_), Side::Party) => report.error(path, format!("`{id}` is an enemy, not a hero")),
            (Some(_), Side::Enemy) => report.error(path, format!("`{id}` is a hero, not an enemy")),
            (None, _) => {
                let known = self
                    .units
                    .iter()
                    .filter(|kind| kind.side() == side)
                    .map(|kind| kind.id.as_str());
                report.error(path, unknown("kind", id.as_str(), known));
            }
        }
        None
    }

    /// Checks a skill that an altar or a reward teaches: some kind of hero must have it among its
    /// own.
    pub(super) fn check_teachable(&self, skill: &Id, path: impl Display, report: &mut Report) {
        let learns = |kind: &UnitKind| kind.side() == Side::Party && kind.may_learn(skill);
        if self.skills.resolve(skill, &path, report).is_some() && !self.units.iter().any(learns) {
            report.error(
                path,
                format!("no kind of hero has `{skill}` among its `skills`, so none can learn it"),
            );
        }
    }

    /// Checks the `party` field of a world or of the tuning.
    pub(super) fn check_party(&self, party: &[Id], report: &mut Report) {
        check_party_size(party.len(), report);
        for (i, kind) in party.iter().enumerate() {
            self.resolve_kind(kind, Side::Party, format!("party.{i}"), report);
        }
    }
}

pub(super) fn check_party_size(heroes: usize, report: &mut Report) {
    if heroes == 0 {
        report.error("party", "the party needs at least one hero");
    } else if heroes > limits::HEROES {
        report.error(
            "party",
            format!(
                "the party has {heroes} heroes; the limit is {}",
                limits::HEROES
            ),
        );
    }
}

/// All definitions of one asset type, each with the text that it came from.
#[derive(Debug)]
pub(crate) struct Catalog<T> {
    /// The definitions, in the order of their ids.
    entries: Vec<(T, Source)>,
    /// The index of each id in `entries`. It is a hash map because the rules look something up for
    /// every unit that decides.
    indices: HashMap<Id, usize>,
}

impl<T: Definition> Catalog<T> {
    pub fn get(&self, id: &Id) -> Option<&T> {
        Some(&self.entries[*self.indices.get(id)?].0)
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.entries.iter().map(|(definition, _)| definition)
    }

    pub fn source(&self, id: &Id) -> &Source {
        &self.entries[self.indices[id]].1
    }

    fn sources(&self) -> impl Iterator<Item = &Source> {
        self.entries.iter().map(|(_, source)| source)
    }

    pub fn resolve(&self, id: &Id, path: impl Display, report: &mut Report) -> Option<&T> {
        if !self.indices.contains_key(id) && !report.is_full() {
            report.error(
                path,
                unknown(T::NOUN, id.as_str(), self.iter().map(|it| it.id().as_str())),
            );
        }
        self.get(id)
    }

    fn read(layers: &[Vec<DataFile>], diagnostics: &mut Diagnostics) -> Self {
        let suffix = format!(".{}.ron", T::NOUN);
        let mut catalog: BTreeMap<Id, (T, Source)> = BTreeMap::new();
        for layer in layers {
            let mut in_layer = BTreeSet::new();
            for file in layer
                .iter()
                .filter(|file| file.lowercase_name().ends_with(&suffix))
            {
                let Some(source) = diagnostics.keep(file.read()) else {
                    continue;
                };
                let Some(definition) = diagnostics.keep(source.parse::<T>()) else {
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
                catalog.insert(id, (definition, source));
            }
        }
        Self {
            indices: catalog.keys().cloned().zip(0..).collect(),
            entries: catalog.into_values().collect(),
        }
    }

    fn validate(&self, content: &Content, diagnostics: &mut Diagnostics) {
        for (definition, source) in &self.entries {
            let mut report = Report::default();
            definition.validate(content, &mut report);
            report.finish(source, diagnostics);
        }
    }
}

impl<T: Definition> Index<&Id> for Catalog<T> {
    type Output = T;

    fn index(&self, id: &Id) -> &T {
        self.get(id).expect("validation resolves every id")
    }
}
