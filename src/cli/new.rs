//! `barrowmarch new`.

use std::io::ErrorKind;
use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::{Failure, say};
use crate::content::Starter;

#[derive(Args)]
pub(crate) struct NewCommand {
    what: StarterArg,
    /// Such as `keep`, which writes keep.level.ron, or `my_folder/keep`
    name: PathBuf,
}

#[derive(Clone, Copy, ValueEnum)]
enum StarterArg {
    Level,
    World,
}

impl NewCommand {
    pub fn run(self) -> Result<(), Failure> {
        let starter = match self.what {
            StarterArg::Level => Starter::Level,
            StarterArg::World => Starter::World,
        };
        let stem = starter.stem(&self.name);
        // A folder's listing passes over a file that begins with a dot.
        if stem.trim().is_empty() || stem.starts_with('.') {
            return Err(Failure::new(
                "give it a name that begins with a letter, such as `keep`",
            ));
        }
        let path = starter.path_for(&self.name);
        let shown = path.display();
        starter.write(&path).map_err(|error| match error.kind() {
            ErrorKind::AlreadyExists if path.symlink_metadata().is_ok() => Failure::new(format!(
                "{shown} is already there, and was left as it is; choose another name"
            )),
            _ => Failure::cannot_write(&path, error),
        })?;
        say(&format!(
            "wrote {shown}\nPlay it with `barrowmarch {path:?}`, and edit it while it runs."
        ))
    }
}
