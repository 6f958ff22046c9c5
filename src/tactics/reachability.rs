//! Reachability: where the heroes could get to and what they could hit, given all the time in the
//! world and each other's help.
//!
//! It errs towards reaching, so that neither a warning nor a stalemate overlooks a clever way.

use std::borrow::Cow;

use bevy::math::{IRect, IVec2};

use super::Unit;
use super::slots::{reach_over_ground, slot_offsets};
use crate::content::{ActionEvent, Content, MeleeReach, Movement, Skill, Targeting};
use crate::grid::{
    Cell, CellMap, DIRECTIONS, Grid, Jump, Mover, StepRules, Terrain, disc, in_disc,
};

/// A longer leap counts as flight, which bounds the work.
const MAX_LEAP: u32 = 12;
/// A burst is followed round a corner by at most this many cells, which bounds the work.
const MAX_SPLASH: u32 = 3;
/// The longest jump of a player who steers, without a flame and with one.
const STEERED_JUMP: [u32; 2] = [3, 5];

/// What one hero can do to get about, and to hit things.
#[derive(Clone)]
pub(crate) struct Abilities {
    pub cell: Cell,
    gait: Gait,
    skills: Vec<Skill>,
    /// The targeting of each skill that does harm.
    attacks: Vec<Targeting>,
    /// How far the hero can set something alight.
    fire: Option<u32>,
}

/// A way of getting about. Heroes who share one, and a region, share a flood fill.
#[derive(Clone, PartialEq)]
struct Gait {
    /// It is `None` for a hero who has no speed.
    mover: Option<Mover>,
    /// The range of each leap, and the most levels that it can rise.
    leaps: Vec<(u32, u8)>,
}

impl Abilities {
    pub fn of_unit(hero: &Unit, content: &Content) -> Self {
        let (kind, cell) = (&content.units[&hero.kind], hero.cell());
        let skills: Vec<_> = hero.usable_skills(content).map(Cow::into_owned).collect();
        let leap = |skill: &Skill| match skill.targeting {
            Targeting::Landing { range, rise, .. } if skill.moves_by(Movement::Leap) => {
                Some((range, rise.unwrap_or(u8::MAX)))
            }
            _ => None,
        };
        let mut leaps: Vec<_> = skills.iter().filter_map(leap).collect();
        let flies = kind.mover().flies || leaps.iter().any(|&(range, _)| range > MAX_LEAP);
        leaps.retain(|_| !flies);
        let walks = kind.speed > 0
            || skills
                .iter()
                .any(|skill| skill.movements().next().is_some());

        let kindling = skills
            .iter()
            .filter(|skill| skill.events().any(|event| *event == ActionEvent::Kindle));
        let fire = kindling.map(|skill| skill.targeting.extent() + 1);
        let harmful = skills.iter().filter(|skill| skill.does_harm(content));
        Self {
            cell,
            gait: Gait {
                mover: walks.then_some(Mover {
                    flies,
                    ..kind.mover()
                }),
                leaps,
            },
            attacks: harmful.map(attack_of).collect(),
            fire: fire
                .chain(kind.flame.as_ref().map(|flame| flame.range))
                .max(),
            skills,
        }
    }

    /// Adds the jumps and drops that a player can make by steering, in real time.
    pub fn with_steering(mut self) -> Self {
        self.gait
            .leaps
            .push((STEERED_JUMP[usize::from(self.fire.is_some())], 1));
        self
    }
}

/// Returns a skill's targeting, as seen from the cells that its user can get to. A dash or a leap
/// ends on such a cell, so its own length adds nothing.
fn attack_of(skill: &Skill) -> Targeting {
    match skill.targeting {
        _ if skill.moves_by(Movement::Dash) => Targeting::Melee {
            reach: MeleeReach::Short,
        },
        Targeting::Landing { radius, .. } if skill.moves_by(Movement::Leap) => {
            Targeting::Around { radius }
        }
        ref targeting => targeting.clone(),
    }
}

pub(crate) struct Reachability {
    /// The ground, with all the changes that the party's skills could make to it.
    grid: Grid,
    jumps: Vec<Jump>,
    floods: Vec<Flood>,
    /// Each hero, with the index of its flood.
    heroes: Vec<(Abilities, usize)>,
}

