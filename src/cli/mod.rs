//! The command line: one file for each subcommand.

mod bake;
mod check;
mod generate;
mod inspect;
mod new;
mod pack;
mod play;
mod replay;
mod shot;
mod sim;
mod stats;
mod trace;
mod unfinished;

use std::ffi::OsString;
use std::fmt::Display;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use bevy::prelude::World;
use clap::{Args, Parser, Subcommand, ValueEnum};
use serde::Serialize;

use crate::campaign::{CsvRecorder, DataFolder};
use crate::content::{Combat, Diagnostics, Difficulty, Level, LoadedScenario, Scenario, printable};

/// A tactics and overworld game. With no command, it plays the campaign or the file at PATH.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    play: play::PlayCommand,
}

#[derive(Subcommand)]
enum Command {
    /// Write a commented, playable level or world to start from
    New(new::NewCommand),
    /// Write a long march or a battle from a seed
    #[command(subcommand)]
    Generate(generate::GenerateCommand),
    /// Open the editors for levels, worlds and assets
    Edit(play::EditCommand),
    /// Report every mistake in levels, worlds and folders
    Check(check::CheckCommand),
    /// Write a level as a compact binary file, with its grid baked
    Bake(bake::BakeCommand),
    /// Check a campaign, and write it with all that it needs as one zip
    Pack(pack::PackCommand),
    /// Watch a recorded run, or verify it
    Replay(replay::ReplayCommand),
    /// Ask about a level's terrain or a world's roads
    #[command(subcommand)]
    Inspect(inspect::InspectCommand),
    /// Play a level or a whole world without a window
    Sim(sim::SimCommand),
    /// Render a level or a world to a picture
    Shot(shot::ShotCommand),
}

#[derive(Args)]
struct CombatFlag {
    /// The clock that every fight is on [default: as each level says]
    #[arg(long, value_enum)]
    combat: Option<CombatArg>,
}

#[derive(Clone, Copy, ValueEnum)]
enum CombatArg {
    Turns,
    Live,
}

impl CombatFlag {
    fn choice(&self) -> Option<Combat> {
        self.combat.map(|clock| match clock {
            CombatArg::Turns => Combat::Turns,
            CombatArg::Live => Combat::Live,
        })
    }
}

#[derive(Args)]
struct DifficultyFlag {
    /// The health of heroes and allies, and how fast a world's packs grow
    #[arg(long, value_enum, default_value_t = DifficultyArg::Normal)]
    difficulty: DifficultyArg,
}

#[derive(Clone, Copy, ValueEnum)]
enum DifficultyArg {
    Easy,
    Normal,
    Hard,
}

impl DifficultyFlag {
    fn choice(&self) -> Difficulty {
        match self.difficulty {
            DifficultyArg::Easy => Difficulty::Easy,
            DifficultyArg::Normal => Difficulty::Normal,
            DifficultyArg::Hard => Difficulty::Hard,
        }
    }
}

#[derive(Args)]
struct DataFlag {
    /// The folder for saves, replays, settings and your own levels [default: the platform's data
    /// folder]
    #[arg(
        long,
        value_name = "DIR",
        env = "BARROWMARCH_DATA",
        hide_env_values = true
    )]
    data: Option<OsString>,
}

impl DataFlag {
    fn folder(&self) -> DataFolder {
        // An empty environment variable counts as unset.
        DataFolder::new(
            self.data
                .clone()
                .filter(|path| !path.is_empty())
                .map(PathBuf::from),
        )
    }
}

#[derive(Args)]
struct RecordFlag {
    /// Write the party's and the battle's figures over time to this file, for a spreadsheet
    #[arg(long, value_name = "FILE.csv", value_parser = with_ending("csv"))]
    record: Option<PathBuf>,
}

impl RecordFlag {
    fn create(&self) -> Result<Option<CsvRecorder>, Failure> {
        self.record
            .as_deref()
            .map(CsvRecorder::create)
            .transpose()
            .map_err(Failure::new)
    }

    fn finish(world: &mut World) -> Result<(), Failure> {
        let fault = world
            .get_resource_mut::<CsvRecorder>()
            .and_then(|mut csv| csv.take_error());
        fault.map_or(Ok(()), |fault| Err(Failure::new(fault)))
    }
}

/// Makes a parser for the path of an output file. Requiring `ending` keeps a slip from writing over
/// a level.
fn with_ending(ending: &'static str) -> impl Fn(&str) -> Result<PathBuf, String> + Clone {
    move |text| {
        let has_it = text.to_lowercase().ends_with(&format!(".{ending}"));
        has_it
            .then(|| text.into())
            .ok_or(format!("its name must end in .{ending}"))
    }
}

/// Why a command ends with status 1. The text goes to standard error as it is.
struct Failure(String);

impl Failure {
    fn new(message: impl Display) -> Self {
        Self(format!("error: {message}\n"))
    }

    fn cannot_write(path: &Path, error: io::Error) -> Self {
        Self::new(format!("cannot write {}: {error}", path.display()))
    }
}

/// Runs the game, or the command that the process's arguments name.
///
/// The status is 0 for success, 1 for bad input or a failed check, and 2 for a wrong call.
pub fn run() -> ExitCode {
    let cli = Cli::parse();
    let result = match cli.command {
        None => cli.play.run(),
        Some(Command::New(new)) => new.run(),
        Some(Command::Generate(generate)) => generate.run(),
        Some(Command::Edit(edit)) => edit.run(),
        Some(Command::Check(check)) => check.run(),
        Some(Command::Bake(bake)) => bake.run(),
        Some(Command::Pack(pack)) => pack.run(),
        Some(Command::Replay(replay)) => replay.run(),
        Some(Command::Inspect(inspect)) => inspect.run(),
        Some(Command::Sim(sim)) => sim.run(),
        Some(Command::Shot(shot)) => shot.run(),
    };
    result.map_or_else(
        |Failure(message)| {
            eprint!("{}", printable(&message));
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn open(path: &Path) -> Result<LoadedScenario, Failure> {
    reporting(|diagnostics| LoadedScenario::open(path, diagnostics))
}

fn open_level(path: &Path) -> Result<Arc<Level>, Failure> {
    match open(path)?.scenario {
        Scenario::Level(level) => Ok(level),
        Scenario::World(_) => Err(Failure::new(format!(
            "{} is a world, and this needs a level",
            path.display()
        ))),
    }
}

/// Prints a load's warnings, or fails with its errors.
fn reporting<T>(load: impl FnOnce(&mut Diagnostics) -> Option<T>) -> Result<T, Failure> {
    let mut diagnostics = Diagnostics::default();
    let loaded = load(&mut diagnostics).ok_or_else(|| Failure(diagnostics.to_string()))?;
    eprint!("{diagnostics}");
    Ok(loaded)
}

/// Writes the answer to standard output, as one JSON value or as text.
fn answer(
    json: bool,
    value: &impl Serialize,
    text: impl FnOnce() -> String,
) -> Result<(), Failure> {
    let output = if json {
        serde_json::to_string(value).map_err(Failure::new)?
    } else {
        text()
    };
    say(&output)
}

fn say(output: &str) -> Result<(), Failure> {
    match writeln!(io::stdout(), "{}", printable(output.trim_end())) {
        // A broken pipe only means that a reader such as `head` has had all that it wants.
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(Failure::new(error)),
        _ => Ok(()),
    }
}

#[cfg(not(feature = "client"))]
fn no_client() -> Failure {
    Failure::new(
        "this build cannot draw; build it with the `client` feature, which is on by default",
    )
}
