//! Tooltips: the card for the unit under the pointer, and the note on what a click would do.

use bevy::prelude::*;

use crate::campaign::ActiveScenario;
use crate::client::battle::input::plan::ClickResult;
use crate::client::battle::site::picking;
use crate::client::battle::{Plan, Playback, Selection};
use crate::client::state::DebugMode;
use crate::client::widgets::paint::TooltipLine;
use crate::client::widgets::{Tooltips, skill_text};
use crate::content::{Content, GameContent, counted};
use crate::grid::{Cell, Terrain, budget};
use crate::site::{CurrentLevel, Site};
use crate::tactics::{BattleOrder, Battlefield, EnemyState, Phase, Refusal, Unit};

pub(crate) fn describe(
    debug: Res<DebugMode>,
    (field, content): (Res<Battlefield>, Res<GameContent>),
    (plan, selection, playback): (Res<Plan>, Res<Selection>, Res<Playback>),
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
        tooltips.in_a_corner = unit_card(unit, &field, &content);
    }
    tooltips.by_the_pointer = match (site, selection.thing, selection.actor()) {
        (Some(site), Some(thing), Some(hero)) => picking::tooltip(
            thing,
            &field[hero],
            (&site, &level, &active.door_levels),
            &field,
            &content,
        ),
        _ => pointer_note(cell, &field, &content, &plan, &selection),
    };
}

fn unit_card(unit: &Unit, field: &Battlefield, content: &Content) -> Vec<TooltipLine> {
    let kind = &content.units[&unit.kind];
    let mut lines = vec![
        TooltipLine::title(&kind.name),
        TooltipLine::accent(format!(
            "Health {} of {}, speed {}",
            unit.health,
            unit.max_health,
            unit.current_speed(content)
        )),
        TooltipLine::plain(&kind.about),
    ];
    if unit.banner {
        lines.push(TooltipLine::warning(format!(
            "Bears the banner of a pack of {}. If it falls, those near it crumble.",
            field.pack(unit.id).count()
        )));
    }
    let state = match field.state_of(unit) {
        EnemyState::Dormant => Some("Asleep, until its leader sees a hero or it is touched."),
        EnemyState::Patrolling => Some("On patrol. Only its leader looks."),
        EnemyState::Searching => Some("Making for where it last saw a hero."),
        EnemyState::Engaged | EnemyState::Waiting => None,
    };
    lines.extend(state.map(TooltipLine::warning));
    for known in &unit.skills {
        let wait = Some(known.ready_at).filter(|&time| time > field.now);
        let wait = wait.map_or(String::new(), |time| {
            format!(" (ready in {})", skill_text::time_until(time, field))
        });
        let skill = unit.skill(content, &known.id);
        lines.push(TooltipLine::plain(format!(
            "• {}: {}{wait}",
            skill.name,
            skill_text::in_brief(&skill, content)
        )));
    }
    lines.extend(
        unit.feats
            .iter()
            .map(|feat| TooltipLine::plain(format!("Feat: {}", content.feats[feat].name))),
    );
    lines.extend(
        unit.statuses
            .iter()
            .map(|status| TooltipLine::accent(skill_text::active_status(status, field, content))),
    );
    lines
}

fn pointer_note(
    cell: Cell,
    field: &Battlefield,
    content: &Content,
    plan: &Plan,
    selection: &Selection,
) -> Vec<TooltipLine> {
    let mut lines = Vec::new();
    match (&plan.click, &plan.path) {
        (
            ClickResult::Refused(Refusal::OutOfRange | Refusal::OutOfReach | Refusal::OutOfSight),
            _,
        ) if field.phase == Phase::Live => {
            lines.push(TooltipLine::accent(if selection.skill.is_some() {
                "{Click}: go nearer, and use it"
            } else {
                "{Click}: walk up and attack"
            }))
        }
        (ClickResult::Order(BattleOrder::Move { unit, .. }), Some(path)) => {
            lines.push(TooltipLine::title(format!(
                "Move: {} of {}",
                path.cost,
                budget(&field.grid, field[*unit].current_speed(content))
            )));
            lines.push(TooltipLine::plain(format!(
                "{} open here",
                counted(plan.slots.len() as u32, "slot")
            )));
        }
        (ClickResult::Order(BattleOrder::UseSkill { skill, .. }), _)
            if selection.skill.is_none() =>
        {
            lines.push(TooltipLine::accent(format!(
                "{{Click}}: {}",
                content.skills[skill].name
            )));
        }
        (ClickResult::Refused(refusal), _)
            if selection.skill.is_some() || field.unit_at(cell).is_some() =>
        {
            lines.push(TooltipLine::warning(refusal.to_string()))
        }
        _ => {}
    }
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
