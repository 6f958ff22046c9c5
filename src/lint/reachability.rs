//! Reachability: where a hero could get to, given all the time in the world and its friends' help.
//!
//! It errs towards reaching, so that a warning is never wrong about a clever way in.

use std::rc::Rc;

use crate::content::{ActionEvent, Content, Level, Movement, Spawn};
use crate::grid::{Cell, CellMap, DIRECTIONS, Grid, Jump, Mover, StepRules, Terrain, disc};

/// A longer leap counts as flight, and a longer shot as this long, which bounds the work.
const MAX_RANGE: u32 = 12;

#[derive(Clone)]
pub(super) struct Reachability {
    grid: Rc<Grid>,
    cells: Rc<CellMap<()>>,
    movement: (Mover, u32),
    shot: u32,
}

impl Reachability {
    /// Computes each hero's reachable cells. A hero can also begin on any of `arrivals`, having
    /// come through a door.
    pub fn of_party(
        level: &Level,
        party: &[Spawn],
        arrivals: &[Cell],
        jumps: &[Jump],
        content: &Content,
    ) -> Vec<Self> {
        let skills_of = |hero: &Spawn| -> Vec<_> {
            hero.skills
                .iter()
                .map(|id| content.skill_with(id, &hero.feats))
                .collect()
        };
        let skills: Vec<_> = party.iter().map(skills_of).collect();
        let events = skills.iter().flatten().flat_map(|skill| &skill.sequence);
        let mut grid = with_skills_applied(&level.grid, &events.collect::<Vec<_>>());
        for cell in level.platforms().flat_map(|(_, platform)| platform.cells()) {
            grid.set_terrain(cell, Terrain::Floor);
        }
        let grid = Rc::new(grid);
        let mut reaches: Vec<Self> = Vec::new();
        for (hero, skills) in party.iter().zip(&skills) {
            let leaps = skills.iter().filter(|skill| skill.moves_by(Movement::Leap));
            let leap = leaps
                .map(|skill| skill.targeting.range())
                .max()
                .unwrap_or(0);
            let mover = content.units[&hero.kind].mover();
            let movement = match leap {
                _ if mover.flies || leap > MAX_RANGE => (
                    Mover {
                        flies: true,
                        ..mover
                    },
                    0,
                ),
                _ => (mover, leap),
            };
            let shared = reaches
                .iter()
                .find(|it| it.movement == movement && it.has(hero.cell));
            let shots = skills.iter().map(|skill| skill.targeting.extent());
            reaches.push(Self {
                cells: shared.map_or_else(
                    || flood(&grid, [&[hero.cell], arrivals].concat(), movement, jumps).into(),
                    |it| it.cells.clone(),
                ),
                grid: grid.clone(),
                movement,
                shot: shots.max().unwrap_or(0).min(MAX_RANGE),
            });
        }
        reaches
    }

    pub fn comes_within(&self, at: Cell, radius: u32) -> bool {
        self.has(at) || disc(at, radius).any(|cell| self.has(cell) && self.grid.in_sight(at, cell))
    }

    pub fn can_strike(&self, at: Cell) -> bool {
        self.comes_within(at, self.shot)
    }

    fn has(&self, cell: Cell) -> bool {
        self.cells.get(cell).is_some()
    }
}

/// Returns the grid with all water frozen that a skill can freeze, and with no cliffs if a skill
/// can lift a hero up them.
fn with_skills_applied(grid: &Grid, events: &[&ActionEvent]) -> Grid {
    let open = |terrain: Terrain| {
        let opens = |event: &&ActionEvent| {
            event
                .terrain_change()
                .is_some_and(|(from, to)| from == terrain && to.is_passable(false))
        };
        if events.iter().any(opens) {
            Terrain::Floor
        } else {
            terrain
        }
    };
    let openings = Terrain::ALL.map(open);
    let mut rules: StepRules = grid.rules();
    if events
        .iter()
        .any(|event| event.movement() == Some(Movement::Lift))
    {
        rules.cliff = u32::MAX;
    }
    let terrain = grid
        .cells()
        .map(|cell| openings[grid.terrain(cell) as usize]);
    let heights = grid.cells().map(|cell| grid.height(cell));
    Grid::bake(
        grid.size().x as usize,
        terrain.collect(),
        heights.collect(),
        rules,
        grid.edge(),
    )
}

fn flood(
    grid: &Grid,
    mut open: Vec<Cell>,
    (mover, leap): (Mover, u32),
    jumps: &[Jump],
) -> CellMap<()> {
    let (mut seen, mut borders) = (CellMap::default(), Vec::new());
    open.retain(|&start| seen.replace(start, Some(())).is_none());
    loop {
        while let Some(cell) = open.pop() {
            let steps: Vec<_> = grid.steps_from(cell, mover).map(|(next, _)| next).collect();
            borders.extend((leap > 0 && steps.len() < DIRECTIONS.len()).then_some(cell));
            open.extend(
                steps
                    .into_iter()
                    .filter(|&next| seen.replace(next, Some(())).is_none()),
            );
        }
        let is_new = |jump: &&Jump| seen.get(jump.0).is_some() && seen.get(jump.1).is_none();
        if let Some(&Jump(_, to)) = jumps.iter().find(is_new) {
            seen.replace(to, Some(()));
            open.push(to);
            continue;
        }
        // Leaps are tried only once all that can be walked to is known, since few are then left to
        // try.
        let Some(from) = borders.pop() else {
            return seen;
        };
        for to in disc(from, leap) {
            if seen.get(to).is_none() && grid.carries(to, mover) && grid.in_sight(from, to) {
                seen.replace(to, Some(()));
                open.push(to);
            }
        }
    }
}
