//! Times ranges, distance fields and paths beside `pathfinding` and `grid_pathfinding`.

use std::collections::BTreeMap;
use std::hint::black_box;
use std::time::Duration;

use barrowmarch::grid::{Cell, Cost, Grid, Mover, Path, Terrain, Wayfinder};
use bevy::prelude::Result;
use grid_pathfinding::PathingGrid;
use grid_util::{Point, ValueGrid};
use pathfinding::prelude::{astar, dijkstra_all, dijkstra_reach};

use crate::maps::{self, Graph, Map};
use crate::timing::{best_of, heading, race, row, time};

const WALKER: Mover = Mover::WALKER;

/// Times both on all the inputs, and prints a row.
fn compare<T: Copy, A, B>(
    name: &str,
    inputs: &[T],
    ours: impl Fn(T) -> A,
    theirs: impl Fn(T) -> B,
) {
    let times = race(
        || {
            inputs
                .iter()
                .for_each(|&input| drop(black_box(ours(input))))
        },
        || {
            inputs
                .iter()
                .for_each(|&input| drop(black_box(theirs(input))))
        },
    );
    row(name, times, inputs.len());
}

pub fn ranges() -> Result {
    const SPEED: i32 = 8;

    heading(
        "A move range of speed 8, beside dijkstra_reach",
        ["ours", "theirs"],
    );
    for map in maps::all()? {
        let (graph, starts) = (Graph::of(&map.grid), Vec::from_iter(map.places().take(500)));
        let ours = |start| map.grid.range(start, WALKER, SPEED as u32);
        let budget = ours(starts[0]).budget.0;
        let theirs = |start: Cell| {
            let mut cells = Vec::with_capacity(256);
            let reached = dijkstra_reach(&graph.node(start), |&node| graph.steps_from(node))
                .take_while(|it| it.total_cost <= budget)
                .map(|it| (graph.cell(it.node), Cost(it.total_cost)));
            cells.extend(
                reached
                    .filter(|&(cell, _)| (cell - start).length_squared() <= SPEED * SPEED + SPEED),
            );
            cells
        };
        for &start in &starts {
            assert_eq!(
                BTreeMap::from_iter(ours(start).cells),
                BTreeMap::from_iter(theirs(start))
            );
        }
        compare(&map.name, &starts, ours, theirs);
    }
    Ok(())
}

pub fn fields() -> Result {
    heading("A distance field, beside dijkstra_all", ["ours", "theirs"]);
    for map in maps::all()? {
        let (graph, goals) = (
            Graph::towards(&map.grid),
            Vec::from_iter(map.places().take(4)),
        );
        let ours = |goal| map.grid.distances_to(goal, WALKER);
        let theirs = |goal| dijkstra_all(&graph.node(goal), |&node| graph.steps_from(node));
        for &goal in &goals {
            let (ours, theirs) = (ours(goal), theirs(goal));
            for cell in map.grid.cells().filter(|&cell| cell != goal) {
                assert_eq!(
                    ours.get(cell),
                    theirs.get(&graph.node(cell)).map(|&(_, cost)| Cost(cost))
                );
            }
        }
        compare(&map.name, &goals, ours, theirs);
    }
    Ok(())
}

pub fn paths() -> Result {
    heading("A long path, beside astar", ["ours", "theirs"]);
    for map in maps::all()? {
        let (graph, journeys) = (Graph::of(&map.grid), map.journeys(60));
        let place_landmarks = || Wayfinder::new(map.grid.clone(), WALKER);
        let finder = place_landmarks();
        let by_landmarks = |(start, goal)| finder.path(start, goal);
        let straightest = |(start, goal)| map.grid.path(start, goal, WALKER);
        let theirs = |(start, goal): (Cell, Cell)| {
            let over_open_floor = |&node: &u32| {
                let span = (graph.cell(node) - goal).abs();
                (3 * span.max_element() + 2 * span.min_element()) as u32
            };
            let goal = graph.node(goal);
            astar(
                &graph.node(start),
                |&node| graph.steps_from(node),
                over_open_floor,
                |&node| node == goal,
            )
        };
        for &journey in &journeys {
            let cost = theirs(journey).map(|(_, cost)| Cost(cost));
            for path in [by_landmarks(journey), straightest(journey)] {
                assert_eq!(
                    path.map(|path| cost_of_walking(&map.grid, &path, journey)),
                    cost
                );
            }
        }
        // Each try has a grid of its own for each path, which has therefore placed no landmarks.
        let first_paths = || {
            let each = journeys.iter().map(|&(start, goal)| {
                let grid = map.fresh_grid();
                time(|| grid.path(start, goal, WALKER))
            });
            each.sum()
        };
        let by_peer = || time(|| journeys.iter().for_each(|&it| drop(black_box(theirs(it)))));
        compare(&map.name, &journeys, straightest, theirs);
        row(
            "  the first on its grid",
            best_of([&first_paths, &by_peer]),
            journeys.len(),
        );
        compare("  Wayfinder", &journeys, by_landmarks, theirs);
        if map.is_uniform() {
            beside_jump_points(&map, &finder, &journeys);
        }
        let placing: Duration = (0..3)
            .map(|_| time(place_landmarks))
            .min()
            .unwrap_or_default();
        println!("{:<36}{placing:>12.2?}", "  placing the landmarks, once");
    }
    Ok(())
}

/// Compares with jump point search. That peer cuts corners and weighs a diagonal differently, so it
/// agrees only that there is a path.
fn beside_jump_points(map: &Map, finder: &Wayfinder, journeys: &[(Cell, Cell)]) {
    let size = map.grid.size().as_usizevec2();
    let mut peer = PathingGrid::new(size.x, size.y, false);
    for cell in map.grid.cells() {
        peer.set(cell.x, cell.y, map.grid.terrain(cell) == Terrain::Wall);
    }
    peer.initialize();
    peer.generate_components();
    let point = |cell: Cell| Point::new(cell.x, cell.y);
    let theirs = |(start, goal)| peer.get_path_single_goal(point(start), point(goal), false);
    assert!(journeys.iter().all(|&journey| theirs(journey).is_some()));
    compare(
        "  Wayfinder, beside grid_pathfinding",
        journeys,
        |(start, goal)| finder.path(start, goal),
        theirs,
    );
}

/// Returns a path's cost, after checking that it joins the two ends by legal steps and costs what
/// it says.
fn cost_of_walking(grid: &Grid, path: &Path, (start, goal): (Cell, Cell)) -> Cost {
    assert_eq!(
        (path.cells.first(), path.cells.last()),
        (Some(&start), Some(&goal))
    );
    let step = |pair: &[Cell]| {
        grid.steps_from(pair[0], WALKER)
            .find(|&(to, _)| to == pair[1])
    };
    let cost = path
        .cells
        .windows(2)
        .map(|pair| step(pair).expect("every step is legal").1.0)
        .sum();
    assert_eq!(path.cost, Cost(cost));
    path.cost
}
