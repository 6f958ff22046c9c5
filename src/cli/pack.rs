//! `barrowmarch pack`.

use std::path::PathBuf;

use clap::Args;

use super::{Failure, check, say, with_ending};
use crate::content::{Diagnostics, is_archive, is_builtin, pack, write_atomic};

#[derive(Args)]
pub(crate) struct PackCommand {
    /// A campaign's folder, or one world or level of a folder
    #[arg(value_name = "FOLDER")]
    path: PathBuf,
    /// The file to write
    #[arg(long, value_name = "FILE.zip", value_parser = with_ending("zip"))]
    out: PathBuf,
}

impl PackCommand {
    pub fn run(self) -> Result<(), Failure> {
        let Self { path, out } = &self;
        if is_builtin(path) || is_archive(path) {
            let shown = path.display();
            return Err(Failure::new(format!(
                "{shown} needs no packing; name a folder of your own"
            )));
        }
        let (checked, _) = check::check_all(std::slice::from_ref(path));
        if checked.has_errors() {
            return Err(Failure(checked.to_string()));
        }
        eprint!("{checked}");
        let mut found = Diagnostics::default();
        let bytes = pack(path, &mut found).ok_or_else(|| Failure(found.to_string()))?;
        write_atomic(out, &bytes).map_err(|error| Failure::cannot_write(out, error))?;
        say(&format!("wrote {}: {} bytes", out.display(), bytes.len()))
    }
}
