//! A level: checked, with its grid baked and every unit given a cell.

mod baked;
mod file;
mod goals;
mod legend;
mod lighting;
mod map;
mod prefabs;
mod script;
mod shaping;
mod things;
mod tips;
mod units;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::Arc;

pub(super) use baked::is_baked;
#[cfg(test)]
pub(super) use baked::{seal, unseal};
use file::LevelFile;
pub(crate) use file::{Area, Combat, Prop};
pub(crate) use goals::{Objective, Reinforcement, Wave, When};
pub(crate) use lighting::{Environment, Light, Paving, Sky};
pub(crate) use script::{Choice, Deed, Flags, Gift, Line, Trigger};
use shaping::Canvas;
pub(crate) use things::{Marker, Thing, ThingKind};
pub(crate) use tips::{Moment, Tip};
pub(crate) use units::{Spawn, nearest_free};

use super::read::{Aliases, Diagnostics, Report, Source};
use super::sculpture::Companions;
use super::{Content, Id, Sculpture, limits};
use crate::grid::{Cell, Grid, Mover};

#[derive(Debug)]
pub(crate) struct Level {
    pub name: String,
    pub briefing: String,
    /// Without its things.
    pub grid: Arc<Grid>,
    /// With each solid thing as a wall.
    shut_grid: Arc<Grid>,
    pub party: Vec<Spawn>,
    pub enemies: Vec<Spawn>,
    /// The models that stand on wall cells. Never empty.
    pub walls: Vec<Id>,
    pub props: Vec<Prop>,
    /// The wall cells that a prop makes, and so stands for.
    pub under_props: BTreeSet<Cell>,
    pub objective: Objective,
    pub waves: Vec<Wave>,
    pub combat: Combat,
    pub checkpoints: Vec<Cell>,
    /// By the names that props give them.
    pub sculptures: BTreeMap<Id, Sculpture>,
    pub lights: Vec<Light>,
    pub sky: Option<Sky>,
    pub environment: Option<Environment>,
    pub area: Option<Area>,
    pub goal: String,
    pub things: Vec<Thing>,
    pub jumps: Vec<Marker>,
    pub dialogue: Vec<Line>,
    pub triggers: Vec<Trigger>,
    pub tips: Vec<Tip>,
    pub snowfall: f32,
    pub paving: Vec<Paving>,
    /// Whether it asks nothing of the party.
    pub is_won_from_the_start: bool,
    pub provenance: Provenance,
}

/// What a level was made from, so that it can be copied, baked, or pointed into.
pub(crate) struct Provenance {
    pub source: Source,
    /// Whether the text is all that there is to it.
    pub(super) is_whole: bool,
    /// Without its terrain, and with its legend and prefabs spelt out.
    pub file: LevelFile,
    aliases: Arc<Aliases>,
}

impl Provenance {
    /// For paths into `file`.
    pub fn report(&self) -> Report {
        let mut report = Report::default();
        report.aliases = self.aliases.clone();
        report
    }
}

/// Two levels that play the same print the same, however they were written.
impl fmt::Debug for Provenance {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("..")
    }
}

impl Level {
    /// For a level that names no glTF file.
    #[cfg(test)]
    pub fn read(source: &Source, content: &Content, diagnostics: &mut Diagnostics) -> Option<Self> {
        let mut none = Companions {
            folder: None,
            asked_for: &mut Vec::new(),
        };
        Self::read_with(source, content, &mut none, diagnostics)
    }

    pub(super) fn read_with(
        source: &Source,
        content: &Content,
        companions: &mut Companions,
        diagnostics: &mut Diagnostics,
    ) -> Option<Self> {
        Draft::of_text(source, content, companions, diagnostics)?.finish(
            source,
            content,
            diagnostics,
        )
    }

