//! Follows the story from its start, across all the levels of a scenario, to find what can happen.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::content::{
    Character, Flag, Id, Level, LoadedScenario, LocationId, Objective, Scenario, Side, Spawn,
    WorldMap,
};
use crate::grid::Mover;
use crate::grid::{Cell, Jump};
use crate::site::{Outlook, Site, StoryOutlook};
use crate::tactics::{Abilities, Battlefield, Reachability};

pub(super) struct Playthrough<'a> {
    loaded: &'a LoadedScenario,
    /// The party as it sets out.
    party: Vec<Spawn>,
    pub story: StoryOutlook,
    /// The levels that have been entered, by the names of their files.
    visits: BTreeMap<&'a str, Visit<'a>>,
    /// The locations that open roads lead to.
    pub locations: BTreeSet<LocationId>,
}

pub(super) struct Visit<'a> {
    level: &'a Level,
    /// Where the party comes in: on a door's arrival cell, or on the level's own party cells.
    entrances: BTreeSet<Option<Cell>>,
    pub party: Vec<Spawn>,
    pub outlook: Outlook<'a>,
    /// How many skills and flags the story had when the outlook was last advanced.
    known: (usize, Option<usize>),
}

impl<'a> Playthrough<'a> {
    /// Plays as far as the story allows, with `flags` possibly set beforehand.
    pub fn new(loaded: &'a LoadedScenario, flags: BTreeSet<Id<Flag>>) -> Self {
        let content = &loaded.content;
        let party = match &loaded.scenario {
            Scenario::Level(level) => level.own_party().cloned().collect(),
            Scenario::World(world) => {
                let heroes = Character::party_of(
                    world,
                    content.difficulty_scale(loaded.difficulty),
                    content,
                );
                // On the map a point can be moved to whichever feat a level calls for.
                let with_feats = |hero: &Character| {
                    let kind = &content.units[&hero.kind];
                    Spawn {
                        character: Character {
                            feats: kind.feats.clone(),
                            ..hero.clone()
                        },
                        ..Spawn::new(kind, Side::Party, Cell::default())
                    }
                };
                heroes.iter().map(with_feats).collect()
            }
        };
        let story = StoryOutlook {
            flags,
            ..StoryOutlook::default()
        };
        let mut this = Self {
            loaded,
            party,
            story,
            visits: BTreeMap::new(),
            locations: BTreeSet::new(),
        };
        match &loaded.scenario {
            Scenario::Level(level) => this.play(vec![(level, None)]),
            Scenario::World(world) => this.play_world(world),
        }
        this
    }

    pub fn has_entered(&self, level: &Level) -> bool {
        self.visits.contains_key(name_of(level))
    }

