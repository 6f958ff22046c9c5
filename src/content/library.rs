//! Every definition under `assets/`, read, resolved and ready to look up.

use std::fmt::{Debug, Display};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use bevy::prelude::{Deref, Resource};
use xxhash_rust::xxh3::xxh3_64;

use super::asset::{check_subtrees, check_summon_cycles};
use super::catalog::{AnyCatalog, Catalog};
use super::files::{self, DataFile};
use super::level::Prefab;
use super::model_files::ModelFiles;
use super::read::{Diagnostics, Report, Source};
use super::{
    Animation, AssetRole, BehaviourTree, Definition, Difficulty, DifficultyScale, Feat, Icon, Id,
    Mission, Model, ModelRole, Particles, ParticlesRole, Piece, Region, Side, Skill, Sound, Status,
    Style, Tuning, UnitKind, Winter, limits, unknown,
};
use crate::content::{Reaction, Relic};

/// All loaded assets of the running game: rules, art and sound. A reload replaces the whole value.
#[derive(Resource, Clone, Deref)]
pub(crate) struct GameContent(pub Arc<Content>);

/// Declares [`Content`] from one list of asset types, so that reading, validation, saves and the
/// lookup of file names cannot miss one.
macro_rules! content {
    ($($field:ident: $asset:ty,)+) => {
        /// Every asset, in a catalog for each type.
        #[derive(Debug)]
        pub(crate) struct Content {
            $(pub $field: Catalog<$asset>,)+
            pub(super) model_files: ModelFiles,
            /// Every recorded run and every save asks for this, and it takes a parse of each rule
            /// file.
            fingerprint: OnceLock<String>,
            /// Every move asks for this, and it takes a pass over all the reactions.
            watch_range: OnceLock<Option<u32>>,
        }

        impl Content {
            /// Returns the role of the asset type whose files are named `*.NOUN.ron`.
            pub fn role_of(noun: &str) -> Option<AssetRole> {
                $(if noun == <$asset>::NOUN {
                    return Some(<$asset>::ROLE);
                })+
                None
            }

            fn read(layers: &[Vec<DataFile>], mut model_files: ModelFiles, diagnostics: &mut Diagnostics) -> Self {
                Self { $($field: Catalog::read(layers, &mut model_files, diagnostics),)+ model_files, fingerprint: OnceLock::new(), watch_range: OnceLock::new() }
            }

            fn catalogs(&self) -> impl Iterator<Item = &dyn AnyCatalog> {
                [$(&self.$field as &dyn AnyCatalog),+].into_iter()
            }
        }
    };
}

content! {
    skills: Skill,
    feats: Feat,
    relics: Relic,
    statuses: Status,
    units: UnitKind,
    trees: BehaviourTree,
    prefabs: Prefab,
    tunings: Tuning,
    models: Model,
    animations: Animation,
    particles: Particles,
    sounds: Sound,
    icons: Icon,
    styles: Style,
    pieces: Piece,
    missions: Mission,
    regions: Region,
    winters: Winter,
}

impl Content {
    /// Loads the embedded assets, overridden by id by those under `assets/` in each of `roots`.
    pub fn load(roots: &[PathBuf], diagnostics: &mut Diagnostics) -> Option<Self> {
        Self::of(
            &files::asset_layers(roots, None),
            ModelFiles::on_disk(roots, None),
            diagnostics,
        )
    }

    /// Loads the assets that the levels in the folder `own` play by. With no folder, they are the
    /// game's own.
    pub fn for_folder(own: Option<&Path>, diagnostics: &mut Diagnostics) -> Option<Self> {
        Self::with_files(own, Vec::new(), diagnostics)
    }

    /// Loads as [`for_folder`](Self::for_folder) does, with `last` as one more layer. A file of that
    /// takes the place of the one at its path.
    pub(super) fn with_files(
        own: Option<&Path>,
        last: Vec<DataFile>,
        diagnostics: &mut Diagnostics,
    ) -> Option<Self> {
        let roots = files::override_roots();
        let mut layers = files::asset_layers(&roots, own);
        let is_replaced = |file: &DataFile| {
            let is_it = |new: &DataFile| {
                new.path().file_name() == file.path().file_name()
                    && files::canonical(new.path()) == files::canonical(file.path())
            };
            matches!(file, DataFile::OnDisk(_)) && last.iter().any(is_it)
        };
        layers
            .iter_mut()
            .for_each(|layer| layer.retain(|file| !is_replaced(file)));
        layers.push(last);
        Self::of(&layers, ModelFiles::on_disk(&roots, own), diagnostics)
    }

    pub(super) fn of(
        layers: &[Vec<DataFile>],
        model_files: ModelFiles,
        diagnostics: &mut Diagnostics,
    ) -> Option<Self> {
        let (content, is_valid) = Self::read_layers(layers, model_files, diagnostics);
        is_valid.then_some(content)
    }