    /// Whatever is wrong in it is left out, so it is fit to be drawn and no more.
    pub(super) fn sketch(
        source: &Source,
        content: &Content,
        companions: &mut Companions,
    ) -> Option<Self> {
        let draft = Draft::of_text(source, content, companions, &mut Diagnostics::default())?;
        let (level, report) = draft.build(source, content);
        let mut level = level?;
        report.weed("props", &mut level.props);
        report.weed("lights", &mut level.lights);
        report.weed("paving", &mut level.paving);
        level.snowfall = level.snowfall.clamp(0.0, 1.0);
        report.weed("things", &mut level.things);
        report.weed("jumps", &mut level.jumps);
        report.weed("waves", &mut level.waves);
        level
            .walls
            .retain(|model| content.models.get(model).is_some());
        level
            .walls
            .extend(level.walls.is_empty().then(|| "masonry".into()));
        level.objective = match level.objective {
            Objective::ReachExit { at, radius }
                if !level.grid.contains(at) || radius > limits::REACH =>
            {
                Objective::Roam
            }
            objective => objective,
        };
        level.checkpoints.retain(|&cell| level.grid.contains(cell));
        let mut taken = BTreeSet::new();
        level.party.retain_mut(|hero| {
            (hero.skills, hero.feats, hero.health) = (Vec::new(), Vec::new(), 1);
            level
                .shut_grid
                .carries(hero.cell, content.units[&hero.kind].mover())
                && taken.insert(hero.cell)
        });
        level.enemies.retain(|enemy| {
            enemy
                .cell
                .body(enemy.size)
                .all(|part| !taken.contains(&part))
        });
        Some(level)
    }

    /// The name of its file, which is the same whatever name led to it, and in a save's copy.
    pub fn key(&self) -> Id {
        self.provenance.source.stem().into()
    }

    pub fn is(&self, other: &Self) -> bool {
        self.key() == other.key()
    }

    /// Whether there is more to do in it than fight, and so a reason to stay and to come back.
    pub fn is_inhabited(&self) -> bool {
        !self.things.is_empty() || !self.triggers.is_empty() || self.objective == Objective::Roam
    }

    /// Its doors to other levels: each one's index among the things, the level's name, and where it arrives.
    pub fn doors(&self) -> impl Iterator<Item = (usize, &String, Option<Cell>)> {
        self.things
            .iter()
            .enumerate()
            .filter_map(|(i, thing)| match &thing.is {
                ThingKind::Door { to, arrive } => Some((i, to.as_ref()?, *arrive)),
                _ => None,
            })
    }

    /// How many heroes can both start here and, where there is an exit, stand in it.
    pub fn room_for(&self, heroes: usize, arrival: Option<Cell>) -> usize {
        let at_start = self.party_cells(heroes, arrival).len();
        match self.objective {
            Objective::ReachExit { at, radius } => {
                at_start.min(goals::exit_room(&self.grid, at, radius))
            }
            _ => at_start,
        }
    }

    /// Where a party from elsewhere stands: on `arrival` or else the level's own party cells, then on the
    /// free ones nearest to them. There are fewer than `heroes` if the level has too little room.
    pub fn party_cells(&self, heroes: usize, arrival: Option<Cell>) -> Vec<Cell> {
        let mut taken = self
            .enemies
            .iter()
            .flat_map(|enemy| enemy.cell.body(enemy.size))
            .collect();
        // A cell meant for a flyer may not carry whoever comes, so each is claimed as a walker's.
        let own = self
            .party
            .iter()
            .map(|hero| hero.cell)
            .filter(|_| arrival.is_none());
        let own = own
            .chain(arrival)
            .filter(|&cell| self.shut_grid.carries(cell, Mover::WALKER));
        let mut cells = Vec::new();
        for at in own.cycle().take(heroes * self.party.len()) {
            if cells.len() < heroes {
                cells.extend(nearest_free(
                    &self.shut_grid,
                    Mover::WALKER,
                    at,
                    1,
                    &mut taken,
                ));
            }
        }
        cells
    }
}

/// A level from its text or from its baked file, before the checks that they share.
struct Draft {
    file: LevelFile,
    canvas: Option<Canvas>,
    sculptures: BTreeMap<Id, Sculpture>,
    report: Report,
    is_whole: bool,
}

