//! A hero's name, health and what it has left to do.

use bevy_egui::egui::{Align2, Rect, Response, Sense, Stroke, StrokeKind, Ui, Widget, pos2, vec2};

use super::note_drawn;
use crate::client::ui::{paint, theme};
use crate::content::{UnitKind, counted};

pub(crate) struct HeroCard<'a> {
    pub kind: &'a UnitKind,
    /// Now, and at most.
    pub health: (u32, u32),
    pub selected: bool,
    /// In words, for its tooltip.
    pub statuses: Vec<String>,
    /// The moves that it has left, and whether it can act. `None` outside the party's turn.
    pub left: Option<(u8, bool)>,
}

impl Widget for HeroCard<'_> {
    fn ui(self, ui: &mut Ui) -> Response {
        let (rect, response) = ui.allocate_exact_size(vec2(176.0, 42.0), Sense::CLICK);
        note_drawn(ui, &self.kind.name, rect);
        let (health, most) = self.health;
        let (ink, accent) = if health == 0 {
            (theme::BORDER, theme::BORDER)
        } else {
            (theme::TEXT, theme::AMBER)
        };
        let (fill, border) = if self.selected {
            (theme::RAISED, Stroke::new(2.0, theme::AMBER))
        } else {
            (theme::SLATE, Stroke::new(1.0, theme::BORDER))
        };
        let painter = ui.painter().with_clip_rect(rect);
        let at = |x: f32, y: f32| rect.min + vec2(x, y);
        painter.rect(rect, 6.0, fill, border, StrokeKind::Inside);
        painter.text(
            at(21.0, 21.0),
            Align2::CENTER_CENTER,
            theme::icon(if health == 0 {
                "skull"
            } else {
                &self.kind.icon
            }),
            theme::icons(23.0),
            accent,
        );
        painter.text(
            at(40.0, 14.0),
            Align2::LEFT_CENTER,
            &self.kind.name,
            theme::bold(14.0),
            ink,
        );
        let figures = painter.text(
            at(168.0, 30.0),
            Align2::RIGHT_CENTER,
            format!("{health}/{most}"),
            theme::body(12.0),
            theme::MUTED,
        );
        let bar = Rect::from_min_max(
            at(41.0, 28.0),
            pos2(
                figures.left().min(rect.left() + 134.0) - 6.0,
                rect.top() + 33.0,
            ),
        );
        paint::bar(
            &painter,
            bar,
            health,
            most,
            if health * 3 <= most {
                theme::DANGER
            } else {
                theme::AMBER
            },
        );

        let about = [vec![self.kind.about.clone()], self.statuses]
            .concat()
            .join("\n");
        let Some((moves, can_act)) = self.left else {
            return response.on_hover_text(about);
        };
        let tokens = can_act
            .then_some("sword")
            .into_iter()
            .chain((0..moves).map(|_| "footprints"));
        for (i, icon) in tokens.enumerate() {
            painter.text(
                at(161.0 - 16.0 * i as f32, 14.0),
                Align2::CENTER_CENTER,
                theme::icon(icon),
                theme::icons(14.0),
                theme::TEXT,
            );
        }
        let action = if can_act { "its action" } else { "no action" };
        response.on_hover_text(format!(
            "{about}\nHas {} and {action} left.",
            counted(moves.into(), "move")
        ))
    }
}
