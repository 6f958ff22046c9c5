//! The outlook: all that could yet happen in a level, if the party did everything that it can.
//!
//! `check` asks this from a level's start, and the stalemate rule from the middle of a battle. It
//! errs towards the possible: a flag may hold if anything that can be reached sets it, whatever
//! would clear it again.

// No wildcard arms here, so that the compiler lists each place that a new variant needs.
#![warn(clippy::wildcard_enum_match_arm)]

use std::collections::{BTreeMap, BTreeSet};

use super::Site;
use crate::content::{
    Combat, DialogueLine, Flag, Flags, Id, InteractableKind, Level, Reward, ScriptAction, Skill,
};
use crate::grid::{Cell, Mover, Regions};
use crate::tactics::{Battlefield, Reachability};

/// What could yet happen that lasts from one level to the next.
#[derive(Clone, Default)]
pub(crate) struct StoryOutlook {
    pub flags: BTreeSet<Id<Flag>>,
    pub skills: BTreeSet<Id<Skill>>,
}

pub(crate) struct Outlook<'a> {
    level: &'a Level,
    pub reach: Reachability,
    /// Whether the party could use people and doors, which wait until no enemy is alert.
    is_calm: bool,
    /// Whether platforms and people move. In turns they stand still.
    is_live: bool,
    /// The flags that a switch of this level may hold.
    switched: BTreeSet<&'a str>,
    /// The flags that hold now, and that nothing has been found to clear.
    stuck: BTreeSet<String>,
    /// The cells on which a person or an enemy may come to stand.
    trodden: BTreeSet<Cell>,
    /// The regions of the level, if it has a plate that a wanderer could press.
    regions: Option<Regions>,
    /// The cell of each thing, and whether it may be used, opened or set going.
    things: Vec<(Cell, bool)>,
    /// Whether each trigger may fire, or has fired.
    fired: Vec<bool>,
    /// The indices of the dialogue lines that share each id.
    lines: BTreeMap<&'a Id<DialogueLine>, Vec<usize>>,
    /// The ids that a dialogue may lead to.
    cued: BTreeSet<&'a Id<DialogueLine>>,
    /// The lines that may be left, each by a choice or with none.
    left: BTreeSet<(usize, Option<usize>)>,
    /// Whether a `Win` deed may be done.
    pub may_win: bool,
    has_changed: bool,
}

impl<'a> Outlook<'a> {
    /// Starts from a site as it is, and its battle. Nothing is known until [`Self::advance`].
    pub fn new(
        level: &'a Level,
        site: &Site,
        field: &Battlefield,
        reach: Reachability,
        is_calm: bool,
    ) -> Self {
        let switches = level
            .things
            .iter()
            .zip(&site.things)
            .filter(|(_, state)| state.on);
        let switched: BTreeSet<_> = switches
            .filter_map(|(thing, _)| thing.is.sets().map(Id::as_str))
            .collect();
        let story = site.story.flags.iter().map(Id::as_str);

        let mut lines = BTreeMap::<_, Vec<_>>::new();
        for (i, line) in level.dialogue.iter().enumerate() {
            lines.entry(&line.id).or_default().push(i);
        }
        let mut outlook = Self {
            level,
            reach,
            is_calm,
            is_live: is_calm || field.combat == Combat::Live,
            stuck: story
                .chain(switched.iter().copied())
                .map(str::to_owned)
                .collect(),
            switched,
            trodden: BTreeSet::new(),
            regions: level
                .plates()
                .next()
                .map(|_| Regions::of(&level.grid, Mover::WALKER)),
            things: site
                .things
                .iter()
                .map(|thing| (thing.cell, false))
                .collect(),
            fired: (0..level.triggers.len())
                .map(|i| site.has_fired(level, field, i))
                .collect(),
            lines,
            cued: site
                .current_line_index()
                .map(|i| &level.dialogue[i].id)
                .into_iter()
                .collect(),
            left: BTreeSet::new(),
            may_win: false,
            has_changed: false,
        };
        // An ally may walk onto a plate, and an object may be pushed onto one.
        for unit in field.allies().chain(field.objects()) {
            outlook.expect_wanderer(unit.cell());
        }
        for (i, body) in field.talkers() {
            if let Some(goal) = body.goes_to {
                outlook.send_person(i, goal);
            }
        }
        for enemy in field.enemies() {
            outlook.expect_enemy(enemy.cell(), enemy.patrol.is_some());
        }
        for group in field.waves.iter().flat_map(|wave| &wave.enemies) {
            outlook.expect_wanderer(group.at);
        }
        outlook
    }

