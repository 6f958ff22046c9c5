//! Tooltips: the card for the unit under the pointer, and the note on what a click would do.

use bevy::prelude::*;

use super::unit_card::{times, unit_card};
use crate::campaign::ActiveScenario;
use crate::client::battle::input::plan::ClickResult;
use crate::client::battle::input::preview::ShortDash;
use crate::client::battle::site::picking;
use crate::client::battle::{Forecasts, Plan, Playback, Selection};
use crate::client::state::DebugMode;
use crate::client::widgets::paint::TooltipLine;
use crate::client::widgets::{Tooltips, skill_text};
use crate::content::{Content, GameContent, Side, counted};
use crate::grid::{Cell, Terrain};
use crate::site::{CurrentLevel, Site};
use crate::tactics::{BattleOrder, Battlefield, Phase, Refusal, Verdict};

/// The most deaths of heroes and allies that a note names.
const MAX_LOSSES_TOLD: usize = 4;

pub(crate) fn describe(
    debug: Res<DebugMode>,
    (field, content): (Res<Battlefield>, Res<GameContent>),
    (plan, selection, playback): (Res<Plan>, Res<Selection>, Res<Playback>),
    forecasts: Res<Forecasts>,
    (site, level, active): (Option<Res<Site>>, Res<CurrentLevel>, Res<ActiveScenario>),
    mut tooltips: ResMut<Tooltips>,
) {
    *tooltips = Tooltips::default();
    let Some(cell) = selection
        .cursor
        .filter(|_| playback.is_caught_up() && playback.verdict.is_none())
    else {
        return;
    };
    // A fight in real time leaves no time to read.
    if playback.is_live && field.is_anyone_alert() && selection.skill.is_none() {
        return;
    }
    // The debug panel has a card of its own.
    if let Some(unit) = field.unit_at(cell).filter(|_| !debug.open) {
        tooltips.in_a_corner =
            unit_card(unit, &field, &content, forecasts.intent_of(unit.id, &plan));
        tooltips.portrait = Some(content.units[&unit.kind].model.clone());
    }
    tooltips.by_the_pointer = match (site, selection.thing, selection.actor()) {
        (Some(site), Some(thing), Some(hero)) => picking::tooltip(
            thing,
            &field[hero],
            (&site, &level, &active.door_levels),
            &field,
            &content,
        ),
        _ => pointer_note(cell, &field, &content, &plan, &selection, &forecasts),
    };
}

/// Says what a click would set off, who would fall by it, and whether it would end the battle.
fn chain_note(field: &Battlefield, content: &Content, plan: &Plan) -> Vec<TooltipLine> {
    let tally = |names: Vec<String>| {
        let mut counts: Vec<(String, u32)> = Vec::new();
        for name in names {
            match counts.iter_mut().find(|(other, _)| *other == name) {
                Some((_, count)) => *count += 1,
                None => counts.push((name, 1)),
            }
        }
        let words = counts.into_iter().map(|(name, count)| times(&name, count));
        Some(words.collect::<Vec<_>>().join(", ")).filter(|words| !words.is_empty())
    };
    let reactions = plan.preview.chain.iter().map(|(unit, skill)| {
        format!(
            "{} ({})",
            content.skills[skill].name,
            field[*unit].name(content)
        )
    });
    let dying = |is_meant: fn(Side) -> bool| {
        let dying = plan
            .preview
            .units
            .iter()
            .filter(|(id, it)| it.dies && is_meant(field[**id].side));
        tally(
            dying
                .map(|(&id, _)| field[id].name(content).to_owned())
                .collect(),
        )
    };
    let enemies = dying(|side| side == Side::Enemy).filter(|_| !plan.preview.chain.is_empty());
    [
        tally(reactions.collect()).map(|chain| TooltipLine::accent(format!("Sets off: {chain}"))),
        enemies.map(|names| TooltipLine::plain(format!("Fells: {names}"))),
        dying(|side| side.is_with(Side::Party))
            .map(|names| TooltipLine::warning(format!("Kills your own: {names}"))),
        plan.preview.verdict.map(|verdict| match verdict {
            Verdict::Victory => TooltipLine::accent("Wins the battle"),
            Verdict::Defeat => TooltipLine::warning("Loses the battle"),
        }),
    ]
    .into_iter()
    .flatten()
    .collect()
}

