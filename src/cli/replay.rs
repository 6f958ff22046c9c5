//! `barrowmarch replay`.

use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use super::play::WindowFlags;
use super::{Failure, RecordFlag, answer, reporting};
use crate::campaign::{HeadlessSession, Replay as Recording, ReplayPlayer, RunFile};
use crate::content::counted;

#[derive(Args)]
pub(crate) struct ReplayCommand {
    file: PathBuf,
    /// Run it without a window, and name the first step that differs from the recording
    #[arg(long)]
    verify: bool,
    /// Print one JSON value
    #[arg(long, requires = "verify")]
    json: bool,
    #[command(flatten)]
    record: RecordFlag,
    #[command(flatten)]
    window: WindowFlags,
}

impl ReplayCommand {
    pub fn run(self) -> Result<(), Failure> {
        let (replay, config) = reporting(|found| Recording::open(&self.file, found))?;
        if !self.verify {
            return self.window.watch(replay, config, self.record.create()?);
        }
        let (steps, orders) = (replay.steps(), replay.orders.len());
        let recorded_panic = replay.panic.clone();
        let verdict = match (replay.has_checks(), replay.has_comparable_checks()) {
            (true, true) => "all as recorded".into(),
            (true, false) => {
                let caveat = replay.first_walk_in_real_time().map_or(String::new(), |step| {
        format!(" Paths in real time have changed since, so from step {step} it may go another way.")
    });
                format!(
                    "all as recorded\nA replay of version 1 is checked by its orders alone.{caveat}"
                )
            }
            (false, _) => "with no checks to compare".into(),
        };
        let mut session = HeadlessSession::idle();
        if let Some(csv) = self.record.create()? {
            session.world_mut().insert_resource(csv);
        }
        let verified = panic::catch_unwind(AssertUnwindSafe(|| session.verify(replay, &config)));
        RecordFlag::finish(session.world_mut())?;

        let step = session
            .world()
            .get_resource::<ReplayPlayer>()
            .map_or(0, |it| it.step);
        let (outcome, words) = match &verified {
            Ok(Some(divergence)) => ("differs", divergence.to_string()),
            Err(_) if recorded_panic.is_some() && step == steps => (
                "panic",
                format!("the recorded panic comes again, at step {step}"),
            ),
            Err(_) => ("panic", format!("the game panics at step {step}")),
            Ok(None) => {
                let (steps, orders) = (
                    counted(steps as u32, "step"),
                    counted(orders as u32, "order"),
                );

                let panic = recorded_panic.map_or(String::new(), |cause| {
                    format!("\nThe rules do not panic as the run did ({cause}); watch it, to try the window's part.")
                });
                ("same", format!("{steps} and {orders}, {verdict}{panic}"))
            }
        };
        let hash = verified.is_ok().then(|| session.hash());
        let result = json!({ "outcome": outcome, "step": step, "steps": steps, "orders": orders, "hash": hash });
        answer(self.json, &result, || words)?;
        if outcome == "same" {
            Ok(())
        } else {
            Err(Failure(String::new()))
        }
    }
}
