//! The page on which a long march is set up: its heroes, its winter and its seed.

use std::time::SystemTime;

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{
    Align2, Color32, Label, Rect, Response, RichText, ScrollArea, Sense, Stroke, TextEdit, Ui, vec2,
};

use crate::campaign::{DataFolder, PastMarch};
use crate::client::input::{Action, Taps};
use crate::client::state::{Menu, Request};
use crate::client::widgets::portrait::{self, Crop};
use crate::client::widgets::{self, Button, frames, icons, skill_text, theme};
use crate::content::{Content, Diagnostic, GameContent, Id, UnitKind, Winter};
use crate::generator::{GeneratorOptions, PARTY_SIZE, playable_heroes};
use crate::step::Queue;

const CARD: f32 = 148.0;
const GAP: f32 = 8.0;
/// A seed that is rolled is below this, so that it is short enough to pass on by word of mouth.
const SEEDS: u64 = 1_000_000;

/// The player's choices so far. The resource exists while this page or that of past marches is open.
#[derive(Resource)]
pub(super) struct MarchPage {
    seed: String,
    /// The heroes in the order that they were chosen.
    heroes: Vec<Id<UnitKind>>,
    winter: Id<Winter>,
    permadeath: bool,
    pub past: Vec<(Result<PastMarch, Diagnostic>, SystemTime)>,
    /// The index of the past march that is shown.
    pub shown: usize,
}

impl MarchPage {
    /// Takes the choices of a past march, as far as the assets still have them.
    pub fn repeat(&mut self, march: &PastMarch, content: &Content) {
        let is_playable = |kind: &Id<UnitKind>| playable_heroes(content).any(|it| it.id == *kind);
        self.seed = march.generated.seed.to_string();
        self.heroes = march
            .heroes
            .iter()
            .map(|hero| hero.kind.clone())
            .filter(is_playable)
            .collect();
        self.permadeath = march.permadeath;
        if let Some(winter) = content.winters.get(&march.generated.winter) {
            self.winter = winter.id.clone();
        }
    }

    /// Returns what to generate, or what the player has yet to do.
    fn options(&self) -> Result<GeneratorOptions, &'static str> {
        if self.heroes.len() != PARTY_SIZE {
            return Err("Choose four heroes.");
        }
        Ok(GeneratorOptions {
            seed: self
                .seed
                .trim()
                .parse()
                .map_err(|_| "A seed is a whole number, of up to 19 digits.")?,
            heroes: self.heroes.clone(),
            winter: self.winter.clone(),
            permadeath: self.permadeath,
        })
    }
}

fn rolled_seed() -> String {
    rand::random_range(0..SEEDS).to_string()
}

pub(super) fn update_page(
    mut commands: Commands,
    (menu, data, content): (Res<Menu>, Res<DataFolder>, Res<GameContent>),
    page: Option<Res<MarchPage>>,
) {
    if !matches!(*menu, Menu::NewMarch | Menu::PastMarches) {
        commands.remove_resource::<MarchPage>();
    } else if page.is_none() {
        let usual = playable_heroes(&content)
            .map(|kind| kind.id.clone())
            .filter(|id| content.tuning().party.contains(id));
        commands.insert_resource(MarchPage {
            seed: rolled_seed(),
            heroes: usual.take(PARTY_SIZE).collect(),
            winter: Winter::USUAL.into(),
            permadeath: true,
            past: PastMarch::all(&data),
            shown: 0,
        });
    }
}

pub(super) fn draw(
    mut egui: EguiContexts,
    (mut page, content): (If<ResMut<MarchPage>>, Res<GameContent>),
    (mut taps, mut menu): (ResMut<Taps>, ResMut<Menu>),
    mut requests: ResMut<Queue<Request>>,
) -> Result {
    widgets::modal(
        egui.ctx_mut()?,
        "The long march",
        6.0 * (CARD + GAP) - GAP,
        |ui| {
            let words = page
                .options()
                .err()
                .unwrap_or("Choose four of the heroes, cross three regions, and do not fall.");
            ui.label(RichText::new(words).color(if page.options().is_ok() {
                theme::TEXT
            } else {
                theme::AMBER
            }));
            ui.add_space(6.0);
            ScrollArea::horizontal().show(ui, |ui| {
                ui.horizontal_top(|ui| choose_heroes(ui, &mut page.heroes, &content))
            });
            ui.add_space(10.0);
            choose_winter(ui, &mut page, &content);
            ui.add_space(10.0);
            ui.horizontal(|ui| {
                let label = Label::new(RichText::new("Seed").font(theme::bold(16.0)));
                ui.add_sized(vec2(40.0, 42.0), label);
                let field = TextEdit::singleline(&mut page.seed)
                    .char_limit(20)
                    .font(theme::body(17.0))
                    .margin(vec2(12.0, 11.0));
                let rect = ui.add(field.desired_width(170.0)).rect;
                widgets::record_button(ui, "Seed", rect);
                if ui.add(Button::new("spiral", "Another")).clicked() {
                    page.seed = rolled_seed();
                }
                ui.add_space(20.0);
                widgets::checkbox(ui, "A defeat is final", &mut page.permadeath);
            });
            ui.add_space(12.0);
            ui.horizontal(|ui| {
                let is_ready = page.options().is_ok();
                Button::new("footprints", "Set out")
                    .primary(is_ready)
                    .dimmed(!is_ready)
                    .tap(ui, Action::Confirm, &mut taps);
                Button::new("arrow_left", "Back").tap(ui, Action::Escape, &mut taps);
                if ui.add(Button::new("scroll", "Past marches")).clicked() {
                    *menu = Menu::PastMarches;
                }
            });
        },
    );
    if taps.take(Action::Confirm) && requests.is_empty() {
        requests.extend(page.options().map(Request::NewMarch));
    }
    Ok(())
}

