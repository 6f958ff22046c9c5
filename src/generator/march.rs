//! Writes a march: three regions, each of two forks, a village and a boss.
//!
//! ```text
//!          site ───── site
//!        ╱      ╲   ╱      ╲
//! start ─       village      boss ─ the next region
//!        ╲      ╱   ╲      ╱
//!          site ───── site
//! ```
//!
//! A road out of a site is locked until its battle is won.

use bevy::math::IVec2;
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};

use super::battle::{BattlePlan, Signature};
use super::{GeneratedFile, Generator, WORLD_FILE, inline, is_for_a_boss, list};
use crate::content::{
    Generated, Id, Mission, Model, Region, Relic, Reward, RoadKind, ScriptAction, Task,
};

/// The distance from one fork to the next, and from the middle of the map to a fork's sites.
const STRIDE: IVec2 = IVec2::new(15, 11);
/// A horde is this many percent larger than that of the fork before it.
const GROWTH_BY_FORK: u32 = 10;
/// Each region's warband sets out about this many hours after the one before it.
const HOURS_BETWEEN_WARBANDS: u32 = 26;

/// A location that roads can join.
#[derive(Clone)]
struct Place {
    id: String,
    at: IVec2,
    /// Whether its roads onward are locked by a flag of its own id.
    is_a_site: bool,
}

/// The entries of the world so far, and the files of its levels.
#[derive(Default)]
struct March {
    locations: Vec<String>,
    roads: Vec<String>,
    warbands: Vec<String>,
    events: Vec<String>,
    scenery: Vec<String>,
    /// The relics that no site has promised yet.
    relics: Vec<Id<Relic>>,
    battles: Vec<Signature>,
    files: Vec<GeneratedFile>,
}

