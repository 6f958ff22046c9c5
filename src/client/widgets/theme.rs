//! The theme: panels of tarred wood with bronze fittings, an amber accent, and the fonts that go with them.

use bevy::prelude::{Res, Result};
use bevy_egui::EguiContexts;
use bevy_egui::egui::{
    self, Color32, FontData, FontDefinitions, FontFamily, FontId, FontTweak, Frame, Stroke,
    TextStyle, vec2,
};

use super::{icons, layout_pass};
use crate::client::render::palette;
use crate::content::{Content, GameContent, Rgb};

pub(crate) const SLATE: Color32 = Color32::from_rgb(0x22, 0x1a, 0x16);
pub(crate) const RAISED: Color32 = Color32::from_rgb(0x3f, 0x2f, 0x24);
pub(crate) const BORDER: Color32 = Color32::from_rgb(0x78, 0x5f, 0x44);
pub(crate) const BRONZE: Color32 = Color32::from_rgb(0xb0, 0x84, 0x4a);
pub(crate) const SHIELD_PAINT: Color32 = Color32::from_rgb(0x7c, 0x38, 0x22);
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

/// Returns the font of headings, whose letters are the style's.
pub(crate) fn carved(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("carved".into()))
}

/// Returns the font of numbers over the scene, which must be read at a glance and has no serifs.
pub(crate) fn figures(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("figures".into()))
}

pub(crate) fn panel_frame() -> Frame {
    Frame::new()
        .fill(SLATE)
        .stroke(Stroke::new(1.0, BORDER))
        .inner_margin(10)
}

/// Returns the fonts: Libertinus Serif, and behind it DejaVu for the letters and signs that it lacks.
fn fonts(ctx: &egui::Context, content: &Content) -> Result<FontDefinitions> {
    // Libertinus has small letters for its size.
    let serif = |bytes| {
        FontData::from_static(bytes).tweak(FontTweak {
            scale: 1.1,
            ..FontTweak::default()
        })
    };
    let mut fonts = FontDefinitions::default();
    let files = [
        (
            "semibold",
            serif(include_bytes!(concat!(env!("OUT_DIR"), "/semibold.otf"))),
        ),
        (
            "bold",
            serif(include_bytes!(concat!(env!("OUT_DIR"), "/bold.otf"))),
        ),
        (
            "sans",
            FontData::from_static(dejavu::sans_condensed::regular()),
        ),
        (
            "sans bold",
            FontData::from_static(dejavu::sans_condensed::bold()),
        ),
        (
            "phosphor",
            FontData::from_static(egui_phosphor::bytes::fill::FONT),
        ),
    ];
    fonts
        .font_data
        .extend(files.map(|(name, data)| (name.to_owned(), data.into())));
    icons::add_own(ctx, &mut fonts, content)?;
    let fallbacks = fonts.families[&FontFamily::Proportional].clone();
    for (family, names) in [
        (FontFamily::Proportional, &["semibold", "sans"][..]),
        (bold(0.0).family, &["bold", "sans bold"]),
        (
            carved(0.0).family,
            &[icons::LETTERS_FONT, "bold", "sans bold"],
        ),
        (figures(0.0).family, &["sans bold", "bold"]),
        (icons::family(), &["phosphor", icons::OWN_FONT]),
    ] {
        let names = names.iter().map(|&name| name.to_owned());
        (fonts.families).insert(family, names.chain(fallbacks.clone()).collect());
    }
    Ok(fonts)
}

/// Installs the theme. The fonts arrive with the next frame, so nothing is drawn on the first
/// screen.
pub(super) fn install(mut egui: EguiContexts, content: Res<GameContent>) -> Result {
    let ctx = egui.ctx_mut()?;
    ctx.set_fonts(fonts(ctx, &content)?);
    ctx.set_theme(egui::Theme::Dark);
    // egui's own zoom would move its panels away from the scene's pixels and from the pointer.
    ctx.options_mut(|options| options.zoom_with_keyboard = false);
    let max_passes = layout_pass::MAX_PASSES.try_into()?;
    ctx.options_mut(|options| options.max_passes = max_passes);
    ctx.all_styles_mut(|style| {
        style.text_styles.insert(TextStyle::Body, body(15.0));
        style.spacing.item_spacing = vec2(8.0, 6.0);
        style.spacing.scroll = egui::style::ScrollStyle::solid();
        style.visuals.extreme_bg_color = Color32::from_rgb(0x14, 0x0f, 0x0c);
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
    use super::*;
    use crate::testing::content;

    #[test]
    fn each_of_the_assets_icons_is_drawn_and_fits_its_size() {
        let (content, ctx) = (content(), egui::Context::default());
        ctx.set_fonts(fonts(&ctx, &content).unwrap());
        let mut output = ctx.run_ui(egui::RawInput::default(), |ui| {
            for id in content.icons.iter().map(|icon| icon.id.as_str()) {
                let glyph = icons::glyph(ui.ctx(), id);
                let font = FontId::new(48.0, icons::family());
                assert!(
                    ui.fonts_mut(|fonts| fonts.has_glyphs(&font, &glyph)),
                    "{id}"
                );
                let galley = ui.painter().layout_no_wrap(glyph, font, TEXT);
                let size = galley.mesh_bounds.size();
                assert!((36.0..56.0).contains(&size.max_elem()), "{id}: {size}");
                let shift = galley.mesh_bounds.center() - galley.rect.center();
                assert!(shift.length() < 6.0, "{id}: {shift}");
            }
        });
        output.textures_delta.clear();
    }

    #[test]
    fn a_heading_has_carved_capitals_large_and_small_and_takes_other_signs_from_the_typeface() {
        let ctx = egui::Context::default();
        ctx.set_fonts(fonts(&ctx, &content()).unwrap());
        let mut output = ctx.run_ui(egui::RawInput::default(), |ui| {
            let size = |letter: char, font| {
                let galley = ui.painter().layout_no_wrap(letter.into(), font, TEXT);
                galley.mesh_bounds.size()
            };
            let height = |letter| size(letter, carved(100.0)).y;
            for (capital, small) in ('A'..='Z').zip('a'..='z') {
                assert!((height(capital) - height('I')).abs() < 4.0, "{capital}");
                assert!((height(small) - 0.8 * height('I')).abs() < 4.0, "{small}");
            }
            for other in ['7', '!', 'Ж'] {
                assert_eq!(size(other, carved(100.0)), size(other, bold(100.0)));
            }
        });
        output.textures_delta.clear();
    }

    #[test]
    fn the_build_script_picks_the_typeface() {
        let fonts = fonts(&egui::Context::default(), &content()).unwrap();
        for (font, name) in [
            ("bold", "LibertinusSerif-Bold"),
            ("semibold", "LibertinusSerif-Semibold"),
        ] {
            let mut faces = fontdb::Database::new();
            faces.load_font_data(fonts.font_data[font].font.to_vec());
            assert_eq!(faces.faces().next().unwrap().post_script_name, name);
        }
    }
}
