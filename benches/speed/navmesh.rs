//! Times the navmesh beside one that `polyanya` triangulates from the same walls.

use std::hint::black_box;

use barrowmarch::grid::{Cell, Grid, Mover};
use bevy::prelude::{Result, Vec2};
use polyanya::{Coords, Mesh, Triangulation};

use crate::maps::{self, Map};
use crate::timing::{heading, race, row};

/// About the largest window that the game builds a navmesh over for one walk.
const SIDE: usize = 64;
/// The gap that the game's paths keep from a wall, in cells.
const CLEARANCE: f32 = 0.35;

pub fn compare() -> Result {
    heading(
        "A navmesh of 64 × 64, beside polyanya's triangulation",
        ["ours", "theirs"],
    );
    for (name, is_cave) in [("open", false), ("cave", true)] {
        let map = Map::new(name.into(), &maps::picture(SIDE, is_cave, false))?;
        let build = || map.grid.navmesh(Mover::WALKER);
        let (ours, theirs, journeys) = (build(), triangulate(&map.grid), map.journeys(60));
        let our_path = |&(from, to): &(Cell, Cell)| ours.path(from.centre(), to);
        let their_path = |&(from, to): &(Cell, Cell)| {
            theirs.path(
                Coords::on_mesh(point(from.centre())),
                Coords::on_mesh(point(to.centre())),
            )
        };
        for journey in &journeys {
            let points = [
                vec![journey.0.centre()],
                our_path(journey).ok_or("we found no path")?,
            ]
            .concat();
            let length: f32 = points.windows(2).map(|leg| leg[0].distance(leg[1])).sum();
            let their_length = their_path(journey).ok_or("they found no path")?.length;
            assert!(
                (length - their_length).abs() < 0.01 * length,
                "{journey:?}: {length} and {their_length}"
            );
        }
        row(
            &format!("{name}: building"),
            race(build, || triangulate(&map.grid)),
            1,
        );
        let times = race(
            || journeys.iter().for_each(|it| drop(black_box(our_path(it)))),
            || {
                journeys
                    .iter()
                    .for_each(|it| drop(black_box(their_path(it))))
            },
        );
        row(&format!("{name}: a path"), times, journeys.len());
    }
    Ok(())
}

/// Builds a mesh the usual way, with an obstacle for each run of walls along a row.
fn triangulate(grid: &Grid) -> Mesh {
    let outline =
        |low: Vec2, high: Vec2| [low, low.with_x(high.x), high, low.with_y(high.y)].map(point);
    let (margin, last) = (Vec2::splat(0.5 + CLEARANCE), grid.size().as_vec2());
    let mut triangulation = Triangulation::from_outer_edges(&outline(margin - 1.0, last - margin));
    let walls = Vec::from_iter(
        grid.cells()
            .filter(|&cell| !grid.carries(cell, Mover::WALKER)),
    );
    let runs = walls.chunk_by(|a, b| (a.x + 1, a.y) == (b.x, b.y));
    for run in runs {
        triangulation.add_obstacle(outline(
            run[0].centre() - margin,
            run[run.len() - 1].centre() + margin,
        ));
    }
    let mut mesh = triangulation.as_navmesh();
    while mesh.merge_polygons() {}
    mesh.bake();
    mesh
}

/// Converts a point to the version of `glam` that `polyanya` has.
fn point<Theirs: From<[f32; 2]>>(at: Vec2) -> Theirs {
    at.to_array().into()
}
