//! Tests of movement in real time: any-angle paths, the navmesh and steering.

use super::*;

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn an_any_angle_path_makes_only_legal_steps_and_is_no_longer(grid in rough_ground(), start in any_cell(), pick: prop::sample::Index) {
        let space = grid.search_space(Mover::WALKER);
        let reached: Vec<_> = Search::from(space, start, Cost::UNLIMITED).collect();
        let cells = find_path(space, start, &[pick.get(&reached).0], Cost::UNLIMITED).unwrap().cells;
        let smoothed = [vec![start.centre()], any_angle_path(&space, start.centre(), &cells)].concat();
        let samples = smoothed.windows(2).flat_map(|leg| (0..=97).map(|i| Cell::containing(leg[0].lerp(leg[1], i as f32 / 97.0))));
        let mut crossed: Vec<_> = [start].into_iter().chain(samples).collect();
        crossed.dedup();
        prop_assert!(crossed.windows(2).all(|step| grid.step(step[0], step[1], Mover::WALKER).is_some()));
        prop_assert_eq!(crossed.last(), cells.last());
        let length = |points: Vec<Vec2>| points.windows(2).map(|leg| leg[0].distance(leg[1])).sum::<f32>();
        let by_cells = length(cells.iter().map(|cell| cell.centre()).collect());
        let has_marsh = grid.cells().any(|cell| grid.terrain(cell) == Terrain::Difficult);
        prop_assert!(has_marsh || length(smoothed) <= by_cells + 0.011);
    }

    #[test]
    fn the_navmesh_finds_the_shortest_path_wherever_the_grid_finds_one(grid in rough_ground(), start in any_cell(), pick: prop::sample::Index, flies: bool) {
        let space = grid.search_space(Mover { size: 1, flies });
        prop_assume!(grid.carries(start, space.mover));
        let reached: Vec<_> = Search::from(space, start, Cost::UNLIMITED).collect();
        let goal = pick.get(&reached).0;
        let navmesh = Navmesh::build(&space, Rect::new(0.0, 0.0, SIDE as f32, SIDE as f32));
        let path = navmesh.path(start.centre(), goal).expect("the grid has a path");
        let shortest = by_visibility_graph(&navmesh, start.centre(), goal.centre());
        prop_assert!((length_of(start.centre(), &path) - shortest).abs() < 0.03, "{path:?} is not {shortest} long");
    }

    #[test]
    fn bodies_that_all_steer_at_once_never_overlap(goal in (0.0..6.0_f32, 0.0..6.0_f32), pace in 0.02..0.4_f32) {
        let body = |cell: Cell| Body { owner: cell, position: cell.centre(), radius: 0.35 };
        let mut bodies: Vec<_> = Cell::new(0, 0).footprint(6).map(body).collect();
        for _ in 0..40 {
            let grid = SpatialGrid::from_iter(bodies.iter().copied());
            for body in &mut bodies {
                body.position += grid.steer(body, (Vec2::from(goal) - body.position).clamp_length_max(pace));
            }
        }
        for (i, body) in bodies.iter().enumerate() {
            prop_assert!(bodies[..i].iter().all(|other| other.position.distance(body.position) > 0.699));
        }
        prop_assert!(bodies.iter().any(|body| body.position.distance(goal.into()) < 0.6));
    }

    #[test]
    fn the_spatial_grid_finds_just_the_bodies_in_reach(bodies in prop::collection::vec((-0.5..19.5_f32, -0.5..9.5_f32, 0.3..1.9_f32), 1..60), reach in 0.0..3.0_f32) {
        let bodies: Vec<_> = (0..).zip(bodies).map(|(owner, (x, y, radius))| Body { owner, position: Vec2::new(x, y), radius }).collect();
        let grid = SpatialGrid::from_iter(bodies.iter().copied());
        let point = bodies[0].position;
        let mut found: Vec<u32> = grid.near(point, reach).map(|body| body.owner).collect();
        found.sort_unstable();
        let in_reach = bodies.iter().filter(|body| body.position.distance(point) <= reach + body.radius);
        prop_assert_eq!(found, in_reach.map(|body| body.owner).collect::<Vec<_>>());
    }
}

/// Returns the length of the shortest path over a navmesh, by trying every line between corners.
fn by_visibility_graph(navmesh: &Navmesh, start: Vec2, goal: Vec2) -> f32 {
    let polygons: Vec<_> = navmesh.polygons().collect();
    let corners = polygons.iter().flat_map(|it| {
        [
            it.min,
            it.max,
            it.min.with_x(it.max.x),
            it.max.with_x(it.min.x),
        ]
    });
    let points: Vec<_> = [start, goal].into_iter().chain(corners).collect();
    let is_clear = |from: Vec2, to: Vec2| {
        let spans = polygons.iter().filter_map(|it| {
            let [low, high] =
                [it.min - 1e-4, it.max + 1e-4].map(|side| (side - from) / (to - from));
            Some((low.min(high).max_element(), low.max(high).min_element()))
                .filter(|(enter, leave)| enter <= leave)
        });
        let mut spans: Vec<_> = spans.collect();
        spans.sort_by(|a, b| a.0.total_cmp(&b.0));
        spans.into_iter().fold(0.0, |covered: f32, (enter, leave)| {
            if enter <= covered {
                covered.max(leave)
            } else {
                covered
            }
        }) >= 1.0
    };
    let cost = |i: usize, j: usize| (1e4 * points[i].distance(points[j])) as u32;
    let onward = |&i: &usize| {
        Vec::from_iter(
            (0..points.len())
                .filter(|&j| is_clear(points[i], points[j]))
                .map(|j| (j, cost(i, j))),
        )
    };
    ::pathfinding::prelude::astar(&0, onward, |&i| cost(i, 1), |&i| i == 1)
        .unwrap()
        .1 as f32
        / 1e4
}

#[test]
fn difficult_ground_is_gone_round_only_where_that_is_quicker() {
    let crosses = |picture: &str| {
        let grid = Grid::from_picture(picture).unwrap();
        let (start, goal) = (Cell::new(0, 0), Cell::new(grid.size().x - 1, 0));
        let cells = grid.path(start, goal, Mover::WALKER).unwrap().cells;
        any_angle_path(&grid.search_space(Mover::WALKER), start.centre(), &cells) == [goal.centre()]
    };
    assert!(!crosses("..,,,,.. ........"));
    assert!(crosses("..,.. ..,.. ..,.. ..,.. ....."));
}
