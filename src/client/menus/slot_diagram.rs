//! The diagrams of a hero's slots, for the page that says how to play.

use bevy_egui::egui::{Align2, Color32, Painter, Rect, Sense, Shape, Ui, Vec2, vec2};

use crate::client::render::palette;
use crate::client::widgets::portrait::{self, Crop};
use crate::client::widgets::{frames, theme};
use crate::content::{Id, Model};

/// A cell is seen at a slant, and those who stand on it rise over the row behind.
const CELL: Vec2 = vec2(42.0, 28.0);
const FIGURE: f32 = 34.0;
const HEADROOM: f32 = 14.0;
const SNOW: Color32 = Color32::from_rgb(0xb4, 0xc2, 0xd6);
const ROCK: Color32 = Color32::from_rgb(0x3e, 0x46, 0x58);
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

/// The figures are those of a hero and of an enemy.
pub(super) fn add_both(ui: &mut Ui, figures: [Option<&Id<Model>>; 2]) {
    DIAGRAMS.into_iter().for_each(|it| add(ui, it, figures));
}

fn add(ui: &mut Ui, (caption, rows): (&str, [&str; 5]), [hero, enemy]: [Option<&Id<Model>>; 2]) {
    let size = CELL * rows.len() as f32;
    let (rect, _) = ui.allocate_exact_size(vec2(WIDTH, size.y + HEADROOM), Sense::hover());
    let painter = ui.painter();
    let ground = Rect::from_min_size(rect.min + Vec2::DOWN * HEADROOM, size);
    let picture = ground.with_min_y(rect.top());
    painter.rect_filled(picture, 0.0, SNOW);
    frames::fittings(painter, picture.expand(2.0));
    for (row, y) in rows.into_iter().zip(0_u8..) {
        for (glyph, x) in row.chars().zip(0_u8..) {
            let cell = Rect::from_min_size(ground.min + CELL * vec2(x.into(), y.into()), CELL);
            let (model, ring) = match glyph {
                'W' => (hero, theme::AMBER),
                's' => (enemy, theme::color(palette::HARM)),
                '#' => {
                    paint_wall(painter, cell);
                    continue;
                }
                _ => continue,
            };
            painter.add(Shape::ellipse_filled(cell.center(), 0.27 * CELL, ring));
            let feet = cell.center() + Vec2::DOWN * 6.0;
            let figure = Align2::CENTER_BOTTOM.anchor_size(feet, Vec2::splat(FIGURE));
            if let Some(model) = model {
                portrait::paint(painter, figure, model, Crop::WholeFigure, Color32::WHITE);
            }
        }
    }
    let beside = rect.left_center() + vec2(size.x + 14.0, HEADROOM / 2.0);
    painter.text(
        beside,
        Align2::LEFT_CENTER,
        caption,
        theme::carved(18.0),
        theme::TEXT,
    );
}

/// Paints a block of masonry, which casts a shadow.
fn paint_wall(painter: &Painter, cell: Rect) {
    const HEIGHT: f32 = 12.0;

    let shadow = Color32::from_black_alpha(45);
    painter.rect_filled(cell.translate(Vec2::RIGHT * 8.0), 0.0, shadow);
    let top = cell.translate(Vec2::UP * HEIGHT);
    painter.rect_filled(top.union(cell), 0.0, ROCK);
    let courses = top.union(cell).shrink(1.0);
    let (back, front) = courses.split_top_bottom_at_fraction(0.35);
    let (middle, face) = front.split_top_bottom_at_fraction(0.54);
    for (course, joint, tone) in [(back, 0.4, 0.55), (middle, 0.65, 0.45), (face, 0.3, 0.15)] {
        let (left, right) = course.split_left_right_at_fraction(joint);
        for stone in [left, right] {
            painter.rect_filled(stone.shrink(0.7), 2.0, ROCK.lerp_to_gamma(SNOW, tone));
        }
    }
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
