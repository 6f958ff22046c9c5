//! Fallback fonts for Chinese, Japanese and Korean. They are too large to build in, so they are
//! taken from the system, on another thread.

use std::thread;

use bevy::prelude::*;
use bevy_egui::egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily};
use bevy_egui::egui::{Context, FontData};
use bevy_egui::{EguiContexts, EguiPrimaryContextPass};
use fontdb::{Database, Family, Query};

use super::theme;

/// The usual fonts of Linux, Windows and macOS: first for Han characters and kana, then for Hangul.
/// The first of each list that is installed is used.
const FAMILIES: [&[&str]; 2] = [
    &[
        "Noto Sans CJK SC",
        "Microsoft YaHei",
        "Hiragino Sans GB",
        "WenQuanYi Micro Hei",
        "Droid Sans Fallback",
    ],
    &[
        "Noto Sans CJK SC",
        "Malgun Gothic",
        "Apple SD Gothic Neo",
        "WenQuanYi Micro Hei",
        "NanumGothic",
    ],
];

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        EguiPrimaryContextPass,
        load_in_background.run_if(run_once).after(theme::install),
    );
}

fn load_in_background(mut egui: EguiContexts) -> Result {
    let ctx = egui.ctx_mut()?.clone();
    thread::spawn(move || add_fallbacks(&ctx));
    Ok(())
}

fn add_fallbacks(ctx: &Context) {
    let mut installed = Database::new();
    installed.load_system_fonts();
    let mut faces = Vec::from_iter(FAMILIES.iter().filter_map(|names| {
        let families = Vec::from_iter(names.iter().copied().map(Family::Name));
        installed.query(&Query {
            families: &families,
            ..default()
        })
    }));
    faces.dedup();
    for face in faces {
        let read = |bytes: &[u8], index| FontData {
            index,
            ..FontData::from_owned(bytes.to_vec())
        };
        let families = [theme::body, theme::bold, theme::figures].map(|font| InsertFontFamily {
            family: font(0.0).family,
            priority: FontPriority::Lowest,
        });
        if let Some(data) = installed.with_face_data(face, read) {
            ctx.add_font(FontInsert::new(
                &format!("system {face}"),
                data,
                families.into(),
            ));
        }
    }
}
