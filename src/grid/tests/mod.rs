//! Tests of the grid: steps, ranges, paths and sight.

mod motion;
mod straightest;

use std::collections::{BTreeMap, BTreeSet};

use bevy::math::{IVec2, Rect, Vec2};
use proptest::prelude::*;

use super::*;
use crate::testing::seeded;

const USUAL: StepRules = StepRules {
    straight: 3,
    diagonal: 5,
    cliff: 1,
    shape: RangeShape::Disc,
};
const FLYER: Mover = Mover::FLYER;
const SIDE: i32 = 12;

/// Reads a picture of a map, in which a digit is floor of that height.
fn grid(picture: &str) -> Grid {
    let rows: Vec<_> = picture.split_whitespace().collect();
    let glyphs = rows.concat();
    let terrain = glyphs
        .chars()
        .map(|glyph| Terrain::from_glyph(glyph).unwrap_or(Terrain::Floor));
    let heights = glyphs
        .chars()
        .map(|glyph| glyph.to_digit(10).unwrap_or(0) as u8);
    Grid::bake(
        rows[0].len(),
        terrain.collect(),
        heights.collect(),
        USUAL,
        Edge::Wall,
    )
}

fn open(side: usize) -> Grid {
    grid(&format!("{} ", ".".repeat(side)).repeat(side))
}

fn path(grid: &Grid, mover: Mover, stops: &[(i32, i32)]) -> Option<Path> {
    let stops: Vec<Cell> = stops.iter().map(|&stop| stop.into()).collect();
    find_path(
        grid.search_space(mover),
        stops[0],
        &stops[1..],
        Cost::UNLIMITED,
    )
}

fn cost(picture: &str, mover: Mover, stops: &[(i32, i32)]) -> Option<u32> {
    path(&grid(picture), mover, stops).map(|path| path.cost.0)
}

fn rough_ground() -> impl Strategy<Value = Grid> {
    let glyph = prop::sample::select("......11122,,#~_".chars().collect::<Vec<_>>());
    prop::collection::vec(glyph, (SIDE * SIDE) as usize).prop_map(|glyphs| {
        grid(
            &glyphs
                .chunks(SIDE as usize)
                .map(|row| String::from_iter(row) + " ")
                .collect::<String>(),
        )
    })
}

fn any_cell() -> impl Strategy<Value = Cell> {
    (0..SIDE, 0..SIDE).prop_map(Cell::from)
}

#[test]
fn open_ground_gives_a_circle() {
    let grid = open(15);
    for (speed, cells, budget) in [
        (1, 9, 5),
        (2, 21, 8),
        (3, 37, 11),
        (4, 69, 16),
        (5, 97, 19),
        (6, 137, 23),
    ] {
        let range = Range::new(grid.search_space(Mover::WALKER), Cell::new(7, 7), speed);
        assert_eq!((range.cells.len(), range.budget), (cells, Cost(budget)));
    }
}

#[test]
fn difficult_ground_is_paid_for_on_entering_and_only_by_walkers() {
    assert_eq!(cost(".,", Mover::WALKER, &[(0, 0), (1, 0)]), Some(6));
    assert_eq!(cost(".,", Mover::WALKER, &[(1, 0), (0, 0)]), Some(3));
    assert_eq!(cost(".,", FLYER, &[(0, 0), (1, 0)]), Some(3));
}

#[test]
fn flyers_cross_all_but_walls() {
    for (barrier, by_air) in [('~', Some(6)), ('_', Some(6)), ('2', Some(6)), ('#', None)] {
        let picture = format!(".{barrier}.");
        assert_eq!(cost(&picture, Mover::WALKER, &[(0, 0), (2, 0)]), None);
        assert_eq!(cost(&picture, FLYER, &[(0, 0), (2, 0)]), by_air);
    }
}

#[test]
fn no_corner_is_cut() {
    for corner in ['#', '~', '2'] {
        assert_eq!(
            cost(&format!(".{corner} .."), Mover::WALKER, &[(0, 0), (1, 1)]),
            Some(6)
        );
    }
}

#[test]
fn a_large_body_does_not_fit_through_a_door() {
    let giant = Mover {
        size: 2,
        flies: false,
    };
    assert_eq!(cost("..#.. ..... ..#..", giant, &[(0, 0), (3, 0)]), None);
    assert_eq!(cost("..... ..... ..#..", giant, &[(0, 0), (3, 0)]), Some(9));
}

