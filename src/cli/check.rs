//! `barrowmarch check`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::json;

use super::{Failure, answer};
use crate::campaign::{Replay, RunFile, Save};
use crate::content::{
    Content, Diagnostic, Diagnostics, FileKind, LoadedScenario, check_builtin_names, counted,
    owner_of_asset, scan_folder,
};
use crate::lint;

#[derive(Args)]
pub(crate) struct CheckCommand {
    /// Levels, worlds, assets, saves, replays, or folders of them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Print one JSON value
    #[arg(long)]
    json: bool,
}

impl CheckCommand {
    pub fn run(self) -> Result<(), Failure> {
        let (mut all, mut files, mut owners) = (Diagnostics::default(), 0, BTreeSet::new());
        let found: Vec<_> = self
            .paths
            .iter()
            .flat_map(|path| files_at(path, &mut all))
            .collect();
        for (sort, path) in found {
            files += 1;
            let mut found = Diagnostics::default();
            match sort {
                // A folder's assets are checked together, since they name each other.
                FileKind::Asset if path.exists() && !owners.insert(owner_of_asset(&path)) => {}
                FileKind::Asset if path.exists() => {
                    let content = Content::for_folder(Some(&owner_of_asset(&path)), &mut found);
                    content.inspect(|content| check_further_ids(content, &mut found));
                }
                FileKind::Save => drop(Save::open(&path, &mut found)),
                FileKind::Replay => drop(Replay::open(&path, &mut found)),
                _ => check_playable(&path, &mut found),
            }
            // Files share assets, and a world shares its levels, so the same diagnostic can come
            // twice.
            for diagnostic in found.0 {
                if !all.0.contains(&diagnostic) {
                    all.0.push(diagnostic);
                }
            }
        }
        let errors = all
            .0
            .iter()
            .filter(|diagnostic| diagnostic.is_error())
            .count();
        answer(self.json, &json!({ "diagnostics": all }), || {
            let warnings = counted((all.0.len() - errors) as u32, "warning");
            let (files, errors) = (counted(files, "file"), counted(errors as u32, "error"));
            format!("{all}checked {files}: {errors}, {warnings}")
        })?;
        if errors == 0 {
            Ok(())
        } else {
            Err(Failure(String::new()))
        }
    }
}

fn files_at(path: &Path, diagnostics: &mut Diagnostics) -> Vec<(FileKind, PathBuf)> {
    if !path.is_dir() {
        return vec![(FileKind::of_contents(path), path.to_owned())];
    }
    let files = scan_folder(path);
    if files.is_empty() {
        let fault = "there is no level, world or asset in this folder";
        diagnostics
            .0
            .push(Diagnostic::about(&path.display().to_string(), fault));
    }
    files
}

fn check_playable(path: &Path, diagnostics: &mut Diagnostics) {
    if let Some(loaded) = LoadedScenario::open(path, diagnostics) {
        check_further_ids(&loaded.content, diagnostics);
        lint::check(&loaded, diagnostics);
    }
}

/// Checks the ids that loading has no need to resolve.
fn check_further_ids(content: &Content, diagnostics: &mut Diagnostics) {
    check_builtin_names(content, diagnostics);
    #[cfg(feature = "client")]
    crate::client::check_icons(content, diagnostics);
}
