//! Shows a level's tips one at a time, each from when its condition is met until the player has
//! acted.

use std::collections::BTreeSet;

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{Label, RichText};

use crate::client::audio::SoundQueue;
use crate::client::battle::{Playback, Selection};
use crate::client::input::Prompts;
use crate::client::widgets;
use crate::client::widgets::{Hud, Tokens, theme};
use crate::content::Id;
use crate::content::{Content, GameContent, Level, SoundRole, Tip, TipCondition};
use crate::grid::in_disc;
use crate::site::CurrentLevel;
use crate::step::Ticks;
use crate::tactics::{Battlefield, Phase, Unit};

/// A tip stays for at least this long, however quick the player is. In real time it stays three
/// times as long.
const READING_SECONDS: f32 = 4.0;
const A_FEW_STEPS: u32 = 3;

#[derive(Resource, Default)]
pub(crate) struct Tips {
    /// The tips that the player has read in this run, each as its level and its index. A save keeps them.
    pub read: BTreeSet<(Id<Level>, usize)>,
    /// The shown tip's index, how far play had got when it appeared, and the seconds since.
    current: Option<(usize, TurnProgress, f32)>,
    /// Whether the battle was loaded from a save, and so is past its `Start` tips.
    began_late: bool,
}

/// The round, and the moves and actions left in it.
type TurnProgress = (u32, usize);

impl Tips {
    pub fn begin_battle(&mut self, field: &Battlefield) {
        (self.current, self.began_late) = (None, field.now > Ticks(0));
    }

    pub fn shown<'a>(&self, level: &'a Level) -> Option<&'a Tip> {
        level.tips.get(self.current?.0)
    }
}

fn is_met(
    condition: TipCondition,
    field: &Battlefield,
    hero: Option<&Unit>,
    content: &Content,
) -> bool {
    match condition {
        TipCondition::Start => true,
        TipCondition::Round { from } => field.is_anyone_alert() && field.round_of_battle() >= from,
        TipCondition::Moved => {
            field.phase == Phase::Party
                && field
                    .heroes()
                    .zip(&field.home)
                    .any(|(hero, &home)| hero.cell() != home)
        }
        TipCondition::FoeInReach => hero
            .filter(|hero| hero.may_act(content).is_ok())
            .is_some_and(|hero| {
                let first = hero
                    .known_skills(content)
                    .first()
                    .map(|id| hero.skill(content, id));
                first.is_some_and(|skill| {
                    field.enemies().any(|foe| {
                        in_disc(
                            foe.cell() - hero.cell(),
                            skill.targeting.range() + A_FEW_STEPS,
                        )
                    })
                })
            }),
        TipCondition::Wounded => {
            field.is_anyone_alert() && field.heroes().any(|hero| hero.health < hero.max_health)
        }
        TipCondition::BannerNear { cells } => field.enemies().filter(|foe| foe.banner).any(|foe| {
            field
                .heroes()
                .any(|hero| in_disc(foe.cell() - hero.cell(), cells.min(1000)))
        }),
        TipCondition::Marked => !field.telegraphs.is_empty(),
        TipCondition::Cleared => field.enemies().next().is_none(),
    }
}

fn progress(field: &Battlefield) -> TurnProgress {
    let left = field
        .heroes()
        .map(|hero| usize::from(hero.moves_left) + usize::from(!hero.has_acted));
    (field.round(), left.sum())
}

pub(crate) fn hide_read_tip(
    time: Res<Time<Real>>,
    (field, level, playback): (Res<Battlefield>, Res<CurrentLevel>, Res<Playback>),
    mut tips: ResMut<Tips>,
) {
    if tips.current.is_none() {
        return;
    }
    let done = tips.current.take_if(|(_, then, seconds)| {
        *seconds += time.delta_secs();
        let reading = READING_SECONDS * if playback.is_live { 3.0 } else { 1.0 };
        playback.verdict.is_some() || (*seconds > reading && *then != progress(&field))
    });
    tips.read.extend(done.map(|(i, ..)| (level.key(), i)));
}

pub(crate) fn show_due_tip(
    (level, field, content): (Res<CurrentLevel>, Res<Battlefield>, Res<GameContent>),
    (selection, playback): (Res<Selection>, Res<Playback>),
    (mut tips, mut sounds): (ResMut<Tips>, ResMut<SoundQueue>),
) {
    if tips.current.is_some() || !playback.is_caught_up() || playback.verdict.is_some() {
        return;
    }
    let hero = selection.actor().map(|id| &field[id]);
    let is_due = |&(i, tip): &(usize, &Tip)| {
        !(tips.read.contains(&(level.key(), i))
            || (tips.began_late && tip.on == TipCondition::Start))
            && is_met(tip.on, &field, hero, &content)
    };
    if let Some((i, _)) = level.tips.iter().enumerate().find(is_due) {
        tips.current = Some((i, progress(&field), 0.0));
        sounds.play(SoundRole::Tip);
    }
}

pub(crate) fn draw(
    mut egui: EguiContexts,
    (tips, level): (Res<Tips>, Res<CurrentLevel>),
    (hud, tokens): (Res<Hud>, Res<Tokens>),
) -> Result {
    let Some(tip) = tips.shown(&level) else {
        return Ok(());
    };
    let ctx = egui.ctx_mut()?;
    let heroes = Vec::from_iter(tokens.iter().map(|it| it.body));
    widgets::tip_panel(ctx, &hud, &heroes, |ui| {
        ui.set_width(270.0);
        widgets::fact(
            ui,
            "raven",
            RichText::new(&tip.title)
                .font(theme::bold(16.0))
                .color(theme::AMBER),
        );
        ui.add(Label::new(RichText::new(Prompts::of(ctx).fill(&tip.text)).size(14.0)).wrap());
    });
    Ok(())
}