    /// Returns the content, and whether it is valid. Content that is not only says which files to watch.
    pub(super) fn read_layers(
        layers: &[Vec<DataFile>],
        model_files: ModelFiles,
        diagnostics: &mut Diagnostics,
    ) -> (Self, bool) {
        // A folder that is left out would otherwise show only as ids that are unknown.
        let in_assets = |file: &DataFile| {
            file.path().iter().any(|part| part == "assets") && file.path().is_dir()
        };
        diagnostics.0.extend(
            layers
                .iter()
                .flatten()
                .filter_map(|file| file.link_warning().filter(|_| in_assets(file))),
        );
        let content = Self::read(layers, model_files, diagnostics);
        // A file that did not parse would make every mention of its id a second, false error.
        if diagnostics.has_errors() {
            return (content, false);
        }
        for catalog in content.catalogs() {
            catalog.validate(&content, diagnostics);
        }
        check_summon_cycles(&content, diagnostics);
        check_subtrees(&content, diagnostics);
        (content, !diagnostics.has_errors())
    }

    /// Returns the text of every asset that has this role.
    pub(super) fn sources(&self, role: AssetRole) -> impl Iterator<Item = &Source> {
        self.catalogs()
            .filter(move |catalog| catalog.role() == role)
            .flat_map(AnyCatalog::sources)
    }

    /// Returns the name of the file of every asset.
    pub fn source_names(&self) -> impl Iterator<Item = &str> {
        self.catalogs()
            .flat_map(AnyCatalog::sources)
            .map(|source| source.name.as_str())
    }

    /// Whether both were loaded from the same texts, and no model's file has changed since.
    pub fn has_same_sources(&self, other: &Self) -> bool {
        let [own, others] = [self, other].map(|content| {
            content
                .catalogs()
                .flat_map(AnyCatalog::sources)
                .map(|source| &source.text)
        });
        own.eq(others) && !self.model_files.have_changed() && !other.model_files.have_changed()
    }

    /// Returns a hash of the rule files' RON. Comments, layout and file names make no difference to
    /// it, and neither does anything in Rust.
    pub fn rules_fingerprint(&self) -> &str {
        self.fingerprint.get_or_init(|| {
            let mut rules: Vec<_> = self
                .sources(AssetRole::Rules)
                .map(Source::minified)
                .collect();
            rules.sort();
            format!("{:016x}", xxh3_64(rules.concat().as_bytes()))
        })
    }

    pub(super) fn tuning_source(&self) -> &Source {
        self.tunings.source(&Tuning::GAME.into())
    }

    pub fn tuning(&self) -> &Tuning {
        &self.tunings[&Tuning::GAME.into()]
    }

    pub fn style(&self) -> &Style {
        &self.styles[&Style::GAME.into()]
    }

    pub fn model_for(&self, role: ModelRole) -> &Id<Model> {
        &self.style().models[&role]
    }

    pub fn particles_for(&self, role: ParticlesRole) -> &Particles {
        &self.particles[&self.style().particles[&role]]
    }

    pub fn difficulty_scale(&self, difficulty: Difficulty) -> DifficultyScale {
        self.tuning().difficulties.of(difficulty)
    }

    /// Returns the longest range at which any reaction notices a moving foe, if there is one.
    pub fn longest_watch_range(&self) -> Option<u32> {
        *self.watch_range.get_or_init(|| {
            let sources = (self.units.iter().map(UnitKind::modifiers))
                .chain(self.statuses.iter().map(|status| status.modifiers(1)))
                .chain(self.feats.iter().map(Feat::modifiers))
                .chain(self.relics.iter().map(Relic::modifiers));
            sources
                .flat_map(|source| source.reactions)
                .filter_map(Reaction::watch_range)
                .max()
        })
    }

    /// Looks up the unit kind `id`, and reports an error unless it exists and can be on `side`.
    pub fn resolve_kind(
        &self,
        id: &Id<UnitKind>,
        side: Side,
        path: impl Display,
        report: &mut Report,
    ) -> Option<&UnitKind> {
        match self.units.get(id) {
            Some(kind) if kind.size == 1 || side == Side::Enemy => return Some(kind),
            // Attack slots surround one cell.
            Some(_) => report.error(
                path,
                format!("`{id}` covers more than one cell, so it can only be an enemy"),
            ),
            None => {
                let suits = |kind: &&UnitKind| side != Side::Party || kind.likely_side() == side;
                let known = self.units.iter().filter(suits).map(|kind| kind.id.as_str());
                report.error(path, unknown("kind", id.as_str(), known));
            }
        }
        None
    }

    /// Checks a skill that an altar or a reward teaches: some kind of hero must have it among its
    /// own.
    pub(super) fn check_teachable(
        &self,
        skill: &Id<Skill>,
        path: impl Display,
        report: &mut Report,
    ) {
        let learns = |kind: &UnitKind| kind.default_side() == Side::Party && kind.may_learn(skill);
        if self.skills.resolve(skill, &path, report).is_some() && !self.units.iter().any(learns) {
            report.error(
                path,
                format!("no kind of hero has `{skill}` among its `skills`, so none can learn it"),
            );
        }
    }

    /// Checks the `party` field of a world or of the tuning.
    pub(super) fn check_party(&self, party: &[Id<UnitKind>], report: &mut Report) {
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
