//! A level: checked, with its grid baked and every unit given a cell.

mod file;
mod goals;
mod map;
mod shaping;
mod units;

use std::collections::BTreeSet;
use std::sync::Arc;

use file::LevelFile;
pub(crate) use file::{Combat, Prop};
pub(crate) use goals::{Objective, Wave, When};
pub(crate) use units::{Spawn, nearest_free};

use super::read::{Diagnostics, Report, Source};
use super::{Content, Id};
use crate::grid::{Cell, Grid, Mover};

#[derive(Debug)]
pub(crate) struct Level {
    pub name: String,
    pub briefing: String,
    pub grid: Arc<Grid>,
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
}

impl Level {
    pub fn read(source: &Source, content: &Content, diagnostics: &mut Diagnostics) -> Option<Self> {
        let file: LevelFile = diagnostics.keep(source.parse())?;
        let mut report = Report::default();
        let (grid, under_props) = map::bake(&file, content, &mut report).unzip();
        let (party, enemies) = units::place(&file, grid.as_ref(), content, &mut report);
        goals::check(
            &file,
            grid.as_ref(),
            (party.len() + enemies.len()) as u64,
            content,
            &mut report,
        );
        check_walls(&file, content, &mut report);
        report.finish(source, diagnostics).then_some(Self {
            name: file.name.unwrap_or_else(|| source.stem()),
            briefing: file.briefing,
            grid: Arc::new(grid?),
            party,
            enemies,
            walls: file.walls,
            props: file.props,
            under_props: under_props?,
            objective: file.objective,
            waves: file.waves,
            combat: file.combat,
            checkpoints: file.checkpoints,
        })
    }

    /// How many heroes can both start here and, where there is an exit, stand in it.
    pub fn room_for(&self, heroes: usize) -> usize {
        let at_start = self.party_cells(heroes).len();
        match self.objective {
            Objective::ReachExit { at, radius } => {
                at_start.min(goals::exit_room(&self.grid, at, radius))
            }
            _ => at_start,
        }
    }

    /// Where a world's party stands: on the level's own party cells, then on the free ones nearest
    /// to them. There are fewer than `heroes` if the level has too little room.
    pub fn party_cells(&self, heroes: usize) -> Vec<Cell> {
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
            .filter(|&cell| self.grid.carries(cell, Mover::WALKER));
        let mut cells = Vec::new();
        for at in own.cycle().take(heroes * self.party.len()) {
            if cells.len() < heroes {
                cells.extend(nearest_free(&self.grid, Mover::WALKER, at, 1, &mut taken));
            }
        }
        cells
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
