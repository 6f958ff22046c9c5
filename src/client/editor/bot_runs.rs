//! The bot plays the draft on a thread of its own, as `sim` does.

use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::thread;

use bevy_egui::egui::Ui;

use super::{Editor, panels};
use crate::campaign::{BotStyle, HeadlessSession};
use crate::content::LoadedScenario;
use crate::tactics::Verdict;

const RUNS: usize = 20;
const MAX_ROUNDS: u32 = 500;

type Results = Mutex<Vec<(Option<Verdict>, u32)>>;

/// The verdict and the rounds of each run so far. The thread stops when this is dropped.
pub(super) struct BotRuns(Option<Arc<Results>>);

impl BotRuns {
    fn begin(loaded: Option<LoadedScenario>) -> Self {
        Self(loaded.map(|loaded| {
            let runs = Arc::default();
            let shared = Arc::downgrade(&runs);
            thread::spawn(move || play(&loaded, &shared));
            runs
        }))
    }

    pub fn summary(&self) -> String {
        let Some(runs) = &self.0 else {
            return "It cannot be played until its errors are mended.".into();
        };
        let runs = runs.lock().unwrap_or_else(PoisonError::into_inner);
        let count = |verdict| runs.iter().filter(|run| run.0 == verdict).count();
        let (played, won) = (runs.len(), count(Some(Verdict::Victory)));
        if played == 0 {
            return "Playing…".into();
        }
        let rounds = runs
            .iter()
            .map(|run| run.1.min(MAX_ROUNDS) as usize)
            .sum::<usize>()
            / played;
        let rest = match count(None) {
            _ if played < RUNS => " Playing on…".into(),
            0 => String::new(),
            unfinished => format!(" {unfinished} did not finish."),
        };
        format!(
            "The bot won {won} of {played} ({}%), in {rounds} rounds on average.{rest}",
            100 * won / played
        )
    }
}

fn play(loaded: &LoadedScenario, runs: &Weak<Results>) -> Option<()> {
    let mut session = HeadlessSession::idle();
    for seed in 1..=RUNS as u64 {
        let is_wanted =
            |_: &HeadlessSession, _: &[_], _: Option<&_>| runs.upgrade().map(drop).ok_or(());
        let verdict = session
            .play_out(loaded, seed, Some(BotStyle::Fight), MAX_ROUNDS, is_wanted)
            .ok()?;
        runs.upgrade()?
            .lock()
            .ok()?
            .push((verdict, session.rounds()));
    }
    Some(())
}

pub(super) fn draw(ui: &mut Ui, editor: &mut Editor) {
    if panels::chip(ui, "Let the bot play it", false) {
        editor.bot_runs = Some(BotRuns::begin(editor.document.check().0));
    }
    editor
        .bot_runs
        .as_ref()
        .inspect(|runs| panels::muted_text(ui, &runs.summary()));
}
