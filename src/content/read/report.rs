//! Collects all the mistakes in one file's content, by field path, and turns them into diagnostics.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::aliases::{Aliases, FieldPath};
use super::diagnostic::Severity;
use super::spans::Spans;
use super::{Diagnostic, Diagnostics, Source};
use crate::content::{Id, unknown};

/// The limit on kept problems. Finding each one's line costs a pass over the text, and nobody mends
/// more at once.
const MAX_PROBLEMS: usize = 500;

#[derive(PartialEq)]
struct Problem {
    severity: Severity,
    field: FieldPath,
    message: String,
}

#[derive(Default)]
pub(crate) struct Report {
    problems: Vec<Problem>,
    failed: bool,
    /// The first two keys of each error's path, such as `props.3`, before aliases are resolved.
    invalid_entries: BTreeSet<String>,
    pub aliases: Arc<Aliases>,
}

impl Report {
    /// Reports an error. `path` names a field, as in `party.0.at`.
    pub fn error(&mut self, path: impl Display, message: impl Into<String>) {
        self.add(Severity::Error, path, None, message.into());
    }

    pub fn error_in_string(&mut self, path: impl Display, character: usize, message: String) {
        self.add(Severity::Error, path, Some(character), message);
    }

    pub fn warning(&mut self, path: impl Display, message: impl Into<String>) {
        self.add(Severity::Warning, path, None, message.into());
    }

    /// Reports `value` if it is out of range or NaN. Returns whether it is valid.
    pub fn within<T: PartialOrd + Display>(
        &mut self,
        path: impl Display,
        value: T,
        range: RangeInclusive<T>,
    ) -> bool {
        let fine = range.contains(&value);
        if !fine {
            let path = path.to_string();
            let field = path
                .rsplit('.')
                .find(|part| part.parse::<usize>().is_err())
                .unwrap_or(&path);
            let (low, high) = range.into_inner();
            self.error(
                &path,
                format!("`{field}` must be a number from {low} to {high}, not {value}"),
            );
        }
        fine
    }

    /// Looks up an id among those that a file defines, and reports it if it is not there.
    pub fn look_up<'a, T, V>(
        &mut self,
        path: impl Display,
        noun: &str,
        id: &Id<T>,
        known: &'a BTreeMap<Id<T>, V>,
    ) -> Option<&'a V> {
        let found = known.get(id);
        if found.is_none() {
            self.unknown_id(path, noun, id, known.keys());
        }
        found
    }

    /// Reports an id that names nothing, and suggests the nearest of those that are `known`.
    pub fn unknown_id<'a, T: 'a>(
        &mut self,
        path: impl Display,
        noun: &str,
        id: &Id<T>,
        known: impl Iterator<Item = &'a Id<T>>,
    ) {
        // Finding a near name costs a pass over them all.
        if !self.is_full() {
            self.error(path, unknown(noun, id.as_str(), known.map(Id::as_str)));
        }
    }

    pub fn has_errors(&self) -> bool {
        self.failed
    }

    /// Reports `message` unless `holds` is true, and returns `holds`.
    pub fn require(&mut self, holds: bool, path: impl Display, message: &str) -> bool {
        if !holds {
            self.error(path, message);
        }
        holds
    }

    /// Removes the items that have errors from `items`, which is the list called `field`.
    pub fn remove_invalid<T>(&self, field: &str, items: &mut Vec<T>) {
        let mut paths = (0..).map(|i: usize| format!("{field}.{i}"));
        items.retain(|_| {
            !self.is_full()
                && !self.invalid_entries.contains(field)
                && paths
                    .next()
                    .is_some_and(|path| !self.invalid_entries.contains(&path))
        });
    }

    pub fn is_full(&self) -> bool {
        self.problems.len() >= MAX_PROBLEMS
    }

    /// Adds the problems to `diagnostics` in the file's order. Returns whether none was an error.
    pub fn finish(self, source: &Source, diagnostics: &mut Diagnostics) -> bool {
        if self.problems.is_empty() {
            return true;
        }
        let mut spans = Spans::new(&source.text);
        let mut found: Vec<_> = self
            .problems
            .into_iter()
            .map(|fault| {
                let mut span = spans.nearest(&fault.field.path);
                let written = source.text.get(span.clone()).unwrap_or_default();
                let inside = written
                    .char_indices()
                    .skip_while(|&(_, c)| c != '"')
                    .skip(1);
                if let Some((i, _)) = fault.field.character.and_then(|n| inside.clone().nth(n)) {
                    span = span.start + i..span.start + i + 1;
                }
                Diagnostic::at(source, span, fault.severity, fault.message)
            })
            .collect();
        found.sort_by_key(|diagnostic| (diagnostic.line, diagnostic.column));
        diagnostics.0.extend(found);
        !self.failed
    }

    fn add(
        &mut self,
        severity: Severity,
        path: impl Display,
        character: Option<usize>,
        message: String,
    ) {
        self.failed |= severity == Severity::Error;
        let path = path.to_string();
        if severity == Severity::Error {
            self.invalid_entries
                .insert(path.split('.').take(2).collect::<Vec<_>>().join("."));
        }
        if self.is_full() {
            return;
        }
        let mut field = self.aliases.resolve(&path);
        field.character = field.character.or(character);
        let fault = Problem {
            severity,
            field,
            message,
        };
        // One entry of a legend or a prefab can expand to many, and is reported only once.
        if !self.problems.contains(&fault) {
            self.problems.push(fault);
        }
    }
}
