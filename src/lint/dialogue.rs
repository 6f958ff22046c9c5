//! Lines that nothing leads to, and questions that the player can never get out of.

use std::collections::{BTreeMap, BTreeSet};

use crate::content::{DialogueLine, Id, Level, Report, ScriptAction};
use crate::site::{Outlook, StoryOutlook};

pub(super) fn check(level: &Level, outlook: &Outlook, story: &StoryOutlook, report: &mut Report) {
    let cued: BTreeSet<_> = level
        .origin
        .file
        .line_references()
        .map(|(_, line)| line)
        .collect();
    for (i, line) in level.dialogue.iter().enumerate() {
        if !cued.contains(&line.id) {
            report.warning(
                format!("dialogue.{i}.id"),
                format!("nothing leads to the line `{}`", line.id),
            );
        }
    }
    for i in (DialogueGraph {
        level,
        outlook,
        story,
    })
    .traps()
    {
        let message = format!(
            "the question `{}` must be answered, and no answer leads out of the dialogue",
            level.dialogue[i].id
        );
        report.warning(format!("dialogue.{i}.choices"), message);
    }
}

/// The lines that may be said, by index, and how they lead to each other.
struct DialogueGraph<'a> {
    level: &'a Level,
    outlook: &'a Outlook<'a>,
    story: &'a StoryOutlook,
}

impl DialogueGraph<'_> {
    /// Returns the questions that a `Talk` deed leads to, and from which no way leads out. A
    /// person's question can always be left, and a loop with no question can be skipped.
    fn traps(&self) -> Vec<usize> {
        let dialogue = &self.level.dialogue;
        let said = || (0..dialogue.len()).filter(|&i| self.outlook.may_say(i));
        let (mut onward, mut back) = (BTreeMap::new(), BTreeMap::<_, Vec<_>>::new());
        let mut exits = Vec::new();
        for i in said() {
            let (next, may_end) = self.ways_on(&dialogue[i]);
            next.iter()
                .for_each(|&to| back.entry(to).or_default().push(i));
            onward.insert(i, next);
            exits.extend(may_end.then_some(i));
        }
        let is_question = |&i: &usize| dialogue[i].always_offers_a_choice();
        let before_a_question = reached(said().filter(is_question).collect(), &back);
        exits.extend(said().filter(|i| !before_a_question.contains(i)));
        let escapes = reached(exits, &back);

        let talks = self
            .level
            .origin
            .file
            .script_actions()
            .filter_map(|(_, action)| action.first_line());
        let begun = talks.flat_map(|id| self.outlook.lines_for(id, self.story));
        let forced = reached(begun.collect(), &onward).into_iter();
        forced
            .filter(|i| self.outlook.may_say(*i) && is_question(i) && !escapes.contains(i))
            .collect()
    }

    /// Returns the lines that may follow `line`, and whether the dialogue may end there instead.
    fn ways_on(&self, line: &DialogueLine) -> (Vec<usize>, bool) {
        let offered = line
            .choices
            .iter()
            .filter(|choice| self.outlook.may_hold(&choice.when, self.story));
        let mut ways: Vec<_> = offered
            .map(|choice| (&choice.deeds[..], &choice.next))
            .collect();
        if !line.always_offers_a_choice() {
            ways.push((&[], &line.next));
        }
        let (mut lines, mut may_end) = (Vec::new(), false);
        for (deeds, next) in ways {
            let deeds = || line.deeds.iter().chain(deeds);
            let next = next
                .as_ref()
                .or(deeds().filter_map(ScriptAction::first_line).next_back());
            may_end |= deeds().any(|deed| *deed == ScriptAction::Win)
                || next.is_none_or(|id| self.may_have_no_line(id));
            lines.extend(
                next.into_iter()
                    .flat_map(|id| self.outlook.lines_for(id, self.story)),
            );
        }
        (lines, may_end)
    }

    fn may_have_no_line(&self, id: &Id<DialogueLine>) -> bool {
        let mut lines = self.outlook.lines_for(id, self.story).into_iter();
        lines.all(|i| !self.level.dialogue[i].when.is_empty())
    }
}

/// Returns the lines in `open`, and all that `links` lead to from them.
fn reached(mut open: Vec<usize>, links: &BTreeMap<usize, Vec<usize>>) -> BTreeSet<usize> {
    let mut seen = BTreeSet::new();
    while let Some(line) = open.pop() {
        if seen.insert(line) {
            open.extend(links.get(&line).into_iter().flatten());
        }
    }
    seen
}
