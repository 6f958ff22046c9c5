//! Tests of the built program, from outside. They share one binary to keep linking short.

mod authoring;
mod balance;
mod commands;
mod documents;
mod formats;
mod hosting;
mod layers;
mod long_march;
#[cfg(unix)]
mod strangers;
#[cfg(feature = "client")]
mod window;

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;

fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Returns a command that starts the game in `folder`, with no display.
fn game(folder: &Path, args: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_barrowmarch"));
    command
        .args(args)
        .current_dir(folder)
        .env("BARROWMARCH_DATA", "data")
        .env_remove("DISPLAY")
        .env_remove("WAYLAND_DISPLAY");
    command
}

fn run(folder: &Path, args: &[&str]) -> Output {
    game(folder, args).output().unwrap()
}

fn run_json(folder: &Path, args: &[&str]) -> Value {
    let output = run(folder, &[args, &["--json"]].concat());
    assert!(output.status.success(), "{output:?}");
    serde_json::from_slice(&output.stdout).unwrap()
}

/// Returns the output of a command that must have ended with status 1.
fn error_output(output: Output) -> String {
    assert_eq!(output.status.code(), Some(1), "{output:?}");
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
}
