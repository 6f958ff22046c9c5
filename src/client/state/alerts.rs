//! Alerts tell the player what must not be missed: a broken file, a failed save, or files that have
//! changed.

use bevy::prelude::*;

use crate::content::{Diagnostics, LoadedScenario, counted};

#[derive(Resource, Default)]
pub(crate) struct Alerts {
    /// The message about a broken file, which stays until the file is fixed.
    pub broken: Option<Alert>,
    /// Any other message, which stays until it is dismissed.
    pub message: Option<Alert>,
}

#[derive(Default)]
pub(crate) struct Alert {
    pub title: String,
    pub lines: Vec<String>,
    /// A diagnostic, laid out as in the terminal.
    pub excerpt: Option<String>,
    pub is_error: bool,
    /// Edited files that the run could switch to.
    pub offer: Option<LoadedScenario>,
}

impl Alert {
    pub fn note(title: &str, lines: impl IntoIterator<Item = String>) -> Self {
        Self {
            title: title.into(),
            lines: lines.into_iter().collect(),
            ..default()
        }
    }

    pub fn of_errors(title: String, found: &Diagnostics) -> Self {
        let more = found.0.iter().filter(|it| it.is_error()).skip(1).count() as u32;
        let more = (more > 0).then(|| {
            format!(
                "{}; `barrowmarch check` lists them all",
                counted(more, "more error")
            )
        });
        let excerpt = found.most_severe().map(ToString::to_string);
        Self {
            excerpt,
            is_error: true,
            ..Self::note(&title, more)
        }
    }
}

pub(crate) fn report_failure(
    world: &mut World,
    title: &str,
    lines: impl IntoIterator<Item = String>,
) {
    let message = Alert {
        is_error: true,
        ..Alert::note(title, lines)
    };
    // The error is printed too, because the window may be closing.
    eprintln!("error: {title}. {}", message.lines.join(". "));
    world.resource_mut::<Alerts>().message = Some(message);
}
