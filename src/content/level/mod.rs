//! A level: checked, with its grid baked and every unit given a cell.

mod baked;
mod cubemap;
mod entries;
mod file;
mod interactables;
mod joins;
mod legend;
mod lighting;
mod map;
mod objectives;
mod prefabs;
mod props;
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
pub(crate) use cubemap::{Cubemap, CubemapSource};
pub(crate) use entries::{Reinforcement, UnitGroup, UnitLabel};
pub(crate) use file::{Area, Combat, Jumping, LevelFile, Prop};
pub(crate) use interactables::{Footprint, Interactable, InteractableKind, JumpMarker, Usage};
pub(crate) use joins::Join;
pub(crate) use lighting::{Environment, Light, Paving, Sky};
pub(crate) use objectives::{Objective, ObjectiveEntry, Wave, WaveTiming};
pub(crate) use prefabs::Prefab;
pub(crate) use script::{
    DialogueChoice, DialogueLine, Flag, Flags, Reward, ScriptAction, Trigger, TriggerEvent,
};
pub(crate) use sculpture::Sculpture;
use shaping::MapCanvas;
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
    #[cfg(test)]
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

/// A level as read from text or from a baked file, before the checks that both share.
struct UncheckedLevel {
    file: LevelFile,
    canvas: Option<MapCanvas>,
    gltf_meshes: BTreeMap<Id<Model>, GltfMesh>,
    sculpted: Option<sculpture::SculptedGround>,
    images: cubemap::ImageFiles,
    report: Report,
    is_self_contained: bool,
}

impl UncheckedLevel {
    fn of_text(
        source: &Source,
        content: &Content,
        referenced_files: &mut ReferencedFiles,
        diagnostics: &mut Diagnostics,
    ) -> Option<Self> {
        let mut file: LevelFile = diagnostics.keep(source.parse())?;
        let (mut report, mut aliases) = (Report::default(), Aliases::default());
        legend::expand(&mut file, content, &mut aliases, &mut report);
        let mut gltf_meshes = BTreeMap::new();
        let sculpted = sculpture::import(
            &mut file,
            &mut gltf_meshes,
            referenced_files,
            &mut aliases,
            &mut report,
        );
        prefabs::expand(&mut file, content, &mut aliases, &mut report);
        let talkers = (0..file.allies.len()).filter(|&i| file.allies[i].talk.is_some());
        for (thing, ally) in (file.things.len()..).zip(talkers) {
            aliases.add_place(
                format!("things.{thing}"),
                aliases.resolve(&format!("allies.{ally}")),
            );
        }
        report.aliases = Arc::new(aliases);
        gltf_meshes.extend(import_gltf_props(&file, referenced_files, &mut report));
        let images = cubemap::read_images(&file, referenced_files, &mut report);
        Some(Self {
            canvas: map::read_canvas(&file, &mut report),
            is_self_contained: gltf_meshes.is_empty() && images.is_empty(),
            file,
            gltf_meshes,
            sculpted,
            images,
            report,
        })
    }

    fn finish(
        self,
        source: &Source,
        content: &Content,
        diagnostics: &mut Diagnostics,
    ) -> Option<Level> {
        let (level, report) = self.build(source, content);
        report.finish(source, diagnostics).then_some(level)?
    }

