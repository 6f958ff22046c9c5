//! `barrowmarch generate`.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};

use super::{Failure, reporting, say, with_ending};
use crate::content::{Content, Winter, write_new};
use crate::generator::{Generator, GeneratorOptions};

#[derive(Subcommand)]
pub(crate) enum GenerateCommand {
    /// Write a world of three regions, and its levels
    March {
        #[command(flatten)]
        choices: Choices,
        /// Let a battle that is lost be tried again
        #[arg(long)]
        retries: bool,
        /// A folder that is new or empty
        #[arg(long, value_name = "FOLDER")]
        out: PathBuf,
    },
    /// Write one battle
    Level {
        #[command(flatten)]
        choices: Choices,
        #[arg(long, value_name = "FILE.level.ron", value_parser = with_ending("ron"))]
        out: PathBuf,
    },
}

#[derive(Args)]
pub(crate) struct Choices {
    /// The same seed always gives the same files
    #[arg(long, value_name = "N")]
    seed: u64,
    /// Four kinds of hero [default: the seed chooses]
    #[arg(long, value_name = "A,B,C,D", value_delimiter = ',')]
    heroes: Vec<String>,
    /// How hard it is: thaw, first, second, third or fimbul
    #[arg(long, value_name = "ID", default_value = Winter::USUAL)]
    winter: String,
}

impl GenerateCommand {
    pub fn run(self) -> Result<(), Failure> {
        let (Self::March { choices, out, .. } | Self::Level { choices, out }) = &self;
        let content = reporting(|found| Content::for_folder(None, found))?;
        let options = GeneratorOptions {
            heroes: choices
                .heroes
                .iter()
                .map(|hero| hero.as_str().into())
                .collect(),
            winter: choices.winter.as_str().into(),
            permadeath: matches!(self, Self::March { retries: false, .. }),
            ..GeneratorOptions::of_seed(choices.seed)
        };
        let mut generator = Generator::new(content.into(), options).map_err(Failure::new)?;
        match self {
            Self::Level { .. } => write(out, &generator.level().map_err(Failure::new)?)?,
            Self::March { .. } if out.read_dir().is_ok_and(|mut files| files.next().is_some()) => {
                return Err(Failure::new(format!(
                    "{} is not empty; choose a new folder",
                    out.display()
                )));
            }
            Self::March { .. } => {
                for file in generator.march().map_err(Failure::new)? {
                    write(&out.join(file.name), &file.text)?;
                }
            }
        }
        say(&format!(
            "wrote {}\nPlay it with `barrowmarch {out:?}`.",
            out.display()
        ))
    }
}

fn write(path: &Path, text: &str) -> Result<(), Failure> {
    write_new(path, text.as_bytes()).map_err(|error| match error.kind() {
        ErrorKind::AlreadyExists => Failure::new(format!(
            "{} is already there, and was left as it is",
            path.display()
        )),
        _ => Failure::cannot_write(path, error),
    })
}