impl Reachability {
    pub fn new(grid: &Grid, party: Vec<Abilities>, jumps: Vec<Jump>) -> Self {
        let mut reach = Self {
            grid: with_skills_applied(grid, &party),
            jumps,
            floods: Vec::new(),
            heroes: Vec::new(),
        };
        for hero in party {
            // A leap may lead one way only, so heroes share a flood only if they can walk together.
            let is_shared =
                |flood: &Flood| flood.gait == hero.gait && flood.home.get(hero.cell).is_some();
            let index = reach
                .floods
                .iter()
                .position(is_shared)
                .unwrap_or(reach.floods.len());
            if index == reach.floods.len() {
                reach
                    .floods
                    .push(Flood::new(&hero, &reach.grid, &reach.jumps));
            }
            reach.heroes.push((hero, index));
        }
        reach
    }

    /// Turns `cells` into floor, as when a gate opens, and spreads through them.
    pub fn open(&mut self, cells: &[Cell]) {
        for &cell in cells {
            self.grid.set_terrain(cell, Terrain::Floor);
        }
        for flood in &mut self.floods {
            let radius = flood
                .gait
                .leaps
                .iter()
                .map(|&(range, _)| range)
                .max()
                .unwrap_or(1);
            let near = cells.iter().flat_map(|&cell| disc(cell, radius));
            let open = near.filter(|&cell| flood.has(cell)).collect();
            flood.spread(open, &self.grid, &self.jumps);
        }
    }

    /// Lets the whole party begin on `cell` too, as when it comes through a door.
    pub fn arrive(&mut self, cell: Cell) {
        for flood in &mut self.floods {
            if self.grid.contains(cell) && flood.add(cell) {
                flood.spread(vec![cell], &self.grid, &self.jumps);
            }
        }
    }

    /// Whether some hero can get within `radius` of `at`, with no wall between.
    pub fn comes_within(&self, at: Cell, radius: u32) -> bool {
        self.floods
            .iter()
            .any(|flood| flood.comes_within(&self.grid, at, radius))
    }

    /// Returns the index of each hero that cannot get within `radius` of `at`.
    pub fn kept_from(&self, at: Cell, radius: u32) -> impl Iterator<Item = usize> {
        (0..self.heroes.len())
            .filter(move |&i| !self.floods[self.heroes[i].1].comes_within(&self.grid, at, radius))
    }

    /// Whether some hero can use what stands on `at`, which may be solid, from beside it.
    pub fn can_use(&self, at: Cell) -> bool {
        self.floods
            .iter()
            .any(|flood| flood.can_use(&self.grid, at, 1))
    }

    pub fn has_fire(&self) -> bool {
        self.heroes.iter().any(|(hero, _)| hero.fire.is_some())
    }

    pub fn can_ignite(&self, at: Cell) -> bool {
        self.heroes.iter().any(|(hero, flood)| {
            hero.fire
                .is_some_and(|range| self.floods[*flood].can_use(&self.grid, at, range))
        })
    }

    /// Whether some hero can hurt a unit that covers `cells`.
    pub fn can_hurt(&self, cells: impl IntoIterator<Item = Cell>) -> bool {
        cells.into_iter().any(|at| {
            self.heroes.iter().any(|(hero, flood)| {
                let mut attacks = hero.attacks.iter();
                attacks.any(|attack| self.floods[*flood].can_hit(&self.grid, at, attack))
            })
        })
    }
}