#[test]
fn waypoints_carry_their_cost_and_never_reuse_a_cell() {
    assert_eq!(
        cost("... ... ...", Mover::WALKER, &[(0, 0), (2, 0), (2, 2)]),
        Some(12)
    );
    assert_eq!(cost("....", Mover::WALKER, &[(0, 0), (3, 0), (1, 0)]), None);
}

#[test]
fn the_straightest_of_equal_paths_is_chosen() {
    let cells = path(&open(9), Mover::WALKER, &[(0, 0), (8, 4)])
        .unwrap()
        .cells;
    let bends = cells
        .windows(3)
        .filter(|run| run[1] - run[0] != run[2] - run[1])
        .count();
    assert_eq!(bends, 1, "{cells:?}");
}

#[test]
fn sight_does_not_slip_between_walls_that_touch() {
    let (near, far) = (Cell::new(0, 0), Cell::new(1, 1));
    assert!(!grid(".# #.").in_sight(near, far));
    assert!(grid(".# ..").in_sight(near, far));
    assert!(grid(".~ _.").in_sight(near, far));
}

#[test]
fn a_cone_touches_a_large_body_whose_centre_is_outside_it() {
    let cone = Cone::new(Cell::new(0, 0), Cell::new(5, 0), 60);
    assert!(!cone.touches(Cell::new(4, 3), 1));
    assert!(
        cone.touches(Cell::new(3, 2), 3),
        "its centre is on (4, 3) too"
    );
    assert!(!cone.touches(Cell::new(-3, 0), 1));
}

#[test]
fn a_picture_that_is_no_map_is_refused() {
    for picture in ["", ".. .", ".x", &".".repeat(1025)] {
        assert!(Grid::from_picture(picture).is_err(), "{picture}");
    }
}

#[test]
fn a_wide_range_has_every_cell_of_its_disc_at_the_cost_of_open_floor() {
    let (grid, middle) = (open(61), Cell::new(30, 30));
    let expected = disc(middle, 30).map(|cell| (cell, grid.open_cost(cell - middle)));
    assert_eq!(
        BTreeMap::from_iter(grid.range(middle, Mover::WALKER, 30).cells),
        BTreeMap::from_iter(expected)
    );
}