impl Draft {
    fn of_text(
        source: &Source,
        content: &Content,
        companions: &mut Companions,
        diagnostics: &mut Diagnostics,
    ) -> Option<Self> {
        let mut file: LevelFile = diagnostics.keep(source.parse())?;
        let (mut report, mut aliases) = (Report::default(), Aliases::default());
        legend::expand(&mut file, content, &mut aliases, &mut report);
        prefabs::expand(&mut file, content, &mut aliases, &mut report);
        report.aliases = Arc::new(aliases);
        let sculptures = read_sculptures(&file, companions, &mut report);
        Some(Self {
            canvas: map::draw(&file, &mut report),
            is_whole: sculptures.is_empty(),
            file,
            sculptures,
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

    /// There is a level wherever there is a map, but it is valid only if the report has no error.
    fn build(self, source: &Source, content: &Content) -> (Option<Level>, Report) {
        let Self {
            mut file,
            canvas,
            sculptures,
            mut report,
            is_whole,
        } = self;
        let rules = map::step_rules(&file, content, &mut report);
        let baked = canvas.map(|mut canvas| {
            shaping::shape(&mut canvas, &file, &sculptures, content, &mut report);
            let width = canvas.size.x as usize;
            (
                Grid::bake(width, canvas.terrain, canvas.heights, rules, file.edge),
                canvas.under_props,
            )
        });
        let (grid, under_props) = baked.unzip();
        let shut_grid = things::check(&file, grid.as_ref(), content, &mut report);
        let (party, enemies) = units::place(
            &file,
            shut_grid.as_ref().or(grid.as_ref()),
            content,
            &mut report,
        );
        let units = (party.len() + enemies.len()) as u64;
        goals::check(&file, grid.as_ref(), units, content, &mut report);
        script::check(&file, grid.as_ref(), units, content, &mut report);
        check_walls(&file, content, &mut report);
        check_sculptures(&file, &sculptures, &mut report);
        lighting::check(&file, &mut report);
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
        let can_be_won = file.deeds().any(|(_, deed)| *deed == Deed::Win);
        let level = Level {
            name: file.name.clone().unwrap_or_else(|| source.stem()),
            briefing: file.briefing.clone(),
            shut_grid: shut_grid.map_or_else(|| grid.clone(), Arc::new),
            grid,
            party,
            enemies,
            walls: file.walls.clone(),
            props: file.props.clone(),
            under_props,
            objective: file.objective,
            waves: Wave::numbered(&file.waves),
            combat: file.combat,
            checkpoints: file.checkpoints.clone(),
            sculptures,
            lights: file.lights.clone(),
            sky: file.sky,
            environment: file.environment,
            area: file.area.clone(),
            goal: file.goal.clone(),
            things: file.things.clone(),
            jumps: file.jumps.clone(),
            dialogue: file.dialogue.clone(),
            triggers: file.triggers.clone(),
            tips: file.tips.clone(),
            snowfall: file.snowfall,
            paving: file.paving.clone(),
            is_won_from_the_start: file.objective == Objective::Roam && !can_be_won,
            provenance: Provenance {
                source: source.clone(),
                is_whole,
                file,
                aliases,
            },
        };
        (Some(level), report)
    }
}

fn read_sculptures(
    file: &LevelFile,
    companions: &mut Companions,
    report: &mut Report,
) -> BTreeMap<Id, Sculpture> {
    let (mut sculptures, mut tried, mut triangles) = (BTreeMap::new(), BTreeSet::new(), 0);
    for (i, Prop { model, .. }) in file.props.iter().enumerate() {
        let is_new = Sculpture::is_named_by(model) && tried.insert(model);
        if is_new && !report.is_full() && triangles <= limits::PLACED_TRIANGLES {
            match Sculpture::read(model, companions) {
                Ok(sculpture) => {
                    triangles += sculpture.facets.len();
                    sculptures.insert(model.clone(), sculpture);
                }
                Err(fault) => report.error(format!("props.{i}.model"), fault),
            }
        }
    }
    sculptures
}

fn check_sculptures(file: &LevelFile, sculptures: &BTreeMap<Id, Sculpture>, report: &mut Report) {
    let mut triangles = 0;
    for (i, Prop { model, .. }) in file.props.iter().enumerate() {
        match sculptures.get(model) {
            Some(sculpture) => triangles += sculpture.facets.len(),
            // From text, this has been reported with its cause.
            None if Sculpture::is_named_by(model) && !report.has_errors() => report.error(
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

fn check_walls(file: &LevelFile, content: &Content, report: &mut Report) {
    if file.walls.is_empty() {
        report.error("walls", "`walls` needs at least one model");
    }
    for (i, model) in file.walls.iter().enumerate() {
        content.models.resolve(model, format!("walls.{i}"), report);
    }
}
