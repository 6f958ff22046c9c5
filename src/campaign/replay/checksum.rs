//! The checksums that a replay is verified by, and that `sim` prints.
//!
//! They cover facts that a player could observe, each written out here as words and numbers. So
//! Rust's names, the order of fields and the AI's working state make no difference to them.
//!
//! What is written here is part of the replay format. A new fact may be added only where it is absent
//! from every older run, such as a list that those runs left empty.

use bevy::prelude::*;
use xxhash_rust::xxh3::Xxh3Default;

use crate::campaign::{Campaign, Fight, Stage};
use crate::content::{Content, GameContent, Id, Level, WaveTiming};
use crate::grid::Cell;
use crate::overworld::{Journey, Navigation, PartyPlace};
use crate::site::{CurrentLevel, Site, Story};
use crate::tactics::{Battlefield, Phase, Verdict};

/// Returns a short hash of the facts that change most, which is cheap enough for every step.
///
/// The recorder leaves out steps in which this stays the same, so it must cover every clock.
pub(super) fn step_digest(world: &World) -> u16 {
    Facts::changing(world).0.digest() as u16
}

/// Returns a hash of all the facts, terrain and cooldowns included.
pub(crate) fn full_hash(world: &World) -> String {
    let mut facts = Facts::changing(world);
    facts.campaign_details(world.resource());
    if let Some(field) = world.get_resource() {
        facts.battle_details(field, world.resource::<GameContent>());
        facts.changed_heights(field, world.resource::<CurrentLevel>());
    }
    format!("{:016x}", facts.0.digest())
}

struct Facts(Xxh3Default);

impl Facts {
    fn changing(world: &World) -> Self {
        let mut facts = Self(Xxh3Default::new());
        facts.campaign(world.resource());
        if let Some(journey) = world.get_resource() {
            facts.journey(journey);
        }
        if let Some(field) = world.get_resource() {
            facts.battle(field);
        }
        if let Some(site) = world.get_resource() {
            facts.site(site);
        }
        facts
    }

    fn campaign(&mut self, campaign: &Campaign) {
        match campaign.stage {
            Stage::Overworld => self.word("overworld"),
            Stage::Won => self.word("won"),
            Stage::Lost => self.word("lost"),
            Stage::Battle(Fight::Level) => self.word("level"),
            Stage::Battle(Fight::Site(site)) => self.word("site").index(site.0),
            Stage::Battle(Fight::Ambush(id)) => {
                self.word("ambush").index(id.road.0).index(id.index)
            }
        };
        if let Some(room) = &campaign.room {
            self.word("room").word(&room.name);
        }
        for hero in &campaign.party {
            self.word(hero.kind.as_str())
                .numbers([hero.health])
                .ids(&hero.feats)
                .ids(&hero.relics);
        }
        let totals = campaign.tally;
        self.numbers([totals.battles, totals.rounds, totals.slain]);
    }

    fn journey(&mut self, journey: &Journey) {
        match journey.place {
            PartyPlace::At(location) => self.word("at").index(location.0),
            PartyPlace::OnRoad { road, t } => self.word("on").index(road.0).real(t),
        };
        self.real(journey.hours).word(match journey.navigation {
            Navigation::OnLocation | Navigation::Stopped => "halted",
            Navigation::TravelingConnection | Navigation::TravelingPath => "travelling",
            Navigation::PartyResting { .. } => "camping",
            Navigation::Waiting { .. } => "waiting",
        });
        if let Some(provisions) = journey.provisions {
            self.word("provisions").numbers([provisions]);
        }
        if let Some(event) = journey.event {
            self.word("event").index(event);
        }
        for village in &journey.lost {
            self.word("lost").index(village.0);
        }
        for leg in &journey.legs {
            self.index(leg.road.0).numbers([leg.forward.into()]);
        }
    }

    fn battle(&mut self, field: &Battlefield) {
        self.numbers([field.now.0]).word(match field.phase {
            Phase::Live => "live",
            Phase::Party => "party",
            Phase::AlliesAdvance => "allies move",
            Phase::AlliesStrike => "allies attack",
            Phase::HordeAdvances => "horde moves",
            Phase::HordeStrikes => "horde attacks",
            Phase::Over(Verdict::Victory) => "victory",
            Phase::Over(Verdict::Defeat) => "defeat",
        });
        if field.is_deploying() {
            self.word("deploying");
        }
        if let Some(hero) = field.led_hero {
            self.word("led").numbers([hero.0]);
        }
        for telegraph in &field.telegraphs {
            self.word(telegraph.skill.as_str())
                .cell(telegraph.at)
                .numbers([telegraph.user.0, telegraph.due.0]);
        }
        for unit in field.living() {
            let [x, y] = unit.position().to_array().map(f32::to_bits);
            let flags = [
                unit.moves_left,
                unit.has_acted.into(),
                unit.alert.into(),
                unit.statuses.len() as u8,
            ];
            self.numbers([
                unit.id.0,
                x,
                y,
                unit.health,
                unit.leader.0,
                u32::from_le_bytes(flags),
            ]);
        }
    }