/// Returns the grid with all water frozen that a skill can freeze, and with no cliffs if a skill
/// can lift a hero up them or level them.
fn with_skills_applied(grid: &Grid, party: &[Abilities]) -> Grid {
    let events = || {
        party
            .iter()
            .flat_map(|hero| &hero.skills)
            .flat_map(Skill::events)
    };
    let open = |terrain: Terrain| {
        let opens = |event: &ActionEvent| {
            event
                .terrain_change()
                .is_some_and(|(from, to)| from == terrain && to.is_passable(false))
        };
        if events().any(opens) {
            Terrain::Floor
        } else {
            terrain
        }
    };
    let openings = Terrain::ALL.map(open);
    let mut rules: StepRules = grid.rules();
    if events().any(|event| {
        event.movement() == Some(Movement::Lift)
            || matches!(event, ActionEvent::ChangeHeight { .. })
    }) {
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

/// The cells that one gait reaches.
struct Flood {
    gait: Gait,
    cells: CellMap<()>,
    /// The cells that were reached from the start by walking alone.
    home: CellMap<()>,
    /// The bounding box of `cells`, which rules most distant targets out at once.
    bounds: IRect,
}

impl Flood {
    fn new(hero: &Abilities, grid: &Grid, jumps: &[Jump]) -> Self {
        let mut flood = Self {
            gait: hero.gait.clone(),
            cells: CellMap::default(),
            home: CellMap::default(),
            bounds: IRect::EMPTY,
        };
        flood.add(hero.cell);
        let mut borders = Vec::new();
        flood.walk(vec![hero.cell], grid, &mut borders);
        flood.home = flood.cells.clone();
        flood.spread(borders, grid, jumps);
        flood
    }

    fn has(&self, cell: Cell) -> bool {
        self.cells.get(cell).is_some()
    }

    /// Adds a cell of the map, and returns whether it is new.
    fn add(&mut self, cell: Cell) -> bool {
        self.bounds = self.bounds.union_point(IVec2::new(cell.x, cell.y));
        self.cells.replace(cell, Some(())).is_none()
    }

    /// Adds all that can be walked to from `open`. Cells that lack a step are added to `borders`.
    fn walk(&mut self, mut open: Vec<Cell>, grid: &Grid, borders: &mut Vec<Cell>) {
        let Some(mover) = self.gait.mover else { return };
        while let Some(cell) = open.pop() {
            let mut steps = 0;
            for (next, _) in grid.steps_from(cell, mover) {
                steps += 1;
                if !self.has(next) && self.add(next) {
                    open.push(next);
                }
            }
            borders
                .extend((steps < DIRECTIONS.len() && !self.gait.leaps.is_empty()).then_some(cell));
        }
    }

    /// Adds all that can be walked, jumped and leapt to from `open`.
    fn spread(&mut self, mut open: Vec<Cell>, grid: &Grid, jumps: &[Jump]) {
        let Some(mover) = self.gait.mover else { return };
        let mut borders = Vec::new();
        loop {
            self.walk(std::mem::take(&mut open), grid, &mut borders);
            let jumps = jumps.iter().filter(|jump| self.has(jump.0));
            open.extend(
                jumps
                    .map(|jump| jump.1)
                    .filter(|&to| !self.has(to) && grid.carries(to, mover)),
            );
            // Leaps are tried only once all that can be walked to is known, since few are then left
            // to try.
            while open.is_empty() {
                let Some(from) = borders.pop() else { return };
                for &(range, rise) in &self.gait.leaps {
                    open.extend(disc(from, range).filter(|&to| {
                        !self.has(to)
                            && grid.carries(to, mover)
                            && grid.height(to).saturating_sub(grid.height(from)) <= rise
                            && grid.in_sight(from, to)
                    }));
                }
            }
            open.retain(|&cell| self.add(cell));
        }
    }

    /// Returns the reached cells within `radius` of `at`, whatever lies between.
    fn near(&self, at: Cell, radius: u32) -> impl Iterator<Item = Cell> {
        let centre = IVec2::new(at.x, at.y);
        let low = (centre - radius as i32).max(self.bounds.min);
        let high = (centre + radius as i32).min(self.bounds.max);
        (low.y..=high.y)
            .flat_map(move |y| (low.x..=high.x).map(move |x| Cell::new(x, y)))
            .filter(move |&cell| self.has(cell) && in_disc(cell - at, radius))
    }

    fn comes_within(&self, grid: &Grid, at: Cell, radius: u32) -> bool {
        self.has(at) || self.near(at, radius).any(|cell| grid.in_sight(at, cell))
    }

    fn can_use(&self, grid: &Grid, at: Cell, range: u32) -> bool {
        self.near(at, range)
            .any(|cell| grid.can_reach(cell, at, range))
    }

    fn can_hit(&self, grid: &Grid, at: Cell, attack: &Targeting) -> bool {
        match *attack {
            _ if self.has(at) => true,
            Targeting::Melee { reach } => slot_offsets().map(|offset| at + offset).any(|from| {
                self.has(from)
                    && reach_over_ground(grid, from, at).is_some_and(|needed| needed <= reach)
            }),
            _ if self.near(at, attack.extent()).next().is_none() => false,
            _ if self.comes_within(grid, at, attack.extent()) => true,
            Targeting::Burst { range, radius } => grid
                .around(at, radius.min(MAX_SPLASH))
                .any(|aim| self.comes_within(grid, aim, range)),
            _ => false,
        }
    }
}
