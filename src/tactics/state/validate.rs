//! Validates a battlefield that was read from a save, which anyone may have edited. It fills in
//! what is missing, and checks all that the rules take for granted.

use std::sync::Arc;

use bevy::math::Vec2;

use crate::content::{Content, Id, Level, Report, Side, Spawn, WaveTiming, limits};
use crate::grid::{Cell, Grid};
use crate::step::Ticks;
use crate::tactics::triggers::LevelScript;
use crate::tactics::{Battlefield, Decider, Phase, StandingOrder, Target, Unit, UnitId};

/// The latest tick that a save may be at: two years of play, and far from overflowing.
const MAX_TICK: u32 = u32::MAX / 2;
/// How many cells a unit may be from the cell that it holds. A large friend's step can displace it
/// by that friend's size.
const MAX_OFFSET: f32 = 8.0;

impl Battlefield {
    /// Fills the fields that a save lacks, from `opening`, which is the same battle at its start,
    /// or else from each unit's kind.
    pub fn fill_missing(
        &mut self,
        lacks: impl Fn(&str) -> bool,
        opening: &Self,
        content: &Content,
    ) {
        let mut grid = Grid::clone(&opening.grid);
        for cell in opening
            .grid
            .cells()
            .filter(|_| !lacks("grid") && !lacks("grid.map"))
        {
            if grid.terrain(cell) != self.grid.terrain(cell) {
                grid.set_terrain(cell, self.grid.terrain(cell));
            }
            let has_heights = !lacks("grid.heights") && self.grid.contains(cell);
            if has_heights && grid.height(cell) != self.grid.height(cell) {
                grid.set_height(cell, self.grid.height(cell));
            }
        }
        self.grid = Arc::new(grid);
        let field = &mut *self;
        fill!(field, opening, lacks: combat, phase, home, checkpoints);
        if lacks("now") {
            self.now = Ticks::rounds(self.exploration_rounds.min(limits::ROUNDS));
        }

        // A telegraph that lost its skill would do nothing.
        self.telegraphs
            .retain(|telegraph| telegraph.skill != Id::default());

        let mut units = if lacks("units") { opening } else { &*self }
            .all_units()
            .to_vec();
        for (id, unit) in (0..).map(UnitId).zip(&mut units) {
            let lacks = |field: &str| lacks(&format!("units.{}.{field}", id.0));
            let lacks_own = |field: &str| lacks(&format!("character.{field}"));
            let spawned = opening
                .get(id)
                .filter(|it| lacks("character") || lacks_own("kind") || it.kind == unit.kind);
            let of_its_kind = || {
                let kind = content.units.get(&unit.kind)?;
                let side = if lacks("side") {
                    kind.default_side()
                } else {
                    unit.side
                };
                let spawn = Spawn::new(kind, side, unit.cell);
                Some(Unit::new(id, &spawn, content))
            };
            if let Some(usual) = spawned.cloned().or_else(of_its_kind) {
                fill!(unit, usual, lacks: id, character, side, mover, speed, cell, max_health, leader, banner, alert);
                fill!(unit, usual, lacks_own: kind, health, feats);
            }
            if lacks("position") || lacks("cell") {
                unit.position = unit.mover.position_on(unit.cell);
            }
        }
        self.replace_units(units);
    }

    /// Validates the battle, and gives it the script of its `level`. `path` is its field path in the file.
    pub fn validate(&mut self, path: &str, level: &Level, content: &Content, report: &mut Report) {
        (self.script, self._objective) = (LevelScript::of(level), None);
        let mut validator = BattleValidator {
            field: self,
            content,
            path,
            report,
        };
        let is_the_levels =
            (self.grid.size(), self.grid.rules()) == (level.grid.size(), level.grid.rules());
        validator.require(
            is_the_levels,
            "grid",
            "this is not the size of its level, or has other rules",
        );
        validator.clocks();
        validator.roster();
        for (i, unit) in self.all_units().iter().enumerate() {
            validator.unit(&format!("units.{i}"), unit);
        }
        validator.goals();
        validator.script(level);
        validator.telegraphs_and_hazards();
        if !validator.report.has_errors() {
            validator.require(
                self.can_undo_all(),
                "history",
                "these moves could not be taken back",
            );
        }
    }
}

