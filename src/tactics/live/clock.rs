//! The live clock, and the switch between it and the turn clock.

use crate::content::{Combat, Side};
use crate::step::Ticks;
use crate::tactics::turns::movement::MoveHistory;
use crate::tactics::turns::rounds::HORDE_DELAY;
use crate::tactics::{Battlefield, Motion, Outcome, Phase, Resolver, Unit};

impl Unit {
    /// Restores a unit's move and action. On the live clock everyone may move, and may act after
    /// recovering from the last skill.
    pub(in crate::tactics) fn restore_actions(&mut self, now: Ticks) {
        let recovered = (1, now < self.motion.recovered_at);
        // Writing to every unit of a sleeping horde would be most of a tick's cost.
        if (self.moves_left, self.has_acted) != recovered {
            (self.moves_left, self.has_acted) = recovered;
        }
    }
}

impl Battlefield {
    /// Whether this live tick is the last, because a pack was alerted in it.
    pub fn turns_are_due(&self) -> bool {
        self.phase == Phase::Live && self.combat == Combat::Turns && self.is_anyone_alert()
    }

    /// Whether this step is a round's last, on either clock.
    pub fn round_is_ending(&self) -> bool {
        match self.phase {
            // The turns begin with a new round, and cut short the one that is under way.
            Phase::Live if self.turns_are_due() => !self.now.0.is_multiple_of(Ticks::ROUND.0),
            Phase::Live => (self.now.0 + 1).is_multiple_of(Ticks::ROUND.0),
            phase => phase == Phase::HordeStrikes,
        }
    }

    pub(in crate::tactics) fn restore_actions(&mut self) {
        let now = self.now;
        self.living_mut().for_each(|unit| unit.restore_actions(now));
    }

    /// Whether there is nothing to take turns with. A wave that is about to land counts as
    /// something.
    pub fn is_calm(&self) -> bool {
        !self.is_anyone_alert() && self.announced_waves().next().is_none()
    }
}

impl Resolver<'_> {
    /// Advances whichever clock is running, at the end of a step.
    pub(in crate::tactics) fn advance_clock(&mut self) {
        match self.field.phase {
            Phase::Live if self.field.turns_are_due() => self.begin_turns(),
            Phase::Live => self.tick(),
            Phase::AlliesAdvance
            | Phase::AlliesStrike
            | Phase::HordeAdvances
            | Phase::HordeStrikes => self.next_phase(),
            Phase::Party | Phase::Over(_) => {}
        }
        if self.field.phase == Phase::Party && self.field.is_calm() {
            self.end_turns();
        }
    }

    fn begin_turns(&mut self) {
        let is_chosen = self.field.has_struck_first();
        // Each unit holds a cell of its own on the live clock too, so there is always one to settle
        // on.
        for unit in self.field.living_mut() {
            unit.snap_to_cell();
            unit.motion = Motion::default();
        }
        self.outcomes.push(Outcome::TurnsBegan);
        if self.field.round_is_ending() {
            self.end_round();
            if self.field.phase.is_over() {
                return;
            }
            self.count_exploration_round();
            self.begin_phase(Phase::Party, Side::Party, Ticks::rounds(self.field.round()));
            self.outcomes.extend(self.field.announcements());
        } else {
            self.field.phase = Phase::Party;
        }
        self.field.give_first_turn();
        self.field.turn_shields(self.content);
        if is_chosen {
            self.field.offer_deployment(self.content);
        }
    }

    fn end_turns(&mut self) {
        self.field.phase = Phase::Live;
        self.field.deployment.clear();
        self.field.history = MoveHistory::default();
        self.outcomes.push(Outcome::TurnsEnded);
        self.field.restore_actions();
    }

    fn tick(&mut self) {
        let new_round = self.field.round_is_ending();
        if new_round {
            self.check_victory_or_defeat();
            self.end_round();
            if self.field.phase.is_over() {
                return;
            }
            if !self.field.is_anyone_alert() {
                self.count_exploration_round();
            }
        }
        self.field.now = self.field.now + Ticks(1);
        self.expire_effects();
        // Each side burns and reacts at the moment that its phase would begin.
        if new_round {
            let (round, side) = (self.field.round(), Side::Party);
            self.outcomes.push(Outcome::PhaseBegan { round, side });
            self.outcomes.extend(self.field.announcements());
            self.start_phase_of(Side::Party);
            self.start_phase_of(Side::Ally);
        } else if self.field.now.0 % Ticks::ROUND.0 == HORDE_DELAY.0 {
            self.start_phase_of(Side::Object);
            self.start_phase_of(Side::Enemy);
        }
        for side in [Side::Party, Side::Ally, Side::Object, Side::Enemy] {
            self.resolve_telegraphs(side);
        }
        self.reach_checkpoints(&self.field.heroes().map(Unit::cell).collect::<Vec<_>>());
        if self
            .field
            .led_hero
            .is_some_and(|led| !self.field[led].is_alive())
        {
            let successor = self.field.heroes().next().map(|hero| hero.id);
            self.field.led_hero = successor;
        }
    }

    /// Counts a round of exploring, and delays the waves by it. Otherwise a player who stopped to
    /// read would find every wave on the field. Waves are not delayed where only time or a wave can
    /// move the level on.
    fn count_exploration_round(&mut self) {
        let field = &mut *self.field;

        let timed = field.is_timed();
        let is_stalled = || field.waves_to_come() > 0 && field.are_enemies_sealed(self.content);
        let is_awaited = !field.is_for_roaming()
            || field.awaits_a_round()
            || field.waves_to_come() > field.announced_waves().count();
        if !timed && (field.required_enemies().next().is_some() || !is_awaited) && !is_stalled() {
            field.exploration_rounds += 1;
            field.delay_waves();
        }
    }
}
