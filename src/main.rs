//! The `barrowmarch` program.

use std::process::ExitCode;

fn main() -> ExitCode {
    barrowmarch::run()
}
