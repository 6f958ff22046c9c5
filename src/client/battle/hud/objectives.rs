//! Objectives in words: what each asks for, how far it has got, and what it gives.

use super::entrance;
use crate::client::battle::Playback;
use crate::client::battle::input::selection::carded_units;
use crate::client::battle::scene::UnitView;
use crate::client::widgets::hud::ObjectiveLine;
use crate::client::widgets::{skill_text, theme};
use crate::content::{
    Content, Id, Level, Objective, ObjectiveEntry, Reward, ScriptAction, Side, TriggerEvent,
    UnitLabel, counted,
};
use crate::tactics::{Battlefield, Decider, Verdict};

/// A longer text would push the top bar over the party's cards.
const MAX_CHARS: usize = 48;

pub(crate) fn icon(objective: &Objective) -> &'static str {
    match objective {
        Objective::DefeatAll | Objective::Slay(_) => "skull",
        Objective::Banners => "banner",
        Objective::Survive { .. } | Objective::Protect(_) => "shield",
        Objective::ReachExit { .. } => "door_open",
        Objective::Roam => "scroll",
        Objective::Escort { .. } => "signpost",
        Objective::Hold { .. } => "map_pin",
    }
}

/// Returns what the units with this id are called.
pub(crate) fn name_of(label: &Id<UnitLabel>, field: &Battlefield, content: &Content) -> String {
    let mut to_come = field.waves.iter().flat_map(|wave| &wave.enemies);
    let present = field
        .labelled(label)
        .next()
        .map(|unit| (unit.name.as_deref(), &unit.kind));
    let coming = || {
        to_come
            .find(|group| group.id.as_ref() == Some(label))
            .map(|group| (group.name.as_deref(), &group.kind))
    };
    match present.or_else(coming) {
        Some((Some(name), _)) => name.to_owned(),
        Some((None, kind)) if field.labelled(label).count() > 1 => {
            format!("each {}", content.units[kind].name)
        }
        Some((None, kind)) => format!("the {}", content.units[kind].name),
        None => label.to_string(),
    }
}

/// Returns what an objective asks for. `own_words` are the level's, if it has any.
pub(crate) fn task(
    objective: &Objective,
    own_words: &str,
    field: &Battlefield,
    content: &Content,
) -> String {
    let name = |label| name_of(label, field, content);
    let task = match objective {
        _ if !own_words.is_empty() => own_words.to_owned(),
        Objective::DefeatAll => "Defeat all".into(),
        Objective::Banners => "Cut down the banners".into(),
        Objective::Survive { rounds } => format!("Survive {}", counted(*rounds, "round")),
        Objective::ReachExit { .. } => "Bring everyone to the exit".into(),
        Objective::Roam => "Look around".into(),
        Objective::Slay(label) if field.labelled(label).any(|unit| unit.is_inert(content)) => {
            format!("Destroy {}", name(label))
        }
        Objective::Slay(label) => format!("Slay {}", name(label)),
        Objective::Protect(label) => format!("Protect {}", name(label)),
        Objective::Escort { unit, .. } => format!("Escort {}", name(unit)),
        Objective::Hold { .. } => "Hold the marked ground".into(),
    };
    task.chars().take(MAX_CHARS).collect()
}

/// Returns a line for each objective. Counts and health come from `views`, and the rest from `playback`, so
/// that they change only as the player sees it happen.
pub(super) fn lines(
    level: &Level,
    field: &Battlefield,
    content: &Content,
    views: &[&UnitView],
    playback: &Playback,
) -> Vec<ObjectiveLine> {
    let is_won = playback.verdict == Some(Verdict::Victory);
    // A boss's own bar already tells its health.
    let has_a_bar = |objective: &Objective| {
        let is_it = |view: &&UnitView| field[view.id].label.as_ref() == objective.label();
        matches!(objective, Objective::Slay(_))
            && matches!(Vec::from_iter(views.iter().copied().filter(is_it))[..], [view] if entrance::is_in_the_fight(view, field, content))
    };
    let line = |(i, entry): (usize, &ObjectiveEntry)| {
        let own_words = if entry.text.is_empty() && entry.is == Objective::Roam {
            &level.goal
        } else {
            &entry.text
        };
        let task = task(&entry.is, own_words, field, content);
        let is_shown = !playback.has_yet_to_settle(i);
        let is_done = (field.progress.met.contains(&i) && is_shown) || (is_won && field.is_met(i));
        let (icon, color, progress) = match field.progress.failed.contains(&i) && is_shown {
            true => ("x_circle", theme::DANGER, Some("failed".into())),
            false if is_done && (field.objectives().count() > 1 || playback.verdict.is_some()) => {
                ("check_circle", theme::GOOD, Some("done".into()))
            }
            // Enemies crumble at a victory, which must not read as if the party had slain them.
            false if entry.optional && is_won => {
                (icon(&entry.is), theme::MUTED, Some("not done".into()))
            }
            false => (
                icon(&entry.is),
                theme::TEXT,
                progress(i, &entry.is, field, views, playback.round)
                    .filter(|_| !has_a_bar(&entry.is)),
            ),
        };
        let progress = progress.map_or(String::new(), |progress| format!(": {progress}"));
        ObjectiveLine {
            icon,
            color,
            text: format!("{task}{progress}"),
            is_optional: entry.optional,
        }
    };
    // An optional foe is not listed until it lands, which keeps the top bar short.
    let is_to_come = |entry: &ObjectiveEntry| {
        let is_absent = |label| field.labelled(label).next().is_none();
        entry.optional && playback.verdict.is_none() && entry.is.label().is_some_and(is_absent)
    };
    let listed = field.objectives().filter(|(_, entry)| !is_to_come(entry));
    listed.map(line).collect()
}

