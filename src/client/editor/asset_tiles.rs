//! The tiles that the editors' page offers assets on, each with a picture and a name.

use bevy_egui::egui::{Color32, Rect, Sense, Stroke, Ui, Vec2, vec2};

use super::panels;
use crate::client::widgets::portrait::{self, Crop};
use crate::client::widgets::{frames, icons, theme};
use crate::content::{Content, Id, Model};
use crate::edit::{DocumentKind, title};

pub(super) const TILE: Vec2 = vec2(88.0, 66.0);

enum Picture<'a> {
    Figure(&'a Id<Model>),
    Icon(&'a str, Color32),
}

/// Returns the name and the picture of an asset, unless the game has none of that id.
fn look_up<'a>(
    kind: DocumentKind,
    id: &str,
    content: &'a Content,
) -> Option<(String, Picture<'a>)> {
    let plain = |icon| Picture::Icon(icon, theme::TEXT);
    Some(match kind {
        DocumentKind::Unit => {
            let unit = content.units.get(&id.into())?;
            (unit.name.clone(), Picture::Figure(&unit.model))
        }
        DocumentKind::Skill => {
            let skill = content.skills.get(&id.into())?;
            (skill.name.clone(), plain(&skill.icon))
        }
        DocumentKind::Status => {
            let status = content.statuses.get(&id.into())?;
            (
                status.name.clone(),
                Picture::Icon(&status.icon, theme::color(status.color)),
            )
        }
        DocumentKind::Feat => {
            let feat = content.feats.get(&id.into())?;
            (feat.name.clone(), plain(icons::of_feat(feat, content)))
        }
        DocumentKind::Relic => {
            let relic = content.relics.get(&id.into())?;
            let color = relic.color.map_or(theme::AMBER, theme::color);
            (relic.name.clone(), Picture::Icon(&relic.icon, color))
        }
        DocumentKind::Particles => {
            let particles = content.particles.get(&id.into())?;
            let icon = if particles.flame { "fire" } else { "sparks" };
            let color = particles.color_at(particles.colors[0], 0.3);
            (title(id), Picture::Icon(icon, theme::color(color)))
        }
        DocumentKind::Level | DocumentKind::World => return None,
    })
}

/// Adds the tile of the asset whose file is named after `id`, and returns whether it was clicked.
pub(super) fn add(ui: &mut Ui, kind: DocumentKind, id: &str, content: &Content) -> bool {
    let (rect, response) = ui.allocate_exact_size(TILE, Sense::CLICK);
    if !ui.is_rect_visible(rect) {
        return false;
    }
    let (name, picture) = look_up(kind, id, content)
        .unwrap_or_else(|| (title(id), Picture::Icon("scroll", theme::TEXT)));
    let border = if response.hovered() {
        theme::AMBER
    } else {
        theme::BORDER
    };
    let painter = ui.painter();
    frames::plate(painter, rect, theme::BACKDROP, Stroke::new(1.0, border));
    let frame = Rect::from_center_size(rect.center_top() + vec2(0.0, 26.0), Vec2::splat(46.0));
    match picture {
        Picture::Figure(model) => {
            portrait::paint(painter, frame, model, Crop::WholeFigure, Color32::WHITE)
        }
        Picture::Icon(icon, color) => icons::paint(painter, frame.center(), icon, 34.0, color),
    }
    panels::caption(painter, rect, &name);
    panels::named(response.on_hover_text(format!("{name} ({id})")), ui, id).clicked()
}