    pub fn visit(&self, level: &Level) -> &Visit<'a> {
        &self.visits[name_of(level)]
    }

    /// Plays on as if the party could enter `levels`, by every door that names them.
    pub fn force_entry(&mut self, levels: &[&'a Arc<Level>]) {
        let shut: BTreeSet<_> = levels.iter().map(|level| name_of(level)).collect();
        let mut entries: Vec<_> = levels.iter().map(|&level| (&**level, None)).collect();
        for (_, name, arrival) in self
            .loaded
            .levels()
            .into_iter()
            .flat_map(|level| level.doors())
        {
            let room = &*self.loaded.door_levels[name];
            entries.extend(shut.contains(name_of(room)).then_some((room, arrival)));
        }
        self.play(entries);
    }

    /// Whether every level of a site can be entered and won.
    fn may_clear(&self, entrance: &Level) -> bool {
        self.loaded
            .door_levels
            .behind(entrance)
            .into_iter()
            .all(|level| self.has_entered(level) && self.visit(level).may_be_won())
    }

    fn play_world(&mut self, world: &'a WorldMap) {
        let mut roads = vec![Vec::new(); world.locations.len()];
        for road in &world.roads {
            roads[road.from.0].push((road, road.to));
            roads[road.to.0].push((road, road.from));
        }
        self.locations.insert(world.start);
        let (mut ahead, mut sites) = (roads[world.start.0].clone(), vec![world.start]);
        loop {
            let (mut entries, mut locked) = (Vec::new(), Vec::new());
            while let Some((road, end)) = ahead.pop() {
                if road
                    .locked
                    .as_ref()
                    .is_some_and(|key| !self.story.flags.contains(key))
                {
                    locked.push((road, end));
                    continue;
                }
                entries.extend(
                    road.encounters
                        .iter()
                        .filter_map(|encounter| Some((&**encounter.level.as_ref()?, None))),
                );
                if self.locations.insert(end) {
                    ahead.extend(&roads[end.0]);
                    sites.push(end);
                }
            }
            let open = sites.extract_if(.., |&mut site| {
                self.unmet_prerequisite(world, site).is_none()
            });
            entries.extend(open.filter_map(|site| Some((&**world[site].level.as_ref()?, None))));
            if entries.is_empty() {
                return;
            }
            self.play(entries);
            ahead = locked;
        }
    }

    /// Returns a site that must be cleared before `site` is entered, and cannot be.
    pub fn unmet_prerequisite(&self, world: &WorldMap, site: LocationId) -> Option<LocationId> {
        let may_clear = |first: LocationId| {
            self.locations.contains(&first)
                && world[first]
                    .level
                    .as_ref()
                    .is_some_and(|level| self.may_clear(level))
        };
        world[site]
            .after
            .iter()
            .copied()
            .find(|&first| !may_clear(first))
    }

    /// Enters levels, and does all that can be done in them, behind their doors and in earlier
    /// ones.
    fn play(&mut self, mut entries: Vec<(&'a Level, Option<Cell>)>) {
        loop {
            while let Some((level, entrance)) = entries.pop() {
                if self.enter(level, entrance) {
                    entries.extend(self.advance(name_of(level)));
                }
            }
            let known = (self.story.skills.len(), Some(self.story.flags.len()));
            let behind = self.visits.iter().filter(|(_, visit)| visit.known != known);
            let behind: Vec<_> = behind.map(|(&name, _)| name).collect();
            if behind.is_empty() {
                return;
            }
            for name in behind {
                entries.extend(self.advance(name));
            }
        }
    }

    /// Adds a way into a level, and returns whether it is new.
    fn enter(&mut self, level: &'a Level, entrance: Option<Cell>) -> bool {
        let Some(visit) = self.visits.get_mut(name_of(level)) else {
            let visit = self.begin_visit(level, BTreeSet::from([entrance]));
            return self.visits.insert(name_of(level), visit).is_none();
        };
        let is_new = visit.entrances.insert(entrance);
        if is_new {
            for cell in level.party_cells(self.party.len(), entrance) {
                visit.outlook.reach.arrive(cell);
            }
        }
        is_new
    }

    /// Brings a level up to date with the story, and returns where its usable doors and joins lead.
    fn advance(&mut self, name: &'a str) -> Vec<(&'a Level, Option<Cell>)> {
        let mut visit = self
            .visits
            .remove(name)
            .expect("the level has been entered");
        if visit.known.0 != self.story.skills.len() {
            visit = self.begin_visit(visit.level, visit.entrances);
        }
        visit.outlook.advance(&mut self.story);
        visit.known.1 = Some(self.story.flags.len());
        let doors = visit
            .level
            .doors()
            .filter(|&(i, ..)| visit.outlook.may_use(i));
        let joins =
            self.loaded
                .door_levels
                .joined_to(visit.level)
                .filter_map(|(_, other, join)| {
                    let mut reached = join
                        .overlap()
                        .filter(|&cell| visit.outlook.reach.comes_within(cell, 0));
                    let arrival = reached.find_map(|cell| {
                        join.crossing(cell)
                            .filter(|&there| other.grid.carries(there, Mover::WALKER))
                    })?;
                    Some((&**other, Some(arrival)))
                });
        let entries = doors
            .map(|(_, to, arrival)| (&*self.loaded.door_levels[to], arrival))
            .chain(joins)
            .collect();
        self.visits.insert(name, visit);
        entries
    }

    fn begin_visit(&self, level: &'a Level, entrances: BTreeSet<Option<Cell>>) -> Visit<'a> {
        let content = &self.loaded.content;
        let mut party = self.party.clone();
        for Spawn {
            character: hero, ..
        } in &mut party
        {
            let taught = self
                .story
                .skills
                .iter()
                .filter(|skill| content.units[&hero.kind].may_learn(skill));
            hero.own_skills = Some(
                hero.known_skills(content)
                    .iter()
                    .chain(taught)
                    .cloned()
                    .collect(),
            );
        }
        let mut starts = entrances
            .iter()
            .map(|&entrance| level.party_cells(party.len(), entrance))
            .collect::<Vec<_>>();
        // A level that is played by itself has its own party, which starts on its own cells.
        if !matches!(&self.loaded.scenario, Scenario::Level(first) if name_of(first) == name_of(level))
        {
            let cells = starts.remove(0);
            party.truncate(cells.len());
            party
                .iter_mut()
                .zip(cells)
                .for_each(|(hero, cell)| hero.cell = cell);
        } else if entrances.contains(&None) {
            starts.remove(0);
        }

        party.extend(level.guests().cloned());
        let mut field = Battlefield::new(level, level.combat, &party, &[], content);
        let lands = |jump: &Jump| {
            field
                .heroes()
                .any(|hero| !hero.mover.flies && field.arc(content, hero, *jump).lands)
        };
        let jumps = field.jumps.iter().copied().filter(lands).collect();
        let mut site = Site::new(level, Default::default());
        site.place_on_battlefield(level, &mut field, content);
        let abilities = field.heroes().map(|hero| Abilities::of_unit(hero, content));
        let mut reach = Reachability::new(&field.grid, abilities.collect(), jumps);
        starts
            .concat()
            .into_iter()
            .for_each(|cell| reach.arrive(cell));

        let mut outlook = Outlook::new(level, &site, &field, reach, true);
        for unit in &level.units {
            outlook.expect_enemy(
                unit.cell,
                unit.side != Side::Enemy || !unit.patrol.is_empty(),
            );
        }
        Visit {
            level,
            entrances,
            party,
            outlook,
            known: (self.story.skills.len(), None),
        }
    }
}

impl Visit<'_> {
    /// Whether the level can be won. Enemies that cannot be fought may yet crumble, so they are
    /// left to their own warnings.
    pub fn may_be_won(&self) -> bool {
        self.outlook.may_win
            || self
                .level
                .required()
                .all(|objective| self.may_meet(objective))
    }

    pub fn may_meet(&self, objective: &Objective) -> bool {
        match *objective {
            Objective::DefeatAll
            | Objective::Banners
            | Objective::Survive { .. }
            | Objective::Slay(_)
            | Objective::Protect(_)
            | Objective::Escort { .. } => true,
            Objective::ReachExit { at, radius } => {
                self.outlook.reach.kept_from(at, radius).next().is_none()
            }
            Objective::Hold { at, radius, .. } => self.outlook.reach.comes_within(at, radius),
            Objective::Roam => self.level.is_won_from_the_start,
        }
    }
}

fn name_of(level: &Level) -> &str {
    &level.origin.source.name
}
