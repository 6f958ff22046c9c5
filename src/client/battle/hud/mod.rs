//! The contents of the battle's panels: the goal, the party, the skills, and what to do next.

pub(super) mod combat_log;
pub(super) mod entrance;
pub(super) mod floaters;
pub(super) mod ground;
pub(super) mod highlights;
pub(super) mod hints;
pub(super) mod kill_count;
pub(super) mod labels;
pub(super) mod landings;
pub(super) mod objectives;
pub(super) mod overlay;
pub(super) mod result;
mod signposts;
pub(super) mod tips;
pub(super) mod tooltips;
mod unit_card;
mod unit_labels;

use bevy::prelude::*;
use hints::{in_real_time, next_step};

use super::input::followers;
use super::input::selection::has_orders_left;
use super::scene::{UnitEntities, UnitView};
use super::{Playback, Selection};
use crate::campaign::{ActiveScenario, Campaign, Fight, Order, ReplayPlayer, Stage};
use crate::campaign::{TurnStart, may_rewind};
use crate::client::battle::input::selection::carded_units;
use crate::client::battle::input::skill_keys::keyed_skills;
use crate::client::battle::{Ending, Forecasts};
use crate::client::input::{Action, Device, Steering};
use crate::client::widgets::hud::HudButton;
use crate::client::widgets::{Button, HeroCard, Hud, skill_text};
use crate::content::{Combat, Content, GameContent, Level, Objective, Side};
use crate::overworld::Journey;
use crate::site::{CurrentLevel, Site};
use crate::tactics::{Battlefield, Phase, Refusal, Unit, Verdict};

/// The width of the bar of skills, and of a button without its name, in letters.
const LETTERS_IN_THE_BAR: usize = 96;
const LETTERS_PER_ICON: usize = 4;
/// The most bosses that have a bar at one time.
const MAX_BOSS_BARS: usize = 2;

