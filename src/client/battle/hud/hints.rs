//! The line that says what the player can do next.

use crate::ai::has_a_useful_action;
use crate::campaign::Forecast;
use crate::client::battle::input::skill_keys::keyed_skills;
use crate::client::battle::{Playback, Selection};
use crate::client::input::{Action, Device};
use crate::content::{Combat, Content};
use crate::tactics::Verdict;
use crate::tactics::{Battlefield, Unit};

/// Says why ending the turn may be a mistake: someone would fall, or a hero could still do some good.
pub(crate) fn end_turn_warning(
    field: &Battlefield,
    content: &Content,
    forecast: &Forecast,
) -> Option<String> {
    let list = |units: Vec<&Unit>| match units.len() {
        0 => None,
        1..=4 => Some(
            units
                .iter()
                .map(|unit| unit.name(content))
                .collect::<Vec<_>>()
                .join(", "),
        ),
        count => Some(format!("{count} of yours")),
    };
    let falling = list(forecast.losses().filter_map(|id| field.get(id)).collect());
    let idle = || {
        list(
            field
                .heroes()
                .filter(|hero| has_a_useful_action(field, content, hero))
                .collect(),
        )
    };
    let warning = match (falling, forecast.verdict) {
        (Some(who), Some(Verdict::Defeat)) => format!("{who} would fall, and the battle be lost"),
        (Some(who), _) => format!("{who} would fall"),
        (None, Some(Verdict::Defeat)) => "The battle would be lost".into(),
        (None, Some(Verdict::Victory)) => return None,
        (None, None) => format!("{} can still act", idle()?),
    };
    Some(format!("{warning}. End the turn again to go on anyway."))
}

pub(crate) fn in_real_time(
    hero: &Unit,
    field: &Battlefield,
    selection: &Selection,
    playback: &Playback,
    content: &Content,
    (is_steering, device): (bool, Device),
) -> String {
    let (kind, keys) = (
        &content.units[&hero.kind],
        skill_keys(hero, content, device),
    );
    let skill = |index: usize| {
        hero.known_skills(content)
            .get(index)
            .map_or("nothing", |id| &content.skills[id].name)
    };
    match field.combat {
        _ if selection.skill.is_some() => next_step(hero, selection, content, device),
        _ if selection.asked.is_some() => format!(
            "{} listens. {{Click}}: a place to wait on, or a thing to use. {keys}: a skill. {{Ask}}: next follower.",
            hero.name(content)),
        _ if playback.waits_to_begin(field) => {
            "This fight is in real time. It waits for your first order, or for {Confirm}.".into()
        }
        _ if device == Device::Gamepad && !field.is_anyone_alert() => "Left stick: run. {UseNearest}: use what is near. {Jump}: jump. Right stick and {Click}: go there. {NextHero}: lead another.".into(),
        _ if is_steering && kind.flame.is_some() => {
            "{Pan}: run. {Jump}: jump. {Cancel}, held: fire. Fire at the ground beside you to fire-jump."
                .into()
        }
        _ if is_steering && kind.flies => {
            "{Pan}: fly. {UseNearest}: use what is near. {Steer}: back to clicking.".into()
        }
        _ if is_steering => {
            "{Pan}: run. {Jump}: jump. {UseNearest}: use what is near. {Steer}: back to clicking.".into()
        }
        _ if field.enemies().next().is_none() && kind.flame.is_some() => {
            "Click to walk, or on a person or a thing. {Cancel}, held: fire. {NextHero}: lead another hero."
                .into()
        }
        _ if field.enemies().next().is_none() => {
            "Click to walk, or on a person or a thing. {Ask}: ask a follower. {NextHero}: lead another hero."
                .into()
        }
        Combat::Turns => {
            "{Click}: walk, or strike an unaware enemy first. Leaders see the violet ground."
                .into()
        }
        Combat::Live => format!(
            "{{Click}}: walk; held on an enemy, {}. {{Cancel}}, held: {}. {keys}: a skill at the pointer.",
            skill(0),
            skill(1)
        ),
    }
}