    fn site(&mut self, site: &Site) {
        for thing in &site.things {
            self.cell(thing.cell).numbers([thing.on.into()]);
        }
        for &trigger in &site.fired {
            self.word("fired").index(trigger);
        }
        if let Some(line) = site.current_line_index() {
            self.word("line").index(line);
        }
        self.story(&site.story);
    }

    fn campaign_details(&mut self, campaign: &Campaign) {
        for site in &campaign.cleared {
            self.word("cleared").index(site.0);
        }
        for hero in &campaign.party {
            self.word("skills").ids(hero.own_skills.iter().flatten());
        }
        self.story(&campaign.story);
    }

    fn battle_details(&mut self, field: &Battlefield, content: &Content) {
        let terrain: String = field
            .grid
            .cells()
            .map(|cell| field.grid.terrain(cell).glyph())
            .collect();
        self.word(&terrain).numbers([field.round_of_battle()]);
        for unit in field.all_units() {
            self.word(unit.kind.as_str())
                .cell(unit.cell())
                .numbers([unit.max_health, unit.banner.into()])
                .ids(&unit.feats)
                .ids(&unit.relics);
            for skill in unit.known_skills(content) {
                let uses_left = unit.uses_left(skill, content).unwrap_or(u32::MAX);
                self.word(skill.as_str())
                    .numbers([unit.ready_at(skill).0, uses_left]);
            }
            for status in &unit.statuses {
                self.word(status.id.as_str())
                    .numbers([status.until.0, status.stacks]);
            }
        }
        for hazard in &field.hazards {
            self.word(hazard.status.as_str())
                .cell(hazard.cell)
                .numbers([hazard.until.0]);
        }
        for wave in &field.waves {
            match wave.when {
                WaveTiming::Round(round) => self.word("wave in").numbers([round]),
                WaveTiming::Entering { at, .. } => self.word("wave at").cell(at),
            };
        }
        if field.has_rewound {
            self.word("rewound");
        }
        if let Some(checkpoint) = field.checkpoints.last {
            self.word("checkpoint").cell(checkpoint);
        }
        for &trigger in &field.armed_triggers {
            self.word("armed").index(trigger);
        }
        if field.objectives().count() > 1 {
            for (i, _) in field.objectives() {
                self.word("objective").numbers([
                    field.is_met(i).into(),
                    field.progress.rounds_held.get(&i).copied().unwrap_or(0),
                ]);
            }
        }
    }

    fn changed_heights(&mut self, field: &Battlefield, level: &Level) {
        for cell in field
            .grid
            .cells()
            .filter(|&cell| field.grid.height(cell) != level.grid.height(cell))
        {
            self.word("height")
                .cell(cell)
                .numbers([field.grid.height(cell).into()]);
        }
    }

    fn story(&mut self, story: &Story) {
        self.numbers([story.points]).ids(&story.flags);
    }

    fn word(&mut self, word: &str) -> &mut Self {
        self.0.update(word.as_bytes());
        self.0.update(b"\0");
        self
    }

    fn ids<'a, T: 'a>(&mut self, ids: impl IntoIterator<Item = &'a Id<T>>) -> &mut Self {
        ids.into_iter()
            .fold(self, |facts, id| facts.word(id.as_str()))
    }

    fn numbers<const N: usize>(&mut self, numbers: [u32; N]) -> &mut Self {
        self.0.update(numbers.map(u32::to_le_bytes).as_flattened());
        self
    }

    fn index(&mut self, index: usize) -> &mut Self {
        self.numbers([index as u32])
    }

    fn cell(&mut self, cell: Cell) -> &mut Self {
        self.numbers([cell.x, cell.y].map(i32::cast_unsigned))
    }

    fn real(&mut self, number: f64) -> &mut Self {
        self.0.update(&number.to_le_bytes());
        self
    }
}