pub(crate) fn describe(
    (field, content): (Res<Battlefield>, Res<GameContent>),
    (campaign, active): (Res<Campaign>, Res<ActiveScenario>),
    (selection, playback, forecasts): (Res<Selection>, Res<Playback>, Res<Forecasts>),
    (turn_start, journey): (Option<Res<TurnStart>>, Option<Res<Journey>>),
    (entities, views): (Res<UnitEntities>, Query<&UnitView>),
    (level, site, replay): (
        Res<CurrentLevel>,
        Option<Res<Site>>,
        Option<Res<ReplayPlayer>>,
    ),
    (steering, device): (Res<Steering>, Res<Device>),
    mut hud: ResMut<Hud>,
) {
    let Stage::Battle(fight) = campaign.stage else {
        return;
    };
    let is_live = field.phase == Phase::Live && playback.is_live;
    let partys_turn = field.phase == Phase::Party && !playback.horde_is_unseen();
    let is_talking = site
        .as_ref()
        .is_some_and(|site| site.current_line(&level).is_some())
        && field.phase != Phase::Over(Verdict::Defeat);
    let reward = || site.as_ref()?.unclaimed_reward(&level, &field, &content);

    let party = carded_units(&field)
        .zip(0..=u8::MAX)
        .filter_map(|(unit, index)| {
            let view = views.get(*entities.0.get(unit.id.0 as usize)?).ok()?;
            let forecast = if unit.is_alive() {
                forecasts.health_of(unit.id)
            } else {
                default()
            };
            let card = card(view, partys_turn, &field, &content)
                .with_forecast(forecast)
                .selected((partys_turn || is_live) && selection.actor() == Some(view.id));
            Some((card, Some(Action::Hero(index))))
        });
    let ambush = journey
        .filter(|_| matches!(fight, Fight::Ambush(_)))
        .map(|journey| {
            let now = journey.daytime();
            let against = campaign
                .warband(&active)
                .map_or("Ambushed", |warband| &warband.name);
            (
                if now.is_night() { "moon" } else { "sun" },
                format!("{against}, {:02}:00", now.hour as u8),
            )
        });
    *hud = Hud {
        place: level.name.clone(),
        facts: facts(&level, &field, &playback)
            .into_iter()
            .chain(ambush)
            .collect(),
        bosses: views
            .iter()
            .filter(|view| entrance::is_in_the_fight(view, &field, &content))
            .take(MAX_BOSS_BARS)
            .map(|view| {
                (
                    field[view.id].name(&content).to_owned(),
                    view.health,
                    view.max_health,
                )
            })
            .collect(),
        objectives: objectives::lines(
            &level,
            &field,
            &content,
            &views.iter().collect::<Vec<_>>(),
            &playback,
        ),
        briefing: (!level.briefing.is_empty() && !playback.under_way)
            .then(|| level.briefing.clone()),
        party: party.collect(),
        ..default()
    };
    // A long chain has the screen to itself. The buttons would be the next hero's by then.
    if replay.is_some() || is_talking || playback.is_showing_a_long_chain() {
        return;
    }
    if is_live {
        hud.under_the_party = followers::buttons(&field, &selection, steering.is_chosen, *device);
    }
    if let Some(verdict) = playback.verdict.filter(|_| playback.is_idle()) {
        let may_stay = level.is_explorable() && !campaign.has_more_to_win(fight, &active);
        hud.summary = Some(result::summarise(
            verdict,
            (&level, &field),
            (may_stay, reward()),
            (&active.scenario, &content),
        ));
        return;
    }

    let hero = selection.actor().map(|id| &field[id]);
    let all_done = !field.heroes().any(|hero| has_orders_left(hero, &content));
    let warning = match &selection.ending {
        Ending::Warned(warning) if partys_turn => Some(warning),
        _ => None,
    };
    hud.hint_is_a_warning = warning.is_some();
    hud.hint = Some(match hero {
        Some(hero) if is_live => in_real_time(
            hero,
            &field,
            &selection,
            &playback,
            &content,
            (steering.has_the_keys, *device),
        ),
        _ if let Some(warning) = warning => warning.clone(),
        Some(hero) if field.is_deploying() => format!(
            "Deploy {}. {{Click}}: any blue cell, for free. {{NextHero}}: skip this hero. {{Confirm}}: begin.",
            hero.name(&content)
        ),
        Some(hero) if partys_turn && !all_done => next_step(hero, &selection, &content, *device),
        _ if partys_turn => "Everyone has acted. {Confirm}: end the turn.".into(),
        _ if playback.horde_is_unseen() => "The enemy is moving. {Click}: hurry it.".into(),
        // The last blow of a fight has yet to land, and a hint would give it away.
        _ => return,
    });
    let Some(hero) = hero.filter(|_| partys_turn || is_live) else {
        return;
    };
    if field.is_deploying() {
        hud.middle = vec![
            Button::new("sword", "Begin")
                .primary(true)
                .tooltip("Ends the deployment. Each hero then has its move and its action.")
                .taps(Action::Confirm),
        ];
        return;
    }
    hud.middle = skills(hero, &field, &content, &selection);
    if partys_turn {
        hud.left = undoing(&field, turn_start.as_deref()).into();
        hud.right = ending_the_turn(&selection, field.heroes().all(|hero| hero.has_acted)).into();
    } else if campaign.may_leave(&field, &active) {
        hud.right = vec![leaving(
            fight,
            field.is_at_peace && site.is_some() && reward().is_none(),
        )];
    }
}

fn card(view: &UnitView, partys_turn: bool, field: &Battlefield, content: &Content) -> HeroCard {
    let hero = &field[view.id];
    let mut card = HeroCard::new(&content.units[&hero.kind], (view.health, view.max_health))
        .named(hero.name(content));
    for relic in &hero.relics {
        card.add_tooltip_line(&skill_text::relic(&content.relics[relic], content));
    }
    for status in &hero.statuses {
        card.add_tooltip_line(&skill_text::active_status(status, field, content));
    }
    if partys_turn && hero.is_alive() && hero.side == Side::Party {
        let moves = hero.may_move(content).map_or(0, |()| hero.moves_left);
        card.show_left(moves, hero.may_act(content).is_ok());
    }
    card
}