fn progress(
    index: usize,
    objective: &Objective,
    field: &Battlefield,
    views: &[&UnitView],
    round: u32,
) -> Option<String> {
    let standing = || views.iter().filter(|view| view.health > 0);
    let labelled =
        |label| standing().filter(move |view| field[view.id].label.as_ref() == Some(label));
    let condition = |label| match (labelled(label).next(), field.labelled(label).count()) {
        (Some(view), 1) => format!("{} of {} health", view.health, view.max_health),
        (_, 0) => "yet to come".into(),
        (None, 1) => "fallen".into(),
        (_, all) => format!("{} of {all} standing", labelled(label).count()),
    };
    // A unit's card already tells its health.
    let has_a_card = |label| {
        let is_carded = |view: &&UnitView| carded_units(field).any(|unit| unit.id == view.id);
        field.labelled(label).count() == 1 && labelled(label).any(is_carded)
    };
    Some(match objective {
        Objective::DefeatAll => format!(
            "{} left",
            standing().filter(|view| view.side == Side::Enemy).count()
        ),
        Objective::Banners => {
            let left = standing().filter(|view| view.banner).count();
            match field.awaits_a_wave(objective) {
                true => format!("{left} here, more to come"),
                false => format!("{left} left"),
            }
        }
        Objective::Survive { rounds } => format!(
            "{} to go",
            counted((rounds + 1).saturating_sub(round), "round")
        ),
        &Objective::ReachExit { at, radius } => {
            let inside = field
                .heroes()
                .filter(|hero| field.grid.is_around(at, radius, hero.cell()));
            format!("{} of {}", inside.count(), field.heroes().count())
        }
        Objective::Roam => return None,
        Objective::Protect(label) if has_a_card(label) => return None,
        Objective::Slay(label) | Objective::Protect(label) => condition(label),
        Objective::Escort { unit, at, radius } => {
            let cells = |view: &&UnitView| (field[view.id].cell() - *at).abs().max_element() as u32;
            let to_go = labelled(unit).map(cells).max()?.saturating_sub(*radius);
            match has_a_card(unit) {
                true => format!("{} to go", counted(to_go, "cell")),
                false => format!("{}, {} to go", condition(unit), counted(to_go, "cell")),
            }
        }
        Objective::Hold { rounds, .. } => format!(
            "{} of {}",
            field.progress.rounds_held.get(&index).unwrap_or(&0),
            counted(*rounds, "round")
        ),
    })
}