impl Generator {
    /// Returns the files of a whole march, the world's last.
    pub fn march(&mut self) -> Result<Vec<GeneratedFile>, String> {
        let content = self.content.clone();
        let mut march = March::default();
        // Those of no use are dropped after the shuffle, so that the party changes no road.
        let mut relics: Vec<_> = content.relics.iter().collect();
        relics.shuffle(&mut self.rng);
        let knows = |skill| {
            self.party
                .iter()
                .any(|hero| content.units[hero].skills.contains(skill))
        };
        relics.retain(|relic| relic.skill.as_ref().is_none_or(knows));
        march
            .relics
            .extend(relics.iter().map(|relic| relic.id.clone()));
        let mut gate = Place {
            id: "start".into(),
            at: IVec2::ZERO,
            is_a_site: false,
        };
        march
            .locations
            .push(r#"(id: "start", name: "The Landing", at: (0, 0), landmark: "camp")"#.into());
        for stage in 1..=Region::STAGES {
            let region = self.pick(
                content.regions.iter().filter(|it| it.stage == stage),
                "region",
            )?;
            gate = self.add_region(&mut march, region, &gate)?;
        }
        let (winter, options) = (self.winter(), &self.options);
        let generated = Generated {
            seed: options.seed,
            winter: winter.id.clone(),
        };
        let text = [
            format!(
                "World(\n    version: 1,\n    name: \"The Long March\",\n    generated: {},\n    start: \"start\",\n",
                inline(&generated)
            ),
            format!(
                "    party: {},\n    rewards: {},\n",
                inline(&self.party),
                inline(&march.relics)
            ),
            format!(
                "    pace: 1.5,\n    growth: {},\n    provisions: {},\n    permadeath: {},\n",
                winter.growth, winter.provisions, options.permadeath
            ),
            // Every road has a ground of its own, but the format asks for this too.
            "    battleground: \"stage1_road\",\n".into(),
            list("locations", march.locations),
            list("roads", march.roads),
            list("warbands", march.warbands),
            list("events", march.events),
            list("scenery", march.scenery),
            ")\n".into(),
        ];
        march.files.push(GeneratedFile {
            name: WORLD_FILE.into(),
            text: text.concat(),
        });
        Ok(march.files)
    }

    /// Adds a region beyond `gate`, and returns the site of its boss.
    fn add_region(
        &mut self,
        march: &mut March,
        region: &Region,
        gate: &Place,
    ) -> Result<Place, String> {
        let (content, id) = (self.content.clone(), format!("stage{}", region.stage));
        let mut missions: Vec<_> = content
            .missions
            .iter()
            .filter(|it| !is_for_a_boss(it))
            .collect();
        missions.shuffle(&mut self.rng);
        let mut missions = missions.into_iter().cycle();
        let (lair, others) = region
            .landmarks
            .split_last()
            .ok_or("a region has no landmark")?;
        let mut landmarks: Vec<_> = others.iter().collect();
        landmarks.shuffle(&mut self.rng);
        let mut landmarks = landmarks.into_iter().cycle();
        let mut forks = Vec::new();
        for fork in 0..2 {
            // Each way gives a relic, but before the boss one of them heals the party instead.
            let mut relic = || march.relics.pop().map(Reward::Relic);
            let mut prizes = [relic(), if fork == 0 { relic() } else { None }];
            prizes.shuffle(&mut self.rng);
            for (prize, (side, y)) in prizes
                .into_iter()
                .zip([("north", -STRIDE.y), ("south", STRIDE.y)])
            {
                let at = IVec2::new(gate.at.x + STRIDE.x * (1 + 2 * fork as i32), y);
                let place = self.place(format!("{id}_{side}{}", fork + 1), at, true);
                let mission = missions
                    .next()
                    .ok_or("the assets have no mission but a boss's")?;
                self.add_site(
                    march,
                    &place,
                    (region, mission, fork),
                    (
                        prize.unwrap_or(Reward::Health),
                        landmarks.next().unwrap_or(lair),
                    ),
                )?;
                forks.push(place);
            }
        }
        let boss = self.place(
            format!("{id}_boss"),
            IVec2::new(gate.at.x + 4 * STRIDE.x, 0),
            true,
        );
        let mission = self.pick(
            content.missions.iter().filter(|it| is_for_a_boss(it)),
            "mission",
        )?;
        self.add_site(march, &boss, (region, mission, 2), (Reward::Health, lair))?;

        let village = self.place(
            format!("{id}_village"),
            IVec2::new(gate.at.x + 2 * STRIDE.x, 0),
            false,
        );
        march.locations.push(format!(
            "(id: {:?}, name: {:?}, at: {}, landmark: \"village\", village: true, event: {:?})",
            village.id,
            self.pick(&region.villages, "village")?,
            inline(&village.at),
            region.events[0].id,
        ));
        let mut events: Vec<_> = region.events[1..].sample(&mut self.rng, 2).collect();
        march.events.extend(
            events
                .iter()
                .copied()
                .chain([&region.events[0]])
                .map(inline),
        );

        let ground = self.add_road_fight(march, region, &id)?;
        for (first, second) in [(&forks[0], &forks[2]), (&forks[1], &forks[3])] {
            let event = events
                .pop()
                .map(|event| format!(", Event(at: 0.5, id: {:?})", event.id));
            for (from, to, more) in [
                (gate, first, None),
                (first, second, event),
                (first, &village, None),
                (&village, second, None),
                (second, &boss, None),
            ] {
                let encounters = format!(
                    "Ground(at: 0.5, level: {ground:?}){}",
                    more.unwrap_or_default()
                );
                march
                    .roads
                    .push(self.road([from, to], region.roads, &encounters));
            }
        }
        for feature in &region.land {
            march.scenery.push(inline(
                &feature.moved((gate.at.with_y(0) + self.stray()).as_vec2()),
            ));
        }
        let (kind, count) = self.pick(&region.foes, "foe")?;
        march.warbands.push(format!(
            "(name: {:?}, from: {:?}, leaves: {}, raids: [{:?}], pace: 0.4, enemies: [(kind: {kind:?}, count: {count})])",
            region.warband, boss.id, HOURS_BETWEEN_WARBANDS * (u32::from(region.stage) - 1) + self.rng.random_range(0..8u32), village.id,
        ));
        Ok(boss)
    }

    fn place(&mut self, id: String, near: IVec2, is_a_site: bool) -> Place {
        Place {
            id,
            at: near + self.stray(),
            is_a_site,
        }
    }

    fn stray(&mut self) -> IVec2 {
        IVec2::from_array([(); 2].map(|()| self.rng.random_range(-2..=2)))
    }

    fn road(&mut self, [from, to]: [&Place; 2], kind: RoadKind, encounters: &str) -> String {
        let lock = if from.is_a_site {
            format!(", locked: {:?}", from.id)
        } else {
            String::new()
        };
        let via = inline(&((from.at + to.at) / 2 + self.stray()));
        format!(
            "(from: {:?}, to: {:?}, via: [{via}], kind: {kind:?}, speed: 5{lock}, encounters: [{encounters}])",
            from.id, to.id
        )
    }

    fn add_site(
        &mut self,
        march: &mut March,
        place: &Place,
        (region, mission, fork): (&Region, &Mission, u32),
        (prize, landmark): (Reward, &Id<Model>),
    ) -> Result<(), String> {
        let offer = match &prize {
            Reward::Relic(id) => format!(
                "It holds {}. {}",
                self.content.relics[id].name, self.content.relics[id].about
            ),
            Reward::Health => "A victory heals each hero who is still standing.".into(),
            Reward::Points(_) | Reward::Skill(_) => String::new(),
        };
        let plan = BattlePlan {
            region,
            mission,
            strength: region.strength * (100 + GROWTH_BY_FORK * fork) / 100,
            reward: vec![
                ScriptAction::Give(prize),
                ScriptAction::Set(place.id.as_str().into()),
            ],
            is_a_site: true,
        };
        let battle = self.battle(&plan, &mut march.battles)?;
        march.locations.push(format!(
            "(id: {id:?}, name: {:?}, at: {}, level: {id:?}, landmark: {landmark:?}, optional: {}, about: {:?})",
            battle.signature.name, inline(&place.at), !is_for_a_boss(mission), format!("{} {offer}", mission.about), id = place.id,
        ));
        march.files.push(GeneratedFile {
            name: format!("{}.level.ron", place.id),
            text: battle.text,
        });
        Ok(())
    }

    /// Adds the level that a warband is fought in on a region's roads, and returns its name.
    fn add_road_fight(
        &mut self,
        march: &mut March,
        region: &Region,
        id: &str,
    ) -> Result<String, String> {
        let content = self.content.clone();
        let mission = self.pick(
            content
                .missions
                .iter()
                .filter(|it| matches!(it.is, Task::Banners)),
            "mission",
        )?;
        // The level's horde is smaller, because the warband adds its own.
        let plan = BattlePlan {
            region,
            mission,
            strength: region.strength * 2 / 3,
            reward: Vec::new(),
            is_a_site: false,
        };
        let (name, text) = (
            format!("{id}_road"),
            self.battle(&plan, &mut march.battles)?.text,
        );
        march.files.push(GeneratedFile {
            name: format!("{name}.level.ron"),
            text,
        });
        Ok(name)
    }
}
