//! The summary of a march, and the page that lists the past ones.

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{Align, Color32, Label, Layout, RichText, ScrollArea, Ui, vec2};

use super::new_march::MarchPage;
use super::saves::{ago, play_time};
use crate::campaign::PastMarch;
use crate::client::input::{Action, Taps};
use crate::client::state::Menu;
use crate::client::widgets::portrait::Crop;
use crate::client::widgets::{self, Button, ListRow, portrait, theme};
use crate::content::{Content, GameContent, Generated, WorldMap, counted};

pub(super) const WIDTH: f32 = 480.0;
const FIGURE: f32 = 106.0;
const HEIGHT: f32 = 470.0;

fn winter_name<'a>(generated: &'a Generated, content: &'a Content) -> &'a str {
    content
        .winters
        .get(&generated.winter)
        .map_or(generated.winter.as_str(), |it| &it.name)
}

pub(super) fn words_for_a_win(world: &WorldMap, content: &Content) -> String {
    let won = world.generated.as_ref().map(|it| &it.winter);
    let next = content.winters.iter().find(|it| it.after.as_ref() == won);
    next.map_or("The march is over.".into(), |next| {
        format!(
            "The march is over. A harder one is open: the {}.",
            next.name
        )
    })
}

/// Adds each hero with its build, a march's route, and its seed.
pub(super) fn summary(ui: &mut Ui, march: &PastMarch, content: &Content) {
    ui.set_width(WIDTH);
    let heading = |ui: &mut Ui, words: &str| {
        ui.label(
            RichText::new(words)
                .font(theme::bold(18.0))
                .color(theme::AMBER),
        )
    };
    let retries = if march.permadeath {
        ""
    } else {
        ", with retries"
    };
    let tint = if march.fell_at.is_some() {
        Color32::from_rgb(120, 130, 150)
    } else {
        Color32::WHITE
    };
    ScrollArea::vertical()
        .id_salt("summary")
        .max_height(HEIGHT - 50.0)
        .min_scrolled_height(HEIGHT - 50.0)
        .show(ui, |ui| {
            ui.horizontal_top(|ui| {
                for hero in &march.heroes {
                    let kind = content.units.get(&hero.kind);
                    ui.allocate_ui_with_layout(
                        vec2(FIGURE, 0.0),
                        Layout::top_down(Align::Center),
                        |ui| {
                            ui.spacing_mut().item_spacing.y = 0.0;
                            let (_, picture) = ui.allocate_space(vec2(FIGURE, FIGURE));
                            kind.inspect(|kind| {
                                portrait::paint(
                                    ui.painter(),
                                    picture,
                                    &kind.model,
                                    Crop::WholeFigure,
                                    tint,
                                )
                            });
                            heading(ui, kind.map_or(hero.kind.as_str(), |kind| &kind.name));
                            for (names, color) in
                                [(&hero.feats, theme::MUTED), (&hero.relics, theme::TEXT)]
                            {
                                for name in names {
                                    ui.add(
                                        Label::new(RichText::new(name).size(13.5).color(color))
                                            .truncate(),
                                    );
                                }
                            }
                        },
                    );
                }
            });
            ui.add_space(8.0);
            heading(ui, "The route");
            if !march.route.is_empty() {
                ui.add(Label::new(march.route.join(" › ")).wrap());
            }
            if let Some(place) = &march.fell_at {
                ui.add(
                    Label::new(RichText::new(format!("Fallen: {place}")).color(theme::DANGER))
                        .wrap(),
                );
            }
        });
    ui.horizontal(|ui| {
        if ui.add(Button::new("runestone", "Copy the seed")).clicked() {
            ui.ctx().copy_text(march.generated.seed.to_string());
        }
        heading(
            ui,
            &format!(
                "Seed {}, {}{retries}",
                march.generated.seed,
                winter_name(&march.generated, content)
            ),
        );
    });
}

pub(super) fn draw(
    mut egui: EguiContexts,
    (mut page, content): (If<ResMut<MarchPage>>, Res<GameContent>),
    (mut taps, mut menu): (ResMut<Taps>, ResMut<Menu>),
) -> Result {
    let shown = page
        .past
        .get(page.shown)
        .and_then(|(march, _)| march.clone().ok());
    widgets::modal(egui.ctx_mut()?, "Past marches", 2.0 * WIDTH, |ui| {
        ui.horizontal_top(|ui| {
            ui.vertical(|ui| {
                ui.set_width(WIDTH - 20.0);
                widgets::list(ui, "marches", HEIGHT, |ui| rows(ui, &mut page, &content));
            });
            if let Some(march) = &shown {
                ui.vertical(|ui| summary(ui, march, &content));
            }
        });
        ui.horizontal(|ui| {
            Button::new("arrow_left", "Back").tap(ui, Action::Escape, &mut taps);
            if let Some(march) = &shown
                && ui
                    .add(Button::new("footprints", "March it again"))
                    .clicked()
            {
                page.repeat(march, &content);
                *menu = Menu::NewMarch;
            }
        });
    });
    Ok(())
}

fn rows(ui: &mut Ui, page: &mut MarchPage, content: &Content) {
    if page.past.is_empty() {
        ui.label(RichText::new("Each march that ends is listed here.").color(theme::MUTED));
    }
    for (i, (march, written)) in page.past.iter().enumerate() {
        let (icon, title, detail, length) = match march {
            Ok(march) => (
                if march.fell_at.is_some() {
                    "skull"
                } else {
                    "crown"
                },
                march.fell_at.as_ref().map_or("Won".into(), |_| {
                    format!("Lost after {}", counted(march.route.len() as u32, "site"))
                }),
                format!(
                    "Seed {}, {}",
                    march.generated.seed,
                    winter_name(&march.generated, content)
                ),
                play_time(march.play_seconds),
            ),
            Err(fault) => (
                "",
                "This summary does not open".into(),
                fault.message.clone(),
                String::new(),
            ),
        };
        let row = ListRow {
            icon,
            title: &title,
            detail: &detail,
            asides: [&ago(*written), &length],
            is_chosen: i == page.shown,
            is_broken: march.is_err(),
            picture: None,
        };
        if ui.add(row).clicked() {
            page.shown = i;
        }
    }
}
