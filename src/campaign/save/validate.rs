//! Validates a snapshot that was read from a file, and fills in what is missing.

use crate::campaign::TurnStart;
use crate::campaign::progress::{FallbackPoint, MAX_GROWTH};
use crate::campaign::{ActiveScenario, Campaign, Fight, RunConfig, Snapshot, Stage};
use crate::content::{
    Character, Content, LoadedScenario, MissingFields, Report, Scenario, Side, WorldMap, limits,
};
use crate::site::Site;
use crate::tactics::fill;
use crate::tactics::{Battlefield, Phase};

/// The limit on a saved total, which is far from overflowing.
const MAX_TOTAL: u32 = u32::MAX / 2;

impl Snapshot {
    /// Fills in and validates the snapshot at the field path `path`. It is fit to resume if
    /// `report` then has no error.
    pub(in crate::campaign) fn validate(
        &mut self,
        path: &str,
        RunConfig { loaded, seed }: &RunConfig,
        missing: &MissingFields,
        report: &mut Report,
    ) {
        let lacks = |field: &str| missing.contains(&format!("{path}.{field}"));
        let initial = Self::initial(loaded, *seed);
        if missing.contains(path) || lacks("campaign") {
            *self = initial;
            return;
        }
        if !missing.is_empty() {
            self.fill_missing(&lacks, &initial, loaded);
        }
        self.check_campaign(path, loaded, report);
        self.validate_battle(path, loaded, missing, report);

        let is_in_turn =
            |field: Option<&Battlefield>| field.is_some_and(|it| it.phase == Phase::Party);
        let start = self
            .turn_start
            .take()
            .filter(|_| is_in_turn(self.battle.as_ref()));
        if let Some(TurnStart { battle, site }) = start.map(|start| *start) {
            let path = format!("{path}.turn_start");
            let mut then = Self {
                campaign: self.campaign.clone(),
                battle: Some(battle),
                site,
                ..Self::default()
            };
            then.validate_battle(&path, loaded, missing, report);
            let battle = then.battle.filter(|battle| is_in_turn(Some(battle)));
            self.turn_start = battle.map(|battle| {
                Box::new(TurnStart {
                    battle,
                    site: then.site,
                })
            });
        }
    }

    fn validate_battle(
        &mut self,
        path: &str,
        loaded: &LoadedScenario,
        missing: &MissingFields,
        report: &mut Report,
    ) {
        let lacks = |field: &str| missing.contains(&format!("{path}.{field}"));
        let active = ActiveScenario::of(loaded);
        let (Stage::Battle(fight), false) = (self.campaign.stage, report.has_errors()) else {
            return;
        };
        let (level, party) = (
            self.campaign.level(fight, &active),
            self.campaign.party.len(),
        );
        let arrival = self.campaign.room.as_ref().and_then(|room| room.arrival);
        let fits = report.require(
            level.party_cells(party, arrival).len() == party,
            format!("{path}.campaign.room"),
            "the party has no room there",
        );
        let (Some(field), true) = (&mut self.battle, fits) else {
            return self.site = None;
        };
        let (opening, usual_site) = self
            .campaign
            .initial_battle(fight, &active, &loaded.content);
        if !missing.is_empty() {
            field.fill_missing(
                |it| lacks(&format!("battle.{it}")),
                &opening,
                &loaded.content,
            );
        }
        self.site = usual_site.map(|usual| {
            let mut site = self.site.take().unwrap_or_else(|| usual.clone());
            site.fill_missing(|it| lacks(&format!("site.{it}")), &usual);
            site.validate(path, level, field, report);
            if !report.has_errors() {
                site.embody_people(level, field);
            }
            site
        });
        if self.site.is_none() {
            field.take_people();
        }
        if field.platforms.is_empty() {
            field.platforms = opening.platforms;
        }
        Site::validate_platforms(path, level, field, report);
        let path = format!("{path}.battle");
        field.validate(&path, level, &loaded.content, report);
        let is_the_party =
            party == 0 || party == field.party().filter(|hero| !hero.is_guest).count();
        report.require(
            is_the_party,
            format!("{path}.units"),
            "these heroes are not the party",
        );
    }