    /// Counts on an enemy to press a plate on its cell or, if it patrols, any that it can walk to.
    pub fn expect_enemy(&mut self, at: Cell, patrols: bool) {
        self.trodden.insert(at);
        if patrols {
            self.expect_wanderer(at);
        }
    }

    fn expect_wanderer(&mut self, from: Cell) {
        let Some(regions) = &self.regions else { return };
        let plates = self.level.plates().map(|(_, plate)| plate.at);
        self.trodden
            .extend(plates.filter(|&plate| regions.connects(from, plate)));
    }

    /// Does all that can be done, and adds what lasts to `story`.
    pub fn advance(&mut self, story: &mut StoryOutlook) {
        for objective in self.level.objectives.iter() {
            self.run(&objective.reward, story);
        }
        loop {
            self.use_things(story);
            self.fire_triggers(story);
            self.say_lines(story);
            if !std::mem::take(&mut self.has_changed) {
                return;
            }
        }
    }

    pub fn may_hold(&self, flags: &Flags, story: &StoryOutlook) -> bool {
        flags.terms().all(|(flag, wanted)| match wanted {
            true => self.switched.contains(flag) || story.flags.contains(&flag.into()),
            false => !self.stuck.contains(flag),
        })
    }

    /// Whether the thing with this index may be used, opened or set going.
    pub fn may_use(&self, thing: usize) -> bool {
        self.things[thing].1
    }

    /// Whether the party gets near enough to use a thing, whatever its flags say.
    pub fn gets_to(&self, thing: usize) -> bool {
        let (at, _) = self.things[thing];
        match self.level.things[thing].is {
            InteractableKind::Gate => true,
            InteractableKind::Platform { .. } => self.is_live,
            InteractableKind::Brazier { .. } | InteractableKind::Brambles => {
                self.reach.can_ignite(at)
            }
            InteractableKind::Plate { .. } => {
                self.trodden.contains(&at) || self.reach.comes_within(at, 0)
            }
            InteractableKind::Crystal { .. }
            | InteractableKind::Altar { .. }
            | InteractableKind::Lever { .. } => self.reach.can_use(at),
            InteractableKind::Door { .. } | InteractableKind::Person { .. } => {
                self.is_calm && self.reach.can_use(at)
            }
        }
    }

    /// Returns the indices of the lines that may be said for an id. A line with no flags hides
    /// those after it.
    pub fn lines_for(&self, id: &Id<DialogueLine>, story: &StoryOutlook) -> Vec<usize> {
        let (all, dialogue) = (&self.lines[id], &self.level.dialogue);
        let last = all.iter().position(|&i| dialogue[i].when.is_empty());
        let shown = all
            .iter()
            .copied()
            .take(last.map_or(all.len(), |last| last + 1));
        shown
            .filter(|&i| self.may_hold(&dialogue[i].when, story))
            .collect()
    }

    /// Whether the line with this index may be said.
    pub fn may_say(&self, line: usize) -> bool {
        self.left.contains(&(line, None))
    }

    fn use_things(&mut self, story: &mut StoryOutlook) {
        for (i, thing) in self.level.things.iter().enumerate() {
            let is_unlocked = match thing.is {
                _ if self.may_use(i) => continue,
                InteractableKind::Plate { .. } => true,
                InteractableKind::Gate if thing.when.is_empty() => false,
                InteractableKind::Gate
                | InteractableKind::Crystal { .. }
                | InteractableKind::Altar { .. }
                | InteractableKind::Lever { .. }
                | InteractableKind::Brazier { .. }
                | InteractableKind::Brambles
                | InteractableKind::Platform { .. }
                | InteractableKind::Door { .. }
                | InteractableKind::Person { .. } => self.may_hold(&thing.when, story),
            };
            if is_unlocked && self.gets_to(i) {
                self.use_thing(i, story);
            }
        }
    }

