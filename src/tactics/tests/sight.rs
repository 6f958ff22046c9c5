//! Sight between bodies of every size.

use proptest::prelude::*;

use crate::content::Side;
use crate::grid::Cell;
use crate::tactics::{Outcome, Unit, resolve_aim, targets_of, watched_cells};
use crate::testing::{TestGame, content, seeded};

const SIDE: usize = 10;

/// Makes a board of pillars, with Ember in a corner and a giant of 2 to 4 cells a side.
fn boards() -> impl Strategy<Value = TestGame> {
    let walls = prop::collection::vec(prop::bool::weighted(0.2), SIDE * SIDE);
    (walls, 1..7_usize, 0..7_usize, 2..=4_usize).prop_map(|(walls, x, y, size)| {
        let glyph = |i: usize| match (i % SIDE, i / SIDE) {
            (0, 0) => 'E',
            at if at == (x, y) => 'J',
            (column, row) if (x..x + size).contains(&column) && (y..y + size).contains(&row) => '.',
            _ if walls[i] => '#',
            _ => '.',
        };
        let rows = (0..SIDE).map(|row| {
            (0..SIDE)
                .map(|column| glyph(row * SIDE + column))
                .collect::<String>()
                + " "
        });
        let giant = format!(
            r#"(id: "jotunn", name: "Giant", model: "jotunn", health: 9, speed: 1, size: {size},
            skills: ["fire_bolt"], brain: (sight: 6, dormant: "sleep", engaged: "sleep"))"#
        );
        TestGame::with_assets(
            &[("giant.unit.ron", &giant)],
            &TestGame::level_text(&rows.collect::<String>(), ""),
        )
    })
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn whoever_can_be_aimed_at_can_aim_back(battle in boards()) {
        let (mut field, content) = (battle.field().clone(), content());
        let (hero, giant) = (battle.at(0, 0), field.enemies().next().unwrap().id);
        let free: Vec<_> = field.grid.cells().filter(|&cell| !field.grid.is_wall(cell) && field.side_at(cell) != Some(Side::Enemy)).collect();
        for cell in free {
            field.teleport(hero, cell);
            for skill in ["fire_bolt", "arrow", "hammer", "rime_breath"].map(|id| &content.skills[&id.into()]) {
                let can_hit = |user: &Unit, target: &Unit| target.footprint().any(|part| {
                    let aimed = resolve_aim(&field, user, skill, part).map(|aimed| aimed.targets);
                    assert_eq!(aimed, targets_of(&field, user, skill, part));
                    aimed.is_ok_and(|targets| targets.contains(&target.id))
                });
                prop_assert_eq!(can_hit(&field[hero], &field[giant]), can_hit(&field[giant], &field[hero]), "{} from {}", skill.id, cell);
            }
        }
    }
}

#[test]
fn the_giant_answers_a_shot_from_behind_a_pillar() {
    let mut battle = TestGame::from_picture("E~~#~J. ~~~~~..");
    battle.use_skill("fire_bolt", 5, 1).unwrap();
    let is_a_mark = |outcome: &Outcome| matches!(outcome, Outcome::Telegraphed { .. });
    assert!(battle.pass_rounds(1).iter().any(is_a_mark));
}

#[test]
fn a_sleeping_giant_watches_as_far_to_either_side() {
    let row = ".".repeat(30);
    let text = TestGame::level_text(&format!("W{row} {}J{} .{row}", &row[..15], &row[..15]), "");
    let battle = TestGame::from_text(&text.replace("alert: true", "alert: false"));
    let watched = watched_cells(battle.field(), &content());
    let columns: Vec<_> = (0..31)
        .filter(|&x| watched.contains(&Cell::new(x, 1)))
        .collect();
    assert_eq!(columns, Vec::from_iter(15 - 9..=16 + 9));
}
