//! The labels of units: tokens, bars, statuses and previews.
//!
//! In a crowd, whatever is drawn over a unit's head lies on the unit behind it. So a label goes on
//! its unit's own body, unless a line ties it to the unit.

use bevy::prelude::*;
use bevy_egui::egui::{self, Color32};

use super::floaters::signed;
use crate::client::battle::Forecasts;
use crate::client::battle::input::preview::{PartInAChain, Preview, UnitChange};
use crate::client::battle::input::selection::carded_units;
use crate::client::battle::scene::UnitView;
use crate::client::camera::ScreenProjection;
use crate::client::render::{AnimatedModel, palette};
use crate::client::widgets::theme::{self, color};
use crate::client::widgets::token::{self, Token, TokenLook};
use crate::client::widgets::{HealthForecast, SceneLabel, paint};
use crate::content::{Content, Side, Status};
use crate::tactics::{Battlefield, Phase, Unit, UnitId};

/// The most units of one name that are each labelled with it.
const NAMES_IN_A_GROUP: usize = 2;
/// A wounded unit with at least this much full health has a bar. For the rest of a crowd, a
/// preview says whether a blow would fell it.
const STURDY: u32 = 10;
/// With more targets than this, icons for the statuses to come would hide them all.
const FEW_TARGETS: usize = 5;
/// How much it matters that a token hides a unit beside its own, where a target counts 1.
const BYSTANDER: f32 = 0.08;
/// An enemy within this many cells of a hero may hide it, and this many enemies there hem it in.
const CROWDING: f32 = 1.9;
const HEMMED_IN: usize = 6;
/// A token shrinks with distance, but not so far that its icon is lost.
const MIN_TOKEN_SCALE: f32 = 0.75;
/// The heights of a unit's chest and of the top of its head, at the scale of its model.
const CHEST: f32 = 0.55;
const HEAD: f32 = 1.25;
const OVER_A_HAT: f32 = 1.95;

pub(super) struct UnitLabeller<'a, 'w, 's> {
    pub viewer: &'a ScreenProjection<'w, 's>,
    pub scale: f32,
    pub field: &'a Battlefield,
    pub content: &'a Content,
    pub preview: Option<&'a Preview>,
    pub forecasts: &'a Forecasts,
    pub selected: Option<UnitId>,
    pub pointed_at: Option<&'a Unit>,
}

/// The pixels of a unit's feet, chest and head.
struct Figure {
    feet: Vec2,
    chest: Vec2,
    head: Vec2,
}

impl Figure {
    fn body(&self) -> egui::Rect {
        let height = self.feet.distance(self.head).max(16.0);
        let middle = paint::pos(self.feet.midpoint(self.head));
        egui::Rect::from_center_size(middle, egui::vec2(0.75, 1.25) * height)
    }
}

type Shown<'a> = (&'a UnitView, &'a Transform, &'a AnimatedModel);
type Labels = Vec<(Vec2, SceneLabel)>;