fn pointer_note(
    cell: Cell,
    field: &Battlefield,
    content: &Content,
    plan: &Plan,
    selection: &Selection,
    forecasts: &Forecasts,
) -> Vec<TooltipLine> {
    let mut lines = Vec::new();
    match &plan.click {
        ClickResult::Refused(Refusal::OutOfRange | Refusal::OutOfReach | Refusal::OutOfSight)
            if field.phase == Phase::Live =>
        {
            lines.push(TooltipLine::accent(if selection.skill.is_some() {
                "{Click}: go nearer, and use it"
            } else {
                "{Click}: walk up and attack"
            }))
        }
        ClickResult::Orders(orders) => {
            let steps = counted(plan.preview.walk.len().saturating_sub(1) as u32, "cell");
            lines.extend(match &orders[..] {
                [BattleOrder::Deploy { .. }] => Some(TooltipLine::title(format!(
                    "Deploy here, with {}",
                    counted(plan.slots.len() as u32, "open slot")
                ))),
                [BattleOrder::Move { .. }] => Some(TooltipLine::title(format!(
                    "Walk {steps}, to {}",
                    counted(plan.slots.len() as u32, "open slot")
                ))),
                [_, .., BattleOrder::UseSkill { skill, .. }] => Some(TooltipLine::accent(format!(
                    "{{Click}}: walk {steps}, and {}",
                    content.skills[skill].name
                ))),
                [BattleOrder::UseSkill { skill, .. }] if selection.skill.is_none() => Some(
                    TooltipLine::accent(format!("{{Click}}: {}", content.skills[skill].name)),
                ),
                _ => None,
            });
            lines.extend(
                plan.preview
                    .short_dash
                    .as_ref()
                    .map(|dash| TooltipLine::warning(dash_note(dash, field, content))),
            );
            let falling = forecasts
                .shown
                .iter()
                .flat_map(|forecast| forecast.losses());
            let falling = falling.filter(|id| plan.preview.units.get(id).is_none_or(|it| !it.dies));
            lines.extend(
                falling
                    .filter_map(|id| field.get(id))
                    .take(MAX_LOSSES_TOLD)
                    .map(|unit| {
                        TooltipLine::warning(format!(
                            "{} would fall this round",
                            unit.name(content)
                        ))
                    }),
            );
        }
        ClickResult::Refused(refusal)
            if selection.skill.is_some() || field.unit_at(cell).is_some() =>
        {
            lines.push(TooltipLine::warning(refusal.to_string()))
        }
        _ => {}
    }
    lines.extend(chain_note(field, content, plan));
    let mut telegraphs: Vec<_> = field
        .telegraphs_on(cell)
        .map(|telegraph| &telegraph.skill)
        .collect();
    telegraphs.sort();
    for same in telegraphs.chunk_by(|a, b| a == b) {
        let skill = &content.skills[same[0]];
        let times = if same.len() > 1 {
            format!(" × {}", same.len())
        } else {
            String::new()
        };
        lines.push(TooltipLine::warning(format!(
            "Marked for {}{times}: {}",
            skill.name,
            skill_text::in_brief(skill, content)
        )));
    }
    if let Some(hazard) = field.hazards.iter().find(|hazard| hazard.cell == cell) {
        let rounds = skill_text::time_until(hazard.until, field);
        lines.push(TooltipLine::plain(format!(
            "{} for foes who cross, {rounds} more",
            content.statuses[&hazard.status].name
        )));
    }
    if field.jumps.iter().any(|jump| jump.0 == cell) {
        lines.push(TooltipLine::plain(
            "Jump marker: in real time, walkers cross here",
        ));
    }
    let terrain = match field.grid.terrain(cell) {
        Terrain::Difficult => Some("Difficult ground: twice the cost"),
        Terrain::Water => Some("Deep water: only flyers cross"),
        Terrain::Chasm => Some("Chasm: only flyers cross"),
        Terrain::Floor | Terrain::Wall => None,
    };
    lines.extend(
        terrain
            .filter(|_| selection.skill.is_none())
            .map(TooltipLine::plain),
    );
    lines
}

fn dash_note(
    ShortDash { cells, blocker }: &ShortDash,
    field: &Battlefield,
    content: &Content,
) -> String {
    let reason = match blocker.map(|id| &field[id]) {
        Some(unit) if unit.side.is_with(Side::Party) => {
            format!("{} is in the way", unit.name(content))
        }
        Some(unit) if content.units[&unit.kind].anchored => {
            format!("{} cannot be pushed", unit.name(content))
        }
        Some(unit) => format!("{} has no room to be pushed aside", unit.name(content)),
        None => "the way is blocked".into(),
    };
    match cells {
        0 => format!("Does not move: {reason}"),
        _ => format!("Stops after {}: {reason}", counted(*cells, "cell")),
    }
}
