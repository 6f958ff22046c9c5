//! `barrowmarch inspect`: ranges, paths and routes over terrain alone.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::{Args, Subcommand, value_parser};
use serde_json::json;

use super::{Failure, answer, open, open_level};
use crate::content::{Id, Scenario, unknown};
use crate::grid::{Cell, Cost, Grid, Mover, Range, find_path};
use crate::grid::{any_angle_path, length_of};
use crate::overworld::{Atlas, PartyPlace};

#[derive(Subcommand)]
pub(crate) enum InspectCommand {
    /// The cells that one move can reach
    Range {
        #[command(flatten)]
        start: Start,
        /// The radius of the range, in cells
        #[arg(long, value_name = "R", value_parser = value_parser!(u32).range(0..=2048))]
        speed: u32,
    },
    /// The cheapest path between two cells
    Path {
        #[command(flatten)]
        start: Start,
        /// A waypoint; give it again for each further one
        #[arg(long, value_name = "X,Y", value_parser = cell, allow_hyphen_values = true)]
        via: Vec<Cell>,
        /// The cell to end on
        #[arg(long, value_name = "X,Y", value_parser = cell, allow_hyphen_values = true)]
        to: Cell,
    },
    /// The path that a hero takes in real time, over the navmesh
    Walk {
        #[command(flatten)]
        start: Start,
        /// The cell to end on
        #[arg(long, value_name = "X,Y", value_parser = cell, allow_hyphen_values = true)]
        to: Cell,
    },
    /// The quickest route between two locations
    Route {
        world: PathBuf,
        /// The location to start from
        #[arg(long, value_name = "ID")]
        from: String,
        /// The location to end on
        #[arg(long, value_name = "ID")]
        to: String,
        /// Print one JSON value
        #[arg(long)]
        json: bool,
    },
}

#[derive(Args)]
pub(crate) struct Start {
    level: PathBuf,
    /// The cell to start from
    #[arg(long, value_name = "X,Y", value_parser = cell, allow_hyphen_values = true)]
    from: Cell,
    /// Move as a flyer does
    #[arg(long)]
    fly: bool,
    /// Print one JSON value
    #[arg(long)]
    json: bool,
}

impl InspectCommand {
    pub fn run(self) -> Result<(), Failure> {
        match self {
            Self::Range { start, speed } => range(&start, speed),
            Self::Path { start, via, to } => path(&start, &[via, vec![to]].concat()),
            Self::Walk { start, to } => walk(&start, to),
            Self::Route {
                world,
                from,
                to,
                json,
            } => route(&world, &from, &to, json),
        }
    }
}

impl Start {
    fn open(&self) -> Result<(Arc<Grid>, Mover), Failure> {
        let level = open_level(&self.level)?;
        let mover = if self.fly {
            Mover::FLYER
        } else {
            Mover::WALKER
        };
        match level.grid.why_cannot_stand(self.from, mover) {
            Some(fault) => Err(Failure::new(format!("--from: {fault}"))),
            None => Ok((level.grid.clone(), mover)),
        }
    }
}

fn range(start: &Start, speed: u32) -> Result<(), Failure> {
    let (grid, mover) = start.open()?;
    let Range { budget, cells } = grid.range(start.from, mover, speed);
    let listed: Vec<_> = cells
        .iter()
        .map(|(at, cost)| json!({ "at": at, "cost": cost }))
        .collect();
    answer(
        start.json,
        &json!({ "budget": budget, "cells": listed }),
        || {
            let marks = cells
                .iter()
                .map(|&(cell, _)| (cell, 'o'))
                .chain([(start.from, '@')]);
            format!(
                "{}\n{} cells within a budget of {budget}  (@ start, o in range)",
                draw(&grid, marks),
                cells.len()
            )
        },
    )
}

