//! The statistics that `sim` gathers from each run, and the tables that it makes of them.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use crate::ai::AiCounters;
use crate::campaign::HeadlessSession;
use crate::content::{Id, Side, Skill};
use crate::site::CurrentLevel;
use crate::tactics::{Battlefield, Outcome, Verdict};

#[derive(Default, Serialize)]
pub(super) struct RunStats {
    seed: u64,
    pub outcome: &'static str,
    /// Why the run is unfinished, if it is.
    pub reason: Option<String>,
    pub rounds: u32,
    /// How many of `rounds` passed with no enemy alert.
    rounds_explored: u32,
    pub hash: String,
    enemies: usize,
    leaders: usize,
    /// The damage that the heroes took, burning included.
    damage_taken: u64,
    #[serde(flatten)]
    pub counters: AiCounters,
    battles: Vec<BattleStats>,
    /// How often the heroes used each skill.
    skills: BTreeMap<Id<Skill>, u32>,
    /// The damage that each of the heroes' skills dealt to enemies, and that all else did.
    damage_by_skill: BTreeMap<Id<Skill>, u64>,
    other_damage: u64,
    /// The turns that heroes had once a fight was joined, and those in which they used no skill.
    hero_turns: u32,
    idle_turns: u32,
    #[serde(skip)]
    is_joined: bool,
    #[serde(skip)]
    last_skill: Id<Skill>,
    #[serde(skip)]
    heroes: u32,
    #[serde(skip)]
    explored_before: u32,
}

#[derive(Serialize)]
struct BattleStats {
    level: String,
    outcome: &'static str,
    /// The rounds that were fought, without those of exploring.
    rounds: u32,
    damage_taken: u64,
}

pub(super) fn word_for(verdict: Option<Verdict>) -> &'static str {
    match verdict {
        Some(Verdict::Victory) => "victory",
        Some(Verdict::Defeat) => "defeat",
        None => "unfinished",
    }
}

impl RunStats {
    pub fn new(seed: u64) -> Self {
        Self {
            seed,
            ..Self::default()
        }
    }

    /// Counts the heroes' turns, as the party is about to end its own.
    pub fn record_turn(&mut self, field: &Battlefield) {
        for hero in field.heroes().filter(|_| self.is_joined) {
            self.hero_turns += 1;
            self.idle_turns += u32::from(!hero.has_acted);
        }
    }

    /// Adds one step's outcomes to the statistics.
    pub fn record_step(&mut self, session: &HeadlessSession, outcomes: &[Outcome]) {
        let Some(field) = session.field() else { return };
        for outcome in outcomes {
            if let Outcome::Began(opening) = outcome {
                self.heroes = opening.heroes().count() as u32;
                self.explored_before = self.rounds_explored;
                self.is_joined = false;
                self.enemies += opening.enemies().count();
                self.leaders += opening.enemies().filter(|unit| unit.is_leader()).count();
                let level = session.world().resource::<CurrentLevel>().name.clone();
                self.battles.push(BattleStats {
                    level,
                    outcome: word_for(None),
                    rounds: 0,
                    damage_taken: 0,
                });
            }
            let battle = self
                .battles
                .last_mut()
                .expect("a battle's first outcome is its beginning");
            if battle.outcome == word_for(None) {
                battle.rounds = field.round_of_battle();
            }
            match outcome {
                &Outcome::Damaged { unit, amount, .. } if unit.0 < self.heroes => {
                    self.is_joined = true;
                    self.damage_taken += u64::from(amount);
                    battle.damage_taken += u64::from(amount);
                }
                Outcome::UsedSkill { unit, skill, .. } if unit.0 < self.heroes => {
                    *self.skills.entry(skill.clone()).or_default() += 1;
                    self.last_skill = skill.clone();
                }
                &Outcome::Damaged {
                    unit, amount, by, ..
                } if field[unit].side == Side::Enemy => {
                    self.is_joined = true;
                    *match by.filter(|by| by.0 < self.heroes) {
                        Some(_) => self
                            .damage_by_skill
                            .entry(self.last_skill.clone())
                            .or_default(),
                        None => &mut self.other_damage,
                    } += u64::from(amount);
                }
                &Outcome::Ended(verdict) => battle.outcome = word_for(Some(verdict)),
                _ => {}
            }
        }
        self.rounds_explored = self.explored_before + field.exploration_rounds;
    }
}

