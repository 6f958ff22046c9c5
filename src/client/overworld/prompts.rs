//! The words of the choices on the map: the reward for a victory, and an event on the road.

use bevy_egui::egui::Color32;

use crate::campaign::{Campaign, Order};
use crate::client::widgets::prompt::{ChoiceCard, Prompt};
use crate::client::widgets::tableau::Tableau;
use crate::client::widgets::{skill_text, stage, theme};
use crate::content::{Content, EventChoice, Relic, RelicHolder, RoadAction, WorldMap, counted};
use crate::overworld::Journey;

/// Returns the choice that the party must make before it goes on, if there is one.
pub(super) fn due(
    (campaign, journey): (&Campaign, &Journey),
    world: &WorldMap,
    seed: u64,
    content: &Content,
) -> Option<Prompt> {
    let offer = campaign.reward_offer(world, seed, content);
    if !offer.is_empty() {
        return Some(Prompt {
            title: "The spoils".into(),
            text: "Choose one to keep. The others stay in the snow.".into(),
            cards: offer
                .into_iter()
                .map(|relic| relic_card(relic, campaign, content))
                .collect(),
            party: stage::figures_of(&campaign.party, content),
            picture: None,
        });
    }
    let event = journey.open_event(world)?;
    let card = |(i, choice): (usize, &EventChoice)| {
        let is_affordable = journey.can_afford(choice);
        let mut lines: Vec<_> = choice
            .deeds
            .iter()
            .filter_map(|action| action_line(action, content))
            .collect();
        lines.extend(
            (!is_affordable).then(|| ("The party has too few provisions.".into(), theme::MUTED)),
        );
        ChoiceCard {
            icon: None,
            heroes: Vec::new(),
            heading: choice.text.clone(),
            lines,
            order: is_affordable.then_some(Order::Choose(i)),
        }
    };
    Some(Prompt {
        title: event.title.clone(),
        text: event.text.clone(),
        cards: campaign.choices(event).map(card).collect(),
        party: stage::figures_of(&campaign.party, content),
        picture: (!event.models.is_empty()).then(|| Tableau {
            models: event.models.clone(),
            is_night: journey.daytime().is_night(),
        }),
    })
}

fn relic_card(relic: &Relic, campaign: &Campaign, content: &Content) -> ChoiceCard {
    let finders = relic.finders(&campaign.party, content);
    let kind_of = |hero: usize| &content.units[&campaign.party[hero].kind];
    let holder = match (relic.held_by, &finders[..]) {
        (RelicHolder::Hero, &[hero]) => kind_of(hero).name.as_str(),
        _ => "the whole party",
    };
    ChoiceCard {
        icon: Some((
            relic.icon.clone(),
            relic.color.map_or(theme::AMBER, theme::color),
        )),
        heroes: finders
            .iter()
            .map(|&hero| kind_of(hero).model.clone())
            .collect(),
        heading: relic.name.clone(),
        lines: vec![
            (relic.about.clone(), theme::TEXT),
            (
                skill_text::modifiers(relic.modifiers(), content),
                theme::AMBER,
            ),
            (format!("For {holder}"), theme::MUTED),
        ],
        order: Some(Order::TakeReward(relic.id.clone())),
    }
}

/// Says what an action does. A flag is the story's own affair, and is left to the choice's words.
fn action_line(action: &RoadAction, content: &Content) -> Option<(String, Color32)> {
    let provisions = |by: i32| counted(by.unsigned_abs(), "provision");
    Some(match *action {
        RoadAction::Provisions(by) if by < 0 => {
            (format!("Costs {}", provisions(by)), theme::DANGER)
        }
        RoadAction::Provisions(by) => (format!("Gives {}", provisions(by)), theme::GOOD),
        RoadAction::Hours(1.0) => ("Takes an hour".into(), theme::DANGER),
        RoadAction::Hours(hours) => (format!("Takes {hours} hours"), theme::DANGER),
        RoadAction::Health(by) if by < 0 => {
            (format!("Each hero loses {}% health", -by), theme::DANGER)
        }
        RoadAction::Health(by) => (format!("Each hero heals {by}%"), theme::GOOD),
        RoadAction::Relic(ref relic) => (
            skill_text::relic(&content.relics[relic], content),
            theme::AMBER,
        ),
        RoadAction::Points(points) => (
            format!("Gives {}", counted(points, "feat point")),
            theme::GOOD,
        ),
        RoadAction::Delay(hours) => (format!("The warbands halt for {hours} hours"), theme::GOOD),
        RoadAction::Set(_) => return None,
    })
}
