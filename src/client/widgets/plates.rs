//! Name plates over the scene, which keep on the screen and clear of the panels and of each other.

use std::f32::consts::TAU;

use bevy_egui::egui::layers::ShapeIdx;
use bevy_egui::egui::{Color32, Context, Id, Painter, Pos2, Rect, Shape, Stroke, Vec2, pos2, vec2};

use super::token::overlap;
use super::{frames, icons, paint, theme};

const HEIGHT: f32 = 24.0;
/// The room that a plate keeps round itself, which its arrow needs.
const MARGIN: f32 = 9.0;

/// Paints one frame's plates.
pub(crate) struct Plates {
    screen: Rect,
    panels: Vec<Rect>,
    /// Each part has the cost of hiding a pixel of it, where moving a plate by a pixel costs 1.
    kept_clear: Vec<(Rect, f32)>,
    painted: Vec<Rect>,
    /// The lines from plates to their places, and the slot for them under every plate.
    leaders: (Vec<Shape>, ShapeIdx),
}

impl Plates {
    pub fn new(painter: &Painter) -> Self {
        Self {
            screen: painter.clip_rect(),
            panels: paint::panel_rects(painter.ctx()),
            kept_clear: Vec::new(),
            painted: Vec::new(),
            leaders: (Vec::new(), painter.add(Shape::Noop)),
        }
    }

    /// Makes the plates that follow keep off a part of the screen.
    pub fn keep_off(&mut self, rect: Rect) {
        self.kept_clear.push((rect, 1.0));
    }

    /// Makes the plates that follow keep off a part of the screen, unless they would have to stray far.
    pub fn avoid(&mut self, rect: Rect) {
        self.kept_clear.push((rect, 0.04));
    }

    /// Paints the lines, and records where the plates are, so that tooltips and floaters can keep off them.
    pub fn finish(self, painter: &Painter) {
        painter.set(self.leaders.1, self.leaders.0);
        let ctx = painter.ctx();
        ctx.data_mut(|data| data.insert_temp(Id::new("plates"), self.painted));
    }

    pub fn last_painted(ctx: &Context) -> Vec<Rect> {
        ctx.data(|data| data.get_temp(Id::new("plates")))
            .unwrap_or_default()
    }

    /// Whether a point is off the screen or under a panel.
    pub fn is_hidden(&self, at: Pos2) -> bool {
        !self.screen.contains(at) || self.panels.iter().any(|panel| panel.contains(at))
    }

    /// Paints a plate on `at` or, with an arrow that points there, on the nearest place that is clear.
    pub fn paint(&mut self, painter: &Painter, at: Pos2, icon: (&str, Color32), name: &str) {
        self.paint_aside(painter, (at, at), icon, name);
    }

    /// Paints a plate as near to `wanted` as is clear, with an arrow that points to `at`.
    pub fn paint_aside(
        &mut self,
        painter: &Painter,
        (wanted, at): (Pos2, Pos2),
        (icon, tint): (&str, Color32),
        name: &str,
    ) {
        let galley = painter.layout_no_wrap(name.to_owned(), theme::bold(14.0), theme::TEXT);
        let width = if name.is_empty() {
            30.0
        } else {
            galley.size().x + 38.0
        };
        let rect = self.place(Rect::from_center_size(wanted, vec2(width, HEIGHT)));
        if !rect.expand(4.0).contains(at) {
            let (foot, way) = (rect.clamp(at), (at - rect.clamp(at)).normalized());
            // An arrow alone would not say which of several places a distant plate names.
            if !self.is_hidden(at) && foot.distance(at) > 2.0 * MARGIN {
                let dots = Shape::dotted_line(&[at, foot], tint, 6.0, 1.7);
                self.leaders.0.extend(dots);
            }
            let corners = [
                way * MARGIN,
                way.rot90() * 7.0 - way,
                -way.rot90() * 7.0 - way,
            ];
            painter.add(Shape::convex_polygon(
                corners.map(|corner| foot + corner).to_vec(),
                tint,
                Stroke::new(1.0, theme::SLATE),
            ));
        }
        let border = if name.is_empty() {
            Stroke::new(2.0, tint)
        } else {
            Stroke::new(1.0, theme::BORDER)
        };
        frames::plate(painter, rect, theme::SLATE, border);
        icons::paint(
            painter,
            rect.left_center() + vec2(15.0, 0.0),
            icon,
            15.0,
            tint,
        );
        painter.galley(
            pos2(rect.left() + 27.0, rect.center().y - galley.size().y / 2.0),
            galley,
            theme::TEXT,
        );
    }

