//! The card for the unit under the pointer.

use std::collections::BTreeMap;

use super::objectives;
use crate::campaign::Forecast;
use crate::client::widgets::paint::TooltipLine;
use crate::client::widgets::skill_text;
use crate::content::{Content, Side, counted};
use crate::tactics::{Battlefield, DeathCause, EnemyState, Unit};

/// The most of one attacker's targets that its card names.
const MAX_BLOWS_TOLD: usize = 4;

/// Returns the lines of a unit's card. `forecast` tells what it will do, and what will be done to it.
pub(super) fn unit_card(
    unit: &Unit,
    field: &Battlefield,
    content: &Content,
    forecast: Option<&Forecast>,
) -> Vec<TooltipLine> {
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
    lines.extend((kind.shield > 0).then(|| {
        TooltipLine::warning(match unit.raised_shield(content) {
            Some(_) => format!(
                "Its shield takes {} off each blow from the side of the white arc.",
                kind.shield
            ),
            None => "Its shield is down.".into(),
        })
    }));
    if let Some(forecast) = forecast {
        let acts = matches!(unit.side, Side::Enemy | Side::Ally) && !unit.is_inert(content);
        let intent = acts.then(|| intent(unit, field, content, forecast));
        let attackers =
            attackers(unit, field, content, forecast).filter(|_| unit.side.is_with(Side::Party));
        lines.extend(
            intent
                .into_iter()
                .chain(attackers)
                .map(TooltipLine::warning),
        );
    }
    lines.extend(pack_note(unit, field, content).map(TooltipLine::accent));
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
    for id in unit.known_skills(content) {
        let wait = Some(unit.ready_at(id)).filter(|&time| time > field.now);
        let wait = wait.map_or(String::new(), |time| {
            format!(" (ready in {})", skill_text::time_until(time, field))
        });
        let skill = unit.skill(content, id);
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

fn pack_note(unit: &Unit, field: &Battlefield, content: &Content) -> Option<String> {
    let (leader, size) = (&field[unit.leader], field.pack(unit.leader).count());
    let crumbling = field
        .pack(leader.id)
        .filter(|other| other.would_crumble_with(leader, content))
        .count();
    Some(match (leader.banner, unit.is_leader()) {
        // A boss's death may end the battle, so the count of those who crumble would mislead.
        (true, true) if content.units[&unit.kind].is_a_boss() => return None,
        _ if size < 2 => return unit.banner.then(|| "Bears a banner.".into()),
        (true, true) => format!(
            "Bears the banner of a pack of {size}. If it fell now, {crumbling} would crumble."
        ),
        (true, false) => {
            format!("One of a pack of {size}. If its bearer fell now, {crumbling} would crumble.")
        }
        (false, _) => format!("One of a pack of {size}, which has no banner."),
    })
}

/// Says what an enemy or an ally will do once the turn has ended.
fn intent(unit: &Unit, field: &Battlefield, content: &Content, forecast: &Forecast) -> String {
    let fate = forecast.fates.get(&unit.id);
    let walk = fate
        .filter(|it| it.path.len() > 1)
        .map(|it| format!("walk {}", counted(it.path.len() as u32 - 1, "cell")));
    let blows = forecast.blows_by(unit.id).filter_map(|(target, amount)| {
        Some(format!(
            "hit {} for {amount}",
            field.get(target)?.name(content)
        ))
    });
    let blows: Vec<_> = blows.take(MAX_BLOWS_TOLD).collect();
    let action = fate.and_then(|fate| {
        let name = &content.skills[&fate.action.as_ref()?.0].name;
        match fate.is_marking {
            true => Some(format!("mark cells for {name}")),
            false => blows.is_empty().then(|| format!("use {name}")),
        }
    });
    let deeds: Vec<_> = walk.into_iter().chain(blows).chain(action).collect();
    match fate {
        Some(fate) if let Some(cause) = fate.doom() => {
            let end = match cause {
                DeathCause::Routed => "flee",
                DeathCause::Crumbled => "crumble with its bearer",
                DeathCause::Plunged => "be knocked to its death",
                _ if forecast.blows_on(unit.id).all(|(by, _)| by.is_none()) => {
                    "die of a status, such as burning,"
                }
                DeathCause::Slain => "be struck down",
            };
            format!("Will {end} before it acts.")
        }
        _ if deeds.is_empty() => "Will do nothing this round.".into(),
        _ => format!("Will {}.", deeds.join(", ")),
    }
}

/// Says who will hurt a hero or an ally, by kind.
fn attackers(
    unit: &Unit,
    field: &Battlefield,
    content: &Content,
    forecast: &Forecast,
) -> Option<String> {
    let mut by_name = BTreeMap::<_, (u32, u32)>::new();
    for (attacker, amount) in forecast.blows_on(unit.id) {
        let name = match attacker {
            None => "a status, such as burning",
            Some(id) if id == unit.id => "what its own skills set off",
            Some(id) => field.get(id).map_or("a newcomer", |it| it.name(content)),
        };
        let (count, sum) = by_name.entry(name).or_default();
        (*count, *sum) = (*count + 1, sum.saturating_add(amount));
    }
    let shares: Vec<_> = by_name
        .into_iter()
        .map(|(name, (count, sum))| format!("{sum} from {}", times(name, count)))
        .collect();
    (!shares.is_empty()).then(|| format!("Will take {}.", shares.join(", ")))
}

/// Returns a name with its count, as in "Draugr × 3".
pub(super) fn times(name: &str, count: u32) -> String {
    if count > 1 {
        format!("{name} × {count}")
    } else {
        name.to_owned()
    }
}
