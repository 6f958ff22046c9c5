//! Opens many levels and worlds of one folder together, so that each file is read once.

use std::collections::BTreeSet;
use std::path::{self, Path, PathBuf};
use std::sync::Arc;

use petgraph::algo::kosaraju_scc;
use petgraph::graphmap::DiGraphMap;

use super::files::{self, DataFile, FileKind};
use super::lookup::LevelLookup;
use super::scenario_reader::ScenarioReader;
use super::{Content, Diagnostics, LoadedScenario};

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
        diagnostics.0.extend(found.0);
        loaded
    };
    let mut covered = BTreeSet::new();
    for loaded in worlds.iter().filter_map(|(_, path)| open(path)) {
        covered.extend(
            loaded
                .levels()
                .iter()
                .map(|level| PathBuf::from(&level.origin.source.name)),
        );
    }
    // Each group of levels that lead to each other comes before the groups that it leads to.
    for group in kosaraju_scc(&graph).into_iter().rev() {
        if !group.iter().any(|&path| covered.contains(path)) {
            open(group.iter().min().expect("a group is never empty"));
        }
        let behind = group.iter().flat_map(|&path| graph.neighbors(path));
        covered.extend(behind.map(Path::to_owned));
    }
}
