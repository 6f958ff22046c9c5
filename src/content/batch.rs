//! Opens many levels and worlds of one folder together, so that each file is read once.

use std::collections::BTreeSet;
use std::path::{self, Path, PathBuf};
use std::sync::Arc;

use petgraph::algo::kosaraju_scc;
use petgraph::graphmap::DiGraphMap;

use super::files::{self, DataFile};
use super::lookup::LevelLookup;
use super::scenario_reader::ScenarioReader;
use super::{Content, Diagnostics, FileKind, LoadedScenario};

/// The most levels of one loop of doors that are tried as its start, which keeps the work linear.
const MAX_STARTS_TRIED: usize = 16;

/// Opens `paths`, which are levels and worlds in `folder`, and hands each scenario to `visit`. A
/// level that a world or another level leads to is no scenario of its own, since it is played with
/// the party and the story that come from there.
pub(crate) fn open_together(
    folder: &Path,
    content: &Arc<Content>,
    paths: &[(FileKind, PathBuf)],
    diagnostics: &mut Diagnostics,
    mut visit: impl FnMut(&LoadedScenario, &mut Diagnostics),
) {
    let mut reader = ScenarioReader::new(content, || {
        LevelLookup::of(Some(folder), &files::override_roots())
    });
    let (worlds, levels): (Vec<_>, Vec<_>) =
        paths.iter().partition(|(kind, _)| *kind == FileKind::World);
    let mut doors = Vec::new();
    for (_, path) in &levels {
        let behind = reader.files_behind_doors(&DataFile::OnDisk(path.clone()), diagnostics);
        doors.extend(
            behind
                .into_iter()
                .map(|file| (path.as_path(), file.path().to_owned())),
        );
    }
    let mut graph = DiGraphMap::<&Path, ()>::new();
    for (_, path) in &levels {
        graph.add_node(path);
    }
    graph.extend(doors.iter().map(|(from, to)| (*from, to.as_path())));

    let mut open = |path: &Path| {
        let mut found = Diagnostics::default();
        let read = reader.scenario(&DataFile::OnDisk(path.to_owned()), &mut found);
        let origin = path::absolute(path).unwrap_or(path.to_owned());
        let loaded = read.map(|(scenario, door_levels)| LoadedScenario {
            door_levels,
            ..LoadedScenario::new(content.clone(), scenario, &origin)
        });
        loaded.iter().for_each(|loaded| visit(loaded, &mut found));
        (loaded, found)
    };
    let mut covered = BTreeSet::new();
    for (loaded, found) in worlds.iter().map(|(_, path)| open(path)) {
        diagnostics.0.extend(found.0);
        let levels = loaded.iter().flat_map(LoadedScenario::levels);
        covered.extend(levels.map(|level| PathBuf::from(&level.origin.source.name)));
    }
    // Each group of levels that lead to each other comes before the groups that it leads to.
    for mut group in kosaraju_scc(&graph).into_iter().rev() {
        if !group.iter().any(|&path| covered.contains(path)) {
            group.sort();
            diagnostics
                .0
                .extend(from_best_start(group.iter().map(|path| open(path).1)).0);
        }
        let behind = group.iter().flat_map(|&path| graph.neighbors(path));
        covered.extend(behind.map(Path::to_owned));
    }
}

/// Nothing says which level of a loop of doors comes first, so the start that gives the fewest
/// warnings is believed. An error is kept at once, since it is reported only the first time.
fn from_best_start(starts: impl Iterator<Item = Diagnostics>) -> Diagnostics {
    let mut tried = Vec::new();
    for found in starts.take(MAX_STARTS_TRIED) {
        if found.0.is_empty() || found.has_errors() {
            return found;
        }
        tried.push(found);
    }
    tried
        .into_iter()
        .min_by_key(|found| found.0.len())
        .unwrap_or_default()
}