/// Says what decided a battle: in the level's own words if it has any, and otherwise in the game's.
/// It is `None` where the result's own title says it all.
pub(super) fn ending(
    verdict: Verdict,
    level: &Level,
    field: &Battlefield,
    content: &Content,
) -> Option<String> {
    let pick = |won, lost| {
        if verdict == Verdict::Victory {
            won
        } else {
            lost
        }
    };
    let (file, decider) = (&level.origin.file, field.progress.decided_by);
    let own = match decider {
        Some(Decider::Objective(i)) => {
            Some(pick(&level.objectives[i].won, &level.objectives[i].lost))
        }
        Some(Decider::Trigger(i)) => Some(&level.triggers[i].ending),
        _ => None,
    };
    if let Some(words) = own
        .into_iter()
        .chain([pick(&file.won, &file.lost)])
        .find(|words| !words.is_empty())
    {
        return Some(words.clone());
    }
    let name = |label| capitalised(&name_of(label, field, content));
    Some(match (decider?, verdict) {
        (Decider::Objective(i), _) => match (&level.objectives[i].is, verdict) {
            (objective, Verdict::Defeat) => format!("{} has fallen.", name(objective.label()?)),
            (Objective::Slay(label), _) => format!("{} has fallen.", name(label)),
            (Objective::Escort { unit, .. }, _) => {
                format!("{} has come through safely.", name(unit))
            }
            (Objective::DefeatAll, _) => "No enemy is left.".into(),
            (Objective::Banners, _) => "The last banner is down.".into(),
            (Objective::Survive { .. }, _) => "The party has outlasted them.".into(),
            (Objective::ReachExit { .. }, _) => "The party has got away.".into(),
            (Objective::Hold { .. }, _) => "The ground is held.".into(),
            (Objective::Roam | Objective::Protect(_), _) => return None,
        },
        (Decider::Stalemate, Verdict::Victory) => {
            "The last enemies were shut away, and crumbled.".into()
        }
        (Decider::Trigger(i), Verdict::Defeat) => match &level.triggers[i].on {
            Some(TriggerEvent::Round(_)) => "Time has run out.".into(),
            Some(TriggerEvent::Falls(label)) => format!("{} has fallen.", name(label)),
            Some(TriggerEvent::Wounded { unit, .. }) => {
                format!("{} is too badly hurt.", name(unit))
            }
            Some(TriggerEvent::Reaches { unit, .. }) => format!("{} has got through.", name(unit)),
            Some(TriggerEvent::Victory) | None => "The party has gone too far to win.".into(),
        },
        (Decider::Stranded, _) => "The ground has shifted, and left no way across.".into(),
        (Decider::Dialogue, Verdict::Defeat) => "What was said cannot be taken back.".into(),
        _ => return None,
    })
}

/// Returns a line for each relic and each sum of points that the victory has brought.
pub(super) fn rewards(level: &Level, field: &Battlefield, content: &Content) -> Vec<String> {
    let earned = level
        .objectives
        .iter()
        .enumerate()
        .filter(|&(i, entry)| !entry.optional || field.is_met(i));
    let line = |action: &ScriptAction| match action {
        ScriptAction::Give(Reward::Points(points)) => Some(format!(
            "{} to spend on the map.",
            counted(*points, "feat point")
        )),
        ScriptAction::Give(Reward::Skill(skill)) => {
            Some(format!("A new skill: {}.", content.skills[skill].name))
        }
        ScriptAction::Give(Reward::Relic(relic)) => {
            let relic = &content.relics[relic];
            Some(format!(
                "{}: {}.",
                relic.name,
                skill_text::modifiers(relic.modifiers(), content)
            ))
        }
        _ => None,
    };
    earned
        .flat_map(|(_, entry)| &entry.reward)
        .filter_map(line)
        .collect()
}

fn capitalised(words: &str) -> String {
    let mut letters = words.chars();
    letters
        .next()
        .into_iter()
        .flat_map(char::to_uppercase)
        .chain(letters)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{TestGame, content, level};

    #[test]
    fn a_battle_is_not_said_to_be_won_until_the_victory_has_been_shown() {
        let text = TestGame::level_text("Wd~", "");
        let mut battle = TestGame::from_text(&text);
        battle.use_skill("bash", 1, 0).unwrap();
        assert!(battle.field().phase.is_over());
        let is_done = |verdict| {
            let mut playback = Playback::default();
            playback.verdict = verdict;
            lines(&level(&text), battle.field(), &content(), &[], &playback)[0]
                .text
                .ends_with("done")
        };
        assert_eq!([None, Some(Verdict::Victory)].map(is_done), [false, true]);
    }

    #[test]
    fn an_optional_foe_is_listed_once_it_has_landed_and_a_required_one_from_the_start() {
        for (optional, expected) in [(true, [1, 2]), (false, [2, 2])] {
            let fields = format!(
                r#"waves: [(when: Round(2), enemies: [(kind: "wolf", at: (9, 0), id: "chief")])],
                objectives: [(is: Survive(rounds: 9)), (is: Slay("chief"), optional: {optional})]"#
            );
            let text = TestGame::level_text("W.........d", &fields);
            let (mut battle, level) = (TestGame::from_text(&text), level(&text));
            let counts = [0, 2].map(|rounds| {
                battle.pass_rounds(rounds);
                lines(
                    &level,
                    battle.field(),
                    &content(),
                    &[],
                    &Playback::default(),
                )
                .len()
            });
            assert_eq!(counts, expected);
        }
    }
}