impl UnitLabeller<'_, '_, '_> {
    /// Returns the labels in the order that they are drawn, which puts previews over all the rest.
    pub fn label_all(&self, views: Vec<Shown>) -> (Labels, Vec<Token>) {
        let (mut labels, mut badges, mut tokens) = (Vec::new(), Vec::new(), Vec::new());
        let carded: Vec<_> = carded_units(self.field)
            .filter(|_| self.field.is_anyone_alert())
            .map(|unit| unit.id)
            .collect();
        let mut others = Vec::new();
        for &(view, transform, model) in &views {
            let Some(unit) = self.field.get(view.id) else {
                continue;
            };
            let change = self.preview.and_then(|preview| preview.units.get(&view.id));
            let is_a_boss = self.content.units[&unit.kind].is_a_boss();
            let has_a_token = carded.contains(&view.id) || is_a_boss;
            let bar = self.bar(view, unit);
            let badge = change
                .and_then(|change| self.preview_badge(unit.id, change))
                .or_else(|| self.fate_badge(unit).filter(|_| !carded.contains(&view.id)));
            let is_beside =
                |&id: &UnitId| self.field[id].position().distance(unit.position()) < 2.0;
            if !has_a_token && (change.is_some() || carded.iter().any(is_beside)) {
                let weight = if change.is_some() { 1.0 } else { BYSTANDER };
                others.extend(self.figure(unit, transform).map(|it| (it.body(), weight)));
            }
            // Most of a horde has no label, and so is not worth placing on the screen.
            let has_a_name = unit.thing.is_some() || unit.name.is_some();
            let has_marks =
                bar.is_some() || badge.is_some() || change.is_some() || !view.statuses.is_empty();
            if !(has_a_token || has_a_name || has_marks) {
                continue;
            }
            let Some(figure) = self.figure(unit, transform) else {
                continue;
            };
            if has_a_token {
                // A token would hide a swing, and whoever it lands on.
                let is_swinging =
                    self.preview.is_none() && model.is_using_a_skill(self.content.style());
                let look = match is_swinging {
                    true => TokenLook::Hidden,
                    false => token_look(
                        (unit, view.health),
                        self.field,
                        self.forecasts.health_of(view.id),
                        (self.scale < 1.0, self.selected == Some(view.id)),
                    ),
                };
                tokens.push(self.token(view, &figure, look));
            } else {
                labels.extend(bar.map(|bar| (figure.head, bar)));
                // A name that a whole crowd shares is left to the unit's card.
                let namesakes = || {
                    views.iter().filter(|(other, ..)| {
                        self.field
                            .get(other.id)
                            .is_some_and(|it| it.name == unit.name)
                    })
                };
                let is_named = unit.thing.is_some()
                    || (unit.name.is_some() && namesakes().nth(NAMES_IN_A_GROUP).is_none());
                if view.side != Side::Party && is_named {
                    labels.push((
                        figure.head - Vec2::Y * 14.0,
                        SceneLabel::Name(unit.name(self.content).to_owned()),
                    ));
                }
            }
            // Statuses make room for a badge, and one that is about to die needs none.
            let is_dying = change.is_some_and(|it| it.dies) || self.is_doomed(view.id);
            if !is_dying {
                let at = if badge.is_some() || has_a_token {
                    figure.chest + Vec2::Y * 16.0
                } else {
                    figure.chest
                };
                labels.extend(self.statuses(view, change, at));
            }
            badges.extend(badge.map(|badge| match badge {
                // The lines of a chain meet at a link's feet.
                SceneLabel::ChainLink(_) => (figure.feet, badge),
                _ => (figure.chest, badge),
            }));
        }
        badges.sort_by_key(|(_, it)| match *it {
            SceneLabel::ChainLink(number) => Some(number),
            _ => None,
        });
        labels.append(&mut badges);
        token::place(&mut tokens, &others);
        (labels, tokens)
    }

    fn figure(&self, unit: &Unit, transform: &Transform) -> Option<Figure> {
        let kind = &self.content.units[&unit.kind];
        // A label must not hide the face of a tall figure.
        let head = match unit.side {
            Side::Party if !self.field.is_anyone_alert() => OVER_A_HAT,
            Side::Party | Side::Enemy => self.content.models[&kind.model].head_height().max(HEAD),
            Side::Ally | Side::Object => HEAD,
        };
        let at = |height: f32| transform.translation + Vec3::Y * height * transform.scale.y;
        Some(Figure {
            chest: self.viewer.pixel_in_view(at(CHEST))?,
            feet: self.viewer.pixel_of(at(0.0))?,
            head: self.viewer.pixel_of(at(head))?,
        })
    }

    fn token(&self, view: &UnitView, figure: &Figure, look: TokenLook) -> Token {
        Token {
            icon: self.content.units[&self.field[view.id].kind].icon.clone(),
            color: match view.side {
                Side::Enemy => theme::DANGER,
                Side::Party | Side::Ally | Side::Object => color(palette::of_side(view.side)),
            },
            health: (view.health, view.max_health),
            forecast: match view.side {
                Side::Party | Side::Ally => self.forecasts.health_of(view.id),
                Side::Enemy | Side::Object => default(),
            },
            is_selected: self.selected == Some(view.id),
            look,
            scale: self.scale.max(MIN_TOKEN_SCALE),
            body: figure.body(),
            at: paint::pos(figure.head),
        }
    }

    fn bar(&self, view: &UnitView, unit: &Unit) -> Option<SceneLabel> {
        let is_an_objective = |label| {
            self.field
                .objectives()
                .any(|(_, entry)| entry.is.label() == Some(label))
        };
        let matters = (view.side.is_with(Side::Party) && self.field.is_anyone_alert())
            || view.size > 1
            || unit.label.as_ref().is_some_and(is_an_objective);
        // A bearer has no bar until it is hurt, since that would lie across its banner.
        let is_worth_it = view.max_health >= STURDY
            || view.banner
            || view.side == Side::Party
            || self.pointed_at.is_some_and(|other| other.id == view.id);
        let size =
            Vec2::new(if matters { 30.0 } else { 22.0 }, 4.0) * f32::from(view.size) * self.scale;
        let bar = SceneLabel::Bar(
            size,
            (view.health, view.max_health),
            color(palette::of_side(view.side)),
        );
        let is_due = matters || (is_worth_it && view.health < view.max_health);
        (is_due && !self.field.phase.is_over()).then_some(bar)
    }

    /// Returns a row of icons round `at`, for the statuses that a unit has or is about to get. One that a model
    /// shows on the unit needs no icon.
    fn statuses(&self, view: &UnitView, change: Option<&UnitChange>, at: Vec2) -> Labels {
        let coming = change
            .iter()
            .filter(|_| self.preview.is_some_and(|it| it.units.len() <= FEW_TARGETS))
            .flat_map(|it| &it.statuses)
            .filter(|id| !view.statuses.contains(id));
        let statuses: Vec<_> = view
            .statuses
            .iter()
            .filter(|&id| !self.content.style().statuses.contains_key(id))
            .chain(coming)
            .map(|id| &self.content.statuses[id])
            .collect();
        let first = at - Vec2::X * 6.5 * statuses.len().saturating_sub(1) as f32;
        let icon = |(status, i): (&Status, u16)| {
            (
                first + Vec2::X * 13.0 * f32::from(i),
                SceneLabel::Status(status.icon.clone(), color(status.color)),
            )
        };
        statuses.into_iter().zip(0..).map(icon).collect()
    }

    fn preview_badge(&self, unit: UnitId, change: &UnitChange) -> Option<SceneLabel> {
        // In a long chain the links are numbered and the rest are only tinted, or the route would be lost.
        match self.preview?.part_in_a_long_chain(&self.field[unit]) {
            Some(PartInAChain::Link(index)) => return Some(SceneLabel::ChainLink(index + 1)),
            Some(PartInAChain::Victim) => return None,
            None => {}
        }
        let text = match change.health {
            _ if change.dies => return Some(SceneLabel::Skull(theme::PREVIEW_FILL)),
            0 => change.resists.then_some("Immune")?.to_owned(),
            health => signed(health),
        };
        let fill = match change.health > 0 {
            true => theme::GOOD_FILL,
            false => theme::PREVIEW_FILL,
        };
        Some(SceneLabel::Badge(text, fill))
    }

    fn is_doomed(&self, unit: UnitId) -> bool {
        let fate = self
            .forecasts
            .shown
            .as_ref()
            .and_then(|forecast| forecast.fates.get(&unit));
        self.preview.is_some() && fate.is_some_and(|fate| fate.doom().is_some())
    }

    /// Marks an enemy that will die before it acts or would crumble with the banner of the pack
    /// under the pointer, and an ally that will be hurt.
    fn fate_badge(&self, unit: &Unit) -> Option<SceneLabel> {
        let leader = self
            .pointed_at
            .map(|other| &self.field[other.leader])
            .filter(|leader| leader.id == unit.leader);
        if self.is_doomed(unit.id) {
            Some(SceneLabel::Skull(theme::SLATE))
        } else if leader.is_some_and(|leader| unit.would_crumble_with(leader, self.content)) {
            Some(SceneLabel::Status("bone".into(), Color32::WHITE))
        } else {
            let figure = self
                .forecasts
                .health_of(unit.id)
                .figure()
                .filter(|_| unit.side == Side::Ally)?;
            Some(SceneLabel::Badge(figure, theme::DANGER_FILL))
        }
    }
}

