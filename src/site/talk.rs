//! A talk under way. The clock runs on meanwhile, so a person can walk off as they speak.

use serde::{Deserialize, Serialize};

use super::{Keeper, Site};
use crate::content::{Choice, Id, Level, Line};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Talk {
    /// An index into the level's dialogue.
    pub line: usize,
    /// The person, as an index into its things. A trigger's talk has none.
    pub with: Option<usize>,
}

/// The line that is being said.
pub(crate) struct Speech<'a> {
    pub index: usize,
    pub line: &'a Line,
    pub with: Option<usize>,
    /// Those whose flags hold, each with its index.
    pub choices: Vec<(usize, &'a Choice)>,
}

impl Speech<'_> {
    /// A trigger's question must be answered, since it is never asked again.
    pub fn may_be_skipped(&self) -> bool {
        self.choices.is_empty() || self.with.is_some()
    }
}

impl Site {
    pub fn speech<'a>(&self, level: &'a Level) -> Option<Speech<'a>> {
        let Talk { line: index, with } = self.talk?;
        let line = &level.dialogue[index];
        let choices = line
            .choices
            .iter()
            .enumerate()
            .filter(|(_, choice)| self.holds(level, &choice.when));
        Some(Speech {
            index,
            line,
            with,
            choices: choices.collect(),
        })
    }

    pub fn end_talk(&mut self) {
        self.talk = None;
    }
}

impl Keeper<'_> {
    /// If no line of that id has its flags hold, the talk is over.
    pub(super) fn say(&mut self, id: &Id, with: Option<usize>) {
        let is_due = |line: &Line| line.id == *id && self.site.holds(self.level, &line.when);
        self.site.talk = self
            .level
            .dialogue
            .iter()
            .position(is_due)
            .map(|line| Talk { line, with });
    }

    /// An answer that the line does not offer was meant for an earlier one, and is dropped.
    pub(super) fn leave_line(&mut self, answer: Option<usize>) {
        let Some(Speech {
            line,
            with,
            choices,
            ..
        }) = self.site.speech(self.level)
        else {
            return;
        };
        let (deeds, next) = match choices.iter().find(|&&(i, _)| Some(i) == answer) {
            Some((_, choice)) => (&choice.deeds[..], &choice.next),
            None if choices.is_empty() && answer.is_none() => (&[][..], &line.next),
            None => return,
        };
        self.site.end_talk();
        line.deeds
            .iter()
            .chain(deeds)
            .for_each(|deed| self.carry_out(deed));
        if let Some(next) = next {
            self.say(next, with);
        }
    }

    /// The deeds of the lines that it passes are done, so skipping loses nothing.
    pub(super) fn skip(&mut self) {
        let level = self.level;
        let Some(speech) = self.site.speech(level).filter(Speech::may_be_skipped) else {
            return;
        };
        let lines = if speech.choices.is_empty() {
            level.dialogue.len()
        } else {
            0
        };
        for _ in 0..lines {
            self.leave_line(None);
            if self
                .site
                .speech(level)
                .is_none_or(|speech| !speech.choices.is_empty())
            {
                return;
            }
        }
        // It was a question, or the lines go round and round.
        self.site.end_talk();
    }
}
