//! `barrowmarch sim`: the real game, played by the bot or by nobody.

use std::path::PathBuf;

use clap::{Args, ValueEnum, value_parser};
use serde_json::json;

use super::stats::RunStats;
use super::trace::Trace;
use super::{
    CombatFlag, DataFlag, DifficultyFlag, Failure, RecordFlag, answer, open, stats, unfinished,
    with_ending,
};
use crate::ai::AiCounters;
use crate::campaign::{BotStyle, HeadlessSession, Recorder, RunFile};
use crate::campaign::{Order, Situation};
use crate::content::{LoadedScenario, write_atomic};
use crate::tactics::BattleOrder;

#[derive(Args)]
pub(crate) struct SimCommand {
    /// A level or a world
    path: PathBuf,
    /// The first run's seed. Each further run uses the next
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// How many runs to play
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u64).range(1..))]
    runs: u64,
    /// Stop a run after this many rounds, over all its battles. In real time a round is 1.5 seconds
    #[arg(long, value_name = "N", default_value_t = 500, value_parser = value_parser!(u32).range(1..=1_000_000))]
    rounds: u32,
    /// Who plays the heroes
    #[arg(long, value_enum, default_value_t = PartyArg::Bot)]
    party: PartyArg,
    #[command(flatten)]
    combat: CombatFlag,
    #[command(flatten)]
    difficulty: DifficultyFlag,
    /// Write all that happens in battle to this file, one JSON object a line
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    #[command(flatten)]
    record: RecordFlag,
    /// Write the run to this file, for `replay`
    #[arg(long, value_name = "FILE.replay.ron", value_parser = with_ending("replay.ron"), conflicts_with = "runs")]
    replay: Option<PathBuf>,
    #[command(flatten)]
    data: DataFlag,
    /// Print one JSON value
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum PartyArg {
    /// Plays to win
    Bot,
    /// Keeps to the ground where it began, while it is outnumbered
    Hold,
    /// Goes out to meet the enemy, careless of its slots
    Rush,
    /// Does nothing
    Idle,
    /// Gets out of reach where it can, and attacks only from there
    Perch,
    /// Only runs away
    Flee,
}

impl SimCommand {
    pub fn run(self) -> Result<(), Failure> {
        let loaded = LoadedScenario {
            combat: self.combat.choice(),
            difficulty: self.difficulty.choice(),
            ..open(&self.path)?
        };
        let (mut session, recorder) = (HeadlessSession::idle(), Recorder::default());
        recorder.save_on_panic(self.data.folder());
        session.world_mut().insert_resource(recorder);
        if let Some(csv) = self.record.create()? {
            session.world_mut().insert_resource(csv);
        }
        let mut trace = self
            .trace
            .as_deref()
            .map(|file| Trace::create(file, &self.path))
            .transpose()?;
        let seeds = (0..self.runs).map(|k| self.seed.wrapping_add(k));
        let runs: Vec<RunStats> = seeds
            .map(|seed| self.play(&mut session, &loaded, seed, trace.as_mut()))
            .collect::<Result<_, _>>()?;
        trace.map(Trace::finish).transpose()?;
        RecordFlag::finish(session.world_mut())?;
        if let Some(path) = &self.replay {
            let replay = Recorder::replay_of(session.world()).expect("every run is recorded");
            write_atomic(path, replay.to_text().as_bytes())
                .map_err(|error| Failure::cannot_write(path, error))?;
        }
        answer(self.json, &json!({ "runs": runs }), || stats::tables(&runs))
    }

    fn play(
        &self,
        session: &mut HeadlessSession,
        loaded: &LoadedScenario,
        seed: u64,
        mut trace: Option<&mut Trace>,
    ) -> Result<RunStats, Failure> {
        let style = match self.party {
            PartyArg::Bot => Some(BotStyle::Fight),
            PartyArg::Hold => Some(BotStyle::Hold),
            PartyArg::Rush => Some(BotStyle::Rush),
            PartyArg::Perch => Some(BotStyle::Perch),
            PartyArg::Flee => Some(BotStyle::Flee),
            PartyArg::Idle => None,
        };
        session.world_mut().insert_resource(AiCounters::default());
        let mut run = RunStats::new(seed);
        let verdict = session.play_out(
            loaded,
            seed,
            style,
            self.rounds,
            |session, outcomes, next| {
                run.record_step(session, outcomes);
                let ends_the_turn = next == Some(&Order::Battle(BattleOrder::EndTurn));
                if let Some(field) = session.field().filter(|_| ends_the_turn) {
                    run.record_turn(field);
                }
                let Some(trace) = &mut trace else {
                    return Ok(());
                };
                outcomes
                    .iter()
                    .try_for_each(|outcome| trace.write(seed, outcome))?;
                let situation = ends_the_turn
                    .then(|| Situation::of(session.world()))
                    .flatten();
                situation.map_or(Ok(()), |situation| trace.write_forecast(seed, &situation))
            },
        )?;
        run.outcome = stats::word_for(verdict);
        run.reason = verdict
            .is_none()
            .then(|| unfinished::reason(session, self.rounds));
        run.rounds = session.rounds().min(self.rounds);
        run.hash = session.hash();
        run.counters = *session.world().resource();
        Ok(run)
    }
}
