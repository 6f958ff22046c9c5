//! `barrowmarch check`.

use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use super::{Failure, answer};
use crate::content::{Diagnostics, Loaded, counted};

#[derive(Args)]
pub(crate) struct Check {
    /// Levels and worlds. The assets that they play by are checked with them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Print one JSON value
    #[arg(long)]
    json: bool,
}

impl Check {
    pub fn run(self) -> Result<(), Failure> {
        let mut all = Diagnostics::default();
        for path in &self.paths {
            let mut found = Diagnostics::default();
            Loaded::open(path, &mut found);
            // Files share assets, and a world shares its levels.
            found.0.retain(|diagnostic| !all.0.contains(diagnostic));
            all.0.extend(found.0);
        }
        let errors = all
            .0
            .iter()
            .filter(|diagnostic| diagnostic.is_error())
            .count();
        answer(self.json, &json!({ "diagnostics": all }), || {
            let (files, warnings) = (
                counted(self.paths.len() as u32, "file"),
                counted((all.0.len() - errors) as u32, "warning"),
            );
            format!(
                "{all}checked {files}: {}, {warnings}",
                counted(errors as u32, "error")
            )
        })?;
        if errors == 0 {
            Ok(())
        } else {
            Err(Failure(String::new()))
        }
    }
}