    /// Builds and checks the level. There is a level wherever there is a map, but it is valid only
    /// if the report has no error.
    fn build(self, source: &Source, content: &Content) -> (Option<Level>, Report) {
        let Self {
            mut file,
            canvas,
            gltf_meshes,
            sculpted,
            images,
            mut report,
            is_self_contained,
        } = self;
        let sculpture = Sculpture::of(&gltf_meshes);
        let rules = map::step_rules(&file, content, &mut report);
        let baked = canvas.map(|mut canvas| {
            shaping::shape(
                &mut canvas,
                &file,
                &gltf_meshes,
                sculpted.as_ref(),
                content,
                &mut report,
            );
            let width = canvas.size.x as usize;
            (
                Grid::bake(width, canvas.terrain, canvas.heights, rules, file.edge)
                    .with_relief(sculpture.as_ref().map(|it| it.surface.clone())),
                canvas.under_props,
            )
        });
        let (grid, under_props) = baked.unzip();
        let blocked_grid = interactables::check(&file, grid.as_ref(), content, &mut report);
        let (party, others) = units::place(
            &file,
            blocked_grid.as_ref().or(grid.as_ref()),
            content,
            &mut report,
        );
        let units = (party.len() + others.len()) as u64;
        objectives::check(&file, grid.as_ref(), units, content, &mut report);
        script_checks::check(&file, grid.as_ref(), units, content, &mut report);
        let walls = (file.walls.clone())
            .unwrap_or_else(|| vec![content.model_for(ModelRole::Wall).clone()]);
        check_walls(&walls, content, &mut report);
        check_gltf_props(&file, &gltf_meshes, &mut report);
        lighting::check(&file, &mut report);
        let [skybox, environment_map] = cubemap::check(&file, &images, &mut report);
        for (axis, offset) in file
            .area
            .iter()
            .flat_map(|area| area.offset.to_array())
            .enumerate()
        {
            let most = limits::COORDINATE as i32;
            report.within(format!("area.offset.{axis}"), offset, -most..=most);
        }
        (file.map, file.heights, file.ground, file.volumes) = Default::default();
        let aliases = report.aliases.clone();
        let (Some(grid), Some(under_props)) = (grid.map(Arc::new), under_props) else {
            return (None, report);
        };
        let can_be_won = file
            .script_actions()
            .any(|(_, deed)| *deed == ScriptAction::Win);
        let objectives: Arc<[_]> = file
            .all_objectives()
            .into_iter()
            .map(|(_, entry)| entry)
            .collect();
        let is_for_roaming = objectives
            .iter()
            .any(|entry| !entry.optional && entry.is == Objective::Roam);
        let talkers = file
            .allies
            .iter()
            .filter_map(|ally| Interactable::of_ally(ally, content));
        let things: Vec<_> = file.things.iter().cloned().chain(talkers).collect();
        let level = Level {
            name: file.name.clone().unwrap_or_else(|| source.stem()),
            briefing: file.briefing.clone(),
            blocked_grid: blocked_grid.map_or_else(|| grid.clone(), Arc::new),
            grid,
            party,
            units: others,
            walls,
            props: file.props.clone(),
            under_props,
            objectives,
            waves: Wave::numbered(&file.waves),
            combat: file.combat,
            checkpoints: file.checkpoints.clone(),
            gltf_meshes,
            sculpture,
            images,
            skybox,
            environment_map,
            lights: file.lights.clone(),
            sky: file.sky,
            environment: file.environment,
            area: file.area.clone(),
            goal: file.goal.clone(),
            talking_allies: things.len() - file.things.len(),
            things,
            jumps: file.jumps.clone(),
            dialogue: file.dialogue.clone(),
            triggers: file.triggers.as_slice().into(),
            tips: file.tips.clone(),
            snowfall: file.snowfall,
            paving: file.paving.clone(),
            is_won_from_the_start: is_for_roaming && !can_be_won,
            origin: LevelSource {
                source: source.clone(),
                is_self_contained,
                embedded_bake: OnceLock::new(),
                file,
                aliases,
            },
        };
        (Some(level), report)
    }
}

fn import_gltf_props(
    file: &LevelFile,
    referenced_files: &mut ReferencedFiles,
    report: &mut Report,
) -> BTreeMap<Id<Model>, GltfMesh> {
    let (mut gltf_meshes, mut tried, mut triangles) = (BTreeMap::new(), BTreeSet::new(), 0);
    for (i, Prop { model, .. }) in file.props.iter().enumerate() {
        let is_new = GltfMesh::is_gltf_path(model) && tried.insert(model);
        if is_new && !report.is_full() && triangles <= limits::PLACED_TRIANGLES {
            match GltfMesh::read(model, false, referenced_files) {
                Ok((mesh, warning)) => {
                    if let Some(warning) = warning {
                        report.warning(format!("props.{i}.model"), warning);
                    }
                    triangles += mesh.triangles.len();
                    gltf_meshes.insert(model.clone(), mesh);
                }
                Err(fault) => report.error(format!("props.{i}.model"), fault),
            }
        }
    }
    gltf_meshes
}

fn check_gltf_props(
    file: &LevelFile,
    gltf_meshes: &BTreeMap<Id<Model>, GltfMesh>,
    report: &mut Report,
) {
    let mut triangles = 0;
    for (i, Prop { model, .. }) in file.props.iter().enumerate() {
        match gltf_meshes.get(model) {
            Some(mesh) => triangles += mesh.triangles.len(),
            // For a level read from text, the failed import has already been reported with its
            // cause.
            None if GltfMesh::is_gltf_path(model) && !report.has_errors() => report.error(
                format!("props.{i}.model"),
                format!("`{model}` is not in this baked level"),
            ),
            None => {}
        }
        if triangles > limits::PLACED_TRIANGLES {
            let most = limits::PLACED_TRIANGLES;
            return report.error(
                format!("props.{i}"),
                format!("the glTF props have more triangles in all than the limit of {most}"),
            );
        }
    }
}

fn check_walls(walls: &[Id<Model>], content: &Content, report: &mut Report) {
    if walls.is_empty() {
        report.error("walls", "`walls` needs at least one model");
    }
    for (i, model) in walls.iter().enumerate() {
        content.models.resolve(model, format!("walls.{i}"), report);
    }
}
