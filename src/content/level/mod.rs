//! A level: checked, with its grid baked and every unit given a cell.

mod baked;
mod build;
mod cubemap;
mod entries;
mod file;
mod interactables;
mod joins;
mod legend;
mod lighting;
mod map;
mod objectives;
mod paving;
mod prefabs;
mod props;
mod scenery;
mod script;
mod script_checks;
mod sculpture;
mod sculpture_markers;
mod shaping;
mod tips;
mod units;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::{Arc, OnceLock};

#[cfg(test)]
pub(super) use baked::{add_header, strip_header};
pub(super) use baked::{baked_fields, is_baked};
use build::UncheckedLevel;
pub(crate) use cubemap::{Cubemap, CubemapSource};
pub(crate) use entries::{Reinforcement, UnitGroup, UnitLabel};
pub(crate) use file::{Area, Combat, Jumping, LevelFile, Prop};
pub(crate) use interactables::{Footprint, Interactable, InteractableKind, JumpMarker, Usage};
pub(crate) use joins::Join;
pub(crate) use lighting::{Environment, Light, Sky};
pub(crate) use objectives::{Objective, ObjectiveEntry, Wave, WaveTiming};
pub(crate) use paving::{Paving, PavingPattern};
pub(crate) use prefabs::Prefab;
pub(crate) use scenery::Scenery;
pub(crate) use script::{
    DialogueChoice, DialogueLine, Flag, Flags, Reward, ScriptAction, Trigger, TriggerEvent,
};
pub(crate) use sculpture::Sculpture;
pub(crate) use tips::{Tip, TipCondition};
pub(crate) use units::{Spawn, claim_own_cells, nearest_free};

use super::gltf::ReferencedFiles;
use super::read::{Aliases, Diagnostics, Report, Source};
use super::{Content, GltfMesh, Id, ModelRole, limits};
use crate::content::{Character, Model, Side};
use crate::grid::{Cell, Grid, Mover};

#[derive(Debug)]
pub(crate) struct Level {
    pub name: String,
    pub briefing: String,
    /// The terrain alone, without interactables.
    pub grid: Arc<Grid>,
    /// The terrain with each solid interactable as a wall.
    blocked_grid: Arc<Grid>,
    pub party: Vec<Spawn>,
    /// The enemies, then the allies, then the objects.
    pub units: Vec<Spawn>,
    /// The models that stand on wall cells. The list is never empty.
    pub walls: Vec<Id<Model>>,
    pub props: Vec<Prop>,
    /// The wall cells that props made, which get no wall model of their own.
    pub under_props: BTreeSet<Cell>,
    /// The objectives, of which at least one is required.
    pub objectives: Arc<[ObjectiveEntry]>,
    pub waves: Vec<Wave>,
    pub combat: Combat,
    pub checkpoints: Vec<Cell>,
    /// The imported glTF models, keyed by the name that props give them, and the parts of the sculpture.
    pub gltf_meshes: BTreeMap<Id<Model>, GltfMesh>,
    pub sculpture: Option<Sculpture>,
    /// The images that the cubemaps were read from, which a baked level holds.
    images: cubemap::ImageFiles,
    pub skybox: Option<Cubemap>,
    pub environment_map: Option<Cubemap>,
    pub lights: Vec<Light>,
    pub sky: Option<Sky>,
    pub environment: Option<Environment>,
    pub area: Option<Area>,
    pub goal: String,
    /// The file's things, and then one for each ally with a `talk`.
    pub things: Vec<Interactable>,
    /// How many of `things` are allies.
    talking_allies: usize,
    pub jumps: Vec<JumpMarker>,
    pub dialogue: Vec<DialogueLine>,
    pub triggers: Arc<[Trigger]>,
    pub tips: Vec<Tip>,
    pub snowfall: f32,
    pub paving: Vec<Paving>,
    pub scenery: Scenery,
    /// Whether the level has no objective to meet.
    pub is_won_from_the_start: bool,
    pub origin: LevelSource,
}

/// What a level was made from, so that it can be embedded in a save, baked, or quoted in a
/// diagnostic.
pub(crate) struct LevelSource {
    pub source: Source,
    /// Whether the text alone can rebuild the level. It cannot if the level is baked, or names a
    /// model or an image.
    pub(super) is_self_contained: bool,
    /// The baked level in base 64, kept because every save embeds it and baking is slow.
    pub(super) embedded_bake: OnceLock<String>,
    /// The parsed file without its terrain, and with its legend and prefabs expanded.
    pub file: LevelFile,
    aliases: Arc<Aliases>,
}

impl LevelSource {
    /// Starts a report whose paths point into `file`.
    pub fn report(&self) -> Report {
        let mut report = Report::default();
        report.aliases = self.aliases.clone();
        report
    }
}

/// The source is left out, so that two levels that play the same print the same, however they were
/// written.
impl fmt::Debug for LevelSource {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("..")
    }
}

impl Level {
    /// Reads a level that names no glTF file.
    pub fn read(source: &Source, content: &Content, diagnostics: &mut Diagnostics) -> Option<Self> {
        let mut none = ReferencedFiles {
            folder: None,
            requested: &mut Vec::new(),
        };
        Self::read_with(source, content, &mut none, diagnostics)
    }

    pub(super) fn read_with(
        source: &Source,
        content: &Content,
        referenced_files: &mut ReferencedFiles,
        diagnostics: &mut Diagnostics,
    ) -> Option<Self> {
        UncheckedLevel::of_text(source, content, referenced_files, diagnostics)?.finish(
            source,
            content,
            diagnostics,
        )
    }

