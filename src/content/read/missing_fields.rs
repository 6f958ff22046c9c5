//! Finds the fields that are missing from a save or a replay, and so took their defaults.

use std::collections::BTreeSet;

use ron2::ast::Expr;

use super::spans::{Spans, child, children};
use super::{Report, Source};

const MAX_NAMED: usize = 10;

#[derive(Default)]
pub(crate) struct MissingFields(BTreeSet<String>);

impl MissingFields {
    /// Compares `source` with `complete`, which is the value that it was parsed to, written out
    /// again.
    pub fn between(source: &Source, complete: &str) -> Self {
        let mut found = Self::default();
        if source.text != complete {
            let (written, complete) = (Spans::new(&source.text), Spans::new(complete));
            if let (Some(written), Some(complete)) = (written.root(), complete.root()) {
                found.compare(written, complete, "");
            }
        }
        found
    }

    pub fn contains(&self, path: &str) -> bool {
        self.0.contains(path)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn note(&self, report: &mut Report) {
        for path in self.0.iter().take(MAX_NAMED) {
            report.warning(path, format!("`{path}` is missing, and takes its default"));
        }
        if let Some(path) = self.0.iter().nth(MAX_NAMED) {
            let more = self.0.len() - MAX_NAMED;
            report.warning(
                path,
                format!("{more} more fields are missing, and take their defaults"),
            );
        }
    }

    fn compare(&mut self, written: &Expr, complete: &Expr, path: &str) {
        for (key, value) in children(complete) {
            let path = format!("{path}{key}");
            match child(written, &key) {
                Some(written) => self.compare(written, value, &format!("{path}.")),
                // A set or a map that was written with a duplicate is only shorter, and lacks no
                // field.
                None if key.parse::<usize>().is_ok() => {}
                None => drop(self.0.insert(path)),
            }
        }
    }
}