    fn fill_missing(
        &mut self,
        lacks: &impl Fn(&str) -> bool,
        initial: &Self,
        loaded: &LoadedScenario,
    ) {
        let (campaign, usual) = (&mut self.campaign, &initial.campaign);
        let in_campaign = |field: &str| lacks(&format!("campaign.{field}"));
        fill!(campaign, usual, in_campaign: stage, party);
        if in_campaign("stage") && campaign.stage == Stage::Overworld {
            self.battle = None;
        }
        fill_missing_in_party(
            &mut campaign.party,
            &|it| in_campaign(&format!("party.{it}")),
            &usual.party,
        );
        if in_campaign("haven.journey") || in_campaign("haven.party") {
            campaign.fallback = None;
        }
        let (Scenario::World(world), Some(start)) = (&loaded.scenario, &initial.journey) else {
            return;
        };
        let journey = self.journey.get_or_insert_with(|| start.clone());
        journey.fill_missing(|it| lacks(&format!("journey.{it}")), start, world);
        if let Some(fallback) = &mut campaign.fallback {
            fallback.journey.fill_missing(
                |it| in_campaign(&format!("haven.journey.{it}")),
                start,
                world,
            );
            fill_missing_in_party(
                &mut fallback.party,
                &|it| in_campaign(&format!("haven.party.{it}")),
                &usual.party,
            );
        }
    }

    fn check_campaign(&self, path: &str, loaded: &LoadedScenario, report: &mut Report) {
        let Campaign {
            stage,
            party,
            cleared,
            tally,
            fallback,
            room,
            ..
        } = &self.campaign;
        let at = |field| format!("{path}.campaign.{field}");
        let is_possible = match (&loaded.scenario, *stage) {
            (_, Stage::Won) | (Scenario::World(_), Stage::Overworld | Stage::Lost) => true,
            (Scenario::Level(level), Stage::Battle(Fight::Level)) => {
                party.len() == room.as_ref().map_or(0, |_| level.own_party().count())
            }
            (Scenario::World(world), Stage::Battle(Fight::Site(site))) => {
                world.sites().any(|other| other == site)
            }
            (Scenario::World(world), Stage::Battle(Fight::Ambush(id))) => id.level(world).is_some(),
            _ => false,
        };
        let has_its_battle = self.battle.is_none() || matches!(stage, Stage::Battle(_));
        report.require(
            is_possible && has_its_battle,
            at("stage"),
            "the run cannot be at this stage",
        );
        let is_a_room = room.as_ref().is_none_or(|room| {
            loaded.door_levels.contains_key(&room.name) && matches!(stage, Stage::Battle(_))
        });
        report.require(is_a_room, at("room"), "no door leads to this level");
        report.within(at("growth"), self.campaign.growth, 0..=MAX_GROWTH);
        let tallies = [
            Some(tally),
            fallback.as_ref().map(|fallback| &fallback.tally),
        ];
        for count in tallies
            .into_iter()
            .flatten()
            .flat_map(|it| [it.battles, it.rounds, it.slain, it.rewards_taken])
        {
            report.within(at("tally"), count, 0..=MAX_TOTAL);
        }
        match (&loaded.scenario, &self.journey) {
            (Scenario::Level(_), None) => {
                check_heroes(party, &at("party"), &loaded.content, report)
            }
            (Scenario::World(world), Some(journey)) => {
                let are_places = cleared.iter().all(|id| id.0 < world.locations.len());
                report.require(are_places, at("cleared"), "the world has no such location");
                journey.validate(&format!("{path}.journey"), world, report);
                check_party(party, &at("party"), world, &loaded.content, report);
                if let Some(FallbackPoint { journey, party, .. }) = fallback {
                    journey.validate(&at("haven.journey"), world, report);
                    check_party(party, &at("haven.party"), world, &loaded.content, report);
                }
            }
            _ => report.error(
                format!("{path}.journey"),
                "a world has a journey, and a level has none",
            ),
        }
    }
}

fn fill_missing_in_party(
    party: &mut [Character],
    lacks: &dyn Fn(&str) -> bool,
    usual: &[Character],
) {
    for (i, (hero, usual)) in party.iter_mut().zip(usual).enumerate() {
        let lacks = |field: &str| lacks(&format!("{i}.{field}"));
        fill!(hero, usual, lacks: kind, health);
    }
}

fn check_party(
    party: &[Character],
    path: &str,
    world: &WorldMap,
    content: &Content,
    report: &mut Report,
) {
    report.require(
        party.len() == world.party.len(),
        path,
        "the world's party is of another size",
    );
    check_heroes(party, path, content, report);
}

fn check_heroes(party: &[Character], path: &str, content: &Content, report: &mut Report) {
    for (i, hero) in party.iter().enumerate() {
        hero.check(Side::Party, &format!("{path}.{i}"), content, report);
        report.within(
            format!("{path}.{i}.health"),
            hero.health,
            1..=3 * limits::HEALTH,
        );
    }
}