    fn use_thing(&mut self, i: usize, story: &mut StoryOutlook) {
        let thing = &self.level.things[i];
        (self.things[i].1, self.has_changed) = (true, true);
        self.switched.extend(thing.is.sets().map(Id::as_str));
        story
            .skills
            .extend(thing.is.reward().and_then(Reward::skill));
        match &thing.is {
            InteractableKind::Lever { sets } | InteractableKind::Plate { sets } => {
                _ = self.stuck.remove(sets.as_str())
            }
            InteractableKind::Gate
            | InteractableKind::Brambles
            | InteractableKind::Platform { .. } => self.reach.open(&thing.cells()),
            InteractableKind::Person { talk } => _ = self.cued.insert(talk),
            InteractableKind::Crystal { .. }
            | InteractableKind::Altar { .. }
            | InteractableKind::Brazier { .. }
            | InteractableKind::Door { .. } => {}
        }
    }

    fn fire_triggers(&mut self, story: &mut StoryOutlook) {
        for (i, trigger) in self.level.triggers.iter().enumerate() {
            if !self.fired[i]
                && self.may_hold(&trigger.when, story)
                && trigger
                    .at
                    .is_none_or(|at| self.reach.comes_within(at, trigger.radius))
            {
                self.fired[i] = true;
                self.run(&trigger.deeds, story);
            }
        }
    }

    fn say_lines(&mut self, story: &mut StoryOutlook) {
        let mut open: Vec<_> = self.cued.iter().copied().collect();
        while let Some(id) = open.pop() {
            for i in self.lines_for(id, story) {
                let line = &self.level.dialogue[i];
                let may_offer_no_choice = !line.always_offers_a_choice();
                let mut ways = vec![(
                    None,
                    &line.deeds,
                    line.next.as_ref().filter(|_| may_offer_no_choice),
                )];
                for (j, choice) in line.choices.iter().enumerate() {
                    if self.may_hold(&choice.when, story) {
                        ways.push((Some(j), &choice.deeds, choice.next.as_ref()));
                    }
                }
                for (choice, deeds, next) in ways {
                    if self.left.insert((i, choice)) {
                        self.run(deeds, story);
                        open.extend(next.filter(|&next| self.cued.insert(next)));
                    }
                }
            }
        }
    }

    fn run(&mut self, deeds: &'a [ScriptAction], story: &mut StoryOutlook) {
        self.has_changed = true;
        for action in deeds {
            match action {
                ScriptAction::Set(flag) | ScriptAction::Unlock(flag) => {
                    _ = story.flags.insert(flag.clone())
                }
                ScriptAction::Clear(flag) => _ = self.stuck.remove(flag.as_str()),
                ScriptAction::Open(gate) => self.use_thing(self.level.thing_on(*gate), story),
                ScriptAction::Walk { person, to } => {
                    self.send_person(self.level.thing_on(*person), *to)
                }
                ScriptAction::Give(reward) => story.skills.extend(reward.clone().skill()),
                ScriptAction::Talk(line) => _ = self.cued.insert(line),
                ScriptAction::Fight(enemies) => enemies
                    .iter()
                    .for_each(|group| self.expect_wanderer(group.at)),
                ScriptAction::Win => self.may_win = true,
                ScriptAction::Send { unit, to } => {
                    let sent = self
                        .level
                        .units
                        .iter()
                        .filter(|ally| ally.label.as_ref() == Some(unit));
                    sent.filter_map(|ally| ally.thing)
                        .for_each(|thing| self.send_person(thing, *to));
                }
                ScriptAction::Lose
                | ScriptAction::Damage { .. }
                | ScriptAction::Status { .. }
                | ScriptAction::Cure { .. } => {}
            }
        }
    }

    fn send_person(&mut self, person: usize, to: Cell) {
        if !self.is_live {
            return;
        }
        let (from, is_met) = self.things[person];
        self.reach.open(&[from]);
        self.expect_wanderer(from);
        // The person may be met at either end, so the end that the party gets to is kept.
        if !is_met && !self.reach.can_use(from) {
            self.things[person].0 = to;
        }
    }
}