#[test]
fn cells_far_off_the_map_have_no_range_path_or_cost() {
    let (grid, near) = (open(3), Cell::new(1, 1));
    let finder = Wayfinder::new(grid.clone(), FLYER);
    for far in [
        Cell::new(-1, 1),
        Cell::new(i32::MAX, i32::MIN),
        Cell::new(1, i32::MAX),
    ] {
        assert_eq!(grid.range(far, FLYER, u32::MAX).cells, []);
        assert_eq!(
            [
                grid.path(near, far, FLYER),
                grid.path(far, near, FLYER),
                finder.path(near, far)
            ],
            [None, None, None]
        );
        assert_eq!(grid.distances_to(far, FLYER).get(near), None);
        assert_eq!(grid.distances_to(near, FLYER).get(far), None);
        assert!(!grid.in_sight(far, near));
    }
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn the_path_to_a_cell_costs_what_the_range_said(grid in rough_ground(), start in any_cell(), speed in 1..7u32, flies: bool) {
        let mover = Mover { size: 1, flies };
        let range = Range::new(grid.search_space(mover), start, speed);
        for &(cell, cost) in &range.cells {
            let path = find_path(grid.search_space(mover), start, &[cell], range.budget).unwrap();
            let walked = path.cells.windows(2).map(|step| grid.step(step[0], step[1], mover).unwrap().0).sum();
            prop_assert_eq!((path.cost, Cost(walked), path.cells[0]), (cost, cost, start));
        }
    }

    #[test]
    fn a_search_towards_a_goal_agrees_with_one_from_the_start(grid in rough_ground(), start in any_cell()) {
        let outward: BTreeMap<_, _> = Search::from(grid.search_space(Mover::WALKER), start, Cost::UNLIMITED).collect();
        for goal in grid.cells().step_by(7) {
            let inward = Search::towards(grid.search_space(Mover::WALKER), [(goal, Cost::ZERO)]).settle(start);
            prop_assert_eq!(inward, outward.get(&goal).copied());
        }
    }

    #[test]
    fn a_search_yields_what_a_plain_dijkstra_finds_and_in_order(
        grid in rough_ground(),
        goals in prop::collection::vec((any_cell(), 0..90_u32), 1..4),
        size in 1..3_u8,
        flies: bool,
    ) {
        let mover = Mover { size, flies };
        // `None` stands for all the goals at once.
        let before = |cell: &Option<Cell>| -> Vec<_> {
            match *cell {
                None => goals.iter().map(|&(goal, cost)| (Some(goal), cost)).collect(),
                Some(to) => disc(to, 1).filter_map(|from| Some((Some(from), grid.step(from, to, mover)?.0))).collect(),
            }
        };
        let found = ::pathfinding::prelude::dijkstra_all(&None, before);
        let mut expected: Vec<_> = found.into_iter().map(|(cell, (_, cost))| (cell.unwrap(), Cost(cost))).collect();
        expected.sort_by_key(|&(cell, cost)| (cost, cell));
        let search = Search::towards(grid.search_space(mover), goals.iter().map(|&(goal, cost)| (goal, Cost(cost))));
        prop_assert_eq!(search.collect::<Vec<_>>(), expected);
    }

    #[test]
    fn landmarks_lead_to_a_cheapest_path(grid in rough_ground(), goal in any_cell(), flies: bool) {
        let mover = Mover { size: 1, flies };
        let (finder, costs) = (Wayfinder::new(grid.clone(), mover), grid.distances_to(goal, mover));
        for start in grid.cells().filter(|&cell| grid.carries(cell, mover)) {
            let path = finder.path(start, goal);
            prop_assert_eq!(path.as_ref().map(|path| path.cost), costs.get(start));
            if let Some(path) = path {
                let walked = path.cells.windows(2).map(|step| grid.step(step[0], step[1], mover).unwrap().0).sum();
                prop_assert_eq!((path.cells[0], path.end(), Cost(walked)), (start, goal, path.cost));
            }
        }
    }

    #[test]
    fn a_flood_reaches_what_a_search_does_cheapest_first(grid in rough_ground(), start in any_cell(), blocked in prop::collection::vec(any_cell(), 0..9), limit in 0..90u32, size in 1..3u8, flies: bool) {
        let space = SearchSpace { grid: &grid, mover: Mover { size, flies }, blocked: |cell| blocked.contains(&cell) };
        let mut flooded = Vec::new();
        super::pathfinding::flood::flood(space, start, Cost(limit), |cell, cost| flooded.push((cell, cost)));
        prop_assert!(flooded.is_sorted_by_key(|&(_, cost)| cost));
        flooded.sort_by_key(|&(cell, cost)| (cost, cell));
        prop_assert_eq!(flooded, Vec::from_iter(Search::from(space, start, Cost(limit))));
    }

    #[test]
    fn the_baked_steps_are_those_that_the_rule_allows(grid in rough_ground()) {
        for from in grid.cells() {
            for to in DIRECTIONS.map(|offset| from + offset) {
                let is_legal = grid.would_step(from, to) && grid.carries(to, Mover::WALKER);
                prop_assert_eq!(grid.step(from, to, Mover::WALKER).is_some(), is_legal);
            }
        }
    }

    #[test]
    fn changing_one_cell_gives_the_grid_that_baking_afresh_would(mut grid in rough_ground(), cell in any_cell(), terrain in prop::sample::select(&Terrain::ALL)) {
        grid.set_terrain(cell, terrain);
        let (terrains, heights) = grid.cells().map(|cell| (grid.terrain(cell), grid.height(cell))).unzip();
        prop_assert_eq!(Grid::bake(SIDE as usize, terrains, heights, USUAL, Edge::Wall), grid);
    }

    #[test]
    fn the_range_left_after_a_waypoint_is_just_where_a_path_through_it_can_end(grid in rough_ground(), start in any_cell(), pick: prop::sample::Index) {
        let space = grid.search_space(Mover::WALKER);
        let whole = Range::new(space, start, 5);
        let waypoint = pick.get(&whole.cells).0;
        let walked = find_path(space, start, &[waypoint], whole.budget).unwrap();
        let left: BTreeMap<_, _> = Range::after(space, &walked, 5).cells.into_iter().collect();
        for end in disc(start, 5) {
            let through = find_path(space, start, &[waypoint, end], whole.budget);
            prop_assert_eq!(through.map(|path| path.cost), left.get(&end).copied());
        }
    }

    #[test]
    fn sight_is_symmetric(grid in rough_ground(), from in any_cell()) {
        for to in grid.cells() {
            prop_assert_eq!(grid.in_sight(from, to), grid.in_sight(to, from));
        }
    }

    #[test]
    fn a_cone_is_the_same_under_all_rotations_and_reflections(x in 1..7, y in 0..7, degrees in 1..=180u32) {
        let origin = Cell::new(0, 0);
        let covered = |aim| -> BTreeSet<Cell> {
            disc(origin, 6).filter(|&cell| Cone::new(origin, origin + aim, degrees).touches(cell, 1)).collect()
        };
        for (turn, mirrored) in DIRECTIONS.into_iter().take(4).flat_map(|turn| [(turn, 1), (turn, -1)]) {
            let moved = |offset: IVec2| turn.rotate(offset * IVec2::new(1, mirrored));
            let expected: BTreeSet<_> = covered(IVec2::new(x, y)).into_iter().map(|cell| origin + moved(cell - origin)).collect();
            prop_assert_eq!(covered(moved(IVec2::new(x, y))), expected);
        }
    }

    #[test]
    fn a_region_holds_all_that_a_search_reaches(grid in rough_ground(), start in any_cell(), size in 1..3_u8, flies: bool) {
        let mover = Mover { size, flies };
        let regions = Regions::of(&grid, mover);
        let reached: BTreeSet<_> = Search::from(grid.search_space(mover), start, Cost::UNLIMITED).map(|(cell, _)| cell).collect();
        for cell in grid.cells().filter(|&cell| grid.carries(cell, mover) && grid.carries(start, mover)) {
            // A large body that straddles a cliff can step off to either side, so two regions may
            // count as joined though no path leads between them.
            prop_assert!(regions.connects(start, cell) == reached.contains(&cell) || (size > 1 && !reached.contains(&cell)));
        }
    }

    #[test]
    fn a_cell_map_agrees_with_a_plain_map(changes in prop::collection::vec((0..20, 0..20, any::<Option<u8>>()), 0..200)) {
        let (mut tiled, mut plain) = (CellMap::default(), BTreeMap::new());
        for (x, y, value) in changes {
            let cell = Cell::new(x, y);
            prop_assert_eq!(tiled.replace(cell, value), plain.insert(cell, value).flatten());
        }
        prop_assert!(disc(Cell::new(10, 10), 20).all(|cell| tiled.get(cell) == plain.get(&cell).copied().flatten()));
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn a_route_gives_each_cell_that_it_serves_what_a_whole_distance_field_would(
        glyphs in prop::collection::vec(prop::sample::select(vec!['.', '.', '.', '.', ',', '#']), 40 * 40),
        [start, goal] in prop::array::uniform2((0..40, 0..40).prop_map(Cell::from)),
        radius in 0..40_u32,
    ) {
        const SPEED: u32 = 3;
        let grid = grid(&glyphs.chunks(40).map(|row| String::from_iter(row) + " ").collect::<String>());
        prop_assume!(!grid.is_wall(goal));
        let whole = grid.distances_to(goal, Mover::WALKER);
        let route = Route::find(&grid, Mover::WALKER, goal, &[start], SPEED, radius);
        prop_assert!(route.serves(&grid, start, SPEED));
        for cell in grid.cells().filter(|&cell| route.serves(&grid, cell, SPEED)) {
            prop_assert_eq!(route.costs.get(cell), whole.get(cell));
            for near in disc(cell, SPEED).filter(|&near| whole.get(near).is_some() && whole.get(near) < whole.get(cell)) {
                prop_assert_eq!(route.costs.get(near), whole.get(near));
            }
        }
    }
}

#[test]
fn a_route_keeps_only_the_cells_near_its_units() {
    let grid = open(200);
    let route = Route::find(
        &grid,
        Mover::WALKER,
        Cell::new(199, 199),
        &[Cell::new(50, 50)],
        3,
        10,
    );
    let kept = grid.cells().filter(|&cell| route.costs.get(cell).is_some());
    assert!((100..=27 * 27).contains(&kept.count()));
}

#[test]
fn by_ratio_the_step_costs_make_a_diamond_a_square_or_nearly_a_circle() {
    for (straight, diagonal, cells) in [(1, 2, 25), (1, 1, 49), (3, 5, 37)] {
        let rules = StepRules {
            straight,
            diagonal,
            cliff: 1,
            shape: RangeShape::Ratio,
        };
        let grid = Grid::bake(
            11,
            vec![Terrain::Floor; 121],
            vec![0; 121],
            rules,
            Edge::Wall,
        );
        let (start, range) = (
            Cell::new(5, 5),
            grid.range(Cell::new(5, 5), Mover::WALKER, 3).cells,
        );
        assert_eq!(range.len(), cells, "{straight}:{diagonal}");
        assert_eq!(
            BTreeSet::from_iter(
                grid.open_range(3)
                    .flat_map(|(y, reach)| (-reach..=reach).map(move |x| start + IVec2::new(x, y)))
            ),
            range.iter().map(|it| it.0).collect()
        );
    }
}