    /// Builds a level with its invalid entries left out. The result is fit to be drawn, and not to
    /// be played.
    pub(super) fn preview(
        source: &Source,
        content: &Content,
        referenced_files: &mut ReferencedFiles,
    ) -> Option<Self> {
        let draft = UncheckedLevel::of_text(
            source,
            content,
            referenced_files,
            &mut Diagnostics::default(),
        )?;
        let (level, report) = draft.build(source, content);
        let mut level = level?;
        report.remove_invalid("props", &mut level.props);
        report.remove_invalid("lights", &mut level.lights);
        report.remove_invalid("paving", &mut level.paving);
        level.scenery.forget_invalid(content);
        level.snowfall = level.snowfall.clamp(0.0, 1.0);
        level
            .things
            .truncate(level.things.len() - std::mem::take(&mut level.talking_allies));
        report.remove_invalid("things", &mut level.things);
        report.remove_invalid("jumps", &mut level.jumps);
        level.waves.truncate(level.origin.file.waves.len());
        report.remove_invalid("waves", &mut level.waves);
        level
            .walls
            .retain(|model| content.models.get(model).is_some());
        level.walls.extend(
            level
                .walls
                .is_empty()
                .then(|| content.model_for(ModelRole::Wall).clone()),
        );
        let can_be_drawn = |entry: &&ObjectiveEntry| {
            entry
                .is
                .area()
                .is_none_or(|(at, radius)| level.grid.contains(at) && radius <= limits::REACH)
        };
        level.objectives = level
            .objectives
            .iter()
            .filter(can_be_drawn)
            .cloned()
            .collect();
        level.checkpoints.retain(|&cell| level.grid.contains(cell));
        let mut taken = BTreeSet::new();
        level.party.retain_mut(|hero| {
            hero.character = Character::new(&content.units[&hero.character.kind]);
            level.blocked_grid.carries(hero.cell, hero.mover) && taken.insert(hero.cell)
        });
        level.units.retain_mut(|unit| {
            unit.thing = None;
            unit.footprint().all(|part| !taken.contains(&part))
        });
        Some(level)
    }

    /// Returns the level's file stem, which is the same whatever name led to the level, and in a
    /// save's copy of it.
    pub fn key(&self) -> Id<Level> {
        self.origin.source.stem().into()
    }

    pub fn is(&self, other: &Self) -> bool {
        self.key() == other.key()
    }

    /// Whether the level offers more than a fight, and so a reason to stay and to come back.
    pub fn is_explorable(&self) -> bool {
        !self.things.is_empty()
            || self.is_joined()
            || !self.triggers.is_empty()
            || self.is_for_roaming()
            || self.objectives.iter().any(|entry| !entry.reward.is_empty())
    }

    /// Returns the objectives that must be met.
    pub fn required(&self) -> impl Iterator<Item = &Objective> {
        self.objectives
            .iter()
            .filter(|entry| !entry.optional)
            .map(|entry| &entry.is)
    }

    /// Whether only a `Win` action can end the level.
    pub fn is_for_roaming(&self) -> bool {
        self.required()
            .any(|objective| *objective == Objective::Roam)
    }

    /// Returns the heroes in whose place a party from elsewhere comes, which leaves out the guests.
    pub fn own_party(&self) -> impl Iterator<Item = &Spawn> + Clone {
        self.party.iter().filter(|hero| !hero.is_guest)
    }

    pub fn guests(&self) -> impl Iterator<Item = &Spawn> {
        self.party.iter().filter(|hero| hero.is_guest)
    }

    pub fn enemies(&self) -> impl Iterator<Item = &Spawn> {
        self.units.iter().filter(|unit| unit.side == Side::Enemy)
    }

    /// Whether the thing with this index is an ally with a `talk`, whose unit is its body.
    pub fn is_an_ally(&self, thing: usize) -> bool {
        thing >= self.things.len() - self.talking_allies
    }

    /// Returns the doors to other levels: each door's index among the things, the level's name, and
    /// the arrival cell.
    pub fn doors(&self) -> impl Iterator<Item = (usize, &String, Option<Cell>)> {
        self.things.iter().enumerate().filter_map(|(i, thing)| {
            let (level, arrival) = thing.is.destination()?;
            Some((i, level, arrival))
        })
    }

    /// Returns how many heroes can both start here and, where there is an exit, stand in it.
    pub fn room_for(&self, heroes: usize, arrival: Option<Cell>) -> usize {
        let at_start = self.party_cells(heroes, arrival).len();
        let exits = self.required().filter_map(Objective::exit);
        let rooms = exits.map(|(at, radius)| objectives::exit_room(&self.grid, at, radius));
        rooms.fold(at_start, |least, room| {
            least.min(room.saturating_sub(self.guests().count()))
        })
    }

    /// Picks the cells for a party that comes from elsewhere: `arrival` or else the level's own
    /// party cells, and then the nearest free ones. There are fewer than `heroes` if the level has
    /// too little room.
    pub fn party_cells(&self, heroes: usize, arrival: Option<Cell>) -> Vec<Cell> {
        let mut taken = self
            .units
            .iter()
            .chain(self.guests())
            .flat_map(Spawn::footprint)
            .collect();
        // A cell meant for a flyer may not carry whoever comes, so each is claimed as a walker's.
        let own = self
            .own_party()
            .map(|hero| hero.cell)
            .filter(|_| arrival.is_none());
        let own = own
            .chain(arrival)
            .filter(|&cell| self.blocked_grid.carries(cell, Mover::WALKER));
        let mut cells = Vec::new();
        for at in own.cycle().take(heroes * self.party.len()) {
            if cells.len() < heroes {
                cells.extend(nearest_free(
                    self.blocked_grid.search_space(Mover::WALKER),
                    at,
                    1,
                    &mut taken,
                ));
            }
        }
        cells
    }
}
