//! One row of a list to choose from: a save, a replay or a level.

use bevy_egui::egui::text::{LayoutJob, TextWrapping};
use bevy_egui::egui::{
    Align2, Color32, FontId, Image, Rect, Response, ScrollArea, Sense, Stroke, StrokeKind,
    TextureHandle, Ui, Widget, pos2, vec2,
};

use super::icons;
use super::{record_button, theme};

const ROW_HEIGHT: f32 = 50.0;

#[derive(Default)]
pub(crate) struct ListRow<'a> {
    pub icon: &'a str,
    /// A picture to show in place of the icon.
    pub picture: Option<&'a TextureHandle>,
    pub title: &'a str,
    pub detail: &'a str,
    /// The text at the right, beside the title and beside the detail.
    pub asides: [&'a str; 2],
    pub is_chosen: bool,
    pub is_broken: bool,
}

impl Widget for ListRow<'_> {
    fn ui(self, ui: &mut Ui) -> Response {
        let (rect, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::CLICK);
        if !ui.is_rect_visible(rect) {
            return response;
        }
        record_button(ui, self.title, rect);
        let border = match (self.is_chosen, response.hovered()) {
            (true, _) => Stroke::new(2.0, theme::AMBER),
            (_, true) => Stroke::new(1.0, theme::MUTED),
            _ => Stroke::NONE,
        };
        let painter = ui.painter();
        painter.rect(rect, 5.0, theme::RAISED, border, StrokeKind::Inside);
        let (accent, faint) = match self.is_broken {
            true => (theme::DANGER, theme::DANGER),
            false => (theme::AMBER, theme::MUTED),
        };
        let frame = Rect::from_min_size(rect.min + vec2(6.0, 5.0), vec2(60.0, 40.0));
        if let Some(picture) = self.picture {
            Image::new(picture).corner_radius(3).paint_at(ui, frame);
        } else {
            let icon = if self.is_broken { "warning" } else { self.icon };
            icons::paint(painter, frame.center(), icon, 24.0, accent);
        }
        let line = |y: f32, words: &str, aside: &str, font: FontId, color: Color32| {
            let at = pos2(rect.right() - 12.0, rect.top() + y + 1.0);
            let aside = painter.text(
                at,
                Align2::RIGHT_TOP,
                aside,
                theme::body(13.0),
                theme::MUTED,
            );
            let mut job = LayoutJob::simple_singleline(words.into(), font, color);
            job.wrap = TextWrapping::truncate_at_width(aside.left() - frame.right() - 18.0);
            painter.galley(
                pos2(frame.right() + 10.0, rect.top() + y),
                painter.layout_job(job),
                color,
            );
        };
        line(
            7.0,
            self.title,
            self.asides[0],
            theme::bold(15.0),
            theme::TEXT,
        );
        line(27.0, self.detail, self.asides[1], theme::body(13.0), faint);
        response
    }
}

/// Adds a list that is always `height` tall, so that what lies under it stays put as it fills.
pub(crate) fn list(ui: &mut Ui, id: &str, height: f32, rows: impl FnOnce(&mut Ui)) {
    let area = ScrollArea::vertical().id_salt(id).auto_shrink(false);
    area.max_height(height)
        .min_scrolled_height(height)
        .show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 4.0;
            ui.vertical(rows);
        });
}

/// Adds empty slots until the rows of a list are `height` tall, so that a short list does not look like a blank page.
pub(crate) fn fill_with_empty_rows(ui: &mut Ui, height: f32) {
    while ui.min_rect().height() + ui.spacing().item_spacing.y + ROW_HEIGHT <= height {
        let (rect, _) =
            ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::hover());
        ui.painter()
            .rect_filled(rect, 5.0, Color32::from_black_alpha(60));
        icons::paint(
            ui.painter(),
            rect.left_center() + vec2(36.0, 0.0),
            "runestone",
            24.0,
            theme::RAISED,
        );
    }
}
