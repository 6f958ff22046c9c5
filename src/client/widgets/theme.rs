//! The theme: panels of tarred wood with bronze fittings, an amber accent, and the fonts and icons that go with them.

use std::collections::HashMap;
use std::sync::LazyLock;

use bevy::prelude::Result;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{
    self, Color32, FontData, FontDefinitions, FontFamily, FontId, Frame, Stroke, TextStyle, vec2,
};

use crate::client::render::palette;
use crate::content::{Content, Diagnostics, Report, Rgb, unknown};

pub(crate) const SLATE: Color32 = Color32::from_rgb(0x1c, 0x1a, 0x1c);
pub(crate) const RAISED: Color32 = Color32::from_rgb(0x35, 0x2e, 0x2b);
pub(crate) const BORDER: Color32 = Color32::from_rgb(0x66, 0x56, 0x44);
pub(crate) const BRONZE: Color32 = Color32::from_rgb(0xb0, 0x84, 0x4a);
/// The colour behind a portrait.
pub(crate) const BACKDROP: Color32 = Color32::from_rgb(0x3d, 0x52, 0x68);
pub(crate) const TEXT: Color32 = Color32::from_rgb(0xef, 0xe8, 0xda);
pub(crate) const MUTED: Color32 = Color32::from_rgb(0xbf, 0xb3, 0xa0);
pub(crate) const AMBER: Color32 = color(palette::FIRE);
pub(crate) const DANGER: Color32 = Color32::from_rgb(0xff, 0x82, 0x75);
pub(crate) const DANGER_FILL: Color32 = Color32::from_rgb(0xb5, 0x2e, 0x24);
/// The fill of what the party's own order would do, which must not pass for what the horde will.
pub(crate) const PREVIEW_FILL: Color32 = Color32::from_rgb(0xa8, 0x5a, 0x00);
pub(crate) const GOOD: Color32 = color(palette::HEALING);
pub(crate) const GOOD_FILL: Color32 = Color32::from_rgb(0x25, 0x73, 0x30);

pub(crate) const fn color(Rgb([red, green, blue]): Rgb) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

pub(crate) fn body(size: f32) -> FontId {
    FontId::proportional(size)
}

pub(crate) fn bold(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("bold".into()))
}

pub(crate) fn heading(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("heading".into()))
}

pub(crate) fn icons(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("icons".into()))
}

/// Returns the glyph of a Phosphor icon, by a name such as `shield_check`. An unknown name gives a
/// star.
pub(crate) fn icon(name: &str) -> &'static str {
    find_icon(name).unwrap_or(egui_phosphor::fill::STAR_FOUR)
}

fn find_icon(name: &str) -> Option<&'static str> {
    static GLYPHS: LazyLock<HashMap<&str, &str>> =
        LazyLock::new(|| egui_phosphor::fill::ICONS.iter().copied().collect());

    GLYPHS.get(name.to_ascii_uppercase().as_str()).copied()
}

/// Reports unknown icons. They are only warnings, since a star stands in for them.
pub(crate) fn check_icons(content: &Content, diagnostics: &mut Diagnostics) {
    let skills = content
        .skills
        .iter()
        .map(|it| (&it.icon, content.skills.source(&it.id)));
    let statuses = content
        .statuses
        .iter()
        .map(|it| (&it.icon, content.statuses.source(&it.id)));
    let units = content
        .units
        .iter()
        .map(|it| (&it.icon, content.units.source(&it.id)));
    let relics = content
        .relics
        .iter()
        .map(|it| (&it.icon, content.relics.source(&it.id)));
    for (icon, source) in skills.chain(statuses).chain(units).chain(relics) {
        if !icon.is_empty() && find_icon(icon).is_none() {
            let known: Vec<_> = egui_phosphor::fill::ICONS
                .iter()
                .map(|(name, _)| name.to_lowercase())
                .collect();
            let mut report = Report::default();
            report.warning(
                "icon",
                unknown("icon", icon, known.iter().map(String::as_str)),
            );
            report.finish(source, diagnostics);
        }
    }
}

pub(crate) fn panel_frame() -> Frame {
    Frame::new()
        .fill(SLATE)
        .stroke(Stroke::new(1.0, BORDER))
        .inner_margin(10)
}

/// Installs the theme. The fonts arrive with the next frame, so nothing is drawn on the first
/// screen.
pub(super) fn install(mut egui: EguiContexts) -> Result {
    let mut fonts = FontDefinitions::default();
    let fallbacks = fonts.families[&FontFamily::Proportional].clone();
    for (name, family, bytes) in [
        (
            "body",
            FontFamily::Proportional,
            dejavu::sans_condensed::regular(),
        ),
        ("bold", bold(0.0).family, dejavu::sans_condensed::bold()),
        (
            "heading",
            heading(0.0).family,
            dejavu::serif_condensed::bold(),
        ),
        ("icons", icons(0.0).family, egui_phosphor::bytes::fill::FONT),
    ] {
        fonts
            .font_data
            .insert(name.into(), FontData::from_static(bytes).into());
        fonts
            .families
            .insert(family, [&[name.to_owned()], &fallbacks[..]].concat());
    }
    let ctx = egui.ctx_mut()?;
    ctx.set_fonts(fonts);
    ctx.set_theme(egui::Theme::Dark);
    // egui's own zoom would move its panels away from the scene's pixels and from the pointer.
    ctx.options_mut(|options| options.zoom_with_keyboard = false);
    ctx.all_styles_mut(|style| {
        style.text_styles.insert(TextStyle::Body, body(15.0));
        style.spacing.item_spacing = vec2(8.0, 6.0);
        style.spacing.scroll = egui::style::ScrollStyle::solid();
        style.visuals.extreme_bg_color = color(palette::NIGHT);
        style.visuals.widgets.inactive.bg_fill = BORDER;
        style.visuals.widgets.hovered.bg_fill = MUTED;
        style.visuals.selection.stroke = Stroke::new(1.0, AMBER);
        style.visuals.text_cursor.stroke = Stroke::new(2.0, AMBER);
        // A blink would need frames while the game is idle.
        style.visuals.text_cursor.blink = false;
        style.animation_time = 0.0;
        style.interaction.selectable_labels = false;
        style.interaction.tooltip_delay = 0.15;
        style.visuals.override_text_color = Some(TEXT);
        style.visuals.window_fill = SLATE;
        style.visuals.window_stroke = Stroke::new(1.0, BORDER);
        style.visuals.popup_shadow = egui::Shadow::NONE;
    });
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::testing::content;

    #[test]
    fn every_icon_that_the_assets_name_exists() {
        let content = content();
        let skills = content.skills.iter().map(|skill| &skill.icon);
        let statuses = content.statuses.iter().map(|status| &status.icon);
        for name in skills
            .chain(statuses)
            .chain(content.units.iter().map(|kind| &kind.icon))
        {
            assert!(super::find_icon(name).is_some(), "no icon is called {name}");
        }
    }
}