fn path(start: &Start, stops: &[Cell]) -> Result<(), Failure> {
    let (grid, mover) = start.open()?;
    let outside = stops.iter().find(|&&stop| !grid.contains(stop));
    if let Some(fault) = outside.and_then(|&stop| grid.why_cannot_stand(stop, mover)) {
        return Err(Failure::new(fault));
    }
    let path = find_path(grid.search_space(mover), start.from, stops, Cost::UNLIMITED);
    answer(start.json, &path, || {
        let Some(path) = &path else {
            return "no way through".into();
        };
        let marks = path
            .cells
            .iter()
            .map(|&cell| (cell, '*'))
            .chain(stops.iter().map(|&stop| (stop, 'X')))
            .chain([(start.from, '@')]);
        format!(
            "{}\n{} steps at a cost of {}  (@ start, * path, X stop)",
            draw(&grid, marks),
            path.cells.len() - 1,
            path.cost
        )
    })
}

fn walk(start: &Start, to: Cell) -> Result<(), Failure> {
    let (grid, mover) = start.open()?;
    if let Some(fault) = grid
        .why_cannot_stand(to, mover)
        .filter(|_| !grid.contains(to))
    {
        return Err(Failure::new(fault));
    }
    let Some(path) = grid.path(start.from, to, mover) else {
        return answer(start.json, &(), || "no way through".into());
    };
    let from = start.from.centre();
    let waypoints = any_angle_path(&grid.search_space(mover), from, &path.cells);
    let rounded = |value: f32| (f64::from(value) * 1000.0).round() / 1000.0;
    let points: Vec<_> = [from]
        .iter()
        .chain(&waypoints)
        .map(|at| at.to_array().map(rounded))
        .collect();
    let length = rounded(length_of(from, &waypoints).abs());
    answer(
        start.json,
        &json!({ "length": length, "points": points }),
        || {
            let words: Vec<_> = points.iter().map(|[x, y]| format!("({x}, {y})")).collect();
            format!("{}\n{length:.1} cells", words.join(" → "))
        },
    )
}

fn route(file: &Path, from: &str, to: &str, json: bool) -> Result<(), Failure> {
    let Scenario::World(world) = open(file)?.scenario else {
        return Err(Failure::new(format!(
            "{} is a level, and this needs a world",
            file.display()
        )));
    };
    let find = |name: &str| {
        let known = world.locations.iter().map(|location| location.id.as_str());
        world
            .find(&Id::from(name))
            .ok_or_else(|| Failure::new(unknown("location", name, known)))
    };
    let (from, to) = (find(from)?, find(to)?);
    let atlas = Atlas::new(world.clone());
    let Some(route) = atlas.route(PartyPlace::At(from), to) else {
        return answer(json, &(), || "no road leads there".into());
    };
    let stops = [from]
        .into_iter()
        .chain(route.legs.iter().map(|&leg| atlas.end_of(leg)));
    let ids: Vec<&str> = stops.map(|stop| world[stop].id.as_str()).collect();
    answer(
        json,
        &json!({ "time": route.hours, "locations": ids }),
        || format!("{}\n{:.1} hours", ids.join(" → "), route.hours),
    )
}

/// Draws the map as text. A later mark hides an earlier one.
fn draw(grid: &Grid, marks: impl Iterator<Item = (Cell, char)>) -> String {
    let mut marked = BTreeMap::new();
    marked.extend(marks);
    let mut text = String::new();
    for cell in grid.cells() {
        text.push(
            marked
                .get(&cell)
                .copied()
                .unwrap_or(grid.terrain(cell).glyph()),
        );
        if cell.x == grid.size().x - 1 {
            text.push('\n');
        }
    }
    text
}

fn cell(text: &str) -> Result<Cell, &'static str> {
    let parse = || {
        let (x, y) = text.trim_matches(['(', ')', ' ']).split_once(',')?;
        Some(Cell::new(x.trim().parse().ok()?, y.trim().parse().ok()?))
    };
    parse().ok_or("write a cell as X,Y, such as 4,2")
}