fn choose_heroes(ui: &mut Ui, chosen: &mut Vec<Id<UnitKind>>, content: &Content) {
    ui.spacing_mut().item_spacing.x = GAP;
    for kind in playable_heroes(content) {
        let place = chosen.iter().position(|id| *id == kind.id);
        ui.vertical(|ui| {
            ui.set_width(CARD);
            if hero_card(ui, kind, place.is_some()).clicked() {
                match place {
                    Some(place) => _ = chosen.remove(place),
                    None => chosen.push(kind.id.clone()),
                }
            }
            ui.horizontal_wrapped(|ui| {
                ui.spacing_mut().item_spacing.x = 4.0;
                for skill in kind.skills.iter().map(|id| &content.skills[id]) {
                    icons::add(ui, &skill.icon, 20.0, theme::TEXT)
                        .on_hover_text(skill_text::describe(skill, content, false));
                }
            });
            ui.label(RichText::new(&kind.about).size(13.0).color(theme::MUTED));
        });
    }
}

fn hero_card(ui: &mut Ui, kind: &UnitKind, is_chosen: bool) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(CARD, CARD + 26.0), Sense::CLICK);
    widgets::record_button(ui, &kind.name, rect);
    let (fill, border, tint) = match (is_chosen, response.hovered()) {
        (true, _) => (
            theme::BACKDROP,
            Stroke::new(2.0, theme::AMBER),
            Color32::WHITE,
        ),
        (_, true) => (
            theme::RAISED,
            Stroke::new(1.0, theme::AMBER),
            Color32::WHITE,
        ),
        _ => (theme::SLATE, Stroke::new(1.0, theme::BORDER), Color32::GRAY),
    };
    let painter = ui.painter();
    frames::plate(painter, rect, fill, border);
    let picture = Rect::from_min_size(rect.min, vec2(CARD, CARD)).shrink(8.0);
    portrait::paint(painter, picture, &kind.model, Crop::WholeFigure, tint);
    painter.text(
        rect.center_bottom() - vec2(0.0, 8.0),
        Align2::CENTER_BOTTOM,
        &kind.name,
        theme::carved(19.0),
        theme::TEXT,
    );
    if is_chosen {
        icons::paint(
            painter,
            rect.min + vec2(18.0, 18.0),
            "check_circle",
            22.0,
            theme::AMBER,
        );
    }
    response
}

fn choose_winter(ui: &mut Ui, page: &mut MarchPage, content: &Content) {
    let mut winters: Vec<_> = content.winters.iter().collect();
    winters.sort_by_key(|winter| winter.strength);
    ui.horizontal_wrapped(|ui| {
        for winter in winters {
            let is_open = winter.is_open(page.past.iter().flat_map(|(march, _)| march));
            let (icon, tooltip) = match winter.after.as_ref().filter(|_| !is_open) {
                Some(first) => (
                    "lock",
                    format!(
                        "{}\n{} It opens once you have won the {}.",
                        winter.name, winter.about, content.winters[first].name
                    ),
                ),
                None => ("snowflake", format!("{}\n{}", winter.name, winter.about)),
            };
            let button = Button::new(icon, &winter.name)
                .primary(winter.id == page.winter)
                .dimmed(!is_open)
                .tooltip(tooltip);
            if ui.add(button).clicked() && is_open {
                page.winter = winter.id.clone();
            }
        }
    });
    ui.horizontal(|ui| {
        ui.label(
            RichText::new(&content.winters[&page.winter].about)
                .size(14.0)
                .color(theme::MUTED),
        )
    });
}
