//! The command line: one file for each subcommand.

mod check;
mod inspect;
mod play;
mod shot;
mod sim;
mod trace;

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use clap::{Args, Parser, Subcommand, ValueEnum};
use serde::Serialize;

use crate::content::{Combat, Diagnostics, Loaded};

/// A tactics and overworld game. With no command, it plays the campaign or the file at PATH.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    play: play::Play,
}

#[derive(Subcommand)]
enum Command {
    /// Report every mistake in levels and worlds
    Check(check::Check),
    /// Ask about a level's terrain or a world's roads
    #[command(subcommand)]
    Inspect(inspect::Inspect),
    /// Play a level or a whole world without a window
    Sim(sim::Sim),
    /// Render a level or a world to a picture
    Shot(shot::Shot),
}

#[derive(Args)]
struct CombatFlag {
    /// The clock that every fight is on [default: as each level says]
    #[arg(long, value_enum)]
    combat: Option<Clock>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Clock {
    Turns,
    Live,
}

impl CombatFlag {
    fn apply_to(&self, loaded: Loaded) -> Loaded {
        let combat = self.combat.map(|clock| match clock {
            Clock::Turns => Combat::Turns,
            Clock::Live => Combat::Live,
        });
        Loaded { combat, ..loaded }
    }
}

/// Why a command ends with status 1. The text goes to standard error as it is.
struct Failure(String);

impl Failure {
    fn new(message: impl Display) -> Self {
        Self(format!("error: {message}\n"))
    }
}

/// Runs the game, or the command that the process's arguments name.
///
/// The status is 0 for success, 1 for bad input or a failed check, and 2 for a wrong call.
pub fn run() -> ExitCode {
    let cli = Cli::parse();
    let result = match cli.command {
        None => cli.play.run(),
        Some(Command::Check(check)) => check.run(),
        Some(Command::Inspect(inspect)) => inspect.run(),
        Some(Command::Sim(sim)) => sim.run(),
        Some(Command::Shot(shot)) => shot.run(),
    };
    result.map_or_else(
        |Failure(message)| {
            eprint!("{message}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn open(path: &Path) -> Result<Loaded, Failure> {
    reporting(|diagnostics| Loaded::open(path, diagnostics))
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
    match writeln!(io::stdout(), "{}", output.trim_end()) {
        // A reader such as `head` has had all that it wants.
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