fn facts(level: &Level, field: &Battlefield, playback: &Playback) -> Vec<(&'static str, String)> {
    let counts_rounds = field
        .objectives()
        .any(|(_, entry)| matches!(entry.is, Objective::Survive { .. }));
    let clock = match field.combat {
        _ if field.is_deploying() => ("map_pin", "Deployment".into()),
        _ if counts_rounds || !playback.is_live => {
            ("hourglass", format!("Round {}", playback.round))
        }
        Combat::Turns => ("footprints", "Exploring".into()),
        Combat::Live => ("lightning", "Real time".into()),
    };
    // A level with nothing to win may still have a goal, which lies beyond a door or a join.
    let peace = field.is_at_peace.then(|| match level.goal.as_str() {
        goal if level.is_won_from_the_start && !goal.is_empty() => ("scroll", goal.into()),
        _ => ("eye", "Look around".into()),
    });
    let landing: u64 = field
        .announced_waves()
        .flat_map(|wave| &wave.enemies)
        .map(|it| it.count)
        .sum();
    let coming = match field.waves_to_come() {
        0 => None,
        _ if field.phase.is_over() => None,
        _ if landing > 0 => Some(("rising_dead", format!("{landing} land next round"))),
        _ => Some((
            "rising_dead",
            format!(
                "{} to come",
                field
                    .scheduled_waves()
                    .flat_map(|wave| &wave.enemies)
                    .map(|it| it.count)
                    .sum::<u64>()
            ),
        )),
    };
    [clock].into_iter().chain(peace).chain(coming).collect()
}

fn undoing(field: &Battlefield, turn_start: Option<&TurnStart>) -> [HudButton; 3] {
    let (undo, rewind) = (field.may_undo().err(), may_rewind(field, turn_start).err());
    [
        (
            "arrow_u_up_left",
            "Undo",
            "Take back the last move.",
            Action::Undo,
            undo,
        ),
        (
            "rewind",
            "All",
            "Take back every move that can be.",
            Action::UndoAll,
            undo,
        ),
        (
            "clock_counter_clockwise",
            "Rewind",
            "Take back the whole turn, skills and all. Once in a battle.",
            Action::Rewind,
            rewind,
        ),
    ]
    .map(|(icon, label, does, action, refusal)| {
        Button::new(icon, label)
            .dimmed(refusal.is_some())
            .tooltip(refusal.map_or(does.into(), |why| why.to_string()))
            .taps(action)
    })
}

fn ending_the_turn(selection: &Selection, all_done: bool) -> [HudButton; 2] {
    let threat = "Hold the key to peek. Each cell shows the damage that this hero would take there. Violet: where sleepers would see you.";
    [
        Button::new("eye", "Threat")
            .primary(selection.shows_threat())
            .tooltip(threat)
            .taps(Action::ShowThreat),
        Button::new("hourglass", "End turn")
            .primary(all_done || selection.ending != Ending::No)
            .tooltip("The whole horde acts, just as the cards foretell.")
            .taps(Action::Confirm),
    ]
}

fn leaving(fight: Fight, is_done: bool) -> HudButton {
    let tip = if matches!(fight, Fight::Site(_)) {
        "Go back to the map. What is done stays done, and the rest will be here when you return."
    } else {
        "Move on from this place."
    };
    Button::new("signpost", "Leave")
        .primary(is_done)
        .focused(is_done)
        .tooltip(tip)
        .orders(Order::Leave)
}

fn skills(
    hero: &Unit,
    field: &Battlefield,
    content: &Content,
    selection: &Selection,
) -> Vec<HudButton> {
    // Names are dropped where a hero knows more skills than the bar has room to spell out.
    let known = hero.known_skills(content);
    let letters = known
        .iter()
        .map(|id| content.skills[id].name.chars().count() + LETTERS_PER_ICON);
    let roomy = known.len() <= 4 || letters.sum::<usize>() <= LETTERS_IN_THE_BAR;
    let buttons = keyed_skills(hero, content).map(|(index, id)| {
        let skill = hero.skill(content, id);
        let usable = field.may_order(content, hero, id);
        let note = match (usable, hero.uses_left(id, content)) {
            (Err(Refusal::CoolingDown(_) | Refusal::Recharging(_)), _) => {
                let wait = skill_text::time_until(hero.ready_at(id), field);
                // The real-time note is kept short, or the buttons would change width as it counts
                // down.
                Some(if field.phase == Phase::Live {
                    wait
                } else {
                    format!("in {wait}")
                })
            }
            (_, Some(uses)) => Some(format!("{uses} left")),
            _ => None,
        };
        Button::new(&skill.icon, if roomy { &skill.name } else { "" })
            .primary(selection.skill.as_ref() == Some(id))
            .dimmed(usable.is_err())
            .note(note.filter(|_| roomy))
            .tooltip(skill_text::describe(
                &skill,
                content,
                field.phase == Phase::Live,
            ))
            .taps(Action::Skill(index))
    });
    buttons.collect()
}