/// A unit has a whole token only if it is in danger or could be lost from sight, since tokens bury a small party.
/// `health` is what has been shown, since the rules are ahead of that.
fn token_look(
    (unit, health): (&Unit, u32),
    field: &Battlefield,
    forecast: HealthForecast,
    (is_far_off, is_selected): (bool, bool),
) -> TokenLook {
    let is_near = |foe: &&Unit| foe.position().distance(unit.position()) < CROWDING;
    // Four tokens would bury a party that is distant or on the move, and one is enough to find it by.
    let may_be_lost = match is_far_off || field.phase == Phase::Live {
        true => is_selected,
        false => field.enemies().filter(is_near).count() >= HEMMED_IN,
    };
    // A boss and a shrine are too large to be lost. An ally that walks could be taken for anyone.
    let needs_finding = match unit.side {
        Side::Party => may_be_lost,
        Side::Enemy => is_far_off,
        Side::Ally | Side::Object => unit.speed > 0,
    };
    let is_whole = needs_finding
        || 2 * health < unit.max_health
        || matches!(forecast, HealthForecast::Falls { .. });
    match (is_whole, forecast.figure()) {
        (true, _) => TokenLook::Whole,
        (false, Some(_)) => TokenLook::Tag,
        (false, None) => TokenLook::Hidden,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::TestGame;

    #[test]
    fn a_hero_has_a_whole_token_only_in_danger_or_where_it_could_be_lost() {
        let look = |picture, forecast, view| {
            let battle = TestGame::from_picture(picture);
            let hero = battle.field().heroes().next().unwrap();
            token_look((hero, hero.health), battle.field(), forecast, view)
        };
        let (safe, falls) = (HealthForecast::Unhurt, HealthForecast::Falls { damage: 60 });
        let hurt = HealthForecast::Hurt {
            damage: 2,
            left: 50,
        };
        let (near, far_and_selected, far) = ((false, true), (true, true), (true, false));
        assert_eq!(look("Wd", safe, near), TokenLook::Hidden);
        assert_eq!(look("Wd", hurt, near), TokenLook::Tag);
        assert_eq!(look("Wd", falls, far), TokenLook::Whole);
        assert_eq!(look("Wd", safe, far_and_selected), TokenLook::Whole);
        assert_eq!(look("ddd .W. ddd", safe, near), TokenLook::Whole);
        assert_eq!(look("ddd .W. ddd", safe, far), TokenLook::Hidden);
    }

    #[test]
    fn an_ally_that_walks_has_a_token_and_a_boss_has_one_only_from_far_off() {
        let battle = TestGame::from_text(
            r#"(map: ["......", "......"], party: [(kind: "ember", at: (0, 0))],
                allies: [(kind: "shrine", at: (1, 0)), (kind: "warden", at: (2, 0))],
                enemies: [(kind: "barrow_king", at: (4, 0))])"#,
        );
        let looks = |is_far_off| {
            ["shrine", "warden", "barrow_king"].map(|kind| {
                let field = battle.field();
                let mut others = field.defenders().chain(field.enemies());
                let unit = others.find(|it| it.kind.as_str() == kind).unwrap();
                token_look((unit, unit.health), field, default(), (is_far_off, false))
                    == TokenLook::Whole
            })
        };
        assert_eq!(
            [false, true].map(looks),
            [[false, true, false], [false, true, true]]
        );
    }
}
