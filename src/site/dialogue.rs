//! Dialogue under way. The clock runs on meanwhile, so a person can walk off as they speak.

use serde::{Deserialize, Serialize};

use super::{Site, SiteResolver};
use crate::content::{DialogueChoice, DialogueLine, Id, Level};
use crate::tactics::Decider;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Talk", default, deny_unknown_fields)]
pub(super) struct DialogueState {
    /// The current line, as an index into the level's dialogue.
    pub line: usize,
    /// The person who speaks, as an index into the level's things. A trigger's dialogue has none.
    pub with: Option<usize>,
}

/// The line that is being said.
pub(crate) struct CurrentLine<'a> {
    pub index: usize,
    pub line: &'a DialogueLine,
    pub with: Option<usize>,
    /// The choices whose flags hold, each with its index.
    pub choices: Vec<(usize, &'a DialogueChoice)>,
}

impl CurrentLine<'_> {
    /// Whether the line can be skipped. A trigger's question must be answered, since it is never
    /// asked again.
    pub fn may_be_skipped(&self) -> bool {
        self.choices.is_empty() || self.with.is_some()
    }
}

impl Site {
    pub fn current_line<'a>(&self, level: &'a Level) -> Option<CurrentLine<'a>> {
        let DialogueState { line: index, with } = self.talk?;
        let line = &level.dialogue[index];
        let choices = line
            .choices
            .iter()
            .enumerate()
            .filter(|(_, choice)| self.holds(level, &choice.when));
        Some(CurrentLine {
            index,
            line,
            with,
            choices: choices.collect(),
        })
    }

    /// Returns the index of the line that is being said, in the level's dialogue.
    pub fn current_line_index(&self) -> Option<usize> {
        self.talk.map(|talk| talk.line)
    }

    pub fn end_dialogue(&mut self) {
        self.talk = None;
    }
}

impl SiteResolver<'_> {
    /// Starts the first line with this id whose flags hold. If there is none, the dialogue ends.
    pub(super) fn start_line(&mut self, id: &Id<DialogueLine>, with: Option<usize>) {
        let is_due =
            |line: &DialogueLine| line.id == *id && self.site.holds(self.level, &line.when);
        self.site.talk = self
            .level
            .dialogue
            .iter()
            .position(is_due)
            .map(|line| DialogueState { line, with });
    }

    /// Runs the current line's actions and moves on. An answer that the line does not offer was
    /// meant for an earlier line, and is dropped.
    pub(super) fn leave_line(&mut self, answer: Option<usize>) {
        let Some(CurrentLine {
            line,
            with,
            choices,
            ..
        }) = self.site.current_line(self.level)
        else {
            return;
        };
        let (deeds, next) = match choices.iter().find(|&&(i, _)| Some(i) == answer) {
            Some((_, choice)) => (&choice.deeds[..], &choice.next),
            None if choices.is_empty() && answer.is_none() => (&[][..], &line.next),
            None => return,
        };
        self.site.end_dialogue();
        self.run_actions(&line.deeds, Decider::Dialogue);
        self.run_actions(deeds, Decider::Dialogue);
        if let Some(next) = next {
            self.start_line(next, with);
        }
    }

    /// Skips to the next question. The actions of the lines on the way still run, so skipping loses
    /// nothing.
    pub(super) fn skip(&mut self) {
        let level = self.level;
        let Some(current) = self
            .site
            .current_line(level)
            .filter(CurrentLine::may_be_skipped)
        else {
            return;
        };
        let lines = if current.choices.is_empty() {
            level.dialogue.len()
        } else {
            0
        };
        for _ in 0..lines {
            self.leave_line(None);
            if self
                .site
                .current_line(level)
                .is_none_or(|current| !current.choices.is_empty())
            {
                return;
            }
        }
        // The player skipped a question, or the lines form a loop.
        self.site.end_dialogue();
    }
}
