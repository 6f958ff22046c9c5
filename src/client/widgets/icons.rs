//! Icons, by name. The assets' own are built into a font, so that egui keeps them sharp at any size,
//! and Phosphor supplies every other name.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

use bevy::prelude::{Res, Result};
use bevy_egui::EguiContexts;
use bevy_egui::egui::{
    self, Align2, Color32, Context, FontData, FontDefinitions, FontFamily, FontId, Painter, Pos2,
    RichText, Ui,
};

use super::{own_fonts, shields, theme};
use crate::content::{
    ActionEvent, Content, Diagnostics, Feat, GameContent, Report, SkillModifier, Source, unknown,
};

/// The names of the fonts that hold the assets' icons, and their letters.
pub(super) const OWN_FONT: &str = "own icons";
pub(super) const LETTERS_FONT: &str = "own letters";

static PHOSPHOR: LazyLock<HashMap<String, &str>> = LazyLock::new(|| {
    let icons = egui_phosphor::fill::ICONS.iter();
    icons
        .map(|&(name, glyph)| (name.to_lowercase(), glyph))
        .collect()
});

/// The character of each of the assets' icons, by its id. It is kept in egui's context.
#[derive(Clone, Default)]
struct OwnIcons(Arc<HashMap<String, char>>);

pub(super) fn family() -> FontFamily {
    FontFamily::Name("icons".into())
}

/// Returns an icon as text in the icons' font. An unknown name gives a star.
pub(super) fn glyph(ctx: &Context, name: &str) -> String {
    let OwnIcons(own) = ctx
        .data(|data| data.get_temp(egui::Id::NULL))
        .unwrap_or_default();
    match own.get(name) {
        Some(own) => own.to_string(),
        None => phosphor(name)
            .unwrap_or(egui_phosphor::fill::STAR_FOUR)
            .to_owned(),
    }
}

fn phosphor(name: &str) -> Option<&'static str> {
    PHOSPHOR.get(&name.to_ascii_lowercase()).copied()
}

/// Paints an icon with its centre on `at`.
pub(crate) fn paint(painter: &Painter, at: Pos2, name: &str, size: f32, color: Color32) {
    let glyph = glyph(painter.ctx(), name);
    painter.text(
        at,
        Align2::CENTER_CENTER,
        glyph,
        FontId::new(size, family()),
        color,
    );
}

pub(crate) fn add(ui: &mut Ui, name: &str, size: f32, color: Color32) -> egui::Response {
    let text = RichText::new(glyph(ui.ctx(), name));
    ui.label(text.font(FontId::new(size, family())).color(color))
}

pub(crate) fn add_on_a_shield(ui: &mut Ui, name: &str, size: f32) {
    let (rect, _) = ui.allocate_exact_size(egui::Vec2::splat(size), egui::Sense::hover());
    let (painter, centre) = (ui.painter(), rect.center());
    shields::shield(
        painter,
        centre,
        size / 2.0,
        theme::SHIELD_PAINT,
        theme::BRONZE,
    );
    paint(painter, centre, name, 0.56 * size, theme::TEXT);
}

/// Replaces the assets' icons and letters, from the next pass on.
pub(super) fn reload(mut egui: EguiContexts, content: Res<GameContent>) -> Result {
    let ctx = egui.ctx_mut()?;
    let mut fonts = ctx.fonts(|fonts| fonts.definitions().clone());
    add_own(ctx, &mut fonts, &content)?;
    ctx.set_fonts(fonts);
    ctx.request_discard("the icons have changed");
    Ok(())
}

/// Adds the fonts of the assets' icons and letters to `fonts`, and tells `ctx` the character of each icon.
pub(super) fn add_own(ctx: &Context, fonts: &mut FontDefinitions, content: &Content) -> Result {
    // Phosphor takes up the first private use area, so these go in the second.
    let icons: Vec<_> = ('\u{f0000}'..='\u{ffffd}')
        .zip(content.icons.iter())
        .collect();
    let built = [
        (OWN_FONT, own_fonts::of_icons(&icons)?),
        (LETTERS_FONT, own_fonts::of_letters(content.style())?),
    ];
    let built = built.map(|(name, bytes)| (name.into(), FontData::from_owned(bytes).into()));
    fonts.font_data.extend(built);
    let characters = icons
        .iter()
        .map(|(character, icon)| (icon.id.to_string(), *character));
    ctx.data_mut(|data| data.insert_temp(egui::Id::NULL, OwnIcons(Arc::new(characters.collect()))));
    Ok(())
}

/// Lists each icon that an asset names, with that asset's text.
fn named_icons(content: &Content) -> impl Iterator<Item = (&String, &Source)> {
    let Content {
        skills,
        statuses,
        units,
        relics,
        ..
    } = content;
    (skills.iter().map(|it| (&it.icon, skills.source(&it.id))))
        .chain(
            statuses
                .iter()
                .map(|it| (&it.icon, statuses.source(&it.id))),
        )
        .chain(units.iter().map(|it| (&it.icon, units.source(&it.id))))
        .chain(relics.iter().map(|it| (&it.icon, relics.source(&it.id))))
}

/// Reports unknown icons. They are only warnings, since a star stands in for them.
pub(crate) fn check_icons(content: &Content, diagnostics: &mut Diagnostics) {
    let own = || content.icons.iter().map(|icon| icon.id.as_str());
    for (icon, source) in named_icons(content) {
        if !icon.is_empty() && phosphor(icon).is_none() && own().all(|id| id != icon) {
            let mut known: Vec<_> = own().chain(PHOSPHOR.keys().map(String::as_str)).collect();
            known.sort_unstable();
            known.dedup();
            let mut report = Report::default();
            report.warning("icon", unknown("icon", icon, known));
            report.finish(source, diagnostics);
        }
    }
}

/// Returns the icon of a feat: that of the status that it adds, or else that of its skill.
pub(crate) fn of_feat<'a>(feat: &Feat, content: &'a Content) -> &'a str {
    let of_a_status = feat.changes.iter().find_map(|change| match change {
        SkillModifier::Add(ActionEvent::Status { id, .. }) => Some(&content.statuses[id].icon),
        _ => None,
    });
    let of_its_skill = feat.skill.as_ref().map(|id| &content.skills[id].icon);
    of_a_status
        .or(of_its_skill)
        .map_or("star_four", String::as_str)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::content;

    #[test]
    fn every_icon_that_the_assets_name_is_one_of_their_own() {
        let content = content();
        for (name, _) in named_icons(&content) {
            assert!(content.icons.get(&name.as_str().into()).is_some(), "{name}");
        }
    }
}