pub(super) fn tables(runs: &[RunStats]) -> String {
    let mut tables = vec![by_run(runs)];
    tables.extend(
        runs.iter()
            .any(|run| run.battles.len() > 1)
            .then(|| by_level(runs)),
    );
    tables.extend(
        runs.iter()
            .any(|run| !run.skills.is_empty())
            .then(|| by_skill(runs)),
    );
    let reason = |run: &RunStats| {
        Some(format!(
            "seed {} is unfinished: {}\n",
            run.seed,
            run.reason.as_ref()?
        ))
    };
    tables.extend(
        Some(runs.iter().filter_map(reason).collect::<String>()).filter(|lines| !lines.is_empty()),
    );
    let won = runs.iter().filter(|run| run.outcome == "victory").count();
    let (rounds, damage) = (
        mean(runs, |run| run.rounds.into()),
        mean(runs, |run| run.damage_taken as f64),
    );
    tables.push(format!(
        "won {won} of {}; on average {rounds:.1} rounds and {damage:.0} damage taken",
        runs.len()
    ));
    tables.join("\n")
}

fn mean<T>(items: &[T], value: impl Fn(&T) -> f64) -> f64 {
    items.iter().map(value).sum::<f64>() / items.len() as f64
}

fn by_run(runs: &[RunStats]) -> String {
    let mut text = "  seed  outcome     rounds  enemies  leaders  damage taken\n".to_owned();
    for RunStats {
        seed,
        outcome,
        rounds,
        enemies,
        leaders,
        damage_taken,
        ..
    } in runs
    {
        text += &format!(
            "{seed:>6}  {outcome:<10}  {rounds:>6}  {enemies:>7}  {leaders:>7}  {damage_taken:>12}\n"
        );
    }
    text
}

/// Makes the table of levels, in the order that they were first met.
fn by_level(runs: &[RunStats]) -> String {
    let mut levels: Vec<Vec<&BattleStats>> = Vec::new();
    for battle in runs.iter().flat_map(|run| &run.battles) {
        match levels.iter_mut().find(|same| same[0].level == battle.level) {
            Some(same) => same.push(battle),
            None => levels.push(vec![battle]),
        }
    }
    let mut text = format!("{:<28}  fought    won  rounds  damage taken\n", "level");
    for same in levels {
        let (level, fought) = (&same[0].level, same.len());
        let won = same
            .iter()
            .filter(|battle| battle.outcome == "victory")
            .count();
        let (rounds, damage) = (
            mean(&same, |it| it.rounds.into()),
            mean(&same, |it| it.damage_taken as f64),
        );
        text += &format!("{level:<28}  {fought:>6}  {won:>5}  {rounds:>6.1}  {damage:>12.0}\n");
    }
    text
}

fn by_skill(runs: &[RunStats]) -> String {
    let sum = |value: &dyn Fn(&RunStats) -> u64| runs.iter().map(value).sum::<u64>() as f64;
    let all_damage =
        sum(&|run| run.other_damage + run.damage_by_skill.values().sum::<u64>()).max(1.0);
    let skills: BTreeSet<_> = runs.iter().flat_map(|run| run.skills.keys()).collect();
    let mut text = format!("{:<28}  uses a run  of all damage\n", "skill");
    for skill in skills {
        let uses =
            sum(&|run| run.skills.get(skill).copied().unwrap_or(0).into()) / runs.len() as f64;
        let share =
            100.0 * sum(&|run| run.damage_by_skill.get(skill).copied().unwrap_or(0)) / all_damage;
        text += &format!("{:<28}  {uses:>10.1}  {share:>12.0}%\n", skill.as_str());
    }
    let (idle, turns) = (
        sum(&|run| run.idle_turns.into()),
        sum(&|run| run.hero_turns.into()),
    );
    if turns > 0.0 {
        text += &format!(
            "heroes used no skill in {:.0}% of their turns\n",
            100.0 * idle / turns
        );
    }
    text
}
