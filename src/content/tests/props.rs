//! A prop blocks what it visibly blocks.

use bevy::math::Vec3;

use super::gltf_looks::{boxes, gltf_of};
use super::*;
use crate::testing::{folder, open};

/// Returns the terrain of a map of 7 × 5 with `props`. `m.gltf` and `m` are made of `solids`, each
/// of which is a box's centre and size.
fn terrain(solids: &[([f32; 3], [f32; 3])], props: &str, more: &str) -> String {
    let part = |&(at, size): &([f32; 3], [f32; 3])| {
        format!(
            r##"(at: {:?}, size: {:?}, color: "#ffffff"),"##,
            <(_, _, _)>::from(at),
            <(_, _, _)>::from(size)
        )
    };
    let model = format!(
        r#"(id: "m", parts: [{}])"#,
        solids.iter().map(part).collect::<String>()
    );
    let corners = boxes(
        solids
            .iter()
            .map(|&(at, size)| (Vec3::from(at), Vec3::from(size))),
    );
    let picture = "W...... ....... ....... ....... .......";
    let [from_gltf, from_parts] = ["m.gltf", "m"].map(|name| {
        let fields = format!(
            "props: [{}], {more}",
            props.replace("MODEL", &format!("model: {name:?}"))
        );
        let files = folder(&[
            ("a.level.ron", &TestGame::level_text(picture, &fields)),
            ("m.gltf", &gltf_of(&corners).to_string()),
            ("m.model.ron", &model),
        ]);
        let grid = open(files.path()).levels()[0].grid.clone();
        let glyphs: Vec<_> = grid
            .cells()
            .map(|cell| grid.terrain(cell).glyph())
            .collect();
        glyphs
            .chunks(7)
            .map(String::from_iter)
            .collect::<Vec<_>>()
            .join(" ")
    });
    assert_eq!(from_gltf, from_parts, "{props}");
    from_gltf
}

const THIN_WALL: [([f32; 3], [f32; 3]); 1] = [([0.0, 1.0, 0.0], [3.0, 2.0, 0.2])];

#[test]
fn a_thin_wall_between_two_rows_blocks_one_of_them() {
    let walls = |y: f32| format!("(MODEL, at: (1.5, {y})), (MODEL, at: (4.5, {y}))");
    assert_eq!(
        terrain(&THIN_WALL, &walls(2.5), ""),
        "....... ....... ....... ####### ......."
    );
    assert_eq!(
        terrain(&THIN_WALL, &walls(2.3), ""),
        "....... ....... ####### ....... ......."
    );
    assert_eq!(
        terrain(&THIN_WALL, &walls(2.5), "checkpoints: [(3, 3)]"),
        "....... ....... ...#... ###.### .......",
        "a level that puts something beside the wall still opens"
    );
}

#[test]
fn a_thin_wall_cannot_be_walked_through_at_any_angle() {
    let long = [([0.0, 1.0, 0.0], [15.0, 2.0, 0.05])];
    let model = r##"(id: "m", parts: [(at: (0, 1, 0), size: (15, 2, 0.05), color: "#ffffff")])"##;
    let mesh = gltf_of(&boxes(
        long.into_iter().map(|(at, size)| (at.into(), size.into())),
    ))
    .to_string();
    for (name, turn) in ["m.gltf", "m"]
        .into_iter()
        .flat_map(|name| (-40..=40).step_by(5).map(move |turn| (name, turn)))
    {
        let fields = format!("props: [(model: {name:?}, at: (3.2, 4.4), turn: {turn})]");
        let text = TestGame::level_text(&format!("W...... {}", "....... ".repeat(9)), &fields);
        let files = folder(&[
            ("a.level.ron", &text),
            ("m.gltf", &mesh),
            ("m.model.ron", model),
        ]);
        let grid = open(files.path()).levels()[0].grid.clone();
        assert_eq!(
            grid.path(Cell::new(3, 0), Cell::new(3, 9), Default::default()),
            None,
            "{name} at {turn}"
        );
    }
}

#[test]
fn what_lies_over_a_walkers_head_or_under_its_feet_blocks_nothing() {
    let has_a_wall = |fields: &str| {
        terrain(&THIN_WALL, &format!("(MODEL, at: (3, 2), {fields})"), "").contains('#')
    };
    assert_eq!(
        ["lift: 0.7", "lift: 5", "lift: -1.95", "lift: -1.5"].map(has_a_wall),
        [true, false, false, true]
    );
}

#[test]
fn an_arch_blocks_its_feet_and_its_opening_only_when_that_is_too_low() {
    let arch = [
        ([-2.0, 1.0, 0.0], [1.2, 2.0, 1.2]),
        ([2.0, 1.0, 0.0], [1.2, 2.0, 1.2]),
        ([0.0, 2.25, 0.0], [5.0, 0.5, 1.2]),
    ];
    assert_eq!(
        terrain(&arch, "(MODEL, at: (3, 2))", ""),
        "....... ....... .#...#. ....... ......."
    );
    assert_eq!(
        terrain(&arch, "(MODEL, at: (3, 2), lift: -1.5)", ""),
        "....... ....... .#####. ....... ......."
    );
}

#[test]
fn a_tall_block_fills_the_cells_inside_it() {
    let house = [([0.0, 2.0, 0.0], [2.8, 4.0, 2.8])];
    assert_eq!(
        terrain(&house, "(MODEL, at: (3, 2))", ""),
        "....... ..###.. ..###.. ..###.. ......."
    );
}
