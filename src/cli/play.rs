//! `barrowmarch [PATH]` and `barrowmarch edit [PATH]`: they open the window.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::{CombatFlag, DataFlag, DifficultyFlag, Failure, RecordFlag};
use crate::campaign::{CsvRecorder, Replay, RunConfig};

#[derive(Args)]
pub(crate) struct PlayCommand {
    /// A level, a world, a folder or a zip of them, or a save; or builtin:NAME for one of the game's own
    path: Option<PathBuf>,
    /// Decides the ambushes that are rolled on the road [default: a new one each run]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// List this folder's levels and worlds on the Levels screen too; give it again for each
    /// further one
    #[arg(long, value_name = "DIR")]
    levels: Vec<PathBuf>,
    #[command(flatten)]
    combat: CombatFlag,
    #[command(flatten)]
    difficulty: DifficultyFlag,
    #[command(flatten)]
    record: RecordFlag,
    #[command(flatten)]
    window: WindowFlags,
}

#[derive(Args)]
pub(crate) struct EditCommand {
    /// A level, a world or an asset, which need not exist yet; or builtin:NAME [default:
    /// choose in the window]
    path: Option<PathBuf>,
    #[command(flatten)]
    window: WindowFlags,
}

#[derive(Args)]
pub(super) struct WindowFlags {
    #[command(flatten)]
    data: DataFlag,
    /// Graphics quality [default: low on a software renderer, else high]
    #[arg(long, value_enum)]
    quality: Option<QualityArg>,
    /// For tests of the window: keep FILE filled with what is on the screen. Its format is not
    /// stable
    #[arg(long, value_name = "FILE", hide = true)]
    probe: Option<PathBuf>,
    /// For tests of the window: use threads and indirect draws on a software renderer, as on a card
    #[arg(long, env = "BARROWMARCH_FORCE_GPU_PATH", hide = true)]
    force_gpu_path: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum QualityArg {
    Low,
    High,
}

#[cfg(feature = "client")]
mod window {
    use super::*;
    use crate::campaign::{RunFile, Save};
    use crate::cli::reporting;
    use crate::client::{self, EditorRequest, LaunchOptions, Quality, Request, WindowOptions};
    use crate::content::{Diagnostics, FileKind, LoadedScenario, is_archive, is_builtin};
    use crate::edit::Document;

    impl PlayCommand {
        pub fn run(self) -> Result<(), Failure> {
            if let Some(missing) = self.levels.iter().find(|folder| !folder.is_dir()) {
                return Err(Failure::new(format!(
                    "--levels: {} is not a folder",
                    missing.display()
                )));
            }
            let mut found = Diagnostics::default();
            let request = match self.path {
                None => None,
                Some(path) => Some(match FileKind::of_contents(&path) {
                    FileKind::Save => {
                        reporting(|found| Save::open(&path, found))?;
                        Request::Open(path)
                    }
                    FileKind::Replay => {
                        let (replay, config) = reporting(|found| Replay::open(&path, found))?;
                        Request::Watch(Box::new((replay, config)))
                    }
                    // A broken file opens the window too, which waits for it to be mended.
                    _ if LoadedScenario::open(&path, &mut found).is_some() => Request::Open(path),
                    _ if path.exists() && !is_builtin(&path) && !is_archive(&path) => {
                        Request::Open(path)
                    }
                    _ => return Err(Failure(found.to_string())),
                }),
            };
            eprint!("{found}");
            let launch = LaunchOptions {
                seed: self.seed,
                combat: self.combat.choice(),
                difficulty: self.difficulty.choice(),
                level_folders: self.levels,
            };
            self.window.open(launch, request, self.record.create()?)
        }
    }

    impl EditCommand {
        pub fn run(self) -> Result<(), Failure> {
            if let Some(path) = &self.path {
                reporting(|found| Document::open(path, found))?;
            }
            let request = Request::Edit(
                self.path
                    .map_or(EditorRequest::EditCurrent, EditorRequest::Open),
            );
            self.window
                .open(LaunchOptions::default(), Some(request), None)
        }
    }

    impl WindowFlags {
        pub fn watch(
            self,
            replay: Replay,
            config: RunConfig,
            csv: Option<CsvRecorder>,
        ) -> Result<(), Failure> {
            self.open(
                LaunchOptions::default(),
                Some(Request::Watch(Box::new((replay, config)))),
                csv,
            )
        }

        fn open(
            self,
            launch: LaunchOptions,
            request: Option<Request>,
            csv: Option<CsvRecorder>,
        ) -> Result<(), Failure> {
            let quality = self.quality.map(|choice| match choice {
                QualityArg::Low => Quality::Low,
                QualityArg::High => Quality::High,
            });
            let options = WindowOptions {
                launch,
                request,
                csv,
                quality,
                data: self.data.folder(),
                probe: self.probe,
                force_gpu_path: self.force_gpu_path,
            };
            client::run_in_window(options).map_err(Failure::new)
        }
    }
}

#[cfg(not(feature = "client"))]
impl PlayCommand {
    pub fn run(self) -> Result<(), Failure> {
        self.path.as_deref().map(super::open).transpose()?;
        Err(super::no_client())
    }
}

#[cfg(not(feature = "client"))]
impl WindowFlags {
    pub fn watch(self, _: Replay, _: RunConfig, _: Option<CsvRecorder>) -> Result<(), Failure> {
        Err(super::no_client())
    }
}

#[cfg(not(feature = "client"))]
impl EditCommand {
    pub fn run(self) -> Result<(), Failure> {
        Err(super::no_client())
    }
}
