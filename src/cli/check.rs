//! `barrowmarch check`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Args;
use serde_json::json;

use super::{Failure, answer};
use crate::campaign::{Replay, RunFile, Save};
use crate::content::{
    Content, Diagnostic, Diagnostics, FileKind, Id, LoadedScenario, NeighbourFlags, UnitKind,
    Unpacked, check_builtin_names, counted, is_archive, is_builtin, links_out_of, open_together,
    owner_of_asset, scan_folder,
};
use crate::lint;

#[derive(Args)]
pub(crate) struct CheckCommand {
    /// Levels, worlds, assets, saves, replays, or folders or zips of them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Print one JSON value
    #[arg(long)]
    json: bool,
}

impl CheckCommand {
    pub fn run(self) -> Result<(), Failure> {
        let (all, files) = check_all(&self.paths);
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

/// Returns all that is wrong with the files at `paths`, and how many files there are.
pub(super) fn check_all(paths: &[PathBuf]) -> (Diagnostics, u32) {
    let mut all = Diagnostics::default();
    let (archives, paths): (Vec<_>, Vec<_>) = paths
        .iter()
        .map(PathBuf::as_path)
        .partition(|path| is_archive(path));
    let archives: Vec<_> = archives
        .into_iter()
        .filter_map(|path| all.keep(Unpacked::open(path)))
        .collect();
    let found: Vec<_> = paths
        .into_iter()
        .chain(archives.iter().map(Unpacked::folder))
        .flat_map(|path| files_at(path, &mut all))
        .collect();
    let files = found.len() as u32;
    let order: BTreeMap<_, _> = found
        .iter()
        .map(|(_, path)| path.display().to_string())
        .zip(0..)
        .collect();
    // A folder's files are checked together, since they name each other.
    let mut folders = BTreeMap::<_, Vec<_>>::new();
    for (kind, path) in found {
        let mut found = Diagnostics::default();
        match kind {
            FileKind::Save => drop(Save::open(&path, &mut found)),
            FileKind::Replay => drop(Replay::open(&path, &mut found)),
            FileKind::Asset if path.exists() => {
                _ = folders.entry(owner_of_asset(&path)).or_default()
            }
            FileKind::World | FileKind::Level | FileKind::Baked if !is_builtin(&path) => {
                let folder = path.parent().unwrap_or(&path).to_owned();
                folders.entry(folder).or_default().push((kind, path));
            }
            _ => check_playable(&path, &mut found),
        }
        all.0.extend(found.0);
    }
    for (folder, paths) in folders {
        all.0.extend(check_folder(&folder, &paths).0);
    }
    // Folders share assets and the game's own levels, so the same diagnostic can come twice.
    let mut seen = BTreeSet::new();
    all.0
        .retain(|it| seen.insert((it.file.clone(), it.line, it.column, it.message.clone())));

    all.0.sort_by_key(|it| order.get(&it.file).copied());
    for archive in &archives {
        archive.rename_files_in(&mut all);
    }
    (all, files)
}

fn files_at(path: &Path, diagnostics: &mut Diagnostics) -> Vec<(FileKind, PathBuf)> {
    if !path.is_dir() {
        return vec![(FileKind::of_contents(path), path.to_owned())];
    }
    let files = scan_folder(path);
    diagnostics.0.extend(links_out_of(path));
    if files.is_empty() {
        let fault = "there is no level, world or asset in this folder";
        diagnostics
            .0
            .push(Diagnostic::about(&path.display().to_string(), fault));
    }
    files
}

fn check_folder(folder: &Path, paths: &[(FileKind, PathBuf)]) -> Diagnostics {
    let (mut found, mut neighbours) = (Diagnostics::default(), NeighbourFlags::default());
    if let Some(content) = Content::for_folder(Some(folder), &mut found).map(Arc::new) {
        let mut allies = BTreeSet::new();
        open_together(folder, &content, paths, &mut found, |loaded, found| {
            allies.extend(lint::allied_kinds(loaded));
            lint::check_among(loaded, &mut neighbours, found)
        });
        check_assets(&content, &allies, &mut found);
    }
    found
}

fn check_playable(path: &Path, diagnostics: &mut Diagnostics) {
    if let Some(loaded) = LoadedScenario::open(path, diagnostics) {
        check_assets(
            &loaded.content,
            &lint::allied_kinds(&loaded).into_iter().collect(),
            diagnostics,
        );
        lint::check(&loaded, diagnostics);
    }
}

/// Checks what loading has no need to. `allies` are the kinds that the levels have as allies.
fn check_assets(content: &Content, allies: &BTreeSet<Id<UnitKind>>, diagnostics: &mut Diagnostics) {
    lint::check_trees(content, allies, diagnostics);
    check_builtin_names(content, diagnostics);
    #[cfg(feature = "client")]
    crate::client::check_icons(content, diagnostics);
}
