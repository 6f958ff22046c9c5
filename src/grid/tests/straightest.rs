//! The game's path is the straightest of the cheapest, however it is searched for.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::*;

/// Ground with few obstacles, on which many paths are equally cheap.
fn nearly_open_ground() -> impl Strategy<Value = Grid> {
    let glyph = prop::sample::select("..............,#".chars().collect::<Vec<_>>());
    prop::collection::vec(glyph, (SIDE * SIDE) as usize).prop_map(|glyphs| {
        let rows = glyphs.chunks(SIDE as usize).map(String::from_iter);
        grid(&Vec::from_iter(rows).join(" "))
    })
}

/// Finds the path by a plain best-first search back from the goal. Its order of ties is the one that
/// replays were recorded with.
fn by_best_first_search(grid: &Grid, mover: Mover, start: Cell, goal: Cell) -> Option<Vec<Cell>> {
    let costs = Search::from(grid.search_space(mover), start, Cost::UNLIMITED).finish();
    costs.get(goal)?;
    let deviation = |cell: Cell| (cell - start).perp_dot(goal - start).abs();
    let mut seen = BTreeSet::new();
    let mut open = BinaryHeap::from([Reverse((0, 0, goal, None, 0, vec![goal]))]);
    loop {
        let Reverse((bends, total, cell, onward, _, path)) = open.pop()?;
        if cell == start {
            return Some(path);
        }
        if !seen.insert((cell, onward)) {
            continue;
        }
        for (direction, step) in DIRECTIONS.into_iter().enumerate() {
            let before = cell + -step;
            let through = costs.get(before).zip(grid.step(before, cell, mover));
            if through.map(|(cost, step)| cost + step) == costs.get(cell) {
                let bends = bends + u32::from(onward.is_some_and(|it| it != direction));
                let path = [&[before], &path[..]].concat();
                open.push(Reverse((
                    bends,
                    total + deviation(before),
                    before,
                    Some(direction),
                    seen.len(),
                    path,
                )));
            }
        }
    }
}

/// Searches from corner to corner until the grid has placed its landmarks.
fn search_until_landmarks_are_placed(grid: &Grid) {
    let last = grid.size() - 1;
    // A search that is walled in expands only one cell.
    for _ in
        (0..20 * grid.size().element_product()).take_while(|_| grid.landmarks().get().is_none())
    {
        grid.path(Cell::new(0, 0), Cell::new(last.x, last.y), Mover::WALKER);
    }
    assert!(grid.landmarks().get().is_some());
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn a_path_is_the_one_that_a_plain_search_for_the_straightest_finds(
        grid in prop_oneof![rough_ground(), nearly_open_ground()],
        start in any_cell(),
        size in 1..3_u8,
        flies: bool,
    ) {
        let mover = Mover { size, flies };
        let needs_a_search = |&goal: &Cell| Path::direct(&grid.search_space(mover), start, goal).is_none();
        for goal in grid.cells().filter(needs_a_search).filter(|_| grid.carries(start, mover)) {
            let found = grid.path(start, goal, mover).map(|path| path.cells);
            prop_assert_eq!(found, by_best_first_search(&grid, mover, start, goal));
        }
    }

    #[test]
    fn landmarks_change_no_path(ground in rough_ground(), start in any_cell(), blocked in prop::collection::vec(any_cell(), 0..9)) {
        let mut searched = ground.clone();
        // The search from the corner must go round something, or it would be no work.
        for (cell, terrain) in [((0, 0), Terrain::Floor), ((1, 1), Terrain::Wall)] {
            searched.set_terrain(cell.into(), terrain);
        }
        search_until_landmarks_are_placed(&searched);
        for goal in ground.cells() {
            let mut fresh = searched.clone();
            fresh.set_terrain(start, fresh.terrain(start));
            let [with, without] = [&searched, &fresh].map(|grid| {
                let space = SearchSpace { grid, mover: Mover::WALKER, blocked: |cell| blocked.contains(&cell) };
                find_path(space, start, &[goal], Cost::UNLIMITED)
            });
            prop_assert_eq!(with, without);
        }
    }
}

#[test]
fn a_change_of_terrain_drops_the_landmarks_of_that_grid_and_not_of_its_clones() {
    let mut changed = grid("..#.. ..#.. .....");
    search_until_landmarks_are_placed(&changed);
    let kept = changed.clone();
    changed.set_terrain(Cell::new(2, 0), Terrain::Difficult);
    assert!(changed.landmarks().get().is_none() && kept.landmarks().get().is_some());
    let cost = |grid: &Grid| {
        grid.path(Cell::new(0, 0), Cell::new(4, 0), Mover::WALKER)
            .unwrap()
            .cost
    };
    assert_eq!([cost(&changed), cost(&kept)], [Cost(15), Cost(22)]);
}
