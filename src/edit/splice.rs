//! Setting, adding and removing one value, in the layout of what lies round it.

use std::cmp::Ordering;
use std::ops::Range;

use bevy::math::Vec2;

use super::{RonNode, RonTree, number, pair};

const INDENT: &str = "    ";

impl RonTree {
    /// Sets a value to the RON `value`. A field that is left out is added, and so is the record
    /// that would hold it.
    pub fn set(&mut self, path: &str, value: &str) {
        let (outer, key) = path.rsplit_once('.').unwrap_or(("", path));
        match (
            self.get(path),
            self.get(outer).filter(|record| record.has_brackets),
        ) {
            (Some(node), _) => self.splice(vec![(node.span.clone(), value.into())]),
            _ if key.parse::<usize>().is_ok() => {}
            (None, Some(record)) => self.splice(self.appending(record, &format!("{key}: {value}"))),
            (None, None) if outer.is_empty() => {}
            (None, None) => self.set(outer, &format!("({key}: {value})")),
        }
    }

    /// Sets a point. A coordinate that is already right is left as it was written.
    pub fn set_point(&mut self, path: &str, point: Vec2) {
        match self.get(path).filter(|node| node.point().is_some()) {
            Some(node) => self.splice(moving(node, point)),
            None => self.set(path, &pair(point)),
        }
    }

    /// Appends an item to a list, and returns its path.
    pub fn push(&mut self, list: &str, item: &str) -> String {
        self.insert(list, usize::MAX, item)
    }

    pub fn insert(&mut self, path: &str, index: usize, item: &str) -> String {
        if !self.get(path).is_some_and(|list| list.has_brackets) {
            self.set(path, "[]");
        }
        let index = index.min(self.items(path).len());
        let splices = self.get(path).map(|list| match list.children.get(index) {
            Some(next) => match self.indent_before(next.entry.start) {
                Some(indent) => vec![inserting(next.entry.start, format!("{item},\n{indent}"))],
                None => vec![inserting(next.entry.start, format!("{item}, "))],
            },
            // A file's own lists have an item to a line, so that each edit is a line of a diff.
            None => match self
                .indent_before(list.entry.start)
                .filter(|_| list.span.len() == "[]".len() && !path.contains('.'))
            {
                Some(indent) => vec![inserting(
                    list.span.end - 1,
                    format!("\n{indent}{INDENT}{item},\n{indent}"),
                )],
                None => self.appending(list, item),
            },
        });
        self.splice(splices.unwrap_or_default());
        format!("{path}.{index}")
    }

    /// Makes the one change that turns `before` into `after`, and leaves the list's other items as
    /// they were written.
    pub fn change_items(&mut self, path: &str, before: &[String], after: &[String]) {
        let i = before
            .iter()
            .zip(after)
            .take_while(|(old, new)| old == new)
            .count();
        match after.len().cmp(&before.len()) {
            _ if self.items(path).len() != before.len() => {
                self.set(path, &format!("[{}]", after.join(", ")))
            }
            Ordering::Greater => _ = self.insert(path, i, &after[i]),
            Ordering::Less => self.remove(&format!("{path}.{i}")),
            Ordering::Equal => after
                .get(i)
                .into_iter()
                .for_each(|item| self.set(&format!("{path}.{i}"), item)),
        }
    }

    /// Removes a value. A comment beside it stays.
    pub fn remove(&mut self, path: &str) {
        let Some(node) = self.get(path).filter(|_| !path.is_empty()) else {
            return;
        };
        let (mut start, end) = (node.entry.start, node.comma.unwrap_or(node.entry.end));
        let mut end = self.text.len() - self.text[end..].trim_start_matches(' ').len();
        let (before, ends_line) = (
            self.text[..start].trim_end_matches(' '),
            self.text[end..].starts_with('\n'),
        );
        match self.indent_before(start) {
            Some(indent) if ends_line => (start, end) = (start - indent.len(), end + 1),
            None if node.comma.is_none() => {
                start = before.strip_suffix(',').unwrap_or(before).len()
            }
            None if ends_line => start = before.len(),
            _ => {}
        }
        self.splice(vec![(start..end, String::new())]);
    }

    /// Replaces byte ranges of the text, which must not overlap.
    pub(super) fn splice(&mut self, mut splices: Vec<(Range<usize>, String)>) {
        splices.retain(|(range, text)| self.is_valid && self.text[range.clone()] != *text);
        if splices.is_empty() {
            return;
        }
        splices.sort_by_key(|(range, _)| range.start);
        let (mut text, mut kept_from) = (String::new(), 0);
        for (range, new) in splices {
            text.extend([&self.text[kept_from..range.start], &new]);
            kept_from = range.end;
        }
        *self = Self::new(text + &self.text[kept_from..]);
    }

    fn appending(&self, holder: &RonNode, entry: &str) -> Vec<(Range<usize>, String)> {
        let close = holder.span.end - 1;
        match (holder.children.last(), self.indent_before(close)) {
            (last, Some(outer)) => {
                let indent = last.and_then(|last| self.indent_before(last.entry.start));
                let indent = indent.map_or(format!("{outer}{INDENT}"), str::to_owned);
                let comma = last
                    .filter(|last| last.comma.is_none())
                    .map(|last| inserting(last.entry.end, ",".into()));
                comma
                    .into_iter()
                    .chain([inserting(
                        close - outer.len(),
                        format!("{indent}{entry},\n"),
                    )])
                    .collect()
            }
            (Some(last), None) => vec![inserting(last.entry.end, format!(", {entry}"))],
            (None, None) => vec![inserting(close, entry.into())],
        }
    }

    /// Returns the indentation before `at`, or `None` unless `at` is the first thing on its line.
    fn indent_before(&self, at: usize) -> Option<&str> {
        self.text[..at]
            .rsplit('\n')
            .next()
            .filter(|lead| lead.trim().is_empty())
    }
}

fn inserting(at: usize, text: String) -> (Range<usize>, String) {
    (at..at, text)
}

pub(super) fn moving(node: &RonNode, to: Vec2) -> Vec<(Range<usize>, String)> {
    let axes = node.children.iter().zip(to.to_array());
    axes.filter(|&(axis, value)| axis.number() != Some(value))
        .map(|(axis, value)| (axis.span.clone(), number(value)))
        .collect()
}
