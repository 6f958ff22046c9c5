//! `barrowmarch bake`.

use std::path::PathBuf;

use clap::Args;

use super::{Failure, open_level, say, with_ending};
use crate::content::{Starter, is_archive, is_builtin, limits, write_atomic};

const ENDING: &str = ".level.bin";

#[derive(Args)]
pub(crate) struct BakeCommand {
    level: PathBuf,
    /// The file to write [default: NAME.level.bin beside the level]
    #[arg(long, value_name = "FILE.bin", value_parser = with_ending("bin"))]
    out: Option<PathBuf>,
}

impl BakeCommand {
    pub fn run(self) -> Result<(), Failure> {
        let level = open_level(&self.level)?;
        let source = PathBuf::from(&level.origin.source.name);
        let name = format!(
            "{}{ENDING}",
            Starter::Level.stem(&source).trim_end_matches(ENDING)
        );
        let out = match self.out {
            Some(out) => out,
            None if is_builtin(&self.level) || is_archive(&self.level) => name.into(),
            None => source.with_file_name(name),
        };
        let bytes = level.bake();
        if bytes.len() as u64 > limits::FILE_BYTES {
            let limit = limits::FILE_BYTES >> 20;
            return Err(Failure::new(format!(
                "the baked level would be larger than the limit of {limit} MiB"
            )));
        }
        write_atomic(&out, &bytes).map_err(|error| Failure::cannot_write(&out, error))?;
        say(&format!("wrote {}: {} bytes", out.display(), bytes.len()))
    }
}