pub(crate) fn next_step(
    hero: &Unit,
    selection: &Selection,
    content: &Content,
    device: Device,
) -> String {
    let (name, keys) = (hero.name(content), skill_keys(hero, content, device));
    match (
        &selection.skill,
        hero.may_move(content).is_ok(),
        hero.may_act(content).is_ok(),
    ) {
        (Some(skill), ..) => {
            let skill = &content.skills[skill];
            let how = if skill.targeting.needs_aim() {
                "point to aim. {Click}: use it"
            } else {
                "point at the map. {Click}: use it"
            };
            format!("{}: {how}. {{Cancel}}: put it away.", skill.name)
        }
        (None, ..) if !selection.waypoints.is_empty() => {
            "{Click}: walk the path. With {Modify}: add a waypoint. {Cancel}: take one back.".into()
        }
        (None, true, true) if hero.moves_left > 1 => format!(
            "{name}. {{Click}}: move in the blue range (twice as a fight begins). {keys}: a skill. {{NextHero}}: next hero."
        ),
        (None, true, true) => format!(
            "{name}. {{Click}}: move, or walk up to an enemy and attack. {keys}: a skill. {{NextHero}}: next hero."
        ),
        (None, true, false) => {
            format!("{name} has acted, and can still move. {{NextHero}}: next hero.")
        }
        (None, false, true) => {
            format!(
                "{name} has moved. {{Click}}: attack an enemy. {keys}: a skill. {{NextHero}}: next hero."
            )
        }
        (None, false, false) => format!("{name} is done for this round. {{NextHero}}: next hero."),
    }
}

/// Returns the placeholders of the controls that pick this hero's skills.
fn skill_keys(hero: &Unit, content: &Content, device: Device) -> String {
    let keys = Vec::from_iter(keyed_skills(hero, content).map(|(key, _)| key));
    let name = |key: &u8| format!("{{{:?}}}", Action::Skill(*key));
    match &keys[..] {
        _ if device == Device::Gamepad || keys.is_empty() => "{NextSkill}".into(),
        [first, _, .., last] if usize::from(last - first) + 1 == keys.len() => {
            format!("{} to {}", name(first), name(last))
        }
        _ => Vec::from_iter(keys.iter().map(name)).join(", "),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::campaign::{Forecaster, Situation};
    use crate::client::input::Prompts;
    use crate::tactics::UnitId;
    use crate::testing::{TestGame, content};

    #[test]
    fn ending_the_turn_warns_only_of_a_death_or_of_an_action_that_could_do_some_good() {
        for (picture, health, has_acted, expected) in [
            ("W....................d", 9, false, None),
            ("Wd", 9, true, None),
            ("Wd", 9, false, Some("Warden can still act")),
            (
                "Wd",
                1,
                true,
                Some("Warden would fall, and the battle be lost"),
            ),
        ] {
            let mut battle = TestGame::from_picture(picture);
            battle.edit(UnitId(0), |hero| {
                (hero.health, hero.max_health, hero.has_acted) = (health, health, has_acted)
            });
            let forecast = Forecaster::default()
                .forecast(&Situation::of(battle.session.world()).unwrap(), &[]);
            let warning = end_turn_warning(battle.field(), &content(), &forecast);
            assert_eq!(
                warning.as_deref().and_then(|it| it.split('.').next()),
                expected
            );
        }
    }

    #[test]
    fn a_hint_names_only_the_keys_that_the_hero_has_a_skill_on() {
        for (skills, device, expected) in [
            (r#""strike""#, Device::Keyboard, "1"),
            (r#""strike", "shield_wall""#, Device::Keyboard, "1, 4"),
            (
                r#""mend", "gust", "arrow", "strike""#,
                Device::Keyboard,
                "1 to 4",
            ),
            (r#""strike", "shield_wall""#, Device::Gamepad, "RB"),
        ] {
            let battle = TestGame::from_text(&format!(
                r#"(map: ["."], party: [(kind: "warden", at: (0, 0), skills: [{skills}])], objective: Roam)"#
            ));
            let keys = skill_keys(&battle.field()[UnitId(0)], &content(), device);
            let prompts = Prompts {
                device,
                ..Prompts::default()
            };
            assert_eq!(prompts.fill(&keys), expected);
        }
    }
}
