//! Tooltips: the card for the unit under the pointer, and the note on what a click would do.

use bevy::prelude::*;

use super::objectives;
use crate::campaign::ActiveScenario;
use crate::client::battle::input::plan::ClickResult;
use crate::client::battle::site::picking;
use crate::client::battle::{Plan, Playback, Selection};
use crate::client::state::DebugMode;
use crate::client::widgets::paint::TooltipLine;
use crate::client::widgets::{Tooltips, skill_text};
use crate::content::{Content, GameContent, Side, counted};
use crate::grid::{Cell, Terrain, budget};
use crate::site::{CurrentLevel, Site};
use crate::tactics::{BattleOrder, Battlefield, EnemyState, Phase, Refusal, Unit, Verdict};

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
        TooltipLine::title(unit.name(content)),
        TooltipLine::accent(format!(
            "Health {} of {}, speed {}",
            unit.health,
            unit.max_health,
            unit.current_speed(content)
        )),
        TooltipLine::plain(&kind.about),
    ];
    let role = match unit.side {
        Side::Ally if unit.goes_to.is_some() => {
            Some("An ally. Walks on after your turn, whatever is in the way.")
        }
        Side::Ally => Some("An ally. The enemy will attack it."),
        Side::Object => Some("An object. It blocks the way, and anyone can hit it."),
        Side::Party | Side::Enemy => None,
    };

    lines.extend(role.map(TooltipLine::accent));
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
    lines.extend(
        state
            .filter(|_| kind.brain.is_some())
            .map(TooltipLine::warning),
    );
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
    for reaction in &kind.reactions {
        let skill = unit.skill(content, &reaction.skill);
        lines.push(TooltipLine::warning(skill_text::reaction(
            reaction, &skill, content,
        )));
    }
    lines.extend(
        unit.relics
            .iter()
            .map(|relic| TooltipLine::plain(skill_text::relic(&content.relics[relic], content))),
    );
    let keepers: Vec<_> = field
        .ward_keepers(unit, content)
        .map(|label| objectives::name_of(label, field, content))
        .collect();
    lines.extend((!keepers.is_empty()).then(|| {
        TooltipLine::warning(format!(
            "Cannot be hurt until {} falls.",
            keepers.join(" and ")
        ))
    }));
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
        let words = counts.into_iter().map(|(name, count)| {
            if count > 1 {
                format!("{name} × {count}")
            } else {
                name
            }
        });
        Some(words.collect::<Vec<_>>().join(", ")).filter(|words| !words.is_empty())
    };
    let reactions = plan.chain.iter().map(|(unit, skill)| {
        format!(
            "{} ({})",
            content.skills[skill].name,
            field[*unit].name(content)
        )
    });
    let dying = |is_meant: fn(Side) -> bool| {
        let dying = plan
            .forecast
            .iter()
            .filter(|(id, it)| it.dies && is_meant(field[**id].side));
        tally(
            dying
                .map(|(&id, _)| field[id].name(content).to_owned())
                .collect(),
        )
    };
    let enemies = dying(|side| side == Side::Enemy).filter(|_| !plan.chain.is_empty());
    [
        tally(reactions.collect()).map(|chain| TooltipLine::accent(format!("Sets off: {chain}"))),
        enemies.map(|names| TooltipLine::plain(format!("Fells: {names}"))),
        dying(|side| side.is_with(Side::Party))
            .map(|names| TooltipLine::warning(format!("Kills your own: {names}"))),
        plan.verdict.map(|verdict| match verdict {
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