    /// Paints an icon and a name on a faint strip, which is quieter than a plate, in the nearest place to `at` that is clear.
    pub fn paint_faint(&mut self, painter: &Painter, at: Pos2, icon: &str, name: &str) {
        let galley = painter.layout_no_wrap(name.to_owned(), theme::bold(13.0), theme::TEXT);
        let margins = if name.is_empty() { 18.0 } else { 24.0 };
        let size = vec2(galley.size().x + margins, 17.0);
        let rect = self.place(Rect::from_center_size(at, size));
        let boss = rect.left_center() + vec2(9.0, 0.0);
        painter.rect_filled(rect, 8.5, theme::SLATE);
        icons::paint(painter, boss, icon, 11.0, theme::MUTED);
        let corner = pos2(rect.left() + 18.0, rect.center().y - galley.size().y / 2.0);
        painter.galley(corner, galley, theme::TEXT);
    }

    fn place(&mut self, wanted: Rect) -> Rect {
        let room = self.screen.shrink(MARGIN);
        let on_screen = |rect: Rect| {
            let centre = rect
                .center()
                .min(room.max - rect.size() / 2.0)
                .max(room.min + rect.size() / 2.0);
            Rect::from_center_size(centre, rect.size())
        };
        let panels = self
            .panels
            .iter()
            .map(|panel| panel.expand2(vec2(2.0, MARGIN)));
        let others = self
            .painted
            .iter()
            .map(|&it| (it, 1.0))
            .chain(self.kept_clear.iter().copied());
        let others = others.map(|(it, cost)| (it.expand(2.0), cost));
        let obstacles = Vec::from_iter(panels.map(|it| (it, 1.0)).chain(others));
        let first = on_screen(wanted);
        let near = obstacles
            .iter()
            .filter(|(it, _)| it.expand(3.0 * HEIGHT).intersects(first));
        let shifts = near.take(8).flat_map(|(other, _)| {
            let (back, on) = (other.min - first.max, other.max - first.min);
            [
                vec2(back.x, 0.0),
                vec2(on.x, 0.0),
                vec2(0.0, back.y),
                vec2(0.0, on.y),
            ]
        });
        // In a crowd, a step clear of one neighbour lands on the next, so places all round are tried too.
        let is_crowded = obstacles.iter().any(|(it, _)| it.intersects(first));
        let round = (0..if is_crowded { 24u8 } else { 0 })
            .map(|i| Vec2::angled(TAU / 8.0 * f32::from(i)) * HEIGHT * 0.7 * f32::from(1 + i / 8));
        let cost = |rect: &Rect| {
            let hidden: f32 = obstacles
                .iter()
                .map(|&(other, cost)| cost * overlap(*rect, other))
                .sum();
            hidden + rect.center().distance(first.center())
        };
        let places = [Vec2::ZERO]
            .into_iter()
            .chain(shifts)
            .chain(round)
            .map(|shift| on_screen(first.translate(shift)));
        let costed = places.map(|place| (cost(&place), place));
        let (_, place) = costed
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .unwrap_or((0.0, first));
        self.painted.push(place);
        place
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plate_stays_where_it_is_clear_and_else_moves_into_the_open() {
        let panel = Rect::from_min_size(pos2(10.0, 10.0), vec2(220.0, 180.0));
        let screen = Rect::from_min_size(Pos2::ZERO, vec2(1280.0, 720.0));
        let mut plates = Plates {
            screen,
            panels: vec![panel],
            kept_clear: Vec::new(),
            painted: Vec::new(),
            leaders: (Vec::new(), ShapeIdx(0)),
        };
        let plate = |x, y| Rect::from_center_size(pos2(x, y), vec2(100.0, HEIGHT));
        assert_eq!(plates.place(plate(600.0, 400.0)), plate(600.0, 400.0));
        let hero = Rect::from_center_size(pos2(900.0, 500.0), vec2(40.0, 60.0));
        plates.keep_off(hero);
        for wanted in [
            plate(905.0, 510.0),
            plate(610.0, 405.0),
            plate(100.0, 100.0),
            plate(-900.0, -50.0),
            plate(1275.0, 300.0),
        ] {
            let others = plates.painted.clone();
            let placed = plates.place(wanted);
            assert!(screen.contains_rect(placed), "{placed}");
            assert!(
                others
                    .iter()
                    .chain([&panel, &hero])
                    .all(|it| !it.intersects(placed)),
                "{placed}"
            );
        }
    }
}
