//! `barrowmarch [PATH]`: opens the window.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::{CombatFlag, Failure, open, reporting};
use crate::content::Loaded;

#[derive(Args)]
pub(crate) struct Play {
    /// A level or a world, or builtin:NAME for one of the game's own
    path: Option<PathBuf>,
    /// Decides the ambushes that are rolled on the road [default: a new one each run]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    combat: CombatFlag,
    /// Graphics quality [default: low on a software renderer, else high]
    #[arg(long, value_enum)]
    quality: Option<QualityChoice>,
    /// For tests of the window: keep FILE filled with what is on the screen. Its format is not stable
    #[arg(long, value_name = "FILE", hide = true)]
    probe: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum QualityChoice {
    Low,
    High,
}

impl Play {
    pub fn run(self) -> Result<(), Failure> {
        let loaded = match &self.path {
            Some(path) => open(path)?,
            None => reporting(Loaded::campaign)?,
        };
        let loaded = self.combat.apply_to(loaded);
        self.open_window(loaded)
    }

    #[cfg(feature = "client")]
    fn open_window(self, loaded: Loaded) -> Result<(), Failure> {
        use crate::client::{self, Launch, Quality};

        let launch = Launch {
            title_level: reporting(|diagnostics| loaded.title_level(diagnostics))?,
            loaded,
            skip_title: self.path.is_some(),
            seed: self.seed,
        };
        let quality = self.quality.map(|choice| match choice {
            QualityChoice::Low => Quality::Low,
            QualityChoice::High => Quality::High,
        });
        client::play(launch, quality, self.probe).map_err(Failure::new)
    }

    #[cfg(not(feature = "client"))]
    fn open_window(self, _: Loaded) -> Result<(), Failure> {
        Err(super::no_client())
    }
}