/// Copies each of the named fields from `$usual`, if the file `$lacks` it.
macro_rules! fill {
    ($value:ident, $usual:ident, $lacks:ident: $($field:ident),+) => {
        $(if $lacks(stringify!($field)) {
            $value.$field.clone_from(&$usual.$field);
        })+
    };
}
pub(crate) use fill;

struct BattleValidator<'a> {
    field: &'a Battlefield,
    content: &'a Content,
    path: &'a str,
    report: &'a mut Report,
}

impl BattleValidator<'_> {
    fn at(&self, field: &str) -> String {
        format!("{}.{field}", self.path)
    }

    fn require(&mut self, holds: bool, field: &str, message: &str) -> bool {
        holds || self.report.require(holds, self.at(field), message)
    }

    fn at_most(&mut self, field: &str, value: u32, most: u32) {
        self.report.within(self.at(field), value, 0..=most);
    }

    fn on_map(&mut self, field: &str, cells: impl IntoIterator<Item = Cell>) {
        let are_on_it = cells.into_iter().all(|cell| self.field.grid.contains(cell));
        self.require(are_on_it, field, "this is outside the map");
    }

    fn is(&self, id: UnitId, side: Side) -> bool {
        self.field.get(id).is_some_and(|unit| unit.side == side)
    }

    fn clocks(&mut self) {
        let field = self.field;
        self.at_most("now", field.now.0, MAX_TICK);
        self.at_most("lull", field.exploration_rounds, field.round() - 1);
        let is_fought = field.phase.is_over() || field.heroes().next().is_some();
        self.require(
            is_fought,
            "phase",
            "no hero stands, so the battle must be over",
        );
        let is_led = field.led_hero.is_none_or(|led| self.is(led, Side::Party));
        self.require(is_led, "led", "this is no hero");
    }

    fn roster(&mut self) {
        let (field, heroes) = (self.field, self.field.party().count());
        let is_in_order = field.all_units()[heroes..]
            .iter()
            .all(|unit| unit.side != Side::Party);
        let is_a_party = is_in_order
            && (1..=2 * limits::HEROES).contains(&heroes)
            && field.party().any(|hero| !hero.is_guest);
        self.require(
            is_a_party,
            "units",
            "the units must begin with the heroes, and there must be some",
        );
        self.require(
            field.all_units().len() as u64 <= limits::UNITS,
            "units",
            "there are too many units",
        );
        self.require(
            field.home.len() == heroes,
            "home",
            "this must have a cell for each hero",
        );
        self.on_map("home", field.home.iter().copied());
        for (i, unit) in field.all_units().iter().enumerate() {
            self.require(
                unit.id.0 as usize == i,
                &format!("units.{i}.id"),
                "ids count up from 0",
            );
        }
    }

    fn unit(&mut self, path: &str, unit: &Unit) {
        let (field, content) = (self.field, self.content);
        let at = |name: &str| format!("{path}.{name}");
        unit.character
            .check(unit.side, &self.at(&at("character")), content, self.report);
        self.at_most(&at("speed"), unit.speed, limits::REACH);
        self.at_most(&at("moves_left"), unit.moves_left.into(), 2);
        // A banner, a relic or an easy game adds to a unit's health, so the limit is higher here.
        self.report.within(
            self.at(&at("max_health")),
            unit.max_health,
            1..=3 * limits::HEALTH,
        );
        self.at_most(&at("character.health"), unit.health, unit.max_health);
        self.on_map(&at("goes_to"), unit.goes_to);
        let is_a_direction = unit
            .facing
            .to_array()
            .iter()
            .all(|by| (-1..=1).contains(by));
        self.require(is_a_direction, &at("facing"), "this is no direction");
        for status in &unit.statuses {
            content
                .statuses
                .resolve(&status.id, self.at(&at("statuses")), self.report);
            self.report
                .within(self.at(&at("statuses.doses")), status.stacks, 1..=100);
        }
        let is_led = match field.get(unit.leader) {
            Some(leader) if unit.side == Side::Enemy => leader.is_leader(),
            _ => unit.leader == unit.id,
        };
        self.require(is_led, &at("leader"), "this is no leader of its own side");
        self.on_map(&at("sighting"), unit.sighting.map(|sighting| sighting.cell));
        if let Some(patrol) = &unit.patrol {
            self.on_map(&at("patrol"), patrol.stops.iter().copied());
            self.require(
                patrol.next < patrol.stops.len(),
                &at("patrol"),
                "it has no such stop",
            );
        }
        self.body(path, unit);
        self.motion(&at("motion"), unit);
    }

    fn body(&mut self, path: &str, unit: &Unit) {
        let (field, cell) = (self.field, &format!("{path}.cell"));
        let largest = if unit.side == Side::Enemy {
            limits::BODY
        } else {
            1
        };
        let size = self.at(&format!("{path}.mover.size"));
        if !self.report.within(size, unit.mover.size, 1..=largest)
            || !self.require(
                field.grid.contains(unit.cell),
                cell,
                "this is outside the map",
            )
        {
            return;
        }
        if unit.is_alive() {
            let is_alone = unit
                .footprint()
                .all(|part| field.holder_of(part) == Some(unit.id));
            match field.grid.why_cannot_stand(unit.cell, unit.mover) {
                Some(fault) => self.require(false, cell, &fault),
                None => self.require(is_alone, cell, "another unit stands here too"),
            };
        }
        let slack = if unit.altitude().is_some() {
            limits::MAP_SIDE as f32
        } else {
            MAX_OFFSET
        };
        let is_near = unit.offset().abs().cmple(Vec2::splat(slack)).all();
        self.require(
            is_near,
            &format!("{path}.position"),
            "this is far from the unit's cell",
        );
    }

    fn motion(&mut self, path: &str, unit: &Unit) {
        let motion = &unit.motion;
        let is_finite = motion.waypoints.iter().all(|point| point.is_finite());
        self.require(is_finite, path, "a course must be made of numbers");
        let waypoints = motion
            .waypoints
            .iter()
            .map(|&point| Cell::containing(point));
        let goal = match &motion.standing_order {
            Some(
                StandingOrder::WalkTo(cell)
                | StandingOrder::Approach { at: cell, .. }
                | StandingOrder::Use {
                    target: Target::Cell(cell),
                    ..
                },
            ) => Some(*cell),
            _ => None,
        };
        self.on_map(
            path,
            waypoints
                .chain(motion.target_slot)
                .chain(motion.post)
                .chain(goal),
        );
        if let Some(StandingOrder::Approach { range, .. }) = motion.standing_order {
            self.at_most(&format!("{path}.errand.range"), range, limits::REACH);
        }
        if let Some(control) = &motion.direct_control {
            let air = control
                .kinematics
                .air
                .map_or([0.0; 3], |air| [air.height, air.rise, air.grace]);
            let mut numbers = air
                .into_iter()
                .chain(control.kinematics.velocity.to_array());
            let is_valid = unit.side == Side::Party
                && control.controls.are_valid()
                && numbers.all(|it| it.abs() <= 1000.0);
            self.require(
                is_valid,
                &format!("{path}.drive"),
                "no hero could move like this",
            );
            self.on_map(
                path,
                control.marker.into_iter().flat_map(|jump| [jump.0, jump.1]),
            );
        }
        if let Some(StandingOrder::Use { skill, .. }) = &motion.standing_order {
            self.require(
                self.content.units.get(&unit.kind).is_none() || unit.knows(skill, self.content),
                path,
                "the unit does not know the skill of its errand",
            );
        }
        let step = motion.oscillation.last_step.to_array();
        let is_a_step = step
            .iter()
            .all(|by| by.unsigned_abs() as usize <= limits::MAP_SIDE);
        self.require(is_a_step, path, "`last_step` is longer than the map");
        self.at_most(
            &format!("{path}.wavering.turnabouts"),
            motion.oscillation.reversals,
            MAX_TICK,
        );
    }

    fn goals(&mut self) {
        let field = self.field;
        let checkpoints = field.checkpoints.ahead.iter().copied();
        self.on_map("checkpoints", checkpoints.chain(field.checkpoints.last));
        self.on_map(
            "jumps",
            field.jumps.iter().flat_map(|jump| [jump.0, jump.1]),
        );
        self.on_map("entered", field.entered.iter().map(|&(_, cell)| cell));
        let are_units = field.entered.iter().all(|&(id, _)| field.get(id).is_some());
        self.require(are_units, "entered", "there is no such unit");
        self.on_map("deployment", field.deployment.iter().copied());
        self.on_map("openable", field.openable.iter().copied());
        self.on_map("filled", field.solid_cells.iter().copied());

        for (i, wave) in field.waves.iter().enumerate() {
            let path = &format!("waves.{i}");
            match wave.when {
                WaveTiming::Round(round) => self.at_most(&format!("{path}.when"), round, MAX_TICK),
                WaveTiming::Entering { at, radius } => {
                    self.on_map(path, [at]);
                    self.at_most(&format!("{path}.when.radius"), radius, limits::REACH);
                }
            }
            for entry in &wave.enemies {
                self.on_map(path, [entry.at]);
                self.content
                    .resolve_kind(&entry.kind, Side::Enemy, self.at(path), self.report);
                self.report.within(
                    self.at(&format!("{path}.count")),
                    entry.count,
                    0..=limits::UNITS,
                );
            }
        }
    }

    fn script(&mut self, level: &Level) {
        let (field, progress) = (self.field, &self.field.progress);
        let waits = |&i: &usize| {
            level
                .triggers
                .get(i)
                .is_some_and(|trigger| trigger.on.is_some())
        };
        self.require(
            field.armed_triggers.iter().all(waits),
            "armed_triggers",
            "the level has no such trigger",
        );
        let mut objectives = progress
            .met
            .iter()
            .chain(&progress.failed)
            .chain(progress.rounds_held.keys());
        let has_decider = match progress.decided_by {
            Some(Decider::Objective(i)) => i < level.objectives.len(),
            Some(Decider::Trigger(i)) => i < level.triggers.len(),
            Some(
                Decider::Dialogue | Decider::PartyFell | Decider::Stalemate | Decider::Stranded,
            )
            | None => true,
        };
        self.require(
            has_decider && objectives.all(|&i| i < level.objectives.len()),
            "progress",
            "the level has no such objective or trigger",
        );
        let is_a_talker = |thing: usize| thing < level.things.len() && level.is_an_ally(thing);
        self.require(
            field
                .all_units()
                .iter()
                .filter_map(|unit| unit.thing)
                .all(is_a_talker),
            "units",
            "the level has no such ally to talk to",
        );
    }

    fn telegraphs_and_hazards(&mut self) {
        let (field, content) = (self.field, self.content);
        for (i, telegraph) in field.telegraphs.iter().enumerate() {
            let path = &format!("marks.{i}");
            self.require(
                field.get(telegraph.user).is_some(),
                path,
                "there is no such `user`",
            );
            self.on_map(
                path,
                telegraph
                    .cells
                    .iter()
                    .copied()
                    .chain([telegraph.from, telegraph.at]),
            );
            let skill = content
                .skills
                .resolve(&telegraph.skill, self.at(path), self.report);

            let can_wait = skill.is_none_or(|skill| skill.movements().next().is_none());
            self.require(can_wait, path, "this skill cannot be marked ahead");
        }
        for (i, hazard) in field.hazards.iter().enumerate() {
            let path = &format!("hazards.{i}");
            self.on_map(path, [hazard.cell]);
            content
                .statuses
                .resolve(&hazard.status, self.at(path), self.report);
            self.at_most(&format!("{path}.rounds"), hazard.rounds, limits::ROUNDS);
        }
    }
}

impl Battlefield {
    fn can_undo_all(&self) -> bool {
        let (mut field, moves) = (self.clone(), self.history.moves());
        let undo = |&(id, cell): &(UnitId, Cell)| {
            let hero = field.heroes().find(|hero| hero.id == id);
            let is_free = hero.is_some_and(|hero| {
                field.grid.carries(cell, hero.mover) && field.obstructing(hero, cell).is_none()
            });
            is_free.then(|| field.teleport(id, cell)).is_some()
        };
        match self.phase {
            Phase::Over(_) => true,
            Phase::Party => moves.len() <= 2 * self.home.len() && moves.iter().rev().all(undo),
            _ => moves.is_empty(),
        }
    }
}
