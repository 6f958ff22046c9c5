//! The diagrams of a hero's slots, for the page that says how to play.

use bevy_egui::egui::{Align2, Color32, Rect, Sense, Ui, Vec2, vec2};

use crate::client::render::palette;
use crate::client::widgets::{icons, theme};

const CELL: f32 = 26.0;
const SNOW: Color32 = theme::color(palette::SNOW);
pub(super) const WIDTH: f32 = 390.0;

/// Each diagram has its caption and its rows: `W` is the hero, `s` an open slot, and `#` a wall.
const DIAGRAMS: [(&str, [&str; 5]); 2] = [
    (
        "In the open,\ntwelve can strike.",
        ["..s..", ".sss.", "ssWss", ".sss.", "..s.."],
    ),
    (
        "In a doorway,\nonly two can.",
        ["..#..", "..#..", ".Wss.", "..#..", "..#.."],
    ),
];

pub(super) fn add_both(ui: &mut Ui) {
    DIAGRAMS.into_iter().for_each(|it| add(ui, it));
}

fn add(ui: &mut Ui, (caption, rows): (&str, [&str; 5])) {
    let side = CELL * rows.len() as f32;
    let (rect, _) = ui.allocate_exact_size(vec2(WIDTH, side), Sense::hover());
    let painter = ui.painter();
    for (row, y) in rows.into_iter().zip(0_u8..) {
        for (glyph, x) in row.chars().zip(0_u8..) {
            let corner = rect.min + CELL * vec2(x.into(), y.into());
            let cell = Rect::from_min_size(corner, Vec2::splat(CELL)).shrink(0.5);
            let (fill, icon) = match glyph {
                '#' => (theme::BACKDROP, None),
                'W' => (theme::AMBER, Some(("shield", theme::SLATE))),
                's' => (SNOW, Some(("diamond", theme::color(palette::HARM)))),
                _ => (SNOW, None),
            };
            painter.rect_filled(cell, 0.0, fill);
            if let Some((icon, ink)) = icon {
                icons::paint(painter, cell.center(), icon, 0.8 * CELL, ink);
            }
        }
    }
    let beside = rect.left_center() + vec2(side + 12.0, 0.0);
    painter.text(
        beside,
        Align2::LEFT_CENTER,
        caption,
        theme::carved(20.0),
        theme::TEXT,
    );
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::tactics::open_slots;
    use crate::testing::TestGame;

    #[test]
    fn each_diagram_shows_the_slots_that_the_rules_leave_open() {
        for (_, rows) in DIAGRAMS {
            // The enemy comes from the right.
            let mut map = rows.map(|row| row.replace('s', ".") + "..");
            map[0] = format!("{}d", &map[0][..6]);
            let battle = TestGame::from_picture(&map.join(" "));
            let field = battle.field();
            let open = open_slots(field, field.heroes().next().unwrap(), &mut 0);
            let drawn = rows
                .iter()
                .zip(0..)
                .flat_map(|(row, y)| row.match_indices('s').map(move |(x, _)| (x as i32, y)));
            assert_eq!(
                BTreeSet::from_iter(open.into_iter().map(|(cell, _)| (cell.x, cell.y))),
                drawn.collect()
            );
        }
    }
}
