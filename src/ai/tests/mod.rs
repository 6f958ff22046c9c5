//! Tests of the AI, and the helpers that they share.

mod allies;
mod barricades;
mod crowds;
mod followers;
mod heroes;
mod kinds;
mod own_way;
mod senses;
mod turns;

use proptest::prelude::*;

use crate::tactics::UnitId;
use crate::testing::TestGame;

const HERO: UnitId = UnitId(0);
const LIVE: &str = "combat: Live";
/// The fields that put a level on each clock.
const BOTH_CLOCKS: [&str; 2] = ["", LIVE];

fn is_alert(battle: &TestGame, x: i32, y: i32) -> bool {
    battle.field()[battle.at(x, y)].alert
}

/// Makes a battle from a picture, with a pack of `count` round its bottom right corner.
fn besieged(picture: &str, count: usize, kind: &str) -> TestGame {
    besieged_with(picture, count, kind, "")
}

fn besieged_with(picture: &str, count: usize, kind: &str, fields: &str) -> TestGame {
    let rows: Vec<_> = picture.split_whitespace().collect();
    let pack = format!(
        "enemies: [(kind: \"{kind}\", at: ({}, {}), count: {count}, alert: true),",
        rows[0].len() - 1,
        rows.len() - 1
    );
    let text = TestGame::level_text(picture, fields).replace("health: 1000", "health: 1000000");
    TestGame::from_text(&text.replacen("enemies: [", &pack, 1))
}

/// Generates a picture of eight cells square from `glyphs`, with a hero in it and open ground to
/// its right.
fn rough_ground(glyphs: &str) -> impl Strategy<Value = String> {
    let glyph = prop::sample::select(glyphs.chars().collect::<Vec<_>>());
    prop::collection::vec(glyph, 64).prop_map(|mut glyphs| {
        glyphs[27] = 'W';
        glyphs
            .chunks(8)
            .map(|row| String::from_iter(row) + "..... ")
            .collect()
    })
}

fn open_field(hero: usize, side: usize) -> String {
    (0..side * side)
        .map(|i| {
            format!(
                "{}{}",
                if i == hero * side + hero { 'W' } else { '.' },
                if i % side == side - 1 { " " } else { "" }
            )
        })
        .collect()
}
