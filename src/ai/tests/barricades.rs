//! How the horde chooses between breaking an object and going round it.

use crate::ai::AiCounters;
use crate::tactics::UnitId;
use crate::testing::TestGame;

/// Makes a wall with two gaps. The barricade is in the straight way, and the other gap is `detour`
/// rows from it.
fn walled(detour: usize, enemies: u32, combat: &str) -> TestGame {
    let row = |y| if y == 0 || y == detour { "." } else { "#" };
    let rows: String = (0..=40)
        .map(|y| format!("\"....{}{}\",", row(y), ".".repeat(20)))
        .collect();
    TestGame::from_text(&format!(
        r#"(combat: {combat}, map: [{rows}], party: [(kind: "warden", at: (0, 0), health: 9999)],
        objects: [(kind: "barricade", at: (4, 0), id: "a")],
        enemies: [(kind: "draugr", at: (12, 0), count: {enemies}, alert: true)])"#
    ))
}

#[test]
fn a_barricade_is_broken_only_when_that_is_quicker_than_going_round() {
    for combat in ["Turns", "Live"] {
        for (detour, stands) in [(2, true), (40, false)] {
            let mut battle = walled(detour, 4, combat);
            battle.pass_rounds(12);
            assert_eq!(
                battle.labelled("a").is_alive(),
                stands,
                "{combat}, {detour}"
            );
            assert!(battle.health_lost(UnitId(0)) > 0, "{combat}, {detour}");
        }
    }
}

#[test]
fn a_horde_at_a_barricade_makes_no_more_searches_for_being_larger() {
    let [small, large] = [20, 200].map(|enemies| {
        let mut battle = walled(40, enemies, "Turns");
        battle.pass_rounds(3);
        battle
            .session
            .world()
            .resource::<AiCounters>()
            .path_searches
    });
    assert!(large <= 2 * small, "{small} and {large}");
}

#[test]
fn no_crowd_or_wave_is_placed_behind_a_barricade() {
    for crowd in [
        r#"enemies: [(kind: "draugr", at: (4, 0), count: 4)]"#,
        r#"waves: [(when: Round(2), enemies: [(kind: "draugr", at: (4, 0), count: 4)])]"#,
    ] {
        let level = format!(
            r#"(map: ["........"], party: [(kind: "warden", at: (0, 0))], objects: [(kind: "barricade", at: (3, 0))], {crowd})"#
        );
        let mut battle = TestGame::from_text(&level);
        battle.until(|field| field.enemies().next().is_some());
        let cells: Vec<_> = battle.field().enemies().map(|it| it.cell().x).collect();
        assert_eq!(cells, [4, 5, 6, 7], "{crowd}");
    }
}
